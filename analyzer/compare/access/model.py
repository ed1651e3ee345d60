"""What is found about the access of one change, before anything is redacted."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from msgspec import Struct

from analyzer.model.report import SEVERITIES, Access, Grant, Severity, highest
from analyzer.model.values import Path


class Risk(NamedTuple):
    severity: Severity
    warnings: tuple[str, ...] = ()
    outside_accounts: tuple[str, ...] = ()

    def at_most(self, limit: Severity) -> "Risk":
        return self._replace(severity=min(self.severity, limit, key=SEVERITIES.index))


LOW: Final = Risk("low")
MEDIUM: Final = Risk("medium")


def high(warning: str) -> Risk:
    return Risk("high", (warning,))


def worst(risks: Iterable[Risk | None]) -> Risk:
    """The highest severity, with all of the call-outs."""
    found = [each for each in risks if each]
    return Risk(
        highest(each.severity for each in found) or "low",
        tuple(dict.fromkeys(warning for each in found for warning in each.warnings)),
        tuple(sorted({account for each in found for account in each.outside_accounts})),
    )


class Assessment(Struct, frozen=True, gc=False):
    access: Access | None = None
    severity: Severity | None = None
    grants: list[tuple[Path, Grant]] = []
    """A path is that of the grant's policy, or empty for a grant that was put together from attributes."""
    notes: tuple[str, ...] = ()
    """They quote nothing from the plan."""
    explained: tuple[Path, ...] = ()
    """The policies that need not be shown as text."""
    may_be_worse: bool = False
    """Parts that a text plan hides could raise the severity."""


NOTHING: Final = Assessment()
MOVED: Final = "some of its access only moves, within this plan"


def cannot_judge(note: str | None = None, severity: Severity = "medium") -> Assessment:
    return Assessment("unknown", severity, notes=(note,) if note else ())


def direction_of(grants: Iterable[Grant]) -> Access | None:
    gains: dict[bool, Access] = {False: "widens", True: "unknown"}
    return _either({gains[each.possible] if each.widens else "narrows" for each in grants})


def _either(directions: set[Access | None]) -> Access | None:
    if "both" in directions or {"widens", "narrows"} <= directions:
        return "both"
    order: tuple[Access, ...] = ("widens", "unknown", "narrows")
    return next((each for each in order if each in directions), None)


def combined(parts: list[Assessment]) -> Assessment:
    parts = [each for each in parts if each is not NOTHING]
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    return Assessment(
        _either({each.access for each in parts}),
        highest(each.severity for each in parts),
        [grant for each in parts for grant in each.grants],
        tuple(dict.fromkeys(note for each in parts for note in each.notes)),
        tuple(path for each in parts for path in each.explained),
    )
