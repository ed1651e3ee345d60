"""Put one plan's part of the report together."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, Final

from msgspec import UNSET, Struct

from analyzer.compare.access import Assessor
from analyzer.compare.access.accounts import Accounts
from analyzer.compare.access.model import Assessment
from analyzer.compare.access.objects import Objects
from analyzer.compare.access.unjudged import unjudged_types
from analyzer.compare.model import Judged
from analyzer.model.plan import Plan
from analyzer.model.report import Change, Notice, Stack
from analyzer.publish.declared import DeclaredEquivalences
from analyzer.publish.fingerprint import Origins
from analyzer.publish.present import Presenter
from analyzer.publish.redact.errors import mask_error
from analyzer.publish.redact.mask import Redactor
from analyzer.publish.redact.secrets import Secrets
from analyzer.publish.redact.survey import Survey, survey
from analyzer.publish.scribe import Scribe
from analyzer.publish.seals import Sealed
from analyzer.rules.context import Context
from analyzer.rules.rule import Lead
from analyzer.source import Source
from analyzer.workers import shares, side_by_side

_SHARE: Final = 1000
"""The entries for which another process saves more than it costs."""
_NO_OWN_ACCOUNT: Final = (
    "The plan does not show which AWS account is yours, so every named account counts as outside. "
    "List yours under `[accounts]` in the settings."
)


class Analysis(Struct, frozen=True):
    """A plan with its verdicts and leads. It still holds secrets."""

    context: Context
    outputs: list[Judged]
    drift: list[Judged]
    leads: list[Lead[Any]]

    @property
    def entries(self) -> list[Judged]:
        return [*self.context.changes, *self.outputs, *self.drift]

    def scribe(self, found: Survey | None = None) -> Scribe:
        context = self.context
        redactor = Redactor(context.plan, self.entries, found or survey(context.plan))
        return Scribe(redactor, after_apply=context.after_apply)


def assess(analysis: Analysis, source: Source, accounts: Accounts) -> list[Assessment]:
    """One for each entry. It needs no lead."""
    context = analysis.context
    assessor = Assessor(Objects(context.plan, context.graph, source.sets), context.changes, accounts)
    return [each for part in (context.changes, analysis.outputs, analysis.drift) for each in assessor.assess(part)]


class Publisher:
    """It starts with what needs no assessment, since another process may still be making those."""

    def __init__(self, analysis: Analysis, source: Source, accounts: Accounts, found: Survey) -> None:
        self.analysis, self.source, self.accounts = analysis, source, accounts
        self.scribe = analysis.scribe(found)
        self.findings = [self.scribe.finding(each, source.location(each.judged.resource)) for each in analysis.leads]

    def stack(
        self, name: str, declared: DeclaredEquivalences, assessed: list[Assessment], sealed: Sealed | None
    ) -> Stack:
        analysis, context, plan = self.analysis, self.analysis.context, self.analysis.context.plan
        entries = self._entries(declared, assessed, sealed)
        changes, outputs, drift = (
            list(islice(entries, len(each))) for each in (context.changes, analysis.outputs, analysis.drift)
        )
        return Stack(
            name=name,
            tool=plan.dialect.tool,
            timestamp=plan.timestamp,
            errored=plan.errored,
            partial=plan.partial,
            drift_unchecked=plan.drift_unchecked or UNSET,
            from_text=plan.from_text or UNSET,
            after_apply=context.after_apply,
            unchanged=plan.unchanged_count,
            changes=changes,
            outputs=outputs,
            drift=drift,
            findings=self.findings,
            notices=[
                *_notices(plan, self.scribe.redactor),
                *(Notice(kind="note", message=self.scribe.write(each)) for each in self.source.notes()),
                *([Notice(kind="note", message=_NO_OWN_ACCOUNT)] if self.accounts.guessed else []),
            ],
            unjudged_types=unjudged_types(context.changes),
        )

    def _entries(
        self, declared: DeclaredEquivalences, assessed: list[Assessment], sealed: Sealed | None
    ) -> Iterator[Change]:
        context, source, redactor = self.analysis.context, self.source, self.scribe.redactor
        origins = Origins(context.plan, context.graph, source, redactor, self.accounts)
        presenter = Presenter(context.plan, redactor, declared, origins, sealed)

        def present(share: Sequence[tuple[Judged, Assessment]]) -> list[Change]:
            return [presenter.change(each, access, source.change_location(each)) for each, access in share]

        entries = list(zip(self.analysis.entries, assessed, strict=True))
        # Seals refer to the plan, and so cannot come from another process.
        parts = shares(entries, _SHARE) if sealed is None else [entries]
        return chain(*side_by_side(present, parts, form=list[Change], notes=(declared.used, *source.faults)))


def _notices(plan: Plan, redactor: Redactor) -> list[Notice]:
    address = redactor.address
    # Text does not say what the marked values are, and an error may repeat one.
    mask = mask_error if plan.from_text else Secrets.mask_message
    return [
        *(
            Notice(
                kind=each.kind,
                message=mask(redactor.secrets, each.message),
                address=each.address and address(each.address),
            )
            for each in plan.problems
        ),
        *(
            Notice(
                kind="deferred", message=f"deferred to a later plan ({reason.replace('_', ' ')})", address=address(name)
            )
            for name, reason in plan.deferred
        ),
        *(
            Notice(kind="invocation", message="this action will be invoked", address=address(name))
            for name in plan.invocations
        ),
    ]
