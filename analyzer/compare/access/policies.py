"""Describe the difference between two policies as grants."""

from typing import Final

from analyzer.compare.access import levels
from analyzer.compare.access.accounts import account_in
from analyzer.compare.access.model import NOTHING, Assessment, Risk, cannot_judge, combined, high, worst
from analyzer.compare.access.objects import Objects
from analyzer.compare.access.policy_risk import PolicyRisk
from analyzer.compare.model import Judged
from analyzer.compare.rebuild import has_placeholder, without_serial
from analyzer.model.plan import Resource
from analyzer.model.report import Access, Condition, Grant, highest
from analyzer.model.values import UNKNOWN, format_path, is_not_shown
from analyzer.model.wording import counted
from analyzer.policy.attached import PolicyChange
from analyzer.policy.compare import Shift, direction
from analyzer.policy.conditions import Test
from analyzer.policy.cover import REST, Cell, sort_key
from analyzer.policy.document import NO_POLICY, OMITTED, Element, Policy
from analyzer.policy.hidden import Hidden
from analyzer.policy.written import Written
from analyzer.providers import facts
from analyzer.providers.sorts import Trait

_KINDS: Final = ("principal", "action", "resource")
_MANY: Final = 8
_UNCHECKED: Final = "its policy is not known until apply, so it could not be checked"
_PARTLY: Final = "part of its policy is not known until apply, so that could not be checked"
_HIDDEN: Final[dict[Hidden | None, str]] = {
    "effect": "the text does not show whether the statement allows or denies; it is listed as if it allows",
    "variables": "the other Version changes the meaning of any `${...}` in the parts that the text does not show",
}

Texts = tuple[str, ...]


class PolicyAccess:
    def __init__(self, objects: Objects, risk: PolicyRisk) -> None:
        self.objects, self.risk = objects, risk
        self._latest = NO_POLICY, Written([])

    def of(self, judged: Judged, change: PolicyChange, shifts: list[Shift]) -> Assessment:
        """`shifts` are those that the rest of the plan does not cancel."""
        resource, comparison = judged.resource, change.comparison
        if comparison is None:
            if self._is_left_to_the_provider(resource, change):
                return NOTHING
            return cannot_judge(_UNCHECKED if change.after is None and not change.fault else None)
        if resource.action == "delete" and Trait.IS_POLICY not in facts(resource.kind).traits:
            # What the policy allowed or protected goes with it.
            return Assessment("narrows") if any(shift.cell.box.allows for shift in shifts) else NOTHING
        shifts = [each for each in shifts if not self._is_default(resource, change, each)]
        grants = [(change.path, self._grant(resource, change, each)) for each in shifts]
        access = direction(shifts) if shifts else None
        severity = highest(grant.severity for _, grant in grants)
        found = Assessment(access, severity, grants, explained=(change.path,) if comparison.shifts else ())
        if change.hidden in _HIDDEN and not comparison.same:
            return _unsure(found, cannot_judge(_HIDDEN[change.hidden]))
        if change.expected:
            return _as_expected(change, shifts, found)
        doubtful = (comparison.access == "unknown" and not comparison.shifts) or _falls_open(resource, change, access)
        return _unsure(found, cannot_judge()) if doubtful else found

    def _is_left_to_the_provider(self, resource: Resource, change: PolicyChange) -> bool:
        """A new queue or key has a computed policy even when the code sets none."""
        if change.text is not UNKNOWN or resource.action == "update" or change.scope.role == "trust":
            return False
        is_policy = Trait.IS_POLICY in facts(resource.kind).traits
        return not (is_policy or resource.dialect.omits_unset or self.objects.sets(resource, str(change.path[0])))

    def _is_default(self, resource: Resource, change: PolicyChange, shift: Shift) -> bool:
        """What a new key, topic or endpoint would allow even if the code gave it no policy."""
        cell = shift.cell
        if resource.action != "create" or not shift.widens or not change.after:
            return False
        if change.scope.role == "endpoint":
            return True
        roots = all(each.endswith(":root") or each == f"AWS:{account_in(each)}" for each in cell.principals)
        if change.scope.role != "kms" or not roots:
            return False
        # KMS refuses a policy that locks out its caller, so a sole administrator is the caller's account.
        managers = {
            entry for box in change.after.boxes if _manages_key(box.actions) for entry in box.principals.entries
        }
        sole = len(managers) == 1 and managers == cell.principals
        if sole and not resource.get("bypass_policy_lockout_safety_check"):
            return not self.risk.accounts.in_plan or not self.risk.accounts.outside(cell.principals)
        return not self.risk.accounts.outside(cell.principals)

    def _grant(self, resource: Resource, change: PolicyChange, shift: Shift) -> Grant:
        cell, box = shift.cell, shift.cell.box
        ours, theirs = (change.after, change.before) if shift.added else (change.before, change.after)
        policy = ours or NO_POLICY
        statement = policy.statements[policy.boxes.index(box)]
        written = Written([statement])
        others = [
            counted(count, f"other {kind}")
            for kind, element, entries in zip(_KINDS, box.elements, cell[1:4], strict=True)
            if not element.negated and (count := len(element.entries) - len(entries))
        ]
        risk = self._risk(resource, change, shift) if shift.widens else None
        principals, not_principals = _entries(cell.principals, box.principals, written)
        actions, not_actions = _entries(cell.actions, box.actions, written)
        resources, not_resources = _entries(cell.resources, box.resources, written)
        if len(actions) > _MANY:
            actions = tuple(map(written.entry, levels.riskiest_first(cell.actions)))
        if risk and risk.outside_accounts:
            principals = tuple(sorted(principals, key=lambda each: account_in(each) not in risk.outside_accounts))
        other_tests = (shift.other_tests or frozenset()) - cell.tests
        return Grant(
            path=format_path(change.path),
            change="added" if shift.added else "removed",
            effect="allow" if box.allows else "deny",
            principals=principals,
            actions=actions,
            resources=resources,
            not_principals=not_principals,
            not_actions=not_actions,
            not_resources=not_resources,
            conditions=_conditions(cell.tests, written),
            other_conditions=_conditions(other_tests, self._written(theirs or NO_POLICY)),
            statement=statement.get("Sid") or None,
            unchanged=", ".join(others) or None,
            warnings=risk.warnings if risk else (),
            severity=risk.severity if risk else None,
            outside_accounts=risk.outside_accounts if risk else (),
            holders=self._holders(resource) if change.scope.role == "identity" else (),
            possible=not shift.confirmed,
        )

    def _written(self, policy: Policy) -> Written:
        """One grant after another asks about the same policy."""
        if self._latest[0] is not policy:
            self._latest = policy, Written(policy.statements)
        return self._latest[1]

    def _holders(self, resource: Resource) -> Texts:
        return tuple(sorted(map(str, self.risk.holders.of(resource))))

    def _risk(self, resource: Resource, change: PolicyChange, shift: Shift) -> Risk:
        cell = shift.cell
        if not cell.box.allows:
            lifted = high("Deny removed" if shift.other_tests is None else "Deny narrowed")
            # The Deny may still be there, in a part that is not known yet.
            return lifted.at_most("medium") if change.expected and change.has_placeholders else lifted
        risk = self.risk.of_allow(resource, change.scope.role, cell)
        if shift.other_tests and {test.key for test in shift.other_tests} - {test.key for test in cell.tests}:
            return worst([risk, Risk("medium", ("condition removed",))])
        return risk


def _manages_key(actions: Element) -> bool:
    return levels.includes(actions, ("kms:putkeypolicy",))


def _falls_open(resource: Resource, change: PolicyChange, access: Access | None) -> bool:
    """Whether having no policy means a default one, so that the statements alone do not tell the direction."""
    role = change.scope.role
    if change.after is NO_POLICY and change.before is not NO_POLICY:
        return role in ("endpoint", "session") or Trait.FALLS_OPEN in facts(resource.kind).traits
    return change.before is NO_POLICY and resource.action == "update" and role == "endpoint" and bool(access)


def _unsure(found: Assessment, doubt: Assessment) -> Assessment:
    both = combined([found, doubt])
    return Assessment("unknown", both.severity, both.grants, both.notes, both.explained)


def _as_expected(change: PolicyChange, shifts: list[Shift], found: Assessment) -> Assessment:
    """A rebuilt document can show a gain, but cannot prove that there is none."""
    doubt = cannot_judge(severity="low") if change.complete else cannot_judge(_PARTLY)
    is_new = change.before is NO_POLICY
    if any(each.widens and each.added and (is_new or not _has_placeholder(each.cell)) for each in shifts):
        return combined([found, doubt])
    if any(each.widens for each in shifts) and not change.has_placeholders:
        return combined([found, doubt])
    return found if is_new and change.complete else _unsure(found, doubt)


def _has_placeholder(cell: Cell) -> bool:
    return any(map(has_placeholder, cell.principals.union(cell.resources, *(each.values for each in cell.tests))))


def _entries(entries: frozenset[str], element: Element, written: Written) -> tuple[Texts, Texts]:
    """What is meant, and what is left out where all else is. Wildcards come first."""
    meant = element.entries if REST in entries else entries
    texts = {without_serial(written.entry(each)) for each in meant - {OMITTED}}
    listed = tuple(sorted(texts, key=lambda each: (each != "*", each)))
    return ((), listed) if REST in entries else (listed, ())


def _conditions(tests: frozenset[Test], written: Written) -> tuple[Condition, ...]:
    found = (written.condition(each) for each in sorted(tests, key=sort_key) if not is_not_shown(each.key))
    return tuple(
        Condition(operator=each.operator, key=each.key, values=tuple(map(without_serial, each.values)))
        for each in found
    )
