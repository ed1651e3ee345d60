"""`plandiff run`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from analyzer.api import Checker
from analyzer.cli import shared
from analyzer.cli.overwrite import refuse_overwrite
from analyzer.cli.progress import spinner
from analyzer.cli.words import named_path
from analyzer.errors import PlandiffError
from analyzer.output import Style
from analyzer.runner import Program, detect, make_plans
from analyzer.runner.schemas import schemas_for


def run(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DIR] [-- ARGS]", help="The project or a folder of units, and arguments for the plan."),
    ] = None,
    *,
    tool: Annotated[Program | None, typer.Option(help="The tool to plan with. By default the project decides.")] = None,
    form: shared.FormatOption = None,
    output: shared.Output = None,
    fail_on: shared.FailOn = None,
    accept: shared.Accept = None,
    baseline: shared.Baseline = None,
    source: shared.Source = None,
    stack: Annotated[
        str | None, typer.Option(metavar="NAME", help="The stack's name; for Pulumi, also the stack to preview.")
    ] = None,
    after_apply: shared.AfterApply = False,
    no_values: shared.NoValues = False,
    show_noise: shared.ShowNoise = False,
    verbose: shared.Verbose = False,
    config: shared.Config = None,
) -> int:
    """Make the plan with Terraform, OpenTofu, Terragrunt or Pulumi, then check it. Never applies."""
    arguments = list(words or ())
    folder = named_path(arguments.pop(0) if arguments and not arguments[0].startswith("-") else ".")
    if not folder.is_dir():
        raise PlandiffError(f"{folder} is not a folder. To check a plan file, use `plandiff check`.")
    settings = shared.read_settings(config, folder)
    refuse_overwrite(output, [config, baseline, *_named_files(folder, arguments)])
    program = tool or detect(folder)
    options = shared.check_options(
        settings, source, accept, no_values=no_values, stack=stack, after_apply=after_apply, baseline=baseline
    )
    # What was planned is the source, whatever the settings say.
    checker = Checker(replace(options, source=source))
    with spinner(f"Planning with {program}") as progress:
        plans = make_plans(program, folder, arguments, stack, progress)
        report = checker.check_planned(plans, partial(schemas_for, program, arguments, progress))
    shared.note_unjudged(report, fail_on, settings)
    shared.write_report(report, form, output, Style(show_noise=show_noise, verbose=verbose), settings)
    return shared.exit_status(report, fail_on, settings)


def _named_files(folder: Path, arguments: list[str]) -> list[Path]:
    """Those that the tool is told to read, as by `-var-file=prod.json`."""
    named = (folder / each.rpartition("=")[2] for each in arguments)
    return list(filter(os.path.isfile, named))
