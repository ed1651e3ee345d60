"""`plandiff fix --verify`: edit, plan again, and keep what the plan proves."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final

from analyzer.cli.console import tell
from analyzer.cli.progress import spinner
from analyzer.cli.tentative import Files, tentatively
from analyzer.errors import PlandiffError
from analyzer.model.plan import Plan
from analyzer.model.wording import counted
from analyzer.pipeline import analyze
from analyzer.publish.stack import Analysis
from analyzer.readers.detect import read_input
from analyzer.repair import Cure, Repair
from analyzer.repair.outcome import added_blocks
from analyzer.repair.trial import Trial, by_edit
from analyzer.repair.verdicts import verdicts
from analyzer.runner import Program, ask, detect, make_plans
from analyzer.runner.arguments import options, with_defaults
from analyzer.runner.schemas import schemas_for
from analyzer.runner.scope import terraform_scope
from analyzer.source.code import Code
from analyzer.source.finding import find_project

_INIT: Final = ["init", "-input=false", "-no-color", "-backend=false", "-get=false"]
"""Installs a provider that an edit calls for, and leaves the backend and the modules as they are."""
_LOCK: Final = ".terraform.lock.hcl"


class Planning:
    def __init__(self, folder: Path, tool: str | None, arguments: list[str]) -> None:
        self.folder, self.program, self.arguments = folder, Program(tool) if tool else detect(folder), arguments
        if self.program == Program.PULUMI:
            raise PlandiffError("`fix` edits Terraform and OpenTofu source only. `plandiff run` says what to change.")
        modes = options(with_defaults(arguments), "destroy", "refresh-only")
        if any(value != "false" for _, value in modes) or terraform_scope(arguments).drift_unchecked:
            raise PlandiffError("a plan with -destroy, -refresh-only or -refresh=false cannot prove an edit.")

    def plan(self, title: str, *, with_schemas: bool = False) -> Plan:
        with spinner(title) as progress:
            (planned,) = make_plans(self.program, self.folder, self.arguments, None, progress, below=False)
            if planned.error:
                raise PlandiffError(planned.error)
            plan = read_input(planned.data)[0]
            if not isinstance(plan, Plan) or plan.errored or plan.from_text == "partial":
                raise PlandiffError(f"{self.program} plan failed; its own error is above.")
            if planned.scope.drift_unchecked:
                raise PlandiffError("a plan with -refresh=false cannot prove an edit.")
            plan.secrets = [*plan.secrets, *planned.secrets]
            plan.partial |= planned.scope.partial
            if with_schemas:
                plan.schemas = schemas_for(self.program, self.arguments, progress, plan, self.folder)
        return plan

    def install(self) -> None:
        with spinner("Installing the provider that an edit needs") as progress:
            ask(self.program, self.folder, _INIT, self.arguments, progress)


class _Bench:
    """Brings the files to one choice of edits, and plans."""

    def __init__(self, planning: Planning, result: Repair, files: Files) -> None:
        self.planning, self.result, self.files = planning, result, files
        self.first = result.analysis.context
        self._installed: set[str] = set()

    def edit(self, cures: Sequence[Cure]) -> None:
        contents = self.result.patch_of(cures).contents()
        self.files.set({file.path: text.encode() for file, text in contents.items()})
        known = {each.split(".")[-2].partition("_")[0] for each in self.first.plan.configuration.blocks}
        providers = {kind.partition("_")[0] for kind, _ in added_blocks(cures)} - known
        if providers != self._installed:
            self.files.undo_tool()
            self._installed = set()
        if providers != self._installed:
            self.files.expect_change(self.planning.folder / _LOCK)
            self._installed = providers
            self.planning.install()

    def plan(self, cures: Sequence[Cure]) -> Analysis:
        self.edit(cures)
        edits = counted(len(by_edit(cures)), "edit") if cures else "no edits"
        plan = self.planning.plan(f"Planning with {edits}")
        plan.schemas = self.first.plan.schemas
        project = find_project(plan, [self.result.patch.project.home], explicit=True)
        return analyze(plan, Code(project) if project else None, after_apply=self.first.after_apply)


def prove_folder(folder: Path, tool: str | None, arguments: list[str], repair: Callable[[Plan], Repair]) -> int:
    planning = Planning(folder, tool, arguments)
    return prove(planning, repair(planning.plan(f"Planning with {planning.program}", with_schemas=True)))


def prove(planning: Planning, result: Repair) -> int:
    """Returns the exit status."""
    with tentatively({file.path: file.text.encode() for file in result.patch.contents()}) as files:
        bench = _Bench(planning, result, files)
        trial = Trial(result.analysis, bench.plan)
        try:
            trial.run(result.cures)
            bench.edit(trial.kept)
        except PlandiffError as error:
            raise PlandiffError(f"{error} No edit is kept.") from None
    for line in verdicts(result, trial):
        tell(line)
    return 1 if trial.has_failed and not trial.kept else 0
