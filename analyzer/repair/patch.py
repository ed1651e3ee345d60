"""The patch that edits add up to."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from analyzer.output.escape import inert, one_line
from analyzer.publish.redact.secrets import Secrets
from analyzer.readers.units import GENERATED
from analyzer.repair.change import FileChange
from analyzer.source.downloads import is_downloaded
from analyzer.source.edits import CannotFixError, Edit, Removal
from analyzer.source.files import SourceFile, is_signed_by_terragrunt
from analyzer.source.project import Project

_CONTEXT: Final = 3
IS_GENERATED: Final = "a `generate` block of Terragrunt's writes that code; make the edit there"


class Proposal(NamedTuple):
    """One finding's edits, which are taken together or not at all."""

    edits: Sequence[Edit | Removal]
    sensitive: bool


class Patch:
    def __init__(self, project: Project, secrets: Secrets) -> None:
        self.project, self.secrets = project, secrets
        self._changes: dict[Path, FileChange] = {}
        self._guarded: set[Path] = set()

    def add_all(self, proposals: list[Proposal]) -> list[str | None]:
        """Take all that fit together and parse. The result gives the reason for each one that is left out."""
        reasons = [self._add(each, parse=False) for each in proposals]
        if all(each.parses() for each in self._changes.values()):
            return reasons
        # Parsing is slow, so only now is it done after each proposal, to find the ones at fault.
        self._changes, self._guarded = {}, set()
        return [self._add(each, parse=True) for each in proposals]

    def check(self, proposal: Proposal) -> None:
        """Raises CannotFixError for one that no patch could take."""
        if reason := Patch(self.project, self.secrets)._add(proposal, parse=False):
            raise CannotFixError(reason)

    def _add(self, proposal: Proposal, *, parse: bool) -> str | None:
        changed: dict[Path, FileChange] = {}
        try:
            for edit in proposal.edits:
                file = edit.file if isinstance(edit, Edit) else edit.members.file
                self._check_file(file)
                # Links, and modules that are called twice, give one file several names.
                path = file.path.resolve()
                changed[path] = (changed.get(path) or self._changes.get(path) or FileChange(file)).with_edit(edit)
        except CannotFixError as error:
            return str(error)
        if parse and not all(each is self._changes.get(path) or each.parses() for path, each in changed.items()):
            return "the edited file would not parse"
        self._changes |= changed
        self._guarded.update(changed if proposal.sensitive else ())
        return None

    def _check_file(self, file: SourceFile) -> None:
        path, project = file.path.resolve(), self.project
        if file.pinned_line:
            raise CannotFixError("it is written inside a string of a JSON configuration")
        if is_signed_by_terragrunt(file):
            raise CannotFixError(IS_GENERATED)
        if is_downloaded(path):
            raise CannotFixError("it is in a downloaded module")
        if GENERATED in path.parts:
            raise CannotFixError("it is generated from a terragrunt.stack.hcl")
        if not path.is_relative_to(project.top):
            raise CannotFixError("it is outside the project")

    def contents(self) -> dict[SourceFile, str]:
        """The new text of each file."""
        return {each.file: each.text() for _, each in sorted(self._changes.items())}

    def diff(self) -> tuple[str, list[str]]:
        """A patch for `git apply`, and the files left out of it because it would have shown a secret."""
        parts, withheld = [], []
        for file, text in self.contents().items():
            name = file.path.resolve().relative_to(self.project.top).as_posix()
            old, new = (re.findall(r"[^\n]*\n|[^\n]+", each) for each in (file.text, text))
            # git needs a line of context on each side, unless told otherwise.
            hunks = next(
                (
                    lines
                    for context in (_CONTEXT, 1)
                    if not self._reveals(lines := list(difflib.unified_diff(old, new, n=context))[2:])
                ),
                None,
            )
            if hunks is None or file.path.resolve() in self._guarded:
                withheld.append(name)
                continue
            tab = "\t" if " " in name else ""
            parts += [f"diff --git a/{name} b/{name}\n--- a/{name}{tab}\n+++ b/{name}{tab}\n"]
            parts += [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in hunks]
        return "".join(parts), withheld

    def _reveals(self, lines: list[str]) -> bool:
        text = "".join(line[1:] for line in lines if not line.startswith("@@"))
        # A patch cannot be escaped, so one that a terminal or a CI runner would act on is not printed either.
        visible = re.sub(r"[\t\r\n\ufeff]", "", text)
        return self.secrets.in_source(text) or one_line(visible) != visible or inert(text) != text
