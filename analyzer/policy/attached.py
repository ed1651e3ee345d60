"""The policies of one resource: where they sit, the scope they are read in, and how they change."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from analyzer.model import names
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.text import Text
from analyzer.model.values import NOT_SHOWN, Gap, Path, Value, has_gap, is_unset, without_stand_in_serials
from analyzer.policy.compare import Comparison, Shift, compare_policies
from analyzer.policy.document import (
    NEW_VERSION,
    NO_POLICY,
    OLD_VERSION,
    MalformedError,
    Policy,
    Scope,
    parse_policy,
    policy_text,
)
from analyzer.policy.hidden import Completed, Hidden, completed
from analyzer.policy.rewrites import name_rewrites, repeated_principals
from analyzer.providers import facts
from analyzer.providers.sorts import Completes, HoldsPolicy, Role, Trait

_PARTITION = regex(r"arn:(aws[a-z-]*):")
_IAM_GRAMMAR: Final = (None, "SERVICE_CONTROL_POLICY", "RESOURCE_CONTROL_POLICY")
_REMEMBERED: Final = 256
"""The instances of a module often have one policy, or in text one edit, between them."""
_DEPENDS: Final = "whether it means the same depends on parts that the text does not show"


class PolicyChange(Struct, frozen=True, gc=False):
    """One policy attribute on both sides. A side is None if it cannot be read, and NO_POLICY if it is empty."""

    path: Path
    scope: Scope
    before: Policy | None
    after: Policy | None
    text: Value
    """The new value as the plan has it."""
    fault: Text | None = None
    """Why the new side is malformed."""
    comparison: Comparison | None = None
    new_repeats: list[tuple[str, str]] = []
    """Principals that the new side repeats. One that the service kept repeated last time, it will keep again."""
    expected: bool = False
    """The new side is not in the plan; it was rebuilt from the data source or the code that will produce it."""
    complete: bool = True
    """No statement of the rebuilt side is missing."""
    has_placeholders: bool = False
    """Some of its entries stand for values that are not known yet."""
    sensitive: bool = False
    """That data source has marked values."""
    hidden: Hidden | None = None
    """The sides come from a text plan, and have stand-ins for what it does not show."""

    @property
    def shifts(self) -> list[Shift]:
        return self.comparison.shifts if self.comparison else []


@cache
def policy_attributes(kind: str) -> dict[tuple[str, ...], Role]:
    return {tuple(path.split(".")): fact.role for path, fact in facts(kind).on_paths(HoldsPolicy)}


def role_of(resource: Resource, role: Role) -> Role | None:
    """Tag, backup and other management policies share an attribute with SCPs but not their grammar."""
    if role == "organization" and any(
        names.field(side, "type") not in _IAM_GRAMMAR for side in (resource.before, resource.after)
    ):
        return None
    return role


def policies_in(resource: Resource, side: Value) -> Iterator[tuple[Path, Role, Value]]:
    for steps, role in policy_attributes(resource.kind).items():
        if role_of(resource, role):
            for path, value in _find(side, steps, ()):
                yield path, role, value


def _find(value: Value, steps: tuple[str, ...], path: Path) -> Iterator[tuple[Path, Value]]:
    if not steps or type(value) is Gap:
        yield path, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _find(item, steps, (*path, index))
    elif key := names.key_for(value, steps[0]):
        yield from _find(value[key], steps[1:], (*path, key))


def read_change(plan: Plan, resource: Resource, path: Path, role: Role, before: Value, after: Value) -> PolicyChange:
    old_text, new_text = _text(before), _text(after)
    scope = _scope(plan, resource, role, (old_text or "") + (new_text or ""))
    if plan.from_text and old_text and not _PARTITION.search(old_text):
        # The resource's own ARN is hidden, and that in the new text may be a mistake.
        scope = replace(scope, partition=None)
    is_partial = bool(plan.from_text) and NOT_SHOWN in f"{old_text}{new_text}"
    change = (_partly_shown if is_partial else _change)(scope, old_text, new_text)
    return replace(change, path=path, text=after)


@lru_cache(maxsize=_REMEMBERED)
def _partly_shown(scope: Scope, old_text: str | None, new_text: str | None) -> PolicyChange:
    if scope.partition != "aws":
        # Taken from the few ARNs that are shown, it may be that of a mistake.
        scope = replace(scope, partition=None)
    allowing = completed(old_text, new_text, scope.role)
    change = replace(_change(scope, allowing.before, allowing.after), hidden=allowing.hidden)
    if not (change.comparison and change.comparison.same):
        return change
    effects = ("Allow", "Deny") if allowing.hidden == "effect" else ("Allow",)
    versions = (NEW_VERSION, OLD_VERSION) if "${" in f"{old_text}{new_text}" else (NEW_VERSION,)
    _, *others = product(effects, versions)
    is_proven = (
        allowing.hidden != "variables"
        and not (scope.unique_sids and _sids(change.after) - _sids(change.before))
        and all(_if_same(scope, completed(old_text, new_text, scope.role, *each)) for each in others)
    )
    return change if is_proven else replace(change, comparison=Comparison(False, "unknown", doubt=_DEPENDS))


def _sids(policy: Policy | None) -> set[str]:
    """A new one may be that of a hidden statement."""
    return {sid for each in (policy or NO_POLICY).statements if (sid := each.get("Sid"))}


@lru_cache(maxsize=_REMEMBERED)
def likely_rewrites(scope: Scope, before: str, after: str) -> frozenset[str]:
    """The rewrites between two partly shown documents, should their hidden parts be alike and allow."""
    alike = completed(without_stand_in_serials(before), without_stand_in_serials(after), scope.role)
    sides = _if_same(scope, alike)
    return frozenset(name_rewrites(*sides, scope) if sides else ())


def _if_same(scope: Scope, documents: Completed) -> tuple[Policy, Policy] | None:
    old, _ = _read(documents.before, scope, NO_POLICY)
    new, _ = _read(documents.after, scope, old or NO_POLICY)
    return (old, new) if old and new and compare_policies(old, new, scope, in_detail=False).same else None


@lru_cache(maxsize=_REMEMBERED)
def _change(scope: Scope, old_text: str | None, new_text: str | None) -> PolicyChange:
    """All but where the policy stands."""
    old, _ = _read(old_text, scope, NO_POLICY)
    new, fault = _read(new_text, scope, old or NO_POLICY)
    comparison = None if old is None or new is None else compare_policies(old, new, scope)
    repeats = repeated_principals(new, scope) if new else []
    if repeats and old and (kept := repeated_principals(old, scope)):
        repeats = [each for each in repeats if each not in kept]
    return PolicyChange((), scope, old, new, None, fault, comparison, repeats)


def _text(value: Value) -> str | None:
    if is_unset(value):
        return ""
    return None if has_gap(value) else policy_text(value)


def _read(text: str | None, scope: Scope, like: Policy) -> tuple[Policy | None, Text | None]:
    if text is None:
        return None, None
    # Providers write "" or "{}" for a policy that is not set.
    if text in ("", "{}"):
        return NO_POLICY, None
    try:
        return parse_policy(text, scope, like), None
    except MalformedError as error:
        return None, error.fault


@lru_cache(maxsize=512)
def _plain_scope(kind: str, role: Role, partition: str | None) -> Scope:
    traits = facts(kind).traits
    return Scope(role, partition, Trait.STAR_IS_ANY_AWS in traits, Trait.UNIQUE_SIDS in traits)


def _scope(plan: Plan, resource: Resource, role: Role, texts: str) -> Scope:
    kind, own = resource.kind, (resource.before or resource.values).get("arn")
    partitions = set(_PARTITION.findall(own if type(own) is str and own else texts))
    scope = _plain_scope(kind, role, partitions.pop() if len(partitions) == 1 else None)
    completes = facts(kind).one(Completes)
    arn = completes and _owner_arn(plan, resource, completes)
    if not completes or not arn:
        return scope
    if completes.what == "api-shorthand":
        return replace(scope, api_arn=arn)
    return replace(scope, implied_resource=f"{arn}/*")


def _owner_arn(plan: Plan, resource: Resource, completes: Completes) -> str | None:
    """That of the resource which the policy belongs to, if the plan has exactly one candidate."""
    if resource.kind == completes.owner:
        owners = [resource]
    else:
        named = plan.with_value(completes.owner, completes.key, resource.get(completes.link))
        owners = [each for each in named if each.get("region") == resource.get("region")]
    found = {value for each in owners if type(value := each.get(completes.arn)) is str}
    return found.pop() if len(found) == 1 else None
