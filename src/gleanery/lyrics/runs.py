"""Runs: the lines that play the same part on a page, one after another. One of them may be the lyrics."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from gleanery.lyrics.rows import Kind, Row
from gleanery.web import Element

MAX_INTERRUPTION = 12  # lines; menus and adverts that are marked as such do not count
MAX_STRAYS = 4
BY_HINT = {1: 1.6, 0: 1.0, -1: 0.0}


@dataclass(slots=True, eq=False)
class Run:
    rows: list[Row]
    heading: Row | None  # the last one before it
    interruptions: int = 0

    @property
    def score(self) -> float:
        """About the number of lines that look sung."""
        sung = [row for row in self.rows if row.kind is Kind.WORDS]
        if not sung:
            return 0
        worth = sum(row.worth for row in sung)
        uses = Counter(row.text for row in sung)
        repeated = sum(row.worth for row in sung if uses[row.text] > 1)
        place = sung[len(sung) // 2].place
        density = len(sung) / (len(sung) + self.interruptions)
        is_marked = any(row.kind is Kind.MARK for row in self.rows)
        weight = BY_HINT[place.hint] * (0.6 if place.is_hidden else 1) * (1.1 if is_marked else 1)
        return (worth + repeated / 2) * density * weight


def find_runs(rows: list[Row]) -> list[Run]:
    runs: list[Run] = []
    open_runs: dict[object, tuple[Run, int]] = {}  # by style, with the count of lines at its last row
    heading, lines = None, 0
    for row in rows:
        # The heading of an advert in the middle of a song does not end it.
        if row.kind is Kind.HEADING and not (row.place.hint < 0 < row.place.reach):
            heading, open_runs = row, {}
        if row.kind not in (Kind.WORDS, Kind.MARK):
            continue
        run, last = open_runs.get(row.place.style, (None, 0))
        if run is None or lines - last > MAX_INTERRUPTION:
            runs.append(run := Run([], heading))
        else:
            run.interruptions += lines - last
        run.rows.append(row)
        lines += row.kind is Kind.WORDS and row.place.hint >= 0
        open_runs[row.place.style] = (run, lines)
    for run in runs:
        run.rows = _without_strays(_without_strays(run.rows)[::-1])[::-1]
    return runs


def _without_strays(rows: list[Row]) -> list[Row]:
    """Drop the few lines at the start that links or credits part from the rest."""
    start = 0
    for end in range(1, min(len(rows), MAX_STRAYS + 3) + 1):
        if end - start == 3:
            return rows[start:]
        is_lyrics = rows[end - 1].place.hint > 0 and rows[end - 1].place.reach == 0
        if end < len(rows) and abs(rows[end].number - rows[end - 1].number) > 1 and not is_lyrics:
            start = end
    return rows


def completed(run: Run, rows: list[Row]) -> list[Row]:
    """With the stanzas and labels that are marked up differently, as a chorus in italics or a block quotation is."""
    own = set(run.rows)
    holders = {holder for row in run.rows for holder in (row.block.element, row.block.element.parent)}
    if all(len(row.block.lines) == 1 for row in run.rows):  # lines in stanzas in a container
        holders |= {holder.parent for holder in holders if holder and holder.parent and holder.parent.parent}

    def belongs(row: Row, is_inside: bool) -> bool:
        element, place = row.block.element, row.place
        if row.kind not in (Kind.WORDS, Kind.MARK) or row.is_link or place.hint < 0 or place.is_hidden:
            return False
        if element.tag == "td" or holders.isdisjoint(_outer(element)):
            return False
        is_named = place.hint > 0 and place.reach <= 1 and not _alternates(run, rows)
        is_stanza = len(row.block.lines) > 1 and len(row.block.lines) <= len(own) / 2
        return row.kind is Kind.MARK or (is_stanza and (is_inside or is_named)) or (is_named and is_inside)

    first, last = run.rows[0].number, run.rows[-1].number
    while first and belongs(rows[first - 1], is_inside=False):
        first -= 1
    while last + 1 < len(rows) and belongs(rows[last + 1], is_inside=False):
        last += 1
    return [row for row in rows[first : last + 1] if row in own or belongs(row, is_inside=True)]


def _alternates(run: Run, rows: list[Row]) -> bool:
    """Whether every line has one of another kind below it, as in a translation line by line."""
    return (
        run.interruptions >= len(run.rows) - 1 and len({rows[row.number - 1].place.style for row in run.rows[1:]}) == 1
    )


def _outer(element: Element) -> list[Element | None]:
    return [element.parent, element.parent and element.parent.parent]


def as_lines(rows: list[Row]) -> list[str]:
    """The text of the rows, with an empty line between stanzas."""
    blocks = [list(group) for _, group in groupby(rows, lambda row: id(row.block))]
    is_line_each = sum(len(block) == 1 for block in blocks) > 0.8 * len(blocks)
    lines = [row.text for row in blocks[0]] if blocks else []
    for above, block in pairwise(blocks):
        if not is_line_each or _has_gap(above[-1].block.element, block[0].block.element):
            lines.append("")
        lines += [row.text for row in block]
    return lines


def _has_gap(above: Element, element: Element) -> bool:
    """Between two lines that are elements: the end of a stanza's element, or an empty one."""
    if element.tag == "td" and element.parent and above.parent:
        above, element = above.parent, element.parent
    node = element.node.prev
    while node and not node.is_element_node:
        node = node.prev
    return above is not element and (above.parent is not element.parent or bool(node and not node.text().strip()))
