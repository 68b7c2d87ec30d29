"""The job extractor's public face."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from os import PathLike, fspath

from gleanery import watchdog
from gleanery.batch import Batch, Work
from gleanery.errors import InputError, SettingsError
from gleanery.jobs.adverts import Advert
from gleanery.jobs.answer import Offer
from gleanery.jobs.linking import Linker
from gleanery.jobs.reading import AdvertReader, Draft
from gleanery.jobs.reposts import Reposts, Sketch, sketch
from gleanery.jobs.wording import shared_wording
from gleanery.limits import MIN_RELEVANCE
from gleanery.parallel import chunks
from gleanery.skills import Ontology
from gleanery.text.language import primary_language
from gleanery.thesaurus import Thesaurus
from gleanery.thesaurus.registry import BUNDLED
from gleanery.web import Fetcher, template_weights
from gleanery.web.addresses import is_web_address
from gleanery.web.given import Source, memory_share, parsed, read_sources

AT_ONCE = 100  # adverts, among which each finds the other pages of its site

Vocabulary = Thesaurus | str | PathLike[str]


class JobExtractor:
    """`thesauri` hold the skills, and `occupations` those that titles are mapped to. `lang` is guessed by default.

    `deep` has the tagger read requirements and tasks for skills that no label spells out. It is slow, so by default
    it is used only with an ontology other than the bundled one. `propose` has the mapper place unknown skills.
    """

    def __init__(
        self,
        thesauri: Ontology | Sequence[Vocabulary] | Vocabulary = BUNDLED,
        *,
        occupations: Vocabulary | None = None,
        lang: str | None = None,
        model: str | PathLike[str] | None = None,
        context: bool = True,
        min_relevance: float = MIN_RELEVANCE,
        deep: bool | None = None,
        propose: bool = True,
        fetcher: Fetcher | None = None,
    ) -> None:
        if not 0 <= min_relevance <= 1:
            raise SettingsError(f"the minimum relevance must be from 0 to 1, not {min_relevance}")
        self.ontology = thesauri if isinstance(thesauri, Ontology) else Ontology(thesauri)
        self._deep = any(one.name != BUNDLED for one in self.ontology.thesauri) if deep is None else deep
        self._context, self._min_relevance, self._propose, self._fetcher = context, min_relevance, propose, fetcher
        wording = shared_wording()
        opened = occupations if isinstance(occupations, Thesaurus) or occupations is None else Thesaurus(occupations)
        self._reader = AdvertReader(self.ontology, wording, primary_language(lang) or None, context)
        self._linker = Linker(self.ontology, opened, wording, fspath(model) if model else None)
        self._occupations = opened
        self._rebuild = partial(
            JobExtractor,
            self.ontology.thesauri,
            occupations=opened,
            lang=lang,
            model=model,
            context=context,
            min_relevance=min_relevance,
            deep=deep,
            propose=propose,
        )

    def extract(self, advert: Advert | Source) -> Offer:
        """A file, an address, a page or an `Advert`. A failure is in the offer's `error`."""
        return next(self.extract_many([advert]), Offer(str(advert), error="it holds no page"))

    def extract_many(self, adverts: Iterable[Advert | Source], *, batch: Batch | None = None) -> Iterator[Offer]:
        """One offer a page, in order. Pages of one site that come together show each other's template."""
        groups, reposts = chunks(self._opened(adverts), AT_ONCE, lambda one: memory_share(one.page)), Reposts()
        work = Work("adverts", self, self._rebuild, JobExtractor._read, _failed, 2, JobExtractor._editions)
        for offer, marks in batch.run(work, groups) if batch else chain.from_iterable(map(self._read, groups)):
            offer.repost_of = reposts.original(offer.id, marks) if marks else None
            yield offer

    def _opened(self, adverts: Iterable[Advert | Source]) -> Iterator[Advert]:
        for is_open, group in groupby(adverts, lambda advert: isinstance(advert, Advert)):
            if is_open:
                yield from (advert for advert in group if isinstance(advert, Advert))
            else:
                given = read_sources((one for one in group if not isinstance(one, Advert)), self._fetcher)
                yield from (Advert(one.source, one.page, one.error) for one in given)

    def _editions(self) -> list[str]:
        return [one.edition for one in (*self.ontology.thesauri, self._occupations) if one is not None]

    def _read(self, adverts: list[Advert]) -> list[tuple[Offer, Sketch | None]]:
        drafts = self._draft(adverts)
        if self._deep:
            self._linker.tag(drafts)
        for draft in drafts:
            self._reader.finish(draft, self._min_relevance)
            watchdog.beat()
        offers = [draft.offer for draft in drafts]
        if self._propose:
            self._linker.propose(offers)
        self._linker.find_occupations(offers)
        for offer, advert in zip(offers, adverts, strict=True):
            url = advert.page.url if advert.page and is_web_address(advert.page.url) else None
            for place in chain(offer.evidence, *(one.evidence for one in offer.demands)):
                place.url = url
        return [(offer, sketch(offer) if offer.is_offer else None) for offer in offers]

    def _draft(self, adverts: list[Advert]) -> list[Draft]:
        given = [parsed(one.id, one.page or InputError(one.error or "it has no text")) for one in adverts]
        weights = iter(template_weights([one.page.document for one in given if one.page]))
        drafts = []
        for advert, one in zip(adverts, given, strict=True):
            offer = Offer(advert.id, columns=advert.columns, error=one.error)
            try:
                drafts.append(self._reader.draft(offer, one.page.document, next(weights)) if one.page else Draft(offer))
            except InputError as error:
                drafts.append(Draft(_failed(advert, str(error))[0]))
            watchdog.beat()
        return drafts


def _failed(advert: Advert, cause: str) -> tuple[Offer, Sketch | None]:
    return Offer(advert.id, columns=advert.columns, error=cause), None
