"""Fit what the rules found to a text plan: hold back what it does not prove, and suggest what it only hints at."""

from collections.abc import Iterator
from typing import Any, Final

from msgspec.structs import replace

from analyzer.compare.model import Judged
from analyzer.model.report import Confidence
from analyzer.model.text import joined, say
from analyzer.model.values import hides_entries, is_unset
from analyzer.policy.attached import likely_rewrites
from analyzer.providers import facts
from analyzer.providers.sorts import DefaultTags
from analyzer.rules import RULES as ALL_RULES
from analyzer.rules.context import Context
from analyzer.rules.from_text.owners import owners_in_source
from analyzer.rules.from_text.repeats import hidden_repeats
from analyzer.rules.hedge import hedged
from analyzer.rules.parts import PathOf
from analyzer.rules.policy_rewrites import rule_for
from analyzer.rules.rule import Group, Lead

_NEED_THE_WHOLE: Final = ("invalid-policy", "lockout", "apply-hangs")
"""Categories that a line lost in a paste would set off."""


def fitted(context: Context, found: list[Lead[Any]]) -> list[Lead[Any]]:
    """Leads with evidence go first. A hint is given only for a change that has no other cause."""
    known = {(each.rule, id(each.judged)) for each in found}
    strong: list[Lead[Any]] = [*hidden_repeats(context, found), *owners_in_source(context), *_default_tags(context)]
    leads = [each for each in strong if (each.rule, id(each.judged)) not in known]
    explained = {id(each.judged) for each in leads}
    leads += [each for each in found if not (each.rule.guess and id(each.judged) in explained)]
    explained = {id(each.judged) for each in leads if not each.rule.is_hazard}
    unexplained = [each for each in context.changes if id(each) not in explained and each.resource.before]
    leads += [*_if_drifted(context, unexplained), *_if_hidden_parts_agree(context, unexplained)]
    kept = [_as_sure_as_shown(each) for each in leads if not _needs_more(each)]
    return sorted(kept, key=lambda each: (each.rule.is_hazard, bool(each.judged.fate)))


def _needs_more(lead: Lead[Any]) -> bool:
    resource = lead.judged.resource
    # Only its hidden `type` tells a tag or backup policy from a broken service control policy.
    has_unknown_grammar = hides_entries(resource.values) and any(
        each.scope.role == "organization" and each.fault for each in lead.judged.policies
    )
    return lead.rule.category in _NEED_THE_WHOLE and (resource.is_cut or has_unknown_grammar)


def _as_sure_as_shown(lead: Lead[Any]) -> Lead[Any]:
    resource = lead.judged.resource
    is_doubtful = resource.is_cut or resource.is_masked or (resource.respaced and lead.rule.id != "json-document")
    # Which resources are related is a guess in text.
    if lead.confidence == "certain" and (is_doubtful or lead.root or lead.rule.category == "two-owners"):
        return replace(lead, confidence="likely")
    return lead


def _if_drifted(context: Context, changes: list[Judged]) -> Iterator[Lead[Any]]:
    """The causes that JSON would name from the drift, where the diff alone makes them plausible."""
    applied = context.as_if_applied(changes)
    for name in ("policy-format", "outside-controller"):
        if detect := ALL_RULES[name].detect:
            plausible = (each for each in detect(applied) if each.rule.group == Group.POLICY or _scales_down(each))
            yield from (hedged(each, "text") for each in plausible)


def _scales_down(lead: Lead[Any]) -> bool:
    own = [each for each in lead.judged.differences if each.path == lead.path]
    return any(type(each.before) is type(each.after) is int and each.before > each.after > 0 for each in own)


def _if_hidden_parts_agree(context: Context, changes: list[Judged]) -> Iterator[Lead[Any]]:
    """Terraform shows statements that trade places as edits of each, and hides the elements that they share."""
    for judged in changes:
        for each in judged.differences:
            change = each.policy
            if not (change and change.hidden and change.comparison and each.verdict == "real"):
                continue
            if names := sorted(likely_rewrites(change.scope, each.before, each.after), key="policy-order".__ne__):
                message = say(
                    "Unless the parts that the text hides matter, `{path}` means the same: {what}.",
                    path=PathOf(judged, change.path),
                    what=joined(say("{rule.title}", rule=ALL_RULES[name]) for name in names),
                )
                confidence: Confidence = "likely" if context.after_apply else "possible"
                yield Lead(rule_for(names), judged, confidence, change, message, path=change.path)


def _default_tags(context: Context) -> Iterator[Lead[Any]]:
    """Tags that are added while the attribute that holds all tags stays hidden, and so does not change."""
    for judged, real in context.real_edits:
        values = judged.resource.values
        merged = [name for name, _ in facts(judged.resource.kind).on_paths(DefaultTags)]
        adds_tags = all(each.path[0] == "tags" and is_unset(each.before) for each in real)
        if merged and adds_tags and hides_entries(values) and values.keys().isdisjoint(merged):
            message = say(
                "`{path}` changes, but the tags that the provider sends do not: they repeat its `default_tags`.",
                path=PathOf(judged, ("tags",)),
            )
            yield Lead(ALL_RULES["default-tags"], judged, "likely", real[0], message, path=("tags",))
