"""What the markup around a text says: its tag chain, how much it stands out, and which part of the page it is in."""

import re
from dataclasses import dataclass
from typing import Literal

from gleanery.profiles.classes import Marks, read_marks
from gleanery.web import Document, Element

Zone = Literal["main", "aside", "chrome"]  # chrome is the site's own header, footer and menus

LINKED, BOLD = 0.4, 0.6  # weights
SMALL = 6  # lines; a class or a weight on anything longer is meant for a whole card
_INLINE = frozenset("a abbr b big cite code data em font i label mark nobr small span strong sub sup time u".split())  # noqa: SIM905
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_WEIGHTS = {
    "a": LINKED,
    **dict.fromkeys(("big", "th", "dt"), BOLD),
    **dict.fromkeys(("b", "strong", "summary", "caption", "legend"), 0.7),
    **dict.fromkeys(_HEADINGS, 1.0),
}
_LOUD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)|font-size: ?(?:(?:1[6-9]|[2-9]\d)p|(?:x+-)?large|1\.[2-9])")
_LARGE_FONTS = frozenset({"4", "5", "6", "7", "+1", "+2", "+3"})


@dataclass(slots=True, eq=False, repr=False)
class Frame:
    """An element that shows text. Chains are numbers, equal for elements that are reached by the same tags."""

    element: Element
    parent: "Frame | None"
    marks: Marks
    weight: float  # how much it stands out, from 0 to 1
    first: int  # line
    last: int
    links: int
    holds_title: bool
    ordinal: int = 0  # among its siblings
    children: int = 0
    column: int = -1
    chain: int = 0
    block_chain: int = 0  # without inline elements
    loose_chain: int = 0  # nor columns
    depth: int = 0  # in blocks
    heading: int = 0
    style: str = ""  # the nearest
    hint: str = ""
    zone: Zone = "main"
    link: Element | None = None
    # A frame that held itself would keep its page in memory.
    outer_block: "Frame | None" = None  # of an inline element
    outer_cell: "Frame | None" = None

    @property
    def block(self) -> "Frame":
        return self.outer_block or self

    @property
    def cell(self) -> "Frame | None":
        return self if self.column >= 0 else self.outer_cell

    @property
    def lines(self) -> int:
        return self.last - self.first + 1

    def described(self) -> str:
        """Its chain in words, as in "body/table/tbody/tr/td[2]/a.name"."""
        steps: list[str] = []
        frame: Frame | None = self
        while frame and len(steps) < 30:
            steps.append(frame.element.tag + f"[{frame.column + 1}]" * (frame.column >= 0))
            frame = frame.parent
        return "/".join(reversed(steps)) + f".{self.marks.style}" * bool(self.marks.style)


class Frames(dict[Element, Frame]):
    """The frames of a page, parents before their children."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        for number, line in enumerate(document.lines):
            for span in line.spans:
                self.add(span.element, number).last = number

    def add(self, element: Element, line: int) -> Frame:
        if known := self.get(element):
            return known
        missing, around = [element], element.parent
        while around and around not in self:
            missing.append(around)
            around = around.parent
        parent = self[around] if around else None
        while missing:
            element = missing.pop()
            parent = frame = self[element] = _new_frame(element, parent, line)
        return frame

    def measure(self) -> None:
        for frame in reversed(self.values()):
            if parent := frame.parent:
                if frame.last > parent.last:
                    parent.last = frame.last
                parent.links += frame.links
                # A heading that is a link is the site's logo.
                if frame.holds_title and not (frame.links and frame.element.tag == "h1"):
                    parent.holds_title = True

    def inherit(self) -> None:
        """Hand chains, weights and hints down, once sizes and columns are known."""
        numbers: dict[object, int] = {}
        for frame in self.values():
            if not (parent := frame.parent):
                continue
            tag, (style, hint, _) = frame.element.tag, frame.marks
            frame.chain = numbers.setdefault(
                (parent.chain, "b" if tag == "strong" else tag, frame.column), len(numbers) + 1
            )
            if not frame.outer_block:
                frame.block_chain = numbers.setdefault(
                    ("block", parent.block_chain, tag, frame.column), len(numbers) + 1
                )
                frame.loose_chain = numbers.setdefault((parent.loose_chain, tag), len(numbers) + 1)
                frame.depth = parent.depth + 1
            else:
                frame.block_chain, frame.loose_chain, frame.depth = parent.block_chain, parent.loose_chain, parent.depth
            frame.heading, frame.link = _HEADINGS.get(tag, parent.heading), frame.element if tag == "a" else parent.link
            frame.outer_cell, frame.style = parent.cell, style or parent.style
            if frame.last - frame.first >= SMALL:
                frame.weight = 0
                continue
            frame.hint = hint if hint and hint != "part" else parent.hint
            if parent.weight > frame.weight:
                frame.weight = parent.weight


def meeting(a: Frame, b: Frame) -> tuple[Frame, Frame | None, Frame | None]:
    """The innermost frame around both, and its children that lead to each."""
    above_a = above_b = None
    while a is not b:
        if a.element.depth >= b.element.depth and a.parent:
            above_a, a = a, a.parent
        elif b.parent:
            above_b, b = b, b.parent
    return a, above_a, above_b


def _new_frame(element: Element, parent: Frame | None, line: int) -> Frame:
    tag, get = element.tag, element.node.attributes.get
    marks = read_marks(tag, get("class"), get("id"), get("itemprop") or get("role"))
    weight, style = _WEIGHTS.get(tag, 0.0), get("style")
    if (
        marks.hint == "title"
        or (style and _LOUD_STYLE.search(style))
        or (tag == "font" and get("size") in _LARGE_FONTS)
    ):
        weight = max(weight, BOLD)
    frame = Frame(element, parent, marks, weight, line, line, tag == "a", tag == "h1")
    if parent:
        frame.outer_block = parent.block if tag in _INLINE else None
        frame.ordinal = parent.children
        parent.children += 1
    return frame
