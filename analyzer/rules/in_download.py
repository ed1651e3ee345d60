"""Where to make a change that concerns a downloaded module: at an input, or else at which of its lines."""

from typing import TYPE_CHECKING, Any, Final

from analyzer.model.graph import references_in
from analyzer.model.names import without_keys
from analyzer.model.plan import Block, Plan, Resource
from analyzer.model.regex import regex
from analyzer.model.report import Location
from analyzer.model.text import Excerpt, Part, Text, joined, say
from analyzer.source.downloads import is_downloaded
from analyzer.source.files import Span

if TYPE_CHECKING:
    from analyzer.rules.rule import Lead
    from analyzer.source.code import Code
    from analyzer.source.project import Project

_LETS_GO = regex(r"ignore|autoscal|lifecycle")
_IS_SWITCH = regex(r"create|enabled?$|^(use|attach|enable)_")
_IN_CACHE = regex(r".*(?:\.terraform/modules|\.terragrunt-cache/[^/]+)/[^/]+/")
_VARIABLE = regex(r"\bvar\.([\w-]+)")
_MAX_INPUTS: Final = 3


def _listed(names: list[str]) -> Part:
    return joined((say("`{name}`", name=Excerpt(each)) for each in names[:_MAX_INPUTS]), say(" or "))


def where_to_change(code: "Code", lead: "Lead[Any]", call: Location | None) -> Text:
    resource = lead.judged.resource
    if code.project.generator_of(resource):
        if resource.module:
            return say("A `generate` block writes the call of its module, so any argument goes there.")
        return say("A `generate` block writes this resource, so make the edit there.")
    if call and call.role:
        return say("The downloaded module takes that value from your argument `{name}`.", name=Excerpt(call.role))
    inputs = code.calls.inputs(resource, str(lead.path[0])) if lead.path else None
    if inputs is None:
        return say("The code is in a downloaded module: do that through the call's arguments, or else in a fork.")
    if names := sorted(each for each in inputs.arguments if not _IS_SWITCH.search(each)):
        return say("The downloaded module takes that value from its input {names}.", names=_listed(names))
    line = next((each.location for each in lead.places if is_downloaded(each.location.file)), None)
    if line is None:
        where = say("its `{block}`", block=Excerpt(".".join(resource.block.split(".")[-2:])))
    else:
        name = _IN_CACHE.sub("", line.file)
        where = say("its {line}", line=Excerpt(f"{name}:{line.line}"))
    if not inputs.is_complete and line is None:
        return say("The downloaded module sets it in {where}; after `init`, its inputs can be told.", where=where)
    return say("No input of the downloaded module reaches it, so change {where}, upstream or in a fork.", where=where)


def input_that_ignores(plan: Plan, code: "Code | None", resource: Resource) -> Text:
    """`ignore_changes` takes no variable, so modules offer a twin of the resource and a switch between the two."""
    own = plan.block(resource)
    prefix = resource.block.rpartition(".")[0] + "."
    twins = [
        each for address, each in plan.configuration.blocks.items() if address.startswith(prefix) and each is not own
    ]
    switches = sorted(_switches(own) & {name for each in twins for name in _switches(each)}) if own else []
    if code and not own:
        switches = _switches_in_source(code, resource)
    if not switches:
        return say(
            "only the module can ignore it, with `ignore_changes` in its `{block}`",
            block=Excerpt(".".join(resource.block.split(".")[-2:])),
        )
    return say(
        "see the module's input {names}, which swaps the resource for a twin that may ignore it; "
        "add a `moved` block, or the swap destroys it",
        names=_listed(switches),
    )


def _switches_in_source(code: "Code", resource: Resource) -> list[str]:
    """A text plan records no code."""
    project = code.project
    with project.tolerating():
        own, folder = project.span(resource.address), project.folder(without_keys(resource.module))
        if own and folder:
            spans = (each for file in folder.files if file.path.suffix != ".json" for each in file.spans)
            twins = [each for each in spans if each.header[:2] == own.header[:2] and each != own]
            return sorted(_named_by(project, own) & {name for each in twins for name in _named_by(project, each)})
    return []


def _named_by(project: "Project", span: Span) -> set[str]:
    texts = (each.text for name, each in project.entries(span).items() if name in ("count", "for_each"))
    return {name for text in texts for name in _VARIABLE.findall(text) if _LETS_GO.search(name)}


def _switches(block: Block) -> set[str]:
    variables = (each.split(".")[1] for each in references_in(block.repetition) if each.startswith("var."))
    return set(filter(_LETS_GO.search, variables))
