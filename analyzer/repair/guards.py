"""What `fix --unsafe` does not give up for what is live: a secret, an edit, narrow access or a protection."""

from collections.abc import Iterable
from functools import cached_property
from typing import Final

from msgspec.structs import replace

from analyzer.compare.access import Assessor
from analyzer.compare.access.accounts import Accounts, NamedAccounts
from analyzer.compare.access.objects import Objects
from analyzer.compare.access.unjudged import has_facts, may_open, plainly_opens
from analyzer.compare.judge import Judge
from analyzer.compare.model import Difference, Judged
from analyzer.compare.protections import turned_off
from analyzer.model.names import snake_case
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.values import Value, at, is_blank, names_in
from analyzer.publish.redact.mask import Redactor
from analyzer.repair.choice import Choice
from analyzer.rules.context import Context
from analyzer.rules.intent import MAY_BE_MEANT, may_be_meant
from analyzer.rules.protocols import drops_a_floor, is_weaker
from analyzer.source.edits import CannotFixError
from analyzer.source.live.wish import Wish

SECRET: Final = "the value is sensitive"
_GRANT = regex(
    r"(^|_)(roles?|scopes?|actions?|effects?|access|level|privileges?|rights|grants?|polic(y|ies)|rules?|users?|groups?"
    r"|teams?|members?|subjects?|allow(ed|s)?|deny|include|exclude|required?|decision|hosts?|admin|verbs|resources)(_|$)"
)
"""In a type that plandiff knows only by its name, these may say who can do what."""
_ENCRYPTION = regex(r"encrypt|(^|_)(kms|cmk|cmek|sse|customer_managed_key)(_|$)")
_NEGATED = regex(r"unencrypt|disable|skip")
_UNCHECKED = regex(r"insecure|skip_(tls_|ssl_|cert\w*_)?verif|(allow|accept)_(http|self_signed|untrusted|invalid_cert)")
_SAFEGUARD = regex(r"(force|require|verify)_?(ssl|tls|https|secure)|(ssl|tls)_(enabled|verif|enforce)|enable_(ssl|tls)")
_RECORD = regex(r"(^|_)(audit|logging|logs?|rotation|retention)(_|$)")
_PLACEHOLDER = regex(
    r"(?i)\W*((change|replace)[-_ ]?me|placeholder|dummy|(to[-_ ]be|set[-_ ](in|by))[-_ ].+)"
    r"([-_ ]?(value|secret|password|token|key))?\W*"
)
_OFF: Final = ("", "0", "false", "off", "disabled", "none")


def _lowers_protocol(difference: Difference) -> bool:
    is_real = difference.verdict == "real"
    return is_real and (is_weaker(difference.path, difference.after, difference.before) or drops_a_floor(difference))


def _is_on(value: Value) -> bool:
    return not is_blank(value) and str(value).lower() not in _OFF


def _setting(judged: Judged, difference: Difference) -> str:
    """Its name, which for a pair of name and value stands beside it."""
    name = at(judged.resource.before, (*difference.old_path[:-1], "name")) if difference.name == "value" else None
    return snake_case(name) if type(name) is str else "_".join(map(snake_case, names_in(difference.path)[-2:]))


def _skips_a_check(judged: Judged, difference: Difference) -> bool:
    name, was_on, is_on = _setting(judged, difference), _is_on(difference.before), _is_on(difference.after)
    return was_on != is_on and bool(_UNCHECKED.search(name) if is_on else _SAFEGUARD.search(name))


def _keeps_less(judged: Judged, difference: Difference) -> bool:
    name, asked, kept = _setting(judged, difference), difference.before, difference.after
    is_shorter = "retention" in name and type(asked) is int and type(kept) is int and kept < asked
    return bool(_RECORD.search(name)) and not _NEGATED.search(name) and (is_shorter or _is_on(asked) > _is_on(kept))


def _drops_encryption(difference: Difference) -> bool:
    name = difference.name
    is_dropped = is_blank(difference.after) and not is_blank(difference.before)
    return is_dropped and bool(_ENCRYPTION.search(name)) and not _NEGATED.search(name)


def _opens_unjudged(difference: Difference) -> bool:
    """The access model does not look inside a block or a document of which it has no facts."""
    if difference.policy or difference.verdict != "real":
        return False
    is_nested = difference.document or isinstance(difference.after, (list, dict))
    is_in_policy = difference.document and "Statement" in difference.path and difference.path[-1] != "Sid"
    return bool(is_in_policy or (is_nested and plainly_opens(difference)))


class Guards:
    def __init__(self, context: Context, redactor: Redactor, choice: Choice) -> None:
        self.context, self.redactor, self.choice = context, redactor, choice
        self._dangers: dict[tuple[Wish, bool], str | None] = {}

    @cached_property
    def _judges(self) -> tuple[Judge, Assessor]:
        plan = self.context.plan
        objects = Objects(plan, self.context.graph, lambda resource, name: None)
        return Judge(plan), Assessor(objects, [], Accounts(plan, NamedAccounts()))

    def check_secrets(self, wish: Wish) -> None:
        """Source gets committed, so nothing that a report would mask goes from the plan into it."""
        mask = self.redactor.mask_for(wish.resource)
        for each in wish.differences:
            hidden = mask.hides(each) or mask.hides_part_of(each.path) or mask.steps(each.path) != each.path
            if hidden or mask.sides(each)[0] != each.before:
                raise CannotFixError(SECRET)
            if type(each.after) is str and _PLACEHOLDER.fullmatch(each.after):
                raise CannotFixError("the code has a placeholder, so what is live may be a secret")

    def check_intent(self, resource: Resource, differences: Iterable[Difference]) -> None:
        """Giving up the code's values must not undo an edit, unless the user asks for just that."""
        if self.context.after_apply or self.choice.names(resource):
            return
        judged = self.context.judged(resource)
        if any(may_be_meant(self.context, judged, each) for each in differences):
            raise CannotFixError(f"{MAY_BE_MEANT}, or name the resource")

    def check_access(self, wish: Wish, *, respells: bool) -> str | None:
        """Raises CannotFixError for a danger, or returns it if the user named the resource."""
        if (wish, respells) not in self._dangers:
            self._dangers[wish, respells] = self._danger(wish, respells=respells)
        danger = self._dangers[wish, respells]
        if danger and not self.choice.names(wish.resource):
            address = self.redactor.address(wish.resource.address)
            raise CannotFixError(f"{danger}; to accept that, name `{address}` after the plan")
        return danger

    def _danger(self, wish: Wish, *, respells: bool) -> str | None:
        """The edit is judged as a change from what the code asks for to what it would then keep."""
        judge, assessor = self._judges
        resource = wish.resource
        kept = judge.judge(
            replace(resource, action="update", before=resource.after, after=wish.values, replace_paths=())
        )
        if protection := next(filter(None, map(turned_off, kept.differences)), None):
            return f"what is live turns off {protection}"
        if any(map(_drops_encryption, kept.differences)):
            return "what is live turns off encryption"
        if any(map(_lowers_protocol, kept.differences)):
            return "what is live accepts an older version of TLS, or none"
        if any(_skips_a_check(kept, each) for each in kept.differences):
            return "what is live does not insist on TLS, or on checking certificates"
        if any(_keeps_less(kept, each) and self._may_be_drift(kept, each) for each in kept.differences):
            return "something has turned off or cut short logging, rotation or retention"
        access = assessor.assess([kept])[0].access
        if access in ("widens", "both"):
            return "what is live gives wider access than the code"
        is_unclear = access == "unknown" and self._may_be_access(wish, kept)
        if not respells and (is_unclear or any(map(_opens_unjudged, kept.differences))):
            return "what is live may give wider access than the code"
        return None

    def _may_be_drift(self, kept: Judged, difference: Difference) -> bool:
        """A text plan hides most drift."""
        return bool(self.context.plan.from_text or self.context.drift_at(kept, difference.path))

    def _may_be_access(self, wish: Wish, kept: Judged) -> bool:
        """That a type's name sounds like access is no reason to refuse its description or a timeout."""
        edits = [each for each in kept.differences if not each.is_blank]
        names = (snake_case(name) for each in edits for name in names_in(each.path))
        return bool(edits) and (
            has_facts(wish.resource.kind)
            or any(self._may_be_drift(kept, each) or each.policy or may_open(each) for each in edits)
            or any(map(_GRANT.search, names))
        )
