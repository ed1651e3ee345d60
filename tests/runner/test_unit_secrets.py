"""No value of a sensitive variable is printed, however Terragrunt gives it. The values look like plain words."""

import pytest

from analyzer.cli.prove import Planning
from analyzer.runner.messages import masked
from analyzer.runner.rendered import Rendered
from analyzer.runner.unit_secrets import rendered_secrets
from tests.helpers import cli, write
from tests.runner.test_terragrunt import variables  # noqa: F401

PHRASE = "quince and a great many more made up words than there is room for on one line damson"
WORDS = {"a": "marmalade", "b": "rhubarb", "c": "gooseberry", "d": "greengage", "e": "medlar", "f": "fig"}
NAMES = [*WORDS, "g"]
MODULE = "".join(f'variable "{name}" {{\n  sensitive = true\n}}\n' for name in NAMES) + (
    'variable "plain" {}\nresource "terraform_data" "x" {\n  lifecycle {\n    precondition {\n'
    '      condition = var.plain == ""\n'
    '      error_message = "No ${var.plain} for ' + " ".join(f"${{nonsensitive(var.{each})}}" for each in NAMES) + '"\n'
    "    }\n  }\n}\n"
)
UNIT = f"""include "root" {{
  path = find_in_parent_folders("root.hcl")
}}
terraform {{
  source = "../../module"
  extra_arguments "more" {{
    commands = ["plan"]
    env_vars = {{ TF_VAR_c = "gooseberry" }}
    required_var_files = ["${{get_parent_terragrunt_dir()}}/shared.vars"]
  }}
}}
inputs = {{ a = get_env("FRUIT"), f = "fig", g = "{PHRASE}", plain = "visible" }}
"""


def shown(done):
    return [each for each in (*WORDS.values(), "quince", "damson") if each in (done.stdout + done.stderr).split()]


def test_each_way_to_give_a_value(tmp_path, variables):  # noqa: F811
    files = {"module/main.tf": MODULE, "live/app/terragrunt.hcl": UNIT, "live/shared.vars": 'd = "greengage"\n'}
    write(tmp_path, files | {"live/root.hcl": 'inputs = { e = "medlar" }\n'})
    done = cli("run", "live", cwd=tmp_path, env=variables | {"FRUIT": "marmalade", "TF_VAR_b": "rhubarb"})
    assert ("No visible for (sensitive)" in done.stderr, shown(done)) == (True, [])


def test_terragrunt_quotes_the_values_in_its_own_expression(tmp_path, variables):  # noqa: F811
    unit = 'locals {\n  x = get_env("FRUIT")\n}\ninputs = { a = local.x + 1 }\n'
    write(tmp_path, {"main.tf": MODULE, "terragrunt.hcl": unit})
    done = cli("run", cwd=tmp_path, env=variables | {"FRUIT": "marmalade"})
    assert ("Invalid operand" in done.stderr, "marmalade" in done.stderr + done.stdout) == (True, False)


MARKED = 'variable "a" {\n  sensitive = true\n}\n'
PASSES = {
    "main.tf": 'variable "a" {}\nmodule "m" {\n  source = "./m"\n  inner = var.a\n}\n',
    "m/main.tf": MARKED.replace('"a"', '"inner"'),
    ".terraform/modules/modules.json": {"Modules": [{"Key": "m", "Dir": "m"}]},
}


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": '  variable "a" { sensitive = true }\n', "a.auto.tfvars": 'a = ["x", "marmalade"]\n'},
        {"main.tf": MARKED, "terraform.tfvars": "a = <<-END\n  marmalade\n  END\n"},
        {"main.tf.json": {"variable": {"a": {"sensitive": True, "default": ["marmalade"]}}}},
        PASSES | {"terraform.tfvars": 'a = "marmalade"\n'},
    ],
)
def test_each_way_to_declare_and_write_one(files, tmp_path):
    write(tmp_path, files | {"b.auto.tfvars": 'b = "visible"\n', "b.tf": 'variable "b" {}\n'})
    assert masked("Error: no marmalade is visible\n", [], tmp_path) == "Error: no (sensitive) is visible\n"


def test_without_the_module_any_input_may_be_secret(tmp_path):
    rendered = Rendered(inputs={"a": "marmalade", "b": "visible"})
    rendered.terraform.source = "git::https://example.com/module.git"
    assert set(rendered_secrets(tmp_path, rendered, [])) >= {"marmalade", "visible"}
    write(tmp_path / ".terragrunt-cache/a/b", {"main.tf": MARKED, ".terragrunt-module-manifest": ""})
    assert set(rendered_secrets(tmp_path, rendered, [])) & {"marmalade", "visible"} == {"marmalade"}


def test_a_speculative_plan_that_shows_an_unmarked_copy(tmp_path, variables):  # noqa: F811
    code = MARKED + 'resource "terraform_data" "x" {\n  input = nonsensitive(var.a)\n}\n'
    write(tmp_path, {"main.tf": code, "terragrunt.hcl.json": {"inputs": {"a": "marmalade"}}})
    done = cli("run", "-f", "json", cwd=tmp_path, env=variables)
    assert ("terraform_data.x" in done.stdout, "marmalade" in done.stdout) == (True, False)


@pytest.mark.parametrize("call", ["file(local.x)", "cidrhost(local.x, 1)", 'cidrhost(get_env("FRUIT"), 1)'])
def test_a_function_of_terragrunt_repeats_its_argument(call, tmp_path, variables):  # noqa: F811
    unit = f'locals {{\n  x = get_env("FRUIT")\n  y = {call}\n}}\n'
    done = cli("run", cwd=write(tmp_path, {"terragrunt.hcl": unit}), env=variables | {"FRUIT": "marmalade"})
    assert ("function" in done.stderr, "marmalade" in done.stderr + done.stdout) == (True, False)


@pytest.mark.parametrize("layout", [{"TG_LOG_FORMAT": "json"}, {"TG_LOG_CUSTOM_FORMAT": "<%msg>"}])
def test_another_layout_of_the_log(layout, tmp_path, variables):  # noqa: F811
    done = cli("run", cwd=write(tmp_path, {"terragrunt.hcl": 'inputs = { a = "marmalade" b }'}), env=variables | layout)
    assert ("Missing attribute separator." in done.stdout, "marmalade" in done.stderr + done.stdout) == (True, False)


def test_the_errors_of_units_that_run_side_by_side(tmp_path):
    error = ["Error: Odd", "  on main.tf line 2, in locals:", '   2:   a = "marmalade"', "It is visible."]
    pairs = zip(error, ["Warning: Odd", "It is", "also", "visible."], strict=True)
    log = "".join(f"03:04:05.678 STDERR [a] tofu: {a}\n03:04:05.678 STDERR [b] tofu: {b}\n" for a, b in pairs)
    text = masked(log, [], tmp_path)
    assert (text.count("visible"), "marmalade" in text) == (2, False)


def test_the_speculative_plan_of_fix_knows_them_too(tmp_path, variables, monkeypatch):  # noqa: F811
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    code = MARKED + 'resource "terraform_data" "x" {}\n'
    write(tmp_path, {"main.tf": code, "terragrunt.hcl.json": {"inputs": {"a": "marmalade"}}})
    assert "marmalade" in Planning(tmp_path, None, []).plan("Planning").secrets
