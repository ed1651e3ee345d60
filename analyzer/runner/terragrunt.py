"""Plan Terragrunt's units. One that fails does not stop the others."""

import tempfile
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from analyzer.runner.backend import backends_of, declared_in, is_remote
from analyzer.runner.child import Progress, ToolFailedError, run_child
from analyzer.runner.given import MoreSecrets
from analyzer.runner.messages import failure, masked
from analyzer.runner.planned import Planned
from analyzer.runner.rendered import Rendered, is_redirected
from analyzer.runner.scope import terraform_scope
from analyzer.runner.terraform import PLAN, counter, speculate
from analyzer.runner.terragrunt_calls import RUN_ONE, answer_of, call_in, environment, render
from analyzer.runner.unit_search import find_units, is_in_json
from analyzer.runner.unit_secrets import rendered_secrets
from analyzer.runner.unit_variables import passed_on

_NO_REMOTE_RUN: Final = {"TF_FORCE_LOCAL_BACKEND": "1"}
"""For plans that are saved. A hook or a download may bring a `cloud` block that nothing showed before."""


class _Info(Struct):
    working_dir: str


class _Outcome(Struct, rename="pascal"):
    name: str
    result: str
    cause: str = ""


def plan_units(folder: Path, arguments: list[str], progress: Progress, *, below: bool) -> list[Planned]:
    paths = find_units(folder, progress) if below else ["."]
    plans: dict[str, Planned] = {}
    renders: dict[str, Rendered] = {}
    groups: dict[tuple[tuple[str, str], ...], dict[str, Planned]] = {}
    for path in paths:
        progress(f"reading {path}")
        unit = Planned(folder / path, folder.resolve().name if path == "." else path)
        try:
            renders[path] = rendered = render(unit.folder, progress)
            unit = unit._replace(scope=terraform_scope([*rendered.defaults, *arguments], {}))
            if not _can_be_filtered(folder, path) or _may_be_remote(unit.folder, rendered, arguments, progress):
                plans[path] = _speculate(unit, rendered, arguments, progress)
            else:
                groups.setdefault(tuple(passed_on(unit.folder, rendered, arguments).items()), {})[path] = unit
        except ToolFailedError as error:
            plans[path] = unit._replace(error=failure(unit.name, error.complaint))
    secrets = _of_all([partial(rendered_secrets, folder / path, each, arguments) for path, each in renders.items()])
    for variables, units in groups.items():
        plans |= _plan_together(folder, units, arguments, progress, dict(variables) | _NO_REMOTE_RUN, secrets)
        for path, unit in units.items():
            # Its `init` has told the backend for certain.
            if is_remote(_backends_in(renders[path].folders(unit.folder))):
                plans[path] = _speculate(unit, renders[path], arguments, progress)
    return [plans[path] for path in sorted(plans)]


def _speculate(unit: Planned, rendered: Rendered, arguments: list[str], progress: Progress) -> Planned:
    variables, secrets = call_in(unit.folder, rendered, arguments)
    try:
        return speculate(unit, [*RUN_ONE, *PLAN, *arguments], rendered.defaults, progress, variables, secrets)
    except ToolFailedError as error:
        return unit._replace(error=failure(unit.name, error.complaint))


def _of_all(secrets: Iterable[MoreSecrets]) -> MoreSecrets:
    """Units write to one log, and one's error may quote its dependency's."""
    return cache(lambda: [secret for each in secrets for secret in each()])


def _can_be_filtered(folder: Path, path: str) -> bool:
    """Whether `run --all` can be told of a unit. It looks only below, and a filter cannot hold these signs."""
    return not (is_in_json(folder / path) or path.startswith("../") or any(each in path for each in "{}\\"))


def _may_be_remote(unit: Path, rendered: Rendered, arguments: list[str], progress: Progress) -> bool:
    backends = {each for file in rendered.generated for each in declared_in(file.contents)}
    backends |= {rendered.remote_state.backend} if rendered.remote_state else set()
    folders = rendered.folders(unit)
    if (rendered.terraform.source or is_redirected()) and not (rendered.local_module(unit) or backends):
        # Only the module can name the backend, and this downloads it. If it cannot, it gives the unit's own folder.
        info = answer_of(["info", "print"], unit, _Info, progress, *call_in(unit, rendered, arguments))
        downloaded = Path(info.working_dir)
        if downloaded.resolve() == unit.resolve():
            return True
        folders.append(downloaded)
    backends |= _backends_in(folders)
    # A hook may copy the backend's file into place.
    return is_remote(backends) if backends else bool(rendered.terraform.before_hook or rendered.terraform.after_hook)


def _backends_in(folders: list[Path]) -> set[str]:
    return set().union(*map(backends_of, folders))


def _plan_together(
    folder: Path,
    units: dict[str, Planned],
    arguments: list[str],
    progress: Progress,
    passed: dict[str, str],
    secrets: MoreSecrets,
) -> dict[str, Planned]:
    """Terragrunt runs them in parallel, in the order of their dependencies."""
    with tempfile.TemporaryDirectory(prefix="plandiff-") as name:
        scratch = Path(name)
        # Braces make a path of any text, and the brackets keep it from being a pattern.
        filters = (f"{{./{''.join(f'[{c}]' if c in '*?[' else c for c in path)}}}\n" for path in units)
        (scratch / "filters").write_text("".join(filters), encoding="utf-8")
        files = {"filters-file": "filters", "out-dir": "saved", "json-out-dir": "json", "report-file": "report.json"}
        command = ["terragrunt", "run", "--all", "--queue-ignore-errors"]
        command += [f"--{option}={scratch / file}" for option, file in files.items()]
        ended = run_child(
            [*command, "--", *PLAN, *arguments], folder, counter(progress), progress, environment() | passed, secrets
        )
        report = scratch / "report.json"
        outcomes = msgspec.json.decode(report.read_bytes(), type=list[_Outcome]) if report.exists() else []
        if not outcomes and len(units) > 1:
            # One unit can keep Terragrunt from starting any, as by a cycle. Halving finds it.
            halves = (dict(list(units.items())[start::2]) for start in (0, 1))
            first, second = (_plan_together(folder, each, arguments, progress, passed, secrets) for each in halves)
            return first | second
        causes = {
            each.name: masked(each.cause, arguments, folder, secrets) for each in outcomes if each.result != "succeeded"
        }
        plans = {}
        for path, unit in units.items():
            file = scratch / "json" / path / "tfplan.json"
            plans[path] = unit._replace(data=file.read_bytes() if file.exists() else b"")
            if unit.name in causes or not plans[path].data:
                own = [line for line in ended.complaint.splitlines() if f" [{path}] " in line or not outcomes]
                # The cause may be a bare sentence, which counts as an item if nothing says "Error".
                said = "\n".join([f"* {causes.get(unit.name, '')}", *own])
                plans[path] = plans[path]._replace(error=failure(unit.name, said))
    return plans
