"""Text shows no references, variables or drift. An edit that is safe only by those is not made from it."""

import pytest

import analyzer
from analyzer.api import load_one_plan
from analyzer.publish.gates import tripped
from analyzer.repair import repair
from analyzer.repair.choice import Choice
from tests.helpers import plan, policy, resource, statement, write
from tests.readers.drawing import draw

UNIT = "awscc_organizations_organizational_unit"
LABELLED = 'resource "x_y" "z" {{\n  label = {}\n}}\n'.format
RESPELLED = resource("x_y.z", {"label": "abc"}, {"label": "ABC"})


def outcome(folder, source, *changes, edit=("", "")):
    """The edited source, and the reasons for what is left. `edit` is made to the plan's text."""
    write(folder, {".git/HEAD": "", "main.tf": source, "plan.txt": draw(plan(*changes)).replace(*edit)})
    loaded = load_one_plan(folder / "plan.txt", None)
    result = repair(loaded, [folder], explicit=True, after_apply=True, choice=Choice(unsafe=True))
    return "".join(result.patch.contents().values()), " ".join(reason for _, reason in result.unfixed)


def test_blocks_are_not_chained_since_that_may_close_a_cycle(tmp_path):
    source = f'resource "{UNIT}" "a" {{\n  parent_id = {UNIT}.b.id\n}}\nresource "{UNIT}" "b" {{}}\n'
    text, reasons = outcome(tmp_path, source, *(resource(f"{UNIT}.{each}", None, {"name": each}) for each in "ab"))
    assert (text, "what waits for what" in reasons) == ("", True)
    report = analyzer.check(tmp_path / "plan.txt")
    assert {(each.confidence, each.snippet) for each in report.stacks[0].findings} == {("possible", None)}
    assert not tripped(report, ["hazard"])


def test_instances_of_one_block_race_whatever_the_code_says(tmp_path):
    outcome(tmp_path, f'resource "{UNIT}" "a" {{}}\n', *(resource(f"{UNIT}.a[{each}]", None, {}) for each in "01"))
    assert tripped(analyzer.check(tmp_path / "plan.txt"), ["hazard"])


def test_no_depends_on_is_dropped(tmp_path):
    source = 'data "x_y" "d" {\n  depends_on = [module.new]\n}\nresource "x_y" "user" {\n  v = data.x_y.d.v\n}\n'
    user = resource("x_y.user", {"v": "old"}, {}, after_unknown={"v": True})
    text, reasons = outcome(tmp_path, source, resource("data.x_y.d", None, {}, "read"), user)
    assert (text, "what waits for what" in reasons) == ("", True)


@pytest.mark.parametrize(
    ("use", "is_fixed"),
    [
        ("x_y.z.label", False),
        ("x_y.z[*].label", False),
        ('lookup(x_y.z, "label")', False),
        ("x_y.z.id", True),
        ("x_y.z2.label", True),
        ("data.x_y.z.label", True),
    ],
)
def test_a_value_that_other_code_reads_stays(use, is_fixed, tmp_path):
    text, reasons = outcome(tmp_path, LABELLED('"ABC"') + f'resource "x_w" "v" {{\n  key = {use}\n}}\n', RESPELLED)
    assert (bool(text), "main.tf:5 may take that value" in reasons) == (is_fixed, not is_fixed)


def test_a_value_that_the_source_does_not_confirm_is_not_converted(tmp_path):
    assert "lower(" not in outcome(tmp_path, 'variable "w" {}\n' + LABELLED("var.w"), RESPELLED)[0]


@pytest.mark.parametrize(("live", "wanted", "is_kept"), [(1, 30, False), (30, 1, True)])
def test_a_weaker_setting_may_be_hidden_drift(live, wanted, is_kept, tmp_path):
    change = resource("x_y.z", {"retention_days": live}, {"retention_days": wanted})
    assert bool(outcome(tmp_path, f'resource "x_y" "z" {{\n  retention_days = {wanted}\n}}\n', change)[0]) == is_kept


@pytest.mark.parametrize(("live", "is_written"), [("one\ntwo\n", False), ("one\n", False), ("one", True)])
def test_a_multi_line_value_is_not_copied_without_its_ends(live, is_written, tmp_path):
    text, _ = outcome(tmp_path, 'resource "x_y" "z" {\n}\n', resource("x_y.z", {"note": live}, {"note": None}))
    assert ('"one' in text) == is_written


BY_ENVIRONMENT = (
    'variable "env" {\n  default = "dev"\n}\nlocals {\n  own = { dev = { a = "ABC" }, prod = { a = "ABC" } }\n}\n'
)


@pytest.mark.parametrize("live", ["abc", "other"])
@pytest.mark.parametrize(("given", "is_fixed"), [("", False), ('env = "prod"\n', True)])
def test_a_default_does_not_pick_the_entry_to_edit(live, given, is_fixed, tmp_path):
    write(tmp_path, {"terraform.tfvars": given})
    change = resource("x_y.z", {"label": live}, {"label": "ABC"})
    text, reasons = outcome(tmp_path, BY_ENVIRONMENT + LABELLED("local.own[var.env].a"), change)
    assert (f'prod = {{ a = "{live}" }}' in text, "`var.env`" in reasons) == (is_fixed, not is_fixed)


@pytest.mark.parametrize(
    ("beside", "name", "live", "is_written"),
    [
        ({"key": "db_password"}, "value", "correct-horse-staple", False),
        ({"name": "level"}, "value", "verbose", True),
        ({}, "upstream", "Tr0ub4dor-3", False),
        ({}, "upstream", '{"b": 1, "a": 2}', False),
    ],
)
def test_what_may_be_a_secret_or_respaced_is_neither_written_nor_ignored(beside, name, live, is_written, tmp_path):
    change = resource("x_y.z", *({"size": 1, name: each} | beside for each in (live, "old")))
    text, _ = outcome(tmp_path, f'resource "x_y" "z" {{\n  {name} = "old"\n}}\n', change)
    assert text == (f'resource "x_y" "z" {{\n  {name} = "{live}"\n}}\n' if is_written else "")


def test_a_key_whose_empty_value_reads_as_null_is_not_dropped(tmp_path):
    change = resource("x_y.z", *({"data": {"j": each, "k": "1"}} for each in ("was", "b")))
    source = 'resource "x_y" "z" {\n  data = { j = "b", k = "1" }\n}\n'
    assert 'j = "was"' in outcome(tmp_path, source, change)[0]
    assert outcome(tmp_path, source, change, edit=('"was"', "null"))[0] == ""


def test_a_move_names_its_instance_since_the_target_may_have_others(tmp_path):
    kind, group = "aws_cloudwatch_log_group", {"name": "/a/billing"}
    gone = resource(f'{kind}.legacy["billing"]', group | {"id": "/a/billing"}, None)
    source = f'resource "{kind}" "app" {{\n  for_each = toset(["web", "billing"])\n  name = "/a/${{each.key}}"\n}}\n'
    why = (" will be destroyed", f" will be destroyed\n  # (because {kind}.legacy is not in configuration)")
    text, _ = outcome(tmp_path, source, resource(f'{kind}.app["billing"]', None, group), gone, edit=why)
    assert f'to   = {kind}.app["billing"]' in text


@pytest.mark.parametrize(("key", "is_fixed"), [("", True), ('["a"]', False)])
def test_a_policy_that_hidden_instances_share_keeps_its_case(key, is_fixed, tmp_path):
    live, written = (policy(statement(Action=each)) for each in ("kms:Sign", "kms:sign"))
    source = f'resource "aws_kms_key" "k" {{\n  policy = jsonencode({written})\n}}\n'
    text, _ = outcome(tmp_path, source, resource(f"aws_kms_key.k{key}", {"policy": live}, {"policy": written}))
    assert ("kms:Sign" in text) == is_fixed
