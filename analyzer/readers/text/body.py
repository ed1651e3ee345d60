"""Read both sides of a resource from the lines between its braces.

Brackets and signs decide, not indentation, which pastes lose. Whatever cannot be read becomes a gap, never a guess.
"""

from typing import Final

from analyzer.errors import PlandiffError
from analyzer.model.regex import regex
from analyzer.model.values import (
    ABSENT,
    MAX_DEPTH,
    OTHERS,
    TOO_DEEP,
    UNKNOWN,
    Gap,
    Path,
    Value,
    not_shown,
    same,
    stand_in,
    to_json,
    withheld,
)
from analyzer.readers.text.groups import Entries, Items
from analyzer.readers.text.headers import HEADER, OPENING
from analyzer.readers.text.heredoc import read_heredoc
from analyzer.readers.text.lines import Line, Sides, signed, split
from analyzer.readers.text.literals import LITERAL, MASKED, QUOTED, literal, unquoted

Read = tuple[Value, Value, str]
"""Both sides of a value, and what is left of the line on which it ends."""

_NAME = regex(r"[\w-]+")
_LEAD = regex(r"\s*+(?:[-+~!]~?\s++)?")
_BLOCK = regex(rf"([A-Za-z_][\w-]*+)\s*+(?:({QUOTED})\s*+)?(\{{.*|\(known after apply\).*)")
_HIDDEN = regex(r"#\s*\((\d{1,9}) unchanged (attribute|element|block)s? hidden\)")
_OWN_REMARK = regex(r"#\s*(?:Warning: this |display in UI output|after applying this|so its contents will not)")
_END = regex(
    r"```|~~~|Plan: \d|Changes to Outputs:|[\u2500\u2577]|-{8}|</|(?:Error|Warning|Note): |Unless you have made"
)
_ARROW = regex(r"\s*+(?:# forces replacement\s*+)?->\s*+")
_CLEAN_TAIL = regex(r"[\s,`]*+(?:#.*|//.*)?")
_OPENER = regex(r"(\{|\[|jsonencode\(|<<[-~]?EOT)\s*+(.*)")
_CLOSERS: Final = {"{": "}", "[": "]", "jsonencode(": ")"}
_SINGLE_BLOCKS: Final = ("timeouts",)


class Body:
    """Reads one resource or output, and notes what its text leaves in doubt."""

    def __init__(self, lines: list[str], position: int) -> None:
        self.lines, self.position = lines, position
        self.forcing: list[Path] = []
        self.sensitive: list[Path] = []
        self.respaced: list[Path] = []
        self.trimmed: list[Path] = []
        self.is_cut = False
        """Lines are missing or cannot be read."""
        self.is_masked = False
        """A changing value has been blotted out, so two that read alike may differ."""
        self.hides_a_change = False
        """Something is marked as changing, and reads the same on both sides."""
        self.marks_only = False
        self._is_changing = True
        """False within an attribute that is only shown, such as `tags`, which takes no part in any comparison."""
        self._open: list[str] = []
        self._document: Path | None = None
        self._serial = 0

    def resource(self, rest: str, *, one_sided: bool) -> Sides:
        """`rest` is the opening line from its brace on."""
        before, after, _ = self._block(rest or "{", (), one_sided)
        return before, after

    def output(self) -> tuple[str | None, str, Value, Value] | None:
        """The sign, name and sides of the output that starts here, if one does."""
        line = split(self.lines[self.position])
        if not (line.key and _NAME.fullmatch(line.key)):
            return None
        self.position += 1
        return line.sign, line.key, *self._entry(line.sign, line.rest, (line.key,), False)

    def _gap(self) -> Value:
        if self._document is None:
            return not_shown()
        self._serial += 1
        return stand_in(self._serial)

    def _entry(self, sign: str | None, text: str, path: Path, one_sided: bool) -> Sides:
        """What follows a key, or a member of a list."""
        one_sided = one_sided or sign == "+" or sign == "-"
        before, after, tail = self._value(text, path, one_sided, sign)
        arrow = _ARROW.match(tail) if "->" in tail else None
        if arrow:
            self._note(tail[: arrow.end()], path)
            _, after, tail = self._value(tail[arrow.end() :], path, True, "+")
        if tail and tail != ",":
            self._note(tail, path)
        if sides := signed(sign, before, after, has_arrow=arrow is not None):
            return sides
        if after is UNKNOWN:
            return None, after
        if path in self.sensitive[-1:] and type(after) is Gap:
            return before, withheld()
        self.hides_a_change = True
        return self._gap(), self._gap()

    def _note(self, tail: str, path: Path) -> None:
        if "replacement" in tail:
            self.forcing.append(self._document or path)
        elif not _CLEAN_TAIL.fullmatch(tail) and not _ARROW.fullmatch(tail):
            self.is_cut = True

    def _value(self, text: str, path: Path, one_sided: bool, sign: str | None) -> Read:
        if text in ("{", "["):
            return self._members(text, "", path, one_sided)
        if found := LITERAL.match(text):
            value = literal(found)
            if type(value) is str:
                self.is_masked = self.is_masked or bool(self._is_changing and MASKED.search(value))
            elif type(value) is Gap and value is not UNKNOWN:
                self.sensitive.append(self._document or path)
            return value, value, text[found.end() :]
        if found := _OPENER.match(text):
            opener, rest = found.groups()
            if opener[0] == "<":
                return self._heredoc(rest, path, sign)
            if opener[0] == "j":
                return self._json(rest, path, one_sided)
            return self._members(opener, rest, path, one_sided)
        self.is_cut = True
        gap = self._gap()
        return gap, gap, text[text.rfind(" -> ") :] if " -> " in text else ""

    def _heredoc(self, rest: str, path: Path, sign: str | None) -> Read:
        self._note(rest, path)
        changes = sign in ("~", "!")
        text = read_heredoc(self.lines, self.position, _column(self.lines[self.position - 1]), has_signs=changes)
        self.position = text.end
        self.trimmed.append(self._document or path)
        self.is_cut = self.is_cut or text.is_doubtful
        self.is_masked = self.is_masked or bool(self._is_changing and MASKED.search(text.before + text.after))
        if changes and text.before == text.after and not _ARROW.match(text.tail):
            self.respaced.append(path)
            self.hides_a_change = True
            return text.before, f"{text.after}\n", text.tail
        return text.before, text.after, text.tail

    def _json(self, rest: str, path: Path, one_sided: bool) -> Read:
        """Terraform shows the value that a string holds. The model has the string."""
        outer, self._document = self._document, self._document or path
        if rest[:1] in ("{", "["):
            old, new, tail = self._value(rest, path, one_sided, None)
            if arrow := _ARROW.match(tail):
                _, new, tail = self._value(tail[arrow.end() :], path, True, "+")
            rest = tail = tail.removeprefix(")") if tail.strip() else self._closing_parenthesis()
        else:
            olds, news, tail = self._members("jsonencode(", rest, path, one_sided)
            old, new = (side[0] if side else ABSENT for side in (olds, news))
        self._document = outer
        if not all(side is ABSENT or type(side) in (dict, list) for side in (old, new)):
            self.is_cut = True
            old, new = ({OTHERS: stand_in(0)},) * 2
        before, after = (None if side is ABSENT else to_json(side).decode() for side in (old, new))
        if "# whitespace changes" in rest and before and before == after:
            self.respaced.append(path)
            return before, f"{before}\n", tail
        return before, after, tail

    def _closing_parenthesis(self) -> str:
        line = self.lines[self.position].strip() if self.position < len(self.lines) else ""
        if not line.startswith(")"):
            self.is_cut = True
            return ""
        self.position += 1
        return line[1:]

    def _block(self, rest: str, path: Path, one_sided: bool) -> Read:
        return self._members("{", rest[1:].lstrip(), path, one_sided, is_block=True)

    def _members(self, opener: str, rest: str, path: Path, one_sided: bool, *, is_block: bool = False) -> Read:
        if len(self._open) > MAX_DEPTH:
            raise PlandiffError(TOO_DEEP)
        closer = _CLOSERS[opener]
        group = Entries(is_block) if opener == "{" else Items()
        if rest:
            if rest[0] == closer:
                return group.before, group.after, rest[1:]
            if closer in rest and not _CLEAN_TAIL.fullmatch(rest):
                self._leave_out(group)
                return group.before, group.after, rest.rpartition(closer)[2]
            self._note(rest, path)
        self._open.append(closer)
        tail = self._fill(group, closer, path, one_sided)
        self._open.pop()
        if tail is None:
            self._leave_out(group)
        if type(group) is Entries and group.changed_blocks and group.settle_blocks():
            self.hides_a_change = True
        return group.before, group.after, tail or ""

    def _leave_out(self, group: Entries | Items) -> None:
        self.is_cut = True
        group.hide(self._gap(), 1)

    def _fill(self, group: Entries | Items, closer: str, path: Path, one_sided: bool) -> str | None:
        """Read members up to the closing bracket, and return the rest of its line. None if it never comes."""
        lines, opening, after_a_cut = self.lines, self.lines[self.position - 1], False
        is_list, end = type(group) is Items, len(lines)
        while self.position < end:
            text = lines[self.position]
            line = split(text)
            if line.sides and (line.key is None) is is_list and not after_a_cut:
                self.position += 1
                before, after = line.sides
                group.add(line.key, before, after)
                continue
            if line.has_odd_key and self._document is None:
                line = Line(line.sign, None, "...")
            key, rest = line.key, line.rest
            if after_a_cut and path and (key or rest) and _lies_outside(text, opening, closes=rest[:1] == closer):
                return None
            self.position += 1
            if not path:
                self._is_changing = bool(line.sign or key is None or "->" in rest)
            if key is not None and not is_list:
                before, after = self._entry(line.sign, rest, (*path, key), one_sided)
                group.add(key, before, after)
                # The entries that are not shown may take its place.
                self.hides_a_change |= key == OTHERS
            elif key is None and rest[:1] == closer:
                return rest[1:]
            elif key is None and not rest:
                continue
            elif rest[:1] == "#" and (hidden := _HIDDEN.match(rest)):
                # What Terraform hides in an object that only one side has are its empty strings.
                if not (one_sided and hidden[2] != "element" and self._document is None):
                    group.hide(self._gap(), int(hidden[1]))
            elif self._ends_here(text, line):
                self.position -= 1
                return None
            elif key is not None or not self._other_member(group, line.sign, rest, path, one_sided):
                self._leave_out(group)
                after_a_cut = True
        return None

    def _ends_here(self, text: str, line: Line) -> bool:
        """Whether a line belongs to something around this value, whose closing bracket was then lost."""
        if line.key is not None or line.rest[0] in '"{[':
            return line.key is not None and "}" in self._open
        if line.rest[0] in "}])":
            return line.rest[0] in self._open
        # A provider may have a block called `resource` or `data`, but none with two labels.
        return bool(OPENING.match(text) or HEADER.match(text) or _END.match(text.lstrip()))

    def _other_member(self, group: Entries | Items, sign: str | None, rest: str, path: Path, one_sided: bool) -> bool:
        """A member of a list, a nested block or a remark. False if it is none of those."""
        if rest[0] == "#":
            return self._remark(group, rest, path)
        if isinstance(group, Items):
            if not (sign or _OPENER.match(rest) or LITERAL.match(rest)):
                return False
            own = path if self._open[-1] == ")" else (*path, len(group.before if sign == "-" else group.after))
            group.add(None, *self._entry(sign, rest, own, one_sided))
            return True
        if not (found := _BLOCK.match(rest)):
            return False
        self._nested_block(group, sign, found[1], found[2], found[3], path, one_sided)
        return True

    def _remark(self, group: Entries | Items, text: str, path: Path) -> bool:
        if "At least one attribute in this block is" in text and isinstance(group, Entries):
            self.sensitive.append(path)
            group.add(OTHERS, withheld(), withheld())
            return True
        self.marks_only = self.marks_only or "The value is unchanged" in text
        return bool(_OWN_REMARK.match(text))

    def _nested_block(
        self, group: Entries, sign: str | None, name: str, label: str | None, rest: str, path: Path, one_sided: bool
    ) -> None:
        if rest[0] == "(":
            self._note(rest.partition(")")[2], (*path, name))
            group.add_unknown_blocks(name)
            return
        step = unquoted(label) if label else group.next_index(name, removed=sign == "-")
        own = (*path, name) if name in _SINGLE_BLOCKS else (*path, name, step)
        before, after, tail = self._block(rest, own, one_sided or sign in ("+", "-"))
        if arrow := _ARROW.match(tail):
            after, tail = UNKNOWN if "known after" in tail else ABSENT, tail[arrow.end() :].partition("#")[2]
        if "replacement" in tail:
            self.forcing.append(own)
        if sign in ("~", "!") and same(before, after):
            self.hides_a_change = True
            before, after = not_shown(), not_shown()
        before, after = ABSENT if sign == "+" else before, ABSENT if sign == "-" else after
        if name in _SINGLE_BLOCKS:
            group.add(name, before, after)
        else:
            group.add_block(name, step, before, after)


def _column(line: str) -> int:
    """Where a line's key or value starts."""
    return len(line) - len(_LEAD.sub("", line, 1))


def _lies_outside(line: str, opening: str, *, closes: bool) -> bool:
    """Where lines were cut out, closing brackets went with them. Indentation tells, if there is any."""
    own, outer = _column(line), _column(opening)
    return outer > 2 and line.strip(" .") != "" and (own < outer - 1 if closes else own <= outer and "#" not in line)
