"""Split one line of a resource into its sign, its key and the rest. Plans repeat most lines, so each is split once."""

from functools import lru_cache
from typing import Final

from msgspec import Struct

from analyzer.model.regex import regex
from analyzer.model.values import ABSENT, Value, is_withheld, same
from analyzer.readers.text.literals import LITERAL, MASKED, QUOTED, literal, unquoted

Sides = tuple[Value, Value]

# Comment bots write `!` or `!~` for `~`, and move the sign to the margin.
# A key is printed, so `+ curl -u name:password https://host?a=b` of a shell's trace must not pass for one.
_KEY: Final = rf'{QUOTED}(?=\s*+=)|[^\s="(\[{{#<][^="]*+(?:(?<=\s)(?==\s)|(?==\s*+["{{\[(]))'
_LINE = regex(rf"\s*+(?:([-+~!])~?+(?![\d>/-])\s*+)?(?:({_KEY})\s*+=(?!>)\s*+)?(.*)")
_ARROW: Final = " -> "


class Line(Struct, frozen=True, gc=False):
    sign: str | None
    key: str | None
    rest: str
    has_odd_key: bool = False
    """It has a space and no quotes, which only a key of a JSON document can."""
    sides: Sides | None = None
    """Those of a member that this line holds whole, and that leaves nothing to note about its resource."""


@lru_cache(maxsize=16384)
def split(text: str) -> Line:
    sign, key, rest = _LINE.match(text).groups()  # type: ignore[union-attr]
    rest, name = rest.rstrip(), key and unquoted(key)
    if key and key[0] != '"' and " " in name:
        return Line(sign, name, rest, has_odd_key=True)
    return Line(sign, name, rest, sides=_plain_sides(sign, rest))


def _plain_sides(sign: str | None, rest: str) -> Sides | None:
    old = LITERAL.match(rest)
    has_arrow = old is not None and rest.startswith(_ARROW, old.end())
    new = LITERAL.match(rest, old.end() + len(_ARROW)) if old and has_arrow else old
    if not (old and new) or rest[new.end() :] not in ("", ",") or "\\" in rest or MASKED.search(rest):
        return None
    before = literal(old)
    after = literal(new) if has_arrow else before
    if is_withheld(before) or is_withheld(after):
        return None
    return signed(sign, before, after, has_arrow=has_arrow)


def signed(sign: str | None, before: Value, after: Value, *, has_arrow: bool) -> Sides | None:
    """The sides that have the value. None if it is marked as changing and reads the same on both."""
    if sign == "-" and not (has_arrow and after is not None):
        return before, ABSENT
    if sign == "+" and not has_arrow:
        return ABSENT, after
    return None if (sign or has_arrow) and same(before, after) else (before, after)
