"""Writing a table back with columns added, so that it opens right in a spreadsheet and no text runs as a formula."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gleanery.errors import InputError
from gleanery.tables.reading import Row, Sheet

XLSX_ROWS = 1 << 20
XLSX_CHARACTERS = 32_767
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"\s*+(-\d[\d.,]*%?|[-+]?)\s*")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Cell = str | int | float  # a float is a share, shown as a percentage
Additions = Mapping[int, Sequence[Cell]]  # by row, the header's too


def table_bytes(kind: str, sheet: Sheet, added: Additions) -> bytes:
    """`kind` is the extension of the file."""
    if kind == ".xlsx":
        return write_xlsx(sheet, added)
    return write_separated(sheet, added, "\t" if kind == ".tsv" else sheet.separator)


def new_table(kind: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    added = dict(enumerate([header, *rows]))
    return table_bytes(kind, Sheet([[] for _ in added], 0), added)


def write_separated(sheet: Sheet, added: Additions, separator: str) -> bytes:
    """With a BOM, by which Excel knows UTF-8. Percentages read the same with a decimal point or comma."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    width = max(map(len, sheet.cells), default=0)
    for number, row in enumerate(_shown_cells(sheet)):
        cells = [*row, *[""] * (width - len(row)), *added[number]] if number in added else row
        writer.writerow(
            _as_text(cell) if isinstance(cell, str) else f"{cell:.0%}" if isinstance(cell, float) else cell
            for cell in cells
        )
    return text.getvalue().encode("utf-8-sig")


def check_fits_workbook(sheet: Sheet) -> None:
    if len(sheet.cells) > XLSX_ROWS or any(len(cell) > XLSX_CHARACTERS for row in sheet.cells for cell in row):
        raise InputError(f"a workbook holds {XLSX_ROWS:,} rows and {XLSX_CHARACTERS:,} characters a cell; write CSV")


def write_xlsx(sheet: Sheet, added: Additions) -> bytes:
    """A workbook that was read keeps its other sheets, formats and formulas. Other cells are all text."""
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    check_fits_workbook(sheet)
    if sheet.workbook:
        book = _load(sheet.workbook, rich_text=True)
        target = book[sheet.name]
        if sheet.is_header_added:
            target.insert_rows(1)
            _fill(target, 0, 0, sheet.cells[0])
    else:
        book = openpyxl.Workbook()
        target = book.active
        for number, row in enumerate(sheet.cells):
            _fill(target, number, 0, row)
        target.freeze_panes = f"A{min(added, default=0) + 2}"
    start = _first_free_column(target, added, max(map(len, sheet.cells), default=0))
    for number, cells in added.items():
        _fill(target, number, start, cells)
    _widen_ranges(target, min(added) + 1, start, list(map(str, added[min(added)])))
    for column in range(start if sheet.workbook else 0, start + max(map(len, added.values()), default=0)):
        target.cell(min(added) + 1, column + 1).font = Font(bold=True)
        longest = max(len(str(target.cell(number + 1, column + 1).value or "")) for number in list(added)[:200])
        target.column_dimensions[get_column_letter(column + 1)].width = min(longest + 3, 40)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def xml_text(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_IN_XML.sub(" ", text)


def without_guard(cell: str) -> str:
    """A cell as it was before an apostrophe kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _as_text(cell[1:]) == cell else cell


def _load(workbook: bytes, **options: bool) -> Any:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about parts that it does not know
            return openpyxl.load_workbook(io.BytesIO(workbook), **options)
    except Exception as error:  # it passes on whatever its parsers raise
        raise InputError(f"the workbook cannot be copied ({error}); save it again, or as CSV") from None


def _shown_cells(sheet: Sheet) -> Iterator[Row]:
    """A workbook stores the 007 that it shows as 7, with a format."""
    if not sheet.workbook:
        yield from sheet.cells
        return
    source = _load(sheet.workbook, read_only=True, data_only=True)[sheet.name]
    formats = source.iter_rows(min_row=1, min_col=1, max_row=len(sheet.cells), max_col=len(sheet.cells[0]))
    yield from sheet.cells[: sheet.is_header_added]
    for row in sheet.cells[sheet.is_header_added :]:
        shown = list(row)
        for column, cell in enumerate(next(formats, ())):
            mask = (cell.number_format or "").replace("\\", "")
            if cell.data_type == "e":
                shown[column] = cell.value
            elif shown[column].isdecimal() and re.fullmatch("0[-0 ]*", mask) and len(shown[column]) <= mask.count("0"):
                shown[column] = mask.replace("0", "{}").format(*shown[column].zfill(mask.count("0")))
        yield shown


def _widen_ranges(target: Any, header: int, start: int, titles: list[str]) -> None:
    """A filter or table must take in the new columns, or sorting would part the terms from their answers."""
    from openpyxl.worksheet.cell_range import CellRange
    from openpyxl.worksheet.table import TableColumn

    tables = [table for table in target.tables.values() if CellRange(table.ref).min_row == header]
    for table in (table for table in tables if CellRange(table.ref).max_col == start):
        last = max(column.id for column in table.tableColumns)
        table.tableColumns += [TableColumn(id=number, name=title) for number, title in enumerate(titles, last + 1)]
        for ranged in filter(None, (table, table.autoFilter)):
            ranged.ref = _widened(ranged.ref, start + len(titles))
    if target.auto_filter.ref:
        target.auto_filter.ref = _widened(target.auto_filter.ref, start + len(titles))
    for name, columns in list(target.column_dimensions.items()):  # ranges of widths may not overlap
        if (columns.min or 0) > start:
            del target.column_dimensions[name]
        elif columns.max:
            columns.max = min(columns.max, start)


def _widened(reference: str, last_column: int) -> str:
    from openpyxl.utils import get_column_letter

    return re.sub(r":\$?[A-Z]+", f":{get_column_letter(last_column)}", reference)


def _first_free_column(target: Any, added: Additions, start: int) -> int:
    """Formulas without a stored value and merged cells may reach beyond the values that were read."""
    start = max([start, *(cells.max_col for cells in target.merged_cells.ranges if cells.max_row > min(added))])
    column = start
    while column < start + max(map(len, added.values()), default=0):
        column += 1
        if any(target.cell(number + 1, column).value is not None for number in added):
            start = column
    return start


def _fill(target: Any, row: int, start: int, cells: Sequence[Cell]) -> None:
    for column, value in enumerate(cells, start + 1):
        if isinstance(value, float):
            target.cell(row + 1, column, value).number_format = "0%"
        elif isinstance(value, int):
            target.cell(row + 1, column, value)
        elif value:
            cell = target.cell(row + 1, column, xml_text(value))
            cell.data_type, cell.number_format = "s", "@"
