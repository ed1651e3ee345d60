"""Principals that AWS may refuse or store as something else, or that will stop working."""

import re
from collections.abc import Iterator

from analyzer.compare.model import Judged
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.text import NOTHING, Excerpt, Text, say
from analyzer.model.values import ABSENT, Path, same
from analyzer.policy.attached import policies_in, read_change
from analyzer.policy.compare import Shift
from analyzer.policy.document import NO_POLICY
from analyzer.providers import facts, kinds_with
from analyzer.providers.sorts import HoldsPolicy, Trait
from analyzer.rules.context import Context
from analyzer.rules.parts import PathOf, Quote, name_of
from analyzer.rules.rebound_principals import UNIQUE_ID
from analyzer.rules.rule import Group, InLog, Lead, Rule

_SESSION = regex(r"AWS:arn:[\w-]+:sts::\d{12}:assumed-role/.+")
_SSO_ROLE = regex(
    r"AWS:arn:[\w-]+:iam::\d{12}:role/(?:(aws-reserved/sso\.amazonaws\.com/)(?:([\w-]+)/)?)?(AWSReservedSSO_[^/]+)"
)


def _doubtful(context: Context) -> Iterator[Lead[None]]:
    for judged, change in context.written_policies:
        text = str(change.text)
        if change.after is None or not ("assumed-role/" in text or "AWSReservedSSO_" in text):
            continue
        risk = say(" If KMS stores it as another ARN, apply times out. The plan cannot show whether it will.")
        # What AWS already stores as written, it has accepted.
        for entry in sorted(change.after.principals - (change.before or NO_POLICY).principals):
            if doubt := _doubt_about(entry, context):
                message = say(
                    "`{principal}` {doubt}.{risk}",
                    principal=Quote(judged, change.path, entry.removeprefix("AWS:")),
                    doubt=doubt[0],
                    risk=risk if change.scope.role == "kms" else NOTHING,
                )
                yield Lead(DOUBTFUL, judged, "possible", None, message, doubt[1], change.path)


def _doubt_about(entry: str, context: Context) -> tuple[Text, Text] | None:
    """Why a principal is suspect, and what to do about it."""
    if _SESSION.fullmatch(entry):
        return say("is one session of a role, not the role"), say("Name the role's own ARN.")
    if not (role := _SSO_ROLE.fullmatch(entry)):
        return None
    advice = say("Copy the ARN from `aws iam list-roles --path-prefix /aws-reserved/sso.amazonaws.com/`.")
    if not role[1]:
        return say("is an Identity Center role without its `aws-reserved/sso.amazonaws.com/` path"), advice
    if role[2] == "us-east-1":
        return say("has `us-east-1` in its path, which Identity Center leaves out"), advice
    known = [
        str(value)
        for kind, values in context.plan.unmarked
        if Trait.NAMES_ROLES in facts(kind).traits
        for value in (values.get("arn"), *(values.get("arns") or ()))
    ]
    if any(arn.endswith(f"/{role[3]}") and f"AWS:{arn}" != entry and arn[:26] == entry[4:30] for arn in known):
        return say("has another path than the same role has elsewhere in this plan"), advice
    return None


def _stale(context: Context) -> Iterator[Lead[None]]:
    for judged, change in context.written_policies:
        if change.shifts:
            yield from _granted_again(judged, change.path, change.shifts)
    # AWS binds a principal to its unique id, so replacing a role silently breaks the policies that name it.
    replaced = {
        f"AWS:{each.before.get('arn')}": each
        for each in context.plan.changes
        if each.action == "replace" and each.before and Trait.PRINCIPAL in facts(each.kind).traits
    }
    if not replaced:
        return
    for kind in kinds_with(HoldsPolicy):
        for resource in context.plan.of_kind(kind):
            if resource.action in (None, "update", "move"):
                yield from _broken_bindings(context, resource, replaced)


def _granted_again(judged: Judged, path: Path, shifts: list[Shift]) -> Iterator[Lead[None]]:
    entries = [(shift.added, entry) for shift in shifts for entry in shift.cell.principals]
    lost = [entry for added, entry in entries if not added and UNIQUE_ID.fullmatch(entry)]
    gained = [entry for added, entry in entries if added and (":role/" in entry or ":user/" in entry)]
    if lost and gained:
        old, new = (Quote(judged, path, min(side).removeprefix("AWS:")) for side in (lost, gained))
        message = say(
            "`{old}` is probably a deleted identity. Applying gives its access to whoever holds the name `{new}` now.",
            old=old,
            new=new,
        )
        advice = say("Check who that is. If it no longer exists, remove it from the policy.")
        yield Lead(STALE_PRINCIPAL, judged, "likely", None, message, advice, path)


def _broken_bindings(context: Context, resource: Resource, replaced: dict[str, Resource]) -> Iterator[Lead[None]]:
    stored = {path: value for path, _, value in policies_in(resource, resource.before)}
    for path, role, value in policies_in(resource, resource.after):
        rewritten = resource.action == "update" and not same(value, stored.get(path))
        if role in ("identity", "session") or rewritten:
            continue
        policy = read_change(context.plan, resource, path, role, ABSENT, value).after or NO_POLICY
        for entry in sorted(policy.principals & replaced.keys()):
            judged = Judged(resource, "unknown", [])
            message = say(
                "`{path}` names `{identity}`, which this plan replaces. AWS binds the policy to the old identity, so "
                "the new one has no access although the policy shows no diff.",
                path=PathOf(judged, path),
                identity=name_of(replaced[entry]),
            )
            advice = say(
                "Refer to the role's `arn` attribute instead of spelling it out, or refresh and apply a second time."
            )
            yield Lead(STALE_PRINCIPAL, judged, "likely", None, message, advice, path)


def _refused_principal(error: str) -> Text | None:
    found = re.search(r"(?i:principal).{0,60}?(arn:[\w:/+=,.@-]+\w)", error)
    return say("AWS refused `{principal}`.", principal=Excerpt(found[1])) if found else None


DOUBTFUL: Rule[None] = Rule(
    id="doubtful-principal",
    category="doubtful-principal",
    title="a principal that AWS may rewrite",
    why="A session ARN, or an Identity Center role with the wrong path, has been seen to time out a KMS apply. "
    "The plan cannot prove it.",
    advice="Name the role by the ARN that IAM lists.",
    group=Group.HAZARDS,
    detect=_doubtful,
)
STALE_PRINCIPAL: Rule[None] = Rule(
    id="stale-principal",
    category="stale-principal",
    title="a principal bound to a deleted identity",
    why="AWS binds a principal to its unique id on saving. Replacing the role breaks the binding with no diff, "
    "and writing the name again grants to its new holder.",
    advice="Apply again after the role is replaced, and check who holds the name.",
    group=Group.HAZARDS,
    detect=_stale,
)
INVALID_PRINCIPAL: Rule[None] = Rule(
    id="invalid-principal",
    category="invalid-policy",
    title="a principal that does not exist",
    why="AWS resolves each principal on saving. It refuses one that is deleted, mistyped or only seconds old.",
    advice="Check the ARN and its path. If the role is created in the same run, refer to its `arn` and apply again.",
    group=Group.ERRORS,
    log=InLog(
        pattern=r"(?i)invalid principals?\b|unsupported principal|principal not found",
        details=_refused_principal,
        quotes_policy=True,
        explained_by=("doubtful-principal", "stale-principal", "invalid-policy"),
    ),
)
RULES = (DOUBTFUL, STALE_PRINCIPAL, INVALID_PRINCIPAL)
