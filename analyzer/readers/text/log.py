"""Take off what terminals, CI systems, Terragrunt and web pages put around Terraform's lines."""

import html
import re
from contextlib import suppress
from typing import Final

import msgspec

from analyzer.model.regex import regex
from analyzer.readers.text.prefixes import lines_by_prefix

_STYLE = regex(
    # Jenkins hides notes between two codes. A log that was saved or pasted may spell out the escape, or lose it.
    r"\x1b\[8mha:[^\x1b\n]*|\x1b\[[\d;?]*[A-Za-z]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b_bk;t=\d+\x07"
)
_SPELLED_STYLE = regex(r"(?:\^\[|\\(?:e|033|x1[bB]|u001[bB])|ESC|[\u241b\ufffd\u2190])?\[\d{1,2}(?:;\d{1,3})*m")
_LOOK_ALIKES: Final = str.maketrans({"\u201c": '"', "\u201d": '"', "\u2192": "->", "\u2026": "..."})
_CLOCK: Final = r"\d\d:\d\d:\d\d(?:[.,]\d+)?"
_MOMENT: Final = rf"(?:\d{{4}}[-/]\d\d[-/]\d\d[T ])?{_CLOCK}(?:Z|[+-]\d\d:?\d\d)?"
_STAMP = regex(
    # `gh run view --log` starts with the job and the step. GitLab follows the time with the number of the stream.
    rf"\n(?! )(?:(?:[^\t\n]{{1,200}}+\t[^\t\n]{{1,200}}+\t)?\ufeff?(?:(?:\[{_MOMENT}\]|{_MOMENT}(?: \d\d[OE]\+?)?) ?)+"
    rf"|\w{{3}}, \d\d \w{{3}} \d{{4}} {_CLOCK} GMT ?)"
)
_TERRAGRUNT = regex(
    r"(?:(?P<level>STDOUT|STDERR|INFO|WARN|ERROR|DEBUG|TRACE) +(?:\[(?P<unit>.{1,300}?)\] )?"
    r"(?P<tool>[\w./-]*(?:terraform|tofu|tf)[\w.-]*:(?: |$))?"
    r"|time=\S+ level=(?P<level2>\w+) (?:prefix=\[?(?P<unit2>[^\s\]]+)\]? )?(?P<tool2>(?:tf-path|binary)=\S+ )?msg="
    r"|\[(?P<unit3>[\w./\\:@-]+)\](?: |$))"
)
_FROM_TERRAGRUNT = regex(r'\n(?:STD(?:OUT|ERR) |time=|\{"time"|\[[\w./\\:@-]+\] +(?:#|No changes|Changes to))')
_OTHER_LAYOUT = regex(r'\n((?:time=|\{"time"|STD(?:OUT|ERR) ).*)')
_FAILED_IN = regex(
    r'(?:Failed to execute "[^"]*" in|(?:Module|Unit)) (?:\./)?([\w./-]+)(?: has finished with an error|$)'
)
_SKIPPED = regex(r"Unit '([^']+)' did not run due to a failure in '([^']+)'")
_QUEUED = regex(r"- Unit (\S+)$")
_ENDS_IN_RETURN = regex(r'(?:" \{|actions:|in-place|replaced|configuration\.|Outputs:)\r')


class _Record(msgspec.Struct):
    """A line of Terragrunt's `--log-format json`."""

    level: str
    msg: str
    folder: str = msgspec.field(default="", name="working-dir")


class Unit(msgspec.Struct):
    lines: list[str] = []
    failed: bool = False
    """Terragrunt says so."""
    queued: set[str] = set()
    """The units that Terragrunt says it will run."""


def units_in(data: bytes) -> dict[str, Unit]:
    """Terraform's own lines, by the Terragrunt unit that printed them. Those of no unit are under ""."""
    # With a line break first, the patterns can start with one, which is many times faster than an anchor.
    text = _STAMP.sub("\n", "\n" + _plain(data.decode(errors="replace")))
    if not _FROM_TERRAGRUNT.search(text):
        return {name: Unit(lines) for name, lines in lines_by_prefix(text).items()}
    units = {"": Unit()}
    for line in text.split("\n"):
        name, level, said = _split(line)
        unit = units.get(name) or units.setdefault(name, Unit())
        if level in ("", "STDOUT", "STDERR"):
            unit.lines += said.split("\n")
        elif level == "ERROR" and (name or " occurred:" in said):
            unit.failed = True
        if not name and "- Unit " in said:
            unit.queued.update(found[1] for each in said.split("\n") if (found := _QUEUED.match(each)))
        if "with an error" in said or "Failed to execute" in said:
            for folder in _FAILED_IN.findall(said):
                units.setdefault(_known_as(folder, units), Unit()).failed = True
        if "did not run" in said:
            for skipped, cause in _SKIPPED.findall(said):
                root = cause.removesuffix(_known_as(cause, units))
                units.setdefault(skipped.removeprefix(root), Unit()).failed = True
    return units


def _plain(text: str) -> str:
    if "\x1b" in text:
        text = _STYLE.sub("", text)
    elif "[0m" in text and re.search(r"\[0m.{0,12} (?:resource \"|will be|must be)", text):
        text = _SPELLED_STYLE.sub("", text)
    if 'resource "' not in text:
        text = _unescaped(text) if "resource &" in text else text
        text = text.translate(_LOOK_ALIKES) if "resource \u201c" in text else text
    elif "&" in text and " -&gt; " in text and " -> " not in text:
        text = _unescaped(text)
    # Where only some lines end in a carriage return, it belongs to a multi-line value. So does one within a line.
    if "\r" in text and "\n" not in text.rstrip():
        text = text.replace("\r", "\n")
    elif "\r" in text and _ENDS_IN_RETURN.search(text):
        text = re.sub(r"\r++(?:\n|\Z)", "\n", text)
    if "\u00a0" in text and ("\u00a0\u00a0" in text or " \u00a0" in text):
        text = text.replace("\u00a0", " ")
    return text


def _unescaped(text: str) -> str:
    """An entity never starts a line, or a value could pass for lines of the plan."""
    return "\n".join(html.unescape(line).replace("\n", " ") for line in text.split("\n"))


def as_printed(text: str) -> str:
    """A log without colour and time stamps, and with Terragrunt's many layouts turned into one."""
    text = _SPELLED_STYLE.sub("", _STYLE.sub("", text)) if "[" in text else text
    text = _STAMP.sub("\n", "\n" + text)
    return _OTHER_LAYOUT.sub(_in_usual_layout, text)[1:]


def _in_usual_layout(line: re.Match[str]) -> str:
    name, level, said = _split(line[1])
    prefix = f"\n{level if level not in ('', 'STDOUT') else 'STDERR'} [{name}] {'' if level == 'ERROR' else 'tofu: '}"
    return line[0] if said == line[1] else prefix + said.replace("\n", prefix)


def _split(line: str) -> tuple[str, str, str]:
    """The unit, the level of the log, and what was said."""
    if line.startswith('{"time"'):
        with suppress(msgspec.DecodeError):
            record = msgspec.json.decode(line, type=_Record)
            return record.folder, record.level.upper(), _STYLE.sub("", record.msg).removesuffix("\n")
    found = _TERRAGRUNT.match(line)
    if found is None:
        return "", "", line
    level = "" if found["tool"] or found["tool2"] else found["level"] or found["level2"] or ""
    name = found["unit"] or found["unit2"] or found["unit3"] or ""
    return name.removeprefix("./"), level.upper(), line[found.end() :]


def _known_as(folder: str, units: dict[str, Unit]) -> str:
    own = folder.partition("/.terragrunt-cache")[0]
    if own in (".", "") or own.startswith(".terragrunt-cache"):
        return ""
    return max((name for name in units if name and f"/{own}".endswith(f"/{name}")), key=len, default=own)
