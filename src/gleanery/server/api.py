"""One route for each task. The answers are the library's own types, as `--format jsonl` prints them."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Response

from gleanery.jobs import Advert, JobExtractor, Offer
from gleanery.lyrics import Lyrics, LyricsFinder
from gleanery.mapping import Answer, Term
from gleanery.parallel import ordered_map
from gleanery.profiles import ProfileAnswer, ProfileExtractor
from gleanery.profiles.formats import profile_bytes
from gleanery.search import Searcher
from gleanery.server import requests
from gleanery.server.lanes import download
from gleanery.server.workbench import Bench, Workbench
from gleanery.sites import SiteAnswer, SiteSummariser
from gleanery.sites.summariser import default_engine
from gleanery.skills import SkillAnswer, SkillFinder
from gleanery.text.consensus import Consensus, Version, consensus
from gleanery.thesaurus import registry
from gleanery.web import Page
from gleanery.web.given import Given

FETCHED_AT_ONCE = 8

router = APIRouter(prefix="/api")


@dataclass
class ThesaurusSummary:
    name: str
    concepts: int
    languages: list[str]


@router.get("/thesauri", response_model=list[str])
def thesauri() -> list[str]:
    """The names that other calls take."""
    return registry.names()


@router.get("/thesauri/{name}", response_model=ThesaurusSummary)
async def thesaurus(name: requests.Name, bench: Bench) -> Response:
    def summarise() -> ThesaurusSummary:
        opened = bench.thesaurus(name)
        return ThesaurusSummary(opened.name, len(opened), opened.languages)

    return await bench.slow.answer(summarise)


@router.post("/map", response_model=list[Answer])
async def map_terms(body: requests.MapRequest, bench: Bench) -> Response:
    """The concepts that mean the same as each term, and those to file it under."""

    def work() -> list[Answer]:
        terms = [term if isinstance(term, str) else Term(term.text, term.context) for term in body.terms]
        return list(bench.mapper(body.thesaurus, body.lang).map_many(terms, limit=body.limit, explain=body.explain))

    return await bench.lane_for_terms(body.thesaurus, body.lang, len(body.terms)).answer(work)


@router.post("/site", response_model=SiteAnswer)
async def site(body: requests.SiteRequest, bench: Bench) -> Response:
    """What a site is, in the words of the pages that link to it."""

    def build() -> SiteSummariser:
        topics = bench.thesaurus(body.thesaurus) if body.thesaurus else None
        searcher = bench.searcher
        if not searcher.engines:
            searcher = bench.loaded("default engine", lambda: Searcher(default_engine(), offline=bench.offline))
        return SiteSummariser(searcher, lang=body.lang, thesaurus=topics, fetcher=bench.fetcher)

    def work() -> SiteAnswer:
        summariser = bench.loaded(("site", body.lang, body.thesaurus), build)
        pages, unread = _readable(bench, body.pages)
        answer = summariser.summarise(body.site, pages=pages, limit=body.limit)
        answer.warnings += unread
        return answer

    return await bench.slow.answer(work)


@router.post("/lyrics", response_model=Lyrics)
async def lyrics(body: requests.LyricsRequest, bench: Bench) -> Response:
    """One text from many versions of a song."""

    def build() -> LyricsFinder:
        topics = bench.thesaurus(body.thesaurus) if body.thesaurus else None
        return LyricsFinder(bench.searcher, lang=body.lang, thesaurus=topics, fetcher=bench.fetcher)

    def work() -> Lyrics:
        finder = bench.loaded(("lyrics", body.lang, body.thesaurus), build)
        pages, unread = _readable(bench, body.pages)
        answer = finder.find(body.artist, body.title, album=body.album, duration=body.duration, pages=pages)
        answer.warnings += unread
        return answer

    return await bench.slow.answer(work)


@router.post("/align", response_model=Consensus)
async def align(body: requests.AlignRequest, bench: Bench) -> Response:
    """One text from any versions of it, and where they differ."""
    versions = [one if isinstance(one, str) else Version(one.source, one.text) for one in body.versions]
    return await bench.slow.answer(lambda: consensus(versions, body.lang))


@router.post("/job", response_model=list[Offer])
async def job(body: requests.JobRequest, bench: Bench) -> Response:
    """A record for each advert."""

    def build() -> JobExtractor:
        return JobExtractor(
            bench.thesauri(body.thesauri),
            occupations=bench.thesaurus(body.occupations) if body.occupations else None,
            model=bench.model,
            **body.model_dump(include={"lang", "context", "min_relevance", "propose"}),
        )

    def work() -> list[Offer]:
        extractor = bench.loaded(("job", body.model_dump_json(exclude={"pages"})), build)
        return list(extractor.extract_many(Advert(one.source, one.page, one.error) for one in _open(bench, body.pages)))

    return await bench.slow.answer(work)


@router.post("/skills", response_model=list[SkillAnswer])
async def skills(body: requests.SkillsRequest, bench: Bench) -> Response:
    """The skills that each text mentions, and the concepts that they mean."""

    def work() -> list[SkillAnswer]:
        key = ("skills", *body.thesauri, body.lang)
        finder = bench.loaded(key, lambda: SkillFinder(bench.thesauri(body.thesauri), body.lang, bench.model))
        return list(finder.find_many(body.texts, limit=body.limit))

    return await bench.slow.answer(work)


@router.post("/profiles", response_model=list[ProfileAnswer])
async def profiles(body: requests.ProfilesRequest, bench: Bench) -> Response:
    """The businesses and persons on each page; with `merge`, one answer for all."""

    def build() -> ProfileExtractor:
        mapper = bench.mapper(body.thesaurus, None) if body.thesaurus else None
        options = body.model_dump(include={"region", "follow", "max_pages", "explain"})
        return ProfileExtractor(thesaurus=mapper, fetcher=bench.fetcher, **options)

    def work() -> list[ProfileAnswer]:
        extractor = bench.loaded(("profiles", body.model_dump_json(exclude={"pages", "merge"})), build)
        given = _open(bench, body.pages)
        read = extractor.extract_many([one.page for one in given if one.page])
        answers = [next(read) if one.page else ProfileAnswer(one.source, error=one.error) for one in given]
        return [extractor.merge(answers)] if body.merge else answers

    return await bench.slow.answer(work)


@router.post("/profiles/file", response_class=Response)
async def profiles_file(body: requests.ProfilesFile, bench: Bench) -> Response:
    """Profiles as a table, as XML or as vCards."""
    return await bench.slow.answer(
        lambda: download(f"profiles.{body.format}", profile_bytes(body.profiles, f".{body.format}"))
    )


def _open(bench: Workbench, pages: Sequence[requests.PageIn]) -> list[Given]:
    numbered = enumerate(pages, 1)
    return list(ordered_map(lambda entry: entry[1].open(bench.fetcher, entry[0]), numbered, FETCHED_AT_ONCE))


def _readable(bench: Workbench, pages: Sequence[requests.PageIn] | None) -> tuple[list[Page] | None, list[str]]:
    """The pages, and why the others are missing."""
    if pages is None:
        return None, []
    given = _open(bench, pages)
    errors = [one.error for one in given if one.error]
    if len(errors) == len(given):
        raise HTTPException(400, f"no page could be read: {errors[0]}")
    return [one.page for one in given if one.page], errors
