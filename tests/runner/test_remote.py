"""`run` never leaves a remote run that can be applied. Real tools, against a server of the test's own."""

import json
from copy import copy
from pathlib import Path

import pytest

from analyzer.runner.backend import backends_of, declared_in
from tests.conftest import program
from tests.helpers import cli, write
from tests.runner.cloud import HOST, TEXT, serving

SETTINGS = f'hostname = "{HOST}"\norganization = "acme"\nworkspaces {{\nname = "shop"\n}}\n'
CLOUD = f"terraform {{\ncloud {{\n{SETTINGS}}}\n}}\n"


@pytest.fixture
def cloud(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("cloud")) as server:
        yield server


def run_remotely(tool, cloud, folder, **variables):
    tool = copy(tool)
    tool.env = tool.env | cloud.env
    tool(write(folder, {"main.tf": CLOUD}), "init", "-input=false")
    return cli("run", "--tool", Path(tool.program).name, "--fail-on", "destroy", cwd=folder, env=tool.env | variables)


def can_be_applied(cloud):
    return not cloud.posted["configuration-versions"]["speculative"] or cloud.posted["runs"].get("save-plan", False)


def test_the_run_is_speculative_even_if_the_environment_asks_to_save_it(either_tool, cloud, tmp_path):
    done = run_remotely(either_tool, cloud, tmp_path, TF_CLI_ARGS_plan="-out=mine")
    assert (done.returncode, can_be_applied(cloud), (tmp_path / "mine").exists()) == (2, False, False), done.stderr
    assert done.stdout.startswith("shop: ")
    assert "- terraform_data.x" in done.stdout


def test_a_failed_run_shows_its_error_and_none_of_its_plan(terraform, cloud, tmp_path):
    cloud.status, cloud.log = "errored", 'note = "CANARY"\n\nError: no such zone\n\n  3: password = "CANARY"\n'
    done = run_remotely(terraform, cloud, tmp_path)
    assert (done.returncode, done.stdout, "no such zone" in done.stderr) == (1, "", True)
    assert "CANARY" not in done.stderr


def test_a_run_that_fails_after_its_plan_is_errored_and_keeps_it(terraform, cloud, tmp_path):
    cloud.status, cloud.log = "errored", TEXT
    done = run_remotely(terraform, cloud, tmp_path)
    assert (done.returncode, "ERRORED" in done.stdout, "- terraform_data.x" in done.stdout) == (1, True, True)


GENERATED = (
    f'generate "b" {{\npath = "b.tf"\nif_exists = "overwrite"\ncontents = <<EOF\n{CLOUD}EOF\n}}\n'
    'terraform {\nextra_arguments "a" {\ncommands = ["plan"]\narguments = ["-out=mine"]\n}\n}\n'
)
COPIED = 'terraform {\nbefore_hook "b" {\ncommands = ["init"]\nexecute = ["cp", "backend", "b.tf"]\n}\n}\n'
OVERRIDDEN = COPIED.replace("b.tf", "b_override.tf") + (
    'remote_state {\nbackend = "local"\nconfig = {}\ngenerate = { path = "b.tf", if_exists = "skip" }\n}\n'
)


@pytest.mark.parametrize("unit", [GENERATED, COPIED, OVERRIDDEN], ids=["generated", "copied", "overridden"])
def test_a_unit_whose_backend_is_not_there_yet(unit, terraform, cloud, tmp_path):
    program("terragrunt")
    resource = 'resource "terraform_data" "y" {}\n'
    files = {
        "far/terragrunt.hcl": unit,
        "far/backend": CLOUD,
        "near/terragrunt.hcl": "",
        "far/a.tf": "",
        "near/a.tf": resource,
    }
    variables = terraform.env | cloud.env | {"TG_TF_PATH": terraform.program, "TG_FILTER": "./*"}
    done = cli("run", "-f", "json", cwd=write(tmp_path, files), env=variables)
    actions = {each["name"]: each["changes"][0]["action"] for each in json.loads(done.stdout)["stacks"]}
    assert (actions, can_be_applied(cloud)) == ({"far": "delete", "near": "create"}, False), done.stderr


def test_a_module_that_the_environment_replaces(terraform, cloud, tmp_path):
    program("terragrunt")
    files = {"unit/terragrunt.hcl": 'terraform {\nsource = "..//m"\n}\n', "m/a.tf": "", "other/m/a.tf": CLOUD}
    variables = terraform.env | cloud.env | {"TG_TF_PATH": terraform.program, "TG_SOURCE": str(tmp_path / "other")}
    done = cli("run", "unit", cwd=write(tmp_path, files), env=variables)
    assert ("- terraform_data.x" in done.stdout, can_be_applied(cloud)) == (True, False), done.stderr


@pytest.mark.parametrize(
    ("text", "backends"),
    [
        (CLOUD, {"cloud"}),
        ('terraform {\r\n  required_providers { a = { source = "}" } }\r\n  backend "remote" {}\r\n}', {"remote"}),
        ("terraform { # {\n  backend remote {\n}\n}", {"remote"}),
        ("terraform {\n  cloud /* soon */ {}\n}", {"cloud"}),
        ('{"terraform": {"cloud": {}}}', {"cloud"}),
        ('{"terraform": [{"backend": [{"remote": {"organization": "a"}}]}]}', {"remote"}),
        ('terraform {\n  # cloud {}\n  backend "s3" {}\n}', {"s3"}),
        (
            'resource "a" "terraform" {\n  cloud {}\n}\ndata "terraform_remote_state" "a" {\n  backend = "remote"\n}',
            set(),
        ),
    ],
)
def test_backends_in_source(text, backends):
    assert declared_in(text) == backends


def test_the_backend_that_a_folder_was_initialised_with(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_DATA_DIR", "data")
    assert backends_of(write(tmp_path, {"data/terraform.tfstate": {"backend": {"type": "cloud"}}})) == {"cloud"}
