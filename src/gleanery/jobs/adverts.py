"""Adverts from files, addresses, and the rows of a table or of JSON Lines."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike, fspath

import orjson

from gleanery import files, tables
from gleanery.errors import FetchError, InputError
from gleanery.jobs.wording import Wording
from gleanery.text.words import label_key
from gleanery.web import Fetcher, Page
from gleanery.web.addresses import is_web_address
from gleanery.web.given import Source, open_sources, parsed
from gleanery.web.page import page_from_text
from gleanery.web.sources import JSON_LINES

ROWS = (*tables.EXTENSIONS, *JSON_LINES)
SAMPLE = 50  # rows by which the column with the adverts is recognised

Row = dict[str, str]


@dataclass(frozen=True)
class Advert:
    id: str
    page: Page | None = None
    error: str | None = None
    columns: Row = field(default_factory=dict)

    @classmethod
    def of_text(cls, text: str, name: str = "text") -> "Advert":
        """From HTML, Markdown or plain text."""
        return cls(name, page_from_text("", text))


def from_sources(sources: Iterable[Source], fetcher: Fetcher | None = None) -> Iterator[Advert]:
    for given in open_sources(sources, fetcher):
        is_own = given.page is None or given.page.url.endswith(given.source.replace("\\", "/").rpartition("/")[2])
        yield Advert(given.source if is_own or not given.page else given.page.url, given.page, given.error)


def read_adverts(
    source: str | PathLike[str], *, column: str | None = None, id_column: str | None = None, fetcher: Fetcher | None = None
) -> Iterator[Advert]:
    """A row for each advert, as text, HTML or an address. "-" is JSON Lines or CSV on standard input."""
    name, data = files.read_input(fspath(source))
    labels = Wording().labels

    def is_known(title: str) -> object:
        key = label_key(title)
        return key if key in map(label_key, filter(None, (column, id_column))) or labels.of(key) else None

    is_json = files.extension(name) in JSON_LINES or (files.extension(name) not in ROWS and data.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"{")
    rows = _json_rows(name, data) if is_json else _table_rows(name, data, is_known)
    sample = [row for _, row in rows[:SAMPLE] if isinstance(row, dict)]
    titles = list(dict.fromkeys(title for _, row in rows if isinstance(row, dict) for title in row))
    if not titles:
        raise rows[0][1] if rows and isinstance(rows[0][1], InputError) else InputError(f"{name} has no adverts under a row of column names")
    # The advert is the longest text of its row.
    column = _named(column, titles, name) or max(titles, key=lambda title: sum(len(row.get(title, "")) for row in sample))
    id_column = _named(id_column, titles, name) or next((title for title in titles if "id" in labels.of(label_key(title))), None)
    return (_advert(number, row, column, id_column, fetcher) for number, row in rows)


def _named(wanted: str | None, titles: list[str], name: str) -> str | None:
    found = [title for title in titles if wanted and label_key(title) == label_key(wanted)]
    if wanted and not found:
        raise InputError(f"{name} has no column '{wanted}'; it has: {', '.join(titles)[:300]}")
    return wanted if wanted in found else next(iter(found), None)


def _advert(number: int, row: Row | InputError, column: str, id_column: str | None, fetcher: Fetcher | None) -> Advert:
    if isinstance(row, InputError):
        return Advert(f"row {number}", error=str(row))
    name, cell = row.get(id_column or "") or f"row {number}", row.get(column, "")
    is_address = is_web_address(cell) and len(cell.split()) == 1
    others = {title: value for title, value in row.items() if title != column or is_address}
    try:
        given = parsed(name, (fetcher or Fetcher()).fetch(cell) if is_address else page_from_text("", cell))
    except (FetchError, InputError) as error:
        return Advert(name, None, str(error), others)
    return Advert(name, given.page, given.error and given.error.removeprefix(": "), others)


def _table_rows(name: str, data: bytes, is_known: tables.KnownColumn) -> list[tuple[int, Row | InputError]]:
    rows: list[tuple[int, Row | InputError]] = []
    for sheet in tables.read_sheets(name, data, is_known):
        titles = [title if title and title not in sheet.titles[:n] else f"{title} {n + 1}".strip() for n, title in enumerate(sheet.titles)]
        rows += [(number + 1, dict(zip(titles, row, strict=False))) for number, row in sheet.records() if titles]
    return rows


def _json_rows(name: str, data: bytes) -> list[tuple[int, Row | InputError]]:
    def read(line: str, number: int) -> Row | InputError:
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = None
        if not isinstance(record, dict):
            return InputError(f"{name}, line {number}: not one JSON object")
        return {key: value if isinstance(value, str) else "" if value is None else orjson.dumps(value).decode() for key, value in record.items()}

    lines = enumerate(io.StringIO(files.decode(data, name), newline=None), 1)
    return [(number, read(line, number)) for number, line in lines if line.strip()]
