"""`plandiff diagnose`."""

from pathlib import Path
from typing import Annotated

import typer

from analyzer import diagnose as diagnosing
from analyzer.api import load_one_plan
from analyzer.cli import shared
from analyzer.cli.console import emit, wants_colour
from analyzer.cli.overwrite import refuse_overwrite
from analyzer.cli.words import standard_input
from analyzer.errors import PlandiffError
from analyzer.output import Style, json
from analyzer.output.diagnosis import render_diagnosis
from analyzer.readers.files import read_bytes
from analyzer.source.places import Places


def diagnose(
    log: Annotated[
        Path | None, typer.Argument(metavar="[LOG]", help="The output that has the error. By default standard input.")
    ] = None,
    *,
    plan: Annotated[
        Path | None, typer.Option("--plan", metavar="PLAN", help="The plan that was applied, to name the exact value.")
    ] = None,
    source: shared.Source = None,
    form: shared.BasicFormatOption = shared.BasicFormat.TEXT,
    output: shared.Output = None,
    no_values: Annotated[bool, typer.Option("--no-values", help="Quote nothing from the log or the plan.")] = False,
    config: shared.Config = None,
) -> None:
    """Explain the errors of a failed plan or apply."""
    log = log or standard_input("a log", "terraform apply 2>&1 | plandiff diagnose")
    refuse_overwrite(output, [log, plan, config])
    no_values = no_values or shared.read_settings(config).defaults.no_values
    try:
        data = read_bytes(log)
    except PlandiffError as error:
        raise PlandiffError(f"{log}: {error}") from None
    applied = load_one_plan(plan, source) if plan else None
    places = Places(source)

    def folders(unit: str) -> list[Path]:
        return places.of(log, unit) if unit else places.of(plan or log, applied.name if applied else None)

    diagnosis = diagnosing.diagnose(data, applied, no_values=no_values, folders=folders)
    if form == shared.BasicFormat.JSON:
        emit(json.render(diagnosis), output)
    else:
        style, as_markdown = Style(colour=wants_colour(output), verbose=True), form == shared.BasicFormat.MARKDOWN
        emit(render_diagnosis(diagnosis, style, as_markdown=as_markdown), output, for_console=not as_markdown)
