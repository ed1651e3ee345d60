"""The line of the user's own code that stands for a resource in a downloaded module."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Final, NamedTuple

from msgspec.structs import replace

from analyzer.compare.model import Judged
from analyzer.model.graph import parent_module
from analyzer.model.names import COPIES
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.report import Location
from analyzer.model.values import Path, Value, at, leaves, names_in, overlap
from analyzer.source.downloads import UNIT_CALL
from analyzer.source.files import SourceFile
from analyzer.source.inputs import Inputs, texts_behind
from analyzer.source.project import Project

_META: Final = ("source", "version", "providers", "count", "for_each", "depends_on")
_SWITCH: Final = ("true", "false")
_WORD = regex(r"[\w*]+(?:\.[\w*]+)*")
_MAX_PATHS: Final = 8
_TELLING_LENGTH: Final = 4
"""A shorter word turns up by chance."""


class _Changed(NamedTuple):
    path: Path
    before: Value
    after: Value


class _Argument(NamedTuple):
    file: SourceFile
    start: int
    text: str


def _changed(judged: Judged, path: Path) -> Iterator[_Changed]:
    """What differs, with what makes the change first."""
    resource = judged.resource
    deciding = [each for each in judged.differences if not each.incidental and overlap(each.path, path)]
    if not path and judged.verdict != "noise":
        deciding = [each for each in deciding if each.verdict != "noise"]
    for each in sorted(deciding, key=lambda each: (not each.forces_replacement, each.verdict != "real")):
        yield _Changed(each.path, each.before, each.after)
    if not deciding:
        paths = [path] if path else [each.path for each in judged.policies]
        for own in paths:
            yield _Changed(own, at(resource.before, own), at(resource.after, own))


def _words(value: Value) -> set[str]:
    texts = (str(each) for path, leaf in leaves(value) for each in (*path[-1:], leaf) if type(each) is not bool)
    return {word for text in texts for word in _WORD.findall(text)}


def _stems(name: str) -> set[str]:
    return {each.removesuffix("ies").rstrip("sy") for each in name.lower().split("_")}


class _Call:
    """One `module` block or Terragrunt unit. All instances of all resources under it share what is worked out."""

    def __init__(self, project: Project, address: str, location: Location, arguments: dict[str, _Argument]) -> None:
        self.project, self.address, self.location, self.arguments = project, address, location, arguments
        self._inputs: dict[tuple[str, str], Inputs] = {}

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        if not self.address:
            return {
                name: _words(self.project.plan.variables.get(name, each.text)) for name, each in self.arguments.items()
            }
        module = parent_module(self.address)
        return {
            name: _words(texts_behind(self.project, module, each.text, set())) for name, each in self.arguments.items()
        }

    def traced(self, block: str, name: str) -> Inputs:
        key = (block, name)
        if key not in self._inputs:
            self._inputs[key] = Inputs(self.project, self.address, *key)
        return self._inputs[key]

    def carrier(self, resource: Resource, changed: _Changed) -> str | None:
        """The argument that carries a value, if one stands out."""
        first, *deeper = names_in(changed.path)
        inputs = self.traced(resource.block, COPIES.get(first, first))
        traced = inputs.arguments & self.arguments.keys()
        candidates = traced if inputs.is_complete else self.arguments.keys()
        if type(changed.after) is not bool:
            # A switch such as `create_policy` decides whether there is a value, not which.
            candidates = {each for each in candidates if self.arguments[each].text not in _SWITCH}
        if len(candidates) <= 1 and candidates <= traced:
            return next(iter(candidates), None)
        fresh = {each for each in _words(changed.after) - _words(changed.before) if len(each) >= _TELLING_LENGTH}
        own, whole = _stems(first), _stems("_".join((first, *deeper)))
        is_edit, scores = resource.before is not None and resource.after is not None, {}
        for name in candidates:
            words, stems = self._words[name], _stems(name)
            is_namesake, has_value = own <= stems, bool(fresh & words)
            # All of a new or deleted object differs, so one sign alone would be there by chance.
            if name in traced or is_namesake + has_value >= (1 if is_edit else 2):
                signs = (name in traced) + is_namesake + has_value + any(each in words for each in deeper)
                scores[name] = (signs, len(fresh & words), len(whole & stems))
        best = max(scores.values(), default=None)
        winners = [name for name, score in scores.items() if score == best]
        return winners[0] if len(winners) == 1 else None

    def maker(self, resource: Resource) -> str | None:
        """The argument that has one entry for each instance of a block."""
        name = resource.block.rpartition(".")[2]
        if name in self.arguments and name in self.traced(resource.block, "count").arguments:
            return name
        if not resource.address.endswith('"]'):
            return None
        traced = self.traced(resource.block, "for_each").arguments & self.arguments.keys()
        collections = [each for each in traced if self.arguments[each].text not in _SWITCH]
        return collections[0] if len(collections) == 1 else None

    def line_of(self, argument: str) -> Location:
        file, start, _ = self.arguments[argument]
        return replace(self.project.location(file, start), role=argument)


class Calls:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._calls: dict[str, _Call | None] = {}

    def behind(self, resource: Resource) -> _Call | None:
        address = self.project.call_behind(resource)
        if address and address not in self._calls:
            self._calls[address] = self._read(address)
        return self._calls[address] if address else None

    def _read(self, address: str) -> _Call | None:
        project = self.project
        if address == UNIT_CALL and project.unit:
            nodes = {name: each.node for name, each in project.unit.inputs.items()}
            inputs = {name: _Argument(node.file, node.start, node.text) for name, node in nodes.items()}
            return _Call(project, "", project.location(*project.unit.place), inputs)
        span = project.span(address)
        if span is None:
            return None
        arguments = {
            name: _Argument(span.file, *each) for name, each in project.entries(span).items() if name not in _META
        }
        return _Call(project, address, project.location(span.file, span.start), arguments)

    def inputs(self, resource: Resource, name: str) -> Inputs | None:
        """The module's variables that an attribute is computed from, whether or not the call sets them."""
        call = self.behind(resource)
        return call.traced(resource.block, COPIES.get(name, name)) if call else None

    def given(self, resource: Resource) -> list[str]:
        """The arguments of the user's call."""
        call = self.behind(resource)
        return list(call.arguments) if call else []

    def candidates(self, resource: Resource, name: str) -> list[str]:
        """The arguments that may feed an attribute: all of them, where its trail breaks off."""
        inputs = self.inputs(resource, name)
        return [
            each for each in self.given(resource) if inputs and (each in inputs.arguments or not inputs.is_complete)
        ]

    def feeds(self, resource: Resource, argument: str, block: str, name: str) -> bool:
        """Whether an argument of the call above a resource is seen to reach an entry of some block under that call."""
        call = self.behind(resource)
        return call is not None and argument in call.traced(block, name).arguments

    def location(self, judged: Judged, path: Path = ()) -> Location | None:
        """The argument behind a path, or else behind the change; or the call. None for the user's own resources."""
        resource = judged.resource
        if generator := self.project.generator_of(resource):
            return generator
        call = self.behind(resource)
        if call is None:
            return None
        carriers = (call.carrier(resource, each) for each in islice(_changed(judged, path), _MAX_PATHS))
        argument = next(filter(None, carriers), None)
        if argument is None and resource.action in ("create", "delete"):
            argument = call.maker(resource)
        return call.line_of(argument) if argument else call.location
