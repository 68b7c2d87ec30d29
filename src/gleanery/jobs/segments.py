"""A page as headings and items, whether it has tags for them or only bold words, colons and dashes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile

from gleanery.jobs.headings import inner_headings
from gleanery.jobs.wording import Wording
from gleanery.web import Block, Document, Element, Line

MAX_HEADING = 90  # characters
WRAPPED = 50  # a shorter line was not broken for lack of room
RUN_TOGETHER = 200  # a longer line may hold a whole advert
MAX_COLUMNS = 8
MAX_FRAMES = 100  # levels
MIN_FACTS = 3
BOLD, COLON, PLAIN = 7, 8, 9  # ranks of headings after h1 to h6
_RANKS = {f"h{rank}": rank for rank in range(1, 7)} | dict.fromkeys(("dt", "th", "legend", "summary", "caption"), BOLD)
_FURNITURE = frozenset({"nav", "footer", "button", "label", "noscript", "dialog", "form"})
_BULLET = re.compile(r"\s*(?:[-–—*+•·▪■□◦●○►▶➢➤✓✔☑✅>»\x95\uf0b7]+|o(?= )|\d{1,2}[.)](?= ))\s*")
_INNER_BULLET = re.compile(r"(?<=\S) ?[•▪■●►➢➤✓✔] ?|(?<=\S) \* (?=\S)")
_LABEL = re.compile(r"^(.{2,25}):", re.MULTILINE)
_PLAIN_MARKS = str.maketrans("’‘`´\x91\x92\x95\x96\uf0b7", "''''''•–•")  # with the marks of Windows read as Latin-1

Cell = tuple[Element | None, int]  # a table, and a column in it


@dataclass(slots=True, eq=False)
class Segment:
    start: int
    end: int
    text: str
    line: Line
    holder: Element  # of its block
    rank: int | None = None  # if it looks like a heading
    is_item: bool = False
    is_lead: bool = False  # a heading with its text on the same line
    is_furniture: bool = False
    template: float = 0
    block: str = "description"
    signal: str = "no heading"
    has_heading: bool = False

    @property
    def is_link(self) -> bool:
        links = (element.attributes.get("href") for element in self.line.element.ancestry() if element.tag == "a")
        return any(link and (self.is_item or not link.startswith("#")) for link in links)  # an accordion, unlike tabs

    @property
    def cell(self) -> Cell | None:
        cell = next((one for one in islice(self.holder.ancestry(), 3) if one.tag in ("td", "th")), None)
        if not (cell and cell.parent):
            return None
        column, node = 0, cell.node.prev
        while node and column < MAX_COLUMNS:
            column, node = column + (node.tag in ("td", "th")), node.prev
        return next((one for one in cell.ancestry() if one.tag == "table"), None), column


class Segmenter:
    """`text` is the page's, with wrapped lines joined and plain marks. All offsets stay the same."""

    def __init__(self, document: Document, wording: Wording) -> None:
        self._document, self._wording = document, wording
        self._furniture: dict[Element | None, bool] = {None: False}
        self._half = len(document.text) / 2
        self._joined = [list(self._unwrapped(block)) for block in document.blocks]
        self.text = "\n".join(" ".join(line.text for line in lines) for block in self._joined for lines in block)
        self.text = self.text.translate(_PLAIN_MARKS)

    def segments(self, template: list[float]) -> list[Segment]:
        weights = dict(zip((line.start for line in self._document.lines), template, strict=True))
        found: list[Segment] = []
        for block, joined in zip(self._document.blocks, self._joined, strict=True):
            for lines in joined:
                is_furniture = self._is_furniture(lines[0].element)
                for segment in self._cut(lines[0], lines[-1].end, block.element):
                    segment.template, segment.is_furniture = weights[lines[0].start], is_furniture
                    found.append(segment)
        return found

    def _unwrapped(self, block: Block) -> Iterator[list[Line]]:
        lines = block.lines[:1]
        for above, line in pairwise(block.lines):
            is_long = len(above.text) > WRAPPED or _BULLET.match(lines[0].text)
            is_open = is_long and above.text[-1] not in ".!?:;" and not _BULLET.match(line.text)
            last_word = above.text.rpartition(" ")[2]
            goes_on = last_word.endswith(",") or {"and", "prepositions"} & set(self._wording.cues.of(last_word))
            if not (is_open and (goes_on or (line.text[0].islower() and block.element.tag == "pre"))):
                yield lines
                lines = []
            lines.append(line)
        yield lines

    def _cut(self, line: Line, end: int, holder: Element) -> Iterator[Segment]:
        bullet = _BULLET.match(self.text, line.start, end)
        is_listed = holder.tag == "li" or (holder.parent is not None and holder.parent.tag == "li")
        edges = [bullet.end() if bullet else line.start]
        for inner in _INNER_BULLET.finditer(self.text, edges[0], end):
            edges += inner.span()
        for number, (start, stop) in enumerate(zip(edges[::2], [*edges[1::2], end], strict=True)):
            is_item = is_listed or bool(bullet or number)
            for first, last, is_lead in self._by_labels(self._leads(line, start, stop, len(edges) > 1)):
                if text := self.text[first:last].rstrip():
                    rank = COLON if is_lead else self._rank(line, text, is_whole=(first, last) == (edges[0], end))
                    yield Segment(first, first + len(text), text, line, holder, rank, is_item, is_lead)

    def _by_labels(self, pieces: Iterator[tuple[int, int, bool]]) -> Iterator[tuple[int, int, bool]]:
        """Part "Company: Owl Ltd Location: Leeds"."""
        for first, last, is_lead in pieces:
            labels = (
                self._wording.label_start.finditer(self.text, first, last)
                if self.text.find(": ", first, last) > 0
                else ()
            )
            starts = [label.start() for label in labels if not is_lead and label.start() > first]
            yield from ((start, end, is_lead) for start, end in pairwise([first, *starts, last]))

    def _leads(self, line: Line, start: int, end: int, has_bullets: bool) -> Iterator[tuple[int, int, bool]]:
        """Cut off "Perks:" or a bold "Perks" from the text that follows it."""
        opening = line.spans[0]
        is_bold = (
            start == line.start and opening.end + 1 < end and _is_bold(opening.element) and not _is_bold(line.element)
        )
        if is_bold and self._is_heading(self.text[start : opening.end]) and not self.text[opening.end + 1].islower():
            yield start, opening.end, True
            start = end - len(self.text[opening.end : end].lstrip(": "))
        offset, is_long = start, has_bullets or end - start > RUN_TOGETHER or len(self._document.lines) == 1
        for first, last in inner_headings(self.text[offset:end], self._wording, is_run_together=is_long):
            yield start, offset + first, False
            yield offset + first, offset + last, True
            start = offset + last + self.text.startswith(" ", offset + last, end)
        yield start, end, False

    def _is_heading(self, text: str) -> bool:
        return len(text.split()) <= 6 and bool(self._wording.headings.pattern.search(text))

    def _rank(self, line: Line, text: str, is_whole: bool) -> int | None:
        if is_whole and len(text) <= 2 * MAX_HEADING:
            tags = [element.tag for element, _ in zip(line.element.ancestry(), range(4), strict=False)]
            if rank := next(filter(None, map(_RANKS.get, tags)), None):
                return rank
        if text.endswith((":", "...", "…")) and len(text) <= 3 * MAX_HEADING:
            return COLON
        if len(text) > MAX_HEADING:
            return None
        if (is_whole and all(_is_bold(span.element) for span in line.spans)) or (text.isupper() and len(text) > 8):
            return BOLD
        return PLAIN if is_whole and len(text.split()) <= 7 and not text.endswith((".", ",", ";")) else None

    def _is_furniture(self, element: Element) -> bool:
        for one in reversed(list(takewhile(lambda one: one not in self._furniture, element.ancestry()))):
            attributes = one.attributes
            names = f"{attributes.get('class') or ''} {attributes.get('id') or ''} {attributes.get('role') or ''}"
            is_marked = one.tag in _FURNITURE or (len(names) > 4 and self._wording.is_against(names))
            self._furniture[one] = self._furniture[one.parent] or (
                is_marked and (one.depth > MAX_FRAMES or not self._holds_advert(one))
            )
        return self._furniture[element]

    def _holds_advert(self, element: Element) -> bool:
        """A form or a "menu" with half of the page, its main heading or its facts is only a frame."""
        text = element.node.text(separator="\n", strip=True)
        labels = {name for label in _LABEL.findall(text) for name in self._wording.labels.of(label)}
        has_facts = len(labels) >= MIN_FACTS and element.tag not in _FURNITURE
        return len(text) >= self._half or has_facts or element.node.css_first("h1") is not None


def _is_bold(element: Element) -> bool:
    return any(one.tag in ("b", "strong", "u") for one, _ in zip(element.ancestry(), range(3), strict=False))
