"""Plan with Terraform or OpenTofu."""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Final

from analyzer.errors import PlandiffError
from analyzer.model.regex import regex
from analyzer.model.wording import counted
from analyzer.runner.arguments import options, saves_plan, with_defaults
from analyzer.runner.backend import backends_of, is_remote
from analyzer.runner.child import Progress, ToolFailedError, output_of, run_child
from analyzer.runner.given import MoreSecrets, given_secrets
from analyzer.runner.messages import failure, relay
from analyzer.runner.planned import Planned
from analyzer.runner.scope import terraform_scope
from analyzer.runner.workspace import stack_name

PLAN: Final = ("plan", "-input=false", "-no-color")
_PLANNED: Final = (0, 2)
"""The second is `-detailed-exitcode`'s for changes."""
_ERRORS = regex(rb"(?m)^(?:\x1b\[[\d;]*m|\xe2\x94\x82| )*Error: (?s:.*)")
_SUMMARY = regex(rb"(?m)^(?:\x1b\[[\d;]*m)*Plan:")


def plan(program: str, folder: Path, arguments: list[str], stack: str | None, progress: Progress) -> Planned:
    workspaces = partial(ask, program, folder, ["workspace", "list"], arguments, progress)
    planned = Planned(folder, stack_name(folder, stack, workspaces), scope=terraform_scope(arguments))
    if is_remote(backends_of(folder)):
        return speculate(planned, [program, *PLAN, *arguments], with_defaults([]), progress)
    with tempfile.TemporaryDirectory(prefix="plandiff-") as scratch:
        saved = Path(scratch, "tfplan")
        # The text plan is dropped: it shows the secrets that nobody marked.
        ended = run_child([program, *PLAN, f"-out={saved}", *arguments], folder, counter(progress), progress)
        if not saved.exists():
            raise PlandiffError(f"{program} made no plan; its own error is above.")
        show = [program, "show", "-json", "-no-color", *_needed_again(program, arguments), str(saved)]
        data = output_of(show, folder, progress)
    if ended.status not in _PLANNED and b'"errored":true' not in data:
        raise PlandiffError(f"{program} plan failed; its own error is above.")
    return planned._replace(data=data)


def ask(program: str, folder: Path, words: list[str], arguments: list[str], progress: Progress) -> bytes:
    return output_of([program, *words, *_needed_again(program, arguments)], folder, progress)


def _needed_again(program: str, arguments: list[str]) -> list[str]:
    """OpenTofu's other commands need a plan's variables if a module's source or the encryption is made from them."""
    return variable_options(with_defaults(arguments)) if program == "tofu" else []


def variable_options(arguments: list[str]) -> list[str]:
    return [f"-{name}={value}" for name, value in options(arguments, "var", "var-file")]


def counter(progress: Progress) -> Callable[[bytes], None]:
    refreshed = 0

    def count(line: bytes) -> None:
        nonlocal refreshed
        if b"Refreshing state" in line or b"Read complete" in line:
            refreshed += 1
            progress(f"{counted(refreshed, 'resource')} read")

    return count


def speculate(
    planned: Planned,
    command: list[str],
    defaults: list[str],
    progress: Progress,
    environment: Mapping[str, str] | None = None,
    secrets: MoreSecrets = list,
) -> Planned:
    """A plan that is saved nowhere, so that nobody can apply it. Its text is all that it gives."""
    lines: list[bytes] = []
    count = counter(progress)

    def keep(line: bytes) -> None:
        lines.append(line)
        count(line)

    # The last -out wins, and an empty one saves nothing.
    unsaved = ["-out="] if saves_plan(defaults) else []
    ended = run_child([*command, *unsaved], planned.folder, keep, progress, environment, secrets)
    text = b"".join(lines)
    planned = planned._replace(secrets=(*given_secrets(command, planned.folder), *secrets()))
    if ended.status in _PLANNED:
        return planned._replace(data=text)
    # A remote run's errors come with its log. One that a policy blocked still has a plan to show.
    errors = _ERRORS.search(text)
    said = relay(errors[0] if errors else b"", command, planned.folder, secrets) + "\n" + ended.complaint
    if not _SUMMARY.search(text):
        raise ToolFailedError(f"{command[0]} plan failed; its own error is above.", said)
    return planned._replace(data=text, error=failure(planned.name, said))
