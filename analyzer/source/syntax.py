"""Parse HCL, JSON and JSON templates into small trees that keep their place in the file.

python-hcl2's trees stay inside this module. JSON goes through the same parser, because it is nearly HCL.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from msgspec import Struct

from analyzer.model.regex import regex
from analyzer.model.values import Value
from analyzer.source.files import STRING, SourceFile, UnreadableError

_JSON_PART = regex(r'\\.|"|\$\$\{|%%\{|[$%]\{|[\r\n\ufeff]')
_EXPRESSION_PART = regex(rf"{STRING}|[{{}}]")
_PREFIX: Final = "x="


class Node(Struct, eq=False):
    """An expression. `kind` is literal, template, text, tuple, object, name, attribute, index, splat, call, for,
    conditional or other. An object's children are its keys and values in turn."""

    kind: str
    file: SourceFile
    start: int
    end: int
    value: Value = None
    children: "list[Node]" = []
    is_json: bool = False
    """It is written in JSON, where no function can be called."""
    parentheses: tuple[int, int] | None = None

    @property
    def outer(self) -> tuple[int, int]:
        """Its start and end, with any parentheses around it."""
        return self.parentheses or (self.start, self.end)

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    def pairs(self) -> "Iterator[tuple[Node, Node]]":
        """The keys and values of an object. Anything else has none."""
        if self.kind == "object":
            yield from zip(self.children[::2], self.children[1::2], strict=True)

    def walk(self) -> "Iterator[Node]":
        yield self
        for child in self.children:
            yield from child.walk()


class Body(Struct, eq=False):
    """A block, or a whole file."""

    header: tuple[str, ...]
    file: SourceFile
    start: int
    end: int
    attributes: dict[str, Node] = {}
    blocks: "list[Body]" = []

    def named(self, name: str) -> "list[Body]":
        """The nested blocks of one type, `dynamic` ones included."""
        return [block for block in self.blocks if block.header[:1] == (name,) or block.header == ("dynamic", name)]

    def expressions(self) -> Iterator[Node]:
        yield from self.attributes.values()
        for block in self.blocks:
            yield from block.expressions()


def _tree(file: SourceFile, text: str) -> Any:
    import hcl2
    from lark.exceptions import LarkError

    try:
        return hcl2.parses_to_tree(text.replace("\ufeff", " ")).children[0]
    except (LarkError, RecursionError):
        raise UnreadableError(file.path) from None


def _parts(tree: Any) -> list[Any]:
    return [each for each in tree.children if hasattr(each, "data") and each.data != "new_line_or_comment"]


def parse_body(file: SourceFile, start: int, end: int) -> Body:
    # A comment or a heredoc on the last line needs its line end.
    return _Builder(file, start).body(_tree(file, f"{file.text[start:end]}\n"), (), start, end)


def parse_expression(file: SourceFile, start: int, end: int) -> Node:
    return _Builder(file, start - len(_PREFIX) - 1).only_value(_tree(file, f"{_PREFIX}({file.text[start:end]})"))


def _closing_brace(file: SourceFile, start: int, end: int) -> int:
    depth = 1
    for token in _EXPRESSION_PART.finditer(file.text, start, end):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.start()
    raise UnreadableError(file.path)


def interpolations(file: SourceFile, start: int, end: int) -> Iterator[Node]:
    """The expressions in a template: each `${...}`, and the collection of each `%{ for ... }`."""
    for opening in re.compile(r"(?<!\$)\$\{~?|(?<!%)%\{~?\s*for\s[\w\s,]*?\bin\s").finditer(file.text, start, end):
        close = _closing_brace(file, opening.end(), end)
        yield parse_expression(file, opening.end(), close - (file.text[close - 1] == "~"))


def without_interpolations(file: SourceFile, start: int, end: int) -> str:
    """A template's text with 0, which is good JSON in quotes or out of them, for each `${...}`."""
    parts, opening = [], re.compile(r"(?<!\$)\$\{")
    while found := opening.search(file.text, start, end):
        parts.append(file.text[start : found.start()])
        start = _closing_brace(file, found.end(), end) + 1
    return "0".join([*parts, file.text[start:end]])


def parse_json(file: SourceFile, start: int, end: int, *, template: bool) -> Node:
    """JSON, in which a template may have `${...}` inside or in place of a value. Offsets are kept exactly."""
    text, expressions = list(file.text[start:end]), []
    position, in_string = start, False
    while part := _JSON_PART.search(file.text, position, end):
        position, here = part.end(), part.start() - start
        if part[0] == '"':
            in_string = not in_string
        elif len(part[0]) == 1:
            text[here] = " "
        elif part[0].endswith("{") and not template:
            text[here : here + len(part[0])] = "_" * len(part[0])
        elif part[0] == "%{":
            raise UnreadableError(file.path)
        elif part[0] == "${":
            position = _closing_brace(file, position, end) + 1
            expressions.append(range(part.end(), position))
            if not in_string:
                text[here : here + 2], text[position - 1 - start] = " (", ")"
    builder = _Builder(file, start - len(_PREFIX), expressions, interpolate=template)
    return builder.only_value(_tree(file, _PREFIX + "".join(text)))


def _unescape(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False))
    except ValueError:
        return text


class _Builder:
    def __init__(
        self, file: SourceFile, offset: int, expressions: list[range] | None = None, *, interpolate: bool = True
    ) -> None:
        self.file, self.offset, self.interpolate = file, offset, interpolate
        self.expressions = expressions
        """For JSON, the stretches that are HCL all the same."""

    def body(self, tree: Any, header: tuple[str, ...], start: int, end: int) -> Body:
        body = Body(header, self.file, start, end)
        for part in _parts(tree):
            *names, last = _parts(part)
            labels = tuple(self.node("other", each).text.strip('"') for each in names)
            if part.data == "attribute":
                body.attributes[labels[0]] = self.expression(last)
            else:
                body.blocks.append(
                    self.body(last, labels, self.offset + part.meta.start_pos, self.offset + part.meta.end_pos)
                )
        return body

    def only_value(self, tree: Any) -> Node:
        if len(parts := _parts(tree)) != 1:
            raise UnreadableError(self.file.path)
        return self.expression(_parts(parts[0])[-1])

    def node(self, kind: str, tree: Any, value: Value = None, children: list[Node] | None = None) -> Node:
        start, end = self.offset + tree.meta.start_pos, self.offset + tree.meta.end_pos
        is_json = self.expressions is not None and not any(start in each for each in self.expressions)
        return Node(kind, self.file, start, end, value, children or [], is_json)

    def expression(self, tree: Any) -> Node:
        parts = _parts(tree)
        if tree.data in ("expr_term", "interpolation", "object_elem_key") and len(parts) == 1:
            inner = self.expression(parts[0])
            if tree.data == "expr_term" and len(tree.children) > 1:
                inner.parentheses = (self.offset + tree.meta.start_pos, self.offset + tree.meta.end_pos)
            return inner
        build = getattr(self, f"_{tree.data}", None)
        node: Node = build(tree, parts) if build else self.node("other", tree, None, [*map(self.expression, parts)])
        return node

    def _identifier(self, tree: Any, _: list[Any]) -> Node:
        return self.node("name", tree, str(tree.children[0]))

    _keyword = _identifier

    def _literal_value(self, tree: Any, _: list[Any]) -> Node:
        return self.node("literal", tree, {"true": True, "false": False}.get(str(tree.children[0])))

    def _int_lit(self, tree: Any, _: list[Any]) -> Node:
        return self.node("literal", tree, int(str(tree.children[0])[:100]))

    def _string(self, tree: Any, parts: list[Any]) -> Node:
        if not any(map(_parts, parts)):
            node = self.node("literal", tree)
            text = _unescape(node.text[1:-1])
            node.value = text.replace("$${", "${").replace("%%{", "%{") if self.interpolate else text
            return node
        pieces = []
        for part in parts:
            inner = _parts(part)
            pieces.append(
                self.expression(inner[0])
                if inner
                else self.node("literal", part, _unescape(str(part.children[0])).replace("$${", "${"))
            )
        return self.node("template", tree, None, pieces)

    def _heredoc_template(self, tree: Any, _: list[Any]) -> Node:
        node = self.node("text", tree)
        # The token takes the line end after its closing tag with it.
        node.end = node.start + len(node.text.rstrip())
        node.value = (node.start + node.text.index("\n") + 1, node.start + node.text.rindex("\n") + 1)
        return node

    _heredoc_template_trim = _heredoc_template

    def _tuple(self, tree: Any, parts: list[Any]) -> Node:
        return self.node("tuple", tree, None, [*map(self.expression, parts)])

    def _object(self, tree: Any, parts: list[Any]) -> Node:
        children = []
        for key, value in map(_parts, parts):
            name = self.expression(key)
            if name.kind == "name" and name.start == self.offset + key.meta.start_pos:
                name.kind = "literal"
            children += [name, self.expression(value)]
        return self.node("object", tree, None, children)

    def _function_call(self, tree: Any, parts: list[Any]) -> Node:
        name = "::".join(str(each.children[0]) for each in parts if each.data == "identifier")
        arguments = [self.expression(each) for part in parts if part.data == "arguments" for each in _parts(part)]
        node = self.node("call", tree, name, arguments)
        if arguments and "..." in self.file.text[arguments[-1].end : node.end]:
            node.value += "..."
        return node

    def _get_attr_expr_term(self, tree: Any, parts: list[Any]) -> Node:
        return self.node("attribute", tree, self.node("other", parts[1]).text[1:], [self.expression(parts[0])])

    def _index_expr_term(self, tree: Any, parts: list[Any]) -> Node:
        inner = _parts(parts[1])
        key = self.expression(inner[0]) if inner else self.node("literal", parts[1], int(parts[1].children[1][:100]))
        return self.node("index", tree, None, [self.expression(parts[0]), key])

    def _full_splat_expr_term(self, tree: Any, parts: list[Any]) -> Node:
        steps = [self.node("other", each).text[1:] if each.data == "get_attr" else None for each in _parts(parts[1])]
        return self.node("splat", tree, steps, [self.expression(parts[0])])

    _attr_splat_expr_term = _full_splat_expr_term

    def _conditional(self, tree: Any, parts: list[Any]) -> Node:
        return self.node("conditional", tree, None, [*map(self.expression, parts)])

    def _binary_op(self, tree: Any, parts: list[Any]) -> Node:
        operator, right = _parts(parts[1])
        return self.node("other", tree, str(operator.children[0]), [self.expression(parts[0]), self.expression(right)])

    def _for_tuple_expr(self, tree: Any, parts: list[Any]) -> Node:
        """The value is the names that it binds; the children are the collection, the result, and any condition."""
        *names, collection = _parts(parts[0])
        rest = [_parts(each)[0] if each.data == "for_cond" else each for each in parts[1:]]
        kind = "for" if tree.data == "for_tuple_expr" else "for-object"
        return self.node(
            kind, tree, [str(each.children[0]) for each in names], [*map(self.expression, [collection, *rest])]
        )

    _for_object_expr = _for_tuple_expr


def json_blocks(file: SourceFile) -> list[Body]:
    """The top-level blocks of a `.tf.json` file, or the one body of a `.tfvars.json` file."""
    root = parse_json(file, 0, len(file.text), template=False)
    if ".tfvars" in file.path.suffixes:
        return list(_json_bodies(root, root, (), 0))
    for node in root.walk():
        if node.kind == "literal" and isinstance(node.value, str) and "${" in node.value:
            # The expression's offsets are those of the decoded string, so only its line is known.
            inner = SourceFile(file.path, node.value, pinned_line=file.line_at(node.start))
            node.kind, node.children = "embedded", [Node("text", inner, 0, len(inner.text), (0, len(inner.text)))]
    labels = {"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "provider": 1}
    pairs = zip(root.children[::2], root.children[1::2], strict=False) if root.kind == "object" else ()
    return [body for key, value in pairs for body in _json_bodies(key, value, (key.value,), labels.get(key.value, 0))]


def _json_bodies(key: Node, node: Node, header: tuple[str, ...], labels: int) -> Iterator[Body]:
    if node.kind == "tuple":
        for each in node.children:
            yield from _json_bodies(key, each, header, labels)
    elif node.kind == "object":
        pairs = list(zip(node.children[::2], node.children[1::2], strict=True))
        if not labels:
            nested = [body for name, value in pairs for body in _json_bodies(name, value, (name.value,), 0)]
            yield Body(header, node.file, key.start, node.end, {name.value: value for name, value in pairs}, nested)
            return
        for name, value in pairs:
            yield from _json_bodies(name, value, (*header, name.value), labels - 1)
