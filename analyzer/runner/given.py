"""The secrets that a tool is given, which its errors may repeat with nothing to tell them by."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final

from analyzer.model.regex import regex
from analyzer.model.secret_names import is_secret_name
from analyzer.model.values import Value, embedded_json, leaves
from analyzer.runner.arguments import options, with_defaults
from analyzer.runner.backend import text_of
from analyzer.runner.declared import attributes_in, blocks_in, sensitive_variables
from analyzer.source.files import COMMENT, HEREDOC, STRING

MoreSecrets = Callable[[], Iterable[Value]]
"""Those that the command line and its folder do not show. Asked once the tool has ended, and so has its modules."""
Setting = tuple[str, Value]

_FOLDERS: Final = ("PWD", "OLDPWD")
_LITERAL = regex(
    rf'(?m)(?:(?P<name>[\w-]+)"? *[=:] *)?(?:(?P<text>(?>{STRING}))(?! *[=:])|(?P<lines>{HEREDOC})'
    rf"|(?<![\w.-])(?P<number>\d[\d.]*+)(?![\w-]))|{COMMENT}"
)


def given_secrets(arguments: list[str], folder: Path) -> Iterator[Value]:
    """The values of the variables that are declared sensitive or named like a secret, and of such environment."""
    given = settings(with_defaults(arguments), [folder], os.environ)
    return secret_among(given, sensitive_variables(folder))


def settings(arguments: list[str], folders: Sequence[Path], environment: Mapping[str, str]) -> Iterator[Setting]:
    """Every value that a variable is given, whichever wins."""
    for _, each in options(arguments, "var", "config", "c"):
        yield from _written(*each.partition("=")[::2])
    for name, value in environment.items():
        if name.startswith("TF_VAR_"):
            yield from _written(name.removeprefix("TF_VAR_"), value)
        elif name not in _FOLDERS and is_secret_name(name):
            yield name, value
    for folder in folders:
        named = (folder / each for _, each in options(arguments, "var-file"))
        # Not a pipe, which the tool has emptied and nobody writes to.
        for file in filter(os.path.isfile, (*folder.glob("*.tfvars"), *folder.glob("*.tfvars.json"), *named)):
            yield from assigned(text_of(file))
        for name, body in blocks_in(folder, "variable"):
            yield from _literals(name, body.get("default", ""))


def secret_among(given: Iterable[Setting], sensitive: set[str]) -> Iterator[Value]:
    for name, value in given:
        if name in sensitive or is_secret_name(name):
            yield value
        else:
            yield from (leaf for path, leaf in leaves(value) if any(is_secret_name(str(each)) for each in path))


def _written(name: str, text: str) -> Iterator[Setting]:
    """On the command line and in the environment, a list or an object is written in HCL."""
    yield name, text
    if text.lstrip().startswith(("[", "{")):
        yield from _literals(name, text)


def assigned(text: str) -> Iterator[Setting]:
    """The file may be the one that the tool cannot parse."""
    if isinstance(document := embedded_json(text), dict):
        yield from document.items()
        return
    for name, value in attributes_in(text):
        yield from _literals(name, value)


def _literals(variable: str, text: str) -> Iterator[Setting]:
    """Each under its variable's name and under its own."""
    for found in _LITERAL.finditer(text):
        lines = "\n".join(map(str.strip, (found["lines"] or "").splitlines()[1:-1]))
        if value := lines or found["number"] or _unquoted(found["text"] or ""):
            yield from ((name, value) for name in (variable, found["name"]) if name)


def _unquoted(text: str) -> str:
    decoded = embedded_json(f"[{text}]")
    plain = str(decoded[0]) if isinstance(decoded, list) and decoded else text[1:-1].replace('\\"', '"')
    return plain.replace("$${", "${").replace("%%{", "%{")
