"""Values that an autoscaler, an operator or the platform keeps rewriting."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from analyzer.compare.likeness import respelled_keys
from analyzer.compare.model import Difference, Judged
from analyzer.compare.resemblance import resemblance
from analyzer.model.names import snake_case
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.text import Text, say
from analyzer.model.values import is_empty, leaves, names_in
from analyzer.providers import facts
from analyzer.providers.sorts import Deployed, Scaled
from analyzer.rules.advice import explaining, how_to_ignore, ignoring, is_out_of_reach
from analyzer.rules.context import Context
from analyzer.rules.parts import After, Before, PathOf, name_of
from analyzer.rules.remedies import MatchLive, Remedy
from analyzer.rules.rule import Lead, Rule

_STORAGE: Final = ("allocated_storage", "disk_size")
_CAPACITIES: Final = (
    *("desired_count", "desired_capacity", "desired_size", "replicas", "node_count", "target_size", "instances"),
    *("read_capacity", "write_capacity", "target_capacity", "replica_count", "capacity"),
    *_STORAGE,
)
_OWN_SCALING: Final = ("autoscaling", "auto_scaling_enabled", "enable_auto_scaling", "max_allocated_storage")
_MAPS: Final = ("tags", "labels", "annotations", "tag", "app_settings")
_CONTROLLER_KEY = regex(
    r"cloud\.google\.com/neg|([\w.]+\.)?cattle\.io/|hidden-(link|related)|kubectl\.kubernetes\.io/|deployment\.kubernetes\.io/"
    r"|autopilot\.gke\.io/|run\.googleapis\.com/(client-|operation-id)|client\.knative\.dev/|serving\.knative\.dev/|goog-"
    r"|argocd\.argoproj\.io/|meta\.helm\.sh/|[\w.]*fluxcd\.io/|openshift\.io/|kubernetes\.io/cluster/|AmazonECSManaged"
    r"|ms-resource-usage|[\w.]*metallb[\w.]*/|eks:|k8s\.io/cluster-autoscaler|WEBSITE_RUN_FROM_PACKAGE"
    r"|(finalizers|ownerReferences|managedFields)$|kubernetes\.io/metadata\.name|pv\.kubernetes\.io/|volume\.(beta\.)?kubernetes\.io/|karpenter\.sh/(managed-by|nodeclaim)"
)


def _detect(context: Context) -> Iterator[Lead[Difference]]:
    for judged, real in context.real_edits:
        respelled = {old.path for old, _ in respelled_keys(real)} if context.after_apply else ()
        others = (each for each in real if each.path not in respelled)
        if found := [(each, evidence) for each in others if (evidence := _evidence(context, judged, each))]:
            yield _lead(context, judged, [each for each, _ in found], found[0][1])


def _lead(context: Context, judged: Judged, differences: list[Difference], evidence: Text) -> Lead[Difference]:
    first = differences[0]
    keys = differences if context.after_apply else [key for each in differences for key in _owned(each)]
    effect = say("takes it from `{old}` back to `{new}`", old=Before(judged, first), new=After(judged, first))
    message = say(
        "`{path}` {evidence}. Applying {effect}, until it is changed again.",
        path=PathOf(judged, first.path),
        evidence=evidence,
        effect=say("removes it") if is_empty(first.after) else effect,
    )
    advice = say("Leave it out of the code if the provider allows. Otherwise {ignore}.")
    if is_empty(first.after):
        advice = say("Leave it to its writer: {ignore}.")
    advice = advice.fill(ignore=how_to_ignore(context, judged, keys))
    remedy: Remedy | None = ignoring(context, judged, keys)
    if is_out_of_reach(context, judged.resource):
        # A call cannot ignore anything. The live value at least holds until it is moved again.
        remedy = MatchLive(tuple(differences)) if keys == differences else None
    lead = explaining(OUTSIDE_CONTROLLER, judged, differences, "likely", message, advice, remedy)
    return replace(lead, asks_for_edit=False, explains=tuple(each.path for each in keys))


def _owned(difference: Difference) -> list[Difference]:
    """Of a whole map that goes, only the controller's keys: anyone may have written the others."""
    live = difference.before if type(difference.before) is dict and not difference.document else {}
    own = [key for key in live if _CONTROLLER_KEY.match(key)]
    if len(own) in (0, len(live)):
        return [difference]
    path, old_path = difference.path, difference.old_path
    return [replace(difference, path=(*path, key), old_path=(*old_path, key), before=live[key]) for key in own]


def _evidence(context: Context, judged: Judged, difference: Difference) -> Text | None:
    resource, path, removed = judged.resource, difference.path, is_empty(difference.after)
    if removed and _has_controller_key(resource, difference):
        return say("holds a key that a controller or the platform writes")
    scaled = resource.is_named(path[-1], *_CAPACITIES)
    if scaled or any(resource.is_named(path[0], name) for name, _ in facts(resource.kind).on_paths(Deployed)):
        if context.drift_at(judged, path):
            writer = say("an autoscaler") if scaled else say("a deployment pipeline")
            return say("was changed outside the tool, probably by {writer}", writer=writer)
        if scaled and not _asks_for_more_storage(context, difference) and (scaler := _scaler(context, resource)):
            return say("is also managed by {scaler}", scaler=scaler)
        if context.after_apply and difference.before and not resemblance(difference):
            return say("moves again after each apply, so something else manages it")
    if removed and context.after_apply and _is_foreign_key(judged, difference):
        return say("comes back after each apply, so something else writes it")
    return None


def _asks_for_more_storage(context: Context, difference: Difference) -> bool:
    """Storage only ever grows by itself."""
    live, wanted = difference.before, difference.after
    grows = type(live) is int and type(wanted) is int and wanted > live
    return grows and difference.name in _STORAGE and not context.after_apply


def _is_foreign_key(judged: Judged, difference: Difference) -> bool:
    """A key of a map of tags or labels, or all of such a map."""
    path, before = difference.path, difference.before
    if type(before) is dict and before and judged.resource.is_named(path[-1], *_MAPS):
        return True
    return len(path) > 1 and judged.resource.is_named(path[-2], *_MAPS)


def _has_controller_key(resource: Resource, difference: Difference) -> bool:
    in_a_map = any(resource.is_named(step, *_MAPS) for step in difference.path)
    if not in_a_map and not isinstance(difference.before, (list, dict)):
        return False
    keys = (step for path, _ in leaves(difference.before, difference.path) for step in names_in(path[1:]))
    return any(map(_CONTROLLER_KEY.match, keys))


def _scaler(context: Context, resource: Resource) -> Text | None:
    if any(resource.get(name) for name in _OWN_SCALING):
        return say("its own autoscaling setting")
    name = resource.get("name") or next(
        (value for path, value in leaves(resource.get("metadata")) if path[-1:] == ("name",)), None
    )
    for scaled in facts(resource.kind).all(Scaled):
        for other in context.plan.of_kind(scaled.by):
            link = leaves(other.get(scaled.link))
            targets = (value for path, value in link if not path or snake_case(str(path[-1])) == "name")
            if other.action != "delete" and any(
                isinstance(each, str) and each.rpartition("/")[2] == name for each in targets
            ):
                return say("`{name}`", name=name_of(other))
    return None


OUTSIDE_CONTROLLER: Rule[Difference] = Rule(
    id="outside-controller",
    category="external-controller",
    title="something else owns the value",
    why="An autoscaler, an operator or the platform rewrites it. Applying may scale production down or restart pods.",
    advice="Leave the argument unset, or ignore that one path.",
    detect=_detect,
    explains_drift=True,
)
RULES = (OUTSIDE_CONTROLLER,)
