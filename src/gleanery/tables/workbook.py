"""The cells of an xlsx workbook. It is measured first, because calamine ends the process when memory runs out."""

import io
import re
import zipfile
from functools import lru_cache
from typing import IO
from xml.parsers import expat

from gleanery import files
from gleanery.errors import InputError
from gleanery.limits import MAX_CELLS, MAX_ROWS

MAX_COLUMNS = 1 << 14  # as in Excel
MAX_MERGED_CELLS = 2_000_000  # openpyxl makes an object of each when it copies the workbook
MAX_TAG_BYTES = 4 << 20
_CELL = re.compile(r"\$?([A-Za-z]*)\$?([0-9]*)")
_DIGITS = "0123456789"


def check_extent(name: str, height: int, width: int) -> None:
    """Empty cells count, because each row is filled up to the width of the table."""
    if height > MAX_ROWS or width > MAX_COLUMNS or height * width > MAX_CELLS:
        limits = f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        raise InputError(f"{name} reaches row {height:,} and column {width:,}; the limits are {limits}")


def read_workbook(name: str, data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet, by its title."""
    import python_calamine

    try:
        _measure(name, data)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except (python_calamine.CalamineError, expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"{name} is not a readable xlsx workbook: {str(error)[:200]}") from None
    return {title: [list(map(_cell_text, row)) for row in rows] for title, rows in sheets.items()}


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _measure(name: str, data: bytes) -> None:
    if not data.startswith(b"PK") or not zipfile.is_zipfile(io.BytesIO(data)):
        raise ValueError("it is cut off, has a password, or is another kind of file")
    with files.reading(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if {"content.xml", "xl/workbook.bin"} & {member.filename.lower() for member in members}:
            raise ValueError("it is another kind of workbook; save it as xlsx or CSV")
        files.check_growth(sum(member.file_size for member in members), name, len(data))
        survey = _Survey(name, len(data))
        for member in sorted(members, key=lambda member: "sharedstrings" not in member.filename.lower()):
            with archive.open(member) as stream:
                survey.read(stream)


@lru_cache(maxsize=MAX_COLUMNS)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))


def _area(cells: str) -> int:
    corners = [corner.groups() for corner in map(_CELL.fullmatch, cells.split(":")) if corner] or [("A", "1")]
    (left, top), (right, bottom) = corners[0], corners[-1]
    width = abs(_column_number(right or "XFD") - _column_number(left or "A")) + 1
    return width * (abs(int(bottom or 1 << 20) - int(top or 1)) + 1)


class _Survey:
    """Adds up what the parts of a workbook stand for: a shared text counts in each cell that shows it."""

    def __init__(self, name: str, size: int) -> None:
        self._name, self._size = name, size
        self._shared: list[int] = []  # the length of each text
        self._cells = self._merged = self._characters = 0
        self._row = self._column = self._height = self._width = 0
        self._is_data = self._is_shared_cell = False
        self._parser = expat.ParserCreate()

    def read(self, stream: IO[bytes]) -> None:
        self._row = self._column = self._height = self._width = size = 0
        self._is_data, self._parser = False, expat.ParserCreate()
        self._parser.buffer_text, self._parser.StartElementHandler = True, self._enter
        self._parser.StartDoctypeDeclHandler = self._refuse_entities
        try:
            while block := stream.read(1 << 20):
                self._parser.Parse(block)
                if (size := size + len(block)) - self._parser.CurrentByteIndex > MAX_TAG_BYTES:
                    raise ValueError("a part of it is damaged")
            self._parser.Parse(b"", True)
        except expat.ExpatError:
            if self._is_data:  # else it is a picture or the like
                raise
        self._cells += self._height * self._width
        if self._cells > MAX_CELLS:
            raise InputError(f"{self._name} has more than the limit of {MAX_CELLS:,} cells")
        if self._merged > MAX_MERGED_CELLS:
            raise InputError(f"{self._name} has more than the limit of {MAX_MERGED_CELLS:,} merged or linked cells")
        files.check_growth(self._characters, self._name, self._size)

    def _refuse_entities(self, root: str, *_: object) -> None:
        if root != "svg":
            raise ValueError("it declares XML entities")

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            letters = (place := attributes.get("r", "")).rstrip(_DIGITS)
            self._column = _column_number(letters) if place else self._column + 1
            self._row = int(place[len(letters) :] or self._row)
            self._is_shared_cell, self._parser.CharacterDataHandler = attributes.get("t") == "s", None
        elif tag in ("v", "is"):
            if self._row > self._height or self._column > self._width:
                self._height, self._width = max(self._row, self._height), max(self._column, self._width)
                check_extent(self._name, self._height, self._width)
            if self._is_shared_cell:
                self._parser.CharacterDataHandler = self._count_use
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            self._shared.append(0)
            self._parser.CharacterDataHandler = self._count_text
        elif tag in ("mergeCell", "hyperlink"):
            self._merged += _area(attributes.get("ref", ""))
        elif tag in ("sst", "worksheet"):
            self._is_data = True
            if int(attributes.get("uniqueCount", 0)) > MAX_CELLS:  # calamine makes room for that many
                raise ValueError("a part of it is damaged")

    def _count_text(self, text: str) -> None:
        self._shared[-1] += len(text)

    def _count_use(self, text: str) -> None:
        if text.strip().isdecimal() and (number := int(text)) < len(self._shared):
            self._characters += self._shared[number]
