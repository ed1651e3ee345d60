"""Which pending change an unknown value waits for."""

from analyzer.compare.model import Difference, Judged
from analyzer.model.graph import Graph, references_in
from analyzer.model.plan import Plan, Resource
from analyzer.model.values import UNKNOWN


def may_defer(plan: Plan) -> bool:
    return any(each.action == plan.dialect.makes_unknown for each in plan.changes)


def waits_for(plan: Plan, graph: Graph, judged: Judged) -> list[tuple[Difference, Resource]]:
    """The unknown attributes of an existing resource, each with the deferred read or the update behind it."""
    resource, found = judged.resource, []
    for each in judged.differences:
        if each.after is not UNKNOWN or resource.action == "read":
            continue
        inputs = graph.changes_at(graph.inputs_of(resource, each.path[0]), resource)
        sources = [one for one in inputs if one.action == plan.dialect.makes_unknown]
        own_key = resource.address.rpartition("[")[2]
        sources = [one for one in sources if one.address.rpartition("[")[2] == own_key] or sources
        if not inputs and _uses_a_local(plan, resource, str(each.path[0])):
            # The plan does not say what a local holds; a deferred read is the likely reason if nothing is new.
            sources = graph.only_reads_in(resource.module)
        found += [(each, one) for one in sources[:1]]
    return found


def _uses_a_local(plan: Plan, resource: Resource, attribute: str) -> bool:
    block = plan.block(resource)
    return block is not None and any(
        each.startswith("local.") for each in references_in(block.expressions.get(attribute))
    )
