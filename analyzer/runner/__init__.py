"""Make a plan with the project's own tool. Nothing here ever applies."""

import shutil
from enum import StrEnum
from pathlib import Path

from analyzer.errors import PlandiffError
from analyzer.readers.units import is_unit, marked_folders
from analyzer.runner import terraform, terragrunt, terragrunt_calls
from analyzer.runner.arguments import saves_plan
from analyzer.runner.child import Progress
from analyzer.runner.planned import Planned
from analyzer.runner.scope import pulumi_scope
from analyzer.source.files import configuration_files


class Program(StrEnum):
    TERRAFORM = "terraform"
    TOFU = "tofu"
    TERRAGRUNT = "terragrunt"
    PULUMI = "pulumi"


def detect(folder: Path) -> Program:
    files = configuration_files(folder)
    if any(folder.glob("Pulumi.y*ml")):
        if files:
            raise PlandiffError(f"{folder} has both a Pulumi project and Terraform files. Choose with --tool.")
        return Program.PULUMI
    if is_unit(folder) or (not files and any(marked_folders(folder))):
        return Program.TERRAGRUNT
    if not files:
        raise PlandiffError(f"{folder} has no Terraform, OpenTofu, Terragrunt or Pulumi project.")
    lock = folder / ".terraform.lock.hcl"
    locked_by_tofu = lock.is_file() and b"opentofu" in lock.read_bytes()
    if locked_by_tofu or any(".tofu" in each.suffixes for each in files) or (folder / ".opentofu-version").exists():
        return Program.TOFU
    return Program.TOFU if shutil.which("tofu") and not shutil.which("terraform") else Program.TERRAFORM


def make_plans(
    program: Program, folder: Path, arguments: list[str], stack: str | None, progress: Progress, *, below: bool = True
) -> list[Planned]:
    """The plan of a project or, with Terragrunt, of each unit in and `below` a folder."""
    if shutil.which(program) is None:
        raise PlandiffError(f"{program} is not on PATH. Install it, or choose another with --tool.")
    if saves_plan(arguments):
        raise PlandiffError(
            "`run` keeps no plan file, because plans hold secrets. Save one yourself and use `plandiff check`."
        )
    if program == Program.PULUMI:
        from analyzer.runner.pulumi import preview

        return [Planned(folder, "", preview(folder, arguments, stack, progress), pulumi_scope(arguments))]
    if program == Program.TERRAGRUNT:
        return terragrunt.plan_units(folder, arguments, progress, below=below)
    return [terraform.plan(program, folder, arguments, stack, progress)]


def ask(program: Program, folder: Path, words: list[str], arguments: list[str], progress: Progress) -> bytes:
    """What another command of Terraform's, such as `providers schema -json`, prints where a plan has `arguments`."""
    if program == Program.TERRAGRUNT:
        return terragrunt_calls.ask(folder, words, arguments, progress)
    return terraform.ask(program, folder, words, arguments, progress)
