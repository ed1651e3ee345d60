"""Tell which real object a resource, or a value in it, stands for."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from typing import Final

from analyzer.compare.judge import TARGET
from analyzer.model.graph import Graph
from analyzer.model.names import field, snake_case
from analyzer.model.plan import Plan, Resource
from analyzer.model.values import UNKNOWN, Object, Value, as_list
from analyzer.providers import facts
from analyzer.providers.permits import PartOf, Planned, texts_at
from analyzer.providers.sorts import Trait

_NAMES: Final = ("name", "bucket", "function_name", "identifier", "role_name", "metadata.name")
_PARENTS: Final = (
    "vpc_id",
    "project",
    "resource_group_name",
    "metadata.namespace",
    "rest_api_id",
    "api_id",
    "location",
    "parent_id",
    "scope",
    "storage_account_id",
    "storage_account_name",
)
_PLACES: Final = ("project", "resource_group_name")
"""Within these a name is unique."""
_HANDLES: Final = (
    "id",
    "arn",
    "url",
    "key_id",
    "self_link",
    "email",
    "member",
    "node_id",
    "principal_id",
    "secret_arn",
    *_NAMES,
)
_SAYS_WHO: Final = frozenset({Trait.WORKLOAD, Trait.PRINCIPAL, Trait.SHARED_POLICY})


def handles(resource: Resource, side: Object | None) -> set[str]:
    """The texts by which other resources can name this one."""
    known = (each for each in texts_at(side, *_HANDLES) if each != UNKNOWN.label)
    return {resource.dialect.short_address(resource.address), *known}


def _by_handle(resources: Iterable[Resource]) -> dict[str, list[Resource]]:
    index: dict[str, list[Resource]] = {}
    for each in resources:
        for text in handles(each, each.before) | handles(each, each.after):
            index.setdefault(text, []).append(each)
    return index


def known_name(side: Object | None) -> str | None:
    return next((each for each in texts_at(side, *_NAMES) if each != UNKNOWN.label), None)


def place(side: Object | None) -> str | None:
    return next((each for each in texts_at(side, *_PLACES) if each != UNKNOWN.label), None)


def are_apart(one: Object | None, other: Object | None) -> bool:
    places = (place(one), place(other)), (field(one, "region"), field(other, "region"))
    return any(len({each.lower() for each in pair if each and type(each) is str}) > 1 for pair in places)


def is_made_elsewhere(resource: Resource) -> bool:
    """Whether a replacement names another account, API or network than the old object did."""
    old, new = resource.before or {}, resource.after or {}
    return resource.action == "replace" and any(
        isinstance(value, str) and isinstance(old.get(key), str) and old[key] not in (value, "")
        for key, value in new.items()
        if _names_target(key)
    )


@lru_cache(maxsize=4096)
def _names_target(key: str) -> bool:
    return bool(TARGET.fullmatch(snake_case(key)))


class Objects:
    def __init__(self, plan: Plan, graph: Graph, set_in_source: Callable[[Resource, str], bool | None]) -> None:
        self.plan, self.graph, self.set_in_source = plan, graph, set_in_source
        self._by_handle: dict[str, dict[str, list[Resource]]] = {}
        self._staying_by_handle: dict[str, dict[str, list[Resource]]] = {}

    def sets(self, resource: Resource, key: str) -> bool | None:
        """Whether the code sets an attribute, by the plan or else by the source; None if neither tells."""
        configured = self.plan.configures(resource, key)
        return self.set_in_source(resource, key) if configured is None else configured

    def planned(self, resource: Resource, key: str, value: Value) -> Value:
        """An unknown value as the resource that it names, where the code refers to just one."""
        if UNKNOWN not in as_list(value):
            return value
        sources = self.graph.changes_at(self.graph.inputs_of(resource, key), resource)
        sources = [each for each in sources if each.action != "delete"]
        if not sources or len({each.block for each in sources}) > 1:
            return value
        own_key = resource.address.rpartition("[")[2]
        sources = [each for each in sources if each.address.rpartition("[")[2] == own_key] or sources
        stand_in = self._stand_in(resource, key, sources)
        return [stand_in if each is UNKNOWN else each for each in value] if isinstance(value, list) else stand_in

    def _stand_in(self, resource: Resource, key: str, sources: list[Resource]) -> Value:
        first = sources[0]
        if len(sources) == 1 and first.action == "replace" and known_name(first.before) == known_name(first.after):
            # What is made again under its name takes the place of the old object.
            old = [each for each in as_list((resource.before or {}).get(key)) if isinstance(each, str)]
            if named := handles(first, first.before).intersection(old):
                return min(named)
        links = [name for name, _ in facts(resource.kind).on_paths(PartOf)]
        if _SAYS_WHO.isdisjoint(facts(first.kind).traits) and not resource.is_named(key, *links):
            return UNKNOWN
        label = Planned(first.dialect.short_address(first.address if len(sources) == 1 else first.block))
        label.kind = first.kind
        return label

    def changing(self, kind: str, handle: str) -> list[Resource]:
        if kind not in self._by_handle:
            self._by_handle[kind] = _by_handle(self._by_kind.get(kind, ()))
        return self._by_handle[kind].get(handle, [])

    @cached_property
    def _by_kind(self) -> dict[str, list[Resource]]:
        found: dict[str, list[Resource]] = {}
        for each in self.plan.changes:
            found.setdefault(each.kind, []).append(each)
        return found

    def links(self, resource: Resource, side: Object | None) -> list[tuple[str, str]]:
        """The type and handle of what a resource is a rule or setting of."""
        found = []
        for path, part in facts(resource.kind).on_paths(PartOf):
            key = next((key for key in side or () if resource.is_named(key, path)), None)
            values = {path: self.planned(resource, key, side[key])} if side and key else side
            found += [(part.whole, each) for each in texts_at(values, path)]
        return found

    def subject(self, resource: Resource, side: Object | None) -> Hashable | None:
        """Equal for resources whose access is on one object, under one provider configuration."""
        found = self._object(resource, side)
        return (found, self.provider(resource, side)) if found else None

    def provider(self, resource: Resource, side: Object | None) -> Hashable:
        """A plan does not record the provider of a block that has left the code. With one, there is no doubt."""
        own = [key for key in self.plan.configuration.providers if key.split(":")[-1].split(".")[0] in resource.type]
        block = self.plan.block(resource)
        region = str(field(side, "region") or "")
        if len(own) > 1:
            return block.provider if block else resource.address, region
        return resource.provider, region

    def _object(self, resource: Resource, side: Object | None) -> Hashable | None:
        if links := self.links(resource, side):
            kind, handle = links[0]
            if len({each for _, each in links}) > 1 or UNKNOWN.label in handle:
                return None
            whole = next(iter(self.changing(kind, handle)), None)
            if whole is None:
                return kind, handle
            resource, side = whole, whole.before if handle in handles(whole, whole.before) else whole.after
        traits = facts(resource.kind).traits
        if Trait.IS_POLICY in traits and Trait.SHARED_POLICY not in traits:
            targets = [(key, value) for key, value in (side or {}).items() if TARGET.fullmatch(snake_case(key))]
            known = targets and all(value is not UNKNOWN for _, value in targets)
            return (resource.kind, str(sorted(each for each in targets if each[1]))) if known else None
        return resource.kind, known_name(side) or resource.address, *texts_at(side, *_PARENTS)

    def goes_with_its_whole(self, resource: Resource) -> bool:
        """Whether all that a deleted rule or setting belongs to is deleted too, and not made again."""
        if resource.action != "delete" or not (links := self.links(resource, resource.before)):
            return False
        gone = {handle for kind, handle in links if self._is_gone(kind, handle, resource)}
        return all(handle in gone for _, handle in links)

    def leaves_its_whole(self, resource: Resource) -> bool:
        """Whether a rule or setting goes over to another object, while the old one stays."""
        if resource.action == "replace" and are_apart(resource.before, resource.after):
            return True
        old = self.links(resource, resource.before) if resource.before and resource.after else []
        left = set(old).difference(self.links(resource, resource.after)) if old else ()
        going = {link[1] for link in left if any(each.action in ("delete", "replace") for each in self.changing(*link))}
        return any(handle not in going for _, handle in left)

    def _is_gone(self, kind: str, handle: str, part: Resource) -> bool:
        found = [each for each in self.changing(kind, handle) if not are_apart(each.before, part.before)]
        namesakes = [one for each in found for one in self.changing(kind, known_name(each.before) or handle)]
        if not found or any(each.action != "delete" or each.deposed or each.side_effects for each in found + namesakes):
            return False
        # A namesake in another account stays. The part is taken for its, unless only the other is in its module.
        staying = (each for each in self._staying(kind).get(handle, ()) if not are_apart(each.before, part.before))
        is_beside = any(each.module == part.module for each in found)
        return not any(each.module == part.module or not is_beside for each in staying)

    def _staying(self, kind: str) -> dict[str, list[Resource]]:
        if kind not in self._staying_by_handle:
            self._staying_by_handle[kind] = _by_handle(each for each in self.plan.of_kind(kind) if each.after)
        return self._staying_by_handle[kind]
