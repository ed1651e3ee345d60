"""What stands behind the parts of a change that a report does not spell out. It is never published."""

from collections.abc import Hashable, Iterable
from typing import Final

from msgspec import Struct

from analyzer.compare.access.model import Assessment
from analyzer.compare.model import Difference, Judged
from analyzer.model.graph import Graph
from analyzer.model.plan import Resource
from analyzer.model.report import Attribute, Change, Grant
from analyzer.model.values import ABSENT, SENSITIVE, UNKNOWN, Gap, Value, identity, leaves, names_in
from analyzer.policy.attached import PolicyChange
from analyzer.policy.cover import sort_key


class Seals(Struct, gc=False):
    """For comparing two raw plans. A part that the plan itself withholds has none."""

    resource: Resource | None = None
    graph: Graph | None = None
    values: dict[Attribute, Hashable] = {}
    """What is planned, where that is masked or shown only as changed lines."""
    object: Hashable | None = None
    grants: Hashable | None = None

    def inputs_of(self, name: str | int) -> set[str]:
        """What the plan says that a top-level attribute is computed from."""
        return self.graph.inputs_of(self.resource, name) if self.graph and self.resource else set()


NO_SEALS: Final = Seals()
Sealed = dict[int, Seals]
"""By the id of each change of a raw plan."""

_MASKED = SENSITIVE[:-1]


def is_masked(attribute: Attribute) -> bool:
    """Whether anything that says what the attribute will be is hidden."""
    shown = attribute.after or attribute.before or ""
    return attribute.sensitive or _MASKED in "".join([attribute.path, shown, *attribute.lines])


def has_masked_object(change: Change) -> bool:
    return _MASKED in change.address or _MASKED in (change.object_id or "")


def is_masked_grant(grant: Grant) -> bool:
    return _MASKED in str(grant)


def seals_of(
    change: Change, judged: Judged, access: Assessment, shown: Iterable[tuple[Attribute, Difference]], graph: Graph
) -> Seals:
    behind: dict[Attribute, list[bytes | None]] = {}
    for attribute, difference in shown:
        if attribute.verdict != "noise" and (attribute.lines or is_masked(attribute)):
            behind.setdefault(attribute, []).append(_planned(difference))
    seals = Seals(judged.resource, graph)
    seals.values = {key: tuple(sorted(filter(None, parts))) for key, parts in behind.items() if all(parts)}
    if has_masked_object(change):
        before = judged.resource.before or {}
        seals.object = identity([judged.resource.address, before.get("id"), before.get("arn")])
    if any(map(is_masked_grant, change.grants)):
        seals.grants = frozenset(grant for _, grant in access.grants)
    return seals


def shifts_in(change: PolicyChange) -> list[Value]:
    """What a policy edit does, whatever the order of either side."""
    return sorted(
        [
            each.added,
            each.cell.box.allows,
            *map(sorted, each.cell[1:4]),
            sorted(map(str, map(sort_key, each.cell.tests))),
        ]
        for each in change.shifts
    )


def _planned(difference: Difference) -> bytes | None:
    if difference.policy and (shifts := shifts_in(difference.policy)) and not difference.policy.expected:
        return identity(shifts)
    value = difference.before if difference.after is ABSENT else difference.after
    if any(type(leaf) is Gap and leaf is not UNKNOWN for _, leaf in leaves(value)):
        return None
    return identity([names_in(difference.path), difference.after is ABSENT, value])
