"""The contract that every search engine meets: a query in, hits out."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Query:
    """What a page must contain. Each engine renders and escapes it in its own syntax."""

    phrases: tuple[str, ...] = ()  # every one of these; a single word is a phrase too
    any_of: tuple[str, ...] = ()  # and at least one of these
    lang: str | None = None
    limit: int = 10


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippets: tuple[str, ...]  # plain text from around the matches


@dataclass(frozen=True)
class Results:
    hits: tuple[Hit, ...]
    total: int | None = None  # how many pages match, where the engine says


@dataclass(frozen=True)
class Abilities:
    phrases: bool = False  # it matches phrases as phrases
    hit_counts: bool = False  # it fills in `Results.total`
    unmetered: bool = False  # a request costs neither money nor quota, so counting many labels is fine
    storable: bool = False  # its terms allow keeping results


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    def search(self, query: Query) -> Results:
        """Answer from any thread. Raise `SearchError` on failure: no hits means that no page matches."""
        ...
