"""What planning one folder gives."""

from pathlib import Path
from typing import NamedTuple

from analyzer.model.values import Value
from analyzer.runner.scope import Scope


class Planned(NamedTuple):
    folder: Path
    name: str
    """The stack's name, unless the plan has its own."""
    data: bytes = b""
    scope: Scope = Scope()
    error: str = ""
    """Why it failed, if the data does not say so itself."""
    secrets: tuple[Value, ...] = ()
    """What the tool was given, where the data is text: that lists no variables, and may show a copy unmarked."""
