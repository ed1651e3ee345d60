"""Sibling writes to AWS Organizations, which refuses changes that arrive together."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from itertools import pairwise
from typing import Final

from analyzer.compare.model import Judged
from analyzer.model.dialect import Dialect
from analyzer.model.graph import references_in
from analyzer.model.names import without_keys
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.report import Confidence
from analyzer.model.text import NEW_LINE, NOTHING, Count, Text, joined, say
from analyzer.providers import facts
from analyzer.providers.sorts import Serial
from analyzer.rules.context import Context
from analyzer.rules.parts import Address
from analyzer.rules.rule import Group, InLog, Lead, Rule, Workshop
from analyzer.source.blocks import add_dependency
from analyzer.source.edits import NO_ORDER_IN_TEXT, CannotFixError, Edit

_LOW_RETRIES: Final = 10
_MAX_SNIPPET_LINES: Final = 30
_OUTPUT = regex(r'(?m)^\s*"?output\b')

_Earlier = Resource | None
"""What a resource should wait for; nothing for the first of a chain."""


def _detect(context: Context) -> Iterator[Lead[_Earlier]]:
    instances: dict[str, list[Judged]] = {}
    for each in context.changes:
        if _may_collide(context, each.resource):
            instances.setdefault(each.resource.block, []).append(each)
    order = _order(context, instances)
    # In a topological order, all are ordered exactly when each follows its neighbour.
    links = [(first, second) for first, second in pairwise(order) if not context.graph.reaches(second, first)]
    repeated = {node for node, members in instances.items() if len(members) > 1}
    racing = {node for link in links for node in link} | repeated
    concerned = [each for node in order if node in racing for each in instances[node]]
    message = say(
        "{changes} to AWS Organizations can run at the same time, and this provider retries little. "
        'Apply may fail with "conflicts with another attempt to modify the same entity".',
        changes=Count(concerned, say("change")),
    )
    # Text shows no dependencies, so two blocks may be ordered already, and a chain could close a cycle.
    is_text = bool(context.plan.from_text)
    earlier = {} if is_text else {second: instances[first][0].resource for first, second in links}
    advice = _advice(context.plan.dialect, chain=bool(earlier), repeated=bool(repeated))
    snippet = _snippet([(first, instances[second][0].resource) for second, first in earlier.items()])
    for each in concerned:
        block = each.resource.block
        confidence: Confidence = "possible" if is_text and block not in repeated else "likely"
        yield Lead(CONCURRENT_WRITES, each, confidence, earlier.get(block), message, advice, snippet=snippet)


def _may_collide(context: Context, resource: Resource) -> bool:
    serial = facts(resource.kind).one(Serial)
    if serial is None or resource.action not in ("create", "update", "replace", "delete"):
        return False
    if serial.retries is None:
        return True
    retries = str(context.plan.provider_setting(resource, serial.retries))
    return retries.isdecimal() and 0 < int(retries) < _LOW_RETRIES


def _order(context: Context, instances: dict[str, list[Judged]]) -> list[str]:
    """The nodes in an order that agrees with every existing dependency, so chaining them adds no cycle."""
    edges: dict[str, list[str]] = {}
    pending = list(instances)
    while pending:
        node = pending.pop()
        if node not in edges:
            edges[node] = sorted(context.graph.depends_on(node))
            pending += edges[node]
    sorter = TopologicalSorter(edges)
    try:
        sorter.prepare()
    except CycleError:
        return []
    # A dependency that a local hides most likely runs from parents to children, so ties are broken that way.
    ready: list[tuple[int, str]] = []
    order = []
    while sorter.is_active():
        for node in sorter.get_ready():
            heappush(ready, (_rank(context, instances[node][0]) if node in instances else -1, node))
        order.append(heappop(ready)[1])
        sorter.done(order[-1])
    return [node for node in order if node in instances]


def _rank(context: Context, judged: Judged) -> int:
    block = context.plan.block(judged.resource)
    hides = block is not None and any(name.startswith("local.") for name in references_in(block.expressions))
    return 2 * facts(judged.resource.kind).all(Serial)[-1].depth + hides


def _advice(dialect: Dialect, *, chain: bool, repeated: bool) -> Text:
    if repeated:
        return say(
            "Instances of one `count` or `for_each` cannot be ordered, so run with {serial}, or raise "
            "`max_retries` to 25.{also}",
            serial=dialect.one_at_a_time,
            also=say(" Chaining the blocks as shown is not enough.") if chain else NOTHING,
        )
    if not chain:
        return say(
            "A text plan does not show whether they wait for each other. Check the JSON, or run with {serial}.",
            serial=dialect.one_at_a_time,
        )
    return say(
        "Chain them with {wait_for} as shown, which adds no cycle, or run with {serial}.",
        wait_for=dialect.wait_for,
        serial=dialect.one_at_a_time,
    )


def _snippet(links: list[tuple[Resource, Resource]]) -> Text | None:
    lines = [
        first.dialect.wait_snippet.fill(
            first=Address(first, "block", short=True), second=Address(second, "block", short=True)
        )
        for first, second in links[:_MAX_SNIPPET_LINES]
    ]
    if more := links[_MAX_SNIPPET_LINES:]:
        lines.append(say("... and {count} more", count=Count(more)))
    return say("{lines}", lines=joined(lines, NEW_LINE)) if lines else None


def _fix(workshop: Workshop, lead: Lead[_Earlier]) -> list[Edit]:
    if workshop.context.plan.from_text:
        raise CannotFixError(NO_ORDER_IN_TEXT)
    if lead.subject is None:
        return []
    edits = add_dependency(workshop.code.project, lead.judged.resource, lead.subject)
    if _may_close_a_cycle(workshop, lead.subject):
        raise CannotFixError("another call of the module may order its resources the other way")
    return edits


def _may_close_a_cycle(workshop: Workshop, earlier: Resource) -> bool:
    """A caller can feed a module's output back into it, and so add a dependency that this call does not have."""
    code, graph, module = workshop.code, workshop.context.graph, without_keys(earlier.module)
    folder, span = code.project.folder(module), code.project.span(earlier.address)
    if not module or folder is None or span is None:
        return False
    if code.users.has_other_roots(span.file) and any(_OUTPUT.search(file.text) for file in folder.files):
        return True
    blocks = workshop.context.plan.configuration.blocks
    names, own = [each.removeprefix(module) for each in blocks if each.startswith(f"{module}.")], earlier.block
    return any(
        graph.reaches(call + own.removeprefix(module), call + name) and not graph.reaches(own, module + name)
        for call in code.users.other_calls(module)
        for name in names
    )


def _instances_still_race(lead: Lead[_Earlier]) -> str | None:
    return "instances of one block cannot be ordered" if lead.judged.resource.address.endswith("]") else None


CONCURRENT_WRITES: Rule[_Earlier] = Rule(
    id="concurrent-writes",
    category="concurrent-writes",
    title="parallel changes to AWS Organizations",
    why="Organizations refuses changes that arrive together. The aws provider retries 25 times, so this is "
    "reported only under awscc, aws-native or a `max_retries` below 10.",
    advice="Order the resources, or apply with a parallelism of 1.",
    group=Group.HAZARDS,
    detect=_detect,
    fix=_fix,
    fix_falls_short=_instances_still_race,
    log=InLog(
        pattern="conflicts with another attempt to modify the same entity"
        "|(?i:organizations).{0,300}ConcurrentModification",
        message=say("AWS Organizations refused this change because another one was in progress."),
        explained_by=("concurrent-writes",),
        about_policy=False,
    ),
)
RULES = (CONCURRENT_WRITES,)
