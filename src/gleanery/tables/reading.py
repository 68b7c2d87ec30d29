"""Finding the header and the separator of a table by the column names that the caller knows."""

import _csv
import csv
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice

from gleanery.errors import InputError
from gleanery.files import MAX_BYTES, decode, extension, split_lines
from gleanery.tables.workbook import check_extent, read_workbook

EXTENSIONS = (".csv", ".tsv", ".xlsx")
SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50
MAX_TITLE_ROWS = 2
_SEPARATOR_HINT = re.compile(r"\Asep=.\r?\n", re.IGNORECASE)  # for Excel; it is no row

Row = list[str]
KnownColumn = Callable[[str], Hashable]  # what a column name stands for, or nothing


@dataclass(frozen=True)
class Table:
    header: Row  # empty when no row has a known column name
    rows: list[Row]  # none is empty, and none is shorter than the header


@dataclass(frozen=True)
class Sheet:
    """Every row and cell as it was saved."""

    cells: list[Row]
    header: int | None  # the number of its row, from 0
    separator: str = ","
    name: str = ""
    workbook: bytes | None = field(default=None, repr=False)
    is_header_added: bool = False  # the workbook lacks the first row

    @property
    def titles(self) -> Row:
        return [] if self.header is None else [cell.strip() for cell in self.cells[self.header]]

    def records(self) -> Iterator[tuple[int, Row]]:
        """The rows with data, by number: without spaces around their cells, and no shorter than the header."""
        titles, first = self.titles, 0 if self.header is None else self.header + 1
        for number, row in enumerate(_stripped(islice(self.cells, first, None)), first):
            if any(row) and (row != titles or len(titles) == 1):  # joined exports repeat the header
                yield number, row + [""] * (len(titles) - len(row))


def read_sheets(name: str, data: bytes, is_known: KnownColumn) -> list[Sheet]:
    """Those that have content. The header is the row with most known column names."""
    if extension(name) == ".xlsx":
        sheets = [Sheet(cells, None, name=title, workbook=data) for title, cells in read_workbook(name, data).items()]
    else:
        sheets = [_separated(name, data, is_known)]
    return [_with_header(sheet, is_known) for sheet in sheets if any(_tidy(sheet.cells))]


def read_tables(name: str, data: bytes, is_known: KnownColumn) -> list[Table]:
    return [Table(sheet.titles, [row for _, row in sheet.records()]) for sheet in read_sheets(name, data, is_known)]


def _with_header(sheet: Sheet, is_known: KnownColumn) -> Sheet:
    top = list(islice(sheet.records(), HEADER_WITHIN_ROWS))
    known, position = _best_header([row for _, row in top], is_known)
    return replace(sheet, header=top[position][0]) if known else sheet


def _best_header(rows: list[Row], is_known: KnownColumn) -> tuple[int, int]:
    """How many known columns the header has, and its position."""
    widths = [sum(map(bool, row)) for row in rows[:HEADER_WITHIN_ROWS]]
    # A title may be a column name too, but its row is narrower, or it ends in a colon.
    fits = [
        (len(set(filter(None, map(is_known, row)))), width, not row[0].endswith(":") if row else True)
        for row, width in zip(rows, widths, strict=False)
    ]
    known, position = max(fits)[0], fits.index(max(fits))
    if known == 1 and widths[position] in widths[:position] and any(map(str.isdecimal, rows[position])):
        return 0, 0  # a numbered row is data
    # One familiar word below several rows of the same shape is data that happens to be a column name.
    if known == 1 and widths[:position].count(widths[position]) > MAX_TITLE_ROWS:
        return 0, 0
    return known, position


def _stripped(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    return ([cell.strip() for cell in row] for row in rows)


def _tidy(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    return filter(any, _stripped(rows))


def _separated(name: str, data: bytes, is_known: KnownColumn) -> Sheet:
    text = _SEPARATOR_HINT.sub("", decode(data, name)).encode("utf-8", "replace")
    top = text[: 1 << 20].decode("utf-8", "ignore").encode()
    csv.field_size_limit(MAX_BYTES - 1)

    def reader(source: bytes, separator: str, strict: bool = False) -> "_csv.Reader":
        spaced = f'{separator} "'.encode() in source  # else a space after the separator belongs to the cell
        return csv.reader(split_lines(source, ""), delimiter=separator, skipinitialspace=spaced, strict=strict)

    def fit(separator: str) -> tuple[int, float, int]:
        rows = list(islice(_tidy(reader(top, separator)), 500)) or [[]]
        known, position = _best_header(rows, is_known)
        width = len(rows[position])
        return known, sum(len(row) == width for row in rows[position:]) / len(rows[position:]), width

    separator = max(("\t" if extension(name) == ".tsv" else "") + SEPARATORS, key=fit)
    _check_rows(name, reader(text, separator, strict=True))
    return Sheet(list(reader(text, separator)), None, separator)


def _check_rows(name: str, strict: "_csv.Reader") -> None:
    """The lenient reader lets an unclosed quote swallow the rest of the file without a word."""
    width = 0
    for height in count(1):
        line = strict.line_num
        try:
            width = max(width, len(next(strict)))
        except StopIteration:
            return
        except csv.Error as error:
            if strict.line_num > line + 1 or "end of data" in str(error):
                raise InputError(f"{name}, line {line + 1}: a quotation mark is never closed") from None
        check_extent(name, height, width)
