"""Make whole documents of the two sides of a policy of which a text plan hides the unchanged parts.

Each hidden part becomes an entry that equals only itself. What is then the same stays so whatever the parts really are.
"""

from typing import Final, Literal, NamedTuple

from analyzer.model.values import (
    NOT_SHOWN,
    OTHERS,
    Object,
    Value,
    as_list,
    embedded_json,
    hides_entries,
    is_not_shown,
    same,
    to_json,
)
from analyzer.policy.document import NEW_VERSION
from analyzer.providers.sorts import Role

Hidden = Literal["parts", "effect", "variables"]
"""What is hidden: some parts; whether a statement that changes allows or denies; or, where the Version changes,
whether any part holds a `${...}`."""

_OPERATOR: Final = "StringEquals"
_LACKS: Final[dict[Role, str]] = {
    "identity": "Principal",
    "session": "Principal",
    "organization": "Principal",
    "trust": "Resource",
}


class Completed(NamedTuple):
    before: str | None
    after: str | None
    hidden: Hidden


def completed(
    before: str | None, after: str | None, role: Role, effect: str = "Allow", version: str = NEW_VERSION
) -> Completed:
    """`effect` is taken for each statement that does not show its own, and `version` for such a document."""
    documents = [embedded_json(before), embedded_json(after)]
    shown = [each for each in documents if type(each) is dict]
    versions = {each.get("Version") == NEW_VERSION for each in shown}
    twins: dict[str, list[Object]] = {}
    for document in shown:
        for statement in as_list(document.get("Statement")):
            if type(statement) is dict and hides_entries(statement):
                twins.setdefault(statement[OTHERS], []).append(statement)
    hides_effect = any(
        not any("Effect" in each for each in pair) and not (pair[1:] and same(*pair[:2])) for pair in twins.values()
    )
    for pair in twins.values():
        _complete_statement(pair, role, effect)
    given = {key for each in shown for key in each}
    for document in shown:
        _complete_document(document, given, role, version)
    old, new = (
        to_json(document).decode() if type(document) is dict else text
        for document, text in zip(documents, (before, after), strict=True)
    )
    if len(versions) > 1:
        return Completed(old, new, "variables")
    return Completed(old, new, "effect" if hides_effect else "parts")


def _complete_document(document: Object, given: set[str], role: Role, version: str) -> None:
    if hides_entries(document):
        rest = document.pop(OTHERS)
        document |= {key: value for key, value in (("Version", version), ("Statement", [rest])) if key not in given}
    statements = document.get("Statement")
    if type(statements) is list:
        for index, each in enumerate(statements):
            if is_not_shown(each):
                statements[index] = {OTHERS: each}
                _complete_statement([statements[index]], role, "Allow")
    for each in as_list(statements):
        if type(each) is dict:
            _complete_inner_objects(each)


def _complete_statement(sides: list[Object], role: Role, effect: str) -> None:
    """An element that neither side shows may be among the hidden ones."""
    rest = sides[0][OTHERS]
    given = {key.removeprefix("Not") for each in sides for key in each} | {_LACKS.get(role, "")}
    # A Deny may have a NotPrincipal, with which only equal statements are proven to mean the same.
    principal = "NotPrincipal" if effect == "Deny" else "Principal"
    stand_ins: Object = {"Effect": effect, principal: {"Service": rest}, "Action": rest, "Resource": rest}
    for statement in sides:
        statement |= {key: value for key, value in stand_ins.items() if key.removeprefix("Not") not in given}


def _complete_inner_objects(statement: Object) -> None:
    for name in ("Principal", "NotPrincipal"):
        if type(principals := statement.get(name)) is dict and hides_entries(principals):
            principals["Service"] = [*as_list(principals.get("Service")), principals.pop(OTHERS)]
    if type(condition := statement.get("Condition")) is dict:
        for keys in condition.values():
            if type(keys) is dict and hides_entries(keys):
                rest = keys.pop(OTHERS)
                keys[rest] = NOT_SHOWN
        if hides_entries(condition):
            rest = condition.pop(OTHERS)
            statement["Condition"] = _with_test(condition, rest)


def _with_test(condition: Object, key: str) -> Object:
    keys: Value = condition.get(_OPERATOR, {})
    return condition | {_OPERATOR: keys | {key: NOT_SHOWN}} if type(keys) is dict else condition
