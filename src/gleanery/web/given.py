"""The pages that a user names: files, folders and addresses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, tee
from os import PathLike, fspath
from pathlib import Path

from gleanery import watchdog
from gleanery.errors import GleaneryError, InputError
from gleanery.web.addresses import is_web_address, without_credentials
from gleanery.web.fetcher import Fetcher
from gleanery.web.page import Page
from gleanery.web.sources import file_address, read_pages

Source = str | PathLike[str] | Page


CHARACTERS_AT_ONCE = 16 << 20  # of pages that are parsed together, which takes many times their size


@dataclass(frozen=True)
class Given:
    """A page, or why there is none."""

    source: str  # as the user named it; the pages of a folder or an archive go by their addresses
    page: Page | None = None
    error: str | None = None


def open_sources(sources: Iterable[Source], fetcher: Fetcher | None = None) -> Iterator[Given]:
    """Parsed pages."""
    return (parsed(one.source, one.page) if one.page else one for one in read_sources(sources, fetcher))


def read_sources(sources: Iterable[Source], fetcher: Fetcher | None = None) -> Iterator[Given]:
    """In order, and not yet parsed. Addresses are fetched ahead, several hosts at a time."""
    named = (source if isinstance(source, Page) else fspath(source) for source in sources)
    for are_addresses, group in groupby(named, lambda source: isinstance(source, str) and is_web_address(source)):
        if are_addresses:
            urls, ahead = tee(map(str, group))
            fetched = (fetcher := fetcher or Fetcher()).fetch_many(ahead, trusted=True)
            yield from map(_given, map(without_credentials, urls), fetched)
        for source in () if are_addresses else group:
            yield from [Given(source.url, source)] if isinstance(source, Page) else _read(source)


def memory_share(page: Page | None) -> float:
    return len(page.html or page.text) / CHARACTERS_AT_ONCE if page else 0


def _read(path: str) -> Iterator[Given]:
    for found in read_pages(path):
        is_inside = isinstance(found, Page) and found.url != file_address(Path(path))
        yield _given(found.url if isinstance(found, Page) and is_inside else without_credentials(path), found)


def _given(source: str, found: Page | GleaneryError) -> Given:
    return Given(source, found) if isinstance(found, Page) else Given(source, error=str(found))


def parsed(source: str, found: Page | GleaneryError) -> Given:
    watchdog.beat()
    if isinstance(found, Page):
        try:
            _ = found.document
        except InputError as error:
            return Given(source, error=f"{found.url or source}: {error}")
    return _given(source, found)
