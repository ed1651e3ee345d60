"""Policies that AWS stores with other principals or statements than it was given."""

from collections.abc import Iterator

from analyzer.compare.model import Judged
from analyzer.model.regex import regex
from analyzer.model.text import say
from analyzer.model.values import Path
from analyzer.policy.compare import Shift
from analyzer.policy.document import (
    NO_POLICY,
)
from analyzer.rules.context import Context
from analyzer.rules.parts import PathOf, Quote
from analyzer.rules.rule import Lead, Rule

UNIQUE_ID = regex(r"AWS:A(ROA|IDA)[A-Z0-9]{12,}")


def _detect(context: Context) -> Iterator[Lead[None]]:
    for judged, change in context.written_policies:
        if change.before is not NO_POLICY and change.shifts:
            yield from _rebound(context, judged, change.path, change.shifts)


def _rebound(context: Context, judged: Judged, path: Path, shifts: list[Shift]) -> Iterator[Lead[None]]:
    old, new = (
        {entry for shift in shifts if shift.added == side for entry in shift.cell.principals} for side in (False, True)
    )
    if identifier := next((entry for entry in sorted(old) if UNIQUE_ID.fullmatch(entry)), None):
        message = say(
            "The stored policy names `{id}`, the unique id that AWS shows once a role or user is deleted.",
            id=Quote(judged, path, identifier.removeprefix("AWS:")),
        )
        advice = say("If the identity was re-created on purpose, apply once. If it is gone, remove it from the policy.")
        if context.after_apply:
            advice = say("The id outlasted an apply. Find what deletes the identity, or remove it from the policy.")
        yield Lead(UNIQUE_ID_PRINCIPAL, judged, "likely", None, message, advice, path)
    elif any(entry.startswith("CanonicalUser:") or "CloudFront" in entry for entry in new - old) and old - new:
        message = say(
            "S3 stores a CanonicalUser or CloudFront principal as an ARN of its own spelling. The "
            "plan cannot show that both name one identity."
        )
        advice = say(
            "If `{stored}` is the same identity, write that under `AWS` (for CloudFront, use `iam_arn`).",
            stored=Quote(judged, path, min(old - new).removeprefix("AWS:")),
        )
        yield Lead(CANONICAL_USER, judged, "likely", None, message, advice, path, recurs=True)
    elif context.after_apply:
        message = say(
            "AWS stores `{path}` with other principals or resources than the code gives.", path=PathOf(judged, path)
        )
        yield Lead(POLICY_REWRITTEN, judged, "possible", None, message, path=path)


UNIQUE_ID_PRINCIPAL: Rule[None] = Rule(
    id="unique-id-principal",
    category="policy-server-rewrite",
    title="a unique id in place of a principal",
    why="AWS shows an `AROA` or `AIDA` id once the identity is deleted. Applying grants access to whoever has "
    "the name now.",
    advice="Check who has the name now. If the identity is gone, remove it from the policy.",
    detect=_detect,
)
CANONICAL_USER: Rule[None] = Rule(
    id="canonical-user",
    category="policy-server-rewrite",
    title="a principal that S3 rewrites",
    why="S3 turns a CanonicalUser into an ARN, and the plan holds no mapping between them.",
    advice="Write the ARN that S3 stores.",
    detect=_detect,
)
POLICY_REWRITTEN: Rule[None] = Rule(
    id="policy-rewritten",
    category="policy-server-rewrite",
    title="a policy that the service changes",
    why="The stored policy has other statements than the applied one, such as those that log delivery adds.",
    advice="Add to the code what the service adds.",
    detect=_detect,
)
RULES = (UNIQUE_ID_PRINCIPAL, CANONICAL_USER, POLICY_REWRITTEN)
