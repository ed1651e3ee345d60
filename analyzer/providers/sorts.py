"""The sorts of fact that a provider's module can state."""

from collections.abc import Callable, Hashable, Iterable
from enum import StrEnum, auto
from typing import Literal

from msgspec import Struct

from analyzer.model.text import Declared
from analyzer.model.values import Value


class Fact(Declared, frozen=True):
    """Something that is known of some resource types, or of some of their attributes.

    `on` lists `type` or `type.path.to.attribute`, split on white space. Paths have no list indices and go on into the
    document that a string holds. `{a,b}` gives alternatives. In a type `*` is any text; in a path a step `*` is any
    key and a step `**` is any depth. Types are written as `naming.py` gives them, so Kubernetes types have no `_v1`.
    """

    on: str

    def sort(self) -> "type[Fact]":
        """What it is looked up by."""
        return type(self)

    def mentions(self) -> Iterable[str]:
        """The other attributes that the fact names, for the schema test. A leading dot stands for its own type."""
        return ()


class Trait(StrEnum):
    IS_POLICY = auto()
    """The resource is the policy, as opposed to a key or queue that carries one."""
    STAR_IS_ANY_AWS = auto()
    """AWS documents the principals "*" and {"AWS": "*"} as equal for this service."""
    UNIQUE_SIDS = auto()
    ADDS_VERSION = auto()
    """The service stores a policy that has no Version with one."""
    FALLS_OPEN = auto()
    """Without a policy it gets a default one, or none applies."""
    RENDERS_POLICY = auto()
    """A data source that makes a policy document out of `statement` blocks."""
    PRINCIPAL = auto()
    """An identity that policies name by ARN, and that AWS binds to its unique id."""
    NAMES_ROLES = auto()
    """Its `arn` or `arns` spell roles as IAM does."""
    CALLER = auto()
    """Its `arn` is that of whoever makes the plan."""
    SHARED_POLICY = auto()
    """A policy that identities hold by attaching it."""
    INLINE_POLICY = auto()
    """It has an identity policy of its own, or of the identity that it is a part of."""
    ATTACHES_POLICIES = auto()
    WORKLOAD = auto()
    """An identity for programs, or a group of the stack's own machines."""
    FOREIGN_ARN = auto()
    """Its `arn` is that of something else, which may be in any account."""
    ID_HAS_ACCOUNT = auto()
    """Its `id` is its own ARN or URL, and so names the account that it is in."""
    GIVES_NO_ACCESS = auto()
    """Its name only sounds like access."""
    HOLDS_NO_DATA = auto()
    """Destroying it loses no data or keys: making it again from the code restores it."""
    REGENERATED = auto()
    """Programs often make up its content anew on every run."""
    ISSUES_TOKENS = auto()
    """A data source that gives a new token on every read."""
    SEES_THE_RUN = auto()
    """A data source whose answer depends on who makes the plan, or where."""
    NEVER_READ_BACK = auto()
    """It has no remote object, so the state holds exactly what the last apply was given."""
    ON_THIS_MACHINE = auto()
    """Its object is on the machine that applied it."""
    FINDS_NEWEST = auto()
    """A data source that looks up the newest image or version."""


class Is(Fact, frozen=True):
    trait: Trait


class Renamed(Fact, frozen=True):
    """Another name for a type. Facts are filed under the name that replacing `old` with `new` gives."""

    old: str
    new: str


class Row(Fact, frozen=True):
    """Attributes on which a rule proves two spellings the same. Only a row can make a difference noise."""

    rule: str
    source: str
    argument: Value = None
    when: tuple[str, tuple[str, ...]] | None = None
    """A top-level attribute and the values that it must have, on both sides, for the row to hold."""

    def mentions(self) -> Iterable[str]:
        return [f".{self.when[0]}"] if self.when else []


class Runs(Fact, frozen=True):
    """Types on which a write can do more than store values, so that equal values do not make an update harmless."""

    effect: str
    """Completes "an update of this type ..."."""
    only_with: str = ""
    """The attribute that turns this on, if it is not always so."""

    def mentions(self) -> Iterable[str]:
        return [f".{self.only_with}"] if self.only_with else []


class Harmless(Fact, frozen=True):
    """Attributes of a type that `Runs`, for which `source` shows that sending an equal value sets nothing off."""

    source: str


Role = Literal["identity", "trust", "session", "endpoint", "kms", "resource", "organization"]


class HoldsPolicy(Fact, frozen=True):
    """Attributes that hold an IAM policy which the service parses. Anywhere else one may be stored as bytes."""

    role: Role


class Completes(Fact, frozen=True):
    """The service completes a policy with an ARN of the `owner` whose `key` equals the resource's `link`."""

    what: Literal["api-shorthand", "implied-resource"]
    owner: str
    link: str
    key: str
    arn: str

    def mentions(self) -> Iterable[str]:
        return f".{self.link}", f"{self.owner}.{self.key}", f"{self.owner}.{self.arn}"


class SizeLimit(Fact, frozen=True):
    characters: int
    adjustable: bool = False
    counts_space: bool = False


class Waiter(Fact, frozen=True):
    """After writing a policy, the provider polls for about this long until the stored one matches."""

    service: str
    minutes: int
    drops_repeats: bool = False
    """The service is known to store a repeated principal once."""


class Serial(Fact, frozen=True):
    """Types of AWS Organizations, which refuses changes that arrive together."""

    depth: int
    """Parents come before their children."""
    retries: str | None
    """The provider's setting that makes it try again, if it does."""


class Scaled(Fact, frozen=True):
    """A resource of type `by` scales the one that its `link` names."""

    by: str
    link: str

    def mentions(self) -> Iterable[str]:
        return [f"{self.by}.{self.link}"]


class Deployed(Fact, frozen=True):
    """Attributes that deployment pipelines commonly rewrite."""


class Secret(Fact, frozen=True):
    """Attributes that hold a secret under a name that gives nothing away."""


class AlwaysMarked(Fact, frozen=True):
    """Attributes that the provider marks as sensitive whatever they hold.

    With a `switch`, the attribute is a plain setting while that sibling has one of the `plain` values. Without one, it
    is a map that has settings beside its secrets.
    """

    switch: str = ""
    plain: tuple[Value, ...] = ()

    def mentions(self) -> Iterable[str]:
        return [f".{self.switch}"] if self.switch else []


class DefaultTags(Fact, frozen=True):
    """The attribute into which the provider merges a block of its own configuration."""

    block: str


class Exclusive(Fact, frozen=True):
    """Each resource of the type replaces a whole setting. `keys` say whose."""

    keys: tuple[str, ...]

    def mentions(self) -> Iterable[str]:
        return [f".{self.keys[0]}"]


class Overlap(Struct, frozen=True):
    """`holder.attribute` is also written by each `sibling` whose `link` is one of the holder's `keys`."""

    holder: str
    attribute: str
    keys: tuple[str, ...]
    sibling: str
    link: str
    shape: Literal["whole", "member", "block", "inline-policy", "rule", "opaque"]
    """`opaque` where the two types have no common form."""
    value: str = ""
    """The sibling's attribute for `whole` and `member`; for `block`, the attributes that identify one."""
    also: tuple[str, ...] = ()
    """Attributes on which the two must agree as well."""
    facing: tuple[str, str | bool] | None = None
    """For a sibling that serves several attributes: its attribute that says which, and the value for this one."""
    renamed: tuple[tuple[str, str], ...] = ()
    """For `block`: names in the block, each with the sibling's name for it."""
    switches: tuple[tuple[str, str, str], ...] = ()
    """For an `opaque` block of booleans: each one, with the sibling's name for it and its word for true."""
    atoms: Callable[[Value, Value], set[Hashable]] | None = None
    """For `rule`: the parts in which the service stores one, given the holder's id."""
    apart: tuple[str, ...] = ()
    """For `block`: attributes by which several blocks may be about one thing."""
    always_set: bool = False
    """The holder cannot leave the attribute to others."""
    adopts: bool = False
    """For `member`: a sibling needs only its link and value, and creating one for a member that exists is harmless."""


class KeptWhenUnset(Fact, frozen=True):
    """An attribute of an overlap's holder whose live value the provider leaves alone once the code drops it."""


class ImportedBy(Fact, frozen=True):
    form: str
    """Its ID, with attributes in braces, and in capitals what only the user can know."""
    only_if: str = ""
    """What an error says if the resource itself exists, where others are about the objects that it installs."""

    def mentions(self) -> Iterable[str]:
        return [f".{each.partition('}')[0]}" for each in self.form.split("{")[1:]]


class Shared(Fact, frozen=True):
    """Files an overlap under both of its types. Make it with `shared`."""

    overlap: Overlap

    def mentions(self) -> Iterable[str]:
        overlap = self.overlap
        of_sibling = [overlap.link]
        if overlap.shape in ("whole", "member"):
            of_sibling.append(overlap.value)
        if overlap.facing:
            of_sibling.append(overlap.facing[0])
        return [
            *(f"{overlap.holder}.{name}" for name in (overlap.attribute, *overlap.keys)),
            *(f"{overlap.sibling}.{name}" for name in of_sibling),
        ]


def shared(*overlaps: Overlap) -> list[Fact]:
    return [Shared(f"{each.holder} {each.sibling}", each) for each in overlaps]
