"""Pair the deletes and creates that are one object, and find the fewest `moved` blocks for them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Final, NamedTuple

from analyzer.compare.judge import Judge
from analyzer.compare.model import Judged
from analyzer.model.names import without_keys, without_last_key
from analyzer.model.plan import Plan, Resource
from analyzer.model.values import Value, has_gap, identity, is_blank
from analyzer.rules.context import Context
from analyzer.source.moves import Move, steps_of

NAMES: Final = (
    *("bucket", "identifier", "cluster_identifier", "cluster_id", "replication_group_id", "function_name"),
    *("domain_name", "family", "dataset_id", "secret_id", "account_id", "name", "metadata"),
)
_MAX_CANDIDATES: Final = 20


class Rename(NamedTuple):
    old: Judged
    new: Judged
    move: Move
    """It may serve other pairs too: all instances of a block, or all of a module."""
    named: bool
    """Some pair that the move serves has a name in common, and not only settings."""


def _name(resource: Resource) -> Value:
    """What tells the real object from others of its type, or all of its settings if it has no name."""
    name = next((value for key in NAMES if (value := resource.get(key))), None)
    if isinstance(name, (list, dict)):
        block = name[0] if isinstance(name, list) else name
        name = [block.get("namespace") or "default", block.get("name")] if isinstance(block, dict) else None
    return None if has_gap(name) else name


def _pairs(context: Context) -> Iterator[tuple[Judged, Judged]]:
    deleted: dict[bytes, list[Judged]] = {}
    for each in context.changes:
        if each.resource.action == "delete" and not each.resource.deposed:
            deleted.setdefault(identity([each.resource.type, _name(each.resource)]), []).append(each)
    if not deleted:
        return
    judge = Judge(context.plan)
    for new in context.changes:
        if new.resource.action != "create":
            continue
        name = _name(new.resource)
        candidates = deleted.get(identity([new.resource.type, name]), [])
        twins = [
            old
            for old in candidates[:_MAX_CANDIDATES]
            if any(
                _same_settings(judge, each, new.resource, named=name is not None)
                for each in _live_and_saved(context, old.resource)
            )
        ]
        if len(twins) == 1:
            candidates.remove(twins[0])
            yield twins[0], new


def _live_and_saved(context: Context, old: Resource) -> list[Resource]:
    """An edit by hand does not make it another object."""
    drift = context.drift.get(old.address)
    return [old, drift.resource] if drift else [old]


def _same_settings(judge: Judge, old: Resource, new: Resource, *, named: bool) -> bool:
    before = (old.before if old.last_inputs is None else old.last_inputs) or {}
    wanted = {key: value for key, value in (new.after or {}).items() if not has_gap(value) and not is_blank(value)}
    changed = {
        each.path[0]
        for each in judge.differences(new, {key: before.get(key) for key in wanted}, wanted)
        if each.verdict == "real"
    }
    if named:
        # A name is unique only within its parent, which another string attribute names.
        return not any(
            type(wanted[str(key)]) is str and key != "description" and not str(key).endswith("policy")
            for key in changed
        )
    return not changed and any(
        isinstance(value, (str, dict, list)) and key != "region" and judge.plan.configures(new, key) is not False
        for key, value in wanted.items()
    )


def _containers(address: str) -> Iterator[str]:
    """All that a `moved` block could name to move a resource, widest first."""
    steps = steps_of(address)
    for length in range(1, len(steps) + 1):
        instance = ".".join(steps[:length])
        yield from dict.fromkeys((without_last_key(instance), instance))


class _Widener:
    """One block for all instances, or for a whole module, also serves what other environments have in it."""

    def __init__(self, plan: Plan, pairs: list[tuple[Resource, Resource]]) -> None:
        self.plan, self.pairs = plan, pairs
        self._verdicts: dict[Move, bool] = {}

    @cached_property
    def _contents(self) -> dict[str, list[Resource]]:
        found: dict[str, list[Resource]] = {}
        for kind in {each.kind for each in self.plan.changes if each.action in ("create", "delete")}:
            for each in self.plan.of_kind(kind):
                for container in _containers(each.address):
                    found.setdefault(container, []).append(each)
        return found

    @cached_property
    def _targets(self) -> dict[str, str]:
        return {old.address: new.address for old, new in self.pairs}

    def widest(self, old: Resource, new: Resource) -> Move:
        if self.plan.from_text:
            # It leaves out what is there already, and Terraform moves nothing into a block or module that is not empty.
            return Move(old.address, new.address)
        targets = {new.address.removeprefix(each): each for each in _containers(new.address)}
        for source in _containers(old.address):
            rest = old.address.removeprefix(source)
            target = targets.get(rest)
            if rest and target and target != source and self._is_sound(Move(source, target)):
                return Move(source, target)
        return Move(old.address, new.address)

    def _is_sound(self, move: Move) -> bool:
        if move not in self._verdicts:
            source, target, _ = move
            # If either end has a key, then an end without one means the one instance that has none.
            has_key = source.endswith("]") or target.endswith("]")
            old, new = (
                {
                    rest: each
                    for each in self._contents[end]
                    if not ((rest := each.address.removeprefix(end)).startswith("[") and has_key)
                }
                for end in (source, target)
            )
            self._verdicts[move] = self._takes_all(move, old, new) and self._is_undeclared(source, old.values())
        return self._verdicts[move]

    def _takes_all(self, move: Move, old: dict[str, Resource], new: dict[str, Resource]) -> bool:
        """Everything leaves the one for an empty other, and no object lands where another is meant to be."""
        if any(each.action != action for own, action in ((old, "delete"), (new, "create")) for each in own.values()):
            return False
        paired = {rest: self._targets[each.address] for rest, each in old.items() if each.address in self._targets}
        if any(target != move.target + rest for rest, target in paired.items()):
            return False
        if not _is_module(move.source):
            return len(paired) == len(old)
        # A few objects of a module may have nothing known to be paired by; they move with it.
        unpaired = (old.keys() - paired.keys()) & new.keys()
        return 2 * len(paired) > len(old) and all(_name(new[rest]) in (None, _name(old[rest])) for rest in unpaired)

    def _is_undeclared(self, source: str, contents: Iterable[Resource]) -> bool:
        """Terraform refuses to move what the code still declares."""
        configuration = self.plan.configuration
        if not _is_module(source):
            return all(each.reason == "delete_because_no_resource_config" for each in contents)
        if configuration.blocks and without_keys(source) not in configuration.modules:
            return True
        return any(each.reason == "delete_because_no_module" and each.module == source for each in contents)


def _is_module(address: str) -> bool:
    return steps_of(address)[-1].startswith("module.")


def find_renames(context: Context) -> list[Rename]:
    pairs = list(_pairs(context))
    widener = _Widener(context.plan, [(old.resource, new.resource) for old, new in pairs])
    moves = [
        widener.widest(old.resource, new.resource)
        if context.plan.dialect.has_hcl
        else Move(old.resource.address, new.resource.address)
        for old, new in pairs
    ]
    named = {move for move, (_, new) in zip(moves, pairs, strict=True) if _name(new.resource) is not None}
    return [Rename(old, new, move, move in named) for move, (old, new) in zip(moves, pairs, strict=True)]
