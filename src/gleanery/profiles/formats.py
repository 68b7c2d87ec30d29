"""Profiles as files: XML, JSON, tables and vCard."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, fields
from os import PathLike
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import orjson

from gleanery import saving
from gleanery.profiles.answer import AddressParts, Profile
from gleanery.tables import new_table, xml_text
from gleanery.tables.writing import XLSX_CHARACTERS
from gleanery.text.words import tidy

FORMATS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".xml", ".vcf")
MOST_LABEL_COLUMNS = 30
VCARD_OCTETS = 75
_PARTS = [field.name for field in fields(AddressParts)]
_XML_NAMES = {"phones": "phone", "mobiles": "mobile", "fax": "fax", "emails": "email", "sources": "source"}
_VCARD_TYPES = {"phones": "WORK,VOICE", "mobiles": "CELL", "fax": "WORK,FAX"}


def save_profiles(profiles: Sequence[Profile], path: str | PathLike[str]) -> Path:
    """The extension tells the format. Returns where they went, which is elsewhere if the file is in use."""
    path = Path(path).expanduser()
    return saving.save(path, profile_bytes(profiles, saving.format_of(path, FORMATS)))


def profile_bytes(profiles: Sequence[Profile], kind: str) -> bytes:
    match kind:
        case ".json":
            return orjson.dumps(list(profiles), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
        case ".jsonl":
            return b"".join(orjson.dumps(profile, option=orjson.OPT_APPEND_NEWLINE) for profile in profiles)
        case ".xml":
            return _xml(profiles)
        case ".vcf":
            return b"".join(_folded(line) for profile in profiles for line in _vcard(profile))
    return _table(profiles, kind)


def _table(profiles: Sequence[Profile], kind: str) -> bytes:
    """The commonest labels get a column each."""
    counts = Counter(label for profile in profiles for label in profile.other)
    header = list(_cells(Profile("")))
    labels = [label for label, _ in counts.most_common(MOST_LABEL_COLUMNS) if label.lower() not in [*header, "other"]]

    def row(profile: Profile) -> list[str]:
        rest = "; ".join(f"{label}: {value}" for label, value in profile.other.items() if label not in labels)
        cells = [*_cells(profile).values(), *(profile.other.get(label, "") for label in labels), rest]
        return [cell[:XLSX_CHARACTERS] for cell in cells] if kind == ".xlsx" else cells

    return new_table(kind, [*header, *labels, "other"], map(row, profiles))


def _cells(profile: Profile) -> dict[str, str]:
    values: dict[str, str | list[str] | None] = {
        "name": profile.name,
        "type": profile.type,
        "address": profile.address,
        **dict(zip(_PARTS, astuple(profile.address_parts or AddressParts()), strict=True)),
        **{field: getattr(profile, field) for field in ("phones", "mobiles", "fax")},
        "e164": [profile.e164[number] for number in profile.phones + profile.mobiles if number in profile.e164],
        **{field: getattr(profile, field) for field in ("emails", "website", "category", "contact_person", "role")},
        "description": profile.description,
        "concepts": [concept.label for concept in profile.concepts],
        "concept_iris": [concept.iri for concept in profile.concepts],
        "sources": profile.sources,
        "conflicts": [f"{conflict.field}: {conflict.value}" for conflict in profile.conflicts],
    }
    return {name: "; ".join(value) if isinstance(value, list) else value or "" for name, value in values.items()}


def _xml(profiles: Sequence[Profile]) -> bytes:
    root = Element("profiles")

    def add(parent: Element, tag: str, text: str | None, **attributes: str | None) -> None:
        if text:
            SubElement(parent, tag, {name: _clean(value) for name, value in attributes.items() if value}).text = _clean(
                text
            )

    for profile in profiles:
        node = SubElement(root, "profile", type=profile.type)
        add(node, "name", profile.name)
        add(node, "address", profile.address, **asdict(profile.address_parts or AddressParts()))
        for field in ("website", "description", "category", "contact_person", "role"):
            add(node, field, getattr(profile, field))
        for field, tag in _XML_NAMES.items():
            for value in getattr(profile, field):
                add(node, tag, value, e164=profile.e164.get(value))
        for concept in profile.concepts:
            add(node, "concept", concept.label, iri=concept.iri)
        for label, value in profile.other.items():
            add(node, "other", value, label=label)
        for conflict in profile.conflicts:
            add(node, "conflict", conflict.value, field=conflict.field, sources=" ".join(conflict.sources))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _clean(text: str) -> str:
    return tidy(xml_text(text))


def _vcard(profile: Profile) -> Iterator[str]:
    """Version 3.0, which every address book reads."""
    name, parts = _escaped(profile.name), profile.address_parts
    yield from ("BEGIN:VCARD", "VERSION:3.0", f"FN:{name}")
    # Which word is the family name is unknown.
    yield from [f"N:{name};;;;"] if profile.type == "person" else ["N:;;;;", f"ORG:{name}", "X-ABSHOWAS:COMPANY"]
    if profile.address:
        is_whole = parts and parts.street and parts.city
        lines = (
            [parts.street, parts.city, parts.state, parts.postcode, parts.country]
            if parts and is_whole
            else [profile.address, *[""] * 4]
        )
        yield f"ADR;TYPE=WORK:;;{';'.join(_escaped(line or '') for line in lines)}"
    for field, kind in _VCARD_TYPES.items():
        for number in getattr(profile, field):
            yield f"TEL;TYPE={kind}:{_escaped(profile.e164.get(number, number))}"
    yield from (f"EMAIL;TYPE=INTERNET:{_escaped(email)}" for email in profile.emails)
    labelled = [f"{label}: {value}" for label, value in profile.other.items()]
    notes = filter(None, [profile.description, profile.contact_person, *labelled])
    values = {
        "URL": _clean(profile.website or ""),
        "TITLE": _escaped(profile.role or ""),
        "CATEGORIES": _escaped(profile.category or ""),
        "NOTE": "\\n".join(map(_escaped, notes)),
        "SOURCE": _clean(next(iter(profile.sources), "")),
    }
    yield from (f"{field}:{value}" for field, value in values.items() if value)
    yield "END:VCARD"


def _escaped(text: str) -> str:
    return re.sub(r"[\\,;]", r"\\\g<0>", _clean(text))


def _folded(line: str) -> bytes:
    """Long lines are folded between characters, never inside one."""
    data, rows, start = line.encode("utf-8"), [], 0
    while start < len(data):
        end = start + VCARD_OCTETS - 1
        while end < len(data) and data[end] & 0xC0 == 0x80:
            end -= 1
        rows.append(data[start:end])
        start = end
    return b"\r\n ".join(rows) + b"\r\n"
