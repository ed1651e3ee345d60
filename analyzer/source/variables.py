"""Find where a root variable got the value that the plan recorded."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from analyzer.model.values import Value, embedded_json
from analyzer.source.files import UnreadableError
from analyzer.source.project import Project
from analyzer.source.syntax import Body, Node, json_blocks, parse_body
from analyzer.source.traced import Traced, constant

_MAX_FILES = 200


def agrees(written: Value, planned: Value) -> bool:
    """The plan holds a value after conversion, which quotes numbers and adds optional attributes."""
    planned = _decoded(written, planned)
    if isinstance(written, dict):
        return isinstance(planned, dict) and all(agrees(each, planned.get(key)) for key, each in written.items())
    if isinstance(written, list):
        # A repeat that is gone since the plan: this is still the place, and there is nothing left to fix.
        if isinstance(planned, list) and len(written) < len(planned):
            return set(map(str, written)) == set(map(str, planned))
        return isinstance(planned, list) and len(written) == len(planned) and all(map(agrees, written, planned))
    return str(written) == str(planned) or (type(written) is bool and str(written).lower() == planned)


def _decoded(written: Value, planned: Value) -> Value:
    """Terragrunt passes a collection as JSON, and a document keeps its structure when it is traced."""
    return embedded_json(planned) if isinstance(written, (list, dict)) and type(planned) is str else planned


def _filled(found: Traced, planned: Value) -> Traced:
    """What the source does not give, such as a dependency's output, is taken from the plan."""
    planned = _decoded(found.value, planned)
    if found.is_known:
        return found
    if isinstance(found.value, dict) and isinstance(planned, dict):
        return replace(found, value={key: _filled(each, planned.get(key)) for key, each in found.value.items()})
    members = found.members()
    is_aligned = isinstance(planned, list) and len(members) == len(planned) and not any(each.spread for each in members)
    if isinstance(found.value, list) and is_aligned:
        return replace(found, value=list(map(_filled, members, planned)))
    return replace(found, value=constant(planned).value)


class RootVariables:
    def __init__(self, project: Project, evaluate: Callable[[Node], Traced]) -> None:
        self.project, self.evaluate = project, evaluate
        self._bodies: dict[Path, Body] = {}

    @cached_property
    def _files(self) -> tuple[list[Path], list[Path]]:
        """The files that Terraform loads by itself, strongest first, and those that `-var-file` may have named."""
        # Terragrunt copies a unit's files over those of its module.
        roots = dict.fromkeys((self.project.home, self.project.root))
        patterns = [f"{depth}*.tfvars{end}" for depth in ("", "*/", "*/*/") for end in ("", ".json")]
        found = [
            each
            for root in roots
            for each in sorted(each for pattern in patterns for each in root.glob(pattern))
            if not any(part.startswith(".") for part in each.relative_to(root).parts)
        ][:_MAX_FILES]
        automatic = [
            each
            for each in found
            if each.parent in roots and (".auto.tfvars" in each.name or each.name.startswith("terraform.tfvars"))
        ]
        automatic.sort(key=lambda each: (".auto." in each.name, each.name), reverse=True)
        return automatic, [each for each in found if each not in automatic]

    def is_named_file(self, path: Path) -> bool:
        """Only the runs that name it with `-var-file` read it."""
        return path in self._files[1]

    @cached_property
    def has_alternatives(self) -> bool:
        """Whether the same code is also run with other values."""
        return bool(self._files[1])

    def _body(self, path: Path, name: str) -> Body | None:
        try:
            file = self.project.read(path)
            if path not in self._bodies and re.search(rf"\b{re.escape(name)}\b", file.text):
                self._bodies[path] = (
                    json_blocks(file)[0] if path.suffix == ".json" else parse_body(file, 0, len(file.text))
                )
        except (UnreadableError, IndexError):
            self.project.unreadable[path] = None
        body = self._bodies.get(path)
        return body if body and name in body.attributes else None

    def _fits(self, body: Body) -> bool:
        planned = self.project.plan.variables
        return all(
            agrees(self.evaluate(node).plain(), planned[name])
            for name, node in body.attributes.items()
            if name in planned
        )

    def value(self, name: str, default: Node | None) -> Traced | None:
        planned = self.project.plan.variables
        automatic, named = ([body for path in paths if (body := self._body(path, name))] for paths in self._files)
        # A named file counts only if all of it agrees with the plan, and only if no other does as well.
        chosen = [each for each in named if name in planned and self._fits(each)]
        node = next((each.attributes[name] for each in (*chosen, *automatic)), None)
        given = None if node else self._input(name)
        found = given or ((written := node or default) and self.evaluate(written))
        if len(chosen) <= 1 and found and (name not in planned or agrees(found.plain(), planned[name])):
            return found
        return constant(planned[name]) if name in planned else None

    def is_given(self, name: str) -> bool:
        """Whether a file or a unit's `inputs` gives a value. A default may have been overridden by any run."""
        return bool(self._input(name)) or any(self._body(path, name) for paths in self._files for path in paths)

    def _input(self, name: str) -> Traced | None:
        """Terragrunt passes inputs in the environment, so they yield to every file."""
        given = self.project.unit.inputs.get(name) if self.project.unit else None
        planned = self.project.plan.variables
        return given and (_filled(given.value, planned[name]) if name in planned else given.value)
