"""What a configuration declares about its variables. It is only scanned, since it may be what the tool cannot parse."""

from collections.abc import Iterator
from pathlib import Path

from analyzer.model.regex import regex
from analyzer.model.secret_names import is_secret_name
from analyzer.model.values import as_list, at, embedded_json, to_json
from analyzer.runner.backend import data_folder, text_of
from analyzer.source.files import COMMENT, HEREDOC, STRING, configuration_files

_SKIPPED = rf"{STRING}|{COMMENT}|{HEREDOC}"
_HEADER = regex(rf'(?m){_SKIPPED}|^[ \t]*(?P<kind>[a-z]+) +"?(?P<name>[\w-]+)"? *\{{')
_ATTRIBUTE = regex(rf"(?m){_SKIPPED}|(?P<opens>[\[{{(])|(?P<closes>[\]}})])|^[ \t]*(?P<name>[\w-]+) *=(?!=)")
_TRUE = regex(r'\s*"?true\b')
_PASSED = regex(r'\s*(?:"\$\{)?(?:sensitive\()?var\.([\w-]+)')


def attributes_in(text: str, *, at_margin: bool = True) -> Iterator[tuple[str, str]]:
    """The outermost attributes, each with its text. One `at_margin` also ends another whose bracket is not closed."""
    depth, starts, closed = 0, [], len(text)
    for token in _ATTRIBUTE.finditer(text):
        depth += bool(token["opens"]) - bool(token["closes"])
        if depth < 0 and not at_margin:
            closed = token.start()
            break
        if token["name"] and (depth <= 0 or (at_margin and token.start() == token.start("name"))):
            starts.append(token)
    for token, end in zip(starts, [*(each.start() for each in starts[1:]), closed], strict=False):
        yield token["name"], text[token.end() : end]


def blocks_in(folder: Path, kind: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The label of each such block, and the text of its attributes."""
    for text in map(text_of, configuration_files(folder)):
        yield from blocks_of(text, kind)


def blocks_of(text: str, kind: str) -> Iterator[tuple[str, dict[str, str]]]:
    if isinstance(document := embedded_json(text), dict):
        labelled = (pair for each in as_list(document.get(kind)) if isinstance(each, dict) for pair in each.items())
        for name, bodies in labelled:
            for body in (each for each in as_list(bodies) if isinstance(each, dict)):
                yield name, {key: to_json(value).decode() for key, value in body.items()}
    elif kind in text:
        for header in (each for each in _HEADER.finditer(text) if each["kind"] == kind):
            entries = attributes_in(text[header.end() :], at_margin=False)
            # A `validation` block may follow an attribute, and is no part of its value.
            yield header["name"], {name: value.partition("validation {")[0] for name, value in entries}


def marked_in(body: dict[str, str]) -> bool:
    return any(_TRUE.match(body.get(each, "")) for each in ("sensitive", "ephemeral"))


def sensitive_variables(folder: Path) -> set[str]:
    """Those that a root module declares so, and those that it passes to such a variable of another module."""
    manifest = embedded_json(text_of(data_folder(folder) / "modules" / "modules.json"))
    installed = {
        str(at(each, ("Key",))): folder / str(at(each, ("Dir",))) for each in as_list(at(manifest, ("Modules",)))
    }
    return _sensitive(folder, "", installed)


def _sensitive(folder: Path, prefix: str, installed: dict[str, Path]) -> set[str]:
    found = {name for name, body in blocks_in(folder, "variable") if marked_in(body)}
    for name, arguments in blocks_in(folder, "module"):
        key = prefix + name
        inner = _sensitive(installed[key], f"{key}.", installed) if key in installed else set()
        secret = (text for each, text in arguments.items() if each in inner or is_secret_name(each))
        found |= {passed[1] for text in secret if (passed := _PASSED.match(text))}
    return found
