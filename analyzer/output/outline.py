"""Sort a report into what a reviewer reads, most dangerous first, with each repeated thing said once."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from analyzer.model.report import (
    DESTRUCTIVE,
    Attribute,
    Change,
    Cure,
    Notice,
    Report,
    Stack,
)
from analyzer.model.wording import counted
from analyzer.output.findings import harmless_causes, ranked_findings
from analyzer.output.renames import Renames
from analyzer.output.reverts import Reverts

_MANY = 10
_RISKY = ("medium", "high")
_FOLDED_IF_MANY: dict[str, tuple[str, Callable[[Change], bool]]] = {
    "dataless": (
        "destroys",
        lambda change: change.holds_no_data and change.action == "delete" and not change.may_widen,
    ),
    "new access": ("access", lambda change: change.action == "create" and change.risk == "medium"),
    "creates": ("changes", lambda change: change.action == "create"),
}
DESTROYS = ("destroys", "dataless")
ACCESS = ("access", "new access")
PLANNED = (*DESTROYS, *ACCESS, "changes", "creates")
"""The sections with this change's real changes."""


class Changes(Struct, gc=False):
    """One change, and every place where it happens."""

    change: Change
    places: list[tuple[str, Change]]


class Story(Struct, gc=False):
    outside_accounts: tuple[str, ...]
    groups: list[Changes]

    @property
    def count(self) -> int:
        return sum(len(each.places) for each in self.groups)

    @property
    def has_headline(self) -> bool:
        return bool(self.outside_accounts) and (len(self.groups) > 1 or self.count > 1)


class Outline:
    def __init__(self, report: Report, *, verbose: bool = False) -> None:
        self.report = report
        self.several = len(report.stacks) > 1
        self.compared = any(stack.baseline for stack in report.stacks)
        self.renames = Renames(report)
        self.incomplete = [stack for stack in report.stacks if stack.errored or stack.partial]
        self.notices: list[tuple[str, Notice]] = [
            (stack.name, each) for stack in report.stacks for each in stack.notices
        ]
        sections: dict[str, dict[Hashable, Changes]] = {}
        self.told_elsewhere = Counter[str]()
        for stack in report.stacks:
            reverts = Reverts(stack)
            for changes, where in ((stack.changes, "change"), (stack.outputs, "output"), (stack.drift, "drift")):
                for listed in changes:
                    each, section = reverts.told(listed), _section(listed, where)
                    if id(listed) in self.renames.created and not verbose:
                        continue
                    if each is None:
                        self.told_elsewhere[section] += 1
                        continue
                    key = _signature(each, verbose)
                    groups = sections.get(section) or sections.setdefault(section, {})
                    (groups.get(key) or groups.setdefault(key, Changes(each, []))).places.append((stack.name, each))
        self.sections = {name: sorted(groups.values(), key=_danger) for name, groups in sections.items()}
        if not verbose:
            self._fold_if_many()
        ranked = ranked_findings(report)
        heeded = [each for each in ranked if not each.finding.muted]
        self.hazards = [each for each in heeded if each.finding.kind == "hazard" and not each.finding.existing]
        causes = [each for each in heeded if each.finding.kind == "cause" and not each.finding.existing]
        harmless = harmless_causes(report) if causes else set()
        self.minor_causes = [each for each in causes if all(id(one) in harmless for _, one in each.places)]
        self.causes = [each for each in causes if not all(id(one) in harmless for _, one in each.places)]
        self.old_findings = [each for each in heeded if each.finding.existing]
        self.muted_hazards = [each for each in ranked if each.finding.kind == "hazard" and each.finding.muted]

    def __getitem__(self, section: str) -> list[Changes]:
        return self.sections.get(section, [])

    @cached_property
    def stories(self) -> list[Story]:
        """The access section, with what one outside account gains through several changes told once."""
        found: dict[Hashable, Story] = {}
        for group in self["access"]:
            accounts = tuple(sorted({each for grant in group.change.grants for each in grant.outside_accounts}))
            found.setdefault(accounts or id(group), Story(accounts, [])).groups.append(group)
        return list(found.values())

    def _fold_if_many(self) -> None:
        """A first plan or a teardown has too much of what matters least."""
        for name, (source, belongs) in _FOLDED_IF_MANY.items():
            groups = [each for each in self[source] if belongs(each.change)]
            size = sum(len(each.places) for each in groups) if source == "destroys" else len(groups)
            if size > _MANY:
                self.sections[name] = groups
                self.sections[source] = [each for each in self[source] if not belongs(each.change)]

    @cached_property
    def low_risk(self) -> list[Changes]:
        groups = (
            group for name in ("destroys", "changes", "creates") for group in self[name] if group.change.risk == "low"
        )
        return [group for group in groups if any(each.widens for each in group.change.grants)]

    @cached_property
    def unjudged_types(self) -> list[str]:
        return sorted({each for stack in self.report.stacks for each in stack.unjudged_types})

    def count(self, *sections: str) -> int:
        listed = sum(len(group.places) for section in sections for group in self[section])
        return listed + sum(self.told_elsewhere[each] for each in sections)

    def where(self, stack: str, address: str) -> str:
        """An address for people, with the stack if there are several."""
        address = short_address(address)
        return f"{stack}: {address}" if self.several else address

    @property
    def title(self) -> str:
        stacks = self.report.stacks
        if self.several:
            return counted(len(stacks), "stack")
        return stacks[0].name if stacks else "no stacks"

    @cached_property
    def cures(self) -> list[tuple[str, Cure]]:
        return [(stack.name, each) for stack in self.report.stacks if stack.baseline for each in stack.baseline.cures]

    @property
    def troubled(self) -> list[Stack]:
        """The incomplete stacks, but for those with no plan whose own error says why."""
        explained = {name for name, each in self.notices if each.kind == "error"}
        return [each for each in self.incomplete if each.tool != "unknown" or each.name not in explained]

    @property
    def is_alarming(self) -> bool:
        """Every deployment replaces something that holds no data, such as a task definition."""
        destroys = (group.change for section in DESTROYS for group in self[section])
        lasting = any(each.action != "replace" or each.destroys_data or each.risk in _RISKY for each in destroys)
        return bool(self.incomplete or lasting or self.told_elsewhere["destroys"] or self.count(*ACCESS))

    @property
    def own_sections(self) -> set[str]:
        """Those that hold something which the baseline does not."""
        return {each for each in self.sections if not each.startswith("old ")}

    @property
    def is_quiet(self) -> bool:
        """Whether the plans hold nothing at all for a reviewer."""
        said = any(notice.kind != "note" for _, notice in self.notices)
        return not (self.incomplete or said or self.hazards or self.sections.keys() - {"drift noise", "reads"})


def short_address(address: str) -> str:
    """A Pulumi URN goes without its stack and project."""
    return address.split("::", 2)[-1] if address.startswith("urn:pulumi:") else address


def trouble_of(stack: Stack) -> str:
    if stack.tool == "unknown":
        return "no plan could be read"
    if stack.from_text == "partial" and not stack.errored:
        return "the text is only part of a plan, so changes may be missing"
    return (
        "the plan failed, so changes may be missing"
        if stack.errored
        else "the plan is partial (targeted or deferred), so changes may be missing"
    )


def _section(change: Change, where: str) -> str:
    if change.verdict == "noise" and where == "drift":
        return "drift noise"
    if change.verdict == "noise":
        return "old noise" if change.is_existing else "noise"
    if change.muted is not None:
        return "muted"
    if change.is_existing and change.action != "read":
        return _old_section(change, where)
    if where != "change":
        return "drift" if where == "drift" else "outputs"
    if change.action in DESTRUCTIVE:
        return "destroys"
    if change.action == "read":
        return "reads"
    return "access" if change.risk in _RISKY else "changes"


def _old_section(change: Change, where: str) -> str:
    if where == "drift":
        return "old risky drift" if change.risk == "high" else "old drift"
    is_dangerous = where == "change" and (change.action in DESTRUCTIVE or change.risk == "high")
    return "old dangers" if is_dangerous else "old changes"


def _signature(change: Change, verbose: bool) -> Hashable:
    if change.verdict == "noise":
        return frozenset([rule for each in change.attributes for rule in each.rules])
    # What merely follows, such as each resource's own new ARN, does not make it another change.
    shown = tuple(
        [
            each.path if each.incidental and not verbose else _as_shown(each)
            for each in change.attributes
            if each.verdict != "noise"
        ]
    )
    return (
        change.action,
        change.verdict,
        change.access,
        change.severity,
        shown,
        change.grants,
        change.notes,
        change.fate,
        change.muted,
        change.moved_from,
        change.imported,
        change.create_first,
        change.deposed,
        change.origin,
        change.holds_no_data,
    )


def _as_shown(attribute: Attribute) -> Attribute:
    return replace(attribute, within=None, basis=None) if attribute.within or attribute.basis else attribute


def turns_off(change: Change) -> list[str]:
    return list(dict.fromkeys([each.turns_off for each in change.attributes if each.turns_off]))


def _danger(group: Changes) -> tuple[int, bool, bool, bool, bool, bool]:
    change = group.change
    risk = {"high": 0, "medium": 1}.get(change.risk or "", 2)
    return (
        risk,
        not turns_off(change),
        not change.destroys_data,
        change.fate == "reverted",
        change.verdict != "real",
        change.action == "create",
    )
