"""Which part of an advert each segment belongs to, and how much a skill there counts."""

import re
from dataclasses import dataclass
from itertools import groupby

from gleanery.jobs.answer import Section
from gleanery.jobs.segments import BOLD, COLON, PLAIN, Segment
from gleanery.jobs.wording import Wording
from gleanery.web import Element

RELEVANCE = {
    "requirements": 1.0, "nice": 0.9, "title": 0.9, "responsibilities": 0.7, "stack": 0.7, "description": 0.6,
    "company": 0.3, "offer": 0.25, "contact": 0.25, "top": 0.25, "bottom": 0.25, "furniture": 0.1, "other_jobs": 0.1,
}  # fmt: skip
OWN = ("requirements", "nice", "responsibilities", "stack")  # a heading of these overrides the template
MIN_COVER = 0.45  # of a plain line's letters that a known heading must make up
REPOST = 0.9  # of the text; a page that others repeat so far is a copy, and they tell nothing of its template


@dataclass(frozen=True)
class _Open:
    kind: str
    rank: int
    signal: str
    scope: Element | None  # the block ends with it
    line: int | None = None  # or with this line


def assign_blocks(segments: list[Segment], wording: Wording) -> None:
    stack: list[_Open] = []
    for segment, following in zip(segments, [*segments[1:], None], strict=False):
        while stack and not _is_within(segment, stack[-1]):
            stack.pop()
        is_short = len(segment.text) < 400
        if segment.is_furniture or (is_short and not (stack and stack[-1].kind in OWN and segment.is_item) and _is_boilerplate(segment, wording)):
            segment.block, segment.signal = "furniture", "menu, form or small print"
            continue
        kind = _heading_kind(segment, wording) if segment.rank and not segment.is_link else None
        if segment.rank == PLAIN and not kind:
            segment.rank = None
        if segment.rank and (kind or not segment.is_item):
            _open(stack, segment, kind, following)
        if stack:
            segment.block, segment.signal, segment.has_heading = stack[-1].kind, stack[-1].signal, True


def _open(stack: list[_Open], heading: Segment, kind: str | None, following: Segment | None) -> None:
    rank, signal = heading.rank or PLAIN, f"under “{heading.text[:40]}”"
    outer = stack[-1] if stack else None
    if outer and outer.rank < rank:
        # The titles of other jobs, and "Tools:" among the requirements, open nothing new.
        is_part = kind == "stack" and outer.kind in ("requirements", "nice")
        if not kind or is_part or (heading.is_lead and outer.kind == "company" and len(heading.text.split()) > 2):
            return
        kind = "nice" if outer.kind == "nice" and kind == "requirements" and rank >= COLON else kind
    if not kind and rank >= BOLD and outer and outer.kind in OWN and not heading.text.isupper():
        return
    # "Education: a degree" speaks for its own line, unless a whole advert is run together there.
    is_brief = heading.is_lead and (heading.is_item or (outer is not None and outer.rank < COLON and kind != "nice"))
    while stack and stack[-1].rank >= min(rank, BOLD) and not is_brief:
        stack.pop()
    scope = _scope(heading, following)
    stack.append(_Open(kind or "description", rank, signal, scope, heading.line.start if is_brief else None))


def _heading_kind(segment: Segment, wording: Wording) -> str | None:
    text = re.split(r"[.!?] (?=[A-ZÄÖÜ])", segment.text.strip(" :?!.…"))[-1]
    found = sorted(wording.headings.find(text), key=lambda entry: -len(entry[1][0]))
    if not found:
        is_about = segment.rank != PLAIN and len(text.split()) <= 4 and wording.any("about").match(text)
        return "company" if is_about else None
    is_loose = segment.rank == PLAIN or (segment.is_item and segment.rank != COLON)
    cover = sum(len(phrase[0]) for _, phrase in found) / len(text)
    if is_loose and (cover < (0.95 if segment.is_item else MIN_COVER) or wording.is_statement(text)):
        return None
    if segment.rank != COLON and cover < 0.7 and wording.any("roles").search(text) and not wording.any("reader").search(text):
        return None  # "Customer Experience Manager" is a title
    kinds = [kind for kind, _ in found]
    if "nice" in kinds and not wording.cues["required"].search(text.lower().replace("not required", "")):
        return "nice"
    return "requirements" if "requirements" in kinds and kinds[0] in OWN else kinds[0]


def _is_boilerplate(segment: Segment, wording: Wording) -> bool:
    return "©" in segment.text or bool(wording.any("boilerplate").search(segment.text))


def _scope(heading: Segment, following: Segment | None) -> Element | None:
    """The element that holds a heading and what follows it."""
    around = set(heading.holder.ancestry())
    common = next((one for one in following.holder.ancestry() if one in around), None) if following else None
    is_paragraph = common is heading.holder and common.tag in ("p", "li")
    return common.parent if common and is_paragraph else common


def _is_within(segment: Segment, block: _Open) -> bool:
    if block.line is not None:
        return segment.line.start == block.line
    return block.scope is None or block.scope in segment.holder.ancestry()


def mark_edges(segments: list[Segment], title: Segment | None) -> None:
    """Top and bottom: what stands before the title and after the last block, and what the site repeats there."""
    total = sum(len(segment.text) for segment in segments if segment.block != "furniture")
    if sum(segment.template * len(segment.text) for segment in segments if segment.block != "furniture") > REPOST * total:
        for segment in segments:
            segment.template = 0
    own = [number for number, segment in enumerate(segments) if segment.block in OWN or segment is title]
    content = own + [
        number
        for number, segment in enumerate(segments)
        if segment.template < 0.5 and len(segment.text) > 80 and segment.block == "description"
    ]
    if title:
        title.block, title.signal = "title", "the title"
    first, last = min(content, default=0), max(content, default=len(segments))
    for number, segment in enumerate(segments):
        is_repeated = segment.template >= 0.5
        if segment.block == "description" and (number < first or number > last) and (is_repeated or segment.is_link or number < first):
            segment.block = "top" if number < first else "bottom"
            segment.signal = "the site repeats it" if is_repeated else "outside the advert"


def sections(segments: list[Segment]) -> list[Section]:
    runs = (list(run) for _, run in groupby(segments, lambda segment: segment.block))
    return [Section(run[0].block, run[0].start, run[-1].end, run[0].signal) for run in runs]
