"""Real Terraform says what every use of a project evaluates to, before and after `fix`.

Layouts declare `aws_kms_key` with a `policy`. Terraform gets a copy with `terraform_data` and `input` in their place,
which needs no provider, and plandiff gets the plan with the names put back.
"""

import json
import os
import re
from typing import NamedTuple

from analyzer.api import load_one_plan
from analyzer.repair import repair
from tests.helpers import write
from tests.readers.drawing import draw

A, B, C, D = (f'"arn:aws:iam::{digit * 12}:root"' for digit in "1234")


class Run(NamedTuple):
    root: str = "."
    variables: str | None = None


class Outcome(NamedTuple):
    changed: dict[str, str]
    reasons: list[str]
    before: dict
    after: dict
    """The planned run's policies by address."""


def _for_terraform(folder, copy):
    for file in (each for each in folder.rglob("*") if each.is_file() and each.name != "plan.json"):
        text = file.read_bytes().decode().replace("aws_kms_key", "terraform_data")
        write(copy, {file.relative_to(folder): re.sub(r"(?<=\s)policy = ", "input = ", text)})
    return copy


def _planned(terraform, copy, run):
    root = copy / run.root
    if any("module " in each.read_text(encoding="utf-8") for each in root.glob("*.tf")):
        terraform(root, "get")
    return terraform.plan(root, *([f"-var-file={run.variables}"] if run.variables else [])).read_text(encoding="utf-8")


def _values(text):
    plan = json.loads(text)
    policies = {each["address"]: json.loads(each["change"]["after"]["input"]) for each in plan["resource_changes"]}
    return policies, {name: each["after"] for name, each in plan.get("output_changes", {}).items()}


def _members(value):
    """Every list is a set, however deep, and so is a single value."""
    if isinstance(value, list):
        return {member for each in value for member in _members(each)}
    if isinstance(value, dict):
        return {frozenset((key, frozenset(_members(each))) for key, each in value.items())}
    return {f"arn:aws:iam::{value}:root" if isinstance(value, str) and value.isdecimal() else value}


def meaning(policy):
    expands = policy.get("Version") == "2012-10-17" and "${" in json.dumps(policy)
    return expands, _members(policy["Statement"])


def is_cured(policy):
    lists = [each["Principal"]["AWS"] for each in policy["Statement"] if isinstance(each, dict)]
    flat = all(len(_members(each)) == len(each) and "[[" not in str(each) for each in lists if isinstance(each, list))
    return "Version" in policy and flat and len(lists) == len(policy["Statement"])


def fix_and_compare(terraform, scratch, files, runs, *, as_text=False):
    """Fixes the first run's plan. In every run, each policy must keep its meaning and each output its exact value."""
    folder = write(scratch / "project", files)
    (folder / ".git").mkdir()
    old = _for_terraform(folder, scratch / "old")
    before = [_planned(terraform, old, run) for run in runs]
    root = folder / runs[0].root
    document = before[0].replace("terraform_data", "aws_kms_key").replace('"input"', '"policy"')
    write(root, {"plan": draw(json.loads(document)) if as_text else document})

    def fix():
        return repair(load_one_plan(root / "plan", None), [root], explicit=True, after_apply=False)

    result = fix()
    changed = {os.path.relpath(file.path, folder): text for file, text in result.patch.contents().items()}
    after = before
    if changed:
        new = _for_terraform(write(folder, changed), scratch / "new")
        after = [_planned(terraform, new, run) for run in runs]
    for (policies, outputs), (new_policies, new_outputs) in zip(map(_values, before), map(_values, after), strict=True):
        assert new_outputs == outputs
        assert new_policies.keys() == policies.keys()
        assert [key for key, each in policies.items() if meaning(each) != meaning(new_policies[key])] == []
    assert list(fix().patch.contents().values()) == [], "a second run changes something"
    reasons = [reason for _, reason in result.unfixed]
    return Outcome(changed, reasons, _values(before[0])[0], _values(after[0])[0])
