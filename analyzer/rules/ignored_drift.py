"""Drift that `ignore_changes` keeps out of every plan."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from analyzer.compare.model import Judged
from analyzer.model.plan import Resource
from analyzer.model.regex import regex
from analyzer.model.text import say
from analyzer.model.values import names_in
from analyzer.rules.context import Context
from analyzer.rules.parts import PathOf, Place
from analyzer.rules.rule import Lead, Rule
from analyzer.source.downloads import is_downloaded
from analyzer.source.syntax import Node

if TYPE_CHECKING:
    from analyzer.source.code import Code

_STEP = regex(r'\["([^"]*)"\]|([A-Za-z_][\w-]*)')
_IN_DOWNLOAD: Final = say(
    "Check that the change is wanted. If it is not, undo it by hand: the `ignore_changes` is in a downloaded module."
)


def _detect(context: Context) -> Iterator[Lead[None]]:
    for drift in context.drift.values():
        if context.code and drift.fate == "stays":
            with context.code.project.tolerating():
                yield from _first_hidden(context.code, drift)


def _entries(code: "Code", resource: Resource) -> Iterator[Node]:
    span = code.project.span(resource.address)
    body = code.project.body(resource.address) if span and "ignore_changes" in span.text else None
    if body is None:
        return
    for block in body.named("lifecycle"):
        if node := block.attributes.get("ignore_changes"):
            yield from node.children if node.kind == "tuple" else [node]


def _first_hidden(code: "Code", drift: Judged) -> Iterator[Lead[None]]:
    for entry in _entries(code, drift.resource):
        steps = tuple(quoted or bare for quoted, bare in _STEP.findall(entry.text) if quoted or bare)
        for each in drift.differences:
            if each.verdict != "noise" and (
                steps == ("all",) or names_in(each.path)[: len(steps)] == steps[: len(each.path)]
            ):
                message = say(
                    "`{path}` was changed outside Terraform, and `ignore_changes` keeps that out of every plan.",
                    path=PathOf(drift, each.path),
                )
                place = Place(code.at(entry), text=say("ignore_changes"))
                is_own = not is_downloaded(entry.file.path) or not code.project.call_behind(drift.resource)
                advice = None if is_own else _IN_DOWNLOAD
                yield Lead(
                    IGNORED_DRIFT,
                    drift,
                    "certain",
                    None,
                    message,
                    advice,
                    each.path,
                    places=(place,),
                    asks_for_edit=False,
                )
                return


IGNORED_DRIFT: Rule[None] = Rule(
    id="ignored-drift",
    category="external-controller",
    title="drift that ignore_changes hides",
    why="The live value was changed outside Terraform, and no plan will show or revert it.",
    advice="Check that the change is wanted. If it is not, narrow or remove the `ignore_changes` entry.",
    detect=_detect,
    explains_drift=True,
)
RULES = (IGNORED_DRIFT,)
