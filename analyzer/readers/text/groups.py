"""Collect both sides of a list or an object, member by member."""

from typing import Final

from analyzer.model.values import ABSENT, OTHERS, UNKNOWN, Object, Value, identity, not_shown, same

_MAX_RUN: Final = 200
"""A hidden run keeps its length, so that later members keep their indices. Beyond this it is not worth the memory."""


class Items:
    """Both sides of a list or a set."""

    __slots__ = ("after", "before")

    def __init__(self) -> None:
        self.before: list[Value] = []
        self.after: list[Value] = []

    def add(self, _name: Value, before: Value, after: Value) -> None:
        if before is not ABSENT:
            self.before.append(before)
        if after is not ABSENT:
            self.after.append(after)

    def hide(self, gap: Value, count: int) -> None:
        run = [gap] * min(count, _MAX_RUN)
        self.before += run
        self.after += run


class Entries:
    """Both sides of a block, an object or a map."""

    __slots__ = ("after", "before", "changed_blocks", "is_block")

    def __init__(self, is_block: bool) -> None:
        self.before: Object = {}
        self.after: Object = {}
        self.is_block = is_block
        self.changed_blocks: dict[str, tuple[set[bytes], set[bytes]]] = {}
        """The blocks that go and those that come, by name."""

    def add(self, name: Value, before: Value, after: Value) -> None:
        """An attribute of a block is null where it is not set; a key of a map is not there."""
        if before is not ABSENT or self.is_block:
            self.before[name] = None if before is ABSENT else before
        if after is not ABSENT or self.is_block:
            self.after[name] = None if after is ABSENT else after

    def hide(self, gap: Value, _count: int) -> None:
        if OTHERS not in self.before:
            self.before[OTHERS] = self.after[OTHERS] = gap

    def next_index(self, name: str, *, removed: bool) -> int:
        earlier = (self.before if removed else self.after).get(name)
        return len(earlier) if type(earlier) is list else 0

    def add_unknown_blocks(self, name: str) -> None:
        self.before.setdefault(name, [])
        self.after[name] = UNKNOWN

    def add_block(self, name: str, step: str | int, before: Value, after: Value) -> None:
        for side, value in ((self.before, before), (self.after, after)):
            blocks = side.setdefault(name, {} if type(step) is str else [])
            if value is not ABSENT and type(blocks) is list:
                blocks.append(value)
            elif value is not ABSENT and type(blocks) is dict:
                blocks[str(step)] = value
        if before is ABSENT or after is ABSENT:
            gone, new = self.changed_blocks.setdefault(name, (set(), set()))
            (new if before is ABSENT else gone).add(identity(after if before is ABSENT else before))

    def settle_blocks(self) -> bool:
        """Whether a block goes and comes back as it was. Then it differs in something that is not shown."""
        twins = [name for name, (gone, new) in self.changed_blocks.items() if gone & new]
        for name in twins:
            if same(self.before[name], self.after[name]):
                self.before[name], self.after[name] = not_shown(), not_shown()
        return bool(twins)
