"""The annotation editor's routes: adverts are kept, shown, corrected and exported."""

import html
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from gleanery.errors import InputError
from gleanery.jobs import Advert, JobExtractor, Offer, Skill, SpokenLanguage
from gleanery.jobs.answer import LANGUAGE_LEVELS, LEVELS
from gleanery.jobs.corrections import Corrections, StoredAdvert
from gleanery.server.lanes import download
from gleanery.server.requests import MAX_TEXTS, Body, Names, PageIn, Short
from gleanery.server.showing import POLICY, shown
from gleanery.server.workbench import Bench, Workbench
from gleanery.web import Document

SUGGESTED = 12

router = APIRouter(prefix="/api", tags=["annotation editor"])


class NewAdvert(Body):
    page: PageIn
    thesauri: Names = Field(default=[])


class Correction(Body):
    title: Short | None
    company: Short | None
    location: Short | None
    degree: Literal["vocational", "degree_or_vocational", "bachelor", "master", "doctorate"] | None
    skills: Annotated[list[Skill], Field(max_length=MAX_TEXTS)]
    languages: Annotated[list[SpokenLanguage], Field(max_length=MAX_TEXTS)]


@dataclass
class Choice:
    iri: str
    label: str
    kind: str
    code: str | None  # of a spoken language


@router.get("/adverts", response_model=list[StoredAdvert])
async def list_adverts(bench: Bench) -> Response:
    return await bench.quick.answer(lambda: list(Corrections()))


@router.post("/adverts", response_model=Offer)
async def add_advert(body: NewAdvert, bench: Bench) -> Response:
    """Read an advert and keep it. One that was corrected before comes back with its corrections."""

    def work() -> dict[str, Any]:
        given = body.page.open(bench.fetcher, 1)
        offer = _extractor(bench, body.thesauri).extract(Advert(given.source, given.page, given.error))
        if offer.error or not given.page:
            raise InputError(offer.error or "there is no page")
        offer.columns = {"thesauri": " ".join(body.thesauri)}
        return _stored(Corrections().add(given.page.document.html, offer))[1]

    return await bench.slow.answer(work)


@router.get("/adverts/{advert}", response_model=Offer)
async def get_advert(advert: Short, bench: Bench) -> Response:
    return await bench.quick.answer(lambda: _stored(advert)[1])


@router.get("/adverts/{advert}/page", response_class=HTMLResponse)
async def show_advert(advert: Short, bench: Bench) -> Response:
    def work() -> Response:
        source, record = _stored(advert)
        if Document(source).text != record["text"]:  # the advert was in the page's data
            source = f"<pre>{html.escape(record['text'])}</pre>"
        return HTMLResponse(shown(source), headers={"Content-Security-Policy": POLICY})

    return await bench.slow.answer(work)


@router.put("/adverts/{advert}", response_model=Offer)
async def correct_advert(advert: Short, body: Correction, bench: Bench) -> Response:
    """A skill must be a concept of the ontology, or one of the unknown ones that were found."""

    def work() -> dict[str, Any]:
        record = _stored(advert)[1]
        _check(body, record, bench)
        record |= body.model_dump() | {"is_offer": True}
        record["operation_areas"] = [skill.label for skill in body.skills if skill.kind in ("field", "industry")]
        Corrections().correct(advert, record)
        return record

    return await bench.quick.answer(work)


@router.delete("/adverts/{advert}", response_model=None)
async def remove_advert(advert: Short, bench: Bench) -> Response:
    return await bench.quick.answer(lambda: Corrections().remove(_stored(advert)[1]["id"]))


@router.get("/adverts/{advert}/concepts", response_model=list[Choice])
async def find_concepts(advert: Short, text: Annotated[Short, Query(min_length=1)], bench: Bench) -> Response:
    """Those of the advert's ontology that have a label like the text."""

    def work() -> list[Choice]:
        record = _stored(advert)[1]
        ontology, lang = _extractor(bench, _thesauri(record)).ontology, record["lang"] or "en"
        found = (
            one
            for thesaurus in ontology.thesauri
            for code in {lang, "en"}
            for one in thesaurus.search(text, code, SUGGESTED)
        )
        return [
            Choice(concept.iri, concept.label(lang), *ontology.kind(concept))
            for concept in {one.iri: one for one in found}.values()
        ]

    return await bench.quick.answer(work)


@router.get("/corrections", response_class=Response)
async def export_corrections(bench: Bench) -> Response:
    """JSON Lines for `gleanery job evaluate`."""
    return await bench.slow.answer(lambda: download("corrections.jsonl", Corrections().export()))


def _extractor(bench: Workbench, thesauri: list[str]) -> JobExtractor:
    return bench.loaded(
        ("editor", *thesauri), lambda: JobExtractor(bench.thesauri(thesauri), model=bench.model, propose=False)
    )


def _thesauri(record: dict[str, Any]) -> list[str]:
    return str(record["columns"]["thesauri"]).split()


def _stored(advert: str) -> tuple[str, dict[str, Any]]:
    if found := Corrections().get(advert):
        return found
    raise HTTPException(404, "there is no such advert")


def _check(body: Correction, record: dict[str, Any], bench: Workbench) -> None:
    thesauri = bench.thesauri(_thesauri(record))
    found = {(one["iri"], one["label"]) for one in record["skills"] + record["dropped"]}
    for skill in body.skills:
        if (skill.iri, skill.label) not in found and not any(one.get(skill.iri or "") for one in thesauri):
            raise InputError(f"'{skill.label[:80]}' is not in the ontology")
    for demands, levels in ((body.skills, LEVELS), (body.languages, LANGUAGE_LEVELS)):
        for one in map(asdict, demands):
            if one["level"] not in (None, *levels):
                raise InputError(f"a level is one of {', '.join(levels)}")
            if any(record["text"][place["start"] : place["end"]] != place["quote"] for place in one["evidence"]):
                raise InputError(f"the quote for '{one['label'][:80]}' does not stand at its place")
