"""What several rules advise in the same words, and the lead that covers several differences."""

from collections.abc import Sequence
from typing import Final

from analyzer.compare.model import Difference, Judged
from analyzer.model.plan import Resource
from analyzer.model.report import Confidence
from analyzer.model.text import NOTHING, Count, Text, joined, say
from analyzer.model.values import Path, Value, at, is_empty, is_unset, to_json
from analyzer.rules.context import Context
from analyzer.rules.in_download import input_that_ignores
from analyzer.rules.parts import Before, PathOf
from analyzer.rules.remedies import Ignore, Remedy
from analyzer.rules.rule import Lead, Rule
from analyzer.source.downloads import is_in_download

_MAX_NAMED: Final = 4
_MAX_COPIED: Final = 118


def explaining(
    rule: Rule[Difference],
    judged: Judged,
    differences: Sequence[Difference],
    confidence: Confidence,
    message: Text,
    advice: Text | None = None,
    *remedies: Remedy | None,
) -> Lead[Difference]:
    """A lead for all of some differences. The message is about the first."""
    first, *others = differences
    if others:
        message = say("{message} The same goes for {others}.", message=message, others=paths_of(judged, others))
    return Lead(
        rule,
        judged,
        confidence,
        first,
        message,
        advice,
        first.path,
        explains=tuple(each.path for each in differences),
        remedies=tuple(filter(None, remedies)),
    )


def paths_of(judged: Judged, differences: Sequence[Difference]) -> Text:
    named = joined(say("`{path}`", path=PathOf(judged, each.path)) for each in differences[:_MAX_NAMED])
    return say("{named}{rest}", named=named, rest=and_more(differences))


def and_more(things: Sequence[object], named: int = _MAX_NAMED) -> Text:
    return say(" and {count} more", count=Count(things[named:])) if things[named:] else NOTHING


def how_to_match(judged: Judged, differences: Sequence[Difference]) -> Text:
    """The edits that make the code say what is live."""
    edits = joined(_one_match(judged, each) for each in differences[:_MAX_NAMED])
    return say("{edits}{rest}", edits=edits, rest=and_more(differences))


def _one_match(judged: Judged, difference: Difference) -> Text:
    path, live = PathOf(judged, difference.path), difference.before
    if is_unset(live) or (live == "" and not is_unset(difference.after)):
        return say("drop `{path}`", path=path)
    value = say("`{live}`", live=Before(judged, difference)) if is_quotable(live) else say("the live value")
    if isinstance(difference.path[-1], int) and is_unset(difference.after):
        return say("add {value} to `{path}`", value=value, path=PathOf(judged, difference.path[:-1]))
    return say("set `{path}` to {value}", path=path, value=value)


def is_quotable(value: Value) -> bool:
    return len(to_json(value)) < _MAX_COPIED and not (type(value) is str and "\n" in value.strip())


def _own_path(difference: Difference) -> Path:
    """Nothing can be ignored inside a string, nor one member of a list."""
    path = difference.document.path if difference.document else difference.old_path
    return path[:-1] if isinstance(path[-1], int) else path


def _ignorable(context: Context, judged: Judged, difference: Difference) -> Path:
    """Terraform refuses an index into a set, so the path ends at a block that is not known to be a list."""
    path = _own_path(difference)
    ends = (end for end, step in enumerate(path) if isinstance(step, int) and not context.is_list(judged, path[:end]))
    return path[: next(ends, len(path))]


def ignoring(context: Context, judged: Judged, differences: Sequence[Difference]) -> Ignore | None:
    """None if it would hide more than these differences."""
    for each in differences:
        is_one_member = isinstance(each.old_path[-1], int) and not _is_whole_list(judged, each)
        if each.document or is_one_member or _ignorable(context, judged, each) != _own_path(each):
            return None
    return Ignore(tuple(dict.fromkeys(map(_own_path, differences))))


def _is_whole_list(judged: Judged, difference: Difference) -> bool:
    resource = judged.resource
    return is_empty(at(resource.before, difference.old_path[:-1])) or is_empty(at(resource.after, difference.path[:-1]))


def is_out_of_reach(context: Context, resource: Resource) -> bool:
    """Whether its block is known to be in a download: from the plan or, as text does not tell, from the source."""
    if is_in_download(context.plan.configuration, resource.module):
        return True
    if context.code:
        project = context.code.project
        with project.tolerating():
            return not project.generator_of(resource) and project.call_behind(resource) is not None
    return False


def _may_be_out_of_reach(context: Context, resource: Resource) -> bool:
    """Text does not say where a module comes from, and the source may not be at hand."""
    if not (context.plan.from_text and resource.module):
        return False
    project = context.code.project if context.code else None
    return project is None or project.span(resource.address) is None or bool(project.generator_of(resource))


def how_to_ignore(context: Context, judged: Judged, differences: Sequence[Difference]) -> Text:
    if is_out_of_reach(context, judged.resource):
        return input_that_ignores(context.plan, context.code, judged.resource)
    dialect, paths = judged.resource.dialect, dict.fromkeys(_ignorable(context, judged, each) for each in differences)
    how = dialect.ignore.fill(paths=joined(dialect.ignored.fill(path=PathOf(judged, each)) for each in paths))
    if _may_be_out_of_reach(context, judged.resource):
        return say(
            "if the module is your own, {how} in it hides this diff, and with it every later edit there; "
            "a downloaded module has to offer an input for that",
            how=how,
        )
    return say("{how} hides this diff, and with it every later edit there", how=how)
