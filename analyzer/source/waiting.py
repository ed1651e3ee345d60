"""Take out of a `depends_on` what makes a data source wait."""

from typing import TYPE_CHECKING, Final

from analyzer.model.graph import Graph, parent_module, references_in
from analyzer.model.names import without_keys
from analyzer.model.plan import Resource
from analyzer.source.bodies import argument_span, drop
from analyzer.source.downloads import calls_to, is_downloaded
from analyzer.source.edits import NO_EDIT, NO_ORDER_IN_TEXT, CannotFixError, Edit, Removal
from analyzer.source.overrides import check_not_overridden
from analyzer.source.project import split_address
from analyzer.source.syntax import Body, Node

if TYPE_CHECKING:
    from analyzer.source.code import Code


_INDIRECT: Final = ("var.", "local.", "module.")
"""Terraform does not wait for what a data source reaches only through these."""


def stop_waiting(code: "Code", graph: Graph, read: Resource, *, has_root: bool) -> dict[Node, list[Edit | Removal]]:
    """Each entry that puts off a data source, or one that it reads from, with the edits that drop it."""
    if code.project.plan.from_text:
        raise CannotFixError(NO_ORDER_IN_TEXT)
    reads, found = [read], dict[Node, list[Edit | Removal]]()
    for each in reads:
        block, module = code.project.plan.block(each), without_keys(each.module)
        references = list(references_in(block and block.expressions))
        direct = graph.named_by(module, (name for name in references if not name.startswith(_INDIRECT)))
        earlier = [one for one in graph.changes_at(graph.named_by(module, references), each) if one.action == "read"]
        is_unknown = each.reason == "read_because_config_unknown" and not earlier
        if is_unknown or any(one.action != "read" for one in _pending(graph, direct, each)):
            raise CannotFixError("the data source refers to a pending change, so it waits with no `depends_on` too")
        reads += [one for one in earlier if one not in reads]
        found |= _entries(code, graph, each, has_root=has_root)
    if not found:
        raise CannotFixError(NO_EDIT)
    return found


def _entries(code: "Code", graph: Graph, read: Resource, *, has_root: bool) -> dict[Node, list[Edit | Removal]]:
    """Those of the data source and of the calls around it."""
    module = without_keys(read.module)
    holders = [(read.block, module), *((each, parent_module(each)) for each in calls_to(module))]
    bodies = [(body, address, own) for address, own in holders if (body := code.project.body(address))]
    lists = [(body, address, own) for body, address, own in bodies if "depends_on" in body.attributes]
    waits = {
        entry: _pending(graph, graph.named_by(own, [entry.text]), read)
        for body, _, own in lists
        for entry in body.attributes["depends_on"].children
    }
    if any(each.action in ("create", "replace") for pending in waits.values() for each in pending):
        raise CannotFixError("what it waits for is being created, so the order matters in this very plan")
    gone = [entry for entry, pending in waits.items() if pending]
    if not gone and not has_root:
        # Old releases wait even for what does not change.
        gone = list(waits)
    found: dict[Node, list[Edit | Removal]] = {}
    for body, address, _ in lists:
        node = body.attributes["depends_on"]
        for entry in (each for each in node.children if each in gone):
            _check_ours(code, body, address)
            is_all = all(each in gone for each in node.children)
            found[entry] = [drop(body, *argument_span(body, "depends_on")) if is_all else Removal(node, entry)]
    return found


def _pending(graph: Graph, nodes: set[str], near: Resource) -> list[Resource]:
    return [each for each in graph.changes_at(nodes, near) if each.action not in ("move", "import")]


def _check_ours(code: "Code", body: Body, address: str) -> None:
    module, _ = split_address(address)
    if is_downloaded(body.file.path):
        raise CannotFixError("the `depends_on` is in a downloaded module")
    if code.users.has_other_roots(body.file):
        raise CannotFixError("other root modules use the same text, and may need that order")
    if any(each.action == "create" and each.block.startswith(f"{address}.") for each in code.project.plan.changes):
        raise CannotFixError("the module is about to create something, which may need that order")
    if module and code.users.other_calls(module):
        raise CannotFixError("another call of the module may need that order")
    check_not_overridden(code.project, address)
