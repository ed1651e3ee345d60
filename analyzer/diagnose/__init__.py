"""Explain the errors of a failed plan or apply. A log has no sensitive marks, so what is quoted from it is masked."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, Final

from msgspec import Struct

from analyzer.compare.model import Judged
from analyzer.diagnose.evaluated import evaluated_in
from analyzer.diagnose.log import Failure, failures
from analyzer.diagnose.place import Folders, OwnCode, downloaded_module
from analyzer.diagnose.units import of_other_units, without_summary
from analyzer.model.plan import Plan
from analyzer.model.regex import regex
from analyzer.model.report import SCHEMA_VERSION, Finding, Location
from analyzer.model.text import Part, Text, say
from analyzer.model.values import SENSITIVE
from analyzer.pipeline import analyze
from analyzer.policy.document import NO_POLICY
from analyzer.publish.redact.errors import mask_error
from analyzer.publish.redact.secrets import Secrets
from analyzer.rules import RULES
from analyzer.rules.errors.wording import listing
from analyzer.rules.parts import Quote
from analyzer.rules.rule import InLog, Lead, Logged, Rule

_MAX_QUOTED: Final = 50
_MAX_MESSAGE: Final = 700
_IN_LOGS: Final = sorted(((rule, rule.log) for rule in RULES.values() if rule.log), key=lambda pair: pair[1].catch_all)
_UNENDED = regex(r"(?<![.:!?\s])[ \t]*\n[ \t]*\n")
_AFTERTHOUGHT = regex(
    r"error: (update|preview) failed\s*(\w+:|$)|Error: (Process completed"
    r"|Terraform exited)|error: \d+ errors? occurred:$"
)


class Quoted(Struct, kw_only=True):
    """An error that no rule explains."""

    address: str
    location: Location | None
    message: str


class Diagnosis(Struct, kw_only=True):
    schema_version: int = SCHEMA_VERSION
    findings: list[Finding]
    unrecognised: list[str]
    """The resource of each error that no rule explains, or "" where it names none."""
    quoted: list[Quoted] = []
    """The first of those errors, masked."""


def diagnose(
    log: bytes,
    plan: Plan | None = None,
    *,
    no_values: bool = False,
    beside: Sequence[Plan] = (),
    hint: bool = True,
    folders: Folders = lambda _: [],
) -> Diagnosis:
    """With `no_values`, nothing but addresses and positions is taken from the log or the plan.

    `beside` are plans that serve only to know their secrets. `hint` says where `--plan` would tell more.
    `folders` gives those that may hold the source, in which an error in a downloaded module leads to its call.
    """
    logged = without_summary(list(dict.fromkeys(failures(log))))
    own = OwnCode(plan, folders)
    foreign = of_other_units(logged, own) if plan else set()

    @cache
    def explainers(*, of_plan: bool) -> _Explainer:
        used = plan if of_plan and not no_values else None
        secret = [plan, *beside] if plan and not used else beside
        code = own if of_plan else OwnCode(None, folders)
        return _Explainer(used, secret, code, no_values=no_values, hint=hint and of_plan)

    def explainer(failure: Failure) -> _Explainer:
        return explainers(of_plan=failure not in foreign)

    matches = {each: next(_matching(each), None) for each in logged}
    explained = {each: explainer(each).explain(each, *match) for each, match in matches.items() if match}
    left = _unrecognised(logged, explained, explainer)
    quoted = [
        Quoted(
            address=address or explainer(each).address(downloaded_module(each)),
            location=explainer(each).location(each),
            message=explainer(each).quote(each),
        )
        for address, each in left[: 0 if no_values else _MAX_QUOTED]
    ]
    return Diagnosis(findings=_distinct(explained), unrecognised=[address for address, _ in left], quoted=quoted)


def _distinct(explained: dict[Failure, Finding]) -> list[Finding]:
    found: dict[tuple[object, ...], Finding] = {}
    for failure, finding in explained.items():
        # Units have the same addresses.
        of_unit = (finding.location, finding.snippet) if failure.unit else None
        found.setdefault((finding.rule, _short(finding.address), finding.message, of_unit), finding)
    named = {each.rule for each in found.values() if each.address}
    # Pulumi and CDK repeat an error in a summary that names no resource.
    return [each for each in found.values() if each.address or each.rule not in named]


def _unrecognised(
    logged: list[Failure], explained: dict[Failure, Finding], explainer: Callable[[Failure], "_Explainer"]
) -> list[tuple[str, Failure]]:
    """Each once, with its masked address, unless its resource has an error that is explained."""
    errors = {(each.unit, each.identity) for each in explained}
    resources = {(each.unit, _short(finding.address)) for each, finding in explained.items() if finding.address}
    found: dict[tuple[object, ...], tuple[str, Failure]] = {}
    for each in logged:
        address = explainer(each).address(each.address or "")
        is_known = (each.unit, each.identity) in errors or (each.unit, _short(address)) in resources
        if not (is_known or _AFTERTHOUGHT.match(each.text)):
            key = (address, explainer(each).location(each), each.message) if each.unit else each.identity
            found.setdefault(key, (address, each))
    return list(found.values())


def _matching(failure: Failure) -> Iterator[tuple[Rule[Any], InLog]]:
    for rule, log in _IN_LOGS:
        text = _text_for(log, failure)
        if re.search(log.pattern, text) and re.search(log.near, f"{text} {failure.address}"):
            yield rule, log


def _text_for(log: InLog, failure: Failure) -> str:
    return " ".join(failure.message.split()) if log.own_words else failure.text


def _short(address: str) -> str:
    """Pulumi prints `aws:kms:KeyPolicy` and a name where a preview has the whole URN."""
    if "::" not in address:
        return address
    type_name, _, name = address.split("::", 2 if address.startswith("urn:") else 0)[-1].partition("::")
    return f"{type_name.rpartition(':')[2]}::{name}"


class _Explainer:
    def __init__(self, plan: Plan | None, beside: Sequence[Plan], own: OwnCode, *, no_values: bool, hint: bool) -> None:
        self.own, self.no_values, self.hint = own, no_values, hint
        self.foreign = [analyze(each).scribe().redactor.secrets for each in beside]
        analysis = analyze(plan or Plan())
        self.has_plan, self.scribe = plan is not None, analysis.scribe()
        self.changes = {_short(each.resource.address): each for each in analysis.context.changes}
        self.leads: dict[str, list[Lead[Any]]] = {}
        for lead in analysis.leads:
            self.leads.setdefault(_short(lead.judged.resource.address), []).append(lead)

    def address(self, text: str) -> str:
        """Text that only looks like an address can be anything."""
        redactor = self.scribe.redactor
        return redactor.address(text) if _short(text) in self.changes else self._masked(text)

    def location(self, failure: Failure) -> Location | None:
        place = self.own.location(failure, self.changes.get(_short(failure.address or "")))
        return place if place and self._masked(place.file) == place.file else None

    def _masked(self, text: str) -> str:
        for secrets in (self.scribe.redactor.secrets, *self.foreign):
            text = secrets.mask(text)
        return text

    def quote(self, failure: Failure) -> str:
        """Masked on its own lines and then as one, since Terraform wraps its details."""
        redactor = self.scribe.redactor
        text = " ".join(_UNENDED.sub(". ", mask_error(redactor.secrets, failure.message, failure.source)).split())
        for secrets in (redactor.secrets, Secrets(evaluated_in(failure.source)), *self.foreign):
            text = mask_error(secrets, text)
        judged = self.changes.get(_short(failure.address or ""))
        # A short secret is not searched for elsewhere, but in its own resource's error it is no chance.
        own = redactor.mask_for(judged.resource).own if judged else set()
        for secret in filter(str.strip, own):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", SENSITIVE, text)
        return text if len(text) <= _MAX_MESSAGE else f"{text[:_MAX_MESSAGE]}..."

    def explain(self, failure: Failure, rule: Rule[Any], log: InLog) -> Finding:
        key, write = _short(failure.address or ""), self.scribe.write
        judged, reasons = self.changes.get(key), self._reasons(key, log)
        sentences = [write(log.message) if log.message else rule.why]
        error = _text_for(log, failure)
        quotes = not (self.no_values or any(each.found_in(failure.text) for each in self.foreign))
        if log.details and quotes and not (log.quotes_policy and self._is_sensitive(judged)):
            sentences += map(write, filter(None, [log.details(error)]))
        finding = Finding(
            kind="hazard",
            category=rule.category,
            rule=rule.id,
            address=self.address(judged.resource.address if judged else failure.address or ""),
            confidence="likely",
            message="",
            fix=rule.advice,
            location=self.location(failure),
        )
        if log.advise and quotes and (advice := log.advise(Logged(error, failure.address or "", judged))):
            finding.fix = write(advice.text) if advice.text else finding.fix
            finding.snippet = write(advice.snippet) if advice.snippet else None
        if reasons:
            exact = [self.scribe.finding(self.own.located(failure, each)) for each in reasons]
            if finding.location != failure.location:
                finding.location = exact[0].location or finding.location
            finding.fix, finding.snippet = " ".join(dict.fromkeys(each.fix for each in exact)), exact[0].snippet
            finding.confidence, finding.path = exact[0].confidence, exact[0].path
            sentences = [write(log.short_message)] if log.short_message else sentences
            sentences += [write(each.hindsight or each.message) for each in reasons]
        elif log.about_policy and quotes and (remark := self._from_plan(judged)):
            sentences.append(write(remark))
        finding.message = " ".join(each[0].upper() + each[1:] for each in sentences)
        return finding

    def _reasons(self, key: str, log: InLog) -> list[Lead[Any]]:
        for category in log.explained_by:
            if found := [each for each in self.leads.get(key, ()) if each.rule.category == category]:
                return found
        return []

    def _is_sensitive(self, judged: Judged | None) -> bool:
        # An error that names no resource could be about any of them.
        suspects = [judged] if judged else self.changes.values()
        return any(self.scribe.redactor.mask_for(each.resource).marks for each in suspects)

    def _from_plan(self, judged: Judged | None) -> Text | None:
        if not self.has_plan:
            return say("Pass --plan to see the exact value.") if self.hint else None
        if judged is None:
            return say("The plan does not change this resource; is it the plan that was applied?")
        if any(change.after is None and not change.fault for change in judged.policies):
            return say("Its policy was unknown in this plan; a new plan will show it.")
        fresh: dict[str, Part] = {
            entry: Quote(judged, change.path, entry.partition(":")[2])
            for change in judged.policies
            for entry in sorted((change.after or NO_POLICY).principals - (change.before or NO_POLICY).principals)
            if ":" in entry
        }
        return listing(say("The plan adds these principals:"), list(fresh.values()))
