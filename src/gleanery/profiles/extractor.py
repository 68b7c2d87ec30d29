"""The extractor's public face."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING

from gleanery.batch import Batch
from gleanery.errors import InputError, SearchError, SettingsError
from gleanery.limits import DIRECTORY_HITS, DIRECTORY_PAGES, MAX_TERM
from gleanery.parallel import chunks
from gleanery.profiles.answer import CategoryConcept, Profile, ProfileAnswer, kind_of
from gleanery.profiles.crawl import Crawl, Reader
from gleanery.profiles.merging import merge_profiles
from gleanery.profiles.reader import PageReader
from gleanery.profiles.region import checked_region
from gleanery.search import LocalIndex, Query, Searcher
from gleanery.search.registry import Engines
from gleanery.text.words import words
from gleanery.thesaurus import Thesaurus
from gleanery.web import Fetcher
from gleanery.web.given import Given, Source, memory_share, parsed, read_sources

if TYPE_CHECKING:
    from gleanery.mapping import Mapper

PAGES_AT_ONCE = 24  # they show each other's template
_CATEGORIES = re.compile(r" ?[,;|] ?| / ")


class ProfileExtractor:
    """Reads the businesses and persons on directory pages.

    `region` is the country of numbers without a country code; by default each page is asked. With a `thesaurus`, or a
    mapper for one, categories get concepts. `follow` reads the whole directory of each input, up to `max_pages`.
    `explain` adds the tag chains that were tried.
    """

    def __init__(
        self,
        *,
        region: str | None = None,
        thesaurus: "Mapper | Thesaurus | str | PathLike[str] | None" = None,
        follow: bool = False,
        max_pages: int = DIRECTORY_PAGES,
        explain: bool = False,
        fetcher: Fetcher | None = None,
    ) -> None:
        if max_pages < 1:
            raise SettingsError("the limit must be at least 1 page")
        self._follow, self._max_pages, self._fetcher = follow, max_pages, fetcher or Fetcher()
        self._reader = PageReader(checked_region(region), explain, follow)
        self._mapper: Mapper | None = None
        if thesaurus is not None:
            from gleanery import mapping

            self._mapper = (
                thesaurus if isinstance(thesaurus, mapping.Mapper) else mapping.Mapper(thesaurus, engine="none")
            )

    def extract(self, source: Source) -> ProfileAnswer:
        """From a page, a file or an address. A failure is in the answer's `error`."""
        answers = list(self.extract_many([source]))
        if len(answers) != 1:
            raise InputError(f"{source} holds {len(answers):,} pages; use extract_many")
        return answers[0]

    def extract_many(self, sources: Iterable[Source], *, batch: Batch | None = None) -> Iterator[ProfileAnswer]:
        """One answer a page, in order. Neighbouring pages of one site tell its template from their content."""
        if isinstance(sources, str):
            raise TypeError("extract_many takes several sources; use extract for one")
        return self._answers(read_sources(sources, self._fetcher), True, batch)

    def search(
        self,
        text: str,
        engine: Searcher | Engines | None = None,
        *,
        hits: int = DIRECTORY_HITS,
        batch: Batch | None = None,
    ) -> Iterator[ProfileAnswer]:
        """One answer for each page that a search engine finds. A search that fails gives one answer with `error`."""
        searcher = engine if isinstance(engine, Searcher) else Searcher(engine)
        if len(text) > MAX_TERM or not (terms := words(text)):
            raise InputError(f"a search needs some words, and at most {MAX_TERM:,} characters")
        telling = tuple(term for term in terms if term not in self._reader.splitter.wording.particles)
        try:
            results = searcher.search(Query(any_of=telling or tuple(terms), words=tuple(terms), limit=hits))
        except SearchError as error:
            return iter([ProfileAnswer(text, error=f"the search failed: {error}")])
        if not results.hits:
            return iter([ProfileAnswer(text, warnings=[*results.warnings, "the search found no page"])])
        indexes = [one for one in searcher.engines if isinstance(one, LocalIndex)]
        stored = {hit.url: next(filter(None, (index.page(hit.url) for index in indexes)), None) for hit in results.hits}
        fetched = self._fetcher.fetch_many(url for url, page in stored.items() if not page)
        return self._answers(
            (parsed(url, page or next(fetched)) for url, page in stored.items()), False, batch, results.warnings
        )

    def merge(self, answers: Iterable[ProfileAnswer]) -> ProfileAnswer:
        """One answer with each business once. Its `error` tells how many pages failed, and the rest is whole."""
        answers = list(answers)
        whole = ProfileAnswer(", ".join(answer.source for answer in answers[:3]) + ", …" * (len(answers) > 3))
        whole.profiles = merge_profiles(profile for answer in answers for profile in answer.profiles)
        whole.kind, whole.pages = kind_of(whole.profiles), [page for answer in answers for page in answer.pages]
        read = set(whole.pages)
        whole.unvisited = list(dict.fromkeys(url for answer in answers for url in answer.unvisited if url not in read))
        whole.chains = [report for answer in answers for report in answer.chains]
        whole.warnings = [f"{answer.source}: {warning}" for answer in answers for warning in answer.warnings]
        if errors := [answer.error for answer in answers if answer.error]:
            whole.error = f"{len(errors):,} of {len(answers):,} inputs failed, such as {errors[0]}"
        return whole

    def _answers(
        self, given: Iterable[Given], is_given: bool, batch: Batch | None, warnings: Sequence[str] = ()
    ) -> Iterator[ProfileAnswer]:
        groups, work = chunks(given, PAGES_AT_ONCE, lambda one: memory_share(one.page)), self._reader.work()
        read: Reader = partial(batch.run_chunk, work) if batch else self._reader.read
        for answer in batch.run(work, groups) if batch else chain.from_iterable(map(read, groups)):
            if self._follow and not answer.error:
                Crawl(answer, read, self._fetcher, self._max_pages, is_given).run()
            answer.warnings, warnings = [*warnings, *answer.warnings], ()
            self._add_concepts(answer.profiles)
            yield answer

    def _add_concepts(self, profiles: list[Profile]) -> None:
        if not self._mapper:
            return
        terms = {
            one.category: list(filter(None, _CATEGORIES.split(one.category[:MAX_TERM])))
            for one in profiles
            if one.category
        }
        answers = self._mapper.map_many(dict.fromkeys(term for each in terms.values() for term in each))
        chosen = {answer.term: answer.choice for answer in answers}
        for profile in profiles:
            found = {one.iri: one for term in terms.get(profile.category or "", ()) if (one := chosen.get(term))}
            profile.concepts = [CategoryConcept(c.iri, c.label, c.relation, c.confidence) for c in found.values()]
