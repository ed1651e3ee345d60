"""Tell an error's own words from the source that it quotes, and from the output that follows it."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile
from typing import Final, NamedTuple

from analyzer.model.regex import regex

_MAX_LINES: Final = 60
_FRAME = regex(r"│|^(?:STDERR|ERROR) +(?:\[[^\]\n]*\] )?tofu:|^ERROR ")
_POSITION = regex(r"\s+(?:with \S.*,|on \S.* line \d+\b.*:)\s*$")
_SOURCE = regex(
    # Terragrunt gives the values as "with", "local.a as 1" and ".", each on a line.
    r"\s*(?:\d+:(?: |$)|[├│|]|\(source code not available\)|with(?: |$)|[a-z]\S* (?:as|set to) |[.,]\s*$)"
)
_HEADLINE = regex(r"^.*?\b[Ee]rror: (?:\d+ errors? occurred:)?")


class Line(NamedTuple):
    raw: str
    text: str
    """Without what a box or another program puts before it."""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()


def message_of(lines: list[Line]) -> tuple[str, str]:
    """The error's own words, and the source that it quotes."""
    first, *rest = lines[:_MAX_LINES]
    frame = _FRAME.search(first.raw)
    own = takewhile(lambda each: frame[0] in each.raw, rest) if frame else _unframed(first, rest)
    parts = list(_with_source_marked(first, list(own)))
    texts = [_HEADLINE.sub("", first.text), *("" if in_source else text for text, in_source in parts)]
    source = (text for text, in_source in parts if in_source and not _POSITION.match(text))
    return "\n".join(texts).strip(), "\n".join(source)


def _unframed(first: Line, rest: list[Line]) -> Iterator[Line]:
    """Nothing marks the end. Terraform writes a summary, the position and a detail; other tools indent."""
    position = next((index for index, each in enumerate(rest) if _POSITION.match(each.text)), 0)
    yield from rest[:position]
    indented = list(
        takewhile(lambda each: not each.is_blank and (position or each.indent > first.indent), rest[position:])
    )
    yield from indented
    after = rest[position + len(indented) :]
    if after and after[0].is_blank and "Error: " in first.text:
        detail = list(takewhile(lambda each: not each.is_blank, dropwhile(lambda each: each.is_blank, after)))
        opening = detail[0].text.lstrip()[0] if detail and detail[0].indent == first.indent else ""
        if opening.isupper() or (position and opening.isalpha()):
            yield from (after[0], *detail)


def _with_source_marked(first: Line, lines: list[Line]) -> Iterator[tuple[str, bool]]:
    """A source line, and the values of its variables, can hold any secret."""
    in_source = False
    for each in lines:
        is_inner = each.indent > first.indent or _SOURCE.match(each.text) or each.raw.count("│") > first.raw.count("│")
        in_source = bool(_POSITION.match(each.text) or (in_source and is_inner and not each.is_blank))
        yield each.text, in_source
