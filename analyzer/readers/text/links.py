"""Text records no references. Suggest the deferred reads that unknown values come from, by module and by name."""

from collections import Counter

from msgspec.structs import replace

from analyzer.model.names import COPIES
from analyzer.model.plan import Resource
from analyzer.model.values import UNKNOWN, same
from analyzer.providers import facts
from analyzer.providers.sorts import HoldsPolicy, Trait


def with_references(changes: list[Resource]) -> list[Resource]:
    documents: dict[str, list[Resource]] = {}
    others: dict[str, list[Resource]] = {}
    for each in changes:
        if each.action == "read":
            renders = Trait.RENDERS_POLICY in facts(each.kind).traits
            (documents if renders else others).setdefault(each.module, []).append(each)
    if not (documents or others):
        return changes
    namesakes = {(each.module, _name(each)): each for own in documents.values() for each in own}
    waiting = Counter(
        each.module for each in changes if each.module in documents and any(_unknown_policies(each).values())
    )
    linked = []
    for each in changes:
        if each.module not in documents and each.module not in others:
            linked.append(each)
            continue
        near, count = documents.get(each.module, []), waiting[each.module]
        policies = [name for name, is_set in _unknown_policies(each).items() if is_set or not count]
        document = near[0] if len(near) == count == 1 else namesakes.get((each.module, _name(each)))
        references = {name: [document.block] for name in policies} if document else {}
        if reads := others.get(each.module):
            references |= {name: [reads[0].block] for name in _deciding_unknowns(each)}
        blocks = sorted({block for own in references.values() for block in own})
        linked.append(replace(each, references={"": blocks, **references}) if references else each)
    return linked


def _name(resource: Resource) -> str:
    return resource.block.rpartition(".")[2]


def _policy_names(resource: Resource) -> list[str]:
    return [path for path, _ in facts(resource.kind).on_paths(HoldsPolicy)]


def _unknown_policies(resource: Resource) -> dict[str, bool]:
    """Each with whether the code surely sets it: that of a new queue or key is unknown even if it does not."""
    is_set = resource.action == "update" or Trait.IS_POLICY in facts(resource.kind).traits
    policies = facts(resource.kind).on_paths(HoldsPolicy)
    after = resource.after or {}
    return {path: is_set or fact.role == "trust" for path, fact in policies if after.get(path) is UNKNOWN}


def _deciding_unknowns(resource: Resource) -> list[str]:
    """Beside a known change, an unknown value is usually the provider's own."""
    if resource.reason == "read_because_config_unknown":
        return ["config"]
    before, after = resource.before or {}, resource.after or {}
    changed = [name for name, value in after.items() if not same(before.get(name), value)]
    if resource.action == "replace":
        changed = [str(path[0]) for path in resource.replace_paths]
    elif resource.action != "update":
        return []
    if not all(after.get(name) is UNKNOWN for name in changed):
        return []
    return [name for name in changed if name not in COPIES and name not in _policy_names(resource)]
