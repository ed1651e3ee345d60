"""What may be said of access when the plan is text, which hides the parts that did not change."""

from functools import cache
from typing import Final

from msgspec.structs import replace

from analyzer.compare.access.containment import uncovered
from analyzer.compare.access.model import Assessment, cannot_judge, combined
from analyzer.compare.access.objects import Objects, is_made_elsewhere
from analyzer.compare.access.permits import planned_values
from analyzer.compare.model import Difference, Judged
from analyzer.model.names import spellings
from analyzer.model.plan import Resource
from analyzer.model.report import highest
from analyzer.model.values import ABSENT, NOT_SHOWN, UNKNOWN, Object, Value, has_gap, hides_entries, is_blank, names_in
from analyzer.policy.attached import policies_in, policy_attributes
from analyzer.providers import facts
from analyzer.providers.openings import Admits
from analyzer.providers.permits import Permit, Permits, Reads, is_uncertain

_HIDDEN: Final = "what this does to access depends on parts that the text does not show"
_MAY_BE_SET: Final = "the text does not show whether the code sets its policy; the source or the JSON would"


def as_far_as_shown(objects: Objects, judged: Judged, found: Assessment) -> Assessment:
    resource = judged.resource
    is_new = resource.action in ("create", "replace")
    if _rests_on_hidden_parts(objects, judged, found) or (is_new and _is_new_with_hidden_parts(resource)):
        if found.access not in ("widens", "both"):
            found = replace(found, access="unknown", notes=(*found.notes, _HIDDEN))
        return replace(found, severity=highest([found.severity, "medium"]), may_be_worse=found.severity != "high")
    if is_new and found.severity in (None, "low") and _may_set_a_policy(objects, judged):
        return combined([found, cannot_judge(_MAY_BE_SET)])
    if found.access == "narrows" and (resource.action != "delete" or resource.is_cut):
        # What seems lost may still be given by a part that is hidden.
        return replace(found, access=None)
    if found.severity not in ("low", "medium"):
        return found
    # A policy can be hidden in part, or put off, or lie in an unchanged resource that the text leaves out.
    in_policy = any(
        each.hidden or (each.text is UNKNOWN and resource.before) or each.expected for each in judged.policies
    )
    is_unread = found.access == "unknown" or any(each.also for each in facts(resource.kind).all(Permits))
    return replace(found, may_be_worse=True) if in_policy or (is_unread and found.severity == "medium") else found


def _may_set_a_policy(objects: Objects, judged: Judged) -> bool:
    """The policy of a new queue reads the same whether the provider sets it, or the code from another change."""
    unknown = (str(each.path[0]) for each in judged.policies if each.text is UNKNOWN)
    has_others = len(objects.plan.changes) > 1
    return has_others and any(objects.sets(judged.resource, each) is None for each in unknown)


def _is_new_with_hidden_parts(resource: Resource) -> bool:
    """An unknown list may be a default that admits everyone, and a guardrail that exists already may also allow."""
    for path, source in facts(resource.kind).on_paths(Permits):
        opens_by_default = isinstance(source, Admits) and source.open_if_empty
        permits = source.permits(resource.values, path) if opens_by_default or source.also else ()
        if any(each.principal == UNKNOWN.label if opens_by_default else _is_old_guardrail(each) for each in permits):
            return True
    return False


def _is_old_guardrail(permit: Permit) -> bool:
    return bool(permit.attached and permit.attached.sort == "guardrail" and not is_uncertain(permit.attached.name))


def _rests_on_hidden_parts(objects: Objects, judged: Judged, found: Assessment) -> bool:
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
        and not (each.incidental or each.policy or (is_blank(each.before) and is_blank(each.after)))
        and not (found.grants and _is_whole_rule(each))
    ]
    touched = {id(own): own for each in edits for own in _sources_of(resource.kind, each.path[0])}
    if not touched:
        return False
    after = planned_values(objects, judged, [source for _, source in sources]) or {}
    for assume_unknown in (False, True):
        reading = _Reading(resource.before, after, assume_unknown=assume_unknown)
        if any(reading.may_miss(source, path, edits) for path, source in touched.values()):
            return True
        if not reading.has_asked_for_hidden:
            break
    return False


@cache
def _sources_of(kind: str, attribute: str) -> list[tuple[str, Permits]]:
    """Those that may read a top-level attribute."""
    return [
        (path, source)
        for path, source in facts(kind).on_paths(Permits)
        if not path or attribute in [each.removeprefix(".").partition(".")[0] for each in (path, *source.mentions())]
    ]


def _is_whole_rule(edit: Difference) -> bool:
    """A block that comes or goes is shown in full."""
    rule = edit.after if edit.before is ABSENT else edit.before
    return ABSENT in (edit.before, edit.after) and type(rule) is dict and not has_gap(rule)


class _Reading:
    """Both sides of a resource with the hidden attributes taken as unset, or as unknown. Either can hide a gain."""

    def __init__(self, before: Object, after: Object, *, assume_unknown: bool) -> None:
        self.assume_unknown = assume_unknown
        self.sides = self._watched(before), self._watched(after)
        self.asked: set[object] = set()
        self.asked_for_hidden = self.has_asked_for_hidden = False
        """By the latest source, and by any."""

    def _watched(self, value: Value) -> Value:
        if type(value) is list:
            return [self._watched(each) for each in value]
        if type(value) is not dict:
            return value
        return _Watched({key: self._watched(each) for key, each in value.items()}, self, is_open=hides_entries(value))

    def may_miss(self, source: Permits, path: str, edits: list[Difference]) -> bool:
        """Whether the permits of one source rest both on something that changes and on something that is hidden."""
        self.asked, self.asked_for_hidden = set(), False
        old, new = (dict.fromkeys(source.permits(side, path)) for side in self.sides)
        self.has_asked_for_hidden |= self.asked_for_hidden
        read = [each for each in edits if self.asked.issuperset(names_in((each.document or each).path))]
        documents = [each.document for each in read if each.document and NOT_SHOWN in each.document.after]
        if any(old != new or "polic" in str(each.path[-1]) for each in documents):
            return True
        if not isinstance(source, Reads):
            return self.asked_for_hidden and _gains(old, new)
        # A function may take a hidden Deny for an Allow, or give up early.
        return self.asked_for_hidden and (old != new or bool(read and not path))


def _gains(old: dict[Permit, None], new: dict[Permit, None]) -> bool:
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
        may_be_hidden = self.is_open and set(self).isdisjoint(spellings(str(key)))
        self.reading.asked_for_hidden |= may_be_hidden
        return may_be_hidden and self.reading.assume_unknown

    def __missing__(self, key: str) -> Value:
        return UNKNOWN
