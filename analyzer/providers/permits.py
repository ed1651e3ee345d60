"""Access that a resource gives without an AWS policy document, and what its readers share."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum, auto
from typing import Final, Literal, NamedTuple

from analyzer.model.names import members
from analyzer.model.plan import Plan
from analyzer.model.report import Condition, Severity
from analyzer.model.values import SENSITIVE, UNKNOWN, Gap, Object, Value, to_json
from analyzer.providers.sorts import Fact

_PROTOCOL_NAMES: Final = {"6": "tcp", "17": "udp", "1": "icmp", "58": "icmpv6", "-1": "*", "all": "*"}
_LAST_PORT: Final = 65535


class Traffic(NamedTuple):
    protocol: str
    ports: str = ""
    """One port or a range; empty for all."""

    @classmethod
    def of(cls, protocol: Value, ports: str = "") -> "Traffic":
        name = text_of(protocol).lower()
        first, _, last = ports.partition("-")
        if ports == "*":
            ports = ""
        return cls(_PROTOCOL_NAMES.get(name, name), first if first == last else ports)

    def __str__(self) -> str:
        return "all traffic" if self == ALL_TRAFFIC else f"{self.protocol} {self.ports}".rstrip()

    @property
    def span(self) -> range | None:
        """The ports, if they are known. Other protocols use these fields for something else."""
        first, _, last = self.ports.partition("-")
        if self.protocol not in ("tcp", "udp", "*"):
            return None
        if not self.ports:
            return range(_LAST_PORT + 1)
        if first.isdecimal() and (last or first).isdecimal() and len(self.ports) < 12:
            return range(int(first), int(last or first) + 1)
        return None

    def contains(self, other: "Traffic") -> bool:
        if self in (ALL_TRAFFIC, other, Traffic(other.protocol)):
            return True
        own, inner = self.span, other.span
        return self.protocol == other.protocol and bool(own and inner and inner[0] in own and inner[-1] in own)


ALL_TRAFFIC: Final = Traffic("*")
HTTPS: Final = Traffic("tcp", "443")
CONNECTIONS: Final = Traffic("connections")
"""To a database or a cluster's API, on whichever port."""
INTERNET: Final = "0.0.0.0/0"


class Attached(NamedTuple):
    """Something that has statements of its own, which the plan may show elsewhere."""

    sort: Literal["policy", "group", "guardrail"]
    name: str


class Grantee(StrEnum):
    ANYONE = auto()
    OUTSIDER = auto()
    ACCOUNT = auto()
    """Whose it is depends on the AWS account in its name."""
    WORKLOAD = auto()
    OTHER = auto()


class Rights(StrEnum):
    """The values of the first two are their call-outs."""

    ADMIN = "administrator rights"
    ESCALATION = "can raise its own rights"
    NARROW = auto()
    """Literal actions on named things, none of which manages permissions or reads secrets."""
    OTHER = auto()


class Permit(NamedTuple):
    attribute: str
    principal: str
    action: str
    resource: str = ""
    conditions: tuple[Condition, ...] = ()
    allows: bool = True
    traffic: Traffic | None = None
    """Set when the principal is a network."""
    attached: Attached | None = None
    grantee: Grantee = Grantee.OTHER
    rights: Rights = Rights.OTHER
    at_most: Severity = "high"
    only_outside: bool = False
    possible: bool = False
    """The plan does not show whether there is such a limit. It counts only when it goes."""
    implied_by: tuple[str, ...] = ()
    """Actions that contain this one."""
    inside: tuple[str, ...] = ()
    """Resources that contain this one."""
    among: tuple[str, ...] = ()
    """Principals that contain this one."""

    @property
    def is_uncertain(self) -> bool:
        return is_uncertain(f"{self.principal}{self.action}{self.resource}{self.conditions}")


def from_network(
    attribute: str, origin: str, traffic: Traffic, target: str = "", conditions: tuple[Condition, ...] = ()
) -> Permit:
    return Permit(attribute, origin, str(traffic), target, conditions, traffic=traffic)


def guard(attribute: str, what: str, at_most: Severity = "high") -> Permit:
    return Permit(attribute, "", what, allows=False, at_most=at_most)


When = tuple[str, str]
"""For a row: a path, and the values that it must have. `unset` is one of them."""


class Permits(Fact, frozen=True, kw_only=True):
    """A way in which a type gives or limits access. `openings.py` has the usual ones, as rows.

    A resource that does not exist is read as one with no values, so an unset attribute must give the default.
    """

    when: When | None = None
    unless: When | None = None
    computed: tuple[str, ...] = ()
    """Attributes that the provider works out for a new object unless the code sets them."""
    dynamic: tuple[str, ...] = ()
    """Blocks that are unknown only when `dynamic` makes them, which the plan's configuration leaves out."""
    only_changes: bool = False
    """Every new resource has one, so only another value is news."""
    broad: bool = False
    """It is stated of all of a provider's types, and so does not show that this one is understood."""
    limits_others: bool = False
    """What it restricts exists without it, so deleting it lifts that. `PartOf` says so too."""
    pool: Callable[[str], str] | None = None
    """For permits that name their own target: from a type to what it shares with those that can take its place."""
    also: Callable[[Plan, Permit], Iterator[Permit]] | None = None
    """What else comes and goes with a permit, going by other resources of the plan."""

    def sort(self) -> type[Fact]:
        return Permits

    def permits(self, values: Object, path: str) -> Iterator[Permit]:
        raise NotImplementedError


class Reads(Permits, frozen=True):
    """Permits that take a function to read. With no path, it speaks for all of the type's attributes."""

    read: Callable[[Object], Iterator[Permit]]

    def permits(self, values: Object, path: str) -> Iterator[Permit]:
        return self.read(values)


class PartOf(Fact, frozen=True):
    """The attribute that names the resource, of type `whole`, to which this one gives a rule or setting."""

    whole: str

    def mentions(self) -> Iterable[str]:
        return [self.whole]


class NoAccess(Fact, frozen=True):
    """Attributes whose names sound like access, and that give none."""


def own_kind(kind: str) -> str:
    return kind


class Planned(str):
    """Stands for the id or ARN of a resource that the apply will make. Its text is that resource's address."""

    kind: str


def is_uncertain(text: str) -> bool:
    return UNKNOWN.label in text or SENSITIVE in text


def text_of(value: Value) -> str:
    return value if isinstance(value, str) else to_json(value).decode()


def texts(block: Value, *names: str) -> list[str]:
    """The non-empty values of some attributes, each of which may be a scalar or a list."""
    if type(block) is Gap:
        return [block.label]
    found = (each for name in names for each in members(block, name))
    return [text_of(each) for each in found if each not in ("", None) and each is not False]


def found_at(value: Value, path: str) -> list[Value]:
    """What is at a dotted path, through any lists on the way. An unknown part stands for all under it."""
    if type(value) is Gap:
        return [value]
    if "." not in path:
        return members(value, path)
    name, _, rest = path.partition(".")
    return [inner for each in members(value, name) for inner in found_at(each, rest)]


def texts_at(value: Value, *paths: str) -> list[str]:
    return [text_of(each) for path in paths for each in found_at(value, path) if each not in ("", None, {})]


def phrase(block: Value, *names: str) -> str:
    return " ".join(texts(block, *names))


def settings(block: Value, *names: str) -> tuple[Condition, ...]:
    return tuple(Condition(key=name, values=tuple(sorted(values))) for name in names if (values := texts(block, name)))
