"""The Reconciliation Service API 0.2, by which OpenRefine matches a column to a thesaurus."""

from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from gleanery import __version__
from gleanery.export.pages import render
from gleanery.limits import MAX_LIMIT, MAX_TERM
from gleanery.mapping import Answer, Candidate, Mapper, Term
from gleanery.mapping.answer import WORTH_SHOWING, by_confidence
from gleanery.server.requests import MAX_TEXTS, Lang, Name, Short
from gleanery.server.workbench import Bench, Workbench
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.concept import in_language, local_name

Parsed = TypeVar("Parsed")

SKOS = "http://www.w3.org/2004/02/skos/core#"
CONCEPT = {"id": f"{SKOS}Concept", "name": "Concept"}
USUAL_LIMIT = 5
SUGGESTED = 10
BATCH = 100  # queries that clients should send at once; more are taken
CONTEXT = "context"
PROPERTIES = {
    "broader": "broader concepts",
    "narrower": "narrower concepts",
    "prefLabel": "preferred label",
    "altLabel": "alternative labels",
    "notation": "notation",
    "definition": "definition",
}

router = APIRouter(prefix="/reconcile/{name}", tags=["OpenRefine"])


class Property(BaseModel):
    pid: str
    v: Any


class Wanted(BaseModel):
    query: str = ""
    type: str | list[str] = []
    limit: Annotated[float, Field(allow_inf_nan=False)] = USUAL_LIMIT
    properties: list[Property] = []


class Column(BaseModel):
    id: Short
    settings: dict[str, Any] = {}


class Extension(BaseModel):
    ids: Annotated[list[Short], Field(max_length=MAX_TEXTS)]
    properties: Annotated[list[Column], Field(max_length=50)]


_QUERIES, _EXTENSION = TypeAdapter(dict[str, Wanted]), TypeAdapter(Extension)


@router.get("")
async def describe(
    name: Name,
    request: Request,
    bench: Bench,
    queries: str | None = None,
    extend: str | None = None,
    lang: Lang | None = None,
) -> Response:
    """The manifest, or the answers to `queries` or `extend`."""
    if queries is None and extend is None:
        base = str(request.url_for("describe", name=bench.name(name)))
        return await bench.slow.answer(lambda: _manifest(bench.thesaurus(name), base))
    return await _answer(bench, name, lang, queries, extend)


@router.post("")
async def reconcile(
    name: Name,
    bench: Bench,
    queries: Annotated[str | None, Form()] = None,
    extend: Annotated[str | None, Form()] = None,
    lang: Lang | None = None,
) -> Response:
    """`match` is true only for an accepted answer that means the same."""
    return await _answer(bench, name, lang, queries, extend)


async def _answer(bench: Workbench, name: str, lang: str | None, queries: str | None, extend: str | None) -> Response:
    if queries is None:
        extension = _parse(_EXTENSION, "extend", extend)
        return await bench.slow.answer(lambda: _extended(bench.thesaurus(name), extension, lang))
    wanted = _parse(_QUERIES, "queries", queries)
    if len(wanted) > MAX_TEXTS:
        raise HTTPException(413, f"a batch may have {MAX_TEXTS:,} queries")
    return await bench.lane_for_terms(name, lang, len(wanted)).answer(
        lambda: _matched(bench.mapper(name, lang), wanted)
    )


def _parse(kind: TypeAdapter[Parsed], field: str, text: str | None) -> Parsed:
    if text is None:
        raise HTTPException(400, "send the form field `queries` or `extend`")
    try:
        return kind.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise HTTPException(400, f"{'.'.join(map(str, (field, *first['loc'])))[:200]}: {first['msg']}") from None


def _manifest(thesaurus: Thesaurus, base: str) -> dict[str, object]:
    lang = {"type": "text", "name": "lang", "label": "Language", "default": thesaurus.language()}
    return {
        "versions": ["0.2"],
        "name": f"{thesaurus.name} (Gleanery)",
        "serviceVersion": __version__,
        "identifierSpace": next(iter(thesaurus.schemes), base),
        "schemaSpace": SKOS,
        "defaultTypes": [CONCEPT, *(_type(iri) for iri in thesaurus.types if iri != CONCEPT["id"])],
        "batchSize": BATCH,
        "view": {"url": f"{base}/preview?id={{{{id}}}}"},
        "preview": {"url": f"{base}/preview?id={{{{id}}}}", "width": 420, "height": 200},
        "suggest": {kind: {"service_url": base, "service_path": f"/suggest/{kind}"} for kind in ("entity", "property")},
        "extend": {
            "propose_properties": {"service_url": base, "service_path": "/properties"},
            "property_settings": [lang],
        },
    }


def _type(iri: str) -> dict[str, str]:
    return {"id": iri, "name": local_name(iri)}


def _matched(mapper: Mapper, wanted: dict[str, Wanted]) -> dict[str, object]:
    def term(one: Wanted) -> Term:
        return Term(one.query, " ".join(str(detail.v) for detail in one.properties if detail.pid == CONTEXT)[:MAX_TERM])

    limits = [min(max(int(one.limit), 1), MAX_LIMIT) for one in wanted.values()]
    answers = mapper.map_many(map(term, wanted.values()), limit=max([USUAL_LIMIT, *limits]))
    return {
        key: {"result": _results(mapper.thesaurus, answer, one)[:limit]}
        for (key, one), answer, limit in zip(wanted.items(), answers, limits, strict=True)
    }


def _results(thesaurus: Thesaurus, answer: Answer, wanted: Wanted) -> list[dict[str, object]]:
    types = {wanted.type} if isinstance(wanted.type, str) else set(wanted.type)
    match = answer.accepted if answer.accepted and answer.accepted.relation == "same" else None
    # An exact label's parents are certain, but they are not what the cell means.
    ranked = [*filter(None, [match]), *by_confidence(answer.same + ([] if answer.exact else answer.broader))]
    best: dict[str, Candidate] = {}
    for candidate in (candidate for candidate in ranked if candidate.confidence >= WORTH_SHOWING):
        best.setdefault(candidate.iri, candidate)
    typed = ((candidate, thesaurus[iri].types) for iri, candidate in best.items())
    return [
        {
            "id": candidate.iri,
            "name": candidate.label,
            "description": ("a broader concept: " if candidate.relation == "broader" else "")
            + " › ".join(candidate.path),
            "score": round(100 * candidate.confidence, 1),
            "match": candidate is match,
            "type": [CONCEPT, *(_type(iri) for iri in own if iri != CONCEPT["id"])],
            "features": [{"id": "same", "value": candidate.relation == "same"}],
        }
        for candidate, own in typed
        if not types - {""} or types & {CONCEPT["id"], *own}
    ]


def _extended(thesaurus: Thesaurus, extension: Extension, usual_lang: str | None) -> dict[str, object]:
    if unknown := [column.id for column in extension.properties if column.id not in PROPERTIES]:
        raise HTTPException(400, f"there is no property '{unknown[0]}'; there are: {', '.join(PROPERTIES)}")
    langs = [
        thesaurus.language(str(column.settings.get("lang") or usual_lang or "")) for column in extension.properties
    ]
    concepts = {iri: thesaurus.get(iri) for iri in extension.ids}
    return {
        "meta": [
            {"id": column.id, "name": PROPERTIES[column.id]}
            | ({"type": CONCEPT} if column.id in ("broader", "narrower") else {})
            for column in extension.properties
        ],
        "rows": {
            iri: {
                column.id: _values(thesaurus, concept, column.id, lang) if concept else []
                for column, lang in zip(extension.properties, langs, strict=True)
            }
            for iri, concept in concepts.items()
        },
    }


def _values(thesaurus: Thesaurus, concept: Concept, name: str, lang: str) -> list[dict[str, str]]:
    if name in ("broader", "narrower"):
        return [{"id": iri, "name": thesaurus[iri].label(lang)} for iri in getattr(concept, name)]
    texts = {
        "prefLabel": [concept.label(lang)],
        "altLabel": in_language(concept.alt_labels, lang),
        "notation": concept.notations,
        "definition": in_language(concept.definitions, lang) or in_language(concept.scope_notes, lang),
    }
    return [{"str": text} for text in texts[name]]


@router.get("/suggest/entity")
async def suggest_entity(
    name: Name, bench: Bench, prefix: Short = "", cursor: Annotated[int, Query(ge=0, le=1000)] = 0
) -> Response:
    def work() -> object:
        lang = (thesaurus := bench.thesaurus(name)).language()
        found = thesaurus.search(prefix, lang, cursor + SUGGESTED)[cursor:] if prefix.strip() else []
        paths = ([step.label(lang) for step in thesaurus.path(concept)] for concept in found)
        return {
            "result": [
                {"id": one.iri, "name": path[-1], "description": " › ".join(path)}
                for one, path in zip(found, paths, strict=True)
            ]
        }

    return await bench.lane_for_terms(name, None, 1).answer(work)


@router.get("/suggest/property")
async def suggest_property(name: Name, bench: Bench, prefix: Short = "") -> dict[str, list[dict[str, str]]]:
    """Those that `extend` gives, and the one that a query takes: a sentence that tells what the term means."""
    bench.name(name)
    known = (PROPERTIES | {CONTEXT: "context or definition of the term"}).items()
    return {
        "result": [{"id": key, "name": label} for key, label in known if prefix.lower() in f"{key} {label}".lower()]
    }


@router.get("/properties")
async def propose_properties(name: Name, bench: Bench) -> dict[str, object]:
    bench.name(name)
    return {"type": CONCEPT["id"], "properties": [{"id": key, "name": label} for key, label in PROPERTIES.items()]}


@router.get("/preview", response_class=HTMLResponse)
async def preview(name: Name, bench: Bench, iri: Annotated[Short, Query(alias="id")]) -> Response:
    def work() -> Response:
        lang = (thesaurus := bench.thesaurus(name)).language()
        if not (concept := thesaurus.get(iri)):
            raise HTTPException(404, "the thesaurus has no such concept")
        facts = {
            label: _values(thesaurus, concept, key, lang) for key, label in PROPERTIES.items() if key != "prefLabel"
        }
        return HTMLResponse(render("concept.html", title=concept.label(lang), iri=iri, facts=facts))

    return await bench.lane_for_terms(name, None, 1).answer(work)
