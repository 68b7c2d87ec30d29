"""Running chunks in order, so that neither a bad item nor a killed run loses any other."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from typing import Self

from gleanery.batch.journal import Journal
from gleanery.batch.work import Item, Row, Work, as_bytes, carry_out, pack, unpack
from gleanery.batch.workers import Cluster, Processes, WorkerLostError, Workers
from gleanery.errors import GleaneryError, InputError, SettingsError
from gleanery.parallel import cores, ordered_map
from gleanery.progress import counter
from gleanery.watchdog import ITEM_SECONDS


class _LostError(Exception):
    """A chunk without rows. The text says why."""


class Batch:
    """How a task's `…_many` method runs. Use it in a `with` block: leaving that without an error ends the run.

    `workers` is a number of processes, by default one for each core where that pays; with 0 all runs in this one.
    `scheduler` is the address of a Dask cluster. `resume` takes the rows that an equal run left before it was killed.
    A worker that spends `time_limit` seconds on one item is ended.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        resume: bool = True,
        time_limit: float = ITEM_SECONDS,
        show_progress: bool = False,
    ) -> None:
        if workers is not None and (scheduler or workers < 0):
            raise SettingsError("give a number of workers from 0 up, or a scheduler, and not both")
        if not 0 < time_limit <= 1e6:
            raise SettingsError("the time limit must be more than 0 seconds, and at most a million")
        self.scheduler, self._count, self._resume = scheduler, workers, resume
        self._seconds, self._shows_progress = time_limit, show_progress
        self._workers: Workers | None = Cluster(scheduler) if scheduler else None
        self._finished: list[Journal] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._workers:
            self._workers.close()
        for journal in self._finished if kind is None else ():
            journal.discard()

    def run(self, work: Work[Item, Row], chunks: Iterable[list[Item]], total: int | None = None) -> Iterator[Row]:
        """One row an item, in order. The items of a chunk are answered together, wherever that happens."""
        chunks, first = iter(chunks), list[list[Item]]()
        while (len(first) < 2 or sum(map(len, first)) < work.processes_from) and (more := list(islice(chunks, 1))):
            first += more
        workers = self._workers_for(work, sum(map(len, first)))
        journal = Journal(work.order, as_bytes(first[0]), self._resume) if len(first) > 1 else None
        answer, waiting = partial(self._answer, work, workers, journal), chain(_taken(first), chunks)
        with ExitStack() as stack:
            advance = None
            for rows in ordered_map(answer, waiting, 2 * workers.count) if workers else map(answer, waiting):
                if journal and self._shows_progress:  # only now, as the first chunk may draw bars of its own
                    advance = advance or stack.enter_context(counter(work.name.capitalize(), total))
                    advance(len(rows))
                yield from rows
        self._finished += [journal] if journal else []

    def run_chunk(self, work: Work[Item, Row], chunk: Iterable[Item]) -> list[Row]:
        """For work that a run finds on its way."""
        return self._answer(work, self._workers_for(work, work.processes_from), None, list(chunk))

    def _workers_for(self, work: Work[Item, Row], items: int) -> Workers | None:
        if not self._workers and (self._count or (self._count is None and items >= work.processes_from)):
            self._workers = Processes(self._count or cores())
        return self._workers

    def _answer(
        self, work: Work[Item, Row], workers: Workers | None, journal: Journal | None, chunk: list[Item]
    ) -> list[Row]:
        sent = as_bytes(chunk) if journal or workers else b""
        if journal and (rows := journal.get(sent)) is not None:
            return rows
        try:
            rows, packed = self._attempt(work, workers, chunk, sent)
        except _LostError:
            rows, packed = _rescue(lambda items: self._attempt(work, workers, items)[0], work.fail, chunk), b""
        if journal and work.is_final(rows):
            journal.put(sent, packed or pack(rows))
        return rows

    def _attempt(
        self, work: Work[Item, Row], workers: Workers | None, items: list[Item], sent: bytes = b""
    ) -> tuple[list[Row], bytes]:
        try:
            if not workers:
                return list(work.answer(work.tool, items)), b""
            packed = workers.call(carry_out, work.order, sent or as_bytes(items), self._seconds)
        except WorkerLostError:
            raise _LostError(f"it crashed its worker, or took more than {self._seconds:g} s") from None
        except InputError as error:
            raise _LostError(str(error)) from None
        except (GleaneryError, CancelledError):
            raise
        except Exception as error:
            raise _LostError(f"it failed with {type(error).__name__}: {str(error)[:200]}") from None
        return unpack(packed), packed


def _rescue(
    attempt: Callable[[list[Item]], list[Row]], fail: Callable[[Item, str], Row], chunk: list[Item]
) -> list[Row]:
    """Try each item alone, and then the sound ones together, since they are each other's context."""
    try:
        attempt([])
    except _LostError as error:
        raise SettingsError(f"no worker can start: even without an input, {error}") from None
    rows, sound = list[Row](), list[int]()
    for number, item in enumerate(chunk):
        try:
            rows += attempt([item])
            sound.append(number)
        except _LostError as error:
            rows.append(fail(item, str(error)))
    try:
        together = dict(zip(sound, attempt([chunk[number] for number in sound]), strict=True))
    except _LostError:
        return rows
    return [together.get(number, row) for number, row in enumerate(rows)]


def _taken(chunks: list[list[Item]]) -> Iterator[list[Item]]:
    """A chunk that is handed on must not stay in memory for the whole run."""
    while chunks:
        yield chunks.pop(0)
