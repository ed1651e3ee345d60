"""Which resources depend on which, as far as the plan records it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TypeVar

from analyzer.model.names import without_keys
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.values import Value, as_list

_MODULE_STEP = regex(r"(?:^|\.)module\.[^.]+$")
K = TypeVar("K")

Locals = Callable[[str, str], list[str]]
"""The references in a local, given its module and name."""


def references_in(expression: Value) -> Iterator[str]:
    if isinstance(expression, dict) and "constant_value" not in expression:
        yield from (each for each in as_list(expression.get("references")) if isinstance(each, str))
        expression = [value for key, value in expression.items() if key != "references"]
    if isinstance(expression, list):
        for each in expression:
            yield from references_in(each)


@lru_cache(maxsize=4096)
def parent_module(module: str) -> str:
    return _MODULE_STEP.sub("", module)


def inside(module: str, name: str) -> str:
    return f"{module}.{name}" if module else name


def _grouped(resources: list[Resource], key: Callable[[Resource], K]) -> dict[K, list[Resource]]:
    groups: dict[K, list[Resource]] = {}
    for each in resources:
        groups.setdefault(key(each), []).append(each)
    return groups


class Graph:
    """Nodes are Terraform blocks or Pulumi URNs. Plans do not record locals; only the source sees through them."""

    def __init__(self, plan: Plan, locals_: Locals | None) -> None:
        self.locals = locals_
        self.configuration = plan.configuration
        self._planned = plan.changes
        self._inputs: dict[tuple[str, str], set[str]] = {}

    @cached_property
    def _changes(self) -> dict[str, list[Resource]]:
        return _grouped(self._planned, lambda each: each.block)

    @cached_property
    def _in_module(self) -> dict[tuple[str, str], list[Resource]]:
        return _grouped(self._planned, lambda each: (each.block, each.module))

    @cached_property
    def _by_module(self) -> dict[str, list[Resource]]:
        return _grouped(self._planned, lambda each: each.module)

    @cached_property
    def _unknown_from(self) -> dict[str, list[Resource]]:
        return _grouped([each for each in self._planned if each.action in ("read", "create")], lambda each: each.module)

    @cached_property
    def _edges(self) -> dict[str, set[str]]:
        """It starts with what the plan lists for each resource, and grows as blocks are asked about."""
        return {each.block: set(each.references.get("", ())) for each in self._planned if each.references is not None}

    def changes_at(self, nodes: set[str], near: Resource) -> list[Resource]:
        """The changing instances of some nodes, from the same module instance where there are any."""
        if not nodes:
            return []
        return [
            each
            for node in sorted(nodes)
            for each in self._in_module.get((node, near.module)) or self._changes.get(node, [])
        ]

    def changes_in(self, module: str) -> list[Resource]:
        return self._by_module.get(module, [])

    def only_reads_in(self, module: str) -> list[Resource]:
        """The module's deferred reads, provided that it creates nothing."""
        found = self._unknown_from.get(module, [])
        return found if all(each.action == "read" for each in found) else []

    def inputs_of(self, resource: Resource, attribute: str | int) -> set[str]:
        """The nodes that one attribute is computed from."""
        if resource.references is not None:
            return set(resource.references.get(str(attribute), ()))
        key = (resource.block, str(attribute))
        if key not in self._inputs:
            block = self.configuration.blocks.get(key[0])
            references = references_in(block and block.expressions.get(key[1]))
            self._inputs[key] = self._resolve(without_keys(resource.module), references, set())
        return self._inputs[key]

    def references_behind(self, module: str, expression: Value) -> set[str]:
        """Every reference on the way to an expression's nodes, in full and without keys."""
        seen: set[tuple[str, str]] = set()
        self._resolve(module, references_in(expression), seen)
        return {inside(*each) for each in seen}

    def depends_on(self, node: str) -> set[str]:
        """The nodes that must be settled before this one, one step away."""
        if node not in self._edges:
            found: set[str] = set()
            if block := self.configuration.blocks.get(node):
                module = ".".join(re.findall(r"module\.[^.]+", node.rsplit(".", 2)[0]))
                found = self._resolve(
                    module, [*references_in([block.expressions, block.repetition]), *block.depends_on], set()
                )
                while module:
                    call, module = self.configuration.modules[module].call, parent_module(module)
                    found |= self._resolve(module, [*references_in(call.repetition), *call.depends_on], set())
            self._edges[node] = found - {node}
        return self._edges[node]

    def named_by(self, module: str, references: Iterable[str]) -> set[str]:
        """The nodes that references in a module's code lead to."""
        return self._resolve(module, references, set())

    def reaches(self, node: str, target: str) -> bool:
        """Whether a node waits for the target, directly or through others."""
        seen: set[str] = set()
        pending = [node]
        while pending and target not in seen:
            fresh = self.depends_on(pending.pop()) - seen
            seen |= fresh
            pending += fresh
        return target in seen

    def _resolve(self, module: str, references: Iterable[str], seen: set[tuple[str, str]]) -> set[str]:
        names = {without_keys(each) for each in references}
        found: set[str] = set()
        for name in names:
            if (module, name) in seen:
                continue
            seen.add((module, name))
            first, second, third, *_ = *name.split("."), "", ""
            if first == "var" and module:
                argument = self.configuration.modules[module].call.expressions.get(second)
                found |= self._resolve(parent_module(module), references_in(argument), seen)
            elif first == "local" and self.locals:
                found |= self._resolve(module, self.locals(module, second), seen)
            elif first == "module" and (child := inside(module, f"module.{second}")) in self.configuration.modules:
                if third:
                    found |= self._resolve(
                        child, references_in(self.configuration.modules[child].outputs.get(third)), seen
                    )
                # The plan lists each prefix of a reference too; only a bare module means all of it.
                elif not any(each.startswith(f"{name}.") for each in names):
                    found |= {node for node in self.configuration.blocks if node.startswith(f"{child}.")}
            elif first not in ("var", "local", "each", "count", "path", "terraform", "self", "module"):
                found.add(inside(module, f"data.{second}.{third}" if first == "data" else f"{first}.{second}"))
        return found
