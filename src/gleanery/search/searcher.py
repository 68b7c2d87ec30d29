"""Asking one or several engines: paging, checking and merging their hits, and saying what failed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike

from gleanery import settings
from gleanery.errors import SearchError, SkippedError
from gleanery.parallel import all_at_once
from gleanery.search.engine import Engine, Query, Results
from gleanery.search.merging import merge
from gleanery.search.metered import Budget, Metered
from gleanery.search.own_index import OwnIndex
from gleanery.search.paging import Pager
from gleanery.search.registry import Engines, open_engines
from gleanery.search.syntax import is_empty
from gleanery.web.page import Page

MAX_PAGES = 10
USUAL_WAIT = 1.0  # seconds for a reply


@dataclass(frozen=True)
class Estimate:
    """What a job may take at most."""

    requests: int
    seconds: float
    paid_requests: int


class Searcher:
    """Threads may share a searcher. What is left out comes from the settings.

    `engines` are engines or their names, in a list or with commas. Naming an `index` chooses the local engine.
    `max_requests` limits all that this searcher sends. `refresh` asks again for what the cache has.
    """

    def __init__(
        self,
        engines: Engines | None = None,
        *,
        index: str | PathLike[str] | None = None,
        offline: bool = False,
        max_requests: int | None = None,
        refresh: bool = False,
    ) -> None:
        self._offline = offline or settings.flag("offline")
        self.engines = open_engines(engines, index, self._offline)
        self.indexes = [engine for engine in self.engines if isinstance(engine, OwnIndex)]
        self.name = ",".join(engine.name for engine in self.engines) or "none"
        limit = settings.number("max_requests") if max_requests is None else max_requests
        self._budget = Budget(None if limit is None else int(limit))
        self._own = [engine for engine in self.engines if engine.abilities.unmetered]
        self._refresh = refresh
        self.metered = [self.meter(engine) for engine in self.engines if not engine.abilities.unmetered]

    def __reduce__(self) -> tuple[Callable[[], "Searcher"], tuple[()]]:
        """For workers. Engines on the web never go there, as one budget and one pace must hold for them."""
        return partial(Searcher, self._own, offline=self._offline), ()

    def sizes(self) -> list[int]:
        """The pages in each index that may be asked."""
        with suppress(SkippedError):
            return list(map(len, self.indexes))
        return []

    def meter(self, engine: Engine) -> Metered:
        """The engine with a cache and a pace, within this searcher's limit of requests."""
        return Metered(engine, self._budget, self._offline, self._refresh)

    @property
    def requests(self) -> int:
        """How many have been sent over the network, not counting those to the user's own index."""
        return self._budget.spent

    @property
    def concurrency(self) -> int:
        engines = [*self.indexes, *(metered.engine for metered in self.metered)]
        return max((engine.abilities.concurrency for engine in engines), default=1)

    def search(
        self,
        query: Query,
        *,
        requests: int | None = None,
        pages: int = MAX_PAGES,
        cache_only: bool = False,
        among: Callable[[Engine], bool] = lambda engine: True,
    ) -> Results:
        """Up to `query.limit` hits. An engine that fails is a warning if another one answers, else an error.

        The engines on the network share `requests`, and each is asked for up to `pages` pages.
        With `cache_only`, `NotCachedError` takes the place of the first request.
        """
        if is_empty(query):
            return Results((), 0)
        asked = [Pager(engine, engine.search, None, pages) for engine in self._own] + [
            Pager(metered.engine, metered.recall if cache_only else metered.search, share, pages)
            for metered, share in zip(self.metered, self._shares(requests), strict=True)
            if share != 0
        ]
        asked = [one for one in asked if among(one.engine) and (one.engine.abilities.links or not query.links_to)]
        if not asked:
            task = (
                "find links; wikipedia, local and opensearch can"
                if query.links_to
                else "be asked; `gleanery setup` adds one"
            )
            raise SearchError(f"no engine can {task}")
        return merge(all_at_once(lambda pager: pager.collect(query), asked), query.limit)

    def count(self, query: Query) -> int | None:
        """How many pages match, if an engine tells that for free."""
        for engine in (engine for engine in self._own if engine.abilities.hit_counts):
            with suppress(SkippedError):
                return engine.search(replace(query, limit=0)).total
        return None

    def stored_page(self, *urls: str) -> Page | None:
        """The first of these pages that an index has. One that may not be asked offline is passed over."""
        for index in self.indexes:
            with suppress(SkippedError):
                if page := next(filter(None, map(index.page, urls)), None):
                    return page
        return None

    def estimate(self, jobs: int, requests_each: int) -> Estimate:
        wanted = [jobs * (share or 0) for share in self._shares(requests_each)]
        allowed = 0 if self._offline else sum(wanted)
        if self._budget.limit is not None:
            allowed = min(allowed, self._budget.limit - self._budget.spent)
        seconds, paid = 0.0, 0
        for metered, share in zip(self.metered, wanted, strict=True):
            count, rate = min(share, allowed), metered.rate
            paced = max(count - 1, 0) // rate.requests * rate.seconds if rate else 0
            seconds = max(seconds, paced, count * USUAL_WAIT / metered.engine.abilities.concurrency)
            paid += count if metered.engine.abilities.paid else 0
        return Estimate(allowed, seconds, min(paid, allowed))

    def _shares(self, requests: int | None) -> list[int | None]:
        count = len(self.metered)
        return [None if requests is None else (requests + count - 1 - place) // count for place in range(count)]
