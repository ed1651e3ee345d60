"""Read a Terragrunt unit without running anything: its includes, its module, and its inputs with their places."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from analyzer.model.plan import Plan
from analyzer.readers.units import UNIT_FILES, is_unit, local_source, marked_folders
from analyzer.source.evaluate import Bindings, Evaluator, Scope
from analyzer.source.files import SourceFile, repository_root
from analyzer.source.project import Folder, Project
from analyzer.source.syntax import Body, Node, parse_body
from analyzer.source.traced import Step, Traced, constant, opaque

_MAX_FILES: Final = 50


class Given(NamedTuple):
    """One entry of `inputs`."""

    value: Traced
    node: Node
    """Where it is written."""


class Unit:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.reader = Project(self.folder, Plan())
        """Terragrunt reads files relative to the unit, as Terraform does to a root module."""
        self._evaluator = Evaluator(self.reader)
        self._configs: dict[tuple[Path, Path], Config | None] = {}
        self.path = next(filter(Path.is_file, (self.folder / each for each in UNIT_FILES)))

    def config(self, path: Path, folder: Path) -> "Config | None":
        """One file, as it reads from a folder: the unit's if it is included, and else its own."""
        key = (path.resolve(), folder)
        if key not in self._configs and len(self._configs) < _MAX_FILES:
            self._configs[key] = None
            if path.suffix == ".hcl" and path.is_file():
                with self.reader.tolerating():
                    self._configs[key] = Config(self, self._evaluator, self.reader.read(path), folder)
        return self._configs.get(key)

    @cached_property
    def merged(self) -> "list[Config]":
        """Its own file and those that it includes, strongest first."""
        own = self.config(self.path, self.folder)
        with self.reader.tolerating():
            includes = [each for block, each in own.includes if _merges(block)] if own else []
            return [own, *reversed(includes)] if own else []
        return []

    @cached_property
    def source(self) -> Traced | None:
        """None if the unit's own folder is its module."""
        for config in self.merged:
            for block in config.body.named("terraform"):
                if node := block.attributes.get("source"):
                    with self.reader.tolerating():
                        return config.evaluate(node, {})
                    return opaque(node)
        return None

    @cached_property
    def module(self) -> Path | None:
        """The folder of its module, unless that is downloaded or only Terragrunt can work it out."""
        if self.source is None:
            return self.folder
        text = _text(self.source)
        return local_source(text, self.folder) if text else None

    @property
    def place(self) -> tuple[SourceFile, int]:
        """Its `source`, or the top of its file if that is inherited."""
        node = self.source and self.source.use
        return (node.file, node.start) if node and node.file.path == self.path else (SourceFile(self.path, ""), 0)

    def has_file(self, path: Path) -> bool:
        return any(each.file.path == path.resolve() for each in self.merged)

    def shares_module(self, top: Path) -> bool:
        """Whether another unit below a folder may run the same module."""
        others = (Unit(each) for each in marked_folders(top) if is_unit(each) and each != self.folder)
        return any(not self.has_file(each.path) and each.may_run(self.module or self.folder) for each in others)

    def may_run(self, module: Path) -> bool:
        if self.source is None or self.module:
            return self.module == module or not self.merged
        # A repository's address may be that of this very repository.
        return not self.source.is_known or module.name in str(self.source.value)

    @cached_property
    def inputs(self) -> dict[str, Given]:
        found: dict[str, Given] = {}
        for config in reversed(self.merged):
            with self.reader.tolerating():
                found |= config.inputs()
        return found


def _text(value: Traced) -> str | None:
    return value.value if isinstance(value.value, str) and value.is_known else None


def _merges(include: Body) -> bool:
    strategy = include.attributes.get("merge_strategy")
    return strategy is None or strategy.value != "no_merge"


def _relative(path: Path | None, start: Path | None) -> str | None:
    return Path(os.path.relpath(path, start)).as_posix() if path and start else None


class Config(Scope):
    """The names and functions of one Terragrunt file."""

    def __init__(self, unit: Unit, evaluator: Evaluator, file: SourceFile, home: Path) -> None:
        folder = Folder(file.path.parent, unit.reader.unreadable)
        folder.files = [file]
        super().__init__(evaluator, str(file.path), folder)
        self.unit, self.file, self.home = unit, file, home
        self.body = parse_body(file, 0, len(file.text))
        self._is_being_read = False

    def _shared(self, value: Traced, node: Node) -> Traced:
        """Other units read a shared file too, in ways that cannot be listed."""
        return value if self.file.path == self.unit.path else value.then(Step("position", node))

    @cached_property
    def includes(self) -> "list[tuple[Body, Config]]":
        self.includes = []  # A path that refers to an include finds none.
        blocks = [each for each in self.body.named("include") if "path" in each.attributes]
        paths = [(each, _text(self.evaluate(each.attributes["path"], {}))) for each in blocks]
        found = [(block, self.unit.config(self.home / path, self.home)) for block, path in paths if path]
        return [(block, config) for block, config in found if config]

    def inputs(self) -> dict[str, Given]:
        node = self.body.attributes.get("inputs")
        if node is None:
            return {}
        # One argument that cannot be worked out, such as a decrypted file, need not hide the others.
        parts = node.children if node.kind == "call" and node.value == "merge" else [node]
        found: dict[str, Given] = {}
        for part in parts:
            whole = self._shared(self.evaluate(part, {}), part)
            members = whole.value if isinstance(whole.value, dict) else {}
            found |= {name: Given(whole.take(each), each.use or part) for name, each in members.items()}
        return found

    def exposed(self, node: Node) -> Traced:
        """What `include` and `read_terragrunt_config` give."""
        if self._is_being_read:
            return opaque(node)
        self._is_being_read = True
        try:
            names = [name for block in self.body.named("locals") for name in block.attributes]
            parts = {
                "locals": {name: self._by_name(node, "local", name) or opaque(node) for name in names},
                "inputs": {name: each.value for name, each in self.inputs().items()},
            }
        finally:
            self._is_being_read = False
        return Traced({name: Traced(each, node) for name, each in parts.items()}, node, (Step("position", node),))

    def _name(self, node: Node, bound: Bindings) -> Traced:
        if node.value != "include" or node.value in bound:
            return super()._name(node, bound)
        labelled = {"".join(block.header[1:]): config.exposed(node) for block, config in self.includes}
        return labelled.get("") or Traced(labelled, node)

    def _variable(self, _name: str) -> None:
        """Terragrunt has no `var`."""

    def _call(self, node: Node, bound: Bindings) -> Traced:
        if node.value == "read_terragrunt_config" and node.children:
            name = _text(self.evaluate(node.children[0], bound))
            other = self.unit.config(self.home / name, (self.home / name).resolve().parent) if name else None
            return other.exposed(node) if other else opaque(node)
        function = self._functions.get(node.value)
        if function is None:
            return super()._call(node, bound)
        arguments = [_text(self.evaluate(each, bound)) for each in node.children]
        result = None if None in arguments else function(next(iter(arguments), None) or "")
        return opaque(node) if result is None else constant(str(result), node)

    @cached_property
    def _functions(self) -> dict[str, Callable[[str], Path | str | None]]:
        """Those that a `source` or an include's path is made with, each of its first argument."""
        home, repository = self.home, repository_root(self.home)
        return {
            "find_in_parent_folders": lambda name: next(
                filter(os.path.exists, (each / (name or UNIT_FILES[0]) for each in home.parents)), None
            ),
            "get_terragrunt_dir": lambda _: home,
            "get_original_terragrunt_dir": lambda _: self.unit.folder,
            "get_parent_terragrunt_dir": self._parent,
            "path_relative_to_include": lambda name: _relative(home, self._parent(name)),
            "path_relative_from_include": lambda name: _relative(self._parent(name), home),
            "get_repo_root": lambda _: repository,
            "get_path_to_repo_root": lambda _: _relative(repository, home),
            "get_path_from_repo_root": lambda _: _relative(home, repository),
            "dirname": os.path.dirname,
            "basename": os.path.basename,
            "abspath": lambda name: os.path.normpath(home / name),
        }

    def _parent(self, label: str) -> Path:
        """The folder of the include that is meant: in an included file, its own."""
        named = (config for block, config in self.includes if not label or label in block.header[1:])
        return next(named, self).file.path.parent
