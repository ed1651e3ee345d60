"""The errors of a log in which Terragrunt ran several units."""

from collections import Counter

from analyzer.diagnose.log import Failure
from analyzer.diagnose.place import OwnCode


def without_summary(logged: list[Failure]) -> list[Failure]:
    """Terragrunt repeats each error at the end, without its unit."""
    of_units = {each.identity for each in logged if each.unit}
    return [each for each in logged if each.unit or each.identity not in of_units]


def of_other_units(logged: list[Failure], own: OwnCode) -> set[Failure]:
    """Units have the same addresses, so one's plan would give another the wrong value to import or to fix."""
    units = Counter(address for address, unit in {(each.address, each.unit) for each in logged} if unit)

    def is_of_plan(failure: Failure) -> bool:
        told = own.is_of_plan(failure.unit)
        return units[failure.address] == 1 if told is None else told

    return {each for each in logged if each.unit and not is_of_plan(each)}
