"""Values that fit on one line."""

import re
from typing import Final

from analyzer.model.regex import regex
from analyzer.model.values import UNKNOWN, Number, Value, withheld

QUOTED: Final = r'"(?:[^"\\]++|\\.)*+"'
LITERAL = regex(
    rf"(?P<text>{QUOTED})|(?P<word>(?:true|false|null)\b|\(known after apply\))"
    r"|(?P<whole>-?(?:0|[1-9]\d{0,99}+)(?![\w.*]))|(?P<number>-?(?:0|[1-9]\d*+)(?:\.\d++)?+(?:[eE][-+]?\d++)?+(?![\w.*]))"
    r"|\((?:sensitive(?: value)?|(?:sensitive, )?write-only attribute|ephemeral(?: value)?)\)"
)
MASKED = regex(r"\*\*\*|[xX]{4}|\.\.\.|[\u2026\ufffd]|<[\w -]{1,40}>|\[MASKED\]|REDACTED|[Rr]edacted|\(not shown\)")
"""What CI systems and people put in the place of an account or a secret."""

_WORDS: Final = {"true": True, "false": False, "null": None, "(known after apply)": UNKNOWN}
_ESCAPE = regex(r"\\(?:x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|U000[1-9a-fA-F][0-9a-fA-F]{4}|.)")
_ESCAPED: Final = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))


def literal(found: re.Match[str]) -> Value:
    match found.lastgroup:
        case "text":
            return unquoted(found[0])
        case "word":
            return _WORDS[found[0]]
        case "whole":
            return int(found[0])
        case "number":
            return Number(found[0])
    return withheld()


def unquoted(text: str) -> str:
    """A string as Go quotes it, or a bare key with the padding after it."""
    if text[0] != '"':
        return text.rstrip()
    return _ESCAPE.sub(_unescaped, text[1:-1]) if "\\" in text else text[1:-1]


def _unescaped(found: re.Match[str]) -> str:
    code = found[0][2:]
    return chr(int(code, 16)) if code else _ESCAPED.get(found[0][1], found[0])
