"""The report: the redacted result of a check, and the JSON format that users keep."""

from collections.abc import Iterable
from typing import Annotated, Final, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from analyzer.errors import PlandiffError

SCHEMA_VERSION: Final = 1

Tool = Literal["terraform", "pulumi", "unknown"]
Action = Literal["create", "update", "replace", "delete", "read", "forget", "move", "import"]
Verdict = Literal["noise", "real", "unknown"]
Access = Literal["widens", "narrows", "both", "unknown"]
Severity = Literal["low", "medium", "high"]
Confidence = Literal["certain", "likely", "possible"]
Evidence = Literal["drift", "baseline", "text"]
Origin = Literal["new", "existing", "mixed", "unsure"]
Fate = Literal["reverted", "overwritten", "stays"]
TextForm = Literal["whole", "partial"]

DESTRUCTIVE: Final = ("delete", "replace", "forget")
SEVERITIES: Final[tuple[Severity, ...]] = ("low", "medium", "high")
OUTSIDE_ACCOUNT: Final = "outside account"


def highest(severities: Iterable[Severity | None]) -> Severity | None:
    found = set(severities)
    for each in reversed(SEVERITIES):
        if each in found:
            return each
    return None


class _Entry(Struct, kw_only=True, omit_defaults=True, gc=False):
    """Keys that have their default are left out of the JSON."""


class _Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """The same, for parts that are compared and grouped."""


class Location(_Value, frozen=True, kw_only=True):
    """A place in the source. `file` is relative to the repository's root, or else to the current folder."""

    file: str
    line: int
    role: str | None = None
    text: str | None = None


class Attribute(_Value, frozen=True, kw_only=True):
    """One differing path. `before` and `after` are display text, left out where that side has no value."""

    path: str
    verdict: Verdict
    before: str | None = None
    after: str | None = None
    lines: Annotated[tuple[str, ...], Meta(description="For multi-line text, a unified diff instead.")] = ()
    note: str | None = None
    rules: tuple[str, ...] = ()
    forces_replacement: bool = False
    sensitive: bool = False
    incidental: Annotated[bool, Meta(description="A consequence of the other differences, such as a new id.")] = False
    muted: str | None = None
    basis: Annotated[str | None, Meta(description="For an unknown value: a digest of all that it is made from.")] = None
    default: Annotated[bool, Meta(description="On a new resource: a module's or the provider's choice.")] = False
    within: Annotated[str | None, Meta(description="Tells the list member at the path from the others.")] = None
    existing: Annotated[bool, Meta(description="In a change that is not all existing: the baseline has this.")] = False
    turns_off: Annotated[str | None, Meta(description="The protection that this takes away.")] = None


class Condition(_Value, frozen=True, kw_only=True):
    """One test of a policy statement, or one setting that limits a rule."""

    operator: str = ""
    key: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.operator} {self.key} {', '.join(self.values) or '(no values)'}".lstrip()


class Grant(_Value, frozen=True, kw_only=True):
    """Access that appears or goes: every listed principal, action and resource, under the conditions."""

    path: str
    change: Literal["added", "removed"]
    effect: Literal["allow", "deny"]
    principals: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    not_principals: Annotated[tuple[str, ...], Meta(description="Instead of `principals`: all but these.")] = ()
    not_actions: Annotated[tuple[str, ...], Meta(description="Instead of `actions`: all but these.")] = ()
    not_resources: Annotated[tuple[str, ...], Meta(description="Instead of `resources`: all but these.")] = ()
    conditions: tuple[Condition, ...] = ()
    other_conditions: Annotated[
        tuple[Condition, ...], Meta(description="What the other side of the change demands for the same access.")
    ] = ()
    statement: str | None = None
    unchanged: Annotated[str | None, Meta(description="A count of the statement's other entries.")] = None
    warnings: tuple[str, ...] = ()
    severity: Annotated[Severity | None, Meta(description="Set where it widens access.")] = None
    outside_accounts: Annotated[tuple[str, ...], Meta(description="Those among the grantees.")] = ()
    holders: Annotated[tuple[str, ...], Meta(description="Who has the identity policy that says this.")] = ()
    meaning: Annotated[str | None, Meta(description="What the attached policy allows.")] = None
    existing: Annotated[bool, Meta(description="In a change that is not all existing: the baseline has this.")] = False
    possible: Annotated[bool, Meta(description="No request was found that the two sides treat differently.")] = False

    @property
    def elements(self) -> tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]:
        """For principals, actions and resources in turn: those that are listed, and those that are excepted."""
        return (
            (self.principals, self.not_principals),
            (self.actions, self.not_actions),
            (self.resources, self.not_resources),
        )

    @property
    def widens(self) -> bool:
        return (self.change == "added") == (self.effect == "allow")


class Change(_Entry, kw_only=True):
    """A planned change, a changed output, or drift."""

    address: str
    type: str
    action: Action
    verdict: Verdict
    fingerprint: str
    diff_id: Annotated[str | None, Meta(description="Equal for the same difference, on whichever object.")] = None
    object_id: Annotated[str | None, Meta(description="The id or ARN of the object that exists.")] = None
    name: Annotated[str | None, Meta(description="What the object that is made or destroyed is called.")] = None
    origin: Annotated[Origin | None, Meta(description="With a baseline: whether it has this change too.")] = None
    access: Access | None = None
    severity: Annotated[Severity | None, Meta(description="Set where access may widen.")] = None
    may_be_worse: Annotated[bool, Meta(description="What a text plan hides could raise the severity.")] = False
    holds_no_data: Annotated[bool, Meta(description="Destroying an object of this type loses no data or keys.")] = False
    attributes: tuple[Attribute, ...] = ()
    grants: tuple[Grant, ...] = ()
    unlisted: Annotated[str | None, Meta(description="A digest of policy edits that no grant tells of.")] = None
    limits_access: Annotated[bool, Meta(description="A new resource whose job is to restrict another.")] = False
    notes: tuple[str, ...] = ()
    moved_from: str | None = None
    imported: bool = False
    create_first: Annotated[bool, Meta(description="The new object is made before the old one goes.")] = False
    deposed: str | None = None
    fate: Annotated[Fate | None, Meta(description="For drift: what applying this plan does to it.")] = None
    location: Location | None = None
    muted: Annotated[str | None, Meta(description="The team's reason for accepting it.")] = None
    accepted: Annotated[bool, Meta(description="Let through by its fingerprint, so it passes every gate.")] = False

    @property
    def may_widen(self) -> bool:
        return self.access in ("widens", "both", "unknown")

    @property
    def deciding(self) -> list[Attribute]:
        """The attributes that are neither noise nor a consequence of the others."""
        return [each for each in self.attributes if each.verdict != "noise" and not each.incidental]

    @property
    def is_existing(self) -> bool:
        return self.origin == "existing"

    @property
    def destroys_data(self) -> bool:
        return self.action in ("delete", "replace") and not self.holds_no_data

    @property
    def risk(self) -> Severity | None:
        """The severity. A saved report that has none counts as high, so that no gate passes it unrated."""
        return (self.severity or "high") if self.may_widen else None


class Finding(_Entry, kw_only=True):
    """Why a diff is there (a cause), or what will go wrong on apply (a hazard)."""

    kind: Literal["cause", "hazard"]
    category: str
    rule: str
    address: str
    confidence: Confidence
    message: str
    fix: str
    path: str | None = None
    explains: Annotated[tuple[str, ...] | None, Meta(description="The differences meant, if not all at `path`.")] = None
    recurs: Annotated[bool, Meta(description="Applying will not make the diff go away.")] = False
    assumed: Annotated[
        Evidence | None, Meta(description="The cause holds if the diff comes back, and only this suggests so.")
    ] = None
    root: Annotated[str | None, Meta(description="The resource whose change sets this one off.")] = None
    snippet: Annotated[str | None, Meta(description="Code to add.")] = None
    location: Location | None = None
    other_locations: tuple[Location, ...] = ()
    origin: Annotated[str | None, Meta(description="Equal for findings that one edit resolves.")] = None
    existing: Annotated[bool, Meta(description="The baseline has it too.")] = False
    muted: str | None = None


class Notice(_Entry, kw_only=True):
    """An error, a warning, a deferred change, an invoked action, a changed option, unlisted drift, or a remark."""

    kind: Literal["error", "warning", "deferred", "invocation", "setting", "drift", "restriction", "note"]
    message: str
    address: str | None = None
    existing: Annotated[bool, Meta(description="The baseline has it too.")] = False


class Cure(_Value, frozen=True, kw_only=True):
    """A diff or a finding that the baseline has, and this plan does not."""

    address: str
    paths: Annotated[tuple[str, ...], Meta(description="For a diff: what is gone, if not all of it.")] = ()
    rule: Annotated[str | None, Meta(description="For a finding: its rule.")] = None


class Baseline(_Entry, kw_only=True):
    """What a stack was compared with."""

    timestamp: str | None = None
    age: Annotated[str | None, Meta(description="How much older it is than the plan, in words.")] = None
    cures: list[Cure] = []


class Stack(Struct, kw_only=True):
    """The result for one plan."""

    name: str
    tool: Tool
    file: Annotated[str, Meta(description="Stands for the stack where a result has no location.")] | UnsetType = UNSET
    timestamp: str | None = None
    errored: bool = False
    partial: bool = False
    drift_unchecked: Annotated[bool, Meta(description="The input cannot show drift.")] | UnsetType = UNSET
    """Left out unless it is true: a report saved without it does not say either way."""
    from_text: Annotated[TextForm, Meta(description="The input was a text plan, or part of one.")] | UnsetType = UNSET
    after_apply: bool = False
    unchanged: int = 0
    changes: list[Change] = []
    outputs: list[Change] = []
    drift: list[Change] = []
    findings: list[Finding] = []
    notices: list[Notice] = []
    baseline: Baseline | UnsetType = UNSET
    unjudged_types: Annotated[list[str], Meta(description="Changing types of whose access nothing is known.")] = []


class Report(Struct, kw_only=True):
    """The result of `plandiff check`."""

    schema_version: int = SCHEMA_VERSION
    stacks: list[Stack]
    skipped_files: Annotated[int, Meta(description="Files in a folder that were not plans.")] = 0
    notes: list[str] = []
    verified: Annotated[bool | UnsetType, Meta(description="From `verify`, whose stacks hold only what is new.")] = (
        UNSET
    )


class _Version(Struct):
    schema_version: int


_NEGATION: Final = "all except"
_decode_version = msgspec.json.Decoder(_Version).decode
_decode_report = msgspec.json.Decoder(Report).decode


def load_report(data: bytes) -> Report:
    try:
        version = _decode_version(data).schema_version
        if version > SCHEMA_VERSION:
            raise PlandiffError(
                f"this report has schema version {version}, and this plandiff reads up to {SCHEMA_VERSION}. "
                "Upgrade plandiff."
            )
        report = _decode_report(data)
    except msgspec.DecodeError as error:
        raise PlandiffError(f"this plandiff report is damaged: {error}") from None
    if _NEGATION.encode() in data:
        for change in (each for stack in report.stacks for each in stack.changes + stack.drift):
            change.grants = tuple(map(_with_negation_in_fields, change.grants))
    return report


def _with_negation_in_fields(grant: Grant) -> Grant:
    """Release 0.1 wrote a negated list as one that starts with a marker."""
    for name in ("principals", "actions", "resources"):
        marker, *entries = getattr(grant, name) or [""]
        if marker == _NEGATION and entries:
            grant = replace(grant, **{name: (), f"not_{name}": tuple(entries)})
    return grant


def json_schema() -> dict[str, object]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Report)}
