"""Read Pulumi's preview digest and its engine events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Final

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from analyzer.errors import PlandiffError
from analyzer.model.dialect import PULUMI
from analyzer.model.names import field, spellings
from analyzer.model.plan import Plan, Problem, Resource, Stash
from analyzer.model.regex import regex
from analyzer.model.report import Action
from analyzer.model.values import ABSENT, Object, Value, arn_in, decode, same, to_json
from analyzer.providers.naming import kind_of_token
from analyzer.readers.hints import mentions_secret
from analyzer.readers.pulumi.steps import (
    DigestStep,
    EventStep,
    Sides,
    State,
    Step,
    protect_change,
    to_resource,
    type_of,
)
from analyzer.readers.pulumi.values import SECRET_MARK, SECRET_SIGNATURE, differs_visibly

_ACTIONS: Final[dict[str, Action]] = {
    "create": "create",
    "update": "update",
    "delete": "delete",
    "replace": "replace",
    "read": "read",
    "import": "import",
}
_HALVES: Final[dict[str, Action]] = {
    "create-replacement": "replace",
    "import-replacement": "replace",
    "read-replacement": "replace",
    "delete-replaced": "delete",
}
"""The steps around a `replace`, with what each does when it stands alone."""
_BOOKKEEPING: Final = frozenset(
    {"discard", "discard-replaced", "remove-pending-replace", "extend-parameterize", "diff"}
)
"""These drop the record of what was only read or is already deleted, or prepare another step. No object changes."""
_REFRESH_OPS: Final = frozenset({"refresh", "update", "delete"})
_ROOT: Final = "pulumi:pulumi:Stack"
_PROVIDER: Final = "pulumi:providers:"
_DEFAULT_PROVIDER = regex(r"::pulumi:providers:[^:]+::default(_|$)")
_COLOUR = regex(r"<\{%.*?%\}>|\x1b\[[0-9;]*m")
_SECRET_MARKS: Final = (SECRET_MARK.encode(), SECRET_SIGNATURE.encode())
_LATEST_TIME: Final = 2**33


class Diagnostic(Struct, gc=False):
    message: str | None = None
    severity: str | None = None
    urn: str | None = None


class _StepEvent(Struct, gc=False):
    metadata: EventStep
    planning: bool | None = None


class _Summary(Struct, rename="camel"):
    resource_changes: Object | None = None
    result: str | None = None


class _Prelude(Struct):
    config: Object | None = None


class _Violation(Struct, rename="camel"):
    message: str | None = None
    resource_urn: str | None = None
    enforcement_level: str | None = None


class Event(Struct, rename="camel", gc=False):
    timestamp: int | float | str | None = None
    resource_pre_event: _StepEvent | None = None
    res_outputs_event: _StepEvent | None = None
    res_op_failed_event: _StepEvent | None = None
    diagnostic_event: Diagnostic | None = None
    policy_event: _Violation | None = None
    prelude_event: _Prelude | None = None
    summary_event: _Summary | None = None
    # No event has these. They give away a digest or a Terraform plan that follows the events in one file.
    steps: Value = None
    change_summary: Value = None
    format_version: Value = msgspec.field(default=None, name="format_version")


class Digest(Struct, rename="camel"):
    config: Raw = Raw(b"null")
    steps: list[DigestStep] | None = None
    change_summary: dict[str, int | None] | None = None
    diagnostics: list[Diagnostic] | None = None

    @property
    def settings(self) -> Object | None:
        return config if type(config := decode(self.config)) is dict else None


def read_digest(digest: Digest, *, refresh: bool) -> Plan:
    steps, summary = digest.steps or [], digest.change_summary
    plan = _new_plan(digest.settings, digest.diagnostics or [])
    plan.errored |= summary is None
    # A preview always has the stack's own step; a refresh has only these, each resource once.
    ops = {step.op for step in steps} - _BOOKKEEPING
    only_refresh = "refresh" in ops and ops <= _REFRESH_OPS and len({step.urn for step in steps}) == len(steps)
    if refresh and not ops <= _REFRESH_OPS | {"same"}:
        raise PlandiffError("this preview creates or replaces resources, so it is not a refresh. Leave out --refresh.")
    drifted = _REFRESH_OPS if refresh or only_refresh else {"refresh"}
    # The digest of `preview --refresh` has the refresh steps, but not what they found.
    plan.drift_unchecked = not (refresh or only_refresh)
    for step in steps:
        if step.op in drifted:
            _read_drift(step, plan)
    plan.refreshed = partial(_of_kind, [step for step in steps if step.op in drifted], plan)
    _read_steps([step for step in steps if step.op not in drifted], plan)
    plan.name = next((stack_name(step.urn) for step in steps if step.urn), None)
    _check_counts(summary, plan, refreshed="refresh" in ops)
    if type(unlisted := (summary or {}).get("same")) is int:
        plan.unchanged_count = unlisted
    plan.partial |= plan.errored
    return plan


def read_events(events: list[Event]) -> Plan:
    config = next((event.prelude_event.config for event in events if event.prelude_event), None)
    plan = _new_plan(config, [event.diagnostic_event for event in events if event.diagnostic_event])
    steps: list[Step] = []
    refreshing: Counter[str] = Counter()
    refreshed: list[Step] = []
    plan.refreshed = partial(_of_kind, refreshed, plan)
    root, finished, summary = None, False, None
    for event in events:
        if event.resource_pre_event:
            step = event.resource_pre_event.metadata
            plan.name = plan.name or (stack_name(step.urn) if step.urn else None)
            if step.op == "refresh":
                refreshing[step.urn] += 1
            else:
                steps.append(step)
        elif event.res_outputs_event:
            step = event.res_outputs_event.metadata
            # After a refresh, `update` and `delete` say what was found, not what is planned.
            if refreshing.get(step.urn) or step.op == "refresh":
                refreshing[step.urn] = max(0, refreshing[step.urn] - 1)
                refreshed.append(step)
                _read_drift(step, plan)
            elif _ROOT in step.urn and type_of(step.urn) == _ROOT:
                root = step
            elif step.op != "same":
                _collect(step, plan)
        elif event.res_op_failed_event:
            plan.errored = True
        elif violation := event.policy_event:
            blocks = violation.enforcement_level == "mandatory"
            plan.errored |= blocks
            plan.problems.append(
                Problem("error" if blocks else "warning", _plain(violation.message), violation.resource_urn)
            )
        elif event.prelude_event:
            finished = False  # A second run starts, and needs a summary of its own.
        elif event.summary_event:
            finished = event.summary_event.result in (None, "", "succeeded")
            summary = event.summary_event.resource_changes
    plan.errored |= not finished
    plan.partial = plan.errored
    # A provider can ask for a refresh of its own resources, which says nothing of the others.
    existing = {step.urn for step in steps if step.old and step.old.id and _PROVIDER not in step.urn}
    plan.drift_unchecked = len(refreshing) < max(1, len(existing))
    _read_steps(steps, plan)
    _check_counts(summary, plan, refreshed=bool(refreshing))
    if root and not plan.errored:
        _read_stack_outputs(root, plan)
    if type(started := events[0].timestamp if events else None) is int and 0 < started < _LATEST_TIME:
        plan.timestamp = f"{datetime.fromtimestamp(started, UTC):%Y-%m-%dT%H:%M:%SZ}"
    return plan


def _check_counts(summary: Object | None, plan: Plan, *, refreshed: bool) -> None:
    counted = sum(
        count for op in ("create", "update", "delete", "replace") if type(count := (summary or {}).get(op)) is int
    )
    if (missing := counted - len(plan.changes) - len(plan.drift)) > 0:
        # A refresh may count drift for which the provider gave no detail.
        plan.partial, plan.errored = True, plan.errored or not refreshed
        message = f"the summary counts {missing} more changes than the file has steps for"
        plan.problems.append(Problem("drift" if refreshed else "error", message))


def _plain(message: str | None) -> str:
    return _COLOUR.sub("", message or "").strip()


def stack_name(urn: str) -> str:
    stack, project, *_ = (*urn.removeprefix("urn:pulumi:").split("::"), "")
    return f"{project}/{stack}"


def _new_plan(config: Object | None, diagnostics: list[Diagnostic]) -> Plan:
    plan = Plan(dialect=PULUMI, variables=config or {}, unmarked=[("config", config or {})])
    for each in diagnostics:
        if each.severity in ("error", "warning"):
            plan.problems.append(
                Problem("error" if each.severity == "error" else "warning", _plain(each.message), each.urn)
            )
            plan.errored |= each.severity == "error"
    return plan


def _read_drift(step: Step, plan: Plan) -> None:
    if step.op == "delete" or (step.op == "refresh" and step.new is None and isinstance(step, EventStep)):
        plan.drift.append(to_resource(step, "delete", plan, drift=True))
    elif step.op != "same" and (
        step.op == "update" or step.diffs or step.detail or _outputs_differ(step.old, step.new)
    ):
        plan.drift.append(to_resource(step, "update", plan, drift=True))
    else:
        _collect(step, plan)


def _of_kind(steps: Sequence[Step], plan: Plan, kind: str) -> list[Resource]:
    return [to_resource(step, None, plan) for step in steps if kind_of_token(type_of(step.urn)) == kind]


def _outputs_differ(old: State | None, new: State | None) -> bool:
    if not old or not new or old.outputs == new.outputs:
        return False
    return bool(live := decode(new.outputs)) and not same(decode(old.outputs), live)


def _read_steps(steps: Sequence[Step], plan: Plan) -> None:
    replaced = {step.urn: step for step in steps if step.op == "replace"}
    unchanged: dict[str, list[Step]] = defaultdict(list)
    imports: dict[str, Resource] = {}
    absorbed: set[int] = set()
    for step in steps:
        if step.op == "create-replacement" and (whole := replaced.setdefault(step.urn, step)) is not step:
            whole.keys, whole.diffs, whole.detail = (
                whole.keys or step.keys,
                whole.diffs or step.diffs,
                whole.detail or step.detail,
            )
    for step in steps:
        if step.op in _BOOKKEEPING:
            _collect(step, plan)
        elif step.op == "read" and _is_released(step):
            plan.changes.append(to_resource(step, "forget", plan))
        # A resource fetched with `get` is read again in every run.
        elif step.op == "same" or (step.op == "read" and step.old) or _DEFAULT_PROVIDER.search(step.urn):
            unchanged[type_of(step.urn)].append(step)
            if step.old and step.new and bool(step.old.protect) != bool(step.new.protect):
                plan.problems.append(Problem("setting", protect_change(step.new), step.urn))
        elif step.op not in _HALVES or replaced.get(step.urn, step) is step:
            action = _ACTIONS.get(step.op) or _HALVES.get(step.op)
            resource = to_resource(step, action or "update", plan)
            if action is None:
                effect = f"plandiff does not know the operation {to_json(step.op).decode()}"
                resource = replace(resource, side_effects=(*resource.side_effects, ("real", effect)))
            # An import and the update that follows it are one change.
            if first := imports.pop(step.urn, None):
                absorbed.add(id(first))
            if first or step.op == "import":
                resource = replace(resource, imported=True)
            if step.op == "import":
                imports[step.urn] = resource
            plan.changes.append(resource)
    plan.changes = [each for each in plan.changes if id(each) not in absorbed]
    plan.unchanged_count = sum(map(len, unchanged.values()))
    plan.unchanged_kinds = list(map(kind_of_token, unchanged))
    plan.unreported.append(partial(_stash_of, unchanged))
    plan.provider_setting = partial(
        _provider_setting, {step.urn: step for step in steps if _PROVIDER in step.urn}, plan.variables
    )
    plan.unchanged_arns = lambda: (
        (kind_of_token(token), arn_in(step.old.outputs))
        for token in unchanged
        for step in unchanged[token]
        if step.old and not step.old.external
    )
    plan.unchanged = lambda kind: [
        to_resource(step, None, plan)
        for token in unchanged
        if kind_of_token(token) == kind
        for step in unchanged[token]
    ]


def _provider_setting(providers: dict[str, Step], config: Object, resource: Resource, name: str) -> Value:
    step = providers.get(resource.provider.rpartition("::")[0])
    given = field(decode(step.new.inputs), name) if step and step.new else None
    return given or config.get(f"{resource.type.partition(':')[0]}:{spellings(name)[1]}")


def _is_released(step: Step) -> bool:
    """Whether a managed resource is only read from now on."""
    released = bool(step.old and step.new and step.new.external and not step.old.external)
    # Older SDKs registered a stack reference as if it were managed, but there is no object to let go of.
    return released and type_of(step.urn) != f"{_ROOT}Reference"


def _stash_of(by_type: dict[str, list[Step]]) -> Stash:
    stash = Stash()
    for token, steps in by_type.items():
        for step in steps:
            _collect(step, stash, token)
    return stash


def _collect(step: Step, stash: Stash, token: str = "") -> None:
    """Gather the secrets of a step that is not reported, decoding it only if it may have some."""
    old, new = step.old or step.new, step.new or step.old
    if old is None or new is None:
        return
    old_inputs = b"" if old.inputs == new.inputs else old.inputs
    text = b"".join((new.inputs, new.outputs, old_inputs, b"" if old.outputs == new.outputs else old.outputs))
    named = new.additional_secret_outputs or old.additional_secret_outputs
    marked = named or _SECRET_MARKS[0] in text or _SECRET_MARKS[1] in text
    kind = kind_of_token(token or type_of(step.urn))
    if marked or mentions_secret(text, kind):
        sides = Sides(step, stash)
        stash.unmarked.append((kind, sides.old_outputs | sides.new_inputs))


def _output_action(before: Value, after: Value) -> Action:
    if before is ABSENT:
        return "create"
    return "delete" if after is ABSENT else "update"


def _read_stack_outputs(step: Step, plan: Plan) -> None:
    sides = Sides(step, plan)
    if step.op == "delete":
        return
    old, new = sides.old_outputs, sides.new_outputs
    for name in dict.fromkeys([*old, *new]):
        before, after = old.get(name, ABSENT), new.get(name, ABSENT)
        if differs_visibly(before, after):
            plan.outputs.append(
                Resource(
                    address=f"output.{name}",
                    type="output",
                    kind="output",
                    action=_output_action(before, after),
                    before=None if before is ABSENT else {name: before},
                    after=None if after is ABSENT else {name: after},
                    dialect=PULUMI,
                    sensitive=tuple(path for path in sides.sensitive if path[:1] == (name,)),
                )
            )
