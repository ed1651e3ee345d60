"""Who else runs a piece of source: other instances in this plan, other environments, and other root modules."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from analyzer.model.names import without_keys
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.readers.units import marked_folders
from analyzer.source.edits import CannotFixError
from analyzer.source.files import SUFFIXES, SourceFile, UnreadableError

if TYPE_CHECKING:
    from analyzer.source.code import Code
    from analyzer.source.project import Folder

_SOURCE = regex(r'\bsource"?\s*[=:]\s*"([^"\n]*)"')
_VARIES = regex(r'^(?:[^"]|"(?:[^"\\]|\\.)*")*?[a-z_][\w-]*[.(]|[$%]\{')
"""A reference or a call outside quotes, or a template."""


class Users:
    def __init__(self, code: "Code") -> None:
        self.project, self.variables = code.project, code.evaluator.variables
        self._instances: dict[str, dict[object, list[Resource]]] = {}
        self._alike: dict[tuple[Path, str], bool] = {}

    def instances(self, resource: Resource) -> list[Resource]:
        """Every resource of this plan that the same block declares, through any call of its module."""
        if resource.kind not in self._instances:
            by_block = self._instances[resource.kind] = {}
            for each in self.project.plan.of_kind(resource.kind):
                if each.after is not None:
                    by_block.setdefault(self._declaration(each), []).append(each)
        return self._instances[resource.kind].get(self._declaration(resource), [resource])

    def hides_instances(self, resource: Resource) -> bool:
        """Whether its block may have others, which a text plan leaves out."""
        return bool(self.project.plan.from_text and (resource.module or resource.address != resource.block))

    def _declaration(self, resource: Resource) -> object:
        return self.project.folder(without_keys(resource.module)), *resource.block.split(".")[-2:]

    def other_calls(self, module: str) -> list[str]:
        """The other calls in this configuration of a module's folder."""
        folder = self.project.folder(module)
        calls = self.project.plan.configuration.modules
        return [each for each in calls if each != module and self.project.folder(each) is folder]

    def unseen(self, file: SourceFile) -> str | None:
        """Who reads a file beyond what this plan shows, if anyone does."""
        if self.has_other_roots(file):
            return "other root modules"
        if self.has_environments and not self.variables.is_named_file(file.path) and not self._is_the_units(file):
            return "other environments"
        plan = self.project.plan
        if plan.from_text and any(map(self.hides_instances, plan.changes)):
            return "unchanged instances, which a text plan leaves out"
        return "resources that this partial plan leaves out" if plan.partial and not plan.from_text else None

    def check_all_seen(self, file: SourceFile, risk: str = "may have another live value") -> None:
        if users := self.unseen(file):
            raise CannotFixError(f"{users} use the same text, and {risk}")

    @cached_property
    def has_environments(self) -> bool:
        root, folder = self.project.root, self.project.folder("")
        files = folder.files if folder else []
        return (
            self.variables.has_alternatives
            or any(any(root.glob(each)) for each in ("terraform.tfstate.d", "*.tfbackend", "*/*.tfbackend"))
            or any("terraform.workspace" in file.text for file in files)
        )

    def has_other_roots(self, file: SourceFile) -> bool:
        path = file.path.resolve()
        if self._is_the_units(file):
            return self.project.is_linked(file) or self._has_units_below
        if not path.is_relative_to(self.project.root) or self.project.is_linked(file) or self._has_other_units:
            return True
        return bool(self._called_from_outside & self._folders_above(path))

    def _is_the_units(self, file: SourceFile) -> bool:
        """Whether a file belongs to a Terragrunt unit and not to its module."""
        is_apart = self.project.home != self.project.root or not file.is_configuration
        return self.project.unit is not None and is_apart and file.path.resolve().parent == self.project.home

    @cached_property
    def _has_units_below(self) -> bool:
        """They may include its files."""
        return any(each != self.project.home for each in marked_folders(self.project.home))

    @cached_property
    def _has_other_units(self) -> bool:
        return self.project.unit is not None and self.project.unit.shares_module(self.project.top)

    def _folders_above(self, path: Path) -> set[Path]:
        """The folders of the module that a file lies in, and of the modules that call that one."""
        own = next((each for each in path.parents if each in self._modules), self.project.root)
        return {
            folder
            for module in self._modules.get(own, [""])
            for folder, callers in self._modules.items()
            if any(not each or f"{module}.".startswith(f"{each}.") for each in callers)
        }

    @cached_property
    def _modules(self) -> dict[Path, list[str]]:
        plan, found = self.project.plan, dict[Path, list[str]]()
        for module in {"", *plan.configuration.modules, *(without_keys(each.module) for each in plan.changes)}:
            if folder := self.project.folder(module):
                found.setdefault(folder.path, []).append(module)
        return found

    @cached_property
    def _called_from_outside(self) -> set[Path]:
        """The folders that Terraform or Terragrunt code outside this configuration gives as a `source`."""
        return {folder for folder, calls in self._calls.items() if any(self._is_outside(file) for file, _ in calls)}

    def _is_outside(self, file: SourceFile) -> bool:
        if file.path.suffix == ".hcl":
            return not (self.project.unit and self.project.unit.has_file(file.path))
        return file.path.parent not in self._modules

    @cached_property
    def _calls(self) -> dict[Path, list[tuple[SourceFile, int]]]:
        """Where the project's code gives each folder as a `source`."""
        found: dict[Path, list[tuple[SourceFile, int]]] = {}
        for file in self._code:
            for mention in _SOURCE.finditer(file.text):
                source = mention[1]
                # A repository's address, or a function that finds its top, is followed by the path within it.
                within = re.split(r"(?<!:)//|\}/", source.partition("?")[0])[-1].lstrip("/")
                folder = file.path.parent / source if source.startswith(".") else self.project.top / within
                found.setdefault(folder.resolve(), []).append((file, mention.start()))
        return found

    def are_all_seen(self, module: str) -> bool:
        """Whether a module lies in the folder that is searched for its callers."""
        folder = self.project.folder(without_keys(module))
        return folder is not None and folder.path.is_relative_to(self.project.top)

    def pass_alike(self, folder: "Folder", variable: str) -> bool:
        """Whether every call of a module leaves a variable at its default, or gives it one and the same constant."""
        key = (folder.path, variable)
        if key not in self._alike:
            spans = [file.span_at(offset) for file, offset in self._calls.get(folder.path, ())]
            spans += map(self.project.span, self._modules.get(folder.path, ()))
            given = (self.project.entries(each).get(variable) for each in spans if each)
            texts = {each.text if each else "" for each in given}
            # Terragrunt and JSON have no block to read.
            self._alike[key] = all(spans) and len(texts) == 1 and not any(map(_VARIES.search, texts))
        return self._alike[key]

    def is_read_once(self, file: SourceFile) -> bool:
        """Whether only one place in the project's code names a data file."""
        return sum(each.text.count(file.path.name) for each in self._code) == 1

    @cached_property
    def _code(self) -> list[SourceFile]:
        files = []
        for path in self._code_files():
            with suppress(UnreadableError):
                files.append(SourceFile.read(path))
        return files

    def _code_files(self) -> Iterator[Path]:
        for folder, inner, names in os.walk(self.project.top):
            inner[:] = [each for each in inner if not each.startswith(".") and each != "node_modules"]
            yield from (Path(folder, each) for each in names if each.endswith((*SUFFIXES, ".hcl")))
