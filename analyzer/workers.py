"""Work on another core, in a fork that already has the plan in memory. The result never depends on where it ran."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar

from msgspec import DecodeError, msgpack

T = TypeVar("T")
P = TypeVar("P")
Notes = Sequence[set[Any] | dict[Any, None]]
"""Collections that work adds to, such as the files that could not be read. Their order depends on the cores."""

_spare_cores = 0


def use_all_cores() -> None:
    """For the command alone: a library must not fork its caller's process."""
    global _spare_cores  # noqa: PLW0603
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    _spare_cores = cores - 1 if hasattr(os, "fork") else 0


def spare_cores() -> int:
    # A fork would copy the locks that other threads hold.
    threading = sys.modules.get("threading")
    return 0 if threading and threading.active_count() > 1 else _spare_cores


@contextmanager
def meanwhile(
    work: Callable[[], T], *, worth_it: bool = True, form: type[T] | None = None, notes: Notes = ()
) -> Iterator[Callable[[], T]]:
    """Gives the function that waits for the result. Work that fails over there is done again here, and raises here.

    A result whose `form` is given comes back many times faster. Work may change nothing but its `notes`.
    """
    global _spare_cores  # noqa: PLW0603
    if not (worth_it and spare_cores()):
        done = work()
        yield lambda: done
        return
    import pickle

    def packed() -> bytes:
        return pickle.dumps((msgpack.encode(work()) if form else work(), notes), pickle.HIGHEST_PROTOCOL)

    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        _spare_cores = 0
        _answer(packed, reading, writing)
    os.close(writing)
    with ExitStack() as running:
        running.callback(_end, child)
        pipe = running.enter_context(os.fdopen(reading, "rb"))

        def result() -> T:
            try:
                answer, theirs = pickle.load(pipe)
                done: T = msgpack.decode(answer, type=form) if form else answer
            except (EOFError, pickle.UnpicklingError, DecodeError):
                return work()
            finally:
                running.close()
            for ours, added in zip(notes, theirs, strict=True):
                ours.update(added)
            return done

        yield result


def _end(child: int | None) -> None:
    if child:
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def side_by_side(
    work: Callable[[P], T], parts: Sequence[P], *, form: type[T] | None = None, notes: Notes = ()
) -> list[T]:
    """The first part is done here, and each of the others in a fork. No part forks again."""
    global _spare_cores  # noqa: PLW0603
    with ExitStack() as running:
        others = [running.enter_context(meanwhile(partial(work, each), form=form, notes=notes)) for each in parts[1:]]
        spare, _spare_cores = _spare_cores, 0 if others else _spare_cores
        try:
            return [work(parts[0]), *(result() for result in others)]
        finally:
            _spare_cores = spare


def shares(things: Sequence[T], least: int) -> list[Sequence[T]]:
    """One for each core, as far as each can have `least` of them."""
    count = max(1, min(spare_cores() + 1, len(things) // least))
    return [things[len(things) * each // count : len(things) * (each + 1) // count] for each in range(count)]


def _answer(work: Callable[[], bytes], reading: int, writing: int) -> NoReturn:
    try:
        os.close(reading)
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(work())
    finally:
        # No traceback, which could print plan values, and none of the parent's clean-up.
        os._exit(0)
