"""Whether an edit could open something together with the attributes that a text plan hides."""

from collections.abc import Container, Iterator
from functools import cache
from typing import Final

from analyzer.compare.access.containment import uncovered
from analyzer.compare.access.model import Assessment
from analyzer.compare.access.objects import Objects, is_made_elsewhere
from analyzer.compare.access.permits import planned_values
from analyzer.compare.model import Difference, Judged
from analyzer.model.names import spellings
from analyzer.model.values import (
    ABSENT,
    NOT_SHOWN,
    OTHERS,
    UNKNOWN,
    Object,
    Value,
    has_gap,
    hides_entries,
    names_in,
    not_shown,
)
from analyzer.policy.attached import policies_in, policy_attributes
from analyzer.providers import facts
from analyzer.providers.permits import Permit, Permits, Reads

_REMARKS: Final = ("description", "tags", "tags_all", "timeouts")
"""No function that reads a whole type looks at these."""
_Permits = dict[Permit, None]


def rests_on_hidden_parts(objects: Objects, judged: Judged, found: Assessment) -> bool:
    resource = judged.resource
    sources = facts(resource.kind).on_paths(Permits)
    if not (resource.before and resource.after and (sources or policy_attributes(resource.kind))):
        return False
    hides_rules = hides_entries(resource.after) and (sources or not any(policies_in(resource, resource.after)))
    if hides_rules and (is_made_elsewhere(resource) or objects.leaves_its_whole(resource)):
        return True
    edits = [
        each
        for each in judged.differences
        if each.verdict != "noise"
        and not (each.incidental or each.policy or each.is_blank)
        and not (found.grants and _is_whole_rule(each))
    ]
    touched = {id(own): own for each in edits for own in _sources_of(resource.kind, each.path[0])}
    if not touched:
        return False
    after = planned_values(objects, judged, [source for _, source in sources]) or {}
    reading = _Reading(resource.before, after)
    one_by_one = any(_is_asked_for(resource.kind, each.path[0]) for each in edits)
    return any(
        reading.may_miss(source, path, edits, *permits)
        for path, source in touched.values()
        for permits in reading.guesses(source, path, one_by_one=one_by_one)
    )


@cache
def _is_asked_for(kind: str, attribute: str) -> bool:
    """Under any guess, with all else hidden. Guessing one by one is slow, and most edits are of no concern to it."""
    alone: Object = {attribute: UNKNOWN, OTHERS: not_shown()}
    reading = _Reading(alone, alone)
    guesses = (
        each for path, source in _sources_of(kind, attribute) for each in reading.guesses(source, path, one_by_one=True)
    )
    return any(attribute in reading.asked for _ in guesses)


@cache
def _sources_of(kind: str, attribute: str) -> list[tuple[str, Permits]]:
    """Those that may read a top-level attribute."""
    return [
        (path, source)
        for path, source in facts(kind).on_paths(Permits)
        if (not path and attribute not in _REMARKS)
        or attribute in [each.removeprefix(".").partition(".")[0] for each in (path, *source.mentions())]
    ]


def _is_whole_rule(edit: Difference) -> bool:
    """A block that comes or goes is shown in full."""
    rule = edit.after if edit.before is ABSENT else edit.before
    return ABSENT in (edit.before, edit.after) and type(rule) is dict and not has_gap(rule)


class _Reading:
    """Both sides of a resource, with each hidden attribute taken as unset or as unknown. Either can hide a gain."""

    def __init__(self, before: Object, after: Object) -> None:
        self.sides = self._watched(before), self._watched(after)
        self.unset: Container[str] | None = None
        """The hidden keys that are not taken as unknown, or None for all of them."""
        self.asked: set[object] = set()
        self.asked_hidden: set[str] = set()

    def _watched(self, value: Value) -> Value:
        if type(value) is list:
            return [self._watched(each) for each in value]
        if type(value) is not dict:
            return value
        return _Watched({key: self._watched(each) for key, each in value.items()}, self, is_open=hides_entries(value))

    def guesses(self, source: Permits, path: str, *, one_by_one: bool) -> Iterator[tuple[_Permits, _Permits]]:
        """The old and new permits of one source, under each guess at what is hidden."""
        yield self._permits(source, path, None)
        if self.asked_hidden:
            yield self._permits(source, path, ())
        # One that is unknown can end the reading early, as `egress` does, or stand in for the one that changes.
        if one_by_one:
            yield from (self._permits(source, path, spellings(each)) for each in self.asked_hidden)

    def _permits(self, source: Permits, path: str, unset: Container[str] | None) -> tuple[_Permits, _Permits]:
        # Blocks that trade a value differ in nothing but what is hidden beside it.
        self.asked, self.asked_hidden, self.unset = {OTHERS}, set(), unset
        old, new = (dict.fromkeys(source.permits(side, path)) for side in self.sides)
        return old, new

    def may_miss(self, source: Permits, path: str, edits: list[Difference], old: _Permits, new: _Permits) -> bool:
        """Whether the latest guess rests both on something that changes and on something that is hidden."""
        read = [each for each in edits if self.asked.issuperset(names_in((each.document or each).path))]
        documents = [each.document for each in read if each.document and NOT_SHOWN in each.document.after]
        if any(old != new or "polic" in str(each.path[-1]) for each in documents):
            return True
        if not isinstance(source, Reads):
            return bool(self.asked_hidden) and _gains(old, new)
        # A function may take a hidden Deny for an Allow, or give up early.
        return bool(self.asked_hidden) and (old != new or bool(read and not path))


def _gains(old: _Permits, new: _Permits) -> bool:
    return any(each.allows for each in uncovered(new, old)) or not all(each.allows for each in uncovered(old, new))


class _Watched(dict[str, Value]):
    """Tells its reading which keys are asked for."""

    def __init__(self, entries: Object, reading: _Reading, *, is_open: bool) -> None:
        super().__init__(entries)
        self.reading, self.is_open = reading, is_open

    def __contains__(self, key: object) -> bool:
        if super().__contains__(key):
            self.reading.asked.add(key)
            return True
        if not (self.is_open and set(self).isdisjoint(spellings(str(key)))):
            return False
        self.reading.asked_hidden.add(str(key))
        return self.reading.unset is not None and key not in self.reading.unset

    def __missing__(self, key: str) -> Value:
        return UNKNOWN
