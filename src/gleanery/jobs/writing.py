"""Offers as tables, as JobPosting JSON-LD, and as the page's text with its annotations in XML."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from os import PathLike
from pathlib import Path
from typing import Any, Literal
from xml.etree import ElementTree

import orjson

from gleanery import saving, tables
from gleanery.jobs.answer import Contact, Offer, Place, Salary
from gleanery.jobs.counting import SkillCount, count_skills
from gleanery.skills import Ontology
from gleanery.tables import Cell

FORMATS = (*tables.EXTENSIONS, ".jsonl", ".jsonld", ".xml")
_SCALARS = ("title", "company", "location", "remote", "date", "degree", "years")
_FOREIGN = ("top", "bottom", "furniture", "other_jobs")
_CREDENTIALS = {"vocational": "professional certificate", "bachelor": "bachelor degree"}

Rows = Literal["adverts", "skills", "counts"]


def write_offers(
    path: str | PathLike[str], offers: Iterable[Offer], *, rows: Rows = "adverts", ontology: Ontology | None = None
) -> Path:
    """In the format that the name asks for. Counts need the extractor's `ontology`, unless that is the bundled one."""
    kind = saving.format_of(path := Path(path).expanduser(), FORMATS)
    if kind == ".xml":
        data = as_xml(offers)
    elif kind == ".jsonld":
        postings = [as_job_posting(offer) for offer in offers if offer.is_offer]
        data = orjson.dumps(postings[0] if len(postings) == 1 else postings, option=orjson.OPT_INDENT_2)
        data = data.replace(b"<", rb"\u003c")  # it may go into a <script>
    elif kind == ".jsonl":
        data = b"".join(orjson.dumps(offer, option=orjson.OPT_APPEND_NEWLINE) for offer in offers)
    elif rows == "counts":
        counts = (
            [one if isinstance(one, float) else _number(one) for one in astuple(count)]
            for count in count_skills(offers, ontology or Ontology())
        )
        data = tables.new_table(kind, [column.name for column in fields(SkillCount)], counts)
    else:
        data = _table(kind, offers, rows)
    return saving.save(path, data)


def _table(kind: str, offers: Iterable[Offer], rows: Rows) -> bytes:
    """Only the cells of each offer stay in memory."""
    own, records, has_id_column = ["id"], [], True
    for offer in offers:
        has_id_column &= offer.id in offer.columns.values()
        for record in _skill_rows(offer) if rows == "skills" else [_advert_row(offer)]:
            own = list(record)
            records.append((offer.columns, list(map(_number, record.values()))))
    first = int(has_id_column)  # the id comes first, unless its column is there already
    kept = list(dict.fromkeys(title for columns, _ in records for title in columns))
    taken = {title.lower() for title in kept}
    header = [*kept, *(f"{name} (found)" if name in taken else name for name in own[first:])]
    cells = ([*(columns.get(title, "") for title in kept), *values[first:]] for columns, values in records)
    return tables.new_table(kind, header, cells)


def _number(value: object) -> Cell:
    """A whole number stays one, so that a spreadsheet can sort and add it."""
    return (
        int(value)
        if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value)
        else _cell(value)
    )


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def _advert_row(offer: Offer) -> dict[str, object]:
    salary, contact, occupation = (
        offer.salary or Salary(None, None, None, None),
        offer.contact or Contact(),
        offer.occupation,
    )
    return {
        **{
            name: getattr(offer, name) for name in ("id", "is_offer", "lang", "repost_of", *_SCALARS, "employment_type")
        },
        **{f"salary_{part.name}": getattr(salary, part.name) for part in fields(salary)},
        **{
            f"skills_{need}": [one.label for one in offer.skills if one.need == need]
            for need in ("required", "nice", "mentioned")
        },
        "languages": [
            f"{one.code} ({', '.join(filter(None, (one.need, one.cefr or one.level)))})" for one in offer.languages
        ],
        "operation_areas": offer.operation_areas,
        "occupation": occupation and occupation.label,
        "isco": occupation and occupation.isco,
        **{f"contact_{part.name}": getattr(contact, part.name) for part in fields(contact)},
        "warnings": offer.warnings,
        "error": offer.error,
    }


def _skill_rows(offer: Offer) -> Iterator[dict[str, object]]:
    """An advert without skills keeps one row."""
    about = {name: getattr(offer, name) for name in ("id", "repost_of", "title", "company")}
    parts = ("label", "iri", "text", "kind", "need", "level", "years", "cefr", "relevance")
    for one in offer.demands or (None,):
        row = {name: getattr(one, name, None) for name in parts} | (
            {"kind": "language"} if hasattr(one, "code") else {}
        )
        proposal = getattr(one, "proposal", None)
        yield about | row | {"proposal": proposal and proposal.label, "error": offer.error}


def as_job_posting(offer: Offer) -> dict[str, Any]:
    """schema.org has no place for need and level, so each skill's description holds them."""

    def typed(kind: str, **properties: object) -> dict[str, object] | None:
        given = {name: value for name, value in properties.items() if value not in (None, "", [])}
        return {"@type": kind, **given} if given else None

    salary, contact, occupation = (
        offer.salary or Salary(None, None, None, None),
        offer.contact or Contact(),
        offer.occupation,
    )
    amount = typed(
        "QuantitativeValue", minValue=salary.min, maxValue=salary.max, unitText=(salary.period or "").upper()
    )
    degrees = ["vocational", "bachelor"] if offer.degree == "degree_or_vocational" else filter(None, [offer.degree])
    posting = typed(
        "JobPosting",
        identifier=offer.id,
        title=offer.title,
        description="\n".join(
            offer.text[block.start : block.end] for block in offer.blocks if block.kind not in _FOREIGN
        ),
        datePosted=offer.date if re.fullmatch(r"\d{4}-\d\d-\d\d", offer.date or "") else None,
        hiringOrganization=typed("Organization", name=offer.company),
        jobLocation=typed("Place", address=offer.location),
        jobLocationType="TELECOMMUTE" if offer.remote == "full" else None,
        employmentType=[name.upper() for name in offer.employment_type],
        baseSalary=typed("MonetaryAmount", currency=salary.currency, value=amount),
        educationRequirements=[
            typed("EducationalOccupationalCredential", credentialCategory=_CREDENTIALS.get(name, "postgraduate degree"))
            for name in degrees
        ],
        experienceRequirements=typed(
            "OccupationalExperienceRequirements", monthsOfExperience=offer.years and round(12 * offer.years)
        ),
        occupationalCategory=occupation
        and typed("CategoryCode", name=occupation.label, codeValue=occupation.isco, url=occupation.iri),
        skills=[
            typed(
                "DefinedTerm",
                name=one.label,
                identifier=getattr(one, "iri", None),
                description=", ".join(filter(None, (one.need, one.level, getattr(one, "cefr", None)))),
            )
            for one in offer.demands
        ],
        applicationContact=typed("ContactPoint", name=contact.name, email=contact.email, telephone=contact.phone),
    )
    return {"@context": "https://schema.org", **(posting or {})}


def as_xml(offers: Iterable[Offer]) -> bytes:
    """Each advert's text in its blocks, with an element around each value. One that overlaps another is left empty."""
    root = ElementTree.Element("offers")
    for offer in offers:
        holder = _element(
            root, "offer", {"id": offer.id, "lang": offer.lang, "is-offer": offer.is_offer, "error": offer.error}
        )
        marks = sorted(_annotations(offer), key=lambda mark: (mark[0], -mark[1]), reverse=True)
        for block in offer.blocks:
            parent, done = _element(holder, "block", {"kind": block.kind}), block.start
            last: ElementTree.Element | None = None
            while marks and marks[-1][0] < block.end:
                start, end, tag, attributes = marks.pop()
                _append(parent, last, offer.text[done:start])
                last, fits = _element(parent, tag, attributes | {"start": start, "end": end}), start >= done
                last.text = tables.xml_text(offer.text[start:end]) if fits else None
                done = end if fits else done
            _append(parent, last, offer.text[done : block.end])
            parent.tail = "\n"
        holder.text = holder.tail = root.text = "\n"
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))


def _annotations(offer: Offer) -> Iterator[tuple[int, int, str, dict[str, object]]]:
    placed: list[tuple[Place, dict[str, object]]] = [
        (place, {"value": getattr(offer, place.field) if place.field in _SCALARS else None}) for place in offer.evidence
    ]
    for one in offer.demands:
        values = {
            name: getattr(one, name, None)
            for name in ("label", "iri", "code", "need", "level", "years", "cefr", "relevance")
        }
        placed += [(place, values) for place in one.evidence]
    for place, attributes in placed:
        if place.start is not None and place.end is not None and place.field != "occupation":
            yield place.start, place.end, place.field.replace("_", "-"), attributes


def _element(parent: ElementTree.Element, tag: str, attributes: dict[str, object]) -> ElementTree.Element:
    return ElementTree.SubElement(
        parent, tag, {name: tables.xml_text(_cell(value)) for name, value in attributes.items() if value is not None}
    )


def _append(parent: ElementTree.Element, last: ElementTree.Element | None, text: str) -> None:
    if last is None:
        parent.text = tables.xml_text(text)
    else:
        last.tail = tables.xml_text(text)
