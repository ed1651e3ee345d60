"""Decide whether two policies mean the same, and if not, which way access moves."""

from typing import Final

from msgspec import Struct

from analyzer.model.report import Access
from analyzer.policy.conditions import Test
from analyzer.policy.cover import Cell, Cover, TooHardError
from analyzer.policy.document import OMITTED, Box, Policy, Scope, first_defect
from analyzer.policy.witness import Budget, has_witness

_MAX_WITNESS_SEARCHES: Final = 200


class Shift(Struct, frozen=True, gc=False):
    """A cell that only one side has."""

    cell: Cell
    added: bool
    confirmed: bool
    other_tests: frozenset[Test] | None
    """The tests under which the other side has the same principals, actions and resources."""

    @property
    def widens(self) -> bool:
        return self.added == self.cell.box.allows


class Comparison(Struct, frozen=True, gc=False):
    same: bool
    access: Access | None = None
    shifts: list[Shift] = []
    doubt: str | None = None
    """Why sameness could not be proven although no shift is known."""


SAME: Final = Comparison(True)


def compare_policies(before: Policy, after: Policy, scope: Scope, *, in_detail: bool = True) -> Comparison:
    """Two documents are the same when they deny the same requests and allow the same of the rest.

    Without detail, a shift is only its cell and its side.
    """
    if before.boxes == after.boxes and before.defects == after.defects:
        return SAME
    old, new = dict.fromkeys(before.boxes), dict.fromkeys(after.boxes)
    try:
        shifts = _shifts(new, old, scope, in_detail, added=True) + _shifts(old, new, scope, in_detail, added=False)
    except TooHardError:
        return Comparison(False, "unknown", doubt="the policies are too intricate to compare")
    if shifts:
        return Comparison(False, direction(shifts), shifts)
    changed = old.keys() ^ new.keys()
    if defects := before.defects ^ after.defects:
        return Comparison(False, "unknown", doubt=f"on one side, {first_defect(defects).template}")
    if any(box.principals.negated for box in changed):
        return Comparison(False, "unknown", doubt="a statement with NotPrincipal differs")
    if _inert(old, scope) != _inert(new, scope):
        return Comparison(False, doubt="a statement without Resource differs; KMS stores it but ignores it")
    return SAME


def _inert(boxes: dict[Box, None], scope: Scope) -> set[Box]:
    return {box for box in boxes if OMITTED in box.resources.entries} if scope.role == "kms" else set()


def _shifts(
    ours: dict[Box, None], theirs: dict[Box, None], scope: Scope, in_detail: bool, *, added: bool
) -> list[Shift]:
    inert = _inert(ours, scope)
    shifts: list[Shift] = []
    budget = Budget()
    for allows in (True, False):
        lone = [box for box in ours if box.allows == allows and box not in theirs and box not in inert]
        if not lone:
            continue
        # An Allow under a Deny of its own document grants nothing. A Deny counts even with no Allow
        # under it, because it also overrides other policies.
        rivals = [box for box in theirs if box.allows == allows] + [box for box in ours if allows and not box.allows]
        cover = Cover(rivals)
        for box in lone:
            for cell in cover.uncovered(box):
                if not in_detail:
                    shifts.append(Shift(cell, added, False, None))
                    continue
                confirmed = len(shifts) < _MAX_WITNESS_SEARCHES and has_witness(cell, rivals, budget)
                others = [each.tests for each in cover.over(cell) if each.allows == allows] if cover.tests_on else []
                closest = min(others, key=lambda tests: len(tests ^ cell.tests), default=None)
                shifts.append(Shift(cell, added, confirmed, closest))
    return shifts


def direction(shifts: list[Shift]) -> Access:
    """A direction is named only when the opposite one is proven empty."""
    ups = [shift for shift in shifts if shift.widens]
    if len(ups) == len(shifts):
        return "widens"
    if not ups:
        return "narrows"
    return "both" if any(shift.confirmed for shift in ups) else "unknown"
