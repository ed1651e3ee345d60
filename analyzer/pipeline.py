"""The stages that one plan goes through: compare, explain, locate, publish."""

from functools import partial
from typing import TYPE_CHECKING, Any, Final

from msgspec.structs import replace

from analyzer.compare.access.accounts import Accounts, NamedAccounts
from analyzer.compare.access.model import Assessment
from analyzer.compare.drift import judge_drift
from analyzer.compare.judge import Judge
from analyzer.compare.live import LiveAccess
from analyzer.compare.rebuild import InCode, Rebuilder
from analyzer.errors import PlandiffError
from analyzer.model.graph import Graph
from analyzer.model.plan import Plan
from analyzer.model.report import Stack
from analyzer.model.values import TOO_DEEP
from analyzer.publish.declared import DeclaredEquivalences
from analyzer.publish.redact.survey import survey
from analyzer.publish.seals import Sealed
from analyzer.publish.stack import Analysis, Publisher, assess
from analyzer.rules.context import Context
from analyzer.rules.rule import Lead
from analyzer.rules.search import find_leads, leads_if_repeated, located
from analyzer.source import Source
from analyzer.workers import Notes, meanwhile

if TYPE_CHECKING:
    from analyzer.source.code import Code

_LARGE: Final = 2000
"""The resources from which a second process saves more than it costs."""


def analyze(
    plan: Plan, code: "Code | None" = None, in_code: InCode | None = None, *, after_apply: bool = False
) -> Analysis:
    compared = _compare(plan, code, in_code, after_apply=after_apply)
    return replace(compared, leads=_explain(compared.context))


def _compare(plan: Plan, code: "Code | None", in_code: InCode | None, *, after_apply: bool) -> Analysis:
    judge, graph = Judge(plan), Graph(plan, code.project.local_references if code else None)
    live = LiveAccess(judge, graph)
    changes = [live.rejudged(judge.judge(each)) for each in plan.changes]
    drift = judge_drift(judge, changes)
    rebuilder = Rebuilder(plan, graph, in_code)
    changes = [rebuilder.rebuilt(each) if each.policies else each for each in changes]
    context = Context(plan, graph, changes, drift, code, after_apply=after_apply)
    return Analysis(context, [judge.judge(each) for each in plan.outputs], drift, [])


def _explain(context: Context, *, may_repeat: bool = False) -> list[Lead[Any]]:
    leads = find_leads(context)
    if context.plan.from_text:
        from analyzer.rules.from_text import fitted

        leads = fitted(context, leads)
    return leads + leads_if_repeated(context, leads) if may_repeat and not context.after_apply else leads


def to_stack(
    source: Source,
    name: str,
    declared: DeclaredEquivalences,
    named: NamedAccounts,
    *,
    after_apply: bool = False,
    may_repeat: bool = False,
    sealed: Sealed | None = None,
) -> tuple[Stack, Analysis]:
    """With `may_repeat`, the stack also has the causes that hold if a baseline turns out to have the same diffs."""
    plan, code, accounts = source.plan, source.code, Accounts(source.plan, named)
    notes: Notes = (accounts.guessed, *source.faults)
    is_large = plan.unchanged_count + 2 * len(plan.changes) > _LARGE
    try:
        with meanwhile(partial(survey, plan), worth_it=is_large) as surveyed:
            analysis = _compare(plan, code, source.document, after_apply=after_apply)
            work = partial(assess, analysis, source, accounts)
            with meanwhile(work, worth_it=len(plan.changes) > _LARGE, form=list[Assessment], notes=notes) as assessed:
                leads = _explain(analysis.context, may_repeat=may_repeat)
                analysis = replace(analysis, leads=[located(code, each) for each in leads] if code else leads)
                publisher = Publisher(analysis, source, accounts, surveyed())
                stack = publisher.stack(name, declared, assessed(), sealed)
    except RecursionError:
        raise PlandiffError(TOO_DEEP) from None
    return stack, analysis
