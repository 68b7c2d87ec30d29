"""Which part of an advert each segment belongs to, and how much a skill there counts."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from gleanery.jobs.answer import Section
from gleanery.jobs.headings import announced
from gleanery.jobs.segments import BOLD, COLON, PLAIN, Cell, Segment
from gleanery.jobs.wording import Wording
from gleanery.web import Element

RELEVANCE = {
    "requirements": 1.0, "nice": 0.9, "title": 0.9, "responsibilities": 0.7, "stack": 0.7, "description": 0.6,
    "company": 0.3, "offer": 0.25, "contact": 0.25, "top": 0.25, "bottom": 0.25, "furniture": 0.1, "other_jobs": 0.1,
}  # fmt: skip
DEMANDING = ("requirements", "nice")
OWN = (*DEMANDING, "wished", "responsibilities", "stack")  # a heading of these overrides the template
SMALL_PRINT = 400  # characters
PARAGRAPH = 80
REPOST = 0.7  # of the text; a page that others repeat so far is a copy, and they tell nothing of its template


@dataclass(frozen=True)
class _Open:
    kind: str | None  # None under a heading that is not understood
    rank: int
    signal: str
    scope: Element | None  # the block ends with it
    line: int | None = None  # or with this line

    def holds(self, segment: Segment) -> bool:
        if self.line is not None:
            return segment.line.start == self.line
        return self.scope is None or self.scope in segment.holder.ancestry()


def assign_blocks(segments: list[Segment], wording: Wording) -> None:
    stack: list[_Open] = []
    columns: dict[Cell, _Open] = {}
    for segment, following in zip(segments, [*segments[1:], None], strict=False):
        while stack and not stack[-1].holds(segment):
            stack.pop()
        is_demand = stack and stack[-1].kind in OWN and segment.is_item
        if segment.is_furniture or (not is_demand and _is_small_print(segment.text, wording)):
            segment.block, segment.signal = "furniture", "menu, form or small print"
            continue
        kind = _kind(segment, wording) if segment.rank else None
        segment.rank = None if segment.rank == PLAIN and not kind else segment.rank
        if segment.rank and (kind or not segment.is_item):
            _open(stack, segment, kind, following)
        cell = segment.cell if kind or columns else None
        if cell and kind in DEMANDING and _heads_column(segment, following, cell, columns, wording):
            columns[cell] = stack[-1]
        if block := (cell and columns.get(cell)) or (stack and stack[-1]):
            segment.block, segment.signal, segment.has_heading = block.kind or "unnamed", block.signal, True
    _settle(segments, wording)


def _kind(segment: Segment, wording: Wording) -> str | None:
    is_marked = segment.rank == COLON or (segment.rank != PLAIN and not segment.is_item)
    if segment.is_link:
        return None
    return announced(segment.text, wording, is_marked=is_marked, is_lead_in=segment.rank == COLON)


def _heads_column(
    segment: Segment, following: Segment | None, cell: Cell, columns: dict[Cell, _Open], wording: Wording
) -> bool:
    """As "Essential" does beside "Desirable"."""
    has_neighbour = following and following.cell == (cell[0], cell[1] + 1) and _kind(following, wording) in DEMANDING
    return segment.rank != COLON and bool(has_neighbour or (cell[0], cell[1] - 1) in columns)


def _open(stack: list[_Open], heading: Segment, kind: str | None, following: Segment | None) -> None:
    rank, outer = heading.rank or PLAIN, stack[-1] if stack else None
    if outer and outer.kind == "company" and heading.is_lead and len(heading.text.split()) > 3:
        return  # "Our expertise includes:"
    if outer and outer.kind and outer.rank < rank:
        # The titles of other jobs, and "Tools:" among the requirements, open nothing new.
        if not kind or (kind == "stack" and outer.kind in DEMANDING):
            return
        kind = "nice" if outer.kind == "nice" and kind == "requirements" and rank >= COLON else kind
    if not kind and rank == COLON and outer and outer.kind in OWN:
        return
    # "Education: a degree" speaks for its own line, unless a whole advert is run together there.
    is_brief = heading.is_lead and (heading.is_item or (outer is not None and outer.rank < COLON and kind != "nice"))
    while stack and stack[-1].rank >= min(rank, BOLD) and not is_brief:
        stack.pop()
    line = heading.line.start if is_brief else None
    stack.append(_Open(kind, rank, f"under “{heading.text[:40]}”", _scope(heading, following), line))


def _settle(segments: list[Segment], wording: Wording) -> None:
    """The blocks that their heading leaves open go by what they hold."""
    for (kind, _), run in groupby(segments, lambda segment: (segment.block, segment.signal)):
        if kind == "unnamed":
            group = list(run)
            lines = [segment.text for segment in group if not segment.rank]
            is_asking = 2 * sum(len(text) < 250 and wording.is_demand(text) for text in lines) > len(lines)
            for segment in group:
                segment.block = "requirements" if is_asking else "description"
    sizes = Counter[str]()
    for segment in segments:
        sizes[segment.block] += len(segment.text)
    for segment in (segment for segment in segments if segment.block == "wished"):
        segment.block = "nice" if sizes["requirements"] > sizes["wished"] / 2 else "requirements"
    own = [segment for segment in segments if segment.block != "furniture"]
    if sum(segment.template * len(segment.text) for segment in own) > REPOST * sum(len(one.text) for one in own):
        for segment in segments:
            segment.template = 0


def _is_small_print(text: str, wording: Wording) -> bool:
    return len(text) < SMALL_PRINT and ("©" in text or bool(wording.any("boilerplate").search(text)))


def _scope(heading: Segment, following: Segment | None) -> Element | None:
    """The element that holds a heading and what follows it."""
    around = set(heading.holder.ancestry())
    common = next((one for one in following.holder.ancestry() if one in around), None) if following else None
    return common.parent if common and common is heading.holder and common.tag in ("p", "li") else common


def mark_edges(segments: list[Segment], title: Segment | None, wording: Wording) -> None:
    """Top and bottom: what stands before the advert's own content, and what the site repeats after it."""

    def is_content(segment: Segment) -> bool:
        if segment.block != "description":
            return segment.block in OWN or segment is title
        is_paragraph = len(segment.text) > PARAGRAPH and segment.template < 0.5
        return segment is title or is_paragraph or (not segment.is_link and wording.is_demand(segment.text))

    content = [number for number, segment in enumerate(segments) if is_content(segment)]
    if title:
        title.block, title.signal = "title", "the title"
    first, last = min(content, default=0), max(content, default=len(segments))
    for number, segment in enumerate(segments):
        is_repeated = segment.template >= 0.5
        if segment.block == "description" and (number < first or (number > last and (is_repeated or segment.is_link))):
            segment.block = "top" if number < first else "bottom"
            segment.signal = "the site repeats it" if is_repeated else "outside the advert"


def sections(segments: list[Segment]) -> list[Section]:
    runs = (list(run) for _, run in groupby(segments, lambda segment: segment.block))
    return [Section(run[0].block, run[0].start, run[-1].end, run[0].signal) for run in runs]
