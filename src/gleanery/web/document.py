"""A page, parsed once: its visible text as lines and blocks that know their elements, and its links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from gleanery.text.language import primary_language
from gleanery.web.nesting import MAX_DEPTH, MAX_ELEMENTS, check_markup, too_deep, too_many

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

    from gleanery.web.offsets import SourceMap

MAX_BASE = 2000  # characters, which each link repeats
MAX_LINK_TEXT = 5000  # links may lie within each other
_UNSEEN = frozenset("script style template svg canvas iframe noembed noframes select datalist textarea title".split())  # noqa: SIM905
_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav noscript ol p pre search section
    summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_LINK_SPACE = re.compile(r"[\t\r\n]")


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    parent: "Element | None" = field(repr=False)
    depth: int
    node: "LexborNode" = field(repr=False)

    @property
    def attributes(self) -> dict[str, str | None]:
        return self.node.attributes

    @property
    def chain(self) -> tuple[str, ...]:
        """The tags from the body down to this element."""
        return tuple(element.tag for element in self.ancestry())[::-1]

    def ancestry(self) -> Iterator["Element"]:
        """This element, then those around it."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


@dataclass(slots=True)
class Span:
    """Text from one node. Like all offsets here, these count the characters of `Document.text`."""

    start: int
    end: int
    element: Element
    node: "LexborNode" = field(repr=False)


@dataclass(slots=True)
class Line:
    text: str
    start: int
    end: int
    element: Element  # the innermost one that holds all of the line
    spans: list[Span] = field(repr=False)

    @property
    def chain(self) -> tuple[str, ...]:
        return self.element.chain


@dataclass(slots=True)
class Block:
    """Lines with nothing but single line breaks between them: a paragraph, a cell, a stanza."""

    element: Element
    lines: list[Line]

    @property
    def chain(self) -> tuple[str, ...]:
        return self.element.chain


@dataclass(slots=True)
class Link:
    url: str  # absolute, where the page has an address
    text: str  # empty for a picture
    start: int
    end: int
    element: Element


class Document:
    def __init__(self, html: str, url: str = "") -> None:
        from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

        check_markup(html)
        self.html, self.url = html, url
        self.tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)  # they make <select> quadratic
        reader = _Reader()
        if self.tree.body:
            reader.read(self.tree.body)
        self.blocks = reader.blocks
        self.lines = [line for block in self.blocks for line in block.lines]
        self.text = "\n".join(line.text for line in self.lines)
        self._anchors = reader.anchors

    @cached_property
    def title(self) -> str:
        found = (self.tree.css_first(selector) for selector in ("title:not(svg *)", "h1"))
        return next(filter(None, (" ".join(node.text().split()) for node in found if node)), "")

    @cached_property
    def lang(self) -> str:
        """The language that the page declares, if any."""
        return primary_language(self.tree.root.attributes.get("lang") if self.tree.root else None)[:8]

    @cached_property
    def links(self) -> list[Link]:
        declared = self.tree.css_first("base[href]")
        base = (declared and _joined(self.url, declared.attributes["href"])) or self.url
        base = base if len(base) <= MAX_BASE else ""
        links = []
        for element, first, last in sorted(self._anchors, key=lambda anchor: anchor[1]):
            if url := _joined(base, element.attributes.get("href")):
                end = min(last, len(self.text))
                text = self.text[first : min(end, first + MAX_LINK_TEXT)]
                start = min(first + len(text) - len(text.lstrip()), end)
                links.append(Link(url, " ".join(text.split()), start, end, element))
        return links

    def source_span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a stretch of `text` stands in `html`; None where broken markup hides that."""
        return self._source_map.span(start, end)

    @cached_property
    def _source_map(self) -> "SourceMap":
        from gleanery.web.offsets import SourceMap

        return SourceMap(self)


def _joined(base: str, href: str | None) -> str | None:
    href = _LINK_SPACE.sub("", href or "").strip()
    if not href or href[:11].lower().startswith(("javascript:", "data:")):
        return None
    try:
        return urljoin(base, href)
    except ValueError:
        return None


class _Reader:
    """Walks the tree without recursion, and breaks the text where a browser would."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.anchors: list[tuple[Element, int, int]] = []
        self._containers: list[Element] = []
        self._link_starts: list[int] = []
        self._block: Block | None = None
        self._parts: list[str] = []
        self._spans: list[Span] = []
        self._end = -1  # of the text so far; the first line has no line break before it
        self._line_count = 0
        self._space = False
        self._preformatted = 0
        self._holder: Element | None = None  # what holds the line so far
        self._lowest: Element | None = None  # the outermost element that the walk has been in since

    def read(self, body: "LexborNode") -> None:
        element = self._enter(body, "body", None)
        node = body.first_child
        while True:
            if node is None:
                self._leave(element)
                if element.parent is None:
                    return
                node, element = element.node.next, element.parent
                continue
            tag = node.tag
            if tag == "-text":
                self._text(node, element)
            elif tag == "br":
                self._break()
            elif tag and tag not in _UNSEEN and node.is_element_node:
                element = self._enter(node, tag, element)
                node = node.first_child
                continue
            node = node.next

    def _enter(self, node: "LexborNode", tag: str, parent: Element | None) -> Element:
        element = Element(tag, parent, parent.depth + 1 if parent else 0, node)
        if element.depth > MAX_DEPTH:
            raise too_deep()
        if tag in _BLOCKS:
            self._end_block()
            self._containers.append(element)
            self._preformatted += tag == "pre"
        elif tag == "a":
            self._link_starts.append(max(self._end, 0))
        return element

    def _leave(self, element: Element) -> None:
        if element.tag in _BLOCKS:
            self._end_block()
            self._containers.pop()
            self._preformatted -= element.tag == "pre"
        elif element.tag == "a":
            self.anchors.append((element, self._link_starts.pop(), max(self._end, 0)))
        if element is self._lowest:
            self._lowest = element.parent

    def _text(self, node: "LexborNode", element: Element) -> None:
        content = node.text_content or ""
        if self._preformatted and content.count("\n") > 2 * MAX_ELEMENTS:  # with an empty one after each
            raise too_many("lines")
        for number, piece in enumerate(content.split("\n")) if self._preformatted else ((0, content),):
            if number:
                self._break()
            if not (text := " ".join(piece.split())):
                self._space = self._space or bool(piece)
                continue
            if not self._spans:
                self._end += 1
                self._lowest = element
            elif self._space or piece[0].isspace():
                self._parts.append(" ")
                self._end += 1
            self._holder = self._lowest
            self._parts.append(text)
            self._spans.append(Span(self._end, self._end + len(text), element, node))
            self._end += len(text)
            self._space = piece[-1].isspace()

    def _break(self) -> None:
        """End the line. An empty line ends the block."""
        if not (self._spans and self._holder):
            self._block = None
            return
        self._line_count += 1
        if self._line_count > MAX_ELEMENTS:
            raise too_many("lines")
        if self._block is None:
            self._block = Block(self._containers[-1], [])
            self.blocks.append(self._block)
        self._block.lines.append(Line("".join(self._parts), self._spans[0].start, self._end, self._holder, self._spans))
        self._parts, self._spans = [], []

    def _end_block(self) -> None:
        self._break()
        self._block = None
