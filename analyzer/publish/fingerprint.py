"""The codes that name a change. Only masked text goes in, so none can be used to guess a secret."""

from functools import cached_property
from hashlib import blake2b
from typing import Final

from analyzer.compare.access.accounts import Accounts
from analyzer.compare.access.model import Assessment
from analyzer.compare.model import Difference, Judged
from analyzer.model.graph import Graph
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.report import Attribute, Change, Grant
from analyzer.model.values import (
    SENSITIVE,
    UNKNOWN,
    Path,
    Value,
    at,
    embedded_json,
    identity,
    is_withheld,
    leaves,
    to_json,
)
from analyzer.publish.redact.mask import Mask, Redactor
from analyzer.publish.seals import shifts_in
from analyzer.source import Source

_INDEX = regex(r"\[\d+\]")
_IDENTIFYING: Final = (
    *(("arn",), ("self_link",), ("selfLink",), ("id",), ("resource_id",), ("unique_id",), ("creation_timestamp",)),
    *(("metadata", 0, "uid"), ("metadata", "uid"), ("metadata", 0, "first_deployed"), ("metadata", "first_deployed")),
)
_NAMING: Final[tuple[Path, ...]] = (
    *((each,) for each in ("name", "function_name", "functionName", "identifier", "cluster_identifier", "family")),
    *((each,) for each in ("clusterIdentifier", "replication_group_id", "cluster_id", "domain_name", "bucket")),
    *((each,) for each in ("alarm_name", "dashboard_name")),
    *(("metadata", 0, "name"), ("metadata", "name"), ("tags", "Name")),
)
_MEMBER_NAMES: Final = ("name", "Name", "key", "id")
_SCOPES: Final = ("namespace",)
_WHERE: Final = ("region", "project", "subscription_id", "profile", "config_context", "owner")


def digest(parts: object) -> str:
    return blake2b(identity(parts), digest_size=10).hexdigest()


def without_indices(path: str) -> str:
    return _INDEX.sub("", path) if "[" in path else path


def top_name(path: str) -> str:
    return path.partition(".")[0].partition("[")[0]


def diff_id(change: Change, more: list[object]) -> str:
    """It stays the same while a set is shuffled, and while a replacement gives the object one id after another."""
    open_ones = change.deciding
    if change.verdict == "noise" or (change.verdict == "unknown" and not open_ones and not change.grants):
        # Which respellings show up varies from run to run; that the attribute is noise does not.
        facts = list({top_name(each.path).encode() for each in change.attributes})
    else:
        # The same edit in two members of a list is more than that edit in one.
        facts = [*map(_of_attribute, open_ones), *set(map(_of_grant, change.grants))]
    if change.create_first:
        facts.append(b"create first")
    head = [change.address, change.action, change.verdict, change.deposed, change.moved_from, change.imported]
    return blake2b(b"\n".join([identity([head, change.notes, more]), *sorted(facts)]), digest_size=10).hexdigest()


def _of_attribute(attribute: Attribute) -> bytes:
    before, after = attribute.before or "", attribute.after or ""
    moves = after == UNKNOWN.label or before[:1] == after[:1] == "["
    # A member that is made again gets a new id each time, and so cannot be named.
    member = [attribute.within] if attribute.within and after != UNKNOWN.label else []
    return identity([without_indices(attribute.path), "" if moves else before, after, attribute.lines, *member])


def _of_grant(grant: Grant) -> bytes:
    entries = [sorted(each) for pair in grant.elements for each in pair]
    return identity([grant.path, grant.change, grant.effect, entries, grant.conditions, grant.other_conditions])


def identifiers(resource: Resource, mask: Mask) -> list[str]:
    """What tells the existing object from its namesake in another stack, best first."""
    found, before = [], resource.before or {}
    for path in _IDENTIFYING:
        if path[0] in before:
            value = mask.value(path, at(before, path))
            if value and isinstance(value, str):
                found.append(value)
            elif is_withheld(value):
                found.append(SENSITIVE)
    return found


def object_name(resource: Resource, mask: Mask) -> str | None:
    side = resource.before or resource.after or {}
    for path in _NAMING:
        if path[0] in side and type(value := at(side, path)) is str and value:
            shown = mask.value(path, value)
            return shown if isinstance(shown, str) else None
    return None


def within(resource: Resource, difference: Difference, mask: Mask) -> str | None:
    """Which members of lists a difference lies in. Their indices do not say, since they shift."""
    value: Value = resource.before
    members = []
    for length, step in enumerate(difference.old_path[:-1], 1):
        container = embedded_json(value) or value
        value = at(container, (step,))
        if type(container) is list and len(container) > 1 and type(value) is dict:
            own = {key: value[key] for key in _MEMBER_NAMES if value.get(key)} or value
            scalars = {key: each for key, each in own.items() if each and not isinstance(each, (list, dict))}
            scope = {key: value[key] for key in _SCOPES if value.get(key)}
            members.append(to_json(mask.value(difference.old_path[:length], (scalars or value) | scope)))
            if SENSITIVE.encode() in members[-1]:
                members.append(to_json(step))
    return digest(members) if members else None


def unlisted(judged: Judged, access: Assessment, mask: Mask) -> str | None:
    """For the edits of policies that are not shown as grants, since they only move access or repeat a default."""
    edits = {each.path: each for each in judged.policies if each.path in access.explained}
    if sum(len(each.shifts) for each in edits.values()) == sum(bool(path) for path, _ in access.grants):
        return None
    shown = (each for each in edits.values() if not mask.hides_part_of(each.path))
    return digest([to_json(mask.value(each.path, shifts_in(each))) for each in shown])


class Origins:
    """Where a change happens, and what its unknown values are made from."""

    def __init__(self, plan: Plan, graph: Graph, source: Source, redactor: Redactor, accounts: Accounts) -> None:
        self.plan, self.graph, self.source, self.redactor, self.accounts = plan, graph, source, redactor, accounts
        self._places: dict[str, list[str]] = {}

    @cached_property
    def graph_without_source(self) -> Graph:
        """The same for two plans, whether or not their source is at hand."""
        return Graph(self.plan, None)

    def place(self, resource: Resource) -> list[object]:
        """For an object that has no id to go by."""
        if resource.block not in self._places:
            settings = [self.plan.provider_setting(resource, name) for name in _WHERE]
            self._places[resource.block] = [
                self.redactor.secrets.mask(each) for each in settings if isinstance(each, str)
            ]
        return [self._places[resource.block], self._accounts]

    @cached_property
    def _accounts(self) -> list[str]:
        return sorted(map(self.redactor.secrets.mask, self.accounts.in_plan))

    def in_plan(self, resource: Resource, name: str | int) -> list[object]:
        """What the plan shows behind an attribute: its references, and the data sources that it waits for."""
        inputs = self.graph.inputs_of(resource, name)
        found: dict[str, Value] = {}
        pending = self.graph.changes_at(inputs, resource)
        while pending:
            read = pending.pop()
            if read.action == "read" and read.address not in found:
                before = self.graph.depends_on(read.block)
                given = leaves(self.redactor.mask_for(read).value((), read.after))
                found[read.address] = [sorted(to_json(each) for each in given if each[1] is not None), sorted(before)]
                pending += self.graph.changes_at(before, read)
        return [sorted(inputs), sorted(found.values())]

    def basis(self, judged: Judged, name: str | int) -> str | None:
        """A digest of all that an unknown attribute is made from, or None if that cannot be seen."""
        resource = judged.resource
        mask = self.redactor.mask_for(resource)
        if mask.hides_part_of((name,)):
            return None
        policies = [each for each in judged.policies if each.path[0] == name]
        if policies and all(each.expected and each.complete for each in policies):
            texts = [to_json(each.after.document).decode() for each in policies if each.after]
            if not any(
                each.has_placeholders or self.redactor.secrets.in_source(text) for each in policies for text in texts
            ):
                return digest(texts)
        else:
            texts = self.source.made_from(resource, str(name)) or []
        if not texts or any(map(self.redactor.secrets.in_source, texts)):
            return None
        return digest([texts, self.in_plan(resource, name)])
