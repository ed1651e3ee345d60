"""Run a tool so that an interrupt reaches it exactly once, and it has time to release its state lock."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from analyzer.errors import PlandiffError
from analyzer.runner.given import MoreSecrets
from analyzer.runner.messages import relay

Progress = Callable[[str], None]

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Ended(NamedTuple):
    status: int
    complaint: str
    """Its standard error, masked."""


class ToolFailedError(PlandiffError):
    def __init__(self, message: str, complaint: str) -> None:
        super().__init__(message)
        self.complaint = complaint


def run_child(
    command: list[str],
    folder: Path | str,
    on_line: Callable[[bytes], None],
    progress: Progress,
    environment: Mapping[str, str] | None = None,
    secrets: MoreSecrets = list,
) -> Ended:
    """What the child writes to standard error goes on to the user's when it ends, with its secrets masked."""
    stopped = False
    child: subprocess.Popen[bytes] | None = None

    def forward(_signal: int, _frame: FrameType | None) -> None:
        nonlocal stopped
        stopped = True
        # On Windows the console has already told the child.
        if child is not None and sys.platform != "win32":
            # The whole group, as a terminal would: Terragrunt counts on that to reach its own children.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGINT)

    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = {each: signal.signal(each, forward) for each in STOPS if in_main_thread}
    try:
        # In its own session the child misses the terminal's Ctrl-C: Terraform takes a second one as "quit now".
        with tempfile.TemporaryFile() as errors:
            with subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stderr=errors,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                start_new_session=True,
            ) as child:
                for line in child.stdout or ():
                    on_line(line)
                    if stopped:
                        progress("waiting for the tool to stop cleanly")
            errors.seek(0)
            complaint = relay(errors.read(), command, Path(folder), secrets)
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)
    if stopped:
        raise KeyboardInterrupt
    return Ended(child.returncode, complaint)


def output_of(
    command: list[str],
    folder: Path,
    progress: Progress,
    environment: Mapping[str, str] | None = None,
    secrets: MoreSecrets = list,
) -> bytes:
    """What a command prints. Raises ToolFailedError if it fails."""
    lines: list[bytes] = []
    ended = run_child(command, folder, lines.append, progress, environment, secrets)
    if ended.status:
        raise ToolFailedError(f"{command[0]} {command[1]} failed; its own error is above.", ended.complaint)
    return b"".join(lines)
