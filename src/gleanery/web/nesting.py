"""Refusing a page before it is parsed, where that would take quadratic time or fill the memory."""

import re
from collections import defaultdict

from gleanery.errors import InputError

MAX_DEPTH = 5000
MAX_ELEMENTS = 500_000  # and as many lines
MAX_TOTAL_DEPTH = 50_000_000  # the parser, and a line's chain, go through all that is open
MAX_ATTRIBUTES = 1000  # of one element
HARMLESS_TAGS = 10_000
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*+)([^<>]*+)")
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
_CLOSED_BY_THE_NEXT = {"a", "dd", "dt", "li", "option", "p", "td", "th", "tr"}
_CONTAINERS = ("dl", "ol", "table", "ul")
_FORMATS = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
_INLINE = {*_FORMATS, "a", "span"}
_CLOSED = ("", "")
_ENDS_FORMATS = {"caption", "table", "tbody", "td", "th", "tr"}
_FORMAT_WITH_ATTRIBUTES = re.compile(rf"<(?:{'|'.join(sorted(_FORMATS))})[\s/]", re.IGNORECASE)
_STEP = 10_000  # characters; a tag of less than two such does no harm
_LONG_TAG = re.compile(rf"<[a-zA-Z][^<>]{{{2 * _STEP},}}+>")
_ATTRIBUTE = re.compile(r"""[^\s=/]++(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|\S*+))?""")
_RAW_TEXT = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)", re.DOTALL | re.IGNORECASE)


def too_deep() -> InputError:
    return InputError(f"its elements are nested deeper than the limit of {MAX_DEPTH:,}")


def too_many(parts: str) -> InputError:
    return InputError(f"it has more than the limit of {MAX_ELEMENTS:,} {parts}")


def check_markup(html: str) -> None:
    has_gap = any(html.find(">", start, start + _STEP) < 0 for start in range(0, len(html) - _STEP, _STEP))
    for tag in _LONG_TAG.finditer(_RAW_TEXT.sub("", html)) if has_gap and _LONG_TAG.search(html) else ():
        if _ATTRIBUTE.subn("", tag[0], MAX_ATTRIBUTES + 2)[1] > MAX_ATTRIBUTES + 1:
            raise InputError(f"an element has more than the limit of {MAX_ATTRIBUTES:,} attributes")
    tags = html.count("<")
    if tags >= HARMLESS_TAGS or (
        tags * tags > MAX_ELEMENTS and tags * len(_FORMAT_WITH_ATTRIBUTES.findall(html)) > MAX_ELEMENTS
    ):
        _check_nesting(html)


def _check_nesting(html: str) -> None:
    tree, total_depth = _Tree(), 0
    for found in _TAG.finditer(html):
        if found[1]:
            tree.close(found[2].lower())
        else:
            tree.open(found[2].lower(), found[3])
        if len(tree.stack) > MAX_DEPTH:
            raise too_deep()
        if tree.size > MAX_ELEMENTS:
            raise too_many("elements")
        if (total_depth := total_depth + len(tree.stack)) > MAX_TOTAL_DEPTH:
            raise InputError(f"its elements are nested deeper than the limit of {MAX_TOTAL_DEPTH:,} levels in all")


class _Tree:
    """Follows the open elements roughly as a parser would."""

    def __init__(self) -> None:
        self.size = 0
        self.stack: list[tuple[str, str]] = []  # tags and their attributes
        self._depths: dict[str, list[int]] = defaultdict(lambda: [-1])  # at which each tag is open
        # A format that a paragraph leaves open is made anew in each that follows, once for each set of attributes.
        self._carried: dict[str, dict[str, None]] = defaultdict(dict)

    def open(self, tag: str, attributes: str) -> None:
        self.size += 1
        last = self._depths[tag][-1]
        if last >= 0 and tag in _CLOSED_BY_THE_NEXT and all(self._depths[one][-1] < last for one in _CONTAINERS):
            self.close(tag)
        # In a drawing, elements may close themselves.
        if tag not in _VOID and not (attributes.endswith("/") and (tag == "svg" or self._depths["svg"][-1] >= 0)):
            self._depths[tag].append(len(self.stack))
            self.stack.append((tag, attributes))

    def close(self, tag: str) -> None:
        if (last := self._depths[tag][-1]) < 0:
            if self._carried.get(tag):
                self._carried[tag].popitem()
            return
        if tag in _INLINE and self._depths["div"][-1] > last:  # which stays open
            self.stack[self._depths[tag].pop()] = _CLOSED
            return
        while len(self.stack) > last or self.stack[-1:] == [_CLOSED]:
            inner, attributes = self.stack.pop()
            if inner:
                self._depths[inner].pop()
            if inner in _FORMATS and inner != tag:
                self._carried[inner][attributes] = None
        if tag in _ENDS_FORMATS:
            self._carried.clear()
        self.size += sum(map(len, self._carried.values()))
