"""An index of the user's own pages: an engine that also keeps them, and what they say around their links."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

from gleanery.errors import GleaneryError, InputError, SkippedError
from gleanery.progress import log
from gleanery.search.engine import Abilities, Query, Results
from gleanery.search.indexing import Added, Indexing, Store
from gleanery.search.syntax import is_empty
from gleanery.text.words import UNSPACED, WORD, tidy, words
from gleanery.web.addresses import names_one_page, site_key, site_prefix
from gleanery.web.link_context import Mention
from gleanery.web.page import Page

TOP_SITES = 10
TITLE_WEIGHT = 10  # a word of the title counts as often
MAX_MENTIONS = 20_000
NEAR_FRONT = 12  # characters of a path, such as "en-us/home/"


@dataclass(frozen=True)
class IndexStats:
    location: str
    pages: int
    pages_with_html: int
    links: int
    bytes: int
    sites: dict[str, int]  # those with most pages


class OwnIndex(ABC):
    """The rules that all indexes share. A `prefix` is what the `site_key`s of some addresses start with."""

    name: str
    location: str  # a folder or an address, for messages
    abilities = Abilities(
        phrases=True,
        alternatives=True,
        fields=("title",),
        links=True,
        hit_counts=True,
        unmetered=True,
        storable=True,
        concurrency=1,
    )
    _store: Store

    def add(self, pages: Iterable[Page | GleaneryError], on_error: Callable[[Exception], None] = log.warning) -> Added:
        """Store pages, replacing those whose address is known. Each error, given or met, goes to `on_error`."""
        return Indexing(self._store, on_error).add(pages)

    def search(self, query: Query) -> Results:
        if UNSPACED.search("".join(query.phrases + query.any_of)):
            raise SkippedError("it cannot find words in a script without spaces")
        if is_empty(query):
            return Results((), 0)
        query = replace(query, phrases=_with_words(query.phrases), any_of=_with_words(query.any_of))
        return self._by_words(query) if query.phrases or query.any_of else self._by_site(query)

    def mentions(self, site: str) -> list[Mention]:
        """What pages say around their links to a site's front page, and to the addresses next to it."""
        key = site_key(site)
        return self._mentions(key[:-1], len(key) + NEAR_FRONT) if key else []

    def remove(self, url: str, *, below: bool = False) -> int:
        """Delete a page, or all whose address goes on from this one, and return how many there were."""
        return self._remove_below(url.rstrip("/") + "/") if below else self._remove_page(url)

    def remove_site(self, site: str) -> int:
        """Delete a domain with its subdomains, only its "www." host if that is named, or a path."""
        if names_one_page(site):
            raise InputError(f"{site} is a page and no site; give its whole address, without --site")
        prefix = site_key(site) if site.lower().split("://")[-1].startswith("www.") else site_prefix(site)
        return self._remove_site(prefix) if prefix else 0

    def while_offline(self) -> Self:
        """The index as it behaves when the network is forbidden."""
        return self

    def __bool__(self) -> bool:
        """An empty index is still a chosen engine, and asking for its length may cost a request."""
        return True

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def page(self, url: str) -> Page | None: ...

    @abstractmethod
    def stats(self) -> IndexStats: ...

    @abstractmethod
    def _by_words(self, query: Query) -> Results: ...

    @abstractmethod
    def _by_site(self, query: Query) -> Results:
        """Without words to show, a page's snippets are the texts of its links to the site."""

    @abstractmethod
    def _mentions(self, prefix: str, longest: int) -> list[Mention]:
        """Up to `MAX_MENTIONS`, of links whose keys are not longer. Those to the front page are the last to be cut."""

    @abstractmethod
    def _remove_page(self, url: str) -> int: ...

    @abstractmethod
    def _remove_below(self, start: str) -> int: ...

    @abstractmethod
    def _remove_site(self, prefix: str) -> int: ...


def marked_words(query: Query) -> list[str]:
    """Words such as C++ and C#. An index of words has only their C, so they need a check of their own."""
    return [word for phrase in query.phrases for word in words(phrase) if word[-1] in "+#"]


def domain_of(key: str) -> str:
    """'docs.example.org' for the site key 'org.example.docs./guide/'."""
    return ".".join(reversed(key.partition("./")[0].split(".")))


def _with_words(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(WORD.search, map(tidy, phrases)))
