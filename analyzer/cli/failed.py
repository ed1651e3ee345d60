"""What `plandiff comment --failed` can still read. Nothing that is missing may keep the comment from turning red."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from analyzer import api
from analyzer.cli import shared
from analyzer.cli.console import complain
from analyzer.diagnose import Diagnosis, diagnose
from analyzer.errors import PlandiffError
from analyzer.model.plan import Plan
from analyzer.model.report import Report
from analyzer.output.failure import Step
from analyzer.output.outline import Outline
from analyzer.readers import files
from analyzer.source.places import Places


class Failure(NamedTuple):
    step: Step
    title: str
    diagnosis: Diagnosis | None
    plans: Outline | None
    report: Report
    """With an errored stack, so that whatever reads it later does not take it as clean."""


def read_failure(step: Step, log: Path | None, paths: list[Path], options: api.Options) -> Failure:
    plans = None
    with suppress(PlandiffError):
        plans = Outline(shared.check_paths(paths, options)) if paths else None
    diagnosis = _explain(log, paths, options) if log else None
    title = options.stack or (plans.title if plans else "")
    marker = api.unreadable(options.stack or step, f"the {step} failed.")
    marker.findings = diagnosis.findings if diagnosis else []
    read = plans.report.stacks if plans else []
    stacks = [
        replace(each, errored=True, findings=marker.findings + each.findings) if each.name == marker.name else each
        for each in read
    ]
    if all(each.name != marker.name for each in read):
        stacks.insert(0, marker)
    return Failure(step, title, diagnosis, plans, Report(stacks=stacks))


def _explain(log: Path, paths: list[Path], options: api.Options) -> Diagnosis | None:
    places = Places(options.source)
    plans = _plans(paths, places)
    # Of several, nothing says which one an error is about, but the secrets of each may be in the log.
    only = plans.pop() if len(plans) == 1 else None

    def folders(unit: str) -> list[Path]:
        return places.of(log, unit) if unit else [options.source or Path()]

    try:
        return diagnose(
            files.read_bytes(log), only, no_values=options.no_values, beside=plans, hint=False, folders=folders
        )
    except PlandiffError as error:
        complain(f"{log}: {error} The comment does not explain the failure.")
        return None


def _plans(paths: list[Path], places: Places) -> list[Plan]:
    plans: list[Plan] = []
    with suppress(PlandiffError):
        for source in files.find_inputs([each for each in paths if each != files.STDIN]):
            with suppress(PlandiffError):
                found = files.load(source, folders=places.of(source.path))
                plans += [each for each in found if isinstance(each, Plan)]
    return plans
