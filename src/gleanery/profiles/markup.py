"""What the markup around a text says: its tag chain, how much it stands out, and which part of the page it is in."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from gleanery.web import Document, Element

Zone = Literal["main", "aside", "chrome"]  # chrome is the site's own header, footer and menus

_INLINE = frozenset("a abbr b big cite code data em font i label mark nobr small span strong sub sup time u".split())  # noqa: SIM905
_WEIGHTS = {"b": 0.7, "strong": 0.7, "big": 0.6, "th": 0.6, "dt": 0.6, "summary": 0.7, "caption": 0.7, "legend": 0.7}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_HINTS = {
    "part": "first last given family firstname lastname surname highlight hl prefix suffix",
    "fax": "fax",
    "phone": "phone tel telephone telefon",
    "address": "address adr addr adresse street locality postal zip postcode city",
    "category": "category categories cat activity industry cuisine branche rubric",
    "role": "role position job jobtitle designation",
    "description": "description desc summary teaser excerpt snippet bio",
    "name": "name fn org company",
    "title": "title heading headline bold",
}
_HEADERS, _FOOTERS = (
    ("header", "banner", "masthead", "topbar"),
    ("footer", "foot", "colophon", "copyright", "contentinfo"),
)
_MENUS = ("nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs")
_ZONES: dict[str, Zone] = {
    **dict.fromkeys((*_FOOTERS, *_MENUS, *_HEADERS, "cookie", "cookies"), "chrome"),
    **dict.fromkeys(("aside", "sidebar", "complementary", "related", "nearby", "similar"), "aside"),
}
_COMPONENTS = frozenset({"card", "panel", "item", "listing", "profile", "has", "no", "with"})  # as in "card-footer"
_CLASS_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_VARYING = re.compile(r"\d+|odd|even|first|last|alt(?:ernat\w*)?", re.IGNORECASE)
_LOUD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)|font-size: ?(?:(?:1[6-9]|[2-9]\d)p|(?:x+-)?large|1\.[2-9])")
_COPYRIGHT = re.compile(r"©|\(c\) ?\d{4}|opyright \d{4}")
HINT_LINES = 6  # a class on anything longer names a whole card
FOOTER_LINES = 12
HEADER_WITHIN = 10  # lines


class Marks(NamedTuple):
    style: str  # the first class, without what varies from row to row
    hint: str
    zone_word: str


@dataclass(slots=True, eq=False)
class Frame:
    """An element that shows text. Chains are numbers, equal for elements that are reached by the same tags."""

    element: Element
    parent: "Frame | None" = field(repr=False)
    marks: Marks
    is_inline: bool
    weight: float  # how much it stands out, from 0 to 1
    first: int  # line
    last: int
    ordinal: int = 0  # among its siblings
    children: int = 0
    links: int = 0
    column: int = -1
    chain: int = 0
    block_chain: int = 0  # without inline elements
    loose_chain: int = 0  # nor columns
    depth: int = 0  # in blocks
    heading: int = 0
    style: str = ""  # the nearest
    hint: str = ""
    zone: Zone = "main"
    in_content: bool = False
    holds_title: bool = False
    link: Element | None = None
    cell: "Frame | None" = field(default=None, repr=False)

    @property
    def lines(self) -> int:
        return self.last - self.first + 1

    @property
    def block(self) -> "Frame":
        frame = self
        while frame.is_inline and frame.parent:
            frame = frame.parent
        return frame

    def described(self) -> str:
        names, frame = [], self
        while frame.parent and len(names) < 30:
            column = f"[{frame.column + 1}]" * (frame.column >= 0)
            names.append(
                frame.element.tag + column + f".{frame.marks.style}" * (frame is self and bool(frame.marks.style))
            )
            frame = frame.parent
        return "/".join(["body", *reversed(names)])


class Frames:
    """The frames of a page, parents before their children."""

    def __init__(self, document: Document) -> None:
        self.by_element: dict[Element, Frame] = {}
        self._document = document
        for number, line in enumerate(document.lines):
            for span in line.spans:
                self.add(span.element, number).last = number

    def add(self, element: Element, line: int) -> Frame:
        missing, known = [], element
        while (frame := self.by_element.get(known)) is None:
            missing.append(known)
            if known.parent is None:
                break
            known = known.parent
        for one in reversed(missing):
            frame = self.by_element[one] = _new_frame(one, frame, line)
        assert frame
        return frame

    def measure(self) -> None:
        for frame in reversed(self.by_element.values()):
            if parent := frame.parent:
                parent.last = max(parent.last, frame.last)
                parent.links += frame.links
                # A heading that is a link is the site's logo.
                parent.holds_title |= frame.holds_title and not (frame.element.tag == "h1" and frame.links)

    def inherit(self) -> None:
        """Hand chains, weights, hints and zones down, once sizes and columns are known."""
        chains: dict[object, int] = {}
        frames, footer = self.by_element.values(), self._unmarked_footer()
        alike = Counter((frame.element.depth, frame.marks) for frame in frames if frame.marks.zone_word)
        for frame in frames:
            if not (parent := frame.parent):
                continue
            tag, marks = frame.element.tag, frame.marks
            step = (tag if tag != "strong" else "b", frame.column)
            frame.chain = chains.setdefault((parent.chain, step), len(chains) + 1)
            frame.block_chain, frame.depth = parent.block_chain, parent.depth + (not frame.is_inline)
            frame.loose_chain = parent.loose_chain
            if not frame.is_inline:
                frame.loose_chain = chains.setdefault((-2, parent.loose_chain, tag), len(chains) + 1)
                frame.block_chain = chains.setdefault((-1, parent.block_chain, step), len(chains) + 1)
            frame.heading, frame.link = _HEADINGS.get(tag, parent.heading), frame.element if tag == "a" else parent.link
            frame.cell, frame.style = frame if frame.column >= 0 else parent.cell, marks.style or parent.style
            is_small = frame.lines <= HINT_LINES
            frame.hint = marks.hint if is_small and marks.hint not in ("", "part") else parent.hint
            frame.weight = max(frame.weight, parent.weight) if is_small else 0
            frame.in_content |= parent.in_content
            frame.zone = "chrome" if frame is footer else parent.zone
            if tag == "code":
                frame.zone = "chrome"
            # What each card has, or what holds most of the page, is no part of the site's frame.
            if marks.zone_word and frame.zone != "chrome" and alike[frame.element.depth, marks] == 1:
                frame.zone = self._zone(frame) or frame.zone

    def _zone(self, frame: Frame) -> Zone | None:
        word, is_tag = frame.marks.zone_word, frame.element.tag == frame.marks.zone_word
        total = len(self._document.lines)
        is_large = frame.lines > max(total / 2, FOOTER_LINES)
        if word in _HEADERS:
            fits = not frame.in_content and frame.first <= HEADER_WITHIN and (is_tag or not is_large)
        elif word in _FOOTERS:
            is_late = total - frame.last <= max(FOOTER_LINES, total / 3)
            fits = not frame.in_content and (is_tag or is_late) and (frame.first > 0 or not is_large)
        elif word in _MENUS:
            fits = is_tag or frame.links >= 0.6 * frame.lines
        else:
            fits = not is_large
        return _ZONES[word] if fits and not frame.holds_title else None

    def _unmarked_footer(self) -> Frame | None:
        """The small part of the page around a copyright notice at its end."""
        lines, footer = self._document.lines, None
        if notice := next((line for line in lines[:-6:-1] if _COPYRIGHT.search(line.text)), None):
            frame: Frame | None = self.by_element[notice.element]
            while frame and frame.lines <= FOOTER_LINES and frame.first >= len(lines) / 2 and not frame.holds_title:
                footer, frame = frame, frame.parent
        return footer


def _new_frame(element: Element, parent: Frame | None, line: int) -> Frame:
    tag, attributes = element.tag, element.node.attributes
    get = attributes.get
    marks = _marks(tag, get("class"), get("id"), get("itemprop") or get("role"))
    weight = 1.0 if tag in _HEADINGS else _WEIGHTS.get(tag, 0.4 if tag == "a" else 0.0)
    if attributes and (
        marks.hint == "title" or _LOUD_STYLE.search(get("style") or "") or (get("size") or "") in _LARGE
    ):
        weight = max(weight, 0.6)
    frame = Frame(element, parent, marks, tag in _INLINE, weight, line, line)
    frame.in_content, frame.holds_title = tag in ("main", "article"), tag == "h1"
    frame.links = int(tag == "a")
    if parent:
        frame.ordinal, parent.children = parent.children, parent.children + 1
    return frame


_LARGE = frozenset({"4", "5", "6", "7", "+1", "+2", "+3"})


@lru_cache(maxsize=1 << 13)
def _marks(tag: str, classes: str | None, name: str | None, role: str | None) -> Marks:
    words = {word.lower() for word in _CLASS_WORD.findall(f"{classes or ''} {name or ''} {role or ''}"[:300])}
    words |= {tag} & {"address", "footer", "header", "nav", "aside"}
    hint = next((hint for hint, known in _HINTS.items() if not words.isdisjoint(known.split())), "")
    zone_word = next((word for word in _ZONES if word in words), "") if words.isdisjoint(_COMPONENTS) else ""
    zone_word = tag if tag in _ZONES else zone_word
    return Marks(_VARYING.sub("", "".join((classes or "").split()[:1])), hint, zone_word)
