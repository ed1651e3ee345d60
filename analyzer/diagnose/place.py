"""Where an error leads. The tool names the file that it read, which may be a download or a working copy."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analyzer.compare.model import Judged
from analyzer.diagnose.log import Failure
from analyzer.model.names import without_keys
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.report import Location
from analyzer.readers.units import is_unit
from analyzer.rules.rule import Lead
from analyzer.rules.search import located
from analyzer.source.downloads import is_downloaded
from analyzer.source.files import configuration_files

if TYPE_CHECKING:
    from analyzer.source.code import Code

Folders = Callable[[str], list[Path]]
"""Where the source may be: that of the unit that a log names, or with "" that of the whole log."""

_INSTALLED = regex(r"(?:^|/)\.terraform/modules/([\w.-]+)/")
_MODULES = regex(r"(?:module\.[\w-]+(?:\.|$))*")


def downloaded_module(failure: Failure) -> str:
    """The address of the module in whose download an error lies. `init` names the folder after it."""
    found = failure.location and _INSTALLED.search(failure.location.file.replace("\\", "/"))
    return ".".join(f"module.{name}" for name in found[1].split(".")) if found else ""


class OwnCode:
    """The user's source, read only if an error needs it."""

    def __init__(self, plan: Plan | None, folders: Folders) -> None:
        self.plan = plan
        self._folders = cache(partial(_folders_of, folders))
        self._code = cache(self._read)

    def _read(self, unit: str) -> "Code | None":
        from analyzer.source.code import Code
        from analyzer.source.finding import find_project

        folders = self._folders(unit)
        # With no plan to hold it against, it is the name of the call that has to be there.
        project = find_project(self.plan or Plan(), folders, explicit=self.plan is None or len(folders) == 1)
        return Code(project) if project else None

    def is_of_plan(self, unit: str) -> bool | None:
        """Whether a unit in the log is the plan's, if the source tells."""
        named, planned = ({each.resolve() for each in self._folders(name) if is_unit(each)} for name in (unit, ""))
        return not named.isdisjoint(planned) if named and planned else None

    def _code_for(self, failure: Failure) -> "Code | None":
        is_needed = _in_download(failure) or any(map(is_unit, self._folders(failure.unit)))
        return self._code(failure.unit) if is_needed else None

    def located(self, failure: Failure, lead: Lead[Any]) -> Lead[Any]:
        """With the place and the advice that `check` gives it."""
        code = self._code_for(failure)
        return located(code, lead) if code else lead

    def location(self, failure: Failure, judged: Judged | None) -> Location | None:
        place, code = failure.location, self._code_for(failure)
        if place and code:
            with code.project.tolerating():
                if own := _in_own_code(code, failure, place, judged):
                    return own
        return None if _in_download(failure) else place


def _folders_of(folders: Folders, unit: str) -> list[Path]:
    """Another unit's module has files of the same names."""
    if unit:
        # An absolute path may be that of another machine.
        ending = (Path(unit).name,) if Path(unit).is_absolute() else Path(unit.rpartition("../")[2]).parts
        return [each for each in folders(unit) if is_unit(each) and each.resolve().parts[-len(ending) :] == ending]
    return [each for each in folders(unit) if configuration_files(each) or is_unit(each)]


def _in_download(failure: Failure) -> bool:
    return failure.location is not None and is_downloaded(failure.location.file.replace("\\", "/"))


def _in_own_code(code: "Code", failure: Failure, place: Location, judged: Judged | None) -> Location | None:
    project, module = code.project, downloaded_module(failure)
    resource = judged.resource if judged else _named(failure.address or f"{module}.any.any".lstrip("."))
    if generated := project.generator_of(resource) or project.writer_of(place.file):
        return generated
    if not _in_download(failure):
        # Terragrunt lays the unit's files over a copy of its module.
        for file in (project.home / place.file, project.root / place.file):
            if file.is_file() and not is_downloaded(file.resolve()):
                return Location(file=project.name(file.resolve()), line=place.line)
    if not project.call_behind(resource):
        return None
    return (judged and code.calls.location(judged)) or code.location(resource)


def _named(address: str) -> Resource:
    modules = _MODULES.match(without_keys(address))
    return Resource(address=address, type="", kind="", action=None, module=modules[0].rstrip(".") if modules else "")
