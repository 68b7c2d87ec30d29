"""The pages that a user names: files, folders and addresses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike, fspath

from gleanery.errors import GleaneryError, InputError
from gleanery.web.addresses import is_web_address, without_credentials
from gleanery.web.fetcher import Fetcher
from gleanery.web.page import Page
from gleanery.web.sources import read_pages

Source = str | PathLike[str] | Page


@dataclass(frozen=True)
class Given:
    """A page that is parsed, or why there is none."""

    source: str  # as the user named it; a folder or an archive gives several pages
    page: Page | None = None
    error: str | None = None


def open_sources(sources: Iterable[Source], fetcher: Fetcher | None = None) -> Iterator[Given]:
    """In order. Addresses are fetched ahead, several hosts at a time."""
    listed = [source if isinstance(source, Page) else fspath(source) for source in sources]
    urls = [source for source in listed if isinstance(source, str) and is_web_address(source)]
    fetched = (fetcher or Fetcher()).fetch_many(urls, trusted=True) if urls else iter(())
    for source in listed:
        if isinstance(source, Page):
            yield parsed(source.url, source)
        else:
            found = [next(fetched)] if is_web_address(source) else read_pages(source)
            yield from (parsed(without_credentials(source), page) for page in found)


def parsed(source: str, found: Page | GleaneryError) -> Given:
    if isinstance(found, GleaneryError):
        return Given(source, error=str(found))
    try:
        _ = found.document
    except InputError as error:
        return Given(source, error=f"{found.url}: {error}")
    return Given(source, found)
