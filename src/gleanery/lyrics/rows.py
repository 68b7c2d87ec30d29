"""The lines of a page, each judged by its words and by the markup around it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, takewhile

from gleanery.lyrics.chords import is_chord_line
from gleanery.lyrics.labels import Labels
from gleanery.lyrics.wording import Wording
from gleanery.text.words import UNSPACED
from gleanery.web import Block, Document, Element, Line

MAX_VERSE = 110  # characters of a line
MAX_NOTICE = 6  # lines of a block that one notice in it speaks for
AGAINST_REACH = 4  # elements down to which a class such as "comments" counts
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_FURNITURE = frozenset(
    {"nav", "footer", "aside", "button", "label", "noscript", "figcaption", "dialog", "rt", "rp", "sup"}
)
_HIDDEN = re.compile(r"display:\s*none|(?<![\w-])(?:hidden|hide|d-none|sr-only|visible-print|print-only)(?![\w-])")
_KEEPS_LINES = re.compile(r"pre-(?:line|wrap)|white-?space[-:]\s*pre")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_FEATURE = re.compile(r"(?<![a-z])(?:has|with|no|without|category|tag)[-_].*")  # "has-comments" is no comment
_GENERATED = re.compile(r"\S*\d\S*")
_LISTED = re.compile(r"\W*\d{1,3}\W|.*\d:\d\d\W*$|[^\s:]+(?: [^\s:]+)?: \S")


class Kind(Enum):
    WORDS = auto()
    MARK = auto()  # a section label or a line of chords
    HEADING = auto()
    NOISE = auto()  # credits, notices, menus, adverts


@dataclass(slots=True)
class Place:
    """What an element and those around it say."""

    style: int  # equal for elements that play the same part on the page
    hint: int = 0  # +1 for lyrics, -1 against, by the nearest class that says either
    reach: int = 0  # levels below that class
    is_furniture: bool = False
    is_hidden: bool = False
    is_heading: bool = False
    is_bold: bool = False
    is_italic: bool = False
    link: Element | None = None


@dataclass(slots=True, eq=False)
class Row:
    number: int
    text: str
    kind: Kind
    worth: float  # 1 for a line that looks sung
    block: Block
    place: Place
    is_link: bool
    is_bold: bool
    is_italic: bool


class RowReader:
    def __init__(self, wording: Wording, labels: Labels) -> None:
        self._wording, self._labels = wording, labels
        self._places: dict[Element, Place] = {}
        self._styles: dict[tuple[object, ...], int] = {}
        self._hints: dict[str, int] = {}
        self._frame: set[int] = set()

    def read(self, document: Document) -> list[Row]:
        rows: list[Row] = []
        # What holds the main heading is the page's frame, whatever its class says of a sidebar or of comments.
        node = document.tree.css_first("h1")
        while node:
            self._frame.add(node.mem_id)
            node = node.parent
        for block in chain.from_iterable(map(self._as_shown, document.blocks)):
            place, links = self._place(block.element), [self._place(line.element).link for line in block.lines]
            texts = [self._text(line, block) for line in block.lines]
            is_notice = len(texts) <= MAX_NOTICE and any(self._wording.notices.search(text[:300]) for text in texts)
            for number, (line, text, link) in enumerate(zip(block.lines, texts, links, strict=True)):
                # An annotation spans several lines; a link in a menu does not.
                is_link = link is not None and links[max(number - 1, 0) : number + 2].count(link) == 1
                own = self._place(line.element)
                kind = Kind.NOISE if is_notice else self._kind(text, place, own, 0 < number < len(texts) - 1)
                worth = 0.0
                if kind is Kind.WORDS and not is_link:
                    is_entry = len(links) == 1 and any(self._place(span.element).link for span in line.spans)
                    worth = _worth(text, block, place) * (0.2 if is_entry else 1)
                rows.append(Row(len(rows), text, kind, worth, block, place, is_link, own.is_bold, own.is_italic))
        return rows

    def _as_shown(self, block: Block) -> Iterator[Block]:
        """A style sheet may keep the line breaks of the source."""
        element, is_long = block.element, len(block.lines) == 1 and len(block.lines[0].text) > MAX_VERSE
        if is_long and (self._place(element).hint > 0 or _KEEPS_LINES.search(str(element.attributes))):
            source = "".join(span.node.text_content or "" for span in block.lines[0].spans)
            if source.strip().count("\n") >= 3:
                yield from (Block(element, one.lines) for one in Document(f"<pre>{html.escape(source)}").blocks)
                return
        yield block

    def _text(self, line: Line, block: Block) -> str:
        """Without the chords, adverts and translations that are set into it."""
        outer, parts, end = self._place(block.element), [], line.start
        is_folded = self._place(line.element).is_hidden  # the whole line waits behind "read more"
        for span in line.spans:
            place = self._place(span.element)
            is_foreign = place.is_furniture > outer.is_furniture or place.is_hidden > is_folded
            is_foreign |= place.hint < 0 <= outer.hint
            parts.append(line.text[end - line.start : (span.start if is_foreign else span.end) - line.start])
            end = span.end
        return " ".join("".join(parts).split())

    def _kind(self, text: str, place: Place, own: Place, is_amid: bool) -> Kind:
        wording, start = self._wording, text[: 3 * MAX_VERSE]
        if not text or place.is_furniture:
            return Kind.NOISE
        if (own.is_bold or text.endswith(":")) and len(text.split()) <= 3 and wording.other_headings.search(text):
            return Kind.HEADING
        if is_chord_line(text) or (self._labels.read(text) and not (place.is_heading and text.endswith(":"))):
            return Kind.MARK
        if place.is_heading:
            return Kind.HEADING
        is_credit = wording.imprint.match(start) or (wording.credit.match(start) and not is_amid)
        return Kind.NOISE if is_credit or wording.notices.search(start) else Kind.WORDS

    def _place(self, element: Element) -> Place:
        if known := self._places.get(element):
            return known
        for one in reversed(list(takewhile(lambda one: one not in self._places, element.ancestry()))):
            self._places[one] = self._below(self._places[one.parent] if one.parent else Place(-1), one)
        return self._places[element]

    def _below(self, outer: Place, element: Element) -> Place:
        attributes, tag = element.attributes, element.tag
        classes = attributes.get("class") or ""
        votes = [self._hint(name) for name in (*classes.split(), attributes.get("id") or "") if element.parent]
        hint = 1 if sum(votes) > 0 else 0 if element.node.mem_id in self._frame else min(votes, default=0)
        first_class = re.sub(r"\d+$", "", next(iter(classes.split()), "")[:200])
        part = (
            outer.style,
            tag,
            _GENERATED.sub("", first_class) or first_class[:8],
            attributes.get("lang"),
            _column(element),
        )
        return Place(
            self._styles.setdefault(part, len(self._styles)),
            hint or (0 if outer.hint < 0 and outer.reach >= AGAINST_REACH else outer.hint),
            0 if hint else outer.reach + 1,
            outer.is_furniture or tag in _FURNITURE,
            outer.is_hidden or "hidden" in attributes or bool(_HIDDEN.search(f"{classes} {attributes.get('style')}")),
            outer.is_heading or tag in _HEADINGS,
            outer.is_bold or tag in ("b", "strong"),
            outer.is_italic or tag in ("i", "em"),
            element if tag == "a" and "href" in attributes else outer.link,
        )

    def _hint(self, name: str) -> int:
        if name not in self._hints:
            parts = " ".join(_NAME_PART.findall(_FEATURE.sub("", name)))
            is_against, is_for = self._wording.markup_against.search(parts), self._wording.markup_for.search(parts)
            self._hints[name] = -1 if is_against else 1 if is_for else 0
        return self._hints[name]


def _column(element: Element) -> int:
    """A translation may stand in the next cell of each row."""
    count, node = 0, element.node.prev if element.tag == "td" else None
    while node and count < 3:
        count, node = count + (node.tag == "td"), node.prev
    return count


def _worth(text: str, block: Block, place: Place) -> float:
    words = text.split()
    length = len(words) + len(UNSPACED.findall(text)) / 2
    if place.hint > 0 and place.reach <= 1 and len(block.lines) > 1 and not text[0].isdigit():
        return 1 if len(text) <= 2 * MAX_VERSE else 0.5  # lines that the page itself calls lyrics
    if len(text) > MAX_VERSE:
        return 0.15
    if _LISTED.match(text):
        return 0.1
    long_words = [word for word in words[1:] if len(word) > 3]
    is_name = long_words and not text.isupper() and all(word[0].isupper() for word in long_words)
    worth = min(length / 4, 1) * (0.25 if is_name else 1)
    if len(block.lines) > 1:
        return worth
    # A line that is a paragraph of its own is more often a sentence of prose or an entry in a list.
    return worth * (0.25 if block.element.tag in ("li", "dt") or text.endswith(".") else 0.6)
