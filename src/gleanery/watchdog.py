"""Ending a worker process that is stuck. Outside a worker, all of this does nothing."""

import faulthandler
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

ITEM_SECONDS = 60.0

_limits: list[float] = []  # the lowest one holds, and 0 is a pause
_restarting = threading.Lock()


@contextmanager
def watching(seconds: float) -> Iterator[None]:
    """The process ends when there is no `beat` for so long, even inside C code."""
    _limits.append(seconds)
    try:
        beat()
        yield
    finally:
        _limits.remove(seconds)
        _restart()


@contextmanager
def paused() -> Iterator[None]:
    """For a step that may rightly take minutes, such as the first use of a thesaurus."""
    if not _limits:
        yield
        return
    with watching(0):
        yield


def beat() -> None:
    """Another item is done."""
    if _limits:
        _restart()


def _restart() -> None:
    with _restarting:
        if seconds := min(_limits, default=0):
            faulthandler.dump_traceback_later(seconds, exit=True, file=_nowhere())
        else:
            faulthandler.cancel_dump_traceback_later()


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
