"""Cancel what one change gives against what another takes away from the same object."""

from collections.abc import Hashable, Iterable

from analyzer.compare.access.containment import uncovered
from analyzer.compare.access.objects import Objects, place
from analyzer.compare.access.permits import Moved
from analyzer.compare.model import Judged
from analyzer.model.plan import Resource
from analyzer.model.values import Object
from analyzer.policy.attached import PolicyChange
from analyzer.policy.compare import Shift, compare_policies
from analyzer.policy.document import NO_POLICY, Policy
from analyzer.providers import facts
from analyzer.providers.permits import Permit, Permits


def net_shifts(objects: Objects, changes: list[Judged]) -> dict[int, list[Shift]]:
    """What remains of a policy's shifts, by the id of each change of policy that loses any."""
    shifting = [(each, change) for each in changes for change in each.policies if change.shifts]
    if not any(not shift.added for _, change in shifting for shift in change.shifts):
        return {}
    groups: dict[Hashable, list[PolicyChange]] = {}
    for judged, change in shifting:
        resource = judged.resource
        subject = objects.subject(resource, resource.before if change.after is NO_POLICY else resource.after)
        if subject is not None and change.complete:
            groups.setdefault((subject, change.scope.role), []).append(change)
    remaining: dict[int, list[Shift]] = {}
    for group in (each for each in groups.values() if len(each) > 1):
        before, after = _merged(each.before for each in group), _merged(each.after for each in group)
        together = compare_policies(before, after, group[0].scope, in_detail=False)
        if together.same or together.shifts:
            left = {(shift.added, shift.cell.box) for shift in together.shifts}
            remaining |= {
                id(one): [each for each in one.shifts if (each.added, each.cell.box) in left] for one in group
            }
    return remaining


def _merged(policies: Iterable[Policy | None]) -> Policy:
    return Policy({}, [], [box for each in policies for box in (each or NO_POLICY).boxes])


def net_permits(objects: Objects, moved: list[tuple[Resource, Moved]]) -> list[Moved]:
    if not any(each.removed for _, each in moved) or not any(each.added or each.guards for _, each in moved):
        return [each for _, each in moved]
    gains = [_Side(objects, resource, resource.after, each.added) for resource, each in moved]
    losses = [_Side(objects, resource, resource.before, each.removed) for resource, each in moved]
    guards = [_Side(objects, resource, resource.after, each.guards) for resource, each in moved if each.guards]
    _part_by_place(gains + losses + guards)
    added = _remaining(gains, [side for side, (_, each) in zip(losses, moved, strict=True) if not each.uncertain])
    removed = _remaining(losses, gains + guards)
    return [each._replace(added=new, removed=old) for (_, each), new, old in zip(moved, added, removed, strict=True)]


class _Side:
    """Permits in the form that they would have had if the object itself stated them."""

    def __init__(self, objects: Objects, resource: Resource, values: Object | None, permits: list[Permit]) -> None:
        self.permits = permits
        self.subject: Hashable | None = None
        self.plain: list[Permit] = []
        self.place = place(values) if permits else None
        if permits:
            pool = next((each.pool for each in facts(resource.kind).all(Permits) if each.pool), None)
            self.subject = (
                (pool(resource.kind), objects.provider(resource, values)) if pool else objects.subject(resource, values)
            )
            own = set() if pool else {handle for _, handle in objects.links(resource, values)}
            self.plain = [_without(each, own) for each in permits]


def _part_by_place(sides: list[_Side]) -> None:
    """Namesakes in two projects or resource groups are two objects."""
    places: dict[Hashable, set[str]] = {}
    for side in sides:
        if side.subject is not None and side.place:
            places.setdefault(side.subject, set()).add(side.place)
    for side in sides:
        if len(places.get(side.subject, ())) > 1:
            side.subject = side.subject, side.place


def _without(permit: Permit, own: set[str]) -> Permit:
    principal = "" if permit.principal in own and not permit.traffic else permit.principal
    return permit._replace(principal=principal, resource="" if permit.resource in own else permit.resource)


def _remaining(ours: list[_Side], theirs: list[_Side]) -> list[list[Permit]]:
    own, others = _by_subject(ours), _by_subject(theirs)
    left = {subject: set(uncovered(own[subject], others[subject])) for subject in own.keys() & others.keys()}
    return [
        [
            permit
            for permit, plain in zip(side.permits, side.plain, strict=True)
            if side.subject not in left or plain in left[side.subject] or plain.is_uncertain
        ]
        for side in ours
    ]


def _by_subject(sides: list[_Side]) -> dict[Hashable, list[Permit]]:
    found: dict[Hashable, list[Permit]] = {}
    for side in sides:
        if side.subject is not None:
            found.setdefault(side.subject, []).extend(side.plain)
    return found
