"""The contract that every search engine meets: a query in, hits out."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

Field = Literal["title", "anchor"]  # a page's title, or the text of links to it


@dataclass(frozen=True)
class Query:
    """What a page must contain. Each engine renders and escapes it in its own syntax."""

    phrases: tuple[str, ...] = ()  # every one of these; a single word is a phrase too
    any_of: tuple[str, ...] = ()  # and at least one of these
    lang: str | None = None
    limit: int = 10
    site: str | None = None  # a domain, with or without a path
    not_sites: tuple[str, ...] = ()
    links_to: str | None = None  # a site that the page must link to
    words: tuple[str, ...] = ()  # they steer a web engine, and a hit need not show them
    field: Field | None = None  # where all of this should stand; an engine that lacks the field ignores it
    cursor: Any = None  # `Results.more` of the page before


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippets: tuple[str, ...]  # plain text from around the matches


@dataclass(frozen=True)
class Results:
    hits: tuple[Hit, ...]
    total: int | None = None  # how many pages match, where the engine says
    more: Any = None  # a JSON value that leads to the next page, if there is one
    warnings: tuple[str, ...] = ()  # why hits may be missing


@dataclass(frozen=True)
class Abilities:
    """What an engine declares about itself."""

    phrases: bool = False  # every hit has the phrases, so they need no check on our side
    alternatives: bool = False  # it takes several `any_of` in one request
    links: bool = False  # it takes `links_to`
    fields: tuple[Field, ...] = ()
    hit_counts: bool = False  # it fills in `Results.total`
    unmetered: bool = False  # it is the user's own index: requests are not cached, paced or counted
    storable: bool = False  # its terms allow keeping results
    paid: bool = False
    rate: tuple[int, float] | None = None  # so many requests in so many seconds
    concurrency: int = 4
    max_characters: int = 2000  # of a query
    max_words: int = 200
    address: str = ""  # of the server; it keeps two servers' results apart
    caveat: str = ""  # what `gleanery engines` tells the user


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    def search(self, query: Query) -> Results:
        """Make one request, from any thread. No hits means that no page matches.

        A failure is a `BusyError` if asking again may help, a `RefusedError` if no query will succeed, or else a
        `SearchError`.
        """
        ...
