"""Get a plan's variables to the other commands that Terragrunt runs for it, to which it passes no argument.

OpenTofu needs them wherever it opens an encrypted plan or state, or works out a module's source.
"""

import os
import shlex
import shutil
from pathlib import Path

from analyzer.model.regex import regex
from analyzer.runner.arguments import options, with_defaults
from analyzer.runner.backend import text_of
from analyzer.runner.rendered import Rendered
from analyzer.runner.terraform import variable_options
from analyzer.source.files import configuration_files

_READ_EARLY = regex(r"(?m)\bkey_provider\b|^\s*(?:source|version) *=.*\b(?:var|local)\.")


def passed_on(unit: Path, rendered: Rendered, arguments: list[str]) -> dict[str, str]:
    """The environment that does it. Units can be planned together only where it is the same."""
    if not _runs_tofu(rendered):
        return {}
    words = {"show": variable_options(with_defaults(arguments))}
    if _reads_variables_early(unit, rendered):
        own = {
            name.removeprefix("TF_VAR_"): each for name, each in rendered.plan_environment.items() if "TF_VAR_" in name
        }
        words["show"] = [f"-var={name}={value}" for name, value in own.items()]
        words["show"] += variable_options([*rendered.defaults, *arguments])
        words["providers_schema"] = words["show"]
        # The `init` of a dependency gets these too, in its own folder.
        given = options(with_defaults(arguments), "var", "var-file")
        words["init"] = [f"-{name}={_anchored(unit, each) if name == 'var-file' else each}" for name, each in given]
    added = {f"TF_CLI_ARGS_{command}": shlex.join(each) for command, each in words.items() if each}
    return {name: f"{os.environ.get(name, '')} {each}".lstrip() for name, each in added.items()}


def _runs_tofu(rendered: Rendered) -> bool:
    chosen = os.environ.get("TG_TF_PATH") or os.environ.get("TERRAGRUNT_TFPATH") or rendered.terraform_binary
    return "tofu" in Path(chosen or shutil.which("tofu") or "").name


def _reads_variables_early(unit: Path, rendered: Rendered) -> bool:
    texts = [text_of(file) for folder in rendered.folders(unit) for file in configuration_files(folder)]
    texts += [each.contents for each in rendered.generated]
    texts.append((os.environ | rendered.plan_environment).get("TF_ENCRYPTION", ""))
    return any(map(_READ_EARLY.search, texts)) or bool(rendered.remote_state and rendered.remote_state.encryption)


def _anchored(unit: Path, file: str) -> str:
    return str((unit / file).absolute()) if (unit / file).is_file() else file
