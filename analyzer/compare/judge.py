"""Reach the verdict on one resource. Noise needs a proof for every difference."""

from typing import Final

from msgspec.structs import replace

from analyzer.compare.effects import effect_of_update
from analyzer.compare.index import root_node
from analyzer.compare.lists import DistancePairer
from analyzer.compare.model import Difference, Judged
from analyzer.compare.walk import READ_ONLY, Walk, listed_tree
from analyzer.model.names import COPIES, snake_case
from analyzer.model.paths import PathSet
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.report import Verdict
from analyzer.model.values import ABSENT, UNKNOWN, Object, Path, Value, at, is_blank, is_unset, names_in, same
from analyzer.policy.attached import PolicyChange, policies_in, policy_attributes, read_change
from analyzer.providers import facts
from analyzer.providers.sorts import Trait

NOTHING_VISIBLE: Final = "listed as changed, but no difference is visible"
TARGET = regex(
    r"roles?|users?|groups?|bucket|queues?|queue_url|topics|arn|repository|domain|(email_)?identity"
    r"|(?!policy_|revision_|default_version_|sns_topic_)\w+_(name|arn|id|identifier)"
)
"""The attributes that say what a policy resource is attached to."""


class Judge:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.pairer = DistancePairer()

    def differences(
        self, resource: Resource, before: Object, after: Object, *, planned: bool = True
    ) -> list[Difference]:
        walk = Walk(self.plan, resource, self.pairer, refreshed=not planned)
        if resource.listed is None:
            walk.objects(before, after, (), (), root_node(resource.kind))
            return walk.found
        if tree := listed_tree(resource.listed):
            walk.objects(before, after, (), (), root_node(resource.kind), tree)
        seen = PathSet(names_in(each.path) for each in walk.found)
        for path in resource.listed:
            if not seen.overlaps(names_in(path)):
                walk.found.append(Difference(path, path, ABSENT, ABSENT, "unknown", note=NOTHING_VISIBLE))
        return walk.found

    def judge(self, resource: Resource, *, planned: bool = True) -> Judged:
        before, after = resource.before, resource.after
        differences = (
            [] if before is None or after is None else self.differences(resource, before, after, planned=planned)
        )
        if resource.trimmed:
            differences = [_as_exact_as_shown(resource, each) for each in differences]
        verdict = _verdict(resource, differences)
        if verdict == "noise" and resource.live is not None and after is not None:
            against_live = self.differences(resource, resource.live, after)
            if any(each.verdict == "real" for each in against_live):
                differences, verdict = against_live, "real"
        effects = resource.side_effects
        if verdict == "noise" and planned and (effect := effect_of_update(resource, differences)):
            verdict, effects = "unknown", (*effects, ("unknown", effect))
        if verdict == "noise":
            differences = [each if each.verdict == "noise" else replace(each, verdict="noise") for each in differences]
        elif len(differences) > 1 or resource.action == "replace":
            differences = self._ranked(resource, differences)
        policies = self._policies(resource, differences) if policy_attributes(resource.kind) else []
        return Judged(resource, verdict, differences, policies, effects)

    def _ranked(self, resource: Resource, differences: list[Difference]) -> list[Difference]:
        """Say which differences force a replacement and which merely follow. This changes no verdict."""
        attributes = {each.path[0] for each in differences if each.verdict != "noise"}
        ranked, forcing = [], resource.replace_paths and PathSet(resource.replace_paths)
        for each in differences:
            if forcing and (forcing.overlaps(each.path) or forcing.overlaps(each.old_path)):
                ranked.append(replace(each, forces_replacement=True))
            else:
                ranked.append(replace(each, incidental=True) if self._follows(resource, each, attributes) else each)
        if resource.action != "replace" and all(each.incidental for each in ranked):
            return differences
        return ranked

    def _follows(self, resource: Resource, difference: Difference, changing: set[str | int]) -> bool:
        name, replaced = difference.path[0], resource.action == "replace"
        source = COPIES.get(str(name))
        if difference.after is UNKNOWN:
            configured = self.plan.configures(resource, name)
            # A `dynamic` block is missing from the plan's configuration, so only scalars are known to be unset.
            unset = configured is False and not isinstance(difference.before, (list, dict)) and not difference.policy
            computed = unset or (replaced and not configured and not (difference.policy and configured is None))
            return computed or bool(difference.rules) or source in changing
        if source:
            old, new = (at(side, (source, *difference.path[1:])) for side in (resource.before, resource.after))
            # A key that the source never had came from the provider's defaults.
            return source in changing and same(new, difference.after) and not (old is new is ABSENT)
        if difference.document or not is_blank(difference.before):
            return False
        # State holds zero values where the code says nothing.
        never_given = resource.dialect.omits_unset and at(resource.last_inputs, difference.old_path) is ABSENT
        return (replaced and is_unset(difference.after)) or (never_given and difference.after is ABSENT)

    def _policies(self, resource: Resource, differences: list[Difference]) -> list[PolicyChange]:
        found = {each.policy.path: each.policy for each in differences if each.policy}
        if resource.action == "update" and all(each.policy for each in differences):
            return list(found.values())
        if resource.action in ("forget", "read"):
            return []
        old = {
            _label(resource.before, path): (path, role, value)
            for path, role, value in policies_in(resource, resource.before)
        }
        new = {
            _label(resource.after, path): (path, role, value)
            for path, role, value in policies_in(resource, resource.after)
        }
        if Trait.IS_POLICY in facts(resource.kind).traits and any(
            each.verdict != "noise" and TARGET.fullmatch(snake_case(str(each.path[0]))) and not each.incidental
            for each in differences
        ):
            # The same document on another role or queue is lost by one and gained by the other.
            lost = [read_change(self.plan, resource, path, role, value, ABSENT) for path, role, value in old.values()]
            return lost + [
                read_change(self.plan, resource, path, role, ABSENT, value) for path, role, value in new.values()
            ]
        touched = {each.path[0] for each in differences}
        some_unknown = any(value is UNKNOWN for _, _, value in new.values())
        changes = []
        for label, (path, role, _) in (old | new).items():
            before, after = (side[label][2] if label in side else ABSENT for side in (old, new))
            if resource.action in ("update", "move", "import") and (path[0] not in touched or same(before, after)):
                continue
            if label not in new and some_unknown:
                continue
            known = found.get(path) if label in old and label in new else None
            changes.append(known or read_change(self.plan, resource, path, role, before, after))
        return changes


def _label(side: Value, path: Path) -> tuple[object, ...]:
    """What tells one policy of a resource from another: inline policies go by name, not by position."""
    block = at(side, path[:-1]) if len(path) > 1 else None
    name = (
        next((block[key] for key in ("name", "policy_name", "policyName") if block.get(key)), None)
        if isinstance(block, dict)
        else None
    )
    return (path[0], name) if isinstance(name, str) else path


def _as_exact_as_shown(resource: Resource, difference: Difference) -> Difference:
    """Members that read the same in a text plan may differ at their ends, so it is not known that they only move."""
    holds_members = isinstance(difference.before, list) and difference.verdict == "noise"
    if holds_members and resource.is_trimmed(difference.path):
        return replace(difference, verdict="unknown")
    return difference


def _verdict(resource: Resource, differences: list[Difference]) -> Verdict:
    if resource.action == "read":
        return "unknown"
    if resource.action != "update" or resource.moved_from or resource.imported or resource.deposed:
        return "real"
    # A read-only field goes unknown because of the other differences, so those decide.
    verdicts = {each.verdict for each in differences if each.rules != (READ_ONLY,)}
    verdicts.update(verdict for verdict, _ in resource.side_effects)
    if "real" in verdicts:
        return "real"
    return "noise" if verdicts == {"noise"} else "unknown"
