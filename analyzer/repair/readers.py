"""Other resources that take a value from the very attribute whose value an edit gives up."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from analyzer.compare.model import Difference
from analyzer.model.plan import Resource
from analyzer.model.values import Path, Value, at, is_blank, leaves, names_in, overlap, same
from analyzer.providers.naming import kind_of_type
from analyzer.rules.context import Context
from analyzer.source.project import split_address


class _Stored(NamedTuple):
    """The arguments that are computed from one block, and have no diff."""

    by_attribute: dict[Path, list[tuple[Resource, Value]]]
    by_text: dict[str, Resource]
    """For a reference such as `a.b[each.key].c`, the plan does not name the attribute."""


class Readers:
    def __init__(self, context: Context) -> None:
        self.plan, self.graph = context.plan, context.graph
        self._stored: dict[str, _Stored] = {}

    def that_would_change(self, resource: Resource, differences: Sequence[Difference]) -> Resource | None:
        """A reference gives the planned value. One that has stored it would get the live one after the edit."""
        stored = self._stored_from(resource.block)
        for each in differences:
            if type(each.after) is str and each.after in stored.by_text:
                return stored.by_text[each.after]
            names = names_in(each.path)
            for attribute in (one for one in stored.by_attribute if overlap(one, names)):
                for other, value in stored.by_attribute[attribute]:
                    if _would_change(value, each, takes_more=len(attribute) < len(names)):
                        return other
        return None

    def _stored_from(self, block: str) -> _Stored:
        if block not in self._stored:
            stored = self._stored[block] = _Stored({}, {})
            for other, value, attribute in self._arguments(block):
                if attribute:
                    stored.by_attribute.setdefault(attribute, []).append((other, value))
                else:
                    stored.by_text.update((leaf, other) for _, leaf in leaves(value) if type(leaf) is str and leaf)
        return self._stored[block]

    @cached_property
    def _dependents(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for block in self.plan.configuration.blocks:
            for each in self.graph.depends_on(block):
                found.setdefault(each, []).append(block)
        return found

    def _arguments(self, block: str) -> Iterator[tuple[Resource, Value, Path]]:
        for dependent in self._dependents.get(block, ()):
            kind, module = kind_of_type(dependent.split(".")[-2]), split_address(dependent)[0]
            others = [each for each in self.plan.of_kind(kind) if each.block == dependent and each.before]
            for name, expression in self.plan.configuration.blocks[dependent].expressions.items():
                references = self.graph.references_behind(module, expression)
                for attribute in _attributes(block, references):
                    settled = (each for each in others if same(at(each.before, (name,)), at(each.after, (name,))))
                    yield from ((each, at(each.after, (name,)), attribute) for each in settled)


def _attributes(block: str, references: set[str]) -> list[Path]:
    """The plan lists each prefix of a reference too."""
    own = sorted(each for each in references if f"{each}.".startswith(f"{block}."))
    whole = (each for each in own if not any(one.startswith(f"{each}.") for one in own))
    return [tuple(each.removeprefix(block).split(".")[1:]) for each in whole]


def _would_change(value: Value, difference: Difference, *, takes_more: bool) -> bool:
    """What holds neither side, such as a hash, was made from the planned one, unless it may take another part."""
    live, planned = difference.before, difference.after
    if _holds(value, planned) and not _holds(live, planned):
        return True
    return not takes_more and not _holds(value, live) and not difference.is_blank


def _holds(value: Value, part: Value) -> bool:
    if is_blank(part):
        return False
    if type(part) is str:
        return any(type(leaf) is str and part in leaf for _, leaf in leaves(value))
    return same(value, part) or any(same(leaf, part) for _, leaf in leaves(value))
