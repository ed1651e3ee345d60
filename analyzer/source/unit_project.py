"""The source of a plan that Terragrunt made: the unit's module, with the unit's own files laid over it."""

import os
from pathlib import Path
from typing import Final

from analyzer.model.names import without_keys
from analyzer.model.plan import Plan, Resource
from analyzer.model.report import Location
from analyzer.readers.units import working_folders
from analyzer.source.downloads import UNIT_CALL, calls_to, is_downloaded
from analyzer.source.files import Span, configuration_files, repository_root
from analyzer.source.generated import Generated
from analyzer.source.project import Folder, Project, split_address
from analyzer.source.unit import Unit
from analyzer.source.variables import agrees

_SHALLOWEST_TOP: Final = 3
"""Outside a repository, a folder as near to the file system's root as `/home` is nobody's project."""


class UnitProject(Project):
    unit: Unit

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.unit = unit = Unit(folder)
        working = next(iter(working_folders(unit.folder)), None)
        super().__init__(unit.module or working or unit.folder, plan)
        self.home, self.initialised = unit.folder, working or unit.folder
        self.is_absent = not (unit.module or working)
        # Not the root's: a downloaded module brings its own repository along.
        repository = repository_root(unit.folder)
        self.base, self.top = repository or Path.cwd(), repository or self._common_top()
        self.unreadable = unit.reader.unreadable
        laid_over = {each.name: each for place in (self.root, unit.folder) for each in configuration_files(place)}
        root = Folder(self.root, self.unreadable, list(laid_over.values()))
        self._folders |= {self.root: root, unit.folder: root}
        self._generated = Generated(unit, working)
        self._generators: dict[str, Location | None] = {}

    def _common_top(self) -> Path:
        folders = [self.home, self.root, *(each.file.path.parent for each in self.unit.merged)]
        if all(each.is_relative_to(Path.cwd()) for each in folders):
            return Path.cwd()
        common = Path(os.path.commonpath(folders))
        return common if len(common.parts) >= _SHALLOWEST_TOP else self.home

    @property
    def fit(self) -> int:
        """How many more of its inputs the plan confirms than contradicts."""
        known = {name: each.value for name, each in self.unit.inputs.items() if each.value.is_known}
        planned = self.plan.variables
        return sum(1 if agrees(each.plain(), planned[name]) else -1 for name, each in known.items() if name in planned)

    def download_call(self, module: str) -> str | None:
        return super().download_call(module) if self._is_own(next(iter(calls_to(module)), "")) else UNIT_CALL

    def call_behind(self, resource: Resource) -> str | None:
        is_own = not resource.module and (self._is_own(resource.address) or self.generator(resource.address))
        return None if is_own else super().call_behind(resource)

    def generator(self, address: str) -> Location | None:
        node = without_keys(address)
        if node not in self._generators:
            found = self._generated.block_behind(split_address(node)[1])
            self._generators[node] = found and self.location(found.file, found.start)
        return self._generators[node]

    def writer_of(self, file: str) -> Location | None:
        found = self._generated.writer_of(file)
        return found and self.location(found.file, found.start)

    def _is_own(self, address: str) -> bool:
        """Whether a block of the root module is the user's."""
        span = self.span(address) if address and self.unit.module is None else None
        return self.unit.module is not None or (span is not None and not is_downloaded(span.file.path))

    def _find(self, node: str) -> Span | None:
        found = super()._find(node)
        module, (*_, name) = split_address(without_keys(node))
        is_generated = not module and node in self.stale and self.generator(node)
        # What is downloaded or generated is not source that has gone stale.
        if self.unit.module is None or is_generated or any(f'"{name}"' in each.file.text for each in self.unit.merged):
            self.stale.pop(node, None)
        return found
