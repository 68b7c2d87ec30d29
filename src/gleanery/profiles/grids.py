"""Tables: the column of each cell, what the header says about it, and tables that are read downwards."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from gleanery.profiles.markup import Frame, Frames
from gleanery.profiles.pieces import CONTACTS, Piece
from gleanery.profiles.wording import Wording
from gleanery.web import Document

MAX_SPAN = 50
HEADER_WITHIN_ROWS = 3
CELL_LINES = 30  # a longer cell lays out the page


@dataclass(slots=True)
class Grids:
    headers: dict[Frame, str]  # by cell
    header_cells: set[Frame]
    keys: set[Frame]  # cells and terms that label the value beside them


def read_grids(frames: Frames, document: Document, wording: Wording) -> Grids:
    """Sets the column of each cell's frame."""
    tables: dict[Frame, dict[Frame, list[Frame]]] = defaultdict(lambda: defaultdict(list))
    terms: dict[Frame, list[Frame]] = defaultdict(list)
    for frame in frames.by_element.values():
        if frame.element.tag in ("td", "th") and (row := frame.parent) and row.parent and row.parent.parent:
            tables[row.parent.parent][row].append(frame)
        elif frame.element.tag == "dt" and frame.parent:
            terms[frame.parent].append(frame)
    grids = Grids({}, set(), set())
    for rows in tables.values():
        taken: dict[int, int] = {}
        titles: dict[int, str] = {}
        for number, (row, cells) in enumerate(rows.items()):
            columns = dict(_columns(row, number, taken))
            for cell in cells:
                cell.column = columns.get(cell.element.node.mem_id, 0)
            texts = [
                " ".join(line.text for line in document.lines[c.first : c.last + 1]) for c in cells if c.lines <= 3
            ]
            if (
                len(texts) == len(cells) > 1
                and (titles or number < HEADER_WITHIN_ROWS)
                and _is_header(row, texts, wording)
            ):
                titles = {cell.column: text.rstrip(": ") for cell, text in zip(cells, texts, strict=True)}
                grids.header_cells.update(cells)
            elif titles and len(columns) > 1:
                grids.headers |= {cell: titles[cell.column] for cell in cells if cell.column in titles}
    firsts = ([cells[0] for cells in rows.values() if len(cells) == 2] for rows in tables.values())
    for heads in (*firsts, *terms.values()):
        texts = {head: text for head in heads if head.lines == 1 and len(text := document.lines[head.first].text) < 40}
        known = [head for head, text in texts.items() if wording.label(text)]
        if len(known) >= max(2, len(heads) / 4):
            look = (known[-1].element.tag, known[-1].marks, known[-1].children)
            is_like_names = look == ("td", look[1], 0) and not texts[known[-1]].endswith(":")
            alike = [head for head in texts if (head.element.tag, head.marks, head.children) == look]
            grids.keys.update(known if is_like_names else alike)
    return grids


def _columns(row: Frame, number: int, taken: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Empty cells count too. `taken` tells up to which row a cell from above fills each column."""
    column = 0
    for node in row.element.node.iter():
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


def _is_header(row: Frame, texts: list[str], wording: Wording) -> bool:
    if any(len(text) > 60 or "@" in text or sum(map(str.isdigit, text)) > 4 for text in texts):
        return False
    known = sum(bool(wording.label(text)) for text in texts)
    if row.parent and row.parent.element.tag == "thead":
        return True
    is_marked = not row.element.node.css_first("td")
    return (
        known >= max(2, len(texts) / 3)
        or (is_marked and any(map(wording.field_in, texts)))
        or (is_marked and known > 0)
    )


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
        is_across = len(kinds) > len({kind for kind, _ in kinds}) and len(rows) <= 8
        if is_across and not any(
            cells[0].kind == "text" and cells[-1].kind in CONTACTS and _column(cells[0]) != _column(cells[-1])
            for cells in rows[1:]
        ):
            _reorder(pieces, start, rows)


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
