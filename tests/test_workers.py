"""The command works on several cores and the library on one. Their reports are the same."""

import os

import pytest

import analyzer
from analyzer import workers
from tests.helpers import SCENARIOS, STRANGER, cli, encoded, plan, policy, resource, statement, unchanged, write
from tests.readers.drawing import whole

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="other systems take the plain path")

SECRET = "made-up-" + "Zq81xw7Lp"
SETTINGS = '[[equivalence]]\ntype = "x_last"\nattribute = "tier"\nrule = "ignore-case"\nreason = "known"\n'


def large(count, size=2):
    edits = (
        resource(f"x_y.z[{each}]", {"size": 1}, {"size": size, "note": f"{SECRET}{each}"}) for each in range(count)
    )
    last = resource(
        "x_last.z", {"tier": "Gold", "key": "a"}, {"tier": "gold", "key": "b"}, after_sensitive={"key": True}
    )
    return plan(*edits, last, unchanged("x_y.kept", {"password": SECRET}))


def both_ways(folder, path, baseline=None):
    options = analyzer.Options(
        settings=analyzer.load_settings(folder / ".plandiff.toml"), baseline=baseline and folder / baseline
    )
    expected = analyzer.render(analyzer.check(folder / path, options=options), analyzer.Format.JSON)
    done = cli(
        "check", folder / path, "-f", "json", *(["--baseline", folder / baseline] if baseline else []), cwd=folder
    )
    return expected, done.stdout


@pytest.mark.parametrize("baseline", [None, "base.json"])
def test_a_large_plan(baseline, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"plan.json": large(2100), "base.json": large(2100), ".plandiff.toml": SETTINGS}))
    expected, actual = both_ways(tmp_path, "plan.json", baseline)
    assert (actual == expected, SECRET in actual, "is unused" in actual) == (True, False, False)


def test_what_only_the_last_share_notices_is_in_the_report(tmp_path, monkeypatch):
    opened = {"policy": policy(statement(Principal={"AWS": STRANGER}, Action="s3:GetObject"))}
    last = resource("aws_s3_bucket_policy.removed_from_the_source", None, opened)
    names = [f"n{each}" for each in range(2100)]
    changes = [*(resource(f"x_y.{name}", None, {"size": 1}) for name in names), last]
    files = {
        "plan.json": plan(*changes, code={each["address"]: {} for each in changes}),
        "main.tf": "".join(f'resource "x_y" "{name}" {{}}\n' for name in names),
    }
    monkeypatch.chdir(write(tmp_path, files | {".plandiff.toml": ""}))
    expected, actual = both_ways(tmp_path, "plan.json")
    assert (actual == expected, "which AWS account is yours" in actual, "no longer matches" in actual) == (True,) * 3


def test_a_long_text_whose_middle_is_a_quoted_plan(tmp_path, monkeypatch):
    recorded = [each.read_text(encoding="utf-8") for each in sorted(SCENARIOS.glob("*/plan.txt"))]
    quoted = (
        '            # x_y.quoted will be destroyed\n            - resource "x_y" "quoted" {\n            }\n' * 15_000
    )
    holder = f'  # x_y.z will be created\n  + resource "x_y" "z" {{\n      + log = <<-EOT\n{quoted}        EOT\n    }}'
    text = "\n".join([*recorded, whole(holder, add=1), *recorded])
    monkeypatch.chdir(write(tmp_path, {"plan.txt": text, ".plandiff.toml": ""}))
    expected, actual = both_ways(tmp_path, "plan.txt")
    assert (actual == expected, '"address":"x_y.quoted"' in actual.replace(" ", "")) == (True, False)


@pytest.mark.parametrize("baseline", [None, "base"])
def test_many_plans(baseline, tmp_path, monkeypatch):
    padding = b" " * 400_000
    files = {f"plans/{name}.json": encoded(large(3, size)) + padding for size, name in enumerate("abcd")}
    files |= {"plans/broken.json": '{"format_version": "1.2", "resource_ch', "plans/notes.txt": "no plan"}
    monkeypatch.chdir(write(tmp_path, files | {"base/c.json": large(3), ".plandiff.toml": SETTINGS}))
    expected, actual = both_ways(tmp_path, "plans", baseline)
    assert (actual == expected, '"existing"' in actual, "is unused" in actual) == (True, bool(baseline), False)


def test_damage_in_an_unchanged_resource_is_an_error_on_any_core(tmp_path):
    write(tmp_path, {"plan.json": encoded(large(2100)).replace(b'"password": "', b'"password": "\xff')})
    done = cli("check", "plan.json", cwd=tmp_path)
    assert (done.returncode, done.stdout, "damaged" in done.stderr) == (1, "", True)


def test_work_that_fails_in_a_fork_is_done_again_here(monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(workers, "spare_cores", lambda: 1)

    def only_here(part):
        assert part != "fails" or os.getpid() == here
        return os.getpid() == here

    assert workers.side_by_side(only_here, ["first", "second", "fails"]) == [True, False, True]


def test_a_result_that_does_not_have_its_form_is_made_again_here(monkeypatch):
    monkeypatch.setattr(workers, "spare_cores", lambda: 1)
    assert workers.side_by_side(lambda part: [part], [1, "two"], form=list[int]) == [[1], ["two"]]
