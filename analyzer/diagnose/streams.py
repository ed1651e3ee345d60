"""Terragrunt writes each unit's output and errors to one log, a line at a time. This takes them apart again."""

from collections.abc import Callable, Iterator

from analyzer.model.regex import regex

_STANDARD_OUTPUT = regex(r'(?m)^.{0,300}?(?:STDOUT(?:\S{0,6}m)? +\S.*: |level=stdout |"level": ?"stdout").*\n?')
_OF_TOOL = regex(r"(?m)^(?:[\d:.]+ )?(STDERR|ERROR(?= +\[)) +(?:\[([^\]\n]*)\] )?.*\n?")


def streams_in(log: str, tidied: Callable[[str], str] = str) -> Iterator[tuple[str, str]]:
    """The name of a unit, or "", with what one source said for it. `tidied` gives every log one layout."""
    # That layout no longer tells the standard output, whose plan would become a part of an error.
    output = "".join(_STANDARD_OUTPUT.findall(log)) if "STDOUT" in log or "stdout" in log else ""
    for text in map(tidied, (_STANDARD_OUTPUT.sub("", log), output) if output else (log,)):
        streams: dict[tuple[str, str], list[str]] = {}
        for line in _OF_TOOL.finditer(text):
            streams.setdefault((line[1], line[2] or ""), []).append(line[0])
        for (_, unit), lines in streams.items():
            yield "" if unit == "." else unit.removeprefix("./"), "".join(lines)
        yield "", _OF_TOOL.sub("", text)
