"""`run`, `check` and `fix` with the real Terragrunt."""

import json
import subprocess

import pytest

from tests.conftest import program
from tests.helpers import clean_environment, cli, write

MODULE = 'variable "size" {}\nresource "terraform_data" "x" {\n  input = var.size\n}\noutput "id" {\n  value = 1\n}\n'
ROOT = 'include {\n  path = find_in_parent_folders("terragrunt.hcl")\n}\n'
DEPENDENCY = (
    'dependency "db" {\n  config_path = "../db"\n  mock_outputs = { id = 7 }\n'
    '  mock_outputs_allowed_terraform_commands = ["plan"]\n}\n'
)


def unit(source, inputs, more=""):
    return f'terraform {{\n  source = "{source}"\n}}\ninputs = {{\n  {inputs}\n}}\n{ROOT}{more}'


@pytest.fixture
def variables(terraform):
    program("terragrunt")
    quiet = {"TG_TELEMETRY_TRACE_EXPORTER": "none", "TG_TELEMETRY_METRIC_EXPORTER": "none"}
    return terraform.env | quiet | {"TG_TF_PATH": terraform.program, "TG_NON_INTERACTIVE": "true"}


@pytest.fixture
def tree(tmp_path):
    files = {"modules/db/main.tf": MODULE, "live/terragrunt.hcl": "locals {}\n"}
    files["live/prod/db/terragrunt.hcl"] = unit("../../../modules//db", "size = 1")
    source = f"git::file://{tmp_path}//modules/db"
    files["live/prod/app/terragrunt.hcl"] = unit(source, "size = dependency.db.outputs.id", DEPENDENCY)
    git = ["git", "-C", write(tmp_path, files), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in ("init -q", "add .", "commit -qm modules"):
        subprocess.run([*git, *words.split()], check=True)
    return tmp_path


def locations(done):
    stacks = json.loads(done.stdout)["stacks"]
    places = {each["name"]: [change["location"] for change in each["changes"]] for each in stacks}
    return {name: [f"{each['file']}:{each['line']}" for each in found] for name, found in places.items()}


PLACES = {"prod/app": ["live/prod/app/terragrunt.hcl:2"], "prod/db": ["modules/db/main.tf:2"]}


def test_all_units_are_planned_and_those_that_fail_are_errored(tree, variables):
    failing = {"unset": unit("../../modules//db", ""), "broken": "inputs = {"}
    waits = 'dependency "a" {\n  config_path = "../unset"\n}\n'
    failing["waiting"] = unit("../../modules//db", "size = dependency.a.outputs.id", waits)
    write(tree, {f"live/{name}/terragrunt.hcl": text for name, text in failing.items()})
    done = cli("run", "live", "-f", "json", cwd=tree, env=variables)
    assert locations(done) == PLACES | {name: [] for name in failing}
    assert [each["name"] for each in json.loads(done.stdout)["stacks"] if each["errored"]] == sorted(failing)
    assert (done.returncode, "No value for required variable" in done.stdout) == (1, True)
    assert "waiting could not be planned: " in done.stdout
    assert not list(tree.rglob("*tfplan*"))


def test_one_unit_with_its_own_options(tree, variables):
    extra = '  extra_arguments "a" {\n    commands = ["plan"]\n    arguments = ["-refresh=false"]\n  }\n}\n'
    file = tree / "live/prod/db/terragrunt.hcl"
    file.write_text(file.read_text().replace("}\n", extra, 1))
    done = cli("run", "-var", "size=9", "-f", "json", cwd=file.parent, env=variables)
    (stack,) = json.loads(done.stdout)["stacks"]
    assert (stack["name"], stack["drift_unchecked"], stack["changes"][0]["attributes"][0]["after"]) == (
        "db",
        True,
        '"9"',
    )


def test_the_plans_that_terragrunt_saves(tree, variables):
    command = [program("terragrunt"), "run", "--all", "--filter=./prod/*"]
    options = {"cwd": tree / "live", "env": clean_environment(**variables), "capture_output": True}
    subprocess.run(
        [*command, f"--out-dir={tree}/saved", f"--json-out-dir={tree}/json", "--", "plan"], check=True, **options
    )
    for folder in ("saved", "json"):
        assert locations(cli("check", folder, "-f", "json", cwd=tree, env=variables)) == PLACES


def test_no_unit_is_passed_over(tree, variables):
    alone = {"terraform": {"source": "../../modules//db"}, "inputs": {"size": 1}}
    files = {"json/terragrunt.hcl.json": json.dumps(alone), "empty/terragrunt.hcl": ""}
    files["a{1}/terragrunt.hcl"] = unit("../../modules//db", "size = 1").removesuffix(ROOT)
    files["twin/terragrunt.hcl"] = 'include {\n  path = "../a{1}/terragrunt.hcl"\n}\n'
    write(tree / "odd", files)
    done = cli("run", "odd", "-f", "json", cwd=tree, env=variables)
    stacks = {each["name"]: len(each["changes"]) for each in json.loads(done.stdout)["stacks"]}
    assert stacks == {"a{1}": 1, "empty": 0, "json": 1, "twin": 1}
    assert "empty could not be planned: Did not find" in done.stderr


ENCRYPTED = """variable "key" {}
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.key
      iterations = 200000
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    plan { method = method.aes_gcm.m }
  }
}
resource "terraform_data" "x" {}
"""
OWN_KEY = """terraform {
  extra_arguments "key" {
    commands = ["init", "plan"]
    required_var_files = ["${get_terragrunt_dir()}/key.vars"]
  }
}
"""


@pytest.mark.parametrize(
    ("own", "arguments"),
    [("", ["-var", "key=made up and long enough"]), ("", ["-var-file=key.vars"]), (OWN_KEY, [])],
    ids=["var", "var-file", "extra_arguments"],
)
def test_an_encrypted_plan_whose_key_is_a_variable(own, arguments, tmp_path, variables):
    for name in "ab":
        key = f'key = "made-up-and-long-enough-{name}"\n'
        write(tmp_path / name, {"main.tf": ENCRYPTED, "terragrunt.hcl": own, "key.vars": key})
    done = cli("run", "-f", "json", *arguments, cwd=tmp_path, env=variables | {"TG_TF_PATH": program("tofu")})
    assert locations(done) == {"a": ["a/main.tf:12"], "b": ["b/main.tf:12"]}, done.stderr


def errored(done):
    return {each["name"]: each["errored"] for each in json.loads(done.stdout)["stacks"]}


def alone(more=""):
    return f'terraform {{\n  source = "${{get_repo_root()}}/modules//db"\n}}\ninputs = {{ size = 1 }}\n{more}'


def after(other):
    return alone(f'dependencies {{\n  paths = ["../{other}"]\n}}\n')


def excluded(action, condition="true"):
    return alone(f'exclude {{\n  if = {condition}\n  actions = ["{action}"]\n}}\n')


def run_units(tree, variables, units):
    write(tree / "odd", {f"{name}/terragrunt.hcl": text for name, text in units.items()})
    return cli("run", "odd", "-f", "json", cwd=tree, env=variables)


def test_only_an_exclude_block_leaves_a_unit_out(tree, variables):
    units = {"a": after("b"), "b": after("a"), "c": after("a"), "kept": excluded("apply"), "out": excluded("Plan")}
    units |= {"parent": alone(), "parent/child": 'include {\n  path = "../terragrunt.hcl"\n}\n'}
    done = run_units(tree, variables | {"TG_DAG": "true", "TG_WORKING_DIR": str(tree)}, units)
    assert set(errored(done)) == units.keys() - {"out"}


def test_a_unit_that_keeps_terragrunt_from_starting_stops_no_other(tree, variables):
    done = run_units(tree, variables, {"bad": excluded("plan", "local.absent"), "good": alone()})
    assert errored(done) == {"bad": True, "good": False}


def test_a_dependency_that_a_filter_finds_outside_the_folder(tree, variables):
    done = run_units(tree, variables | {"TG_FILTER": "a..."}, {"a": after("../outside"), "../outside": alone()})
    assert errored(done) == {"../outside": False, "a": False}


def test_what_a_command_prints_is_no_part_of_an_answer(tree, variables):
    done = run_units(tree, variables, {"a": alone('locals {\n  said = run_cmd("printf", "[1] {} marmalade")\n}\n')})
    assert (errored(done), "marmalade" in done.stdout + done.stderr) == ({"a": False}, False)


def test_a_list_of_errors_is_told_by_its_first(tree, variables):
    done = run_units(tree, variables, {"a": after("absent")})
    assert ("a could not be planned: " in done.stdout, "occurred" in done.stdout) == (True, False)


@pytest.mark.parametrize("unit", [{}, {"terragrunt.hcl": ""}], ids=["tofu", "terragrunt"])
def test_other_commands_open_an_encrypted_state(unit, tmp_path, variables):
    backend = f'  backend "local" {{ path = "{tmp_path.as_posix()}/state" }}\n  encryption {{'
    code = ENCRYPTED.replace("plan {", "state {").replace("  encryption {", backend)
    key, env = "-var=key=made up and long enough", variables | {"TG_TF_PATH": program("tofu")}
    for words in (["init"], ["apply", "-auto-approve"]):
        options = {"cwd": write(tmp_path, {"main.tf": code}), "env": clean_environment(**env), "capture_output": True}
        subprocess.run([program("tofu"), *words, key], check=True, **options)
    # An update and a lock file make it ask for the schemas.
    files = {"main.tf": code.replace('"x" {}', '"x" { input = 1 }'), ".terraform.lock.hcl": "", ".opentofu-version": ""}
    done = cli("run", key, "--stack", "shop", cwd=write(tmp_path, files | unit), env=env)
    assert (done.returncode, "Error" in done.stderr) == (0, False), done.stderr
