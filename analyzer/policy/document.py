"""Parse a policy strictly into boxes: sets of principals, actions and resources under a set of tests."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from analyzer.model.names import fold
from analyzer.model.regex import regex
from analyzer.model.text import Text, say
from analyzer.model.values import (
    NOT_SHOWN,
    OTHERS,
    Number,
    Object,
    RepeatedKeyError,
    Value,
    hides_entries,
    identity,
    is_not_shown,
    parse_json,
)
from analyzer.policy import patterns
from analyzer.policy.conditions import Test, make_test
from analyzer.providers.sorts import Role

OMITTED: Final = ""
"""The one entry of an element that the statement leaves out. Nothing covers it but itself."""
EVERYONE: Final = "*"
ANY_AWS: Final = "AWS:*"
OLD_VERSION: Final = "2008-10-17"
NEW_VERSION: Final = "2012-10-17"

_DOCUMENT_KEYS: Final = frozenset({"Version", "Id", "Statement"})
_STATEMENT_KEYS: Final = frozenset(
    {"Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"}
)
_PRINCIPAL_TYPES: Final = frozenset({"AWS", "Service", "Federated", "CanonicalUser"})
_ACTION = regex(r"\*|[a-z0-9*-]+:[a-z0-9*?_-]+")
_ACCOUNT_LENGTH: Final = 12
_PRINCIPAL, _ACTION_NAME, _RESOURCE = say("Principal"), say("Action"), say("Resource")


class Scope(Struct, frozen=True, cache_hash=True):
    """What a document's meaning depends on beyond its text."""

    role: Role
    partition: str | None = None
    star_is_any_aws: bool = False
    unique_sids: bool = False
    api_arn: str | None = None
    implied_resource: str | None = None


class Element(Struct, frozen=True, gc=False):
    negated: bool
    entries: frozenset[str]


class Box(Struct, frozen=True, gc=False, cache_hash=True):
    allows: bool
    principals: Element
    actions: Element
    resources: Element
    tests: frozenset[Test]

    @property
    def elements(self) -> tuple[Element, Element, Element]:
        return self.principals, self.actions, self.resources


class Policy(Struct, gc=False):
    document: Object
    statements: list[Object]
    boxes: list[Box]
    """One for each statement."""
    defects: frozenset[Text] = frozenset()
    """Reasons for which the service may refuse a document whose meaning is clear."""

    @property
    def principals(self) -> set[str]:
        return {entry for box in self.boxes for entry in box.principals.entries}


class MalformedError(ValueError):
    """The document is outside the policy grammar."""

    def __init__(self, fault: Text) -> None:
        self.fault = fault


NESTED_LIST: Final = say("a list is nested inside a list")
NO_POLICY: Final = Policy({}, [], [])
_NOT_GIVEN: Final = Element(False, frozenset({OMITTED}))
_NO_TESTS: Final[frozenset[Test]] = frozenset()


def first_defect(defects: Iterable[Text]) -> Text:
    return min(defects, key=lambda each: each.template)


def policy_text(value: Value) -> str:
    """The JSON text of a policy given as a string or, as aws-native allows, as an object."""
    if type(value) is not str:
        return identity(value).decode()
    if value[:3] in ("%7B", "%7b"):
        from urllib.parse import unquote

        return unquote(value, errors="surrogateescape")
    return value


def parse_policy(text: str, scope: Scope, like: Policy = NO_POLICY) -> Policy:
    """Parse a document. Statements that also occur in `like`, parsed in the same scope, are not read again."""
    document = _load(text)
    version = document.get("Version", OLD_VERSION)
    if version not in (OLD_VERSION, NEW_VERSION):
        raise MalformedError(say("Version is neither 2012-10-17 nor 2008-10-17"))
    statements = document.get("Statement")
    if type(statements) is dict:
        statements = [statements]
    if type(statements) is not list:
        raise MalformedError(say("there is no Statement list"))
    variables = version == NEW_VERSION
    known = like.statements if like.document.get("Version", OLD_VERSION) == version else ()
    boxes = []
    for index, statement in enumerate(statements):
        # Only a condition can hold the booleans and numbers that `==` confuses.
        if index < len(known) and known[index] == statement and "Condition" not in statement:
            boxes.append(like.boxes[index])
        else:
            boxes.append(_box(statement, scope, variables))
    return Policy(document, statements, boxes, _defects(document, statements, boxes, scope))


def _load(text: str) -> Object:
    try:
        document = parse_json(text)
    except RepeatedKeyError:
        raise MalformedError(say("an object has the same key twice")) from None
    except ValueError:
        raise MalformedError(say("it is not JSON")) from None
    if type(document) is not dict or not _DOCUMENT_KEYS.issuperset(document):
        raise MalformedError(say("it is not an object of Version, Id and Statement"))
    if type(document.get("Id", "")) is not str:
        raise MalformedError(say("Id is not a string"))
    if "\\u000" in text and re.search(r"\\u000[0-3]", text):
        raise MalformedError(say("it holds a control character"))
    return document


def _box(statement: Value, scope: Scope, variables: bool) -> Box:
    if type(statement) is not dict:
        raise MalformedError(NESTED_LIST if type(statement) is list else say("a statement is not an object"))
    if not _STATEMENT_KEYS.issuperset(statement):
        if hides_entries(statement):
            return _partly_shown_box(statement, scope, variables)
        raise MalformedError(say("a statement has an unknown element"))
    if statement.get("Effect") not in ("Allow", "Deny"):
        raise MalformedError(say("Effect is neither Allow nor Deny"))
    if type(statement.get("Sid", "")) is not str:
        raise MalformedError(say("Sid is not a string"))
    allows = statement["Effect"] == "Allow"

    negated, given = _pick(statement, _PRINCIPAL)
    principals = _NOT_GIVEN if given is None else _principals(negated, given, scope, allows)
    negated, given = _pick(statement, _ACTION_NAME)
    if given is None:
        raise MalformedError(say("a statement has no Action"))
    actions = _actions(negated, _strings(given))
    negated, given = _pick(statement, _RESOURCE)
    if given is None:
        given = scope.implied_resource
    resources = _NOT_GIVEN if given is None else _resources(negated, _strings(given), scope.api_arn, variables)
    tests = _tests(statement["Condition"], variables) if "Condition" in statement else _NO_TESTS
    return Box(allows, principals, actions, resources, tests)


def _partly_shown_box(statement: Object, scope: Scope, variables: bool) -> Box:
    """A test of its own stands for any hidden Condition, and keeps the box from covering another statement's."""
    shown = dict(statement)
    hidden = Test(shown.pop(OTHERS), "StringEquals", frozenset({NOT_SHOWN}))
    box = _box(shown, scope, variables)
    return replace(box, tests=box.tests | {hidden})


def _pick(statement: Object, element: Text) -> tuple[bool, Value]:
    positive = element.template
    negative = f"Not{positive}"
    negated = negative in statement
    if negated and positive in statement:
        raise MalformedError(say("a statement has both {name} and Not{name}", name=element))
    name = negative if negated else positive
    given = statement.get(name)
    if name in statement and not given and (negated or given is None or given == []):
        raise MalformedError(say("Not{name} is empty" if negated else "{name} is empty", name=element))
    return negated, given


def _strings(given: Value) -> tuple[str, ...]:
    items = tuple(given) if type(given) is list else (given,)
    for item in items:
        if type(item) is not str or not item:
            raise MalformedError(NESTED_LIST if type(item) is list else say("an entry is empty or not a string"))
    return items


@lru_cache(maxsize=4096)
def principal_entry(kind: str, name: str, partition: str | None) -> str:
    # The id is expanded rather than the ARN stripped, so that two partitions cannot collapse.
    if len(name) == _ACCOUNT_LENGTH and kind == "AWS" and partition and name.isdigit() and name.isascii():
        return f"AWS:arn:{partition}:iam::{name}:root"
    return f"{kind}:{name}"


def _principals(negated: bool, given: Value, scope: Scope, allows: bool) -> Element:
    if given == "*":
        return Element(negated, frozenset({EVERYONE}))
    if type(given) is not dict or not given or not _PRINCIPAL_TYPES.issuperset(given):
        raise MalformedError(
            say('a principal is neither "*" nor an object of AWS, Service, Federated or CanonicalUser')
        )
    partition = scope.partition
    entries = {principal_entry(kind, name, partition) for kind, names in given.items() for name in _strings(names)}
    if not all(given.values()):
        raise MalformedError(say("a list of principals is empty"))
    if ANY_AWS in entries and scope.star_is_any_aws and allows and not negated:
        entries = entries - {ANY_AWS} | {EVERYONE}
    return Element(negated, frozenset(entries))


@lru_cache(maxsize=2048)
def _actions(negated: bool, names: tuple[str, ...]) -> Element:
    return Element(negated, frozenset([patterns.squeeze(fold(name)) for name in names]))


@lru_cache(maxsize=2048)
def _resources(negated: bool, names: tuple[str, ...], api_arn: str | None, variables: bool) -> Element:
    entries = []
    for name in names:
        entry = api_arn + name.removeprefix("execute-api:") if api_arn and name.startswith("execute-api:/") else name
        entries.append(patterns.squeeze(_marked(entry, variables)))
    return Element(negated, frozenset(entries))


def _marked(text: str, variables: bool) -> str:
    return patterns.mark_variables(text) if variables and "${" in text else text


def condition_text(value: Value) -> str:
    if type(value) is str:
        return value
    if type(value) in (bool, int, Number):
        return identity(value).decode()
    raise MalformedError(NESTED_LIST if type(value) is list else say("a condition value is null or an object"))


def _tests(condition: Value, variables: bool) -> frozenset[Test]:
    if type(condition) is not dict or any(type(keys) is not dict for keys in condition.values()):
        raise MalformedError(say("Condition is not an object of objects"))
    tests = set()
    for name, keys in condition.items():
        if not keys:
            tests.add(Test("", f"{name} with no key", frozenset()))
        for key, given in keys.items():
            listed = given if type(given) is list else [given]
            values = [_marked(condition_text(each), variables) for each in listed]
            tests.add(make_test(name, patterns.fold_key(_marked(key, variables)), values))
    return frozenset(tests)


@lru_cache(maxsize=2048)
def _well_named(actions: frozenset[str]) -> bool:
    return all(_ACTION.fullmatch(each) or is_not_shown(each) for each in actions)


def _defects(document: Object, statements: list[Object], boxes: list[Box], scope: Scope) -> frozenset[Text]:
    role, found = scope.role, []
    for_identity = role in ("identity", "session")
    for box in boxes:
        if (box.principals is _NOT_GIVEN) != for_identity and role != "organization":
            found.append(
                say("an identity policy names a Principal") if for_identity else say("a statement has no Principal")
            )
        if for_identity and box.resources is _NOT_GIVEN:
            found.append(say("a statement has no Resource"))
        if role == "trust" and EVERYONE in box.principals.entries:
            found.append(say('a trust policy has a bare "*" as Principal'))
        if not _well_named(box.actions.entries):
            found.append(say("an action is not of the form service:Name"))
    if not boxes:
        found.append(say("there are no statements"))
    if role == "identity" and "Id" in document:
        found.append(say("an identity policy has an Id"))
    if scope.unique_sids:
        sids = [sid for statement in statements if (sid := statement.get("Sid"))]
        if len(set(sids)) < len(sids):
            found.append(say("two statements have the same Sid"))
        if role == "identity" and not all(sid.isalnum() and sid.isascii() for sid in sids):
            found.append(say("a Sid has characters other than letters and digits"))
    return frozenset(found)
