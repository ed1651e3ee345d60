"""What may be said of access when the plan is text, which hides the parts that did not change."""

from typing import Final

from msgspec.structs import replace

from analyzer.compare.access import levels
from analyzer.compare.access.hidden_attributes import rests_on_hidden_parts
from analyzer.compare.access.model import MOVED, Assessment, cannot_judge, combined
from analyzer.compare.access.objects import Objects
from analyzer.compare.model import Judged
from analyzer.model.plan import Resource
from analyzer.model.report import highest
from analyzer.model.values import UNKNOWN
from analyzer.policy.document import Element
from analyzer.providers import facts
from analyzer.providers.openings import Admits
from analyzer.providers.permits import Permit, Permits, is_uncertain

_HIDDEN: Final = "what this does to access depends on parts that the text does not show"
_MAY_BE_SET: Final = "the text does not show whether the code sets its policy; the source or the JSON would"


def as_far_as_shown(objects: Objects, judged: Judged, found: Assessment) -> Assessment:
    resource = judged.resource
    is_new = resource.action in ("create", "replace")
    # Access that seems to move may go to a namesake in another account, region or cluster.
    if (
        MOVED in found.notes
        or rests_on_hidden_parts(objects, judged, found)
        or (is_new and _is_new_with_hidden_parts(resource))
    ):
        if found.access not in ("widens", "both"):
            found = replace(found, access="unknown", notes=(*found.notes, _HIDDEN))
        return replace(found, severity=highest([found.severity, "medium"]), may_be_worse=found.severity != "high")
    if is_new and found.severity in (None, "low") and _may_set_a_policy(objects, judged):
        return combined([found, cannot_judge(_MAY_BE_SET)])
    if found.access == "narrows" and (resource.action != "delete" or resource.is_cut):
        # What seems lost may still be given by a part that is hidden.
        return replace(found, access=None)
    if found.severity not in ("low", "medium"):
        return found
    if gains := _gains_of_old_identity(objects, judged):
        # Its trust and its other policies are left out: it may be for people, or have the other half of an escalation.
        escalates = any(levels.includes(each, levels.PASS_ROLE + levels.STARTING_COMPUTE) for each in gains)
        found = replace(found, severity="medium", may_be_worse=escalates)
    # A policy can be hidden in part, or put off, or lie in an unchanged resource that the text leaves out.
    in_policy = any(
        each.hidden or (each.text is UNKNOWN and resource.before) or each.expected for each in judged.policies
    )
    is_unread = found.access == "unknown" or any(each.also for each in facts(resource.kind).all(Permits))
    return replace(found, may_be_worse=True) if in_policy or (is_unread and found.severity == "medium") else found


def _gains_of_old_identity(objects: Objects, judged: Judged) -> list[Element]:
    """The actions that an inline policy adds to a role, user or group that this plan does not create."""
    own = (each for each in judged.policies if each.scope.role == "identity")
    gains = [shift.cell.box.actions for each in own for shift in each.shifts if shift.widens]
    links = objects.links(judged.resource, judged.resource.after) if gains else []
    old = (link for link in links if not any(each.action == "create" for each in objects.changing(*link)))
    return gains if any(not is_uncertain(handle) for _, handle in old) else []


def _may_set_a_policy(objects: Objects, judged: Judged) -> bool:
    """The policy of a new queue reads the same whether the provider sets it, or the code from another change."""
    unknown = (str(each.path[0]) for each in judged.policies if each.text is UNKNOWN)
    has_others = len(objects.plan.changes) > 1
    return has_others and any(objects.sets(judged.resource, each) is None for each in unknown)


def _is_new_with_hidden_parts(resource: Resource) -> bool:
    """An unknown list may be a default that admits everyone, and a guardrail that exists already may also allow."""
    for path, source in facts(resource.kind).on_paths(Permits):
        opens_by_default = isinstance(source, Admits) and source.open_if_empty
        permits = source.permits(resource.values, path) if opens_by_default or source.also else ()
        if any(each.principal == UNKNOWN.label if opens_by_default else _is_old_guardrail(each) for each in permits):
            return True
    return False


def _is_old_guardrail(permit: Permit) -> bool:
    return bool(permit.attached and permit.attached.sort == "guardrail" and not is_uncertain(permit.attached.name))
