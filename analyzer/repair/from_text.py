"""What no edit may rest on when the plan is text, which shows no references, variables or marks on secrets."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Final

from analyzer.compare.model import Difference
from analyzer.model.names import without_keys
from analyzer.model.plan import Resource
from analyzer.model.randomness import is_ordinary
from analyzer.model.regex import regex
from analyzer.model.values import NOT_SHOWN, OTHERS, Path, embedded_json, leaves, overlap
from analyzer.publish.redact.by_name import hides_a_label
from analyzer.rules.rule import Group, Lead
from analyzer.source.code import Code
from analyzer.source.edits import CannotFixError, Edit, Removal

_NAMED = regex(r"(?<![\w.-])(var|local)\.([\w-]+)")
_NOT_EXACT: Final = "the text plan does not show the exact value; use `terraform show -json`"
_MAY_BE_SECRET: Final = "a text plan does not show whether the live value is a secret; use `terraform show -json`"


def check_shown(lead: Lead[Any], edits: Sequence[Edit | Removal]) -> None:
    """A value that was read from a text plan may be a stand-in for what the text hides."""
    resource = lead.judged.resource
    if resource.is_masked or any(overlap(lead.path, each) for each in resource.respaced):
        raise CannotFixError(_NOT_EXACT)
    if any(isinstance(each, Edit) and NOT_SHOWN in each.text for each in edits):
        raise CannotFixError(_NOT_EXACT)


def check_live_values(lead: Lead[Any], differences: Sequence[Difference]) -> None:
    """Before they are copied into the source. Text prints "" as null, and a JSON string as what it holds."""
    resource = lead.judged.resource
    before = resource.before or {}
    for each in differences:
        texts = [leaf for _, leaf in leaves(each.before) if type(leaf) is str]
        is_in_map = not each.document and list(map(type, each.path[-2:])) == [str, str]
        is_empty = is_in_map and each.before is None
        if is_empty or resource.is_trimmed(each.path) or any(embedded_json(text) is not None for text in texts):
            raise CannotFixError(_NOT_EXACT)
        around = {name: before[name] for name in (str(each.path[0]), "name", OTHERS) if name in before}
        # A respelling gives away nothing that the source does not have.
        if lead.rule.group != Group.VALUES and (hides_a_label(around) or not all(map(is_ordinary, texts))):
            raise CannotFixError(_MAY_BE_SECRET)


def check_variables(code: Code, resource: Resource, paths: Sequence[Path]) -> None:
    """With another value than its default, a variable may pick another environment's entry, or another block."""
    for name in _variables_behind(code, resource, {str(each[0]) for each in paths}):
        if not code.evaluator.variables.is_given(name):
            raise CannotFixError(f"it depends on `var.{name}`, whose value a text plan does not show")


def _variables_behind(code: Code, resource: Resource, attributes: set[str]) -> Iterator[str]:
    body = None if resource.module else code.project.body(resource.address)
    if body is None:
        return
    places = (each for name in sorted(attributes) for each in (body.attributes.get(name), *body.named(name)))
    pending = [name for each in places if each for name in _NAMED.findall(body.file.text[each.start : each.end])]
    for space, name in pending:
        if space == "var":
            yield name
        else:
            pending += [each for each in _NAMED.findall(code.project.local_text("", name) or "") if each not in pending]


def check_readers(code: Code, resource: Resource, differences: Sequence[Difference]) -> None:
    """A reader that does not change is left out, so any use of the attribute or of the whole resource counts."""
    folder = code.project.folder(without_keys(resource.module))
    if folder is None or not differences:
        return
    name = re.escape(".".join(resource.block.split(".")[-2:]))
    use = re.compile(rf"(?<![\w.-]){name}(?![\w-])(?:\[[^\]]*\]|\.\*|\.\d+)?(?:\.(\w+))?")
    attributes = {None, *(each.path[0] for each in differences)}
    for file in folder.files:
        if found := next((each for each in use.finditer(file.text) if each[1] in attributes), None):
            at = code.project.location(file, found.start())
            raise CannotFixError(f"{at.file}:{at.line} may take that value from it, and a text plan does not show that")
