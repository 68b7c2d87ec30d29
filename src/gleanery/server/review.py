"""Reviewing terms: a table in and out, a concept with its neighbours, and the decisions that the command keeps too."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response, UploadFile
from pydantic import BaseModel, Field

from gleanery import files, tables
from gleanery.editing import TermList
from gleanery.errors import InputError
from gleanery.export import write_answers
from gleanery.mapping import Answer, Decision, Decisions
from gleanery.server.lanes import download
from gleanery.server.requests import MAX_TEXTS, Body, Lang, Name, Short
from gleanery.server.workbench import Bench
from gleanery.thesaurus.concept import in_language

MAX_TABLE_TERMS = 20_000
MAX_NARROWER = 200
LIMIT = 4

router = APIRouter(prefix="/api", tags=["review"])


@dataclass
class Named:
    iri: str
    label: str


@dataclass
class Neighbourhood:
    path: list[Named]  # from the top down to the concept
    narrower: list[Named]
    more: int  # narrower concepts that are not listed
    synonyms: list[str]
    definition: str | None


class Verdict(Body):
    term: Short
    relation: Literal["same", "broader", "none"]
    iri: Short = ""
    context: Short = ""


class Verdicts(Body):
    decisions: Annotated[list[Verdict], Field(max_length=MAX_TEXTS)]
    lang: Lang | None = None


class TableForm(BaseModel):
    file: UploadFile
    column: Short = ""
    lang: Lang | None = None
    format: Literal["xlsx", "csv", "sssom.tsv", "ttl", "html"] | None = Field(None, description="Gives a file.")


@router.get("/thesauri/{name}/concept", response_model=Neighbourhood)
async def concept(name: Name, iri: Short, bench: Bench, lang: Lang | None = None) -> Response:
    def work() -> Neighbourhood:
        code = (thesaurus := bench.thesaurus(name)).language(lang)
        if not (found := thesaurus.get(iri)):
            raise HTTPException(404, "the thesaurus has no such concept")
        below = [Named(one, thesaurus[one].label(code)) for one in found.narrower[:MAX_NARROWER]]
        return Neighbourhood(
            [Named(step.iri, step.label(code)) for step in thesaurus.path(found)],
            sorted(below, key=lambda one: one.label.casefold()),
            len(found.narrower) - len(below),
            in_language(found.alt_labels, code),
            next(iter(in_language(found.definitions, code) + in_language(found.scope_notes, code)), None),
        )

    return await bench.lane_for_terms(name, lang, 1).answer(work)


@router.post("/thesauri/{name}/decisions", response_model=list[Decision])
async def decide(name: Name, body: Verdicts, bench: Bench) -> Response:
    """They are kept as one step. The answer lists those that changed something."""
    decided = [Decision(**verdict.model_dump()) for verdict in body.decisions]
    return await bench.quick.answer(lambda: Decisions(bench.thesaurus(name), body.lang).add(decided))


@router.delete("/thesauri/{name}/decisions", response_model=list[Decision])
async def forget(name: Name, term: Short, bench: Bench, lang: Lang | None = None) -> Response:
    return await bench.quick.answer(lambda: Decisions(bench.thesaurus(name), lang).forget(term))


@router.post("/thesauri/{name}/table", response_model=list[Answer])
async def table(
    name: Name, form: Annotated[TableForm, Form(media_type="multipart/form-data")], bench: Bench
) -> Response:
    """An answer for each distinct term of a table or a list; with `format`, the file that `map --output` writes."""

    def work() -> Response | list[Answer]:
        with _as_file(form.file) as path:
            terms, mapper = TermList.read(path, column=form.column or None), bench.mapper(name, form.lang)
            if len(distinct := dict.fromkeys(terms)) > MAX_TABLE_TERMS:
                raise HTTPException(
                    413, f"a table may have {MAX_TABLE_TERMS:,} different terms; `gleanery map` takes more"
                )
            answers = list(mapper.map_many(distinct, limit=LIMIT, explain=form.format == "html"))
            if not form.format:
                return answers
            written = write_answers(path.with_name(f"mapped.{form.format}"), terms, answers, mapper.thesaurus)
            return download(written.name, written.read_bytes())

    return await bench.slow.answer(work)


@contextmanager
def _as_file(upload: UploadFile) -> Iterator[Path]:
    """Of the client's name, only a known extension is used."""
    kind = files.extension(upload.filename or "")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"table{kind if kind in (*tables.EXTENSIONS, '.xls', '.ods') else '.txt'}")
        path.write_bytes(upload.file.read())
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the file").replace("--column", "a column")) from None
