"""Edits to source text, which keep its comments and layout."""

import re
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from analyzer.model.regex import regex
from analyzer.source.files import COMMENT, SourceFile
from analyzer.source.shapes import is_always_a_list
from analyzer.source.syntax import Node
from analyzer.source.traced import Traced

if TYPE_CHECKING:
    from analyzer.source.project import Project

STALE: Final = "the source no longer matches the plan, or is already fixed"
NO_EDIT: Final = "it needs a decision, not an edit"
USED_ELSEWHERE: Final = "other code uses the same value"
IN_JSON: Final = "it is written in JSON"
NO_ORDER_IN_TEXT: Final = "a text plan does not show what waits for what; use `terraform show -json`"
_RANKED: Final = 64
LAST: Final = 1 << 1024
"""The rank that is beyond all of `rank_of`."""
_COMMA = regex(rf"(?:\s|{COMMENT})*+(,)")
_REST_OF_LINE = regex(r"(?:/\*(?s:.*?)\*/|[ \t])*+[^\r\n]*")


class CannotFixError(Exception):
    """Why a finding is left to the user."""


class Edit(NamedTuple):
    file: SourceFile
    start: int
    end: int
    text: str
    rank: int = 0
    """Orders the insertions at one offset. Two of one rank with different texts are in conflict."""


class Removal(NamedTuple):
    """One member to take out of a list. The commas are settled once all removals are known."""

    members: Node
    member: Node


def newline(file: SourceFile) -> str:
    return "\r\n" if "\r\n" in file.text else "\n"


def line_end(file: SourceFile, offset: int) -> int:
    """Where a line ends, before its LF or CRLF, and past the comments that open at an offset."""
    found = _REST_OF_LINE.match(file.text, offset)
    return found.end() if found else offset


def indent_at(file: SourceFile, offset: int) -> str:
    line = file.text[file.text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def placed(text: str, file: SourceFile, indent: str) -> str:
    """Text of several lines, with a file's line ends and with the lines after the first indented."""
    return re.sub(r"\n(?!\n)", f"\n{indent}", text).replace("\n", newline(file))


def rank_of(text: str) -> int:
    """Insertions that several findings make at one place come in the order of their texts."""
    data = text.encode()
    return int.from_bytes(data[:_RANKED].ljust(_RANKED, b"\0") + zlib.crc32(data).to_bytes(4))


def expression_of(value: Traced | None) -> Node | None:
    """The expression that gives a value, inside any `jsonencode` that puts it into a template."""
    node = value.use if value else None
    while node and node.kind == "call" and node.value == "jsonencode":
        node = node.children[0]
    return node


def enclose(node: Node, opening: str, closing: str) -> list[Edit]:
    end = node.start + len(node.text.rstrip())
    # Nothing may follow a heredoc's closing tag on its line.
    if any(each.kind == "text" and each.end == end for each in node.walk()):
        closing = newline(node.file) + indent_at(node.file, node.start) + closing
    return [Edit(node.file, node.start, node.start, opening, -end), Edit(node.file, end, end, closing, -node.start)]


def wrap(node: Node, function: str) -> list[Edit]:
    if node.text.startswith((f"{function}(", f"try({function}(")) and node.kind == "call":
        raise CannotFixError(STALE)
    return enclose(node, f"{function}(", ")")


def wrap_list(project: "Project", node: Node, function: str) -> list[Edit]:
    """Call a function that refuses a string or null, which another use may have in the list's place."""
    edits = wrap(node, function)
    return edits if is_always_a_list(project, node) else enclose(node, f"try({function}(", f"), {node.text})")


def comma_after(members: Node, member: Node) -> tuple[int, int] | None:
    found = _COMMA.match(members.file.text, member.outer[1], members.end)
    return found.span(1) if found else None


def removal_edits(members: Node, gone: set[Node]) -> Iterator[Edit]:
    file, text = members.file, members.file.text
    commas = [comma_after(members, each) for each in members.children]
    for node, comma in zip(members.children, commas, strict=True):
        if node not in gone:
            continue
        start, end = node.outer
        if comma and not text[end : comma[0]].strip():
            end = comma[1]
        elif comma:
            yield Edit(file, *comma, "")
        before, after = text[text.rfind("\n", 0, start) + 1 : start], re.compile(r"[ \t]*(\r?\n)?").match(text, end)
        if before.strip():
            start -= len(before) - len(before.rstrip(" \t"))
        elif after:
            end = after.end()
            if after[1]:
                start -= len(before)
        yield Edit(file, start, end, "")
    # JSON allows no comma after the last member.
    last = max(index for index, node in enumerate(members.children) if node not in gone)
    if commas[-1] is None and (comma := commas[last]):
        yield Edit(file, *comma, "")
