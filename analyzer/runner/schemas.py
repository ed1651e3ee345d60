"""The schemas of a project's providers. Asking for them takes seconds, so each version's is kept on disk."""

import contextlib
import os
from pathlib import Path
from urllib.parse import quote

import msgspec

from analyzer.errors import PlandiffError
from analyzer.model.plan import Plan
from analyzer.model.regex import regex
from analyzer.model.schema import Schemas, merged
from analyzer.readers.terraform.schema import read_schemas
from analyzer.runner import Program, ask
from analyzer.runner.child import Progress

_LOCKED = regex(r'provider "([^"]+)" \{\s*version\s*= "([^"]+)"')


def schemas_for(program: Program, arguments: list[str], progress: Progress, plan: Plan, folder: Path) -> Schemas:
    """Empty where they would change nothing or cannot be had: they only sharpen advice."""
    if not any(each.action in ("update", "replace") for each in plan.changes):
        return {}
    try:
        locked = _LOCKED.findall((folder / ".terraform.lock.hcl").read_text(encoding="utf-8"))
        files = {address: _cache_file(address, version) for address, version in locked}
        found = _cached(files) or _fetched(files, program, folder, arguments, progress)
    except (OSError, UnicodeError, PlandiffError):
        return {}
    return merged(found)


def _cache_file(address: str, version: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "plandiff" / "schemas" / f"{quote(f'{address}@{version}', safe='@')}.json"


def _cached(files: dict[str, Path]) -> list[Schemas]:
    try:
        return [msgspec.json.decode(each.read_bytes(), type=Schemas) for each in files.values()]
    except (OSError, msgspec.DecodeError):
        return []


def _fetched(
    files: dict[str, Path], program: Program, folder: Path, arguments: list[str], progress: Progress
) -> list[Schemas]:
    progress("reading the providers' schemas, once for each version")
    found = read_schemas(ask(program, folder, ["providers", "schema", "-json"], arguments, progress))
    # A cache that cannot be written costs only time.
    with contextlib.suppress(OSError):
        for address, file in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(msgspec.json.encode(found.get(address, {})))
    return list(found.values())
