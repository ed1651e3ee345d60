"""Name a stack after the workspace that is really planned."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Final

from analyzer.errors import PlandiffError
from analyzer.runner.backend import data_folder

_DEFAULT: Final = "default"


def stack_name(folder: Path, wanted: str | None, workspaces: Callable[[], bytes]) -> str:
    """`--stack` selects nothing here, so a name that suggests another workspace would mislabel the plan."""
    selected = _selected(folder)
    if not wanted:
        return folder.resolve().name if selected == _DEFAULT else selected
    if wanted == selected:
        return wanted
    listed = workspaces().decode(errors="replace")
    known = {line.strip("* \r") for line in listed.split("\n")} - {""}
    # Of `prod` and `prod-eu`, the name `app/prod-eu` means the longer.
    meant = max((each for each in sorted(known | {selected}) if _mentions(wanted, each)), key=len, default=None)
    if meant == selected or (meant is None and (selected == _DEFAULT or len(known) < 2 or _mentions(selected, wanted))):
        return wanted
    raise PlandiffError(
        f"--stack says {wanted}, but the workspace {selected} is selected. "
        + (f"Set TF_WORKSPACE={meant} to plan that one, or" if meant else f"Put {selected} in the name, or")
        + " leave out --stack."
    )


def _selected(folder: Path) -> str:
    file = data_folder(folder) / "environment"
    recorded = file.read_text(encoding="utf-8", errors="replace").strip() if file.is_file() else ""
    return os.environ.get("TF_WORKSPACE") or recorded or _DEFAULT


def _mentions(name: str, word: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", name))
