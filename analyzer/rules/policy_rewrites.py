"""Rewrites of an AWS policy that keep its meaning. `policy/` proves them; these say when AWS is the author."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, Final

from analyzer.compare.model import Judged
from analyzer.model.names import fold
from analyzer.model.report import Confidence
from analyzer.model.text import joined, say
from analyzer.policy.attached import PolicyChange
from analyzer.policy.document import (
    NO_POLICY,
)
from analyzer.policy.rewrites import spellings
from analyzer.rules.context import Context
from analyzer.rules.duplicate_principal import DUPLICATE_PRINCIPAL
from analyzer.rules.missing_version import MISSING_VERSION, lacks_version
from analyzer.rules.parts import PathOf
from analyzer.rules.rule import Group, Lead, Rule, Workshop
from analyzer.rules.sources import GUIDE, SPELLING
from analyzer.source.documents import descend, statements_of
from analyzer.source.edits import (
    NO_EDIT,
    CannotFixError,
    Edit,
)
from analyzer.source.literals import is_literal, replacement
from analyzer.source.sharing import Sharing, is_read_from_outside
from analyzer.source.syntax import Node
from analyzer.source.traced import Traced

if TYPE_CHECKING:
    from analyzer.source.code import Code

_COPY: Final = "Write the policy in the form that AWS returns."
_OTHER_USES: Final = "the text has other uses, where its case may matter"
_ALWAYS_REWRITTEN: Final = {
    "api-shorthand": say(
        "API Gateway expands `execute-api:/` to the API's full ARN, so the stored policy never matches."
    ),
    "implied-resource": say("OpenSearch adds the domain's ARN as Resource, so the stored policy never matches."),
}
_HARMLESS: Final = frozenset(
    {"policy-format", "policy-order", "list-of-one", "empty-sid", "account-root", "quoted-condition"}
)
"""What current providers forgive. A diff of only these is AWS's doing, not an edit."""


def _detect(context: Context) -> Iterator[Lead[PolicyChange]]:
    for judged, change in context.written_policies:
        same_meaning = change.before is not NO_POLICY and change.comparison and change.comparison.same
        explained = change.new_repeats or lacks_version(judged, change)
        if same_meaning and not explained and (lead := _respelled(context, judged, change)):
            yield lead


def _respelled(context: Context, judged: Judged, change: PolicyChange) -> Lead[PolicyChange] | None:
    rules = next((each.rules for each in judged.differences if each.policy is change), ())
    for name in _ALWAYS_REWRITTEN.keys() & rules:
        return Lead(BY_ID[name], judged, "certain", change, _ALWAYS_REWRITTEN[name], path=change.path, recurs=True)
    edits = [name for name in rules if name not in _HARMLESS]
    drift = context.drift_at(judged, change.path)
    rewritten = context.after_apply or bool(drift and set(drift.rules) & set(edits))
    if not rules or (edits and not rewritten):
        return None  # A one-time refactor: applying it ends the diff.
    message = say(
        "AWS returns `{path}` in its own form: {what}.",
        path=PathOf(judged, change.path),
        what=joined(say("{rule.title}", rule=BY_ID[each]) for each in rules),
    )
    confidence: Confidence = "certain" if rewritten else "likely"
    first = [each for each in (*edits, "policy-order", *rules) if each in rules]
    return Lead(rule_for(first), judged, confidence, change, message, path=change.path, recurs=rewritten)


def rule_for(names: Iterable[str]) -> Rule[PolicyChange]:
    """The first that is a rewrite. A repeat or a missing Version in the stored policy is not the code's."""
    return next((BY_ID[each] for each in names if BY_ID[each] in RULES), BY_ID["policy-format"])


def _fix(workshop: Workshop, lead: Lead[PolicyChange]) -> list[Edit]:
    """Write actions and condition keys as AWS stored them."""
    found = _misspelled(workshop.code, lead)
    if not found:
        raise CannotFixError("no literal in the source accounts for the difference")
    sharing, wanted_by = workshop.once(_all_misspelled)
    instances = workshop.code.users.instances(lead.judged.resource)
    if workshop.code.users.hides_instances(lead.judged.resource):
        raise CannotFixError("a text plan leaves out unchanged instances, which may be stored as they are written")
    for value, _ in found:
        if sharing.first_editable(value):
            raise CannotFixError(_OTHER_USES)
        if any(each.before and each.address not in wanted_by[value.origin] for each in instances):
            raise CannotFixError("another instance shares the text, and is stored as it is written")
    return [replacement(value.origin, text) for value, text in found if value.origin]


def _all_misspelled(workshop: Workshop) -> tuple[Sharing, dict[Node | None, set[str]]]:
    values: list[Traced] = []
    wanted_by: dict[Node | None, set[str]] = {}
    for lead in (each for rule in RULES for each in workshop.leads_of(rule)):
        with suppress(CannotFixError), workshop.code.project.tolerating():
            for value, _ in _misspelled(workshop.code, lead):
                values.append(value)
                wanted_by.setdefault(value.origin, set()).add(lead.judged.resource.address)
    return Sharing(values), wanted_by


def _misspelled(code: "Code", lead: Lead[PolicyChange]) -> list[tuple[Traced, str]]:
    """The literals that AWS stored in another case, each with that spelling."""
    change = lead.subject
    # The resource's own verdict may be `unknown` for what its update does. It is the policy that needs the proof.
    if not any(each.policy is change and each.verdict == "noise" for each in lead.judged.differences):
        raise CannotFixError(NO_EDIT)
    stored = [pair for each in (change.before or NO_POLICY).statements for pair in spellings(each).items()]
    by_key, as_stored = dict(stored), {name for _, name in stored}
    written = {name for each in (change.after or NO_POLICY).statements for name in spellings(each).values()}
    document = code.policy(lead.judged.resource, lead.path)
    statements = statements_of(document)
    for statement, key in product(statements, ("Action", "NotAction", "Condition")):
        holders, part = [document, document.value["Statement"], statement], statement.member(key)
        if part and is_read_from_outside(code.project, holders, key, part.use):
            raise CannotFixError(_OTHER_USES)
    return [
        (value, by_key[fold(value.value)])
        for statement in statements
        for value in _literals(statement)
        if value.value in written - as_stored and fold(value.value) in by_key
    ]


def _literals(statement: Traced) -> Iterator[Traced]:
    """The quoted actions and condition keys of a statement, each with its history."""
    values = []
    for name in ("Action", "NotAction"):
        if actions := descend(statement, (name,)):
            values += actions.items() if isinstance(actions.value, list) else [actions]
    condition = descend(statement, ("Condition",))
    operators = condition.members() if condition else []
    for tests in operators:
        keys = tests.origin.children[::2] if tests.origin and tests.origin.kind == "object" else []
        values += [tests.take(Traced(key.value, key)) for key in keys]
    return (each for each in values if is_literal(each) and isinstance(each.value, str) and "$" not in each.value)


_rewrite = partial(Rule[PolicyChange], group=Group.POLICY, differs_in=SPELLING, detect=_detect, fix=_fix)

RULES = (
    _rewrite(
        id="policy-format",
        category="policy-spelling",
        title="formatting",
        why="White space, JSON escapes, key order and percent-encoding of the whole document carry no meaning.",
        advice="Upgrade the provider, or write the policy minified with sorted keys, as AWS returns it.",
        source=GUIDE + "grammar.html",
    ),
    _rewrite(
        id="policy-order",
        category="policy-order",
        title="reordered",
        why="Statements, principals, actions, resources and condition values are sets.",
        advice="Upgrade the provider; current ones ignore order. Sorting does not help, because AWS's order is "
        "its own.",
        source=GUIDE + "evaluation-logic.html",
    ),
    _rewrite(
        id="duplicate-entry",
        category="policy-spelling",
        title="an entry repeated",
        why="Actions, resources and condition values are sets.",
        advice="Remove the repeat from the list.",
        source=GUIDE + "grammar.html",
    ),
    _rewrite(
        id="duplicate-statement",
        category="policy-spelling",
        title="a statement repeated",
        why="A second copy of a statement adds nothing. A repeated Sid stays real where the service refuses it.",
        advice="Remove the copy.",
        source=GUIDE + "evaluation-logic.html",
    ),
    _rewrite(
        id="list-of-one",
        category="policy-spelling",
        title="a list of one for a single value",
        why="A value and a list of just that value are the same, one level deep.",
        advice=_COPY,
        source=GUIDE + "grammar.html",
    ),
    _rewrite(
        id="action-case",
        category="policy-spelling",
        title="letter case of actions",
        why="Action names ignore ASCII case. Resources and principals do not.",
        advice=_COPY,
        source=GUIDE + "elements_action.html",
    ),
    _rewrite(
        id="condition-key-case",
        category="policy-spelling",
        title="letter case of condition keys",
        why="Condition keys ignore ASCII case. Operators and values do not.",
        advice=_COPY,
        source=GUIDE + "elements_condition.html",
    ),
    _rewrite(
        id="quoted-condition",
        category="policy-spelling",
        title="quotes around a condition value",
        why="Quotes around a number or Boolean are optional. The number's digits are kept, so 1.10 is not 1.1.",
        advice=_COPY,
        source=GUIDE + "grammar.html",
    ),
    _rewrite(
        id="account-root",
        category="policy-spelling",
        title="an account id for its root ARN",
        why="Under `AWS` in a principal, twelve digits mean that account's root ARN in the resource's own partition.",
        advice=_COPY,
        source=GUIDE + "elements_principal.html",
    ),
    _rewrite(
        id="empty-sid",
        category="policy-spelling",
        title="an empty Sid",
        why="An empty Sid is no Sid.",
        advice="Leave the Sid out.",
        source=GUIDE + "elements_sid.html",
    ),
    _rewrite(
        id="policy-label",
        category="policy-spelling",
        title="label only (Sid or Id)",
        why="Sid and Id never affect access. Lambda, SQS, SNS and EventBridge do remove a permission by its Sid.",
        advice=_COPY,
        source=GUIDE + "elements_sid.html",
    ),
    _rewrite(
        id="version-changed",
        category="policy-spelling",
        title="another Version, with no variables in use",
        why="The two language versions differ in policy variables, so they agree when no resource or condition "
        "holds `${`.",
        advice=_COPY,
        source=GUIDE + "elements_version.html",
    ),
    _rewrite(
        id="split-or-merged",
        category="policy-spelling",
        title="statements split or merged",
        why="Statements that differ in one positive element, or in the values of one positive condition, can be "
        "joined or cut apart.",
        advice=_COPY,
        source=GUIDE + "evaluation-logic.html",
    ),
    _rewrite(
        id="covered-entry",
        category="policy-spelling",
        title="entries that others already cover",
        why="An entry or statement adds nothing when a wider one of the same effect contains it, or when a Deny "
        "that stays overrides it.",
        advice=_COPY,
        source=GUIDE + "evaluation-logic.html",
    ),
    _rewrite(
        id="star-principal",
        category="policy-spelling",
        title='"*" for {"AWS": "*"}',
        why="AWS documents the two as equal for anonymous callers. This is the weakest rule: it applies only under "
        "Allow, and only to S3, SQS, SNS, KMS and OpenSearch.",
        advice=_COPY,
        source=GUIDE + "elements_principal.html",
    ),
    _rewrite(
        id="empty-condition",
        category="policy-spelling",
        title="an empty Condition",
        why='`"Condition": {}` tests nothing. An empty list of values is different, and stays real.',
        advice="Leave the Condition out.",
        source="https://docs.aws.amazon.com/IAM/latest/UserGuide/access-analyzer-reference-policy-checks.html",
    ),
    _rewrite(
        id="operator-synonym",
        category="policy-spelling",
        title="an operator for its synonym",
        why="ArnEquals is ArnLike; StringLike without wildcards is StringEquals; a plain negated operator is its "
        "IfExists form.",
        advice=_COPY,
        source=GUIDE + "elements_condition_operators.html",
    ),
    _rewrite(
        id="condition-value-spelling",
        category="policy-spelling",
        title="condition values respelled",
        why="Address ranges, instants and numbers are compared as such under their own operators, and case is "
        "ignored under IgnoreCase.",
        advice=_COPY,
        source=GUIDE + "elements_condition_operators.html",
    ),
    _rewrite(
        id="pattern-spelling",
        category="policy-spelling",
        title="a pattern respelled",
        why="`**` matches what `*` does, and the key inside `${...}` ignores case.",
        advice=_COPY,
        source=GUIDE + "variables.html",
    ),
    _rewrite(
        id="api-shorthand",
        category="policy-server-rewrite",
        title="`execute-api:/` for the full ARN",
        why="API Gateway expands the shorthand to the API's own ARN, which the plan must supply.",
        advice="Write the API's execution ARN in place of `execute-api:`.",
        source="https://docs.aws.amazon.com/apigateway/latest/developerguide/apigateway-resource-policies-examples.html",
    ),
    _rewrite(
        id="implied-resource",
        category="policy-server-rewrite",
        title="no Resource for the domain's own",
        why="OpenSearch fills in a missing Resource with the domain's ARN and `/*`; the plan must supply that ARN.",
        advice="Spell out Resource: the domain's ARN followed by `/*`.",
        source="https://github.com/hashicorp/terraform/issues/9107",
    ),
)
BY_ID: Final[dict[str, Rule[Any]]] = {rule.id: rule for rule in (*RULES, DUPLICATE_PRINCIPAL, MISSING_VERSION)}
