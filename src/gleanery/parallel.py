"""Working on several items at once while keeping their order."""

import os
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

from gleanery.errors import GleaneryError, SettingsError

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)


def chunks(items: Iterable[Item], size: int, share: Callable[[Item], float] = lambda item: 0) -> Iterator[list[Item]]:
    """Of up to `size` items. A chunk also ends when their shares add up to 1."""
    chunk, filled = list[Item](), 0.0
    for item in items:
        chunk.append(item)
        if (filled := filled + share(item)) >= 1 or len(chunk) == size:
            yield chunk
            chunk, filled = [], 0.0
    if chunk:
        yield chunk


def in_turns(items: Iterable[Item], owner: Callable[[Item], Hashable], most: int | None = None) -> list[Item]:
    """The first item of each owner, then the second, up to `most` of each: no owner holds up or crowds out the rest."""
    turns: Counter[Hashable] = Counter()
    numbered = []
    for item in items:
        turns[key := owner(item)] += 1
        if most is None or turns[key] <= most:
            numbered.append((turns[key], item))
    return [item for _, item in sorted(numbered, key=lambda entry: entry[0])]


def ordered_map(work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Like `map`, on threads. It reads only a little ahead, so an endless input is fine."""
    running: deque[Future[Result]] = deque()
    threads = ThreadPoolExecutor(workers)
    try:
        for item in items:
            running.append(threads.submit(work, item))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # Ctrl+C must not wait for a slow server


def all_at_once(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(ordered_map(work, items, len(items)) if len(items) > 1 else map(work, items))


def one_blas_thread() -> AbstractContextManager[object]:
    """While our own threads fill the cores, those of the matrix library would only get in their way."""
    from threadpoolctl import threadpool_limits

    limit: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limit


def until(deadline: float, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result | GleaneryError]:
    """The results and errors that are there by a `time.monotonic` deadline, in order. The rest is abandoned."""
    outcomes: dict[int, Result | Exception] = {}

    def attempt(number: int) -> None:
        try:
            outcomes[number] = work(items[number])
        except Exception as error:
            outcomes[number] = error

    threads = [threading.Thread(target=attempt, args=(number,), daemon=True) for number in range(len(items))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    done: list[Result | GleaneryError] = []
    for _, outcome in sorted(dict(outcomes).items()):
        if isinstance(outcome, SettingsError) or (
            isinstance(outcome, Exception) and not isinstance(outcome, GleaneryError)
        ):
            raise outcome
        done.append(outcome)
    return done
