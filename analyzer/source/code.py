"""What rules may ask of a project's source."""

import re
from collections.abc import Iterator

from analyzer.model.plan import Resource
from analyzer.model.report import Location
from analyzer.model.values import ABSENT, Path, at
from analyzer.providers import provider_of
from analyzer.source.arguments import Arguments
from analyzer.source.calls import Calls
from analyzer.source.documents import descend, literals_agree, planned_document
from analyzer.source.downloads import calls_to
from analyzer.source.edits import STALE, CannotFixError
from analyzer.source.evaluate import Evaluator, Scope
from analyzer.source.project import Project
from analyzer.source.syntax import Body, Node, interpolations
from analyzer.source.traced import Traced
from analyzer.source.unrepeat import Site, Unrepeater
from analyzer.source.users import Users

Functions = frozenset[str]


class Code:
    """Its methods raise UnreadableError for a file that cannot be parsed; see `Project.tolerating`."""

    def __init__(self, project: Project) -> None:
        self.project, self.evaluator = project, Evaluator(project)
        self.users, self.calls = Users(self), Calls(project)
        self.arguments = Arguments(self.evaluator, self.calls)
        self._unrepeater: tuple[list[Site], Unrepeater] | None = None
        self._mentions: dict[tuple[int, Functions], bool] = {}

    def at(self, node: Node | Body) -> Location:
        return self.project.location(node.file, node.start)

    def location(self, resource: Resource) -> Location | None:
        """The resource's block or, in a downloaded module, the user's call."""
        if generator := self.project.generator_of(resource):
            return generator
        if call := self.calls.behind(resource):
            return call.location
        span = self.project.span(self.project.call_behind(resource) or resource.address)
        return self.project.location(span.file, span.start) if span else None

    def attribute_line(self, resource: Resource, path: Path) -> Location | None:
        body, name = self.project.body(resource.address), str(path[0])
        place = body and (body.attributes.get(name) or next(iter(body.named(name)), None))
        return self.at(place) if place else None

    def attribute(self, resource: Resource, path: Path) -> Traced | None:
        """What the source gives for a path of a resource. In a downloaded module, the call's argument is preferred."""
        if not path or not self.project.call_behind(resource):
            return self._in_block(resource, path)
        if at(planned_document(resource, path), ("Statement",)) is ABSENT:
            return self.arguments.value(resource, path) or self._in_block(resource, path)
        own = self._in_block(resource, path)
        return own if own and isinstance(own.value, dict) else self.arguments.policy(resource, path) or own

    def _in_block(self, resource: Resource, path: Path) -> Traced | None:
        found = self.evaluator.block(resource.address, resource.module)
        if found is None:
            return None
        scope, body, bound = found
        steps = list(path)
        while steps and str(steps[0]) not in body.attributes:
            blocks = list(scope.blocks(body, str(steps.pop(0)), bound))
            # The plan sorts the members of a set its own way, so only a lone block can be told for certain.
            if len(blocks) != 1:
                return None
            body, bound = blocks[0]
            steps = steps[1:] if steps and isinstance(steps[0], int) else steps
        return (
            descend(scope.evaluate(body.attributes[str(steps[0])], bound), tuple(steps[1:]), keep_history=True)
            if steps
            else None
        )

    def policy(self, resource: Resource, path: Path) -> Traced:
        """A policy that is to be edited. Raises CannotFixError unless the source gives what the plan has."""
        document = self.attribute(resource, path)
        if document is None:
            raise CannotFixError(STALE)
        if not isinstance(document.value, dict):
            raise CannotFixError("the policy could not be traced in the source")
        if not literals_agree(document, planned_document(resource, path)):
            raise CannotFixError(STALE)
        return document

    def unrepeater(self, policies: list[Site]) -> Unrepeater:
        """All of a plan's repeats are traced together, since an edit is safe only if every use wants it."""
        if self._unrepeater is None or self._unrepeater[0] is not policies:
            self._unrepeater = policies, Unrepeater(self, policies)
        return self._unrepeater[1]

    def may_call(self, module: str, functions: Functions) -> bool:
        """Spares the parser where none of the functions is named in the module or those above it."""
        for scope in filter(None, map(self.evaluator.scope, ("", *calls_to(module)))):
            key = (id(scope.folder), functions)
            if key not in self._mentions:
                call = re.compile(rf"\b({'|'.join(functions)})\s*\(")
                self._mentions[key] = any(call.search(file.text) for file in scope.folder.files)
            if self._mentions[key]:
                return True
        return False

    def calls_behind(self, resource: Resource, name: str, functions: Functions) -> list[Node]:
        """The calls that an argument or a nested block is computed from, through locals and module arguments."""
        scope, body = self.evaluator.scope(resource.module), self.project.body(resource.address)
        if scope and body:
            return _calls_in(scope, body, name, functions)
        passed = self.arguments.expressions(resource, name)
        return [call for node in passed[1] for call in _calls(passed[0], node, functions, set())] if passed else []

    def calls_in_provider(self, resource: Resource, name: str, functions: Functions) -> list[Node]:
        root = self.evaluator.scope("")
        if root is None:
            return []
        providers = map(root.folder.parse, root.folder.spans(("provider", provider_of(resource.kind))))
        return [call for body in providers for call in _calls_in(root, body, name, functions)]


def _calls_in(scope: Scope, body: Body, name: str, functions: Functions) -> list[Node]:
    nodes = [node for block in body.named(name) for node in block.expressions()]
    if name in body.attributes:
        nodes.append(body.attributes[name])
    return [call for node in nodes for call in _calls(scope, node, functions, set())]


def _calls(scope: Scope, start: Node, functions: Functions, seen: set[tuple[str, str]]) -> Iterator[Node]:
    for node in start.walk():
        if node.kind == "call" and node.value in functions:
            yield node
        elif node.kind == "text":
            for inner in interpolations(node.file, *node.value):
                yield from _calls(scope, inner, functions, seen)
        elif (
            node.kind == "attribute"
            and node.children[0].text in ("local", "var")
            and (scope.module, node.text) not in seen
        ):
            seen.add((scope.module, node.text))
            if node.children[0].text == "local":
                if local := scope.folder.local(node.value):
                    yield from _calls(scope, local, functions, seen)
            elif (call := scope.call()) and node.value in call[1].attributes:
                yield from _calls(call[0], call[1].attributes[node.value], functions, seen)
