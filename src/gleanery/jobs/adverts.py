"""Adverts from files, addresses, and the rows of a table or of JSON Lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape
from os import PathLike, fspath

import orjson

from gleanery import files, tables
from gleanery.errors import FetchError, InputError
from gleanery.jobs.wording import Wording, shared_wording
from gleanery.limits import MAX_PAGE_BYTES
from gleanery.progress import log
from gleanery.text.words import label_key
from gleanery.web import Fetcher, Page
from gleanery.web.addresses import is_web_address
from gleanery.web.page import page_from_text
from gleanery.web.sources import JSON_LINES

ROWS = (*tables.EXTENSIONS, *JSON_LINES, ".json")
MAX_TITLE = 40  # characters
_PARTS = [(kind,) for kind in ("requirements", "nice", "responsibilities", "offer")]
SAMPLE = 50  # rows by which the column with the adverts is recognised

Row = dict[str, str]
Rows = list[tuple[int, Row | InputError]]  # by their numbers


@dataclass(frozen=True)
class Advert:
    id: str
    page: Page | None = None
    error: str | None = None
    columns: Row = field(default_factory=dict)

    @classmethod
    def of_text(cls, text: str, name: str = "text") -> "Advert":
        """From HTML, Markdown or plain text."""
        return cls(name, _page(text, shared_wording()))


def read_adverts(
    source: str | PathLike[str],
    *,
    column: str | None = None,
    id_column: str | None = None,
    fetcher: Fetcher | None = None,
) -> Iterator[Advert]:
    """A row for each advert, as text, HTML or an address. "-" is JSON Lines or CSV on standard input."""
    name, data = files.read_input(fspath(source))
    wording = shared_wording()

    def is_known(title: str) -> object:
        is_named = label_key(title) in map(label_key, filter(None, (column, id_column)))
        return label_key(title) if is_named or wording.column_roles(title) else None

    is_json = files.extension(name) not in tables.EXTENSIONS and data.lstrip(b"\xef\xbb\xbf \r\n")[:1] in (b"{", b"[")
    is_json = is_json or files.extension(name) in JSON_LINES
    groups = [_json_rows(name, data)] if is_json else list(_table_rows(name, data, is_known))
    errors = [row for rows in groups for _, row in rows if isinstance(row, InputError)]
    if not (groups := [rows for rows in groups if _titles(rows)]):
        raise (
            errors[0]
            if errors
            else InputError(f'{name} needs a row of column names, such as "description", above its adverts')
        )
    every_title = [title for rows in groups for title in _titles(rows)]
    column, id_column = [_named(wanted, every_title, name) for wanted in (column, id_column)]
    return (advert for rows in groups for advert in _adverts(rows, column, id_column, wording, fetcher))


def _titles(rows: Rows) -> list[str]:
    return list(dict.fromkeys(title for _, row in rows if isinstance(row, dict) for title in row))


def _adverts(
    rows: Rows, column: str | None, id_column: str | None, wording: Wording, fetcher: Fetcher | None
) -> Iterator[Advert]:
    """The advert is in the column with the most words, and in those that are named like its blocks."""
    titles, sample = _titles(rows), [row for _, row in rows[:SAMPLE] if isinstance(row, dict)]

    def size(title: str) -> tuple[bool, int, int]:
        texts = [row.get(title, "") for row in sample]
        return (
            "advert" in wording.column_roles(title) and any(texts),
            sum(text.count(" ") for text in texts),
            sum(map(len, texts)),
        )

    if column and column not in titles:
        return  # another sheet has it
    parts = [] if column else [title for title in titles if wording.headings.of(label_key(title))[:1] in _PARTS]
    column = column or max(titles, key=size)
    id_column = id_column or next((title for title in titles if "id" in wording.column_roles(title)), None)
    for number, row in rows:
        if isinstance(row, InputError):
            yield Advert(f"row {number}", error=str(row))
        else:
            yield _advert(row.get(id_column or "") or f"row {number}", row, column, parts, wording, fetcher)


def _named(wanted: str | None, titles: list[str], name: str) -> str | None:
    found = [title for title in titles if wanted and label_key(title) == label_key(wanted)]
    if wanted and not found:
        raise InputError(f"{name} has no column '{wanted}'; it has: {', '.join(titles)[:300]}")
    return wanted if wanted in found else next(iter(found), None)


def _advert(name: str, row: Row, column: str, parts: list[str], wording: Wording, fetcher: Fetcher | None) -> Advert:
    cell = row.get(column, "")
    is_address = is_web_address(cell) and len(cell.split()) == 1
    others = {title: value for title, value in row.items() if title != column or is_address}
    try:
        page = (fetcher or Fetcher()).fetch(cell) if is_address else _page(cell, wording)
        if more := [(title, _page(row[title], wording)) for title in parts if title != column and row.get(title)]:
            joined = "".join(f"<h2>{escape(title)}</h2><div>{one.document.html}</div>" for title, one in more)
            page = Page(page.url, html=f"<div>{page.document.html}</div>{joined}")
    except (FetchError, InputError) as error:
        return Advert(name, None, str(error), others)
    return Advert(name, page, None, others)


def _page(cell: str, wording: Wording) -> Page:
    """Scrapers leave line breaks as "\\n", or drop them with the tags: "PythonStrong SQL skills"."""
    if "<" not in cell and len(cell) < MAX_PAGE_BYTES:
        cell = cell if "\n" in cell else re.sub(r"(?:\\r)?\\n", "\n", cell)
        parted, count = wording.glued.subn("\n", cell)
        cell = parted if count > 1 else cell  # one may be a name
    return page_from_text("", cell)


def _table_rows(name: str, data: bytes, is_known: tables.KnownColumn) -> Iterator[Rows]:
    sheets = tables.read_sheets(name, data, is_known)
    for sheet in sheets:
        if sheet.header is None and any(other.header is not None for other in sheets):
            log.warning(f"{name}: the sheet '{sheet.name}' has no known column and is left out; --column names one")
            continue
        first, row = next(sheet.records(), (0, [""]))
        # Unfamiliar names are still a header, if they are short.
        named = replace(sheet, header=first) if sheet.header is None and max(map(len, row)) < MAX_TITLE else sheet
        firsts: dict[str, int] = {}
        titles = [
            title if title and firsts.setdefault(title, n) == n else f"{title} {n + 1}".strip()
            for n, title in enumerate(named.titles)
        ]
        yield [(number + 1, dict(zip(titles, row, strict=False))) for number, row in named.records() if titles]


def _json_rows(name: str, data: bytes) -> Rows:
    return [
        (number, record if isinstance(record, InputError) else {key: _as_text(value) for key, value in record.items()})
        for number, record in tables.read_json_records(name, data)
    ]


def _as_text(value: object) -> str:
    if isinstance(value, dict) and isinstance(value.get("name"), str):
        value = value["name"]
    if isinstance(value, list) and all(isinstance(one, str) for one in value):
        return "; ".join(value)
    return value if isinstance(value, str) else "" if value is None else orjson.dumps(value).decode()
