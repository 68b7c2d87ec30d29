"""Finding the header and the separator of a table by the column names that the caller knows."""

import _csv
import csv
import io
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gleanery.errors import InputError
from gleanery.files import MAX_BYTES, decode, extension

EXTENSIONS = (".csv", ".tsv", ".xlsx")
SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50
MAX_TITLE_ROWS = 2

Row = list[str]
KnownColumn = Callable[[str], Hashable]  # what a column name stands for, or nothing


@dataclass(frozen=True)
class Table:
    header: Row  # empty when no row has a known column name
    rows: list[Row]  # none is empty, and none is shorter than the header


def read_tables(name: str, data: bytes, is_known: KnownColumn) -> list[Table]:
    """One table for each sheet that has content. The header is the row with most known column names."""
    sheets = _sheets(name, data) if extension(name) == ".xlsx" else [_separated(name, data, is_known)]
    return [_with_header(rows, is_known) for rows in sheets if rows]


def _with_header(rows: list[Row], is_known: KnownColumn) -> Table:
    known, position = _best_header(rows, is_known)
    if not known:
        return Table([], rows)
    header, body = rows[position], rows[position + 1 :]
    if len(header) > 1:  # joined exports repeat it
        body = [row + [""] * (len(header) - len(row)) for row in body if row != header]
    return Table(header, body)


def _best_header(rows: list[Row], is_known: KnownColumn) -> tuple[int, int]:
    """How many known columns the header has, and its position."""
    widths = [sum(map(bool, row)) for row in rows[:HEADER_WITHIN_ROWS]]
    # A title may be a column name too, but it stands alone in its row.
    fits = [(len(set(filter(None, map(is_known, row)))), width > 1) for row, width in zip(rows, widths, strict=False)]
    known, position = max(fits)[0], fits.index(max(fits))
    # One familiar word below several rows of the same shape is data that happens to be a column name.
    if known == 1 and widths[:position].count(widths[position]) > MAX_TITLE_ROWS:
        return 0, 0
    return known, position


def _tidy(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    return filter(any, ([cell.strip() for cell in row] for row in rows))


def _separated(name: str, data: bytes, is_known: KnownColumn) -> list[Row]:
    text = decode(data, name)
    csv.field_size_limit(MAX_BYTES - 1)

    def reader(source: str, separator: str, strict: bool = False) -> "_csv.Reader":
        lines = io.StringIO(source, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> tuple[int, int, int]:
        rows = list(islice(_tidy(reader(text[: 1 << 20], separator)), 500)) or [[]]
        known, position = _best_header(rows, is_known)
        width = len(rows[position])
        return known, sum(len(row) == width for row in rows[position:]), width

    separator = max(SEPARATORS, key=fit)
    # The lenient reader lets an unclosed quote swallow the rest of the file without a word.
    checked, line = reader(text, separator, strict=True), 0
    while True:
        try:
            line = checked.line_num
            next(checked)
        except StopIteration:
            return list(_tidy(reader(text, separator)))
        except csv.Error as error:
            if checked.line_num > line + 1 or "end of data" in str(error):
                raise InputError(f"{name}, line {line + 1}: a quotation mark is never closed") from None


def _sheets(name: str, data: bytes) -> list[list[Row]]:
    import python_calamine

    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(sheet, load_merged_cells=False).to_python() for sheet in book.sheet_names]
    except python_calamine.CalamineError as error:
        raise InputError(f"{name} is not a readable xlsx workbook: {error}") from None
    return [list(_tidy(map(_cell_text, row) for row in sheet)) for sheet in sheets]


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
