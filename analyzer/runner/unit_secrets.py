"""The secrets that Terragrunt gives a unit, which neither the command line nor the unit's folder shows."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from analyzer.model.regex import regex
from analyzer.model.values import Value
from analyzer.readers.units import is_unit, working_folders
from analyzer.runner.arguments import options, with_defaults
from analyzer.runner.declared import blocks_of, marked_in, sensitive_variables
from analyzer.runner.given import Setting, assigned, secret_among, settings
from analyzer.runner.rendered import Rendered, is_redirected
from analyzer.source.unit import Unit

_FROM_ENVIRONMENT = regex(r'get_env\(\s*"(\w+)"')
_DEPENDENCY = regex(r'config_path *= *"([^"$\n]+)"')


def rendered_secrets(unit: Path, rendered: Rendered, arguments: list[str]) -> Iterator[Value]:
    folders = rendered.folders(unit)
    words = with_defaults([*rendered.defaults, *(word for each in rendered.extras for word in each.words), *arguments])
    given: list[Setting] = [*(rendered.inputs or {}).items(), *settings(words, folders, os.environ)]
    given += [pair for each in rendered.extras for pair in settings([], [], each.env_vars or {})]
    sensitive = set().union(*map(sensitive_variables, folders))
    named = [name for _, name in options(words, "var-file")]
    for each in rendered.generated:
        sensitive |= {name for name, body in blocks_of(each.contents, "variable") if marked_in(body)}
        given += assigned(each.contents) if ".tfvars" in each.path or each.path in named else ()
    is_elsewhere = rendered.download_dir or os.environ.get("TG_DOWNLOAD_DIR")
    is_own = rendered.local_module(unit) or not (rendered.terraform.source or is_redirected())
    yield from _secret(given, sensitive, has_module=bool(is_own or (working_folders(unit) and not is_elsewhere)))
    state = rendered.remote_state
    for others in (rendered.locals, state and state.config, state and state.encryption):
        yield from secret_among(others.items() if others else (), set())


def written_secrets(folders: Iterable[Path]) -> Iterator[Value]:
    """As far as the files alone show: for units that are not rendered, and for those whose outputs they ask for."""
    units = {each.resolve(): Unit(each) for each in folders if is_unit(each)}
    texts = [(folder, config.file.text) for folder, unit in units.items() for config in unit.merged]
    others = {(folder / path).resolve() for folder, text in texts for path in _DEPENDENCY.findall(text)}
    for unit in (*units.values(), *map(Unit, filter(is_unit, others - units.keys()))):
        places = [unit.folder, *working_folders(unit.folder), *filter(None, [unit.module])]
        given = list(settings(with_defaults([]), places, os.environ))
        for name, each in unit.inputs.items():
            given += [(name, each.value.plain())] if each.value.is_known else ()
            given += [(name, os.environ.get(variable)) for variable in _FROM_ENVIRONMENT.findall(each.node.text)]
        yield from _secret(given, set().union(*map(sensitive_variables, places)), has_module=len(places) > 1)


def _secret(given: list[Setting], sensitive: set[str], *, has_module: bool) -> Iterator[Value]:
    """Only the module tells which variables are sensitive. Without it, any may be."""
    return secret_among(given, sensitive if has_module else {name for name, _ in given})
