"""Who gains or loses access through a plan, and how much that matters. Nothing here is redacted yet."""

from msgspec.structs import replace

from analyzer.compare.access import net, unjudged
from analyzer.compare.access.accounts import Accounts
from analyzer.compare.access.hidden import as_far_as_shown
from analyzer.compare.access.holders import Holders
from analyzer.compare.access.model import MOVED, NOTHING, Assessment, combined, direction_of
from analyzer.compare.access.objects import Objects
from analyzer.compare.access.permit_risk import PermitRisk
from analyzer.compare.access.permits import Moved, moved_permits
from analyzer.compare.access.policies import PolicyAccess
from analyzer.compare.access.policy_risk import PolicyRisk
from analyzer.compare.model import Judged
from analyzer.model.plan import Resource
from analyzer.model.report import highest
from analyzer.policy.attached import PolicyChange
from analyzer.policy.compare import Shift
from analyzer.providers import facts
from analyzer.providers.permits import Permits


class Assessor:
    def __init__(self, objects: Objects, planned: list[Judged], accounts: Accounts) -> None:
        self.objects = objects
        self.holders = Holders(self.objects, planned)
        risk = PolicyRisk(accounts, self.holders)
        self.policies, self.permits = PolicyAccess(objects, risk), PermitRisk(accounts, self.holders, risk)

    def assess(self, changes: list[Judged]) -> list[Assessment]:
        """One for each change. They are judged together, since one can give back what another takes."""
        acting = [
            each for each in changes if each.verdict != "noise" and each.resource.action not in ("forget", "read")
        ]
        shifts = net.net_shifts(self.objects, acting)
        gross = [
            (each.resource, moved_permits(self.objects, each))
            for each in acting
            if Permits in facts(each.resource.kind)
        ]
        moved = {
            id(resource): (own, left)
            for (resource, own), left in zip(gross, net.net_permits(self.objects, gross), strict=True)
        }
        found = {}
        for judged in acting:
            parts = [self._of_policy(judged, each, shifts.get(id(each))) for each in judged.policies]
            if id(judged.resource) in moved:
                parts.append(self._of_permits(judged.resource, *moved[id(judged.resource)]))
            if not self.objects.goes_with_its_whole(judged.resource):
                parts.append(unjudged.by_name(judged))
            whole = combined(parts)
            found[id(judged)] = as_far_as_shown(self.objects, judged, whole) if self.objects.plan.from_text else whole
        return [found.get(id(each), NOTHING) for each in changes]

    def _of_policy(self, judged: Judged, change: PolicyChange, remaining: list[Shift] | None) -> Assessment:
        shifts = change.shifts
        if self.objects.goes_with_its_whole(judged.resource) or self.holders.is_detached(judged.resource):
            left = shifts if remaining is None else remaining
            loses = any(each.cell.box.allows for each in left)
            return Assessment("narrows" if loses else None)
        if remaining is None or len(remaining) == len(shifts):
            return self.policies.of(judged, change, shifts)
        return replace(self.policies.of(judged, change, remaining), notes=(MOVED,))

    def _of_permits(self, resource: Resource, gross: Moved, moved: Moved) -> Assessment:
        added = moved.added + [each for each in moved.usual if self.permits.is_high(each)]
        removed = [] if moved.uncertain else moved.removed
        if self.objects.goes_with_its_whole(resource):
            added, removed = [], [each for each in removed if each.allows]
        cancelled = len(moved.added) + len(moved.removed) < len(gross.added) + len(gross.removed)
        if not (added or removed or cancelled or moved.uncertain):
            return NOTHING
        grants = self.permits.grants(added, removed, self.holders.own_name(resource))
        severity = highest(each.severity for each in grants)
        return Assessment(
            "unknown" if moved.uncertain else direction_of(grants),
            highest([severity, "medium"]) if moved.uncertain else severity,
            [((), each) for each in grants],
            (MOVED,) if cancelled else (),
        )
