"""Mapped terms in the format that the name of the file asks for."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

import orjson

from gleanery import tables
from gleanery.editing.terms import TermList
from gleanery.editing.worksheet import added_columns
from gleanery.export.iris import check_base_iri
from gleanery.mapping import Answer, Term
from gleanery.saving import check_writable, format_of, save
from gleanery.text.words import tidy
from gleanery.thesaurus import Thesaurus

SSSOM, SKOS, REPORT, JSON_LINES = ".sssom.tsv", ".ttl", ".html", ".jsonl"
FORMATS = (SSSOM, *tables.EXTENSIONS, SKOS, REPORT, JSON_LINES)


def needs_methods(path: Path) -> bool:
    """Whether the answers for this file should be made with `explain`."""
    return format_of(path, FORMATS) == REPORT


def check_output(path: str | PathLike[str], inputs: Iterable[Path | None] = (), *, base_iri: str | None = None) -> None:
    """Raise now what `write_answers` would raise after a long run."""
    format_of(Path(path), FORMATS)
    check_base_iri(base_iri)
    check_writable(path, inputs)


def write_answers(
    path: str | PathLike[str],
    terms: TermList,
    answers: Iterable[Answer],
    thesaurus: Thesaurus,
    *,
    with_suggestions: bool = False,
    base_iri: str | None = None,
) -> Path:
    """`answers` are those for the terms, with or without repeats. Returns the file, which `save` may have renamed."""
    path = Path(path).expanduser()
    kind, given = format_of(path, FORMATS), {Term(answer.term, answer.context): answer for answer in answers}
    by_term = {term: given[Term(term.text, term.context.strip())] for term in terms}
    if kind in tables.EXTENSIONS:
        data = tables.table_bytes(kind, terms.sheet, added_columns(terms, by_term))
    elif kind == JSON_LINES:
        data = b"".join(orjson.dumps(by_term[term], option=orjson.OPT_APPEND_NEWLINE) for term in terms)
    elif kind == REPORT:
        from gleanery.export.report import as_report

        data = as_report(list(by_term.values()), thesaurus).encode("utf-8")
    elif kind == SSSOM:
        from gleanery.export.sssom import as_sssom

        data = as_sssom(_distinct_claims(by_term), thesaurus).encode("utf-8")
    else:
        from gleanery.export.skos import as_skos

        data = as_skos(_distinct_claims(by_term), thesaurus, with_suggestions, base_iri).encode("utf-8")
    return save(path, data, [terms.path, thesaurus.source])


def _distinct_claims(by_term: Mapping[Term, Answer]) -> list[Answer]:
    """Once for each spelling and concept, in the best-founded of its contexts."""
    claims: dict[object, Answer] = {}
    for answer in by_term.values():
        key = (tidy(answer.term), answer.choice and (answer.choice.relation, answer.choice.iri))
        if key[0] and (key not in claims or answer.status == "reviewed"):
            claims[key] = answer
    return list(claims.values())
