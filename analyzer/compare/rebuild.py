"""Rebuild a policy that is unknown until apply, from its deferred data source or from its code."""

import itertools
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from msgspec.structs import replace

from analyzer.compare.model import Judged
from analyzer.model.graph import Graph
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.values import ABSENT, UNKNOWN, Object, Path, Value, as_list, at, embedded_json, has_gap, leaves
from analyzer.policy.attached import PolicyChange, read_change
from analyzer.policy.document import NEW_VERSION, NO_POLICY
from analyzer.providers import facts
from analyzer.providers.sorts import Trait

_SERIAL = regex(r"(?:(?<=known after apply\))|(?<=not shown\)))#\d+")
_LISTS: Final = {
    "actions": "Action",
    "not_actions": "NotAction",
    "resources": "Resource",
    "not_resources": "NotResource",
}
_MAY_BE_UNKNOWN: Final = {"Resource": 1, "NotResource": 1, "Principal": 2, "NotPrincipal": 2, "Condition": 3}
"""The elements of a statement in which a placeholder can stand, with the depth of their entries."""
_MAX_DEPTH: Final = 10

InCode = Callable[[Resource, Path], Value]
"""The document that the source gives for a path, with UNKNOWN or its label where it cannot tell; or None."""


class _Draft(NamedTuple):
    version: Value
    statements: list[Value]
    """Any part of one may be UNKNOWN."""
    sensitive: bool = False


def has_placeholder(text: str) -> bool:
    return UNKNOWN.label in text


def without_serial(text: str) -> str:
    return _SERIAL.sub("", text) if "#" in text else text


class Rebuilder:
    def __init__(self, plan: Plan, graph: Graph, in_code: InCode | None) -> None:
        self.plan, self.graph, self.in_code = plan, graph, in_code

    def rebuilt(self, judged: Judged) -> Judged:
        """The same, with what each unknown policy is expected to be. The verdict does not change."""
        for old in judged.policies:
            new = self._expected(judged.resource, old) if old.text is UNKNOWN else None
            if new:
                differences = [
                    replace(each, policy=new, note=_outlook(new)) if each.policy is old else each
                    for each in judged.differences
                ]
                policies = [new if each is old else each for each in judged.policies]
                judged = replace(judged, differences=differences, policies=policies)
        return judged

    def _expected(self, resource: Resource, old: PolicyChange) -> PolicyChange | None:
        draft = self._from_data(resource, old.path[0], 0) or self._from_code(resource, old.path)
        if draft is None or old.before is None:
            return None
        serials, replaced = itertools.count(), self._replaced_arns(resource)
        usable = [_as_stored(each, old.before.statements, replaced) for each in draft.statements if _is_usable(each)]
        document = {"Version": draft.version, "Statement": _with_placeholders(usable, serials)}
        before = ABSENT if old.before is NO_POLICY else old.before.document
        change = read_change(self.plan, resource, old.path, old.scope.role, before, document)
        if change.comparison is None or not usable:
            return None
        complete = len(usable) == len(draft.statements)
        # What seems lost may be in the statements that are still unknown.
        shifts = [shift for shift in change.comparison.shifts if complete or shift.added]
        return replace(
            change,
            comparison=replace(change.comparison, shifts=shifts),
            text=UNKNOWN,
            expected=True,
            complete=complete,
            has_placeholders=next(serials) > 0,
            sensitive=draft.sensitive,
        )

    def _from_code(self, resource: Resource, path: Path) -> _Draft | None:
        document = self.in_code(resource, path) if self.in_code else None
        if not isinstance(document, dict) or "Statement" not in document:
            return None
        version = document.get("Version", "2008-10-17")
        return None if has_gap(version) else _Draft(version, as_list(document["Statement"]))

    def _from_data(self, resource: Resource, attribute: str | int, depth: int) -> _Draft | None:
        inputs = self.graph.inputs_of(resource, attribute)
        changing = self.graph.changes_at(inputs, resource)
        own_key = resource.address.rpartition("[")[2]
        changing = [each for each in changing if each.address.rpartition("[")[2] == own_key] or changing
        documents = [each for each in changing if Trait.RENDERS_POLICY in facts(each.kind).traits]
        if len(documents) != 1 or depth > _MAX_DEPTH:
            return None
        draft = self._of_document(documents[0], depth)
        # With other inputs, the expression may add to the document or choose another.
        return draft if len(inputs) == 1 else draft._replace(statements=[*draft.statements, UNKNOWN])

    def _of_document(self, data: Resource, depth: int) -> _Draft:
        sources, overrides = (self._merged_into(data, name, depth) for name in ("source", "override"))
        own = [_statement(each) for each in as_list(data.values.get("statement"))]
        # A later statement takes the place of an earlier one with the same Sid.
        merged: dict[object, Value] = {}
        for index, each in enumerate([*sources.statements, *own, *overrides.statements]):
            sid = at(each, ("Sid",))
            merged[sid if sid and isinstance(sid, str) else index] = each
        sensitive = bool(data.sensitive) or sources.sensitive or overrides.sensitive
        return _Draft(data.get("version") or NEW_VERSION, list(merged.values()), sensitive)

    def _merged_into(self, data: Resource, name: str, depth: int) -> _Draft:
        key = f"{name}_policy_documents"
        texts = as_list(data.values.get(key)) + as_list(data.values.get(f"{name}_json") or None)
        known = [each for text in texts for each in as_list(at(embedded_json(text), ("Statement",)))]
        unknown = [each for each in texts if has_gap(each)]
        inner = self._from_data(data, key, depth + 1) if len(unknown) == 1 else None
        return inner._replace(statements=known + inner.statements) if inner else _Draft(None, known + unknown)

    def _replaced_arns(self, resource: Resource) -> list[str]:
        """The old ARNs of what the policy's resource waits for and the plan makes again."""
        near = self.graph.depends_on(resource.block)
        near = near.union(*(self.graph.depends_on(each) for each in near if "data." in each))
        changing = (each for each in self.graph.changes_at(near, resource) if each.action in ("replace", "update"))
        return [arn for each in changing if isinstance(arn := at(each.before, ("arn",)), str) and _keeps_name(each)]


def _keeps_name(resource: Resource) -> bool:
    return all(at(resource.before, (key,)) == at(resource.after, (key,)) for key in ("name", "bucket", "function_name"))


def _outlook(change: PolicyChange) -> str:
    if change.shifts:
        outlook = "expected to change"
    else:
        outlook = "expected to stay the same" if change.complete else "its known statements add nothing"
    return f"{outlook}, going by the deferred policy document"


def _statement(block: Value) -> Value:
    if not isinstance(block, dict):
        return UNKNOWN
    statement: Object = {"Effect": block.get("effect") or "Allow"}
    statement |= {element: _texts(block[name]) for name, element in _LISTS.items() if block.get(name)}
    for name, element in (("principals", "Principal"), ("not_principals", "NotPrincipal")):
        by_type: Object = {}
        for each in as_list(block.get(name)):
            by_type.setdefault(str(at(each, ("type",))), []).extend(_texts(at(each, ("identifiers",))))
        if by_type:
            statement[element] = "*" if by_type == {"*": ["*"]} else by_type
    for each in as_list(block.get("condition")):
        test, key, values = (at(each, (name,)) for name in ("test", "variable", "values"))
        statement.setdefault("Condition", {}).setdefault(str(test), {}).setdefault(str(key), []).extend(_texts(values))
    return statement | ({"Sid": block["sid"]} if isinstance(block.get("sid"), str) and block["sid"] else {})


def _texts(value: Value) -> list[Value]:
    # The data source writes policy variables as &{...}, to keep them apart from Terraform's own.
    return [leaf if leaf is UNKNOWN else str(leaf).replace("&{", "${") for _, leaf in leaves(value)]


def _is_unknown(value: Value) -> bool:
    return value is UNKNOWN or (isinstance(value, str) and has_placeholder(value))


def _is_usable(statement: Value) -> bool:
    """Whether only entries are unknown, and not what the statement does."""
    if not isinstance(statement, dict):
        return False
    for path, leaf in leaves(statement):
        names = [step for step in path if isinstance(step, str)]
        if any(map(has_placeholder, names)) or (_is_unknown(leaf) and _MAY_BE_UNKNOWN.get(names[0]) != len(names)):
            return False
    return True


def _as_stored(statement: Object, stored: list[Object], replaced: list[str]) -> Object:
    """An unknown ARN is taken to be the stored one, if that belongs to something which is made again by its name."""
    alike = (each for each in stored if replaced and (each.get("Sid") or None) == statement.get("Sid"))
    filled = (_filled(statement, each, replaced) for each in alike)
    return next((each for each in filled if not any(_is_unknown(leaf) for _, leaf in leaves(each))), statement)


def _filled(value: Value, stored: Value, replaced: list[str]) -> Value:
    if isinstance(value, dict):
        return {key: _filled(item, at(stored, (key,)), replaced) for key, item in value.items()}
    known = [each for each in as_list(value) if not _is_unknown(each)]
    rest = [each for each in as_list(stored) if each not in known]
    fits = len(known) + len(rest) == len(as_list(value)) and all(str(each).startswith(tuple(replaced)) for each in rest)
    return known + rest if rest and fits else value


def _with_placeholders(value: Value, serials: Iterator[int]) -> Value:
    """Each is different, so that an unknown Deny is never taken to cover an unknown Allow."""
    if isinstance(value, dict):
        return {key: _with_placeholders(item, serials) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_placeholders(item, serials) for item in value]
    return str(value).replace(UNKNOWN.label, f"{UNKNOWN.label}#{next(serials)}") if _is_unknown(value) else value
