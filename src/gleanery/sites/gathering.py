"""Finding the pages that link to a site, and reading those that come in time."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from gleanery.errors import GleaneryError, SkippedError
from gleanery.parallel import in_turns, until
from gleanery.search import Engine, OwnIndex, Query, Results, Searcher
from gleanery.search.templates import from_template
from gleanery.sites.identity import Site
from gleanery.sites.rules import BASE, Rules
from gleanery.web import Fetcher, Page
from gleanery.web.addresses import publisher
from gleanery.web.link_context import Mention, mentions

HITS = 20
PAGES_PER_ROUND = 30
PAGES_PER_PUBLISHER = 8


@dataclass
class Gathered:
    mentions: list[Mention] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of searches
    answered: bool = False  # some engine did
    unread: list[str] = field(default_factory=list)  # why pages that were found could not be read
    seen: set[str] = field(default_factory=set)

    def fail(self, error: GleaneryError) -> None:
        (self.warnings if isinstance(error, SkippedError) else self.failures).append(str(error))


def read_page(page: Page, site: Site) -> list[Mention]:
    """This confirms the link: a search result alone is no evidence."""
    return [] if site.owns(page.url) else list(mentions(page.document, lambda link: site.is_target(link.url)))


class Gatherer:
    def __init__(self, searcher: Searcher, fetcher: Fetcher, rules: Rules, lang: str | None) -> None:
        self._searcher, self._fetcher, self._rules, self._lang = searcher, fetcher, rules, lang
        self._others = [engine for engine in searcher.engines if engine not in searcher.indexes]

    def most_requests(self) -> int:
        """For one site."""
        templates = sum(map(len, self._rules.wording(self._lang or BASE).queries))
        return sum(2 if engine.abilities.links else templates for engine in self._others)

    def rounds(self, site: Site, gathered: Gathered, deadline: float) -> Iterator[None]:
        """Add to `gathered`, and pause after each round of queries. Each round is wider than the one before."""
        for index in self._searcher.indexes:
            self._look_up(index, site, gathered, deadline)
        for searches in self._searches(site) if self._others else ():
            if time.monotonic() < deadline:
                self._read(self._find(searches, site, gathered, deadline), site, gathered, deadline)
            yield

    def _look_up(self, index: OwnIndex, site: Site, gathered: Gathered, deadline: float) -> None:
        for found in until(deadline, index.mentions, [site.address]) or [GleaneryError("the time was up")]:
            if isinstance(found, GleaneryError):
                gathered.fail(type(found)(f"{index.name}: {found}"))
            else:
                gathered.mentions += [one for one in found if site.is_target(one.target) and not site.owns(one.page)]
                gathered.answered = True

    def _searches(self, site: Site) -> Iterator[list[Callable[[], Results]]]:
        def searches(query: Query, links: bool) -> list[Callable[[], Results]]:
            def is_asked(engine: Engine) -> bool:
                return engine in self._others and engine.abilities.links == links

            search = partial(self._searcher.search, query, pages=2 if links else 1, among=is_asked)
            return [search] if any(map(is_asked, self._others)) else []

        first = searches(Query(links_to=site.address, lang=self._lang, limit=HITS), links=True)
        for templates in self._rules.wording(self._lang or BASE).queries:
            values, base = {"site": site.written, "domain": site.address}, Query(lang=self._lang, limit=HITS)
            queries = (from_template(template, values, base) for template in templates)
            yield first + [search for query in queries for search in searches(query, links=False)]
            first = []

    def _find(
        self, searches: Sequence[Callable[[], Results]], site: Site, gathered: Gathered, deadline: float
    ) -> list[str]:
        outcomes = until(deadline, lambda search: search(), searches)
        gathered.failures += ["the time was up before an engine answered"] * (len(outcomes) < len(searches))
        urls: list[str] = []
        for outcome in outcomes:
            if isinstance(outcome, Results):
                urls += [hit.url for hit in outcome.hits]
                gathered.warnings += outcome.warnings
                gathered.answered = True
            else:
                gathered.fail(outcome)
        fresh = (url for url in dict.fromkeys(urls) if url not in gathered.seen and not site.owns(url))
        by_publisher = partial(publisher, shared_hosts=self._rules.shared_hosts)
        return in_turns(fresh, by_publisher, PAGES_PER_PUBLISHER)[:PAGES_PER_ROUND]

    def _read(self, urls: list[str], site: Site, gathered: Gathered, deadline: float) -> None:
        gathered.seen.update(urls)
        outcomes = until(deadline, lambda url: read_page(self._fetcher.fetch(url), site), urls)
        gathered.unread += ["the time was up"] * (len(urls) - len(outcomes))
        for outcome in outcomes:
            if isinstance(outcome, GleaneryError):
                gathered.unread.append(str(outcome))
            else:
                gathered.mentions += outcome
