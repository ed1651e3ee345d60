"""The Terraform code that a unit's `generate` blocks write. Terragrunt writes it anew on every run."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from analyzer.model.regex import regex
from analyzer.model.values import Value
from analyzer.source.files import SourceFile, UnreadableError, is_override, is_signed_by_terragrunt
from analyzer.source.project import Folder
from analyzer.source.syntax import Node
from analyzer.source.unit import Config, Unit

_READS_FILE: Final = ("file", "templatefile")
_HEADER = regex(r'(?m)(?:^|"|\\n)[ \t]*(resource|data|module|output)((?: +\\?"?[\w-]+\\?"?){1,2}) *\{')
_LABEL = regex(r"[\w-]+")


class Generator(NamedTuple):
    file: SourceFile
    start: int
    path: str
    """The file that it writes, where that can be told."""
    contents: str


class Generated:
    def __init__(self, unit: Unit, working: Path | None) -> None:
        self.unit = unit
        self._copy = working and Folder(working, {})

    def block_behind(self, header: tuple[str, ...]) -> Generator | None:
        """The `generate` block that declares a block of the root module."""
        if header in self._declared:
            return self._declared[header]
        # Contents that only Terragrunt can work out are found in its working copy.
        spans = self._copy.spans(header) if self._copy else ()
        file = next((each.file for each in spans if not is_override(each.file.path)), None)
        return self.writer_of(file.path.name, is_signed=is_signed_by_terragrunt(file)) if file else None

    def writer_of(self, name: str, *, is_signed: bool = False) -> Generator | None:
        """For a signed file whose block cannot be told, the top of the unit's own file stands in."""
        unknown = Generator(SourceFile(self.unit.path, ""), 0, name, "") if is_signed else None
        return next((each for each in self._generators if each.path == name), unknown)

    @cached_property
    def _declared(self) -> dict[tuple[str, ...], Generator]:
        return {
            (found[1], *_LABEL.findall(found[2])): each
            for each in self._generators
            if not is_override(Path(each.path))
            for found in _HEADER.finditer(each.contents)
        }

    @cached_property
    def _generators(self) -> list[Generator]:
        """The strongest block of each name."""
        named: dict[str, Generator | None] = {}
        for config in self.unit.merged:
            for name, start, attributes in _blocks(config):
                values = {key: _value(config, node) for key, node in attributes.items()}
                found = Generator(config.file, start, str(values.get("path", "")), str(values.get("contents", "")))
                is_skipped = values.get("if_exists") == "skip" and self._is_there(found.path)
                named.setdefault(name, None if is_skipped or values.get("disable") is True else found)
        return list(filter(None, named.values()))

    def _is_there(self, name: str) -> bool:
        return any(os.path.isfile(each / name) for each in (self.unit.folder, self.unit.module) if each)  # noqa: PTH113


def _blocks(config: Config) -> Iterator[tuple[str, int, dict[str, Node]]]:
    """The name, start and attributes of each, also as an entry of `generate = { ... }`."""
    for block in config.body.named("generate"):
        yield block.header[-1], block.start, block.attributes
    if written := config.body.attributes.get("generate"):
        for key, body in written.pairs():
            yield str(key.value), key.start, {str(name.value): value for name, value in body.pairs()}


def _value(config: Config, node: Node) -> Value:
    """Or else its text, in which a template still shows what it declares."""
    with suppress(UnreadableError, RecursionError):
        if node.kind == "call" and node.value in _READS_FILE and node.children:
            return config.unit.reader.read(config.home / str(_value(config, node.children[0]))).text
        if (traced := config.evaluate(node, {})).is_known:
            return traced.plain()
    return node.text
