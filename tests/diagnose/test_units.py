"""A log of Terragrunt's has many units, and their lines are mixed."""

import json
from itertools import chain, zip_longest

import pytest

from tests.helpers import cli, plan, resource, write

LAYOUTS = [
    "03:04:05.678 {LEVEL} [{unit}] tofu: {line}\n",
    "\x1b[0;90m03:04:05.678\x1b[0m \x1b[0;37m{LEVEL}\x1b[0m \x1b[38;5;66m[{unit}] \x1b[0m\x1b[36mtofu: \x1b[0m{line}\n",
    "time=2026-01-02T03:04:05Z level={level} prefix={unit} tf-path=tofu msg={line}\n",
]
PLAN = ['  + resource "a" "b" {', '      + input = "CANARY"', "    }"]


def said(unit, level, lines, layout=LAYOUTS[0]):
    return [layout.format(unit=unit, level=level, LEVEL=level.upper(), line=each) for each in lines]


def error(summary, detail="A detail."):
    position = ["  with aws_iam_role.r,", '  on main.tf line 2, in resource "aws_iam_role" "r":']
    return [f"Error: {summary}", *position, "   2: a = var.b", "    ├────", '    │ var.b is "CANARY"', detail]


def diagnosed(folder, *streams, options=()):
    log = "".join(chain.from_iterable(zip_longest(*streams, fillvalue="")))
    return json.loads(cli("diagnose", "-f", "json", *options, cwd=folder, stdin=log.encode()).stdout)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_mixed_lines_stay_with_their_own_error(layout, tmp_path):
    errors = (said(unit, "stderr", error("Odd", f"It is {unit}."), layout) for unit in "ab")
    quoted = diagnosed(tmp_path, *errors, said("a", "stdout", PLAN, layout))["quoted"]
    assert [each["message"] for each in quoted] == ["Odd. It is a.", "Odd. It is b."]


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ([], ["a/main.tf", "b/main.tf"]),
        (["--source", "live/a"], ["a/main.tf", "main.tf"]),
        (["--plan", "plans/a/tfplan.json"], ["a/main.tf", "b/main.tf"]),
        (["--plan", "plan.json"], ["a/main.tf", "b/main.tf"]),
    ],
)
def test_each_unit_has_its_own_finding_and_place(options, files, tmp_path):
    for unit in "ab":
        source = f'terraform {{\n  source = "../../{unit}"\n}}\n'
        write(tmp_path, {".git/HEAD": "", f"{unit}/main.tf": "", f"live/{unit}/terragrunt.hcl": source})
    write(
        tmp_path,
        dict.fromkeys(("plans/a/tfplan.json", "plan.json"), plan(resource("aws_iam_role.r", None, {"name": "a"}))),
    )
    errors = {
        unit: error(f"creating IAM Role ({unit}): EntityAlreadyExists: Role with name {unit} already exists.")
        for unit in "ab"
    }
    summary = [""] * 10 + ["03:04:05.678 ERROR  error occurred:\n\n" + "".join(f"  {each}\n" for each in errors["b"])]
    streams = (said(unit, "stderr", lines) for unit, lines in errors.items())
    findings = diagnosed(tmp_path, *streams, summary, options=options)["findings"]
    assert [each["location"]["file"] for each in findings] == files
    assert ['id = "b"' in each["snippet"] for each in findings] == [False, True]


def test_an_error_of_its_own_is_quoted_without_source_and_values(tmp_path):
    lines = ["Error: Invalid function argument", "  on terragrunt.hcl line 7:", '   7: a = [file(local.x), "CANARY"]']
    lines += ["with ", 'local.x as "marmalade"', ".", "No file exists at /unit/marmalade; sorry."]
    (quoted,) = diagnosed(tmp_path, [f"03:04:05.678 ERROR  {each}\n" for each in lines])["quoted"]
    assert quoted["message"] == "Invalid function argument. No file exists at /unit/(sensitive); sorry."
