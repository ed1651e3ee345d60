"""Pass on what a tool says. Its errors quote source lines and providers' answers, which nobody has masked."""

import re
import sys
from pathlib import Path
from typing import Final

from analyzer.diagnose.evaluated import evaluated_in, without_evaluated
from analyzer.diagnose.streams import streams_in
from analyzer.model.regex import regex
from analyzer.model.values import SENSITIVE, Value, leaves
from analyzer.output.escape import inert, one_line
from analyzer.publish.redact.errors import mask_error
from analyzer.publish.redact.pieces import scalar_text
from analyzer.publish.redact.secrets import MIN_LENGTH, Secrets
from analyzer.runner.given import MoreSecrets, given_secrets

_COLOUR = regex(r"\x1b\[[0-9;]*[A-Za-z]")
_ERROR = regex(r"\b(?:Error|ERROR):? +(?:\[[^\]\n]*\] )?(?:Error: )?(?!.*\berrors? occurred:$)(\S.*)", re.MULTILINE)
_STARTS_ERROR = regex(r"(?m)^(?=(?:.{0,200}[ │])?(?:Error|Warning): )")
_SOURCE = regex(
    r"(\bon \S.* line \d+\b.*: *\n)((?:(?:.*  | *|.* (?=\d{4}))\d+:(?: .*)?\n)+(?:.*├─.*\n(?:.* {3}│ .*\n)*)*)"
)
"""After an error's position: lines of code or of a variables file, and the values in them. Any may be a secret."""
_GAP: Final = r"(?:[ \t]*\n(?:.{0,300}?\b(?:terraform|tofu): )?[│ \t]*|[ \t]+)"
"""Between two words, where a line may be wrapped and go on after a box or a log's prefix."""
_MIN_SHORT: Final = 3
_MAX_WRAPPED: Final = 2000
_ITEM = regex(r"(?m)^\* (\S.{0,400})")


def masked(text: str, arguments: list[str], folder: Path, more: MoreSecrets = list) -> str:
    """By name and form, and each copy of a secret that the tool was given."""
    given = [*given_secrets(arguments, folder), *more()]
    text = "".join(each for _, each in streams_in(_COLOUR.sub("", text).replace("\r\n", "\n")))
    secrets, texts = Secrets([*given, *evaluated_in(text)]), _texts(given)
    errors = _STARTS_ERROR.split(_unwrapped(without_evaluated(text), texts))
    text = "".join(
        mask_error(secrets, _SOURCE.sub(r"\1", each), "".join(found[2] for found in _SOURCE.finditer(each)))
        for each in errors
    )
    # A plan has short words everywhere by chance, and an error does not.
    for short in (each for each in texts if _MIN_SHORT <= len(each) < MIN_LENGTH):
        text = re.sub(rf"(?<![^\W_]){re.escape(short)}(?![^\W_])", SENSITIVE, text)
    return text


def _texts(given: list[Value]) -> list[str]:
    found = {text.strip() for value in given for _, leaf in leaves(value) if (text := scalar_text(leaf))}
    return sorted(found - {"true", "false", "null"}, key=lambda each: (-len(each), each))


def _unwrapped(text: str, secrets: list[str]) -> str:
    """With each secret that runs over several lines in one piece again."""
    for secret in secrets:
        if len(words := secret.split()) > 1 and len(secret) < _MAX_WRAPPED and "\n" not in secret and words[0] in text:
            text = re.sub(_GAP.join(map(re.escape, words)), secret.replace("\\", r"\\"), text)
    return text


def relay(said: bytes, arguments: list[str], folder: Path, more: MoreSecrets = list) -> str:
    if not said.strip():
        return ""
    text = masked(said.decode(errors="replace").rstrip() + "\n", arguments, folder, more).rstrip()
    print(inert("\n".join(map(one_line, text.expandtabs().split("\n")))), file=sys.stderr, flush=True)
    return text


def failure(name: str, said: str) -> str:
    """One line for the report, from text that is already masked."""
    first = _ERROR.search(said) or _ITEM.search(said)
    return f"{name} could not be planned" + (f": {first[1].rstrip('.')}." if first else ".")
