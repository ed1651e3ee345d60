"""Call Terragrunt so that its answers can be read and its errors masked."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

import msgspec

from analyzer.model.regex import regex
from analyzer.runner.child import Progress, ToolFailedError, output_of
from analyzer.runner.given import MoreSecrets
from analyzer.runner.rendered import Rendered
from analyzer.runner.unit_secrets import rendered_secrets, written_secrets
from analyzer.runner.unit_variables import passed_on

T = TypeVar("T")

RUN_ONE: Final = ("terragrunt", "run", "--tf-forward-stdout", "--")
_QUIET: Final = {"TG_NON_INTERACTIVE": "true", "TG_NO_COLOR": "true", "TG_NO_TIPS": "true"}
_LOG: Final = {"TG_LOG_LEVEL": "warn", "TG_LOG_FORMAT": "pretty"}
"""Errors can be masked only in this layout, and a fuller log has the outputs of dependencies."""
_LOG_CHOICES: Final = ("TG_LOG_", "TERRAGRUNT_LOG_", "TERRAGRUNT_JSON_LOG", "TERRAGRUNT_TF_JSON_LOG")
_OWN_CHOICES: Final = (
    *("TG_ALL", "TG_GRAPH", "TG_FILTER", "TG_QUEUE_", "TG_OUT_DIR", "TG_JSON_OUT_DIR", "TG_REPORT_", "TG_WORKING_DIR"),
    *("TERRAGRUNT_INCLUDE_", "TERRAGRUNT_OUT_DIR", "TERRAGRUNT_JSON_OUT_DIR", "TERRAGRUNT_WORKING_DIR"),
)
"""Variables that would add units whose backend nobody has looked at, or save plans elsewhere."""
_NO_FILTERS: Final = ("TG_DAG", "TG_QUEUE_CONSTRUCT_AS", "TG_WORKING_DIR", "TERRAGRUNT_WORKING_DIR")
"""Variables with which `find` would put the units in order, or look elsewhere."""
_OPENS_JSON = regex(rb"[{\[]")


def environment(*, choosing: bool = False) -> dict[str, str]:
    """The user's filters count while the units are chosen, and not after."""
    dropped = _LOG_CHOICES + (_NO_FILTERS if choosing else _OWN_CHOICES)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | _LOG | _QUIET


def call_in(unit: Path, rendered: Rendered, arguments: list[str]) -> tuple[dict[str, str], MoreSecrets]:
    """The environment and the secrets of a command in one unit."""
    variables = environment() | rendered.redirection | passed_on(unit, rendered, arguments)
    return variables, partial(rendered_secrets, unit, rendered, arguments)


def ask(unit: Path, words: list[str], arguments: list[str], progress: Progress) -> bytes:
    variables, secrets = call_in(unit, render(unit, progress), arguments)
    return _last_document(output_of([*RUN_ONE, *words], unit, progress, variables, secrets))


def render(unit: Path, progress: Progress) -> Rendered:
    return answer_of(["render", "--json"], unit, Rendered, progress, environment(), partial(written_secrets, [unit]))


def answer_of(
    words: list[str], folder: Path, shape: type[T], progress: Progress, variables: dict[str, str], secrets: MoreSecrets
) -> T:
    printed = output_of(["terragrunt", *words], folder, progress, variables, secrets)
    try:
        return msgspec.json.decode(_last_document(printed), type=shape)
    except msgspec.DecodeError:
        message = f"the output of `terragrunt {words[0]}` is not that of Terragrunt 1."
        raise ToolFailedError(message, f"Error: {message}") from None


def _last_document(printed: bytes) -> bytes:
    """What a `run_cmd` prints comes before the JSON, and may be JSON too."""
    for opening in _OPENS_JSON.finditer(printed):
        with suppress(msgspec.DecodeError):
            return bytes(msgspec.json.decode(memoryview(printed)[opening.start() :], type=msgspec.Raw))
    return printed
