"""A unit's configuration as `terragrunt render --json` gives it: includes merged, and expressions worked out."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from analyzer.model.regex import regex
from analyzer.readers.units import local_source, working_folders
from analyzer.runner.arguments import with_defaults

_SUBFOLDER = regex(r"(?<!:)(?<!:/)//([^?]+)")
_LAST_NAME = regex(r".+/([^.?]+)")


class _Extra(Struct):
    commands: list[str] | None = None
    arguments: list[str] | None = None
    env_vars: dict[str, str] | None = None
    required_var_files: list[str] | None = None
    optional_var_files: list[str] | None = None

    @property
    def words(self) -> list[str]:
        files = [*(self.required_var_files or ()), *filter(os.path.isfile, self.optional_var_files or ())]
        return [*(self.arguments or ()), *(f"-var-file={each}" for each in files)]


class _Module(Struct):
    source: str | None = None
    extra_arguments: dict[str, _Extra] | None = None
    before_hook: dict[str, object] | None = None
    after_hook: dict[str, object] | None = None


class _Generated(Struct):
    path: str = ""
    contents: str = ""
    disable: bool | None = None


class _State(Struct):
    backend: str
    config: dict[str, Any] | None = None
    encryption: dict[str, Any] | None = None


class Rendered(Struct):
    terraform: _Module = field(default_factory=_Module)
    remote_state: _State | None = None
    generate: dict[str, _Generated] | None = None
    inputs: dict[str, Any] | None = None
    locals: dict[str, Any] | None = None
    terraform_binary: str | None = None
    download_dir: str | None = None

    @property
    def extras(self) -> list[_Extra]:
        return list((self.terraform.extra_arguments or {}).values())

    @property
    def generated(self) -> list[_Generated]:
        return [each for each in (self.generate or {}).values() if not each.disable]

    @property
    def plan_environment(self) -> dict[str, str]:
        return {name: value for each in self._for_plan for name, value in (each.env_vars or {}).items()}

    @property
    def defaults(self) -> list[str]:
        """The options that its plan gets besides those of the command line."""
        words = [word for each in self._for_plan for word in each.words]
        return with_defaults(words, os.environ | self.plan_environment)

    @property
    def _for_plan(self) -> list[_Extra]:
        return [each for each in self.extras if "plan" in (each.commands or ())]

    @property
    def redirection(self) -> dict[str, str]:
        """`run --all` looks for the unit's module inside `TG_SOURCE`. A command in one unit would take all of that."""
        root, source = os.environ.get("TG_SOURCE"), self.terraform.source or ""
        module = _SUBFOLDER.search(source) or _LAST_NAME.search(source)
        return {"TG_SOURCE": f"{root}//{module[1]}" if module else ""} if root else {}

    def local_module(self, unit: Path) -> Path | None:
        """The folder that its `source` names, unless that is downloaded or replaced."""
        return local_source(self.terraform.source, unit) if self.terraform.source and not is_redirected() else None

    def folders(self, unit: Path) -> list[Path]:
        """Those at hand that hold its root module, or a part of it."""
        return [unit, *working_folders(unit), *filter(None, [self.local_module(unit)])]


def is_redirected() -> bool:
    return any(map(os.environ.get, ("TG_SOURCE", "TG_SOURCE_MAP")))
