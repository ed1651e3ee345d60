"""The permits that a change adds and removes: attachments, role bindings, network rules and settings."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from analyzer.compare.access.containment import uncovered
from analyzer.compare.access.objects import Objects, is_made_elsewhere
from analyzer.compare.model import Judged
from analyzer.model.dialect import Dialect
from analyzer.model.plan import Plan, Resource
from analyzer.model.values import ABSENT, UNKNOWN, Object, Value, as_list, at, has_gap, is_blank
from analyzer.providers import facts
from analyzer.providers.openings import Guard
from analyzer.providers.permits import PartOf, Permit, Permits, Reads


class Moved(NamedTuple):
    """The permits of one change that only one side has."""

    added: list[Permit]
    removed: list[Permit]
    usual: list[Permit]
    """What a new resource has that it would have by default too, or had in another place."""
    guards: list[Permit]
    """The limits that a new resource sets on another. They may take the place of those that go elsewhere."""
    uncertain: bool = False


def moved_permits(objects: Objects, judged: Judged) -> Moved:
    resource = judged.resource
    sources = _sources(resource.kind, exists=bool(resource.before and resource.after))
    if resource.before and resource.after and not _may_move(objects, judged):
        return Moved([], [], [], [])
    before = None if resource.action == "create" else resource.before
    after = planned_values(objects, judged, [source for _, source in sources])
    moved, masked = Moved([], [], [], []), False
    steps = [(before, None), (None, after)] if objects.leaves_its_whole(resource) else [(before, after)]
    for (before, after), (path, source) in product(steps, sources):
        old, new = (dict.fromkeys(source.permits(side or {}, path)) for side in (before, after))
        if not (old or new):
            continue
        if after is None:
            old, new = _on_delete(resource, source, old, new)
        added, removed = uncovered(new, old), uncovered(old, new)
        if before is None:
            moved.usual.extend(each for each in uncovered(new, added) if each.allows)
            moved.guards.extend(_denies(list(new)) if PartOf in facts(resource.kind) else ())
            added, removed = [each for each in added if each.allows or isinstance(source, Reads)], _denies(removed)
        elif after and not source.pool and is_made_elsewhere(resource):
            moved.usual.extend(each for each in new if each.allows and each not in added)
        moved.added.extend(each for each in _with_consequences(objects.plan, source, added) if not each.possible)
        moved.removed.extend(removed)
        if source.also:
            # A policy that allows nothing beyond another may still take a Deny with it.
            gone = (each for each in old if each not in new and (before or each in removed))
            moved.removed.extend(one for each in gone for one in source.also(objects.plan, each))
        # Two masked values read alike without being so.
        masked |= before is not None and any(each in old and each.is_uncertain for each in new)
    masked = masked and any(each.verdict == "unknown" for each in judged.differences)
    unknown = resource.action == "update" and any(each.is_uncertain and not each.only_outside for each in moved.added)
    return moved._replace(uncertain=masked or unknown)


@cache
def limits_access(kind: str) -> bool:
    """Whether a type is a guard on something that exists without it."""
    known = facts(kind)
    return any(each.limits_others or (isinstance(each, Guard) and PartOf in known) for each in known.all(Permits))


@cache
def _sources(kind: str, *, exists: bool) -> list[tuple[str, Permits]]:
    """A function that speaks for several attributes reads them all at once."""
    found = [(path, each) for path, each in facts(kind).on_paths(Permits) if exists or not each.only_changes]
    return list({id(each[1]) if isinstance(each[1], Reads) else id(each): each for each in found}.values())


@cache
def _is_read(kind: str, dialect: Dialect, key: str) -> bool:
    """Whether a top-level attribute can have a say in a type's permits. A function may read any."""
    sources = facts(kind).on_paths(Permits)
    if any(isinstance(each, Reads) or not path for path, each in sources):
        return True
    paths = [path for path, _ in (*sources, *facts(kind).on_paths(PartOf))]
    paths += [own.removeprefix(".") for _, each in sources for own in each.mentions()]
    return any(each.partition(".")[0] in dialect.terraform_names(key) for each in paths)


def _may_move(objects: Objects, judged: Judged) -> bool:
    """Most edits touch nothing that a permit is read from."""
    resource = judged.resource
    touched = {str(each.path[0]) for each in judged.differences}
    is_read = any(_is_read(resource.kind, resource.dialect, each) for each in touched)
    return is_read or not touched or is_made_elsewhere(resource) or objects.leaves_its_whole(resource)


def _denies(permits: list[Permit]) -> list[Permit]:
    return [each for each in permits if not each.allows]


def _on_delete(
    resource: Resource, source: Permits, old: dict[Permit, None], default: dict[Permit, None]
) -> tuple[dict[Permit, None], dict[Permit, None]]:
    """The two sides when the resource goes. Its limits were its own, unless it is a rule or setting of another."""
    open_by_default = dict.fromkeys(each for each in default if each.allows)
    if source.limits_others or PartOf in facts(resource.kind):
        return old, open_by_default
    return dict.fromkeys(uncovered([each for each in old if each.allows], open_by_default)), {}


def _with_consequences(plan: Plan, source: Permits, permits: list[Permit]) -> Iterator[Permit]:
    for each in permits:
        yield each
        if source.also:
            yield from source.also(plan, each)


def planned_values(objects: Objects, judged: Judged, sources: list[Permits]) -> Object | None:
    resource = judged.resource
    if resource.after is None:
        return None
    kept: Object = {}
    given = resource.after
    if resource.before and resource.action not in ("replace", "create"):
        touched = {str(each.path[0]) for each in judged.differences if each.verdict != "noise"}
        kept, given = resource.before, {key: resource.after.get(key, ABSENT) for key in touched}
    values = dict(kept)
    for key, value in given.items():
        if not (_is_read(resource.kind, resource.dialect, key) and has_gap(value)):
            values[key] = value
        elif value is UNKNOWN and _is_computed(objects, resource, key, sources):
            values[key] = (resource.before or {}).get(key)
        else:
            values[key] = objects.planned(resource, key, without_computed(objects.plan, resource, key, value))
    return values


def _is_computed(objects: Objects, resource: Resource, key: str, sources: list[Permits]) -> bool:
    """What the provider will work out by itself grants nothing new."""
    if resource.action == "update":
        # A `dynamic` block is missing from the plan's configuration, so only scalars are known to be unset.
        is_scalar = not isinstance(at(resource.before, (key,)), (list, dict))
        return is_scalar and objects.plan.configures(resource, key) is False
    if (configured := objects.sets(resource, key)) is not None:
        return not (configured or any(key in each.dynamic for each in sources) or objects.set_in_source(resource, key))
    listed = any(key in each.computed for each in sources) or not any(isinstance(each, Reads) for each in sources)
    had_rules = isinstance(old := at(resource.before, (key,)), list) and bool(old)
    return listed and not (had_rules or resource.dialect.omits_unset)


def without_computed(plan: Plan, resource: Resource, key: str, value: Value) -> Value:
    """Nested blocks without the unknown attributes that their code is seen to leave out."""
    block = plan.block(resource)
    return _unset(value, block.expressions.get(key), at(resource.before, (key,))) if block else value


def _unset(value: Value, code: Value, old: Value) -> Value:
    if not (
        isinstance(code, list) and isinstance(value, list) and all(isinstance(each, dict) for each in code + value)
    ):
        return value
    written = {name: expression for each in code for name, expression in each.items()}
    earlier = as_list(old)[0] if len(as_list(old)) == len(value) == 1 and not is_blank(old) else {}
    return [
        {
            name: at(earlier, (name,))
            if inner is UNKNOWN and name not in written
            else _unset(inner, written.get(name), at(earlier, (name,)))
            for name, inner in each.items()
        }
        for each in value
    ]
