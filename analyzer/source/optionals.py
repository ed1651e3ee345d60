"""Fill in what a variable's type makes optional, as Terraform does."""

from collections.abc import Callable

from msgspec.structs import replace

from analyzer.source.syntax import Node
from analyzer.source.traced import Step, Traced, constant


def with_optionals(value: Traced, wanted: Node, evaluate: Callable[[Node], Traced]) -> Traced:
    if wanted.kind != "call" or not wanted.children:
        return value
    inner, *default = wanted.children
    if wanted.value == "optional":
        if default and value.value is None:
            # One default serves every member that leaves it out.
            value = evaluate(default[0]).then(Step("position", wanted))
        return with_optionals(value, inner, evaluate)
    if isinstance(value.value, list) and wanted.value in ("list", "set"):
        return replace(value, value=[with_optionals(each, inner, evaluate) for each in value.value])
    if not isinstance(value.value, dict):
        return value
    types = dict.fromkeys(value.value, inner) if wanted.value == "map" else _attributes(inner)
    filled = {
        name: with_optionals(value.value.get(name) or constant(None), each, evaluate) for name, each in types.items()
    }
    return replace(value, value=value.value | filled)


def _attributes(node: Node) -> dict[str, Node]:
    pairs = node.pairs()
    return {str(key.value): each for key, each in pairs}
