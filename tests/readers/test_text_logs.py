"""Logs that hold more than one plan, or less. No plan may go missing in silence, and no other line may be printed."""

import json
from itertools import zip_longest

import pytest

from analyzer.errors import PlandiffError
from tests.helpers import SCENARIOS, everything_shown, report_of, stack_of
from tests.readers.drawing import whole

UPDATE = '  # a_b.c will be updated in-place\n  ~ resource "a_b" "c" {\n      ~ size = 1 -> 2\n    }'
DELETE = '  # a_b.d will be destroyed\n  - resource "a_b" "d" {\n      - id = "d" -> null\n    }'
UPDATES, DELETES = whole(UPDATE, change=1), whole(DELETE, destroy=1)
NOTHING = "No changes. Your infrastructure matches the configuration.\n\n"
FAILS = "\u2577\n\u2502 Error: No valid credential sources found\n\u2575\n"
OUTPUTS = 'Changes to Outputs:\n  + name = "a"\n'
TRACE = "+ curl -u me:made-up https://example.com?a=b\n+ deploy made-up --env=prod\n+ '[' made-up = '' ']'\n+ A=1\n"


def job(prefix, text):
    return "".join(prefix + each for each in text.splitlines(keepends=True))


def interleaved(*texts):
    return "".join(map("".join, zip_longest(*(each.splitlines(keepends=True) for each in texts), fillvalue="")))


def actions(text):
    return [([each.action for each in stack.changes], stack.partial) for stack in report_of(text).stacks]


@pytest.mark.parametrize("join", [lambda *texts: "".join(texts), interleaved])
@pytest.mark.parametrize("prefix", ["{:12}| ", "@org/{}:plan: ", "[plan {}] ", "ci | STDOUT [{}] tofu: "])
def test_each_job_has_its_own_prefix(prefix, join):
    plans = {"app": UPDATES, "app-db": DELETES, "net": NOTHING, "dns": FAILS}
    stacks = report_of(join(*(job(prefix.format(name), text) for name, text in plans.items()))).stacks
    assert sorted((len(each.changes), each.errored, each.partial) for each in stacks) == [
        (0, False, False),
        (0, True, True),
        (1, False, False),
        (1, False, False),
    ]
    assert ["app-db" in each.name for each in stacks if each.changes and each.changes[0].action == "delete"] == [True]


def test_a_quoted_plan_follows_a_plain_one():
    assert actions(UPDATES + job("> ", DELETES)) == [(["update"], False), (["delete"], False)]


@pytest.mark.parametrize("prefix", ["", "app | "])
def test_a_value_that_quotes_a_plan_is_no_job(prefix):
    script = f"      + script = <<-EOT\n{job('            say ', NOTHING + FAILS)}        EOT\n    }}"
    assert actions(job(prefix, whole(UPDATE.replace("    }", script), change=1))) == [(["update"], False)]


@pytest.mark.parametrize(
    "text",
    [
        DELETES[DELETES.index("      - id") :] + NOTHING,
        DELETES[DELETES.index("      - id") :] + UPDATES,
        DELETES.partition("  # a_b")[0] + NOTHING,
        "Terraform used the selected providers\n" * 2 + UPDATES,
        UPDATES + json.dumps({"body": DELETES}),
        NOTHING + "Apply complete! Resources: 0 added, 0 changed, 1 destroyed.\n",
        UPDATES + "a_b.c: Modifying...\nApply complete! Resources: 0 added, 1 changed, 0 destroyed.\n" + FAILS,
        UPDATES + "!!!!!!!! TERRAFORM CRASH !!!!!!!!\n",
        f"Ran Plan for 2 projects:\n### 1. dir: `a` workspace: `default`\n```diff\n{UPDATES}```\n",
        "10:11:12.000 INFO   - Unit app\n- Unit db\n" + job("10:11:12.265 STDOUT [app] tofu: ", UPDATES),
        job("10:11:12.265 STDOUT [app] tofu: ", UPDATES) + "10:11:13.000 ERROR  error occurred:\n",
        UPDATES + "2026-01-05T10:11:12.1234567Z ##[error]Terraform exited with code 1.\n",
        UPDATES + "::error::Terraform exited with code 21.\n",
        UPDATES + "Error: the hook failed with exit code 2\n",
    ],
    ids=range(14),
)
def test_a_plan_that_is_missing_leaves_the_log_incomplete(text):
    assert any(partial for _, partial in actions(text))


@pytest.mark.parametrize(
    "rest",
    [
        "Plan: 0 to add, 1 to change, 0 to destroy.\n",
        "In all, Plan: 0 to add, 1 to change, 1 to destroy.\n",
        "::debug::stdout: " + UPDATES.replace("\n", "%0A") + "\n",
        "Apply complete! Resources: 0 added, 0 changed, 1 destroyed.\n",
        "I expected " + NOTHING,
        "##[error]Terraform exited with code 2.\n##[error]Process completed with exit code 2.\n",
        "##[error]Bash exited with code '2'.\n##[error]Error: The process 'terraform' failed with exit code 2\n",
    ],
    ids=range(7),
)
def test_a_mention_of_a_plan_that_was_read_changes_nothing(rest):
    assert actions(UPDATES + DELETES + rest) == [(["update"], False), (["delete"], False)]


def test_text_beside_json_counts_unless_it_is_the_same_plan():
    folder = SCENARIOS / "duplicate-principal"
    plan = json.dumps(json.loads((folder / "plan.json").read_bytes())) + "\n"
    assert len(actions((folder / "plan.txt").read_text(encoding="utf-8") + plan)) == 1
    assert actions(DELETES + plan)[1] == (["delete"], False)


def test_one_terragrunt_record_names_failed_and_skipped_units():
    said = "* Unit '/repo/late' did not run due to a failure in '/repo/bad'\n* Failed to execute \"tofu\" in ./bad\n"
    records = [{"level": "stdout", "working-dir": "app", "msg": UPDATES}, {"level": "error", "msg": said}]
    stacks = report_of("\n".join(json.dumps({"time": "now", **each}) for each in records)).stacks
    assert {each.name for each in stacks if each.errored} == {"bad", "late"}


@pytest.mark.parametrize("text", [UPDATES + OUTPUTS, UPDATE.removesuffix("    }")])
def test_the_trace_of_a_shell_is_never_printed(text):
    assert "made-up" not in everything_shown(report_of(text + TRACE))


def test_the_trace_of_a_shell_is_no_output():
    stack = stack_of(UPDATES + OUTPUTS + TRACE)
    assert (stack.from_text, [each.address for each in stack.outputs]) == ("whole", ["output.name"])


@pytest.mark.parametrize("title", ["expected master_password to match, got made-up1", "Password 'made-up' is short"])
def test_an_error_does_not_repeat_a_secret(title):
    assert "made-up" not in everything_shown(report_of(f"{UPDATES}Error: {title}\n"))


def test_a_line_that_a_pipeline_marks_as_an_error_is_not_repeated():
    assert "made-up" not in everything_shown(report_of(f'{UPDATES}##[error]   3:   value = "made-up"\n'))


@pytest.mark.parametrize(("line_end", "lure"), [("\r", "configuration.\r"), ("&#10;", " -&gt; ")])
def test_a_value_cannot_pass_for_lines_of_the_plan(line_end, lure):
    forged = [
        "",
        "        EOT",
        "    }",
        "  # data.a_b.x will be read during apply",
        ' <= data "a_b" "x" {',
        "c = <<-EOT",
    ]
    body = f"      + a = <<-EOT\n            {lure}{line_end.join(forged)}\n        EOT\n      + b = 1\n    }}"
    text = whole(f'  # a_b.c will be updated in-place\n  ~ resource "a_b" "c" {{\n{body}', change=1)
    assert [[one.path for one in each.attributes] for each in stack_of(text).changes] == [["a", "b"]]


def test_a_key_is_no_remark():
    moved = '  # a_b.c["x"] must be replaced\n  # (moved from a_b.d["not be destroyed"])\n-/+ resource "a_b" "c" {}'
    assert actions(whole(moved, add=1, destroy=1)) == [(["replace"], False)]


def test_an_error_alone_says_that_planning_failed():
    with pytest.raises(PlandiffError, match="planning failed"):
        report_of(FAILS)
