"""Check plans. The command line is a thin layer over these functions."""

import gc
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, field

from analyzer.errors import NotAPlanError, PlandiffError
from analyzer.model.plan import Plan, Problem
from analyzer.model.report import Notice, Report, Stack
from analyzer.model.schema import Schemas, merged
from analyzer.pipeline import to_stack
from analyzer.publish.mutes import Muter
from analyzer.publish.redact.no_values import without_values
from analyzer.publish.seals import Sealed
from analyzer.publish.settings import Settings
from analyzer.publish.stack import Analysis
from analyzer.publish.unjudged import text_notes
from analyzer.readers import files
from analyzer.readers.detect import read_input
from analyzer.readers.expected import Expected, missing, read_expected
from analyzer.source import Source
from analyzer.source.home import Homes
from analyzer.source.places import Places
from analyzer.workers import side_by_side, spare_cores

if TYPE_CHECKING:
    from analyzer.runner.planned import Planned

SchemasFor = Callable[[Plan, Path], Schemas]
Outcome = list[Stack] | PlandiffError


class Options(Struct, frozen=True, kw_only=True):
    source: Path | None = None
    """The folder of the configuration. By default the plan's folder, then the current one, if it matches the plan."""
    stack: str | None = None
    """A name for the stack; with several stacks, a prefix for their names."""
    after_apply: bool = False
    refresh: bool = False
    """Pulumi digests come from `pulumi refresh`."""
    no_values: bool = False
    accept: tuple[str, ...] = ()
    expect: tuple[str, ...] = ()
    """Stacks that must be among the inputs, as `--expect` takes them. One that is not is an errored stack."""
    baseline: Path | None = None
    """The base branch's plan or saved report, or a folder of them."""
    schema: Path | None = None
    """The output of `terraform providers schema -json`."""
    settings: Settings = field(default_factory=Settings)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Plans make millions of objects and no cycles, so the cycle collector would only slow things down."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Checker:
    """One check of any number of inputs."""

    uses_all_cores = True

    def __init__(self, options: Options) -> None:
        self.options = options
        self.muter = Muter(options.settings, options.accept, datetime.now(UTC).date())
        self.places = Places(options.source)
        self.latest: Analysis | None = None
        """Held so that a process about to end need not free it."""
        self.sealed: Sealed | None = {} if options.baseline else None
        self.homes = Homes(options.source)
        self.saved: list[Report] = []
        """The inputs that are reports already."""
        self.schemas = load_schemas(options.schema)

    def check(self, paths: list[Path]) -> Report:
        expected = read_expected(self.options.expect)
        sources = list(files.find_inputs(paths))
        shared = self._read_on_all_cores(sources)
        found: list[tuple[files.Input, list[Stack]]] = []
        skipped = failed = 0
        for source, outcome in zip(sources, shared or map(self.outcome_of, sources), strict=True):
            if not isinstance(outcome, PlandiffError):
                found.append((source, outcome))
            elif source.in_folder and isinstance(outcome, NotAPlanError):
                skipped += 1
            else:
                failed += 1
                found.append((source, [unreadable(source.name, f"{source.path}: {outcome}")]))
        stacks = [stack for _, own in found for stack in own] + self._absent(expected, found)
        if not stacks:
            raise PlandiffError(
                f"no plan found in {', '.join(map(str, paths))} ({skipped} other files).\n"
                "Write one with `terraform show -json tfplan > plan.json` or `pulumi preview --json > preview.json`."
            )
        if len(stacks) == failed == 1:
            raise PlandiffError(stacks[0].notices[0].message)
        return self.report(stacks, skipped, is_compared=bool(shared))

    def outcome_of(self, source: files.Input) -> Outcome:
        try:
            return self.read(source)
        except PlandiffError as error:
            # Its traceback would keep the whole input alive.
            return error.with_traceback(None)

    def _read_on_all_cores(self, sources: list[files.Input]) -> list[Outcome]:
        """Read, and compared with their baselines as stacks among others. Empty if one process is to do it."""
        shares = files.shares_of(sources, spare_cores() + 1) if self.uses_all_cores else []
        if len(shares) < 2:
            return []
        done = side_by_side(partial(_read_share, self.options), [[sources[each] for each in own] for own in shares])
        outcomes = dict(zip(chain(*shares), chain(*(each.outcomes for each in done)), strict=True))
        if sum(len(each) for each in outcomes.values() if isinstance(each, list)) < 2:
            return []
        for share in done:
            self.muter.declared.used |= share.used_equivalences
            self.saved += share.saved
        return [outcomes[each] for each in range(len(sources))]

    def _absent(self, expected: list[Expected], found: list[tuple[files.Input, list[Stack]]]) -> list[Stack]:
        if not expected:
            return []
        prefix, several = self.options.stack, sum(len(stacks) for _, stacks in found) > 1
        names = []
        for source, stacks in found:
            for stack in stacks:
                own = [f"{prefix}/{stack.name}" if several else prefix, stack.name] if prefix else [stack.name]
                names.append(source.stack_names(own) if len(stacks) == 1 else own)
        return [unreadable(each.name, each.complaint) for each in missing(expected, names)]

    def check_bytes(self, data: bytes) -> Report:
        source = files.Input(Path("plan"), "plan")
        stacks = self.stacks(read_input(files.unpack(data), refresh=self.options.refresh), source)
        return self.report(stacks + self._absent(read_expected(self.options.expect), [(source, stacks)]))

    def check_planned(self, plans: "list[Planned]", schemas_for: SchemasFor) -> Report:
        """One report of what `run` has planned."""
        alone = len(plans) == 1
        return self.report([stack for each in plans for stack in self._planned(each, schemas_for, alone=alone)])

    def _planned(self, planned: "Planned", schemas_for: SchemasFor, *, alone: bool) -> list[Stack]:
        if not planned.data and planned.error:
            return [unreadable(planned.name, planned.error)]
        source = files.Input(planned.folder / "plan", planned.name or "plan", project=planned.folder)
        try:
            contents = read_input(planned.data)
        except PlandiffError as error:
            if alone:
                raise
            return [unreadable(planned.name, f"{planned.name}: {error}")]
        for each in contents:
            if isinstance(each, Plan):
                each.name = planned.name or each.name
                each.schemas = schemas_for(each, planned.folder)
                each.secrets = [*each.secrets, *planned.secrets]
                each.errored |= bool(planned.error)
                each.partial |= planned.scope.partial or each.errored
                each.drift_unchecked |= planned.scope.drift_unchecked
                each.problems += [Problem("error", planned.error)] if planned.error else []
        return self.stacks(contents, source)

    def read(self, source: files.Input) -> list[Stack]:
        self.latest = None
        return self.stacks(files.load(source, refresh=self.options.refresh, folders=self.folders(source)), source)

    def stacks(self, contents: list[Plan | Report], source: files.Input) -> list[Stack]:
        options, stacks = self.options, []
        for index, content in enumerate(contents, 1):
            if isinstance(content, Report):
                self.saved.append(content)
                stacks += content.stacks
                continue
            numbered = f"{source.name}#{index}" if len(contents) > 1 else source.name
            name = numbered if source.in_folder and len(contents) == 1 else content.name or numbered
            content.schemas = content.schemas or self.schemas
            code = Source(content, self.folders(source, content), explicit=bool(options.source or source.project))
            stack, self.latest = to_stack(
                code,
                name,
                self.muter.declared,
                options.settings.accounts,
                after_apply=options.after_apply,
                may_repeat=bool(options.baseline),
                sealed=self.sealed,
            )
            stack.file = self.homes.of(options.stack or name, source.path)
            stacks.append(stack)
        return stacks

    def folders(self, source: files.Input, plan: Plan | None = None) -> list[Path]:
        """Where an input's configuration may be."""
        if source.project and not self.options.source:
            return [source.project]
        return self.places.of(source.path, plan.name if plan and plan.dialect.has_hcl else None)

    def compared(self, stacks: list[Stack]) -> list[Stack]:
        """The stacks, with what an earlier run has to say about them."""
        self.mark_origins(stacks, alone=len(stacks) == 1)
        return stacks

    def mark_origins(self, stacks: list[Stack], *, alone: bool, prefix: str = "") -> None:
        options = self.options
        if options.baseline:
            from analyzer.baseline import origins, store

            earlier = store.Store(options.baseline, options.settings.accounts, refresh=options.refresh)
            # It is given no folders: the files at hand would make the baseline look like this change.
            find = partial(earlier.find, alone=alone, named=bool(options.stack))
            origins.mark_origins(stacks, lambda name: find(prefix + name), self.sealed or {})

    def report(self, stacks: list[Stack], skipped: int = 0, *, is_compared: bool = False) -> Report:
        if self.options.stack:
            for stack in stacks:
                stack.name = self.options.stack if len(stacks) == 1 else f"{self.options.stack}/{stack.name}"
        seen: Counter[str] = Counter()
        stacks = stacks if is_compared else self.compared(stacks)
        for stack in stacks:
            self.muter.apply(stack)
            stack.file = stack.file or self.homes.of(stack.name)
            seen[stack.name] += 1
            if seen[stack.name] > 1:
                stack.name += f" ({seen[stack.name]})"
        if self.options.no_values:
            stacks = list(map(without_values, stacks))
        notes = self.muter.notes(of_plans=not self.saved) + text_notes(stacks)
        if len(self.saved) == 1 and len(self.saved[0].stacks) == len(stacks):
            # One saved report, read alone, says what it said before.
            notes = list(dict.fromkeys(self.saved[0].notes + notes))
            skipped += self.saved[0].skipped_files
        return Report(stacks=stacks, skipped_files=skipped, notes=notes)


class _Share(NamedTuple):
    outcomes: list[Outcome]
    used_equivalences: set[int]
    saved: list[Report]


def _read_share(options: Options, sources: list[files.Input]) -> _Share:
    checker = Checker(options)
    outcomes = list(map(checker.outcome_of, sources))
    stacks = [stack for each in outcomes if isinstance(each, list) for stack in each]
    checker.mark_origins(stacks, alone=False, prefix=f"{options.stack}/" if options.stack else "")
    return _Share(outcomes, checker.muter.declared.used, checker.saved)


def unreadable(name: str, message: str) -> Stack:
    return Stack(name=name, tool="unknown", errored=True, partial=True, notices=[Notice(kind="error", message=message)])


def check(*paths: str | os.PathLike[str], options: Options | None = None) -> Report:
    """Check plan files, folders of them and saved reports; `-` is standard input.

    Raises PlandiffError if nothing could be read. Otherwise an input that could not is an errored stack.
    """
    with collector_paused():
        return Checker(options or Options()).check(list(map(Path, paths)))


def check_bytes(data: bytes, options: Options | None = None) -> Report:
    """Check a plan that is already in memory."""
    with collector_paused():
        return Checker(options or Options()).check_bytes(data)


def load_schemas(path: Path | None) -> Schemas:
    if path is None:
        return {}
    from analyzer.readers.terraform.schema import read_schemas

    try:
        return merged(read_schemas(files.read_bytes(path)).values())
    except PlandiffError as error:
        raise PlandiffError(f"{path}: {error}") from None


def load_one_plan(path: Path, project: Path | None = None) -> Plan:
    """For the commands that need a plan's values, which a saved report no longer has."""
    try:
        first, *others = files.load(files.Input(path, ""), folders=Places(project).of(path))
    except PlandiffError as error:
        raise PlandiffError(f"{path}: {error}") from None
    if others or not isinstance(first, Plan):
        raise PlandiffError(f"{path}: this command needs one plan, not several or a saved report.")
    return first
