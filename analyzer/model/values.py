"""JSON values as plans hold them: exact numbers, gaps, strict equality and paths."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Final

import msgspec

from analyzer.model.regex import regex

Value = Any
Object = dict[str, Value]
Path = tuple[str | int, ...]

MAX_DEPTH: Final = 100
TOO_DEEP: Final = f"values are nested more than {MAX_DEPTH} levels deep, which is plandiff's limit."


class Number:
    """A number with a fraction or exponent, kept as text because a float loses digits."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Number) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text


class Gap:
    """A place where the plan has no value. Gaps are equal only by identity."""

    __slots__ = ("label",)

    def __init__(self, label: str) -> None:
        self.label = label

    def __repr__(self) -> str:
        return self.label

    def __reduce__(self) -> str | tuple[type["Gap"], tuple[str]]:
        """From another process, the two constants must arrive as themselves."""
        return {ABSENT: "ABSENT", UNKNOWN: "UNKNOWN"}.get(self) or (Gap, (self.label,))


ABSENT: Final = Gap("(absent)")
UNKNOWN: Final = Gap("(known after apply)")
SENSITIVE: Final = "(sensitive)"


def withheld() -> Gap:
    """A value that the plan masks. Each is a new object, so no two ever compare equal."""
    return Gap(SENSITIVE)


def is_withheld(value: Value) -> bool:
    return type(value) is Gap and value.label == SENSITIVE


NOT_SHOWN: Final = "(not shown)"
OTHERS: Final = "..."
"""The key of an object under which one gap stands for all the entries that a text plan leaves out."""
_SERIAL = regex(r"(?<=\(not shown\))#\d+")


def not_shown() -> Gap:
    """What a text plan leaves out. Both sides hold the same object where it did not change."""
    return Gap(NOT_SHOWN)


def stand_in(serial: int) -> str:
    """The same inside a JSON document, which is a string and so cannot hold a gap."""
    return f"{NOT_SHOWN}#{serial}"


def is_not_shown(value: Value) -> bool:
    return value.label == NOT_SHOWN if type(value) is Gap else type(value) is str and value.startswith(NOT_SHOWN)


def hides_entries(value: Value) -> bool:
    """Whether an object or a list has entries that are not shown."""
    if type(value) is dict:
        return OTHERS in value and is_not_shown(value[OTHERS])
    return type(value) is list and any(map(is_not_shown, value))


def without_stand_in_serials(text: str) -> str:
    return _SERIAL.sub("", text) if NOT_SHOWN in text else text


def _encode_for_comparison(value: Number | Gap) -> msgspec.Raw:
    # A NUL is never valid in JSON text, so a gap cannot collide with a real value.
    return msgspec.Raw(value.text if isinstance(value, Number) else f"\0{id(value)}")


_decode = msgspec.json.Decoder(float_hook=Number).decode
_encode_in_order = msgspec.json.Encoder(enc_hook=_encode_for_comparison).encode
identity = msgspec.json.Encoder(enc_hook=_encode_for_comparison, order="sorted").encode
"""Bytes that are equal exactly when two values are; usable as a dictionary key."""

to_json = msgspec.json.Encoder(enc_hook=lambda value: msgspec.Raw(repr(value)), order="sorted").encode
"""Compact JSON for people, with gaps spelled out."""


def decode(raw: bytes | msgspec.Raw) -> Value:
    return _decode(raw)


class _WithArn(msgspec.Struct):
    arn: Value = None


_decode_arn = msgspec.json.Decoder(_WithArn).decode


def arn_in(raw: msgspec.Raw) -> Value:
    try:
        return _decode_arn(raw).arn
    except (msgspec.DecodeError, UnicodeError):
        return None


def same(left: Value, right: Value) -> bool:
    """Equality in which 1, 1.0 and true all differ."""
    return left is right or (left == right and (type(left) is str or identity(left) == identity(right)))


def has_gap(value: Value) -> bool:
    return type(value) is Gap or (isinstance(value, (list, dict)) and b"\0" in identity(value))


def is_unset(value: Value) -> bool:
    return value is None or value is ABSENT


def is_empty(value: Value) -> bool:
    """Unset, or a collection with no members."""
    return value is None or value is ABSENT or (isinstance(value, (list, dict)) and not value)


def is_blank(value: Value) -> bool:
    """Empty, or the zero of its type, or a collection of such: what a provider reads back for "not set"."""
    if isinstance(value, dict):
        return all(map(is_blank, value.values()))
    if isinstance(value, list):
        return all(isinstance(item, dict) and is_blank(item) for item in value)
    return value is ABSENT or not value


class RepeatedKeyError(ValueError):
    """An object names one key twice, so parsers disagree about its meaning."""


def _without_repeats(pairs: list[tuple[str, Value]]) -> Object:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise RepeatedKeyError
    return result


_check_keys = json.JSONDecoder(object_pairs_hook=_without_repeats).decode


def parse_json(text: str) -> Value:
    """Parse a document held in a string. Raises ValueError unless it has exactly one reading."""
    try:
        value = _decode(text)
        # Text that is its own re-encoding cannot have lost a key; that spares the slower parser.
        if _encode_in_order(value) != text.encode():
            _check_keys(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("not JSON") from error
    return value


def embedded_json(value: Value) -> Value:
    """The object or array that a string holds, or None."""
    if type(value) is not str or value.lstrip()[:1] not in ("{", "["):
        return None
    try:
        return parse_json(value)
    except ValueError:
        return None


def as_list(value: Value) -> list[Value]:
    """The members of a list; a lone value counts as a list of one, and an unset one as none."""
    if isinstance(value, list):
        return value
    return [] if value is None or value is ABSENT else [value]


def at(value: Value, path: Path) -> Value:
    """The value at a path, or ABSENT. A gap on the way stands for everything under it."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step, ABSENT)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return value if type(value) is Gap else ABSENT
    return value


def entries_of(container: Object | list[Value]) -> Iterable[tuple[Any, Value]]:
    """The keys or indices of an object or a list, with their values."""
    return container.items() if isinstance(container, dict) else enumerate(container)


def leaves(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


@lru_cache(maxsize=4096)
def names_in(path: Path) -> tuple[str, ...]:
    """The path without its list indices."""
    return tuple([step for step in path if isinstance(step, str)])


def overlap(left: Path, right: Path) -> bool:
    """Whether one path is the other or lies under it."""
    return left[: len(right)] == right[: len(left)]


_PLAIN_STEP = regex(r"[A-Za-z_][\w-]*\Z", re.ASCII)


@lru_cache(maxsize=4096)
def format_path(path: Path) -> str:
    text = "".join(
        f".{step}" if isinstance(step, str) and _PLAIN_STEP.match(step) else f"[{to_json(step).decode()}]"
        for step in path
    )
    return text.removeprefix(".")
