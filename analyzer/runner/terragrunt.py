"""Plan Terragrunt's units. One that fails does not stop the others."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Final, TypeVar

import msgspec
from msgspec import Struct, field

from analyzer.errors import PlandiffError
from analyzer.model.regex import regex
from analyzer.readers.units import UNIT_FILES, is_unit, marked_folders
from analyzer.runner.backend import backends_of, declared_in, is_remote, text_of
from analyzer.runner.child import Progress, ToolFailedError, output_of, run_child
from analyzer.runner.given import MoreSecrets
from analyzer.runner.messages import failure, masked
from analyzer.runner.planned import Planned
from analyzer.runner.rendered import Rendered, is_redirected
from analyzer.runner.scope import terraform_scope
from analyzer.runner.terraform import PLAN, counter, speculate
from analyzer.runner.unit_secrets import rendered_secrets, written_secrets
from analyzer.runner.unit_variables import passed_on
from analyzer.source.files import configuration_files
from analyzer.source.unit import Unit

T = TypeVar("T")

RUN_ONE: Final = ("terragrunt", "run", "--tf-forward-stdout", "--")
_QUIET: Final = {"TG_NON_INTERACTIVE": "true", "TG_NO_COLOR": "true", "TG_NO_TIPS": "true"}
_LOG: Final = {"TG_LOG_LEVEL": "warn", "TG_LOG_FORMAT": "pretty"}
"""Errors can be masked only in this layout, and a fuller log has the outputs of dependencies."""
_LOG_CHOICES: Final = ("TG_LOG_", "TERRAGRUNT_LOG_", "TERRAGRUNT_JSON_LOG", "TERRAGRUNT_TF_JSON_LOG")
_OWN_CHOICES: Final = (
    *("TG_ALL", "TG_GRAPH", "TG_FILTER", "TG_QUEUE_", "TG_OUT_DIR", "TG_JSON_OUT_DIR", "TG_REPORT_", "TG_WORKING_DIR"),
    *("TERRAGRUNT_INCLUDE_", "TERRAGRUNT_OUT_DIR", "TERRAGRUNT_JSON_OUT_DIR", "TERRAGRUNT_WORKING_DIR"),
)
"""Variables that would add units whose backend nobody has looked at, or save plans elsewhere."""
_NO_FILTERS: Final = ("TG_DAG", "TG_QUEUE_CONSTRUCT_AS", "TG_WORKING_DIR", "TERRAGRUNT_WORKING_DIR")
"""Variables with which `find` would put the units in order, or look elsewhere."""
_NO_REMOTE_RUN: Final = {"TF_FORCE_LOCAL_BACKEND": "1"}
"""For plans that are saved. A hook or a download may bring a `cloud` block that nothing showed before."""
_OPENS_JSON = regex(rb"[{\[]")
_COVER_PLAN: Final = frozenset({"plan", "all", "all_except_output"})


class _Exclude(Struct):
    holds: bool = field(default=False, name="if")
    actions: list[str] | None = None


class _Found(Struct):
    type: str
    path: str
    include: dict[str, str] | None = None
    exclude: _Exclude = field(default_factory=_Exclude)

    @property
    def is_planned(self) -> bool:
        is_excluded = self.exclude.holds and not _COVER_PLAN.isdisjoint(map(str.lower, self.exclude.actions or ()))
        return self.type == "unit" and not is_excluded


class _Info(Struct):
    working_dir: str


class _Outcome(Struct, rename="pascal"):
    name: str
    result: str
    cause: str = ""


def environment(*, choosing: bool = False) -> dict[str, str]:
    """The user's filters count while the units are chosen, and not after."""
    dropped = _LOG_CHOICES + (_NO_FILTERS if choosing else _OWN_CHOICES)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | _LOG | _QUIET


def plan_units(folder: Path, arguments: list[str], progress: Progress, *, below: bool) -> list[Planned]:
    paths = _find_units(folder, progress) if below else ["."]
    plans: dict[str, Planned] = {}
    renders: dict[str, Rendered] = {}
    groups: dict[tuple[tuple[str, str], ...], dict[str, Planned]] = {}
    for path in paths:
        progress(f"reading {path}")
        unit = Planned(folder / path, folder.resolve().name if path == "." else path)
        try:
            renders[path] = rendered = _render(unit.folder, progress)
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
    variables, secrets = _alone(unit.folder, rendered, arguments)
    try:
        return speculate(unit, [*RUN_ONE, *PLAN, *arguments], rendered.defaults, progress, variables, secrets)
    except ToolFailedError as error:
        return unit._replace(error=failure(unit.name, error.complaint))


def _alone(unit: Path, rendered: Rendered, arguments: list[str]) -> tuple[dict[str, str], MoreSecrets]:
    """The environment and the secrets of a command in one unit."""
    variables = environment() | rendered.redirection | passed_on(unit, rendered, arguments)
    return variables, partial(rendered_secrets, unit, rendered, arguments)


def _of_all(secrets: Iterable[MoreSecrets]) -> MoreSecrets:
    """Units write to one log, and one's error may quote its dependency's."""
    return cache(lambda: [secret for each in secrets for secret in each()])


def ask(unit: Path, words: list[str], arguments: list[str], progress: Progress) -> bytes:
    variables, secrets = _alone(unit, _render(unit, progress), arguments)
    return _last_document(output_of([*RUN_ONE, *words], unit, progress, variables, secrets))


def _render(unit: Path, progress: Progress) -> Rendered:
    return _answer(["render", "--json"], unit, Rendered, progress, environment(), partial(written_secrets, [unit]))


def _answer(
    words: list[str], folder: Path, shape: type[T], progress: Progress, variables: dict[str, str], secrets: MoreSecrets
) -> T:
    printed = output_of(["terragrunt", *words], folder, progress, variables, secrets)
    try:
        return msgspec.json.decode(_last_document(printed), type=shape)
    except msgspec.DecodeError:
        message = f"the output of `terragrunt {words[0]}` is not that of Terragrunt 1."
        raise ToolFailedError(message, f"Error: {message}") from None


def _last_document(printed: bytes) -> bytes:
    """What a `run_cmd` prints comes before the JSON, and may be JSON too."""
    for opening in _OPENS_JSON.finditer(printed):
        with suppress(msgspec.DecodeError):
            return bytes(msgspec.json.decode(memoryview(printed)[opening.start() :], type=msgspec.Raw))
    return printed


def _find_units(folder: Path, progress: Progress) -> list[str]:
    marked = list(marked_folders(folder))
    secrets = partial(written_secrets, marked)
    if any((each / "terragrunt.stack.hcl").exists() for each in marked):
        output_of(["terragrunt", "stack", "generate"], folder, progress, environment(), secrets)
    # Not `--as plan`: to put them in order, it drops each unit that is in a cycle or depends on one.
    words = ["find", "--json", "--include", "--exclude"]
    found = _answer(words, folder, list[_Found], progress, environment(choosing=True), secrets)
    paths = [Path(each.path) for each in found if each.is_planned]
    if not (os.environ.get("TG_FILTER") or (folder / ".terragrunt-filters").exists()):
        paths += [each.relative_to(folder) for each in marked if _is_in_json(each)]
    includes = {(folder / file).resolve() for each in found for file in (each.include or {}).values()}
    shared = {file.parent for file in includes if file.name in UNIT_FILES and _is_only_shared(file.parent)}
    units = [each.as_posix() for each in dict.fromkeys(paths) if (folder / each).resolve() not in shared]
    if not units:
        raise PlandiffError(f"Terragrunt finds no unit to plan in {folder}.")
    return units


def _is_in_json(unit: Path) -> bool:
    """Terragrunt plans such a unit, but neither `find` nor `run --all` sees it."""
    return is_unit(unit) and not (unit / UNIT_FILES[0]).exists()


def _can_be_filtered(folder: Path, path: str) -> bool:
    """Whether `run --all` can be told of a unit. It looks only below, and a filter cannot hold these signs."""
    return not (_is_in_json(folder / path) or path.startswith("../") or any(each in path for each in "{}\\"))


def _is_only_shared(included: Path) -> bool:
    """In the older layout, the configuration that units share is a terragrunt.hcl too. But one may include a unit."""
    if configuration_files(included):
        return False
    if not is_unit(included):
        return True
    unit = Unit(included)
    return unit.source is None if unit.merged else "source" not in text_of(unit.path)


def _may_be_remote(unit: Path, rendered: Rendered, arguments: list[str], progress: Progress) -> bool:
    backends = {each for file in rendered.generated for each in declared_in(file.contents)}
    backends |= {rendered.remote_state.backend} if rendered.remote_state else set()
    folders = rendered.folders(unit)
    if (rendered.terraform.source or is_redirected()) and not (rendered.local_module(unit) or backends):
        # Only the module can name the backend, and this downloads it. If it cannot, it gives the unit's own folder.
        info = _answer(["info", "print"], unit, _Info, progress, *_alone(unit, rendered, arguments))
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
