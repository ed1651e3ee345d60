"""The first thing that a reviewer reads: the tool's own counts, and a line for each module or stack."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Final, NamedTuple

from analyzer.model.names import without_keys
from analyzer.model.regex import regex
from analyzer.model.report import Attribute, Change, Report, Stack, Tool
from analyzer.model.wording import counted
from analyzer.output import describe
from analyzer.output.findings import finding_key
from analyzer.output.outline import Outline, turns_off
from analyzer.publish.gates import counts_as_change

MAX_ROWS: Final = 16
ALARMS: Final = ("DESTROYS ", "HIGH-RISK ", "TURNS OFF ", "ERRORED", "PARTIAL")
ROOT: Final = "(root)"
_MODULE_STEP: Final = regex(r'module\.[^.\[]+(?:\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\])?(?=\.)')
_DONE: Final = {
    "delete": "destroyed",
    "replace": "replaced",
    "forget": "forgotten",
    "update": "updated",
    "create": "added",
    "import": "imported",
    "move": "moved",
}
_RISKY_DRIFT: Final = "HIGH-RISK drift"
_MAPS: Final = ("tags.", "tags_all.", "tagsAll.", "labels.")
"""Their keys say nothing alone."""
_MAX_NAMED: Final = 3
_MAX_VALUE: Final = 28


class Row(NamedTuple):
    name: str
    times: int
    """How many instances of the module, or stacks, do just this."""
    trouble: list[str]
    changes: list[Change]
    """Those of the first of them."""
    lost: list[Change]
    """What all of them destroy: to name the first one's object would hide the others."""
    rank: int
    """Lower is more dangerous."""

    @property
    def counts(self) -> str:
        count = Counter[str](each.action for each in self.changes)
        text = ", ".join(f"{count[action]:,} {done}" for action, done in _DONE.items() if count[action])
        return f"{text} in each" if text and self.times > 1 else text

    @property
    def matters(self) -> list[str]:
        return self.trouble + _matters(self.changes, self.lost)

    @property
    def is_dangerous(self) -> bool:
        return self.rank <= 1


def tool_counts(report: Report) -> str:
    """As the tool counts: with noise, and with what the base branch has too."""
    by_tool: dict[Tool, list[Change]] = {}
    for stack in report.stacks:
        by_tool.setdefault(stack.tool, []).extend(stack.changes)
    return " ".join(
        _TOOL_COUNTS[tool](changes) for tool, changes in by_tool.items() if changes and tool in _TOOL_COUNTS
    )


def _as_terraform(changes: list[Change]) -> str:
    count = Counter[str](each.action for each in changes)
    imported = sum(each.imported for each in changes)
    parts = [
        imported and f"{imported:,} to import",
        f"{count['create'] + count['replace']:,} to add",
        f"{count['update']:,} to change",
        f"{count['delete'] + count['replace']:,} to destroy",
        count["forget"] and f"{count['forget']:,} to forget",
    ]
    return f"Plan: {', '.join(str(each) for each in parts if each)}."


def _as_pulumi(changes: list[Change]) -> str:
    count = Counter[str](each.action for each in changes)
    return f"Preview: {', '.join(f'{count[each]:,} to {each}' for each in ('create', 'update', 'replace', 'delete'))}."


_TOOL_COUNTS: Final = {"terraform": _as_terraform, "pulumi": _as_pulumi}


def module_path(address: str) -> tuple[str, ...]:
    """The modules, or Pulumi's component types, that a resource lies in, outermost first."""
    if address.startswith("urn:pulumi:"):
        return tuple("".join(address.split("::")[2:3]).split("$")[:-1])
    steps: list[str] = []
    position = 0
    while address.startswith("module.", position) and (step := _MODULE_STEP.match(address, position)):
        steps.append(step[0])
        position = step.end() + 1
    return tuple(steps)


def overview(outline: Outline) -> list[Row]:
    """Riskiest first. Noise, and what is muted or existing, makes no row."""
    alike: dict[Hashable, list[tuple[str, list[Change], list[str]]]] = {}
    for name, changes, trouble in _units(outline):
        key: Hashable = name
        if outline.several or "[" in name:
            deeds = Counter(_deed(each, exactly=outline.several) for each in changes)
            key = ("" if outline.several else without_keys(name), frozenset(deeds.items()), tuple(trouble))
        alike.setdefault(key, []).append((name, changes, trouble))
    rows = []
    for units in alike.values():
        name, changes, trouble = units[0]
        if units[1:]:
            name = (
                describe.listing([each[0] for each in units], verbose=False, most=2)
                if outline.several
                else without_keys(name)
            )
        lost = [each for _, own, _ in units for each in own if each.destroys_data]
        rows.append(Row(name, len(units), trouble, changes, lost, _rank(changes, trouble)))
    return [] if [each.name for each in rows] == [ROOT] else sorted(rows, key=lambda each: each.rank)


def _units(outline: Outline) -> Iterator[tuple[str, list[Change], list[str]]]:
    for stack in outline.report.stacks:
        own = [each for each in stack.changes if counts_as_change(each) and id(each) not in outline.renames.created]
        hazards: dict[str, set[Hashable]] = {}
        for each in stack.findings:
            if each.kind == "hazard" and not (each.muted or each.existing):
                hazards.setdefault(each.address, set()).add(finding_key(stack, each))
        if outline.several:
            if (trouble := _trouble(stack, len(set().union(*hazards.values())))) or own:
                yield stack.name, own, trouble
            continue
        modules: dict[str, list[Change]] = {}
        for change in own:
            modules.setdefault(".".join(module_path(change.address)) or ROOT, []).append(change)
        for name, changes in modules.items():
            count = len({one for each in changes for one in hazards.get(each.address, ())})
            yield name, changes, [counted(count, "hazard")] if count else []


def _trouble(stack: Stack, hazards: int) -> list[str]:
    drift = list(filter(counts_as_change, stack.drift))
    found = [
        "ERRORED" if stack.errored else stack.partial and "PARTIAL",
        hazards and counted(hazards, "hazard"),
        any(each.risk == "high" for each in drift) and _RISKY_DRIFT,
        drift and f"{len(drift):,} drifted",
    ]
    return [each for each in found if isinstance(each, str)]


def _deed(change: Change, *, exactly: bool) -> Hashable:
    """Instances do the same if they make the same things, whatever their names. An edit is the same only as a whole."""
    edits = (
        ()
        if change.action == "create"
        else (*((each.path, each.after, each.lines) for each in _edits(change)), *change.grants)
    )
    block = change.address if exactly and not change.address.startswith("urn:") else change.type
    return block, change.action, change.risk, edits


def _edits(change: Change) -> list[Attribute]:
    return [each for each in change.attributes if each.verdict == "real" and not (each.incidental or each.existing)]


def _rank(changes: list[Change], trouble: list[str]) -> int:
    tests = (
        "ERRORED" in trouble,
        _RISKY_DRIFT in trouble
        or any(each.destroys_data or each.risk == "high" or turns_off(each) for each in changes),
        any(each.action != "create" for each in changes),
        any(each.risk == "medium" for each in changes),
        True,
    )
    return tests.index(True)


def _matters(changes: list[Change], lost: list[Change]) -> list[str]:
    risks = {each.risk for each in changes}
    found = []
    if lost:
        found.append(f"DESTROYS {_objects(lost)}")
    if "high" in risks or "medium" in risks:
        found.append("HIGH-RISK access" if "high" in risks else "medium-risk access")
    found += dict.fromkeys(f"TURNS OFF {what}" for each in changes for what in turns_off(each))
    edits = [
        _brief(edit)
        for each in changes
        if each.action in ("update", "replace")
        for edit in _edits(each)[: _MAX_NAMED + 2]
    ]
    if edits:
        found.append(describe.listing(list(dict.fromkeys(edits)), verbose=False, most=2))
    elif not lost and (made := [each for each in changes if each.action == "create"]):
        found.append(_objects([each for each in made if each.name] or made))
    elif unknown := [one.path for each in changes for one in each.attributes if _is_open(one)]:
        found.append(f"not known yet: {describe.listing(list(dict.fromkeys(unknown)), verbose=False, most=2)}")
    return found


def _is_open(attribute: Attribute) -> bool:
    return attribute.verdict == "unknown" and not (attribute.incidental or attribute.existing)


def _objects(changes: list[Change]) -> str:
    by_type: dict[str, list[Change]] = {}
    for each in sorted(changes, key=lambda each: each.holds_no_data):
        by_type.setdefault(each.type, []).append(each)
    names = [
        f"{kind} {each[0].name or ''}".rstrip() if len(each) == 1 else f"{len(each):,} {kind}"
        for kind, each in by_type.items()
    ]
    return describe.listing(names, verbose=False, most=2)


def _brief(edit: Attribute) -> str:
    """Values only where they are short; the detail below has the rest."""
    is_whole = edit.path.endswith("]") or edit.path.startswith(_MAPS)
    name = edit.path if is_whole else edit.path.rpartition(".")[2]
    if edit.before is None or edit.after is None:
        return name
    before, after = edit.before, edit.after
    if max(len(before), len(after)) > _MAX_VALUE:
        before, after = (each.rpartition("/")[2].strip('"') for each in (before, after))
        if edit.before.rpartition("/")[0] != edit.after.rpartition("/")[0] or max(len(before), len(after)) > _MAX_VALUE:
            return name
    return f"{name} {before} -> {after}"
