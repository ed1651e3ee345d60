"""Search a whole plan for secrets. It needs no verdict, so it can run while the plan is judged."""

from typing import NamedTuple

from msgspec import DecodeError

from analyzer.model.plan import Plan, damaged
from analyzer.model.randomness import is_ordinary
from analyzer.model.values import Object, Path, Value, at
from analyzer.publish.redact.by_name import unmarked_secrets
from analyzer.publish.redact.pieces import PLAIN_WORD
from analyzer.readers.marks import marked_secrets

Unmarked = list[tuple[Path, Value]]


class Survey(NamedTuple):
    secrets: list[Value]
    """To be masked wherever they appear."""
    in_place: dict[int, Unmarked]
    """By the id of each change, output and drift entry: what its own names give away."""


def survey(plan: Plan) -> Survey:
    """All but `plan.secrets`, which the reader has found."""
    try:
        stashes = [gather() for gather in plan.unreported]
    except (DecodeError, UnicodeError) as error:
        raise damaged(error) from None
    found = Survey([each for stash in stashes for each in stash.secrets], {})
    for kind, values in (each for stash in (plan, *stashes) for each in stash.unmarked):
        search(kind, values, found.secrets)
    for resource in (*plan.changes, *plan.outputs, *plan.drift):
        found.in_place[id(resource)] = search(resource.kind, resource.values, found.secrets)
    return found


def search(kind: str, values: Object, spread: list[Value], whole: Object | None = None) -> Unmarked:
    """The unmarked secrets in some values, which may be a part of a `whole`. Those to look for elsewhere are spread.

    A plain word under a name such as `secret` is more often a label; it is masked only where it stands.
    """
    found, whole = unmarked_secrets(values, kind), whole or values
    if found.parts:
        spread += [part for part in found.parts if not is_ordinary(part)]
    for path, value in found.values:
        if not PLAIN_WORD.fullmatch(str(value)) or "pass" in str(path[-1]).lower():
            spread += marked_secrets(kind, whole, [path]) if at(whole, path) is value else [value]
    return found.values
