"""An error leads to the user's own code, as a finding of `check` does."""

import json

import pytest

from tests.diagnose.test_diagnose import TIMEOUT
from tests.helpers import cli, write
from tests.projects import ARNS, REPEATED, in_hcl
from tests.repair.test_downloaded import WHOLE, a_key, call, project

IN_MODULE = ".terraform/modules/m/main.tf"


def diagnosed(folder, file, *options, address="module.m.aws_kms_key.k", message=TIMEOUT):
    about = f"  with {address},\n" if address else ""
    log = f"Error: {message}\n\n{about}  on {file} line 9, in x:\n"
    done = cli("diagnose", "-f", "json", *options, cwd=folder, stdin=log.encode())
    assert ".terraform" not in done.stdout
    (error,) = (report := json.loads(done.stdout))["findings"] + report["quoted"]
    return error


def place(error):
    return error.get("location") and f"{error['location']['file']}:{error['location']['line']}"


@pytest.fixture
def folder(tmp_path):
    return project(tmp_path, "\n" + call(f"policy = {in_hcl(ARNS)}"), a_key(REPEATED), module=WHOLE)


@pytest.mark.parametrize("file", [IN_MODULE, IN_MODULE.replace("/", "\\"), ".terraform/modules/m.inner/a/main.tf"])
@pytest.mark.parametrize("error", [{}, {"message": "Something odd"}, {"address": ""}])
def test_a_downloaded_module_leads_to_its_call(folder, file, error):
    assert place(diagnosed(folder, file, **error)) == "main.tf:2"


def test_with_the_plan_it_is_where_check_points(folder):
    (finding, *_) = json.loads(cli("check", "plan.json", "-f", "json", cwd=folder).stdout)["stacks"][0]["findings"]
    assert place(diagnosed(folder, IN_MODULE, "--plan", "plan.json")) == place(finding) == "main.tf:4"


def test_without_the_source_it_names_the_module(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    error = diagnosed(elsewhere, IN_MODULE, address="", message="Something odd")
    assert (error["address"], place(error)) == ("module.m", None)
    assert place(diagnosed(elsewhere, IN_MODULE, "--source", folder)) == "main.tf:2"


def test_the_users_own_file_stays(folder):
    assert place(diagnosed(folder, "modules/own/main.tf")) == "modules/own/main.tf:9"


@pytest.mark.parametrize(
    ("source", "file", "wanted"),
    [
        ("../module", "main.tf", "module/main.tf:9"),
        ("git::https://example.com/module.git", "main.tf", "unit/terragrunt.hcl:2"),
        ("../module", "provider.tf", "unit/terragrunt.hcl:4"),
    ],
)
def test_a_unit_has_its_errors_in_a_working_copy(source, file, wanted, tmp_path):
    unit = f'terraform {{\n  source = "{source}"\n}}\ngenerate "p" {{\n  path = "provider.tf"\n  contents = ""\n}}\n'
    write(tmp_path, {".git/HEAD": "", "module/main.tf": WHOLE, "unit/terragrunt.hcl": unit})
    assert place(diagnosed(tmp_path / "unit", file, address="aws_kms_key.k")) == wanted
