"""Writing pages to an index, in short batches so that a killed run keeps what it did."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from gleanery.errors import GleaneryError, InputError
from gleanery.search.entries import Entry, digest_of, prepare
from gleanery.web.page import Page

BATCH_CHARACTERS = 4 << 20
BATCH_PAGES = 5000
BATCH_SECONDS = 2


class Store(Protocol):
    def digests(self, urls: Sequence[str]) -> dict[str, bytes]:
        """Those of the pages that it has."""
        ...

    def write(self, entries: Sequence[Entry]) -> Sequence[bool | GleaneryError]:
        """For each entry, whether it replaced one, or why it was not stored."""
        ...


@dataclass
class Added:
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    failed: int = 0


class Indexing:
    """One run. It asks for the digests of many pages at once, because a store may be across a network."""

    def __init__(self, store: Store, on_error: Callable[[Exception], None]) -> None:
        self._store, self._on_error, self._added = store, on_error, Added()

    def add(self, pages: Iterable[Page | GleaneryError]) -> Added:
        for batch in _batches(self._with_digests(pages)):
            known = self._store.digests([page.url for page, _ in batch])
            while batch:
                self._write(self._prepare_some(batch, known))
        return self._added

    def _with_digests(self, pages: Iterable[Page | GleaneryError]) -> Iterator[tuple[Page, bytes]]:
        for page in pages:
            if isinstance(page, GleaneryError):
                self._fail(page)
                continue
            try:
                yield page, digest_of(page)
            except InputError as error:
                self._fail(InputError(f"{page.url}: {error}"))

    def _prepare_some(self, batch: deque[tuple[Page, bytes]], known: dict[str, bytes]) -> list[Entry]:
        """Pages leave the batch one by one, since each holds on to its parsed form."""
        entries, due = [], time.monotonic() + BATCH_SECONDS
        while batch and time.monotonic() < due:
            page, digest = batch.popleft()
            if known.get(page.url) == digest:  # this spares a rerun the slow part
                self._added.unchanged += 1
                continue
            try:
                entries.append(prepare(page, digest))
            except InputError as error:
                self._fail(InputError(f"{page.url}: {error}"))
        return entries

    def _write(self, entries: list[Entry]) -> None:
        for outcome in self._store.write(entries) if entries else ():
            if isinstance(outcome, GleaneryError):
                self._fail(outcome)
            else:
                self._added.replaced += outcome
                self._added.new += not outcome

    def _fail(self, error: GleaneryError) -> None:
        self._added.failed += 1
        self._on_error(error)


def _batches(pages: Iterable[tuple[Page, bytes]]) -> Iterator[deque[tuple[Page, bytes]]]:
    """No batch has an address twice, so the later page wins. What came before a source broke down is kept."""
    batch: deque[tuple[Page, bytes]] = deque()
    urls, size, due = set[str](), 0, time.monotonic() + BATCH_SECONDS
    try:
        for page, digest in pages:
            is_full = size > BATCH_CHARACTERS or len(batch) == BATCH_PAGES
            if batch and (is_full or page.url in urls or time.monotonic() > due):
                yield batch
                batch, urls, size, due = deque(), set(), 0, time.monotonic() + BATCH_SECONDS
            batch.append((page, digest))
            urls.add(page.url)
            size += len(page.text) + len(page.html or "")
    except Exception:
        yield from filter(None, [batch])
        raise
    yield from filter(None, [batch])
