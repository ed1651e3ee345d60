"""Point at the source. Nothing here changes a verdict, and a fault in the source costs only the location."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from analyzer.compare.model import Judged
from analyzer.model.plan import Plan, Resource
from analyzer.model.report import Location
from analyzer.model.text import Count, Excerpt, Text, say
from analyzer.model.values import Path as ValuePath
from analyzer.model.values import Value
from analyzer.readers.units import is_unit
from analyzer.source.files import configuration_files, repository_root

if TYPE_CHECKING:
    from analyzer.source.code import Code


class Source:
    """The code behind a plan, if it is in one of some folders. The HCL machinery loads only when there is any."""

    def __init__(self, plan: Plan, folders: list[Path], *, explicit: bool) -> None:
        self.plan, self.folders = plan, folders
        self.code: Code | None = None
        self._missing: Text | None = None
        if not plan.dialect.has_hcl or not (plan.changes or plan.outputs or plan.drift):
            return
        if any(configuration_files(each) or is_unit(each) for each in folders):
            from analyzer.source import code, finding

            found = finding.find_project(plan, folders, explicit=explicit)
            self.code = code.Code(found) if found else None
            self._missing = say(
                "The Terraform files here do not match the plan, so there are no locations. Use --source."
            )
        elif explicit:
            self._missing = say("The source folder has no Terraform files, so there are no locations.")

    def location(self, resource: Resource) -> Location | None:
        if self.code:
            return self.code.location(resource)
        recorded = resource.location
        if recorded and self._program_folder.parts:
            return replace(recorded, file=(self._program_folder / recorded.file).as_posix())
        return recorded

    def change_location(self, judged: Judged) -> Location | None:
        """In a downloaded module, the argument of the user's call that carries the change, if that can be told."""
        return (self.code and self.code.calls.location(judged)) or self.location(judged.resource)

    def document(self, resource: Resource, path: ValuePath) -> Value:
        if self.code is None:
            return None
        from analyzer.source.unknowns import document_in

        return document_in(self.code, resource, path)

    def made_from(self, resource: Resource, name: str) -> list[str] | None:
        if self.code is None:
            return None
        from analyzer.source.unknowns import made_from

        return made_from(self.code, resource, name)

    def sets(self, resource: Resource, name: str) -> bool | None:
        """Whether the code sets an attribute, be it with a `dynamic` block; None if its block is not at hand."""
        if self.code:
            with self.code.project.tolerating():
                if self.code.project.body(resource.address):
                    return self.code.attribute_line(resource, (name,)) is not None
        return None

    @cached_property
    def _program_folder(self) -> Path:
        """The tool gives positions within its project, which may be a folder of the repository."""
        marker = self.plan.dialect.project_file
        project = next((each.resolve() for each in self.folders if any(each.glob(marker))), None)
        return Path(os.path.relpath(project, repository_root(project) or Path.cwd())) if project else Path()

    @property
    def faults(self) -> tuple[dict[Any, None], ...]:
        """Where the files that could not be read, and the blocks that no longer match, are noted."""
        return (self.code.project.unreadable, self.code.project.stale) if self.code else ()

    def notes(self) -> list[Text]:
        """Why locations are missing. Ask last, when every location has been looked for."""
        if self.code is None:
            return [self._missing] if self._missing else []
        project = self.code.project
        unreadable = say("`{file}` could not be read or parsed, so some locations are missing.")
        notes = [unreadable.fill(file=Excerpt(project.name(path))) for path in sorted(project.unreadable)]
        if project.stale and not notes:
            stale = say(
                "The source no longer matches the plan for {blocks} (first `{first}`), so their locations are left out."
            )
            return [stale.fill(blocks=Count(project.stale, say("block")), first=Excerpt(min(project.stale)))]
        return notes
