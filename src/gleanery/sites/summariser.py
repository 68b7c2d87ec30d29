"""The summariser's public face."""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import length_hint
from os import PathLike

from gleanery import settings, watchdog
from gleanery.batch import Batch, Work
from gleanery.errors import GleaneryError, InputError, SettingsError
from gleanery.limits import MAX_TERM, SITE_SECONDS
from gleanery.parallel import chunks, ordered_map, until
from gleanery.search import Estimate, Searcher
from gleanery.search.registry import Engines
from gleanery.sites.answer import Description, SiteAnswer, Source
from gleanery.sites.cutting import descriptions, learn_names
from gleanery.sites.gathering import Gathered, Gatherer, read_page
from gleanery.sites.identity import Site
from gleanery.sites.rules import Rules
from gleanery.sites.scoring import is_usable, rank
from gleanery.sites.topics import TopicFinder
from gleanery.text.language import primary_language
from gleanery.text.words import tidy
from gleanery.thesaurus import Thesaurus
from gleanery.web import Fetcher, Page
from gleanery.web.link_context import Mention

ENOUGH_PUBLISHERS = 3
FOR_OTHER_PAGES = 0.8  # of the time; the rest is kept for the site's own description
SITES_AT_ONCE = 2
SITES_PER_CHUNK = 50
PROCESSES_FROM = 2000  # sites
_OWN_DESCRIPTIONS = (
    'meta[name="description" i]',
    'meta[property="og:description" i]',
    'meta[name="twitter:description" i]',
)


class SiteSummariser:
    """Says what a site is in the words of others. With no engine here or in the settings, it asks Wikipedia.

    `lang` is the language to prefer. `thesaurus` gives topics. `timeout` is the seconds for each site.
    """

    def __init__(
        self,
        engine: Searcher | Engines | None = None,
        *,
        lang: str | None = None,
        thesaurus: Thesaurus | str | PathLike[str] | None = None,
        fetcher: Fetcher | None = None,
        timeout: float = SITE_SECONDS,
    ) -> None:
        if timeout <= 0:
            raise SettingsError("the timeout must be more than 0 seconds")
        self.searcher = engine if isinstance(engine, Searcher) else Searcher(engine or default_engine())
        self.lang, self._timeout, self._rules = primary_language(lang) or None, timeout, Rules()
        self._fetcher = fetcher or Fetcher()
        self._gatherer = Gatherer(self.searcher, self._fetcher, self._rules, self.lang)
        opened = thesaurus if isinstance(thesaurus, Thesaurus) or thesaurus is None else Thesaurus(thesaurus)
        self._thesaurus = opened
        self._topics = None if opened is None else TopicFinder(opened, self.lang)
        self._rebuild = partial(
            SiteSummariser, self.searcher, lang=lang, thesaurus=opened, fetcher=self._fetcher, timeout=timeout
        )

    def summarise(self, address: str, *, pages: Sequence[Page] | None = None, limit: int = 10) -> SiteAnswer:
        """With `pages`, only those are read for links. A failure is in the answer's `error`."""
        answer, start = SiteAnswer(address), time.monotonic()
        try:
            site, gathered = Site(address[:MAX_TERM], self._rules.shared_hosts), Gathered()
            for page in pages or ():
                try:
                    gathered.mentions += read_page(page, site)
                except InputError as error:
                    gathered.unread.append(f"{page.url}: {error}")
            deadline = start + FOR_OTHER_PAGES * self._timeout
            for _ in self._gatherer.rounds(site, gathered, deadline) if pages is None else ():
                usable = filter(is_usable, self._rank(gathered.mentions, site, answer))
                if len({one.publisher for one in usable}) >= ENOUGH_PUBLISHERS:
                    break
            self._conclude(answer, site, gathered, start + self._timeout)
        except SettingsError:
            raise
        except GleaneryError as error:
            answer.error = str(error)
        del answer.candidates[limit:]
        watchdog.beat()
        return answer

    def summarise_many(
        self,
        addresses: Iterable[str],
        *,
        pages: Sequence[Page] | None = None,
        limit: int = 10,
        batch: Batch | None = None,
    ) -> Iterator[SiteAnswer]:
        """One answer a site, in order."""

        def summarise(address: str) -> SiteAnswer:
            return self.summarise(address, pages=pages, limit=limit)

        is_online = self.searcher.metered and pages is None
        if batch and not is_online:
            return batch.run(self._work(pages, limit), chunks(addresses, SITES_PER_CHUNK), length_hint(addresses))
        if batch:
            batch.stay_local("a search of the web")
        return ordered_map(summarise, addresses, SITES_AT_ONCE) if is_online else map(summarise, addresses)

    def _work(self, pages: Sequence[Page] | None, limit: int) -> Work[str, SiteAnswer]:
        return Work(
            "sites",
            self,
            self._rebuild,
            partial(SiteSummariser.summarise_many, pages=pages, limit=limit),
            lambda site, cause: SiteAnswer(site, error=cause),
            PROCESSES_FROM,
            SiteSummariser._edition,
            corpus=self.searcher.sizes(),
            is_final=lambda answers: not any(answer.error for answer in answers),
        )

    def _edition(self) -> str | None:
        return self._thesaurus.edition if self._thesaurus else None

    def estimate(self, sites: int) -> Estimate:
        return self.searcher.estimate(sites, self._gatherer.most_requests())

    def _rank(self, found: list[Mention], site: Site, answer: SiteAnswer) -> list[Description]:
        learn_names(found, site, self._rules)
        cut = [one for mention in found for one in descriptions(mention, site, self._rules)]
        answer.topics, topicality = self._topics.find(cut, site) if self._topics else ([], lambda _: 0.0)
        return rank(cut, site, self._rules, self.lang, topicality)

    def _conclude(self, answer: SiteAnswer, site: Site, gathered: Gathered, deadline: float) -> None:
        answer.linking_pages = len({mention.page for mention in gathered.mentions})
        answer.candidates = sorted(self._rank(gathered.mentions, site, answer), key=lambda one: not is_usable(one))
        answer.warnings += dict.fromkeys(gathered.warnings + gathered.failures * gathered.answered)
        if gathered.unread:
            answer.warnings.append(
                f"pages that could not be read: {len(gathered.unread)}, such as {gathered.unread[0]}"
            )
        if gathered.failures and not gathered.answered:
            answer.error = f"the search failed: {gathered.failures[0]}"
        if best := next(filter(is_usable, answer.candidates), None):
            answer.summary, answer.evidence = best.text, [Source(best.form, best.quote, best.url)]
            return
        for own in until(deadline, self._own_page, [site]) or [InputError("the time was up")]:
            if isinstance(own, GleaneryError):
                answer.warnings.append(f"the site's own description is unknown: {own}")
            elif text := _own_description(own):
                answer.summary, answer.own_words, answer.evidence = text, True, [Source("own words", text, own.url)]

    def _own_page(self, site: Site) -> Page:
        spellings = [
            f"{scheme}://{www}{site.address}{end}"
            for scheme in ("https", "http")
            for www in ("", "www.")
            for end in ("/", "")
        ]
        return self.searcher.stored_page(site.url, *spellings) or self._fetcher.fetch(site.url, trusted=True)


def default_engine() -> str:
    return settings.setting("engine") or "wikipedia"


def _own_description(page: Page) -> str:
    tags = filter(None, map(page.document.tree.css_first, _OWN_DESCRIPTIONS))
    return next(filter(None, (tidy(tag.attributes.get("content") or "")[:MAX_TERM] for tag in tags)), "")
