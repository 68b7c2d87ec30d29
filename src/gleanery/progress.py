"""Telling the user about slow steps: a bar on a terminal, log lines anywhere else."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gleanery import watchdog

LOG_SECONDS = 30

log = logging.getLogger("gleanery")

Advance = Callable[[float], None]


def log_to_stderr() -> None:
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Yield a function that moves the bar forward."""
    with watchdog.paused():
        if _is_terminal():
            with _bar(description, total, shows_count=False) as advance:
                yield advance
        else:
            log.info(description)
            yield lambda _: None


@contextmanager
def counter(description: str, total: int | None) -> Iterator[Advance]:
    """The same for the items of a batch, whose number may be unknown. A log gets a line now and then."""
    done, told = 0.0, time.monotonic()

    def tell(amount: float) -> None:
        nonlocal done, told
        done += amount
        if time.monotonic() - told > LOG_SECONDS:
            told = time.monotonic()
            log.info(f"{description}: {done:,.0f}" + (f" of {total:,}" if total else ""))

    if _is_terminal():
        with _bar(description, total, shows_count=True) as advance:
            yield advance
    else:
        yield tell


def _is_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def _bar(description: str, total: float | None, shows_count: bool) -> Iterator[Advance]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), *[MofNCompleteColumn()] * shows_count)
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, transient=shows_count) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda amount: bar.advance(task, amount)
        bar.update(task, total=1, completed=1)
