"""Recognise secrets that nobody marked among a resource's values, by the name that they go under and by their place."""

from functools import lru_cache
from typing import Final

from analyzer.model.names import snake_case
from analyzer.model.randomness import is_ordinary
from analyzer.model.regex import regex
from analyzer.model.secret_names import (
    CONDITION_KEYS,
    KEEPS_SECRETS,
    ORDINARY_KEY,
    PAYLOADS,
    is_about_secret,
    is_secret_name,
)
from analyzer.model.values import Gap, Path, Value, as_list, embedded_json, hides_entries, is_not_shown
from analyzer.providers import facts
from analyzer.providers.sorts import Secret
from analyzer.publish.redact.assignments import SWITCHES
from analyzer.publish.redact.by_form import REFERENCE
from analyzer.publish.redact.by_look import MIN_RANDOM, looks_random
from analyzer.publish.redact.encodings import encoded_texts
from analyzer.publish.redact.unmarked import parts_of
from analyzer.readers.hints import mentions_secret

_LABEL = regex(r"(.*_)?(name|key)|variable|field")
_LABELLED: Final = frozenset({"value", "values", "header_value", "parameter_value", "insecure_value"})
_FLAGGED: Final = frozenset({"value", "default_value"})
_FLAG = regex(
    r'(?i)(?:type|kind)"?: ?"?(?:secure_?(?:string|object)|secret(?:_text)?|password|sensitive|encrypted)\b'
    r'|(?:is_?)?(?:secret|secured?|sensitive|masked)"?: ?"?true'
)
_LONG_NUMBER = regex(r"\d{8,}")
_WORD = regex(r"[\w-]+")
_BY_NEIGHBOUR: Final = _LABELLED | _FLAGGED | {"data", "string_data"}
_SETTINGS = regex(
    r"(.*_)?(envs?|environments?|variables?|vars|settings?|parameters?|properties|arguments|args|commands?|headers?)"
    r"|data|values|sets?|inputs?|config|configs|metadata|substitutions|options|entry_?point"
)
_MIN_TEXT: Final = 12
_LONG_VALUE = regex(rf'"[^"]{{{MIN_RANDOM},}}+"(?!:)')
_POLICY_STARTS: Final = ('{"Statement":', '{"Version":"20')


# How much suspicion falls on what a container holds. Plain numbers, since an enum would slow the innermost loop.
_IN_SCHEMA: Final = 0
"""The provider chose the names, and what looks random is its ids."""
_IN_SETTINGS: Final = 1
"""An environment map or a document: the user chose the names, and what looks random may be a secret."""
_IN_NAMED: Final = 2
"""It has a secret's name, so that only members such as `name` and `arn` are harmless."""
_IN_PAYLOAD: Final = 3
"""It is a secret, and nothing in it is harmless."""


class Found:
    def __init__(self) -> None:
        self.values: list[tuple[Path, Value]] = []
        """Scalars that are secrets."""
        self.parts: list[str] = []
        """Secrets within longer texts."""


def unmarked_secrets(container: Value, kind: str = "") -> Found:
    """In the values of a resource of some kind, and in JSON that they hold."""
    found = Found()
    if type(container) is dict or type(container) is list:
        _search(container, (), kind, _IN_SETTINGS if kind in ("output", "config") else _IN_SCHEMA, found)
    return found


@lru_cache(maxsize=16384)
def _is_payload(kind: str, name: str) -> bool:
    """The attribute in which a resource that keeps secrets, or Pulumi's config, has one."""
    if kind == "config":
        return name.endswith("Key") and not ORDINARY_KEY.search(name.upper())
    if any(path == snake_case(name) for path, _ in facts(kind).on_paths(Secret)):
        return True
    return bool(KEEPS_SECRETS.search(kind)) and snake_case(name) in PAYLOADS


def _names_of(parent: Value, step: str | int, path: Path) -> list[str]:
    """What the member of a container goes by: its own name, or what stands beside it."""
    if isinstance(step, int):
        flag = parent[step - 1] if step else None
        is_flag = type(flag) is str and flag.startswith("-") and "=" not in flag
        return (
            [str(flag)] if is_flag else [each for each in path[-1:] if type(each) is str and not is_secret_name(each)]
        )
    if snake_case(step) in _LABELLED:
        return [parent[label] for label in _labels(tuple(parent)) if type(parent[label]) is str] or [step]
    return [step]


@lru_cache(maxsize=4096)
def _labels(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if _LABEL.fullmatch(snake_case(name))]


@lru_cache(maxsize=4096)
def _telling(names: tuple[str, ...], kind: str) -> frozenset[str]:
    """Those of an object's names that may mark a secret. Objects of one shape recur, so this is remembered."""
    return frozenset(
        name
        for name in names
        if is_secret_name(name) or _is_payload(kind, name) or snake_case(name) in _BY_NEIGHBOUR or _holds_settings(name)
    )


def _after_labels(members: list[Value]) -> set[int]:
    """The places in a list that its previous member may name: after a flag, and the second of a pair."""
    return {1, *[index for index, each in enumerate(members, 1) if type(each) is str and each[:1] == "-"]}


@lru_cache(maxsize=4096)
def _holds_settings(name: str) -> bool:
    return bool(_SETTINGS.fullmatch(snake_case(name)))


def _place_of(container: Value, step: str | int, path: Path, kind: str, outer: int) -> int:
    is_item_key = step == "key" and "path" in container  # Of a Kubernetes volume.
    is_data = step in ("data", "stringData")
    if outer == _IN_PAYLOAD or (type(step) is str and _is_payload(kind, step)):
        return _IN_PAYLOAD
    if is_data and (outer == _IN_NAMED or container.get("kind") == "Secret"):
        return _IN_PAYLOAD
    if _is_flagged(container, step):
        return _IN_NAMED
    if type(step) is str and hides_entries(container) and _may_be_labelled_secret(container, step, path):
        return _IN_NAMED
    if (outer == _IN_NAMED and not is_about_secret(step) and not is_item_key) or any(
        map(is_secret_name, _names_of(container, step, path))
    ):
        return _IN_NAMED
    # Kubernetes's metadata is a block of the schema; that of a machine is a map of settings.
    is_settings = type(step) is str and _holds_settings(step) and (step != "metadata" or "spec" not in container)
    return _IN_SETTINGS if is_settings or outer == _IN_SETTINGS else _IN_SCHEMA


def _is_flagged(container: Value, step: str | int) -> bool:
    """Whether a neighbour says that a value is a secret: its `type`, a switch, or the first of a pair."""
    if isinstance(step, int):
        is_pair = step == 1 and len(container) == 2 and all(type(each) is str for each in container)
        is_labelled = is_pair and _WORD.fullmatch(container[0]) and is_secret_name(container[0])
        return bool(is_labelled) and not is_ordinary(container[1])
    if snake_case(step) not in _FLAGGED:
        return False
    return any(_FLAG.fullmatch(f"{name}:{value}") for name, value in container.items() if type(value) in (str, bool))


def hides_a_label(value: Value) -> bool:
    """Whether a text plan shows a `value` somewhere in it without the `key` that says what it is."""
    if type(value) is str:
        value = embedded_json(value)
    if type(value) is list:
        return any(map(hides_a_label, value))
    if type(value) is not dict:
        return False
    is_bare = hides_entries(value) and any(_lacks_label(value, step) for step in value)
    return is_bare or any(map(hides_a_label, value.values()))


def _lacks_label(container: Value, step: str) -> bool:
    return snake_case(step) in _LABELLED and _names_of(container, step, ()) == [step]


def _may_be_labelled_secret(container: Value, step: str, path: Path) -> bool:
    """A text plan hides the neighbour that would tell: a `value`'s `key` or `type`, or a manifest's `kind`."""
    if step in ("data", "stringData"):
        return bool(path) and "kind" not in container
    if not (_lacks_label(container, step) or snake_case(step) in _FLAGGED):
        return False
    texts = (each for each in as_list(container[step]) if type(each) is str)
    return any(not is_ordinary(each) or _LONG_NUMBER.fullmatch(each) for each in texts)


def _can_be_secret(value: Value) -> bool:
    """Switches, blanks and references to a secret store give nothing away."""
    if type(value) is str:
        return value.lower() not in SWITCHES and not REFERENCE.match(value)
    return type(value) is not bool


def _is_random_setting(text: str, names: list[str]) -> bool:
    """A longer text is searched word by word when it is masked."""
    if len(text) < MIN_RANDOM or " " in text or "\n" in text or "://" in text:
        return False
    name, sign, value = text.partition("=")
    if sign and value.strip("=") and len(name) > 2 and is_ordinary(name):
        return False
    return all(looks_random(text, name) for name in names or [""]) and not encoded_texts(text)


def _is_plain_policy(text: str) -> bool:
    """Plans are full of policies, and those keep secrets in three condition keys only."""
    if not text.startswith(_POLICY_STARTS) or '"Effect":' not in text:
        return False
    return '"Condition"' not in text or not any(key in text.lower() for key in ("externalid", *CONDITION_KEYS))


def _search(container: Value, path: Path, kind: str, outer: int, found: Found) -> None:
    is_object = type(container) is dict
    telling = _telling(tuple(container), kind) if is_object else _after_labels(container)
    entries = container.items() if is_object else enumerate(container)
    inside = outer >= _IN_NAMED
    for step, item in entries:
        if not item:
            continue
        place = _place_of(container, step, path, kind, outer) if inside or step in telling else outer
        if type(item) is dict or type(item) is list:
            if place >= _IN_NAMED or not str(step).endswith(("_ref", "Ref")):
                _search(item, (*path, step), "", place, found)
        elif place >= _IN_NAMED:
            if type(item) is not Gap and not is_not_shown(item) and (place == _IN_PAYLOAD or _can_be_secret(item)):
                found.values.append(((*path, step), item))
        elif type(item) is str and len(item) >= _MIN_TEXT:
            if item[0] in "{[ \n" and (_is_plain_policy(item) or _search_document(item, (*path, step), found)):
                continue
            if place == _IN_SETTINGS and _is_random_setting(item, _names_of(container, step, path)):
                found.values.append(((*path, step), item))
            elif "\n" in item or "=" in item or "://" in item:
                found.parts += parts_of(item)


def _may_hold_a_secret(text: str) -> bool:
    is_flagged = 'alue"' in text and _FLAG.search(text)
    return bool(is_flagged or _LONG_VALUE.search(text)) or mentions_secret(text.encode(), "")


def _search_document(text: str, path: Path, found: Found) -> bool:
    """False if the text is no JSON."""
    if text.startswith(('{"', '[{"')) and not _may_hold_a_secret(text):
        return True
    document = embedded_json(text)
    if document:
        is_policy = type(document) is dict and "Statement" in document
        _search(document, path, "", _IN_SCHEMA if is_policy else _IN_SETTINGS, found)
    return document is not None
