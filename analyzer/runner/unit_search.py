"""Which Terragrunt units a run of a folder plans."""

import os
from functools import partial
from pathlib import Path
from typing import Final

from msgspec import Struct, field

from analyzer.errors import PlandiffError
from analyzer.readers.units import UNIT_FILES, is_unit, marked_folders
from analyzer.runner.backend import text_of
from analyzer.runner.child import Progress, output_of
from analyzer.runner.terragrunt_calls import answer_of, environment
from analyzer.runner.unit_secrets import written_secrets
from analyzer.source.files import configuration_files
from analyzer.source.unit import Unit

_COVER_PLAN: Final = frozenset({"plan", "all", "all_except_output"})


class _Exclude(Struct):
    holds: bool = field(default=False, name="if")
    actions: list[str] | None = None


class _Found(Struct):
    type: str
    path: str
    include: dict[str, str] | None = None
    exclude: _Exclude = field(default_factory=_Exclude)

    @property
    def is_planned(self) -> bool:
        is_excluded = self.exclude.holds and not _COVER_PLAN.isdisjoint(map(str.lower, self.exclude.actions or ()))
        return self.type == "unit" and not is_excluded


def find_units(folder: Path, progress: Progress) -> list[str]:
    marked = list(marked_folders(folder))
    secrets = partial(written_secrets, marked)
    if any((each / "terragrunt.stack.hcl").exists() for each in marked):
        output_of(["terragrunt", "stack", "generate"], folder, progress, environment(), secrets)
    # Not `--as plan`: to put them in order, it drops each unit that is in a cycle or depends on one.
    words = ["find", "--json", "--include", "--exclude"]
    found = answer_of(words, folder, list[_Found], progress, environment(choosing=True), secrets)
    paths = [Path(each.path) for each in found if each.is_planned]
    if not (os.environ.get("TG_FILTER") or (folder / ".terragrunt-filters").exists()):
        paths += [each.relative_to(folder) for each in marked if is_in_json(each)]
    includes = {(folder / file).resolve() for each in found for file in (each.include or {}).values()}
    shared = {file.parent for file in includes if file.name in UNIT_FILES and _is_only_shared(file.parent)}
    units = [each.as_posix() for each in dict.fromkeys(paths) if (folder / each).resolve() not in shared]
    if not units:
        raise PlandiffError(f"Terragrunt finds no unit to plan in {folder}.")
    return units


def is_in_json(unit: Path) -> bool:
    """Terragrunt plans such a unit, but neither `find` nor `run --all` sees it."""
    return is_unit(unit) and not (unit / UNIT_FILES[0]).exists()


def _is_only_shared(included: Path) -> bool:
    """In the older layout, the configuration that units share is a terragrunt.hcl too. But one may include a unit."""
    if configuration_files(included):
        return False
    if not is_unit(included):
        return True
    unit = Unit(included)
    return unit.source is None if unit.merged else "source" not in text_of(unit.path)
