"""Whose an AWS account is."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Annotated, Final

from msgspec import Meta, Struct

from analyzer.model.plan import Plan
from analyzer.model.regex import regex
from analyzer.model.values import Value
from analyzer.providers import facts
from analyzer.providers.sorts import Trait

_ACCOUNT: Final = regex(r"(?:^|^AWS:|arn:[a-z*-]+:[a-z0-9*-]+:[a-z0-9*-]*:|amazonaws\.com/)(\d{12})(?![\w-])")


AccountId = Annotated[str, Meta(pattern=r"^\d{12}$")]


class NamedAccounts(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Those that the team's settings name."""

    own: tuple[AccountId, ...] = ()
    trusted: tuple[AccountId, ...] = ()


def account_in(text: Value) -> str | None:
    return _account_in(text) if isinstance(text, str) else None


@lru_cache(maxsize=4096)
def _account_in(text: str) -> str | None:
    found = _ACCOUNT.search(text)
    return found[1] if found else None


def _accounts_of(arns: Iterable[tuple[str, Value]]) -> set[str]:
    own = (arn for kind, arn in arns if arn and Trait.FOREIGN_ARN not in facts(kind).traits)
    return set(filter(None, map(account_in, own)))


class Accounts:
    def __init__(self, plan: Plan, named: NamedAccounts) -> None:
        self.plan, self.named = plan, named
        self.guessed: set[str] = set()
        """The accounts that were called outside only because none is known to be the team's."""

    @cached_property
    def _at_hand(self) -> set[str]:
        existing = (each for each in self.plan.changes if each.before and each.action != "read")
        callers = (
            (kind, values.get("arn") or values.get("account_id"))
            for kind, values in self.plan.unmarked
            if kind.startswith("data.") and Trait.CALLER in facts(kind).traits
        )
        return _accounts_of((each.kind, (each.before or {}).get("arn")) for each in existing) | _accounts_of(callers)

    @cached_property
    def in_plan(self) -> set[str]:
        """This reads every unchanged resource, so it is asked last."""
        return self._at_hand | _accounts_of(self.plan.unchanged_arns())

    def outside(self, principals: Iterable[str]) -> set[str]:
        found = set(filter(None, map(account_in, principals))).difference(self.named.own, self._at_hand)
        found = found and found - self.in_plan
        if found and not (self.in_plan or self.named.own):
            self.guessed |= found
        return found

    def trusts(self, accounts: set[str]) -> bool:
        return accounts.issubset(self.named.trusted)
