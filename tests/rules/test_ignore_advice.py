"""`ignore_changes` is advised only where the user can write it, although text does not say where a module is from."""

import pytest

import analyzer
from tests.helpers import write

TEXT = """Terraform will perform the following actions:

  # {prefix}aws_ecs_service.this will be updated in-place
  ~ resource "aws_ecs_service" "this" {{
      ~ desired_count = 5 -> 2
        id            = "app"
        # (9 unchanged attributes hidden)
    }}

Plan: 0 to add, 1 to change, 0 to destroy.
"""
SERVICE = 'resource "aws_ecs_service" "this" {\n  desired_count = var.size\n}\n'
TWINS = "".join(
    f'resource "aws_ecs_service" "{name}" {{\n  count = {sign}var.ignore_size ? 1 : 0\n}}\n'
    for name, sign in (("this", "!"), ("twin", ""))
)
MANIFEST = {".terraform/modules/modules.json": {"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}}
WRITE_IT = "Otherwise `ignore_changes = [desired_count]` hides"


def call(source):
    return {"main.tf": f'module "m" {{\n  source = "{source}"\n}}\n'}


@pytest.mark.parametrize(
    ("prefix", "files", "words"),
    [
        ("module.m.", call("acme/m/aws"), "only the module can ignore it"),
        ("module.m.", call("acme/m/aws") | MANIFEST | {".terraform/modules/m/main.tf": TWINS}, "input `ignore_size`"),
        ("", {"terragrunt.hcl": 'terraform {\n  source = "tfr:///acme/m/aws"\n}\n'}, "only the module can ignore it"),
        ("module.m.", {}, "if the module is your own"),
        ("module.m.", call("./m") | {"m/main.tf": SERVICE}, WRITE_IT),
        ("", {}, WRITE_IT),
    ],
)
def test_advice_on_a_text_plan(prefix, files, words, tmp_path):
    write(tmp_path, files | {"plan.txt": TEXT.format(prefix=prefix)})
    options = analyzer.Options(after_apply=True, source=tmp_path)
    (finding,) = analyzer.check(tmp_path / "plan.txt", options=options).stacks[0].findings
    assert words in finding.fix
    assert (WRITE_IT in finding.fix) == (words == WRITE_IT)
