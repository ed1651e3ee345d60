"""One plan while its lines are being read, and whether they were all there."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from analyzer.model.plan import Plan, Problem, Resource, SideEffect
from analyzer.model.values import Value
from analyzer.providers import facts
from analyzer.providers.naming import kind_of_type
from analyzer.providers.sorts import Trait
from analyzer.readers.text.headers import parts_of
from analyzer.readers.text.links import with_references

_RELEVANT_ONLY: Final[SideEffect] = ("unknown", "the text shows only the drift that bears on the plan")


class Draft:
    """A plan while its lines are being read."""

    def __init__(self, name: str | None) -> None:
        self.plan = Plan(name=name, drift_unchecked=True)
        self.has_start = self.has_end = self.is_cut = self.refreshes_only = self.is_stated = False
        self.has_begun = False
        """Something announces a plan, so a log that ends before it is not complete."""
        self.summary: dict[str, int] | None = None
        self.filtered_drift: list[int] = []
        self.refreshed: dict[str, str] = {}
        """The id of each object that was read, by address."""

    def note_refresh(self, line: str) -> None:
        self.has_begun = True
        self.refreshed[line.rpartition(" [id=")[0].rpartition(": ")[0]] = line.rpartition(" [id=")[2].removesuffix("]")

    def _own_arns(self) -> Iterator[tuple[str, Value]]:
        """Text hides `arn`, but some ids are one. They tell which account is the team's."""
        shown = {each.address: (each.before or {}).get("id") for each in self.plan.changes}
        for address, own in (shown | self.refreshed).items():
            if not (own and ("data." in address or str(own).startswith(("arn:", "https:")))):
                continue
            _, mode, name = parts_of(address)
            kind = kind_of_type(name, "data" if mode == "data" else "managed")
            if not facts(kind).traits.isdisjoint((Trait.CALLER, Trait.ID_HAS_ACCOUNT)):
                yield kind, own

    @property
    def has_content(self) -> bool:
        plan = self.plan
        return bool(self.is_stated or plan.changes or plan.drift or plan.outputs or plan.deferred or plan.invocations)

    def finished(self) -> Plan:
        plan = self.plan
        for index in self.filtered_drift:
            if not self.refreshes_only:
                plan.drift[index] = with_effect(plan.drift[index], _RELEVANT_ONLY)
        plan.changes = with_references(plan.changes)
        plan.unchanged_arns = self._own_arns
        agrees = self.summary is None or self._agrees(self.summary)
        if not agrees:
            plan.problems.append(Problem("warning", "the `Plan:` line counts other changes than the text shows"))
        # Moves, reads and forgotten objects are not counted, so only the first line shows that none is missing.
        framed = self.has_end and (not plan.changes or (self.has_start and self.summary is not None))
        cut = self.is_cut or any(each.is_cut for each in (*plan.changes, *plan.outputs))
        plan.from_text = "whole" if framed and agrees and not cut else "partial"
        plan.partial = plan.partial or plan.errored or bool(plan.deferred) or plan.from_text == "partial"
        return plan

    def _agrees(self, said: dict[str, int]) -> bool:
        changes = self.plan.changes
        actions = Counter(each.action for each in changes)
        kept = sum(each.action == "replace" and any(one == "real" for one, _ in each.side_effects) for each in changes)
        added = actions["create"] + actions["replace"]
        return (
            said.get("add") in (added, added - kept)
            and said.get("change") == actions["update"]
            and said.get("destroy") == actions["delete"] + actions["replace"] - kept
            and said.get("import", 0) == sum(each.imported for each in changes)
            and said.get("forget") in (None, actions["forget"] + kept)
            and said.get("invoke", 0) <= len(self.plan.invocations)
        )


def with_effect(resource: Resource, effect: SideEffect) -> Resource:
    return replace(resource, side_effects=tuple(dict.fromkeys((*resource.side_effects, effect))))
