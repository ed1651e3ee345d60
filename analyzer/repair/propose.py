"""Work out the edits for one finding: the safe ones if there are any, or else the first that take a decision."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from analyzer.model.text import Text
from analyzer.model.values import Path, overlap
from analyzer.publish.redact.mask import Mask, Redactor
from analyzer.publish.stack import Analysis
from analyzer.repair import from_text
from analyzer.repair.choice import Choice
from analyzer.repair.guards import SECRET, Guards
from analyzer.repair.patch import IS_GENERATED, Patch, Proposal
from analyzer.repair.readers import Readers
from analyzer.repair.remedies import Remedies, paths_of
from analyzer.rules.remedies import Ignore, MatchLive, Remedy
from analyzer.rules.rule import Lead, Offer, Workshop
from analyzer.source.code import Code
from analyzer.source.edits import NO_EDIT, CannotFixError, Edit, Removal
from analyzer.source.files import UnreadableError
from analyzer.source.overrides import check_not_overridden

_Fix = Callable[[Workshop, Lead[Any]], Sequence[Edit | Removal]]
_Attempt = Callable[[], tuple[Sequence[Edit | Removal], Text | None]]


class Proposer:
    def __init__(self, analysis: Analysis, code: Code, redactor: Redactor, choice: Choice) -> None:
        self.workshop = Workshop(analysis.context, code, analysis.leads)
        self.redactor = redactor
        self.guards = Guards(analysis.context, redactor, choice)
        self.remedies = Remedies(self.workshop, self.guards)
        self.readers = Readers(analysis.context)
        self._cured: dict[int, list[Path]] = {}

    def is_cured(self, lead: Lead[Any]) -> bool:
        """Whether the edits for another finding of the resource leave nothing of this one."""
        return bool(lead.remedies and _explained(lead)) and all(self._is_cured(lead, each) for each in _explained(lead))

    def _is_cured(self, lead: Lead[Any], path: Path) -> bool:
        return any(path[: len(each)] == each for each in self._cured.get(id(lead.judged), ()))

    def _rest(self, lead: Lead[Any], remedy: Remedy) -> Remedy:
        """A value that is written need not be ignored as well."""
        if isinstance(remedy, Ignore):
            return Ignore(tuple(each for each in remedy.paths if not self._is_cured(lead, each)))
        return MatchLive(tuple(each for each in remedy.differences if not self._is_cured(lead, each.path)))

    def propose(self, lead: Lead[Any]) -> tuple[Proposal, Text | None]:
        """The edits, and what they give up. Raises CannotFixError with the first reason that says something."""
        reasons = []
        for attempt, paths in self._attempts(lead):
            try:
                edits, gives_up = attempt()
                proposal = self._checked(lead, edits)
                self._check_readers(lead, paths)
            except CannotFixError as error:
                reasons.append(str(error))
            except (UnreadableError, RecursionError):
                reasons.append("its source could not be parsed")
            else:
                self._cured.setdefault(id(lead.judged), []).extend(paths)
                return proposal, gives_up
        raise CannotFixError(next((each for each in reasons if each != NO_EDIT), NO_EDIT))

    def _attempts(self, lead: Lead[Any]) -> Iterator[tuple[_Attempt, Sequence[Path]]]:
        """Each with the paths that it cures."""
        if fix := lead.rule.fix:
            yield lambda: (self._safe_edits(fix, lead), None), _explained(lead)
        if unsafe_fix := lead.rule.unsafe_fix:
            yield partial(self._own_offer, unsafe_fix, lead), _explained(lead)
        # That text keeps a value from being written is no reason to ignore it, which gives up more.
        remedies = lead.remedies[:1] if self.workshop.context.plan.from_text else lead.remedies
        for remedy in remedies:
            yield partial(self.remedies.offer, lead, self._rest(lead, remedy)), paths_of(remedy)

    def _safe_edits(self, fix: _Fix, lead: Lead[Any]) -> Sequence[Edit | Removal]:
        edits = fix(self.workshop, lead)
        # Beside remedies, it writes a live value.
        if lead.remedies and self.workshop.context.plan.from_text:
            from_text.check_variables(self.workshop.code, lead.judged.resource, _explained(lead))
        return edits

    def _own_offer(self, unsafe_fix: Callable[[Workshop, Lead[Any]], Offer], lead: Lead[Any]) -> Offer:
        offer, covered = unsafe_fix(self.workshop, lead), lead.covered()
        # Beside remedies, it is a better way to give up the same values.
        if lead.remedies:
            own = (each for each in lead.judged.differences if each.path in covered or each.path == lead.path)
            self.guards.check_intent(lead.judged.resource, own)
        return offer

    def _check_readers(self, lead: Lead[Any], paths: Sequence[Path]) -> None:
        if not lead.remedies:
            return
        judged, code = lead.judged, self.workshop.code
        own = [each for each in judged.differences if any(overlap(each.path, path) for path in paths)]
        if other := self.readers.that_would_change(judged.resource, own):
            raise CannotFixError(f"`{self.redactor.address(other.address)}` takes that value from it, and would change")
        if code.project.plan.from_text:
            from_text.check_readers(code, judged.resource, own)

    def _checked(self, lead: Lead[Any], edits: Sequence[Edit | Removal]) -> Proposal:
        project, mask = self.workshop.code.project, self.redactor.mask_for(lead.judged.resource)
        sensitive = bool(lead.path) and mask.hides_part_of(lead.path)
        if any(isinstance(each, Edit) and _writes_a_secret(each, mask, sensitive=sensitive) for each in edits):
            raise CannotFixError(SECRET)
        resource = lead.judged.resource
        # Only a local module that a generated call names has code of its own to edit.
        if project.generator_of(resource) and (not resource.module or project.call_behind(resource)):
            raise CannotFixError(IS_GENERATED)
        check_not_overridden(project, lead.judged.resource.block)
        from_text.check_shown(lead, edits)
        proposal = Proposal(edits, sensitive)
        Patch(project, self.redactor.secrets).check(proposal)
        return proposal


def _explained(lead: Lead[Any]) -> Sequence[Path]:
    return lead.explains or ([lead.path] if lead.path else [])


def _writes_a_secret(edit: Edit, mask: Mask, *, sensitive: bool) -> bool:
    """Source gets committed, so no value that the report would mask goes from the plan into it."""
    text = edit.text.strip('"')
    return bool(text) and (mask.text(text) != text or (sensitive and edit.end > edit.start))
