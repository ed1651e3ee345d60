"""Collect the rules' edits to the source into one patch."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from analyzer.errors import PlandiffError
from analyzer.model.plan import Plan
from analyzer.model.report import Finding
from analyzer.pipeline import analyze
from analyzer.publish.stack import Analysis
from analyzer.repair.choice import SAFE, Choice
from analyzer.repair.patch import IS_GENERATED, Patch, Proposal
from analyzer.repair.propose import Proposer
from analyzer.rules.rule import Lead
from analyzer.rules.search import located
from analyzer.source.code import Code
from analyzer.source.edits import NO_EDIT, STALE, CannotFixError
from analyzer.source.finding import find_project


class Cure(Struct, frozen=True):
    """One finding with its edits."""

    lead: Lead[Any]
    finding: Finding
    proposal: Proposal
    gives_up: str | None
    """Set exactly for an edit that takes a decision."""

    @property
    def shortfall(self) -> str | None:
        """Why the edits, although made, do not cure the finding."""
        rule = self.lead.rule
        return rule.fix_falls_short(self.lead) if rule.fix_falls_short else None


class Repair(Struct):
    analysis: Analysis
    patch: Patch
    cures: list[Cure]
    """All that the patch is made of."""
    unfixed: list[tuple[Finding, str]]
    offered: list[Cure]
    """What `--unsafe` would add."""

    @property
    def fixed(self) -> list[Finding]:
        return [each.finding for each in self.cures if not each.shortfall]

    def patch_of(self, cures: Iterable[Cure]) -> Patch:
        """A patch of only some of the cures, against the source as it was read."""
        patch = Patch(self.patch.project, self.patch.secrets)
        patch.add_all([each.proposal for each in cures])
        return patch


def repair(plan: Plan, folders: list[Path], *, explicit: bool, after_apply: bool, choice: Choice = SAFE) -> Repair:
    if not plan.dialect.has_hcl:
        raise PlandiffError(
            "`fix` edits Terraform and OpenTofu source only. `plandiff check` says what to change in a Pulumi program."
        )
    project = find_project(plan, folders, explicit=explicit)
    if project is None:
        raise PlandiffError(
            "no source that matches the plan was found. Name its folder with --source, or make the plan again."
        )
    code = Code(project)
    choice.check(plan)
    analysis = analyze(plan, code, after_apply=after_apply)
    scribe = analysis.scribe()
    result = Repair(analysis, Patch(project, scribe.redactor.secrets), [], [], [])
    proposer, cures = Proposer(analysis, code, scribe.redactor, choice), list[Cure]()
    refused = []
    for lead in _worth_an_edit(analysis.leads):
        if (lead.rule.goes_with_its_cause and not lead.remedies) or not choice.takes(lead) or proposer.is_cured(lead):
            continue
        try:
            proposal, gives_up = proposer.propose(lead)
        except CannotFixError as error:
            refused.append((lead, str(error)))
            continue
        cure = Cure(lead, scribe.finding(lead), proposal, scribe.write(gives_up) if gives_up else None)
        (result.offered if gives_up and not choice.unsafe else cures).append(cure)
    result.unfixed += [
        (scribe.finding(located(code, lead)), _reason(code, lead, reason))
        for lead, reason in refused
        if not proposer.is_cured(lead) and not _is_idle_drift(analysis, lead)
    ]
    for cure, conflict in zip(cures, result.patch.add_all([each.proposal for each in cures]), strict=True):
        if not conflict:
            result.cures.append(cure)
        if reason := conflict or cure.shortfall:
            result.unfixed.append((cure.finding, reason))
    return result


def _worth_an_edit(leads: list[Lead[Any]]) -> Iterator[Lead[Any]]:
    """A blank that a refresh read back, or that stands beside a real change's cause, is not why anything changes."""
    caused = {id(each.judged) for each in leads if not (each.rule.rides_along or each.rule.is_hazard)}
    for lead in leads:
        is_aside = lead.judged.fate or (id(lead.judged) in caused and lead.judged.verdict != "noise")
        if not (lead.rule.rides_along and is_aside):
            yield lead


def _is_idle_drift(analysis: Analysis, lead: Lead[Any]) -> bool:
    """Drift that is only noise leaves nothing to fix."""
    judged = lead.judged
    return judged.verdict == "noise" and analysis.context.drift.get(judged.resource.address) is judged


def _reason(code: Code, lead: Lead[Any], reason: str) -> str:
    resource = lead.judged.resource
    if code.project.generator_of(resource) and (reason == STALE or not (resource.module or reason == NO_EDIT)):
        return IS_GENERATED
    if reason == STALE and code.project.download_call(resource.module):
        return "no argument of the downloaded module is seen to give just this value, or it is already fixed"
    return reason
