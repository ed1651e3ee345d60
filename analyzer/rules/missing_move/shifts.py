"""A list that feeds `count` loses, gains or reorders an item, so that instances take over each other's objects."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from analyzer.compare.model import Judged
from analyzer.model.names import without_keys
from analyzer.model.plan import Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.report import Location
from analyzer.model.text import NEW_LINE, Count, Part, Text, joined, say
from analyzer.model.values import Object, Path, at, has_gap, identity
from analyzer.rules.context import Context
from analyzer.rules.missing_move.renames import NAMES
from analyzer.rules.parts import Quote, address_like
from analyzer.source.downloads import is_in_download
from analyzer.source.moves import Move, home_by_code, home_by_plan, steps_of

if TYPE_CHECKING:
    from analyzer.source.code import Code

_INDEXED = regex(r"(.*)\[(\d+)\]")
_PLAIN_KEY = regex(r'[^"\\`$%\x00-\x1f]{1,120}')
_RESIZES: Final = ("create", "delete")
_MAX_BLOCKS: Final = 40
"""Each instance's finding repeats the snippet."""

_Family = tuple[str, str]
"""The address of a block with `count`, and the rest of the way to a resource if that block is a module call."""


def _families(address: str) -> Iterator[tuple[_Family, int]]:
    steps = steps_of(address)
    for position, step in enumerate(steps):
        if step[-2].isdigit() and (found := _INDEXED.fullmatch(step)):
            yield (".".join([*steps[:position], found[1]]), ".".join(steps[position + 1 :])), int(found[2])


class _Evidence(NamedTuple):
    members: dict[int, Resource]
    paths: list[Path]
    """What tells the members apart."""
    kept: dict[int, int]
    """The old and new index of each object that stays."""

    @property
    def affected(self) -> list[Resource]:
        return [self.members[each] for pair in self.kept.items() if pair[0] != pair[1] for each in pair]


class Shift:
    def __init__(self, context: Context, block: str, evidence: list[_Evidence]) -> None:
        self.plan, self.block = context.plan, block
        self.best = max(evidence, key=lambda each: (_is_name(each.paths), len(each.kept)))
        changing = (one for each in evidence for one in each.affected if one.action)
        self.affected = list({one.address: context.judged(one) for one in changing}.values())
        self._cures: dict[bool, tuple[Text, Text | None]] = {}

    def message(self) -> Text:
        resource = self.affected[0].resource
        shifted = [pair for pair in self.best.kept.items() if pair[0] != pair[1]]
        replaced = any(each.resource.action == "replace" for each in self.affected)
        return say(
            "The list behind `{block}` shifts: what is `{old}` becomes `{new}`. That {effect} {count} "
            "that the code keeps.",
            block=address_like(resource, self.block),
            old=address_like(resource, f"[{shifted[0][0]}]"),
            new=address_like(resource, f"[{shifted[0][1]}]"),
            effect=say("destroys and recreates") if replaced else say("rewrites"),
            count=Count(shifted, say("item")),
        )

    def location(self, code: "Code") -> Location | None:
        span = code.project.span(self.block)
        entry = code.project.entries(span).get("count") if span else None
        return code.project.location(span.file, entry.start) if span and entry else None

    def cure(self, code: "Code | None") -> tuple[Text, Text | None]:
        """The advice and its snippet, which all affected instances share."""
        if bool(code) not in self._cures:
            self._cures[bool(code)] = self._cure(code)
        return self._cures[bool(code)]

    def _cure(self, code: "Code | None") -> tuple[Text, Text | None]:
        module, resource = ".".join(steps_of(self.block)[:-1]), self.affected[0].resource
        if is_in_download(self.plan.configuration, module) or (code and code.project.call_behind(resource)):
            return say(
                "The `count` is in a downloaded module. Keep each item at its index, or use an argument that takes a "
                "map, or move the objects with `state mv` before the apply."
            ), None
        move = Move(f"{self.block}[0]", f'{self.block}["key"]')
        move = home_by_code(code, move) if code else home_by_plan(self.plan.configuration, move)
        items = _items(code, module, self.block) if code else []
        is_traced = len(items) == sum(each.after is not None for each in self.best.members.values())
        kept = list(self.best.kept.items())
        blocks = [
            say(
                'moved {{\n  from = {old:whole}\n  to   = {block:whole}["{key}"]\n}}',
                old=address_like(resource, move.relative(f"{self.block}[{old}]")),
                block=address_like(resource, move.relative(self.block)),
                key=self._key(new, items if is_traced else []),
            )
            for old, new in kept[:_MAX_BLOCKS]
        ]
        if kept[_MAX_BLOCKS:]:
            blocks.append(say("# and {count} more in the same way", count=Count(kept[_MAX_BLOCKS:])))
        advice = say(
            "Replace `count` with `for_each`, and add these blocks to {home}{keys}. Terraform refuses a move between "
            "two indices that both stay.",
            home=say("the code of `{home}`", home=address_like(resource, without_keys(move.home)))
            if move.home
            else say("the root module"),
            keys=say("") if is_traced else say(", with the keys that you give it"),
        )
        return advice, say("{blocks}", blocks=joined(blocks, NEW_LINE))

    def _key(self, index: int, items: list[str]) -> Part:
        member, path = self.best.members[index], self.best.paths[0]
        name = at(member.after, path) if _is_name(self.best.paths) else None
        key = items[index] if items[index:] else name
        if isinstance(key, str) and _PLAIN_KEY.fullmatch(key):
            return Quote(Judged(member, "real", []), path, key)
        return say("key of item {index}", index=Count(range(index)))


def _items(code: "Code", module: str, block: str) -> list[str]:
    """The strings in `count = length(...)`, if the source gives them."""
    found = code.evaluator.block(block, module)
    count = found[1].attributes.get("count") if found else None
    if found is None or count is None:
        return []
    lists = (each.children[0] for each in count.walk() if each.kind == "call" and each.value == "length")
    traced = next((found[0].evaluate(each, {}) for each in lists), None)
    items = traced.plain() if traced and traced.is_known else None
    if isinstance(items, list) and all(type(each) is str for each in items) and len(set(items)) == len(items):
        return items
    return []


def _is_name(paths: list[Path]) -> bool:
    return len(paths) == 1 and paths[0][0] in NAMES


def _telling_paths(edits: list[Judged], *, resized: bool) -> Iterator[list[Path]]:
    """The ways to tell members apart, best first. Without a change in length, only names show a shift."""
    real = [
        one
        for each in edits
        for one in each.differences
        if one.verdict == "real" and not one.incidental and type(one.before) is str and type(one.after) is str
    ]
    paths = {(one.document.path if one.document else one.path): one.forces_replacement for one in real}
    if name := next((each for each in paths if each[0] in NAMES and each[1:] in ((), (0, "name"))), None):
        yield [name]
    elif resized and paths:
        if forcing := [each for each, forces in paths.items() if forces]:
            yield forcing
        yield list(paths)


def _unique(sides: dict[int, Object | None], paths: list[Path]) -> dict[bytes, int]:
    values = {index: [at(side, each) for each in paths] for index, side in sides.items() if side}
    marks = {index: identity(own) for index, own in values.items() if not has_gap(own)}
    counts = Counter(marks.values())
    return {mark: index for index, mark in marks.items() if counts[mark] == 1}


def _evidence(members: dict[int, Resource], paths: list[Path]) -> _Evidence | None:
    before = _unique({index: each.before for index, each in members.items()}, paths)
    after = _unique({index: each.after for index, each in members.items()}, paths)
    kept = {old: after[mark] for mark, old in before.items() if mark in after}
    return _Evidence(members, paths, dict(sorted(kept.items()))) if any(a != b for a, b in kept.items()) else None


def _members(plan: Plan, kind: str) -> dict[_Family, dict[int, Resource]]:
    """Unchanged instances too: `for_each` gives them new addresses as well."""
    found: dict[_Family, dict[int, Resource]] = {}
    for each in (each for each in plan.of_kind(kind) if not each.deposed):
        for family, index in _families(each.address):
            found.setdefault(family, {})[index] = each
    return found


def _may_shift(judged: Judged, resized: set[str]) -> bool:
    resource = judged.resource
    return "[" in resource.address and (
        resource.kind in resized or any(each.path[0] in NAMES for each in judged.differences)
    )


def find_shifts(context: Context) -> Iterator[Shift]:
    if not context.plan.dialect.has_hcl:
        return
    resized = {each.resource.kind for each in context.changes if each.resource.action in _RESIZES}
    suspects = {each.resource.kind for each in context.changes if each.differences and _may_shift(each, resized)}
    families: dict[_Family, list[Judged]] = {}
    for each in context.changes:
        if each.resource.kind in suspects and not each.resource.deposed and each.resource.action != "read":
            for family, _ in _families(each.resource.address):
                families.setdefault(family, []).append(each)
    members: dict[str, dict[_Family, dict[int, Resource]]] = {}
    blocks: dict[str, list[_Evidence]] = {}
    for family, changes in families.items():
        if len(changes) < 2:
            continue
        kind = changes[0].resource.kind
        for paths in _telling_paths(changes, resized=any(each.resource.action in _RESIZES for each in changes)):
            if kind not in members:
                members[kind] = _members(context.plan, kind)
            if evidence := _evidence(members[kind][family], paths):
                blocks.setdefault(family[0], []).append(evidence)
                break
    yield from (Shift(context, block, evidence) for block, evidence in blocks.items())
