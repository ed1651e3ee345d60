"""Respell a value as the service stores it, where no other resource gets it from the same text."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from analyzer.compare.model import Difference
from analyzer.model.names import fold
from analyzer.model.plan import Resource
from analyzer.model.values import Path, Value, as_list, at
from analyzer.source.edits import NO_EDIT, STALE, CannotFixError, Edit, wrap
from analyzer.source.shapes import takes_calls
from analyzer.source.sharing import Sharing
from analyzer.source.spell import quoted
from analyzer.source.syntax import Node
from analyzer.source.traced import Traced

if TYPE_CHECKING:
    from analyzer.source.code import Code

_FUNCTIONS: Final[dict[type, dict[str, Callable[[Value], Value]]]] = {
    str: {"lower": str.lower, "upper": str.upper, "trimspace": str.strip},
    list: {"sort": lambda members: sorted(members, key=str)},
}
_SHARED: Final = "the value is computed, or shared with other uses"
_OTHER_INSTANCE: Final = "another instance gets the value from the same text, and has another live value"


def respell(code: "Code", resource: Resource, difference: Difference) -> list[Edit]:
    live, wanted = difference.before, difference.after
    texts = as_list(live) + as_list(wanted)
    if type(live) is not type(wanted) or not texts or not all(type(each) is str for each in texts):
        raise CannotFixError(NO_EDIT)
    value = code.attribute(resource, difference.path)
    if value is None or (value.is_known and value.plain() != wanted):
        raise CannotFixError(STALE)
    plan = code.project.plan
    if plan.from_text and not value.is_known:
        raise CannotFixError("the source does not give the value, and a text plan does not show the variables")
    others = [each for each in code.users.instances(resource) if each.address != resource.address]
    parts, lives = _parts(value), as_list(live)
    if len(parts) != len(lives) or not _are_own_literals(parts) or (isinstance(live, list) and not _is_tuple(value)):
        container = code.attribute(resource, difference.path[:-1])
        if container and Sharing([container]).first_editable(container):
            raise CannotFixError(_SHARED)
        return _converted(code, value, difference, others)
    new = {each.origin: text for each, text in zip(parts, lives, strict=True) if each.origin and each.value != text}
    for node, text in new.items():
        code.users.check_all_seen(node.file)
        if _may_name_a_place(node.value, text) and (plan.variables or plan.from_text) and not _is_in_variables(node):
            raise CannotFixError("the live value may name this environment's account, project or region")
    if any(
        at(each.before, difference.old_path) != live and _may_use(code, each, difference.path, set(new))
        for each in others
    ):
        raise CannotFixError(_OTHER_INSTANCE)
    return [replacement(node, text) for node, text in new.items()]


def _parts(value: Traced) -> list[Traced]:
    return value.items() if isinstance(value.value, list) else [value]


def _are_own_literals(parts: list[Traced]) -> bool:
    sharing = Sharing(parts)
    return len({each.origin for each in parts}) == len(parts) and all(
        is_literal(each) and not sharing.first_editable(each) for each in parts
    )


def is_literal(value: Traced) -> bool:
    """It reaches its use as it was written."""
    node = value.origin
    return node is not None and node.kind == "literal" and node.value == value.value and not value.inputs


def _is_tuple(value: Traced) -> bool:
    """Members can swap places only within one list: other lists may not always be joined to it."""
    return value.origin is not None and value.origin.children == [each.origin for each in value.members()]


def _is_in_variables(node: Node) -> bool:
    return ".tfvars" in node.file.path.suffixes


def _may_name_a_place(written: str, live: str) -> bool:
    """An ARN or a link says where an object is, and a bare name leaves that to the provider's settings."""
    return fold(written) != fold(live) and live.count("/") != written.count("/")


def _may_use(code: "Code", other: Resource, path: Path, nodes: set[Node]) -> bool:
    value = code.attribute(other, path)
    return value is None or not value.is_known or any(each.origin in nodes for each in _parts(value))


def _converted(code: "Code", value: Traced, difference: Difference, others: list[Resource]) -> list[Edit]:
    """Call a function where the value is used. Every instance gets the call, so it must suit them all."""
    live, wanted, node = difference.before, difference.after, value.use
    functions = _FUNCTIONS[type(wanted)]
    name = next((name for name, function in functions.items() if function(wanted) == live), None)
    if name is None or node is None or not takes_calls(node):
        raise CannotFixError(_SHARED)
    if node.kind == "call" and node.value == name:
        raise CannotFixError(STALE)
    code.users.check_all_seen(node.file)
    if any(each.origin is None for each in _parts(value)) and any(step.name for step in value.steps):
        raise CannotFixError("the value comes from outside the source, and another run may give another")
    for other in others:
        theirs = at(other.after, difference.path)
        suits = (theirs, at(other.before, difference.old_path))
        if type(theirs) is not type(wanted) or functions[name](theirs) not in suits:
            raise CannotFixError(_OTHER_INSTANCE)
    return wrap(node, name)


def replacement(node: Node, text: str) -> Edit:
    template = not (node.is_json and _is_in_variables(node))
    return Edit(node.file, node.start, node.end, quoted(text, template=template))
