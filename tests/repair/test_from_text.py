"""Text shows no references, variables or drift. An edit that is safe only by those is not made from it."""

import pytest

import analyzer
from analyzer.api import load_one_plan
from analyzer.publish.gates import tripped
from analyzer.repair import repair
from analyzer.repair.choice import Choice
from tests.helpers import plan, resource, write
from tests.readers.drawing import draw

UNIT = "awscc_organizations_organizational_unit"
LABELLED = 'resource "x_y" "z" {{\n  label = {}\n}}\n'.format
RESPELLED = resource("x_y.z", {"label": "abc"}, {"label": "ABC"})


def outcome(folder, source, *changes):
    """The edited source, and the reasons for what is left."""
    write(folder, {".git/HEAD": "", "main.tf": source, "plan.txt": draw(plan(*changes))})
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
