"""Find the errors in the output of a failed plan or apply, however it was captured."""

import json
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from analyzer.diagnose.message import Line, message_of
from analyzer.diagnose.streams import streams_in
from analyzer.model.names import INSTANCE_KEY
from analyzer.model.regex import regex
from analyzer.model.report import Location
from analyzer.model.values import Value, at, embedded_json
from analyzer.readers.text.log import as_printed

_STARTS: Final = ("rror: ", "_FAILED", '"severity":"error"', '"severity": "error"')
_MAX_BLOCK: Final = 8000
_HINTS: Final = ("rror", "_FAILED")
_REACH: Final = 4 * _MAX_BLOCK
"""With room for colour and time stamps."""
_MAX_ERRORS: Final = 20_000

_PULUMI_COLOUR = regex(r"<\{%[^%]{0,30}%\}>")
_RETURN = regex(r"\r(?:\r?\n)?")
_MISREAD: Final = {
    each.encode().decode(page, "replace"): each for each in "│╷╵" for page in ("cp437", "cp850", "cp1252")
}
"""The frame of an error, after a Windows console or editor."""
_GUTTER = regex(
    # Terragrunt's prefix, or Compose's, BuildKit's, a quotation's or a task runner's; then the error's frame.
    r"^(?:(?:STDOUT|STDERR|ERROR)(?: +\[[^\]\n]*\] |  ?)(?:tofu: ?)?|[\w.-]{1,80} +\|(?: |$)(?![\d:]+ [AP]M)"
    r"|#\d+ [\d.]+(?: |$)|>(?: |$)|\[[\w./\\:@-]+\](?: |$))?(?:##\[error\])?(?:[ \t]*[│╷╵|])?",
    re.MULTILINE,
)
_OPENS = regex(
    r"^\s*(?:Error|error|\* creating|\* updating):?\s|\*\*\w+ failed\*\*|\w+_FAILED"
    r"|Failed to|\(\d+(?:\.\d+)?s\) error: "
)
_TERRAFORM = regex(rf"^\s*with ((?:[\w.-]|{INSTANCE_KEY})+),\s*$", re.MULTILINE)
_APPLYING = regex(r'When (?:applying changes to|expanding the plan for) ((?:[^\s,"]|"[^"]*")+)')
_POSITION = regex(r"^\s*on (\S.{0,300}?) line (\d{1,9})\b", re.MULTILINE)
_URN = regex(r"urn:pulumi:[^\s\"]+?::[^\s\"]+?::[^\s\"]+?::[^\s\"]+?(?=:?\s|:?$|\")")
_PULUMI_HEADER = regex(
    r"^\s*([\w-]+:[\w./-]+:\w+) \((.+)\):\s*$|([\w-]+:[\w./-]+:\w+) +(\S+) +(?:\*\*)?\w+ing\b", re.MULTILINE
)
_CLOUDFORMATION = regex(r"_FAILED\s*\|\s*\w+::[\w:]+\s*\|\s*(\S+)")


class Failure(NamedTuple):
    text: str
    """The whole message on one line. It may hold secrets."""
    address: str | None
    location: Location | None
    message: str
    """Its own words alone, on their own lines."""
    source: str = ""
    """The code that it quotes, with the values in it."""
    unit: str = ""
    """The Terragrunt unit, in a log of several."""

    @property
    def identity(self) -> tuple[object, ...]:
        """The same in each layout of an error."""
        return self.address, self.location, self.message.partition("\n")[0]


def _clean(text: str) -> str:
    return _GUTTER.sub("", text)


def _around_errors(log: str) -> Iterator[str]:
    """Whole lines. Most of a long log is far from any error, and tidying it would take most of the time."""
    done = 0
    for start in _line_starts(log, _HINTS):
        end = log.find("\n", start + _REACH) + 1 or len(log)
        yield log[max(done, log.rfind("\n", 0, max(0, start - _REACH)) + 1) : end]
        done = end


def _as_text(data: bytes) -> str:
    log = "".join(_around_errors(data.decode(json.detect_encoding(data), errors="replace")))
    log = _RETURN.sub("\n", log).replace("\u00a0", " ")
    for misread, meant in _MISREAD.items():
        log = log.replace(misread, meant)
    return log


def _without_style(text: str) -> str:
    return as_printed(_PULUMI_COLOUR.sub("", text))


def _line_starts(log: str, needles: tuple[str, ...]) -> list[int]:
    starts: set[int] = set()
    for needle in needles:
        position = log.find(needle)
        while position >= 0:
            starts.add(log.rfind("\n", 0, position) + 1)
            end = log.find("\n", position)
            position = -1 if end < 0 else log.find(needle, end)
    return sorted(starts)


def failures(data: bytes) -> Iterator[Failure]:
    for unit, log in streams_in(_as_text(data), _without_style):
        yield from (each._replace(unit=unit) for each in _failures_in(log))


def _failures_in(log: str) -> Iterator[Failure]:
    starts: list[int] = []
    for start in _line_starts(log, _STARTS):
        line = _clean(log[start : start + _MAX_BLOCK].partition("\n")[0]).strip()
        if line.startswith("{"):
            end = log.find("\n", start)
            yield from _from_json(embedded_json(log[log.index("{", start) : None if end < 0 else end]))
        elif _OPENS.search(line) and not (starts and _in_one_box(log, starts[-1], start)):
            starts.append(start)
    for start, following in zip(starts[-_MAX_ERRORS:], [*starts[-_MAX_ERRORS:][1:], len(log)], strict=False):
        block = log[start : min(following, start + _MAX_BLOCK)].partition("╵")[0]
        yield _from_text(block, log[max(0, start - _MAX_BLOCK) : start])


def _in_one_box(log: str, first: int, second: int) -> bool:
    """A provider's detail can have a line of its own that starts with `Error:`."""
    if second - first > _MAX_BLOCK or "╷" not in log[max(0, first - 40) : first]:
        return False
    return all("│" in line for line in log[first : log.find("rror", second)].split("\n"))


def _from_json(line: Value) -> Iterator[Failure]:
    terraform, pulumi = at(line, ("diagnostic",)), at(line, ("diagnosticEvent",))
    if isinstance(terraform, dict) and terraform.get("severity") == "error":
        text = " ".join(f"Error: {terraform.get('summary')} {terraform.get('detail', '')}".split())
        message = f"{terraform.get('summary')}\n\n{terraform.get('detail', '')}".strip()
        file, number = at(terraform, ("range", "filename")), at(terraform, ("range", "start", "line"))
        location = Location(file=file, line=number) if type(file) is str and type(number) is int else None
        source = f"{at(terraform, ('snippet', 'code'))} {at(terraform, ('snippet', 'values'))}"
        yield Failure(text, _text(terraform.get("address")) or _first(_APPLYING, text), location, message, source)
    elif isinstance(pulumi, dict) and pulumi.get("severity") == "error":
        message = _clean(_without_style(str(pulumi.get("message")))).strip()
        yield Failure(" ".join(message.split()), _text(pulumi.get("urn")), None, message.removeprefix("error: "))


def _text(value: Value) -> str | None:
    return value if type(value) is str else None


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    found = pattern.search(text)
    return found[found.lastindex or 0] if found else None


def _from_text(raw: str, earlier: str) -> Failure:
    block = _clean(raw)
    # Pulumi's next resource ends this one's message.
    first, _, rest = block.partition("\n")
    following = _PULUMI_HEADER.search(rest)
    block = f"{first}\n{rest[: following.start()] if following else rest}"
    # A cycle's members end with their paragraph; what follows may be any other output.
    text = " ".join((re.split(r"\n(?![ \t]+[\w-]+\.)", block, maxsplit=1)[0] if "Cycle: " in first else block).split())
    address = (
        _first(_TERRAFORM, block) or _first(_APPLYING, text) or _first(_URN, text) or _first(_CLOUDFORMATION, first)
    )
    if (
        address is None
        and "error: " in first
        and (headers := list(_PULUMI_HEADER.finditer(f"{_clean(earlier)}{first}")))
    ):
        address = "::".join(filter(None, headers[-1].groups()))
    position = _POSITION.search(block)
    location = Location(file=position[1], line=int(position[2])) if position else None
    return Failure(text, address, location, *message_of(list(map(Line, raw.split("\n"), block.split("\n")))))
