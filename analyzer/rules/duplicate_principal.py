"""A principal that one list names twice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from analyzer.model.dialect import Dialect
from analyzer.model.report import Confidence
from analyzer.model.text import Excerpt, Text, say
from analyzer.rules.context import Context
from analyzer.rules.parts import Place, Quote
from analyzer.rules.rule import Group, Lead, Offer, Rule, Workshop
from analyzer.rules.sources import GUIDE, SPELLING
from analyzer.source.downloads import is_downloaded
from analyzer.source.edits import CannotFixError, Edit, Removal
from analyzer.source.syntax import Node
from analyzer.source.unrepeat import Cure, Site

if TYPE_CHECKING:
    from analyzer.source.code import Code


class Repeated(NamedTuple):
    site: Site
    all_sites: list[Site]
    """Those of the whole plan."""


def repeat_advice(dialect: Dialect, first: str, again: str) -> Text:
    """For when the source does not show that both entries are constants: they may differ in another use."""
    if first != again:
        return say("Write both entries in one form, then {remedy}.", remedy=dialect.drop_repeats)
    return say("Remove the repeat if both entries are constants; otherwise {remedy}.", remedy=dialect.drop_repeats)


def _detect(context: Context) -> Iterator[Lead[Repeated]]:
    sites: list[Site] = []
    for judged, change in context.written_policies:
        for first, again in dict.fromkeys(change.new_repeats):
            how = say("twice")
            if first != again:
                how = say("twice, once as `{first}`", first=Quote(judged, change.path, first))
            message = say(
                "`{principal}` is listed {how}. AWS stores it once, so the stored policy never matches the code.",
                principal=Quote(judged, change.path, again),
                how=how,
            )
            confidence: Confidence = "likely" if judged.resource.action == "create" else "certain"
            sites.append(Site(judged.resource, change.path, first, again))
            subject, advice = Repeated(sites[-1], sites), repeat_advice(judged.resource.dialect, first, again)
            yield Lead(DUPLICATE_PRINCIPAL, judged, confidence, subject, message, advice, change.path, recurs=True)


def _locate(code: "Code", lead: Lead[Repeated]) -> Lead[Repeated]:
    site, unrepeater = lead.subject.site, code.unrepeater(lead.subject.all_sites)
    repeat = next(iter(unrepeater.repeats.get(site.key, ())), None)
    if repeat is None:
        return lead
    if code.project.generator_of(lead.judged.resource) and not lead.judged.resource.module:
        return lead
    join = repeat.shared[0].node if repeat.shared and repeat.shared[0].node.kind != "tuple" else None
    with suppress(CannotFixError):
        lead = replace(lead, advice=_advice(code, site, unrepeater.cures(site), join), asks_for_edit=False)
    if not repeat.first.origin or not repeat.again.origin:
        return lead
    first, again = (_copy(code, lead, each) for each in (repeat.first.origin, repeat.again.origin))
    places = (Place(code.at(join), say("joined here"), _how(join)), first, again) if join else (again, first)
    return replace(lead, places=places, origin=say("{place:whole}", place=places[0]))


def _how(join: Node) -> Text:
    return say("{function}()", function=Excerpt(join.value)) if join.kind == "call" else say("for")


def _advice(code: "Code", site: Site, cures: list[Cure], join: Node | None) -> Text:
    """What `fix` would do."""
    files = (each.file if isinstance(each, Edit) else each.members.file for cure in cures for each in cure.edits)
    if any(is_downloaded(each.path) for each in files):
        return say(
            "The list is put together in a downloaded module, so pass the principal only once, across all the "
            "call's arguments, and not at all if the module adds it by itself."
        )
    wrapped = next((each.wrapped for each in cures if each.wrapped), None)
    if wrapped is None:
        return say("Remove the repeat.") if site.first == site.again else say("Remove one of the two spellings.")
    if wrapped is join:
        return say("Each list is right by itself, so wrap the `{how}` that joins them in `distinct()`.", how=_how(join))
    return say(
        "Wrap the list at {place:whole} in `distinct()`. Another use may need both entries.",
        place=Place(code.at(wrapped)),
    )


def _copy(code: "Code", lead: Lead[Repeated], node: Node) -> Place:
    """Only the entry itself is quoted: the rest of its line could hold anything."""
    entry = Quote(lead.judged, lead.path, node.text) if node.kind == "literal" else None
    return Place(code.at(node), say("listed here"), entry)


def _fix(workshop: Workshop, lead: Lead[Repeated]) -> Sequence[Edit | Removal]:
    cures = workshop.code.unrepeater(lead.subject.all_sites).cures(lead.subject.site)
    return [edit for each in cures for edit in each.edits]


def _fix_at_the_call(workshop: Workshop, lead: Lead[Repeated]) -> Offer:
    cures = workshop.code.unrepeater(lead.subject.all_sites).at_the_call(lead.subject.site)
    gives_up = say("the module gets a shorter list, which changes whatever else it counts or indexes by that list.")
    return Offer([edit for each in cures for edit in each.edits], gives_up)


DUPLICATE_PRINCIPAL: Rule[Repeated] = Rule(
    id="duplicate-principal",
    category="policy-spelling",
    title="a principal repeated",
    why="Principals are a set. AWS drops the repeat on saving, and the provider does not, so the diff returns "
    "on every plan.",
    advice="Remove the repeat if both entries are constants; otherwise de-duplicate the list.",
    group=Group.POLICY,
    source=GUIDE + "elements_principal.html",
    differs_in=SPELLING,
    detect=_detect,
    locate=_locate,
    fix=_fix,
    unsafe_fix=_fix_at_the_call,
)
RULES = (DUPLICATE_PRINCIPAL,)
