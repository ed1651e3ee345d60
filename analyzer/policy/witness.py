"""Confirm a cell by finding one concrete request that the two policies treat differently.

"Not shown to be covered" does not prove a change. Nothing here takes part in a proof of sameness.
"""

import itertools
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Final

from analyzer.model.names import fold
from analyzer.policy import conditions, patterns
from analyzer.policy.conditions import Test
from analyzer.policy.cover import REST, Cell, sort_key
from analyzer.policy.document import OMITTED, Box, Element

_MAX_CONTEXTS: Final = 2000
_MAX_STEPS: Final = 100_000
_MAX_VALUES: Final = 12

Supplied = tuple[str, ...] | None
"""What a request carries for one key; None when the key is absent."""


class Budget:
    """The work that all searches of one comparison may take. With none left, cells stay unconfirmed."""

    def __init__(self) -> None:
        self.left = _MAX_STEPS

    def spend(self, steps: int) -> bool:
        self.left -= steps
        return self.left > 0


def has_witness(cell: Cell, rivals: list[Box], budget: Budget) -> bool:
    """Whether some request lies in the cell and in none of the rival boxes."""
    samples = [[_sample(entry) for entry in sorted(entries)[:2]] for entries in cell[1:4]]
    for request in itertools.product(*samples):
        if all(map(_holds_entry, cell.box.elements, request)):
            near = [box for box in rivals if all(map(_holds_entry, box.elements, request))]
            if not near and not cell.tests:
                return True
            for context in _contexts(cell, near, budget):
                if not budget.spend(len(near)):
                    return False
                if all(_fails(box, context) for box in near):
                    return True
    return False


def _sample(entry: str) -> str:
    return patterns.FRESH if entry == REST else patterns.sample(entry)


def _holds_entry(element: Element, text: str) -> bool:
    if text in element.entries:
        return not element.negated
    wild = _patterns_in(element.entries) if text != OMITTED else ()
    return (bool(wild) and any(patterns.matches(each, text) for each in wild)) != element.negated


@lru_cache(maxsize=1024)
def _patterns_in(entries: frozenset[str]) -> list[str]:
    return [each for each in entries if "*" in each or "?" in each]


def _fails(box: Box, context: dict[str, Supplied]) -> bool:
    return any(test.operator in conditions.KNOWN and not _passes(test, context[test.key]) for test in box.tests)


def _contexts(cell: Cell, near: list[Box], budget: Budget) -> Iterator[dict[str, Supplied]]:
    by_key: dict[str, list[Test]] = {}
    for test in sorted(cell.tests.union(*(box.tests for box in near)), key=sort_key):
        by_key.setdefault(test.key, []).append(test)
    options = []
    for tests in by_key.values():
        known = [test for test in tests if test.operator in conditions.KNOWN]
        by_outcome: dict[tuple[bool, ...], Supplied] = {}
        own = [test for test in known if test in cell.tests]
        for supplied in _candidates(own + [test for test in known if test not in own]):
            if not budget.spend(len(own)):
                return
            if all(_passes(test, supplied) for test in own):
                outcome = tuple(_passes(test, supplied) for test in known)
                by_outcome.setdefault(outcome, supplied)
                # A value that passes no other test is as good as any can be.
                if not budget.spend(len(known)) or sum(outcome) == len(own):
                    break
        options.append([by_outcome[outcome] for outcome in sorted(by_outcome, key=sum)])
    for choice in itertools.islice(itertools.product(*options), _MAX_CONTEXTS):
        yield dict(zip(by_key, choice, strict=True))


def _candidates(tests: list[Test]) -> Iterator[Supplied]:
    shared = frozenset.intersection(*(test.values for test in tests)) if tests else frozenset()
    texts = {patterns.FRESH: None}
    yield from (None, (patterns.FRESH,))
    for test in tests:
        for value in [*sorted(test.values - shared)[:_MAX_VALUES], *sorted(shared)[:1]]:
            fresh = [text for text in _values_near(test.operator, value) if text not in texts]
            texts |= dict.fromkeys(fresh)
            yield from ((text,) for text in fresh)
    if any(test.quantifier for test in tests):
        yield from itertools.combinations(list(texts)[:_MAX_VALUES], 2)


def _values_near(base: str, value: str) -> list[str]:
    if base == "IpAddress" and (net := conditions.network(value)):
        return [f"{address}/{net.max_prefixlen}" for address in (net[0], net[-1])]
    if conditions.ordering(base) in conditions.ORDERINGS and (size := conditions.magnitude(base, value)) is not None:
        return [f"{size + step:f}" for step in (Decimal(0), Decimal(-1), Decimal(1))]
    if base == "Bool":
        return ["true", "false"]
    if base.endswith("Like"):
        return [patterns.sample(value), value.replace("*", f"{patterns.FRESH}:").replace("?", patterns.FRESH)]
    return [value, value.upper()]


def _passes(test: Test, supplied: Supplied) -> bool:
    if supplied is None:
        return conditions.holds_when_absent(test)
    if test.operator == "Null":
        return "false" in test.values
    hits = [any(_meets(test.operator, value, text) for value in test.values) for text in supplied]
    if not test.quantifier:
        return any(hits) != test.negated
    outcomes = [hit != test.negated for hit in hits]
    return all(outcomes) if test.quantifier == "ForAllValues" else any(outcomes)


def _meets(base: str, value: str, text: str) -> bool:
    if base == "StringLike":
        return patterns.matches(value, text)
    if base == "ArnLike":
        wanted, given = value.split(":", 5), text.split(":", 5)
        return value == "*" or (len(wanted) == len(given) and all(map(patterns.matches, wanted, given)))
    if base == "IpAddress":
        return value == text or conditions.network_contains(value, text)
    if compare := conditions.ORDERINGS.get(conditions.ordering(base)):
        bound, size = conditions.magnitude(base, value), conditions.magnitude(base, text)
        return value == text if bound is None or size is None else compare(size, bound)
    return value == (fold(text) if base == "StringEqualsIgnoreCase" else text)
