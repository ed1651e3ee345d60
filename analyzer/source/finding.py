"""Choose the folder whose source a plan was made from."""

from pathlib import Path
from typing import TYPE_CHECKING, Final

from analyzer.model.names import without_keys
from analyzer.model.plan import Plan
from analyzer.readers.units import is_unit
from analyzer.source.files import configuration_files
from analyzer.source.project import Project, split_address

if TYPE_CHECKING:
    from analyzer.source.unit_project import UnitProject

_MAX_SAMPLE: Final = 40


def find_project(plan: Plan, folders: list[Path], *, explicit: bool) -> Project | None:
    """The first folder that has at least half of the root module's blocks as the plan recorded them."""
    units: list[UnitProject] = []
    for folder in dict.fromkeys(map(Path.resolve, folders)):
        if is_unit(folder):
            from analyzer.source import unit_project

            unit = unit_project.UnitProject(folder, plan)
            if explicit or (unit.fit > 0 if unit.is_absent else _matches(unit)):
                units.append(unit)
        elif configuration_files(folder) and not units:
            trial = Project(folder, plan)
            if explicit or _matches(trial) or trial.unreadable:
                return trial
    # Units share their modules, so only their inputs tell namesakes apart.
    best = [each for each in units if len(units) == 1 or each.fit == max(other.fit for other in units)]
    return best[0] if len(best) == 1 else None


def _matches(project: Project) -> bool:
    plan = project.plan
    recorded = [node for node in (*plan.configuration.blocks, *plan.configuration.modules) if node]
    nodes = [node for node in recorded if not split_address(node)[0]][:_MAX_SAMPLE]
    if not nodes:
        addresses = [without_keys(each.address) for each in (*plan.changes, *plan.drift)[:_MAX_SAMPLE] if each.after]
        nodes = [".".join(each.split(".")[:2]) if each.startswith("module.") else each for each in addresses]
    return 2 * sum(bool(project.span(node) or project.generator(node)) for node in nodes) >= max(1, len(nodes))
