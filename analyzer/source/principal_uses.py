"""The uses of a list that cannot notice a repeat: as the principals of a policy, or in a test for emptiness."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Final

from analyzer.model.regex import regex
from analyzer.source.files import SourceFile, is_override
from analyzer.source.syntax import Body, Node

if TYPE_CHECKING:
    from analyzer.source.project import Folder, Project

_KINDS: Final = ("AWS", "Service", "Federated", "CanonicalUser")
_KEEPS_MEMBERS: Final = ("concat", "distinct", "toset", "tolist", "sort", "compact", "flatten")
_TESTS_PRESENCE = regex(r"length\([\w.-]+\)(?:>|[=!]=)0|[\w.-]+[=!]=null")


class PrincipalUses:
    def __init__(self, project: "Project") -> None:
        self.project = project
        self._names: dict[tuple[str, str], bool] = {}

    def is_one(self, file: SourceFile, offset: int) -> bool:
        """Whether the name that is mentioned here is such a use, in every call of its module."""
        folder = self.project.folder_of(file)
        modules = ("", *self.project.plan.configuration.modules)
        callers = [each for each in modules if self.project.folder(each) is folder]
        return bool(folder and callers) and self._at(callers[0], file, offset)

    def are_all(self, module: str, name: str) -> bool:
        """Whether a local or a variable has no other kind of use. It is false for a module that is not on disk."""
        if (module, name) not in self._names:
            self._names[module, name] = False  # Ends a cycle.
            if (folder := self.project.folder(module)) and folder.files and not self.project.is_absent:
                self._names[module, name] = all(self._at(module, *each) for each in _mentions(folder, name))
        return self._names[module, name]

    def _at(self, module: str, file: SourceFile, offset: int) -> bool:
        folder, span = self.project.folder(module), file.span_at(offset)
        if folder is None or span is None or is_override(file.path):
            return False
        block = folder.parse(span)
        body, name, nodes = _way_to(block, offset)
        if len(nodes) < 2 or nodes[-1].text not in ("var", "local"):
            return False
        call = f"{module}.module.{block.header[-1]}".lstrip(".")
        # What a local, an output or a module of the user's is given may be taken apart again.
        is_final = block.header[0] in ("resource", "data") or (
            block.header[0] == "module" and self.project.download_call(call) == call
        )
        inner, *outer = reversed(nodes[:-1])
        if any(_TESTS_PRESENCE.fullmatch("".join(each.text.split())) for each in outer[:2]):
            return True
        for node, holder in zip(outer, [*outer[1:], None], strict=False):
            if node.kind == "object":
                keys = [each.value for each in node.children[::2]]
                return is_final and holds_principals(_key_of(holder, node), _key_of(node, inner), keys)
            if not _passes_on(node, inner):
                return False
            inner = node
        if block.header[0] == "locals":
            return self.are_all(module, f"local.{name}")
        if block.header[0] == "module":
            return self.are_all(call, f"var.{name}")
        return is_final and body is not block and holds_principals(body.header[-1], name, body.attributes)


def holds_principals(above: object, key: object, beside: Collection[object]) -> bool:
    """Whether a key is that of principals, in the form of a policy or of a policy document's `principals` block."""
    return "type" in beside if key == "identifiers" else key in _KINDS and above in ("Principal", "NotPrincipal")


def _key_of(holder: Node | None, member: Node) -> object:
    pairs = holder.pairs() if holder else ()
    return next((key.value for key, value in pairs if value is member), None)


def _passes_on(node: Node, inner: Node) -> bool:
    """Whether a repeat in the inner list is no more than a repeat in the result."""
    if node.kind == "call":
        return node.value in _KEEPS_MEMBERS
    if node.kind == "for":
        return inner is node.children[0] and len(node.value) == 1
    return node.kind == "conditional" and inner is not node.children[0]


def _mentions(folder: "Folder", name: str) -> list[tuple[SourceFile, int]]:
    space, own = name.split(".")
    pattern = re.compile(rf"\b{space}\s*\.\s*{re.escape(own)}(?![\w-])")
    return [(file, each.start()) for file in folder.files for each in pattern.finditer(file.text)]


def _way_to(body: Body, offset: int) -> tuple[Body, str, list[Node]]:
    """The innermost block and the argument that hold an offset, and the expressions around it, outermost first."""
    for block in body.blocks:
        if block.start <= offset < block.end:
            return _way_to(block, offset)
    for name, node in body.attributes.items():
        if nodes := [each for each in node.walk() if each.start <= offset < each.end]:
            return body, name, nodes
    return body, "", []
