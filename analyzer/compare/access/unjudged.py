"""Changes of which no fact speaks, but whose names sound like access."""

from functools import cache, lru_cache
from typing import Final

from msgspec.structs import replace

from analyzer.compare.access.model import NOTHING, Assessment, cannot_judge
from analyzer.compare.model import Difference, Judged
from analyzer.model.names import snake_case
from analyzer.model.regex import regex
from analyzer.model.values import Value, at, is_blank, leaves, names_in
from analyzer.providers import facts
from analyzer.providers.permits import NoAccess, Permits
from analyzer.providers.sorts import HoldsPolicy, Trait

_Names = tuple[str, ...]

_LIMITS: Final = r"acls?|firewall|polic(y|ies)|deny|protection|restrictions?|guardrails?|boundary|perimeter|allowlist"
_TYPE = regex(
    rf"_(iam|roles?|grants?|permissions?|access|members?|memberships?|bindings?|assignments?|rbac|privileges?"
    rf"|collaborators?|authorization|entitlements?|shares?|sharing|admins?|administrators?|tokens?|credentials?"
    rf"|(ssh|api|deploy)_keys?|nat_rule|{_LIMITS})(_|$)"
)
_LIMITING_TYPE = regex(rf"_({_LIMITS})(_|$)")
_OTHER_SENSE = regex(r"lifecycle|scaling|retention|backup|snapshot|alert|escalation|cache|file_share|storage_share$")
_ATTRIBUTE = regex(
    r"public(?!_key)|anonymous|authoriz|unauthenticated|cidr|ip_ranges?|ip_rules?|ingress|principal|security_group"
    r"|allowed_(ips?|accounts?|users?)|(white|allow)_?list|^visibility$|(^|_)(permissions?|acl|admins|administrators)$"
    r"|^(policies|token_policies|members|member_\w+_ids|owners|roles|shared_(accounts|with)|trusted_\w+|source_ranges)$"
    r"|^(callback_urls|redirect_uris|\w*restrictions?|source_addresses)$"
)
_OPENS = regex(
    r"((allow|enable|is|assign|associate)_)?"
    r"(public(ly)?(_(network|ip|endpoint))?(_(access|accessible|address))?|(?P<nobody>anonymous|unauthenticated)\w*"
    r"|local_auth(entication)?|privileged(_mode)?|(internet|external|remote|root|guest)_access"
    r"|\w*basic_auth(entication)?|cross_tenant\w*|enabled_for_\w+|superuser|(cluster_)?admin)(_enabled)?"
)
_GUARDS = regex(
    r"(^|_)(auth|authentication|mfa|rbac|firewall|waf|iap|sso|oslogin|private_(cluster|endpoint|instance|link|only)"
    r"|client_cert(ificate)?|virtual_network_filter|network_(policy|isolation)|access_control|internal(_ip_only)?)(_|$)"
)
_NEGATED = regex(r"(^|_)(disabled?|skip|no|bypass)(_|$)")
_OPEN_VALUE = regex(
    r"0\.0\.0\.0/0|::/0|all(Authenticated)?Users|[A-Z_]*PUBLIC[A-Z_]*|[Pp]ublic(-read.*)?|internet-facing"
)
_ON: Final = ("true", "enabled", "on", "required")
_OFF: Final = ("false", "disabled", "off", "none")
_LABELS: Final = frozenset(
    {"tags", "tags_all", "labels", "annotations", "description", "comment", "display_name", "timeouts"}
    | {"effective_labels", "terraform_labels", "variables", "environment", "app_settings", "data", "input", "triggers"}
)


@cache
def has_facts(kind: str) -> bool:
    known = facts(kind)
    has_rule = not all(each.broad for each in known.all(Permits))
    return has_rule or HoldsPolicy in known or Trait.GIVES_NO_ACCESS in known.traits


@cache
def _sounds_like_access(kind: str) -> bool:
    return not has_facts(kind) and bool(_TYPE.search(kind)) and not _OTHER_SENSE.search(kind)


def by_name(judged: Judged) -> Assessment:
    resource = judged.resource
    edits = [
        (path, each)
        for each in judged.differences
        if each.verdict != "noise"
        and not (each.incidental or each.policy)
        and not each.is_blank
        and _LABELS.isdisjoint(path := tuple(map(snake_case, names_in((each.document or each).path))))
    ]
    if _sounds_like_access(resource.kind):
        lifts = resource.action == "delete" and _LIMITING_TYPE.search(resource.kind)
        if lifts or resource.action == "create" or any(_opens(*each) is not False for each in edits):
            return cannot_judge("access not judged: plandiff has no rule for this type")
    if not edits:
        return NOTHING
    if resource.action == "create":
        suspects = (path for path, each in edits if each.after is True and _is_never_a_default(path))
    else:
        suspects = (path for path, each in edits if _may_open(path, each))
    if any(_is_unread(resource.kind, each) for each in suspects):
        return cannot_judge("access not judged: plandiff has no rule for an attribute that changes")
    return NOTHING


def may_open(edit: Difference) -> bool:
    """By the names on its path, and by its values."""
    return _may_open(tuple(map(snake_case, names_in((edit.document or edit).path))), edit)


def plainly_opens(edit: Difference) -> bool:
    """A switch or a value inside what is added, or inside a document, that opens by its very words."""
    leaf_paths = ((tuple(map(snake_case, names_in(edit.path + path))), path, leaf) for path, leaf in leaves(edit.after))
    return any(
        _opens(names, replace(edit, before=at(edit.before, path), after=leaf))
        or (isinstance(leaf, str) and _OPEN_VALUE.fullmatch(leaf) and not names[-1].endswith("name"))
        for names, path, leaf in leaf_paths
        if _LABELS.isdisjoint(names)
    )


def _may_open(path: _Names, edit: Difference) -> bool:
    opens = _opens(path, edit)
    if opens is not None:
        return opens
    name = _switch_name(path)
    is_open = isinstance(edit.after, str) and _OPEN_VALUE.fullmatch(edit.after) and not name.endswith("name")
    is_dropped = edit.before and is_blank(edit.after) and _GUARDS.search(name) and not _NEGATED.search(name)
    return bool(is_open or is_dropped) or _is_named_like_access(path)


@lru_cache(maxsize=4096)
def _is_named_like_access(path: _Names) -> bool:
    return any(map(_ATTRIBUTE.search, path))


@lru_cache(maxsize=4096)
def _is_never_a_default(path: _Names) -> bool:
    found = _OPENS.fullmatch(_switch_name(path))
    return bool(found and (found["nobody"] or found[0] == "publicly_accessible"))


def _switch_name(path: _Names) -> str:
    return "_".join(path[-2:-1] if path[-1:] == ("enabled",) else path[-1:])


def _opens(path: _Names, edit: Difference) -> bool | None:
    """Which way a switch goes, where its name tells."""
    was_on, is_on = _state(edit.before), _state(edit.after)
    if is_on is None:
        return None
    name = _switch_name(path)
    if _OPENS.fullmatch(name):
        return is_on
    plain = _NEGATED.sub("_", name).strip("_")
    if was_on is None or was_on == is_on:
        return None
    if _OPENS.fullmatch(plain):
        return not is_on
    # Switching on one more way to sign in may open too, so that says nothing.
    return True if _GUARDS.search(name) and is_on == (plain != name) else None


def _state(value: Value) -> bool | None:
    word = str(value).lower() if isinstance(value, (bool, str)) else ""
    return word in _ON if word in _ON + _OFF else None


@lru_cache(maxsize=4096)
def _is_unread(kind: str, path: _Names) -> bool:
    known = facts(kind)
    read = [own for own, _ in (*known.on_paths(Permits), *known.on_paths(NoAccess))]
    read += [own.removeprefix(".") for each in known.all(Permits) for own in each.mentions()]
    # Pulumi's lists have plural names.
    return Trait.GIVES_NO_ACCESS not in known.traits and not any(
        not own
        or all(step.startswith(name.removesuffix("y")) for step, name in zip(path, own.split("."), strict=False))
        for own in read
    )


def unjudged_types(changes: list[Judged]) -> list[str]:
    """Those of which a passing gate says nothing."""
    acting = (each.resource for each in changes if each.verdict != "noise")
    kinds = {each.kind: each.type for each in acting if each.action in ("create", "update", "replace", "delete")}
    return sorted(name for kind, name in kinds.items() if not has_facts(kind) and not _sounds_like_access(kind))
