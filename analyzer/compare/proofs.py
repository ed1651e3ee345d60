"""What each kind of row proves about one pair of values."""

import re
from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from analyzer.model import names
from analyzer.model.grammars import GRAMMARS, same_in
from analyzer.model.names import fold, is_hidden
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.values import Value, has_gap, identity, is_empty, is_unset, same
from analyzer.providers.sorts import Row

Proof = Callable[[Value, Value, Row, Resource], bool]

STRUCTURAL: Final = frozenset({"unordered-list", "json-document", "default-block", "read-only"})
"""Rules that the comparison applies as it walks, because they say how to go on rather than end it."""

_UUID = regex(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_API_PREFIX = regex(r"https://(www|compute)\.googleapis\.com/compute/(v1|beta|alpha)/")
_ARN_FIELDS: Final = 6


def _empty_collection(before: Value, after: Value, _row: Row, _resource: Resource) -> bool:
    return is_empty(before) and is_empty(after) and (is_unset(before) or is_unset(after))


def _documented_default(before: Value, after: Value, row: Row, _resource: Resource) -> bool:
    return all(is_unset(side) or same(side, row.argument) for side in (before, after))


def _null_is_unset(before: Value, after: Value, _row: Row, _resource: Resource) -> bool:
    return is_unset(before) and is_unset(after)


def _quoted_scalar(before: Value, after: Value, _row: Row, _resource: Resource) -> bool:
    text, bare = (before, after) if type(before) is str else (after, before)
    return type(text) is str and type(bare) in (int, bool) and identity(bare).decode() == text


def _spelling(before: Value, after: Value, row: Row, _resource: Resource) -> bool:
    """The argument, if any, is a pattern of the spellings that the attribute takes, out of all in the grammar."""
    if type(before) is not str or type(after) is not str or not same_in(row.rule, before, after):
        return False
    return row.argument is None or all(re.fullmatch(row.argument, side) for side in (before, after))


def _synonym(before: Value, after: Value, row: Row, _resource: Resource) -> bool:
    """The argument is groups of names, in lower case, that mean the same."""
    return type(before) is type(after) is str and any(
        {fold(before), fold(after)} <= set(group) for group in row.argument
    )


def _yaml_document(before: Value, after: Value, _row: Row, _resource: Resource) -> bool:
    from analyzer.model.yaml_text import same_yaml

    return type(before) is str and type(after) is str and same_yaml(before, after)


def _id_or_arn(before: Value, after: Value, row: Row, resource: Resource) -> bool:
    """The argument is the ARN's service and the text before the id, such as `kms:key/`."""
    if type(before) is not str or type(after) is not str:
        return False
    short, arn = sorted((before, after), key=len)
    parts, own = arn.split(":", _ARN_FIELDS - 1), str(resource.get("arn") or "").split(":")
    if len(parts) < _ARN_FIELDS or parts[0] != "arn" or f"{parts[2]}:{parts[5]}" != row.argument + short:
        return False
    if len(own) < _ARN_FIELDS or not own[4]:
        # A bare name may exist in any account and region; only a UUID names one object by itself.
        is_here = resource.get("region") in (None, parts[3]) and not is_hidden(resource.values, "region")
        return bool(_UUID.fullmatch(short)) and is_here
    return (parts[1], parts[4]) == (own[1], own[4]) and parts[3] in ("", own[3])


def _self_link(before: Value, after: Value, row: Row, resource: Resource) -> bool:
    """The argument is where a bare name is looked up, such as `global/networks` or `regions/{region}/subnetworks`."""
    if type(before) is not str or type(after) is not str:
        return False
    short, full = sorted((_API_PREFIX.sub("", before, 1), _API_PREFIX.sub("", after, 1)), key=len)
    if not full.startswith("projects/"):
        return False
    project, place = resource.get("project"), {name: resource.get(name) for name in ("region", "zone")}
    # Without an argument the provider sends the text as written, and not every API takes a path without its project.
    if not row.argument or project is None:
        return short == full
    relative = short if "/" in short else f"{row.argument.format_map(place)}/{short}"
    return full in (short, f"projects/{project}/{relative}")


def _default_tags(before: Value, after: Value, row: Row, resource: Resource) -> bool:
    """The argument names the attributes that hold what the provider really sends."""
    for name in row.argument:
        old, new = names.field(resource.before, name), names.field(resource.after, name)
        if not isinstance(old, dict) or has_gap(new) or not same(old, new):
            return False
        if not all(is_unset(own) or (isinstance(own, dict) and own.items() <= old.items()) for own in (before, after)):
            return False
    return True


PROOFS: Final[dict[str, Proof]] = {
    "empty-collection": _empty_collection,
    "empty-string": lambda before, after, row, resource: _documented_default(
        before, after, replace(row, argument=""), resource
    ),
    "documented-default": _documented_default,
    "embedded-default": _documented_default,
    "null-is-unset": _null_is_unset,
    "quoted-scalar": _quoted_scalar,
    "yaml-document": _yaml_document,
    "synonym": _synonym,
    "id-or-arn": _id_or_arn,
    "self-link": _self_link,
    "default-tags": _default_tags,
    **dict.fromkeys(GRAMMARS, _spelling),
}
