"""What a gate had no way to see. It then refuses to judge, or passes, but not in silence."""

from collections.abc import Iterable
from typing import Final

from analyzer.model.report import Change, Report, Stack, Tool
from analyzer.providers import facts
from analyzer.providers.sorts import Waiter
from analyzer.publish.gates import Gate, counts_as_change, tripped

_MAX_NAMED: Final = 5
_TO_SEE_DRIFT: Final[dict[Tool, str]] = {
    "pulumi": "a preview cannot show drift. Check `pulumi refresh --preview-only --json` with --refresh.",
    "terraform": "a plan made with -refresh=false cannot show drift. Plan again without that.",
}
_PARTIAL_TEXT: Final = (
    "the text is only part of a plan, so --fail-on cannot pass it. Give the whole output, or the JSON."
)
_JSON_ADDS: Final = (
    "`terraform show -json` adds the unchanged values, dependencies, all drift and the marks on secrets, "
    "which prove more noise and name more causes."
)
_TEXT_HIDES_DRIFT: Final = "--fail-on drift needs `terraform show -json`, since a text plan hides most drift."
_TEXT_HIDES_CODE: Final = "a text plan does not show hazards that rest on the code or on unchanged values."
_TEXT_HIDES_HAZARDS: Final = (
    "--fail-on hazard needs `terraform show -json`, since the text hides parts of the policy of {}, "
    "which could lock a key or hang the apply."
)


def unjudged(report: Report, gates: Iterable[Gate | str]) -> list[str]:
    kinds, notes = {gate.partition(":")[0] for gate in gates}, []
    for tool, advice in _TO_SEE_DRIFT.items():
        names = [each.name for each in report.stacks if each.tool == tool and _cannot_show_drift(each)]
        if names and Gate.DRIFT in kinds:
            notes.append(f"--fail-on drift could not judge {_listed(names)}: {advice}")
    names = [each.name for each in report.stacks if each.from_text and any(map(counts_as_change, each.changes))]
    if names and Gate.HAZARD in kinds:
        notes.append(f"--fail-on hazard could not judge all of {_listed(names)}: {_TEXT_HIDES_CODE}")
    return notes


def _cannot_show_drift(stack: Stack) -> bool:
    return bool(stack.drift_unchecked) and not (stack.errored or stack.from_text)


def refusals(report: Report, gates: Iterable[Gate | str]) -> list[str]:
    """Why the gates cannot be applied to some stacks at all. Any of these makes the exit status 1."""
    gates, found = list(gates), []
    passes_hazard = Gate.HAZARD in gates and not tripped(report, [Gate.HAZARD])
    for stack in report.stacks:
        if gates and stack.from_text == "partial" and not stack.errored:
            found.append(f"{stack.name}: {_PARTIAL_TEXT}")
        elif stack.from_text and any(gate.partition(":")[0] == Gate.DRIFT for gate in gates):
            found.append(f"{stack.name}: {_TEXT_HIDES_DRIFT}")
        elif stack.from_text and passes_hazard and (unsure := list(filter(_may_hide_a_hazard, stack.changes))):
            found.append(f"{stack.name}: {_TEXT_HIDES_HAZARDS.format(_listed([each.address for each in unsure]))}")
    return found


def _may_hide_a_hazard(change: Change) -> bool:
    """Whether a key is locked, or an apply waits for a policy in vain, depends on the whole document."""
    edits_policy = change.action in ("update", "replace") and any(each.path == "policy" for each in change.deciding)
    return edits_policy and counts_as_change(change) and not change.accepted and Waiter in facts(change.type)


def text_notes(stacks: list[Stack]) -> list[str]:
    names = [each.name for each in stacks if each.from_text]
    which = "" if len(names) == len(stacks) else f" ({_listed(names)})"
    return [f"Read from a text plan{which}. {_JSON_ADDS}"] if names else []


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_NAMED:,} more" if len(names) > _MAX_NAMED else ""
    return ", ".join(names[:_MAX_NAMED]) + more
