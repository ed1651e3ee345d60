"""Read the resources of a long text on all cores, before it is known which plan each belongs to."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Final

from analyzer.errors import PlandiffError
from analyzer.readers.text.headers import HEADER
from analyzer.readers.text.resources import Entry, read_resource
from analyzer.workers import shares, side_by_side

_SHARE: Final = 20_000
"""The lines for which another process saves more than it costs."""


def read_ahead(lines: list[str]) -> dict[int, Entry]:
    """By the position of each header. A share may start inside a value, so one may be missing, or only be quoted."""
    parts = shares(range(len(lines)), _SHARE)
    found = side_by_side(partial(_read_share, lines), parts) if parts[1:] else []
    return {position: entry for part in found for position, entry in part}


def _read_share(lines: list[str], share: Sequence[int]) -> list[tuple[int, Entry]]:
    found, position, last = [], share[0], share[-1]
    # If the fault lies in a real resource, it is raised when that is read in its turn.
    with suppress(PlandiffError):
        while position <= last:
            header = HEADER.match(lines[position]) if "#" in lines[position] else None
            if header and header["hash"] and header["phrase"] != "will be invoked":
                found.append((position, entry := read_resource(lines, position, header)))
                position = entry.end
            else:
                position += 1
    return found
