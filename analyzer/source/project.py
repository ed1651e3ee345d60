"""Find the source of a plan's modules and resources, and tell whether it still matches the plan."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from analyzer.model.graph import parent_module, references_in
from analyzer.model.names import without_keys
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.report import Location
from analyzer.model.values import Object, as_list, at, decode
from analyzer.source.downloads import calls_to, is_local
from analyzer.source.entries import Entry, scan_entries
from analyzer.source.files import SourceFile, Span, UnreadableError, configuration_files, repository_root
from analyzer.source.syntax import Body, Node, json_blocks, parse_body

if TYPE_CHECKING:
    from analyzer.source.unit import Unit

_REFERENCE = regex(r"(?<![\w.-])[a-z][\w-]*(?:\.[A-Za-z_][\w-]*|\[[^\]]*\](?=\.))+")
_SIMPLE_LITERAL = r'"?[ \t]*[=:][ \t]*(?:"([^"$%\\\n]*)"|(\d+|true|false))[ \t]*(?:,|#|//|\}|\r?$)'


class Folder:
    """The files of one module. A file is scanned only if it mentions what is looked for."""

    def __init__(self, path: Path, unreadable: dict[Path, None], paths: list[Path] | None = None) -> None:
        self.path, self.unreadable, self._paths = path, unreadable, paths
        self._indexes: dict[Path, dict[tuple[str, ...], list[Span]]] = {}
        self._bodies: dict[tuple[Path, int], Body] = {}

    @cached_property
    def files(self) -> list[SourceFile]:
        files = []
        for path in self._paths or configuration_files(self.path):
            try:
                files.append(SourceFile.read(path))
            except UnreadableError:
                self.unreadable[path] = None
        return files

    def spans(self, header: tuple[str, ...], mention: str | None = None) -> Iterator[Span]:
        for file in self.files:
            if file.path in self._indexes or (mention or header[-1]) in file.text:
                yield from self._index(file).get(header, ())

    def _index(self, file: SourceFile) -> dict[tuple[str, ...], list[Span]]:
        if file.path not in self._indexes:
            index = self._indexes[file.path] = {}
            try:
                for span in self._spans_in(file):
                    index.setdefault(span.header, []).append(span)
            except UnreadableError:
                self.unreadable[file.path] = None
        return self._indexes[file.path]

    def _spans_in(self, file: SourceFile) -> list[Span]:
        if file.path.suffix != ".json":
            return file.spans
        bodies = json_blocks(file)
        self._bodies.update({(file.path, each.start): each for each in bodies})
        return [Span(file, each.header, each.start, each.end) for each in bodies]

    def parse(self, span: Span) -> Body:
        key = (span.file.path, span.start)
        if key not in self._bodies:
            blocks = [] if span.file.path in self.unreadable else parse_body(span.file, span.start, span.end).blocks
            if not blocks:
                raise UnreadableError(span.file.path)
            self._bodies[key] = blocks[0]
        return self._bodies[key]

    def local(self, name: str) -> Node | None:
        defines = re.compile(rf'(?<![\w.-]){re.escape(name)}"?\s*[=:]')
        bodies = (self.parse(span) for span in self.spans(("locals",), name) if defines.search(span.text))
        return next((body.attributes[name] for body in bodies if name in body.attributes), None)

    def body(self, *header: str) -> Body | None:
        span = next(self.spans(header), None)
        return span and self.parse(span)


class Project:
    unit: "Unit | None" = None
    is_absent = False
    """The root module is one that Terragrunt has not downloaded here."""

    def __init__(self, root: Path, plan: Plan) -> None:
        self.root, self.plan = root.resolve(), plan
        self.home = self.root
        """The folder to plan in."""
        self.initialised = self.root
        """The folder that holds `.terraform`."""
        repository = repository_root(self.root)
        self.base = repository or Path.cwd()
        """What file names are relative to."""
        self.top = repository or (Path.cwd() if self.root.is_relative_to(Path.cwd()) else self.root)
        """Nothing outside this folder is ever edited."""
        self.unreadable: dict[Path, None] = {}
        self.stale: dict[str, None] = {}
        self._folders: dict[Path, Folder] = {}
        self._modules: dict[str, Folder | None] = {}
        self._spans: dict[str, Span | None] = {}
        self._files: dict[Path, SourceFile] = {}
        self._names: dict[Path, str] = {}
        self._linked: dict[Path, bool] = {}
        self._entries: dict[Span, dict[str, Entry]] = {}
        self._download_calls: dict[str, str | None] = {}

    @contextmanager
    def tolerating(self) -> Iterator[None]:
        """Note a file that cannot be parsed, and carry on."""
        try:
            yield
        except UnreadableError as error:
            self.unreadable[error.args[0]] = None
        except RecursionError:
            self.unreadable[self.root] = None

    def local_references(self, module: str, name: str) -> list[str]:
        with self.tolerating():
            folder = self.folder(module)
            if node := folder and folder.local(name):
                return references_in_text(node.text)
        return []

    def local_text(self, module: str, name: str) -> str | None:
        folder = self.folder(module)
        blocks = map(self.entries, folder.spans(("locals",), name) if folder else ())
        return next((each[name].text for each in blocks if name in each), None)

    def entries(self, span: Span) -> dict[str, Entry]:
        if span not in self._entries:
            folder = self.folder_of(span.file)
            if folder and span.file.path.suffix == ".json":
                nodes = folder.parse(span).attributes
                self._entries[span] = {name: Entry(node.start, node.text) for name, node in nodes.items()}
            else:
                self._entries[span] = scan_entries(span)
        return self._entries[span]

    def _source_of(self, module: str) -> str:
        call = self.span(module)
        written = self.entries(call).get("source") if call else None
        if written and written.text.startswith('"') and "${" not in written.text:
            return written.text.strip('"')
        # OpenTofu lets a source be computed, and the plan has the result.
        recorded = self.plan.configuration.modules.get(module)
        return recorded.source if recorded else ""

    def download_call(self, module: str) -> str | None:
        """The user's call of the downloaded module that a module is, or lies in."""
        if module not in self._download_calls:
            sources = ((each, self._source_of(each)) for each in calls_to(module))
            self._download_calls[module] = next((each for each, own in sources if own and not is_local(own)), None)
        return self._download_calls[module]

    def call_behind(self, resource: Resource) -> str | None:
        return self.download_call(resource.module)

    def generator(self, _address: str) -> Location | None:
        """The `generate` block that writes a block of the root module."""
        return None

    def generator_of(self, resource: Resource) -> Location | None:
        """The one that writes a resource, or the call of the module that it is in."""
        return self.generator(next(iter(calls_to(resource.module)), resource.address)) if self.unit else None

    def writer_of(self, _file: str) -> Location | None:
        """The `generate` block that writes a file of the root module."""
        return None

    def read(self, path: Path) -> SourceFile:
        path = path.resolve()
        if path not in self._files:
            self._files[path] = SourceFile.read(path)
        return self._files[path]

    def name(self, path: Path) -> str:
        if path not in self._names:
            self._names[path] = Path(os.path.relpath(path, self.base)).as_posix()
        return self._names[path]

    def location(self, file: SourceFile, offset: int) -> Location:
        return Location(file=self.name(file.path), line=file.line_at(offset))

    @cached_property
    def _downloaded(self) -> dict[str, Path]:
        try:
            manifest = decode((self.initialised / ".terraform/modules/modules.json").read_bytes())
        except (OSError, msgspec.DecodeError):
            return {}
        return {
            str(at(each, ("Key",))): self.initialised / str(at(each, ("Dir",)))
            for each in as_list(at(manifest, ("Modules",)))
        }

    def folder(self, module: str) -> Folder | None:
        """The folder of a module, given by its address without instance keys."""
        if module not in self._modules:
            path = self._path_of(module) if module else self.root
            self._modules[module] = self._folders.setdefault(path, Folder(path, self.unreadable)) if path else None
        return self._modules[module]

    def folder_of(self, file: SourceFile) -> Folder | None:
        """The module whose code a file is. A template has none."""
        return self._folders.get(file.path.parent) if file.is_configuration else None

    def block_around(self, node: Node) -> Body | None:
        folder, span = self.folder_of(node.file), node.file.span_at(node.start)
        return folder.parse(span) if folder and span else None

    def is_linked(self, file: SourceFile) -> bool:
        """Whether a symbolic link makes a file part of another module nearby."""
        path = file.path
        if path not in self._linked:
            near = [each for each in path.parents[:2] if each.is_relative_to(self.top)]
            namesakes = (
                each for top in near for depth in ("*/", "*/*/") for each in top.glob(depth + glob.escape(path.name))
            )
            self._linked[path] = path.is_symlink() or any(
                each.is_symlink() and os.path.realpath(each) == str(path) for each in namesakes
            )
        return self._linked[path]

    def _path_of(self, module: str) -> Path | None:
        parent, call = self.folder(parent_module(module)), self.span(module)
        if parent is None or call is None:
            return None
        if is_local(source := self._source_of(module)):
            return (parent.path / source).resolve()
        downloaded = self._downloaded.get(".".join(module.split(".")[1::2]))
        return downloaded and downloaded.resolve()

    def span(self, address: str) -> Span | None:
        """The block of a resource, output or module call, if it is there and agrees with the plan."""
        node = without_keys(address)
        if node not in self._spans:
            self._spans[node] = self._find(node)
        return self._spans[node]

    def _find(self, node: str) -> Span | None:
        module, header = split_address(node)
        folder = self.folder(module)
        configuration = self.plan.configuration
        block = configuration.modules[node].call if node in configuration.modules else configuration.blocks.get(node)
        spans = folder.spans(header) if folder else ()
        found = next((each for each in spans if block is None or _agrees(each.text, block.expressions)), None)
        if found is None and block is not None and folder is not None:
            self.stale[node] = None
        return found

    def body(self, address: str) -> Body | None:
        span, folder = self.span(address), self.folder(split_address(without_keys(address))[0])
        return folder.parse(span) if span and folder else None


def references_in_text(text: str) -> list[str]:
    return _REFERENCE.findall(text)


def split_address(node: str) -> tuple[str, tuple[str, ...]]:
    """The module of a keyless address, and the header of its block."""
    parts = node.split(".")
    own = 3 if len(parts) % 2 else 2
    header = tuple(parts[-own:])
    return ".".join(parts[:-own]), header if header[0] in ("data", "module", "output", "ephemeral") else (
        "resource",
        *header,
    )


def _agrees(text: str, expressions: Object) -> bool:
    """Whether a block's text has the arguments, references and simple constants that the plan recorded."""
    for name, expression in expressions.items():
        if expression and name not in text:
            return False
        names = {part for each in references_in(expression) for part in without_keys(each).split(".")[:2]}
        if not all(part in text for part in names):
            return False
        constant = at(expression, ("constant_value",))
        if type(constant) in (str, int, bool):
            written = [
                each[1] or each[2] or ""
                for each in re.finditer(rf"(?m)(?<![\w-]){re.escape(name)}{_SIMPLE_LITERAL}", text)
            ]
            wanted = constant if type(constant) is str else str(constant).lower()
            if written and wanted not in written:
                return False
    return True
