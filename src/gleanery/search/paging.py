"""One query to one engine, in as many requests as its limits make necessary and we allow."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gleanery.errors import SearchError
from gleanery.parallel import all_at_once
from gleanery.search.engine import Engine, Hit, Query, Results
from gleanery.search.merging import Outcome, merge
from gleanery.search.recheck import on_wanted_site, shows_phrases
from gleanery.search.syntax import split


@dataclass(frozen=True)
class Pager:
    engine: Engine
    request: Callable[[Query], Results]
    requests: int | None
    pages: int

    def collect(self, query: Query) -> Outcome:
        """Errors and warnings start with the engine's name."""
        name, abilities = self.engine.name, self.engine.abilities
        if query.field not in (None, *abilities.fields):
            query = replace(query, field=None)
        try:
            takes_all = abilities.unmetered and abilities.alternatives
            parts = [query] if takes_all else split(query, abilities)[: self.requests]
            pages = min(self.pages, self.requests // len(parts)) if self.requests else self.pages
            results = merge(all_at_once(lambda part: self._turn_pages(part, pages), parts), query.limit)
        except SearchError as error:
            return type(error)(f"{name}: {error}")
        return replace(results, warnings=tuple(f"{name}: {warning}" for warning in results.warnings))

    def _turn_pages(self, query: Query, pages: int) -> Outcome:
        hits: dict[str, Hit] = {}
        total, warnings = None, list[str]()
        for page in range(1, pages + 1):
            try:
                results = self.request(query)
            except SearchError as error:
                if not hits:
                    return error
                warnings.append(f"page {page}: {error}")
                break
            fresh = {hit.url: hit for hit in results.hits if hit.url not in hits and self._matches(hit, query)}
            hits |= fresh
            total = results.total if total is None else total
            warnings += results.warnings
            # A page of strays and repeats will not be followed by a better one. Links come in no order.
            if results.more is None or len(hits) >= query.limit or not (fresh or query.links_to):
                break
            query = replace(query, cursor=results.more)
        if (query.site or query.not_sites) and not self.engine.abilities.phrases:
            total = None  # it counted the other sites too
        return Results(tuple(hits.values()), total, warnings=tuple(warnings))

    def _matches(self, hit: Hit, query: Query) -> bool:
        return on_wanted_site(hit, query) and (self.engine.abilities.phrases or shows_phrases(hit, query))
