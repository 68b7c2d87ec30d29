"""Tables: the column of each cell, what the header says about it, and tables that are read downwards."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from selectolax.lexbor import LexborNode

from gleanery.profiles.markup import Frame, Frames
from gleanery.profiles.pieces import CONTACTS, Piece
from gleanery.profiles.wording import Wording
from gleanery.web import Document

MAX_SPAN = 50
MAX_BAND = 8  # rows that are read downwards
HEADER_WITHIN_ROWS = 3


class Grids:
    """Making it sets the column of each cell's frame."""

    def __init__(self, frames: Frames, document: Document, wording: Wording) -> None:
        self.headers: dict[Frame, tuple[str, str]] = {}  # the label and the field of each cell
        self.header_cells: set[Frame] = set()
        self.keys: set[Frame] = set()  # cells and terms that label the value beside them
        self._lines, self._wording = document.lines, wording
        tables: dict[Frame, dict[Frame, list[Frame]]] = defaultdict(lambda: defaultdict(list))
        terms: dict[Frame, list[Frame]] = defaultdict(list)
        for element, frame in frames.items():
            if element.tag in ("td", "th") and (row := frame.parent) and row.parent and row.parent.parent:
                tables[row.parent.parent][row].append(frame)
            elif element.tag == "dt" and frame.parent:
                terms[frame.parent].append(frame)
        for rows in tables.values():
            self._read_table(rows)
            self._find_keys([cells[0] for cells in rows.values() if len(cells) == 2])
        for heads in terms.values():
            self._find_keys(heads)

    def _read_table(self, rows: dict[Frame, list[Frame]]) -> None:
        sections = {row.parent for row in rows if row.parent}
        by_row = {row: columns for section in sections for row, columns in _rows(section)}
        titles: dict[int, tuple[str, str]] = {}
        for number, (row, cells) in enumerate(rows.items()):
            columns = by_row.get(row.element.node.mem_id, {})
            for cell in cells:
                cell.column = columns.get(cell.element.node.mem_id, 0)
            if (titles or number < HEADER_WITHIN_ROWS) and (texts := self._header_texts(row, cells)):
                titles = dict(zip((cell.column for cell in cells), self._titles(texts), strict=True))
                self.header_cells.update(cells)
            elif titles and len(columns) > 1:
                self.headers |= {cell: titles[cell.column] for cell in cells if cell.column in titles}

    def _titles(self, texts: list[str]) -> list[tuple[str, str]]:
        """Without a column of names, a first one of towns or locations may be that."""
        fields = list(map(self._wording.field_in, texts))
        if fields[0] in ("address", "place") and {"name", "name_part"}.isdisjoint(fields):
            fields[0] = ""
        return [(text.rstrip(": "), field) for text, field in zip(texts, fields, strict=True)]

    def _header_texts(self, row: Frame, cells: list[Frame]) -> list[str]:
        """Empty unless the row is a header."""
        if len(cells) < 2 or any(cell.lines > 3 for cell in cells):
            return []
        texts = [" ".join(line.text for line in self._lines[cell.first : cell.last + 1]) for cell in cells]
        if any(len(text) > 60 or "@" in text or sum(map(str.isdigit, text)) > 4 for text in texts):
            return []
        is_declared = bool(row.parent and row.parent.element.tag == "thead")
        is_marked = all(cell.element.tag == "th" for cell in cells) and any(map(self._wording.field_in, texts))
        is_known = sum(bool(self._wording.label(text)) for text in texts) >= max(2, len(texts) / 3)
        return texts if is_declared or is_marked or is_known else []

    def _find_keys(self, heads: list[Frame]) -> None:
        """Where some of them are known labels, so are the others of that look, unless it is no look at all."""
        texts = {head: text for head in heads if head.lines == 1 and len(text := self._lines[head.first].text) < 40}
        known = [head for head, text in texts.items() if self._wording.label(text)]
        if len(known) >= max(2, len(heads) / 4):
            model = known[-1]
            is_plain = model.element.tag == "td" and not model.children and not texts[model].endswith(":")
            self.keys.update(known if is_plain else (head for head in texts if _look(head) == _look(model)))


def _look(frame: Frame) -> tuple[object, ...]:
    return frame.element.tag, frame.marks, frame.children


def _rows(section: Frame) -> Iterator[tuple[int, dict[int, int]]]:
    """The column of each cell, by row. A row without text has no frame, and still uses up a cell from above."""
    taken: dict[int, int] = {}
    for number, row in enumerate(node for node in section.element.node.iter() if node.tag == "tr"):
        yield row.mem_id, dict(_columns(row, number, taken))


def _columns(row: LexborNode, number: int, taken: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Empty cells count too. `taken` tells up to which row a cell from above fills each column."""
    column = 0
    for node in row.iter():
        if node.tag in ("td", "th"):
            while taken.get(column, 0) > number:
                column += 1
            yield node.mem_id, column
            attributes = node.attributes
            width, height = _span(attributes.get("colspan")), _span(attributes.get("rowspan"))
            if height > 1 and column < MAX_SPAN:
                taken |= dict.fromkeys(range(column, column + min(width, MAX_SPAN)), number + height)
            column += width


def _span(value: str | None) -> int:
    return max(int(value), 1) if value and value.isdecimal() and len(value) < 5 else 1


def read_downwards(pieces: list[Piece]) -> None:
    """Where a row holds several names and the rows below hold their contacts, put each column together."""
    position = 0
    bands: list[tuple[int, list[list[Piece]]]] = []
    is_open = False
    for row, members in groupby(pieces, key=lambda piece: piece.frame.cell and piece.frame.cell.parent):
        cells = list(members)
        if row and _is_row_of_names(cells):
            bands.append((position, [cells]))
            is_open = True
        elif is_open and row and row.parent is _row(bands[-1][1][0]).parent:
            bands[-1][1].append(cells)
        else:
            is_open = False
        position += len(cells)
    for start, rows in bands:
        below = [piece for cells in rows[1:] for piece in cells]
        kinds = {(piece.kind, _column(piece)) for piece in below if piece.kind in CONTACTS}
        # In a usual table a kind of contact keeps to its column, and the first column has names.
        is_across = len(kinds) > len({kind for kind, _ in kinds}) and len(rows) <= MAX_BAND
        if is_across and not any(map(_is_entry, rows[1:])):
            _reorder(pieces, start, rows)


def _is_entry(cells: list[Piece]) -> bool:
    return cells[0].kind == "text" and cells[-1].kind in CONTACTS and _column(cells[0]) != _column(cells[-1])


def _is_row_of_names(cells: list[Piece]) -> bool:
    heads = [next(members) for _, members in groupby(cells, key=_column)]
    is_alike = len({(head.frame.weight, head.frame.cell and head.frame.cell.element.tag) for head in heads}) == 1
    is_named = all(head.kind == "text" and not head.reading.generic and not head.label for head in heads)
    return len(heads) > 1 and is_alike and is_named and not any(piece.kind in CONTACTS for piece in cells)


def _reorder(pieces: list[Piece], start: int, rows: list[list[Piece]]) -> None:
    band = sorted((piece for cells in rows for piece in cells), key=_column)
    depth, opening = _row(band).depth, pieces[start].gap
    for _, members in groupby(band, key=_column):
        for number, piece in enumerate(members):
            piece.gap = max(piece.gap, depth + 1) if number else depth
    band[0].gap = opening
    pieces[start : start + len(band)] = band


def _column(piece: Piece) -> int:
    return piece.frame.cell.column if piece.frame.cell else -1


def _row(cells: list[Piece]) -> Frame:
    cell = cells[0].frame.cell
    assert cell and cell.parent
    return cell.parent
