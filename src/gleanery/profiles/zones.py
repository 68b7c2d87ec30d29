"""Telling a page's content from the site's own header, menus and footer, and from side columns."""

import re
from collections import Counter
from collections.abc import Container

from gleanery.profiles.classes import FOOTERS, HEADERS, MENUS, SIDES
from gleanery.profiles.markup import Frame, Frames
from gleanery.web import Document

FOOTER_LINES = 12
HEADER_WITHIN = 10  # lines
MENU_LINKS = 5
TOP_PARTS = 6
_NUMBER_OR_EMAIL = re.compile(r"\d{3}|@")
COPYRIGHT = re.compile(r"©|\(c\) ?\d{4}|opyright \d{4}")


def mark_zones(frames: Frames, document: Document, linking: Container[int]) -> None:
    """`linking` are the lines with a link that gives a contact."""
    unmarked = _unmarked_header(frames, document), _unmarked_footer(frames, document)
    alike = Counter((frame.element.depth, frame.marks) for frame in frames.values() if frame.marks.zone_word)
    content: set[Frame] = set()
    for element, frame in frames.items():
        if not (parent := frame.parent):
            continue
        if parent in content or element.tag in ("main", "article"):
            content.add(frame)
        frame.zone = "chrome" if frame in unmarked or element.tag == "code" else parent.zone
        # What each card has is no part of the site's frame.
        is_candidate = frame.marks.zone_word and frame.zone != "chrome" and alike[element.depth, frame.marks] == 1
        if is_candidate and not frame.holds_title and _keeps_its_word(frame, frame in content, len(document.lines)):
            frame.zone = "aside" if frame.marks.zone_word in SIDES else "chrome"
        elif frame.links >= MENU_LINKS and frame.zone == "main" and _is_side_column(frame, parent, document, linking):
            frame.zone = "aside"


def _is_side_column(frame: Frame, parent: Frame, document: Document, linking: Container[int]) -> bool:
    """One of the page's few top parts, which is mostly links and may hold an advert."""
    is_top = parent.children <= TOP_PARTS and 0.9 * parent.lines > max(frame.lines, 0.6 * len(document.lines))
    if not is_top or frame.holds_title or frame.links < 0.6 * frame.lines:
        return False
    lines = range(frame.first, frame.last + 1)
    return sum(at in linking or bool(_NUMBER_OR_EMAIL.search(document.lines[at].text)) for at in lines) <= 1


def _keeps_its_word(frame: Frame, is_in_content: bool, lines: int) -> bool:
    """Whether an element has the place and the size of what its tag or class calls it."""
    word = frame.marks.zone_word
    is_tag, is_large = frame.element.tag == word, frame.lines > max(lines / 2, FOOTER_LINES)
    if word in HEADERS:
        return not is_in_content and frame.first <= HEADER_WITHIN and (is_tag or not is_large)
    if word in FOOTERS:
        is_late = lines - frame.last <= max(FOOTER_LINES, lines / 3)
        return not is_in_content and (is_tag or is_late) and (frame.first > 0 or not is_large)
    if word in MENUS:
        return is_tag or frame.links >= 0.6 * frame.lines
    return not is_large


def _unmarked_header(frames: Frames, document: Document) -> Frame | None:
    """The first part of the page, if it is a menu with little else."""
    header, frame = None, frames[document.lines[0].element] if document.lines else None
    while frame and frame.lines <= min(frame.links + 2, len(document.lines) / 2) and not frame.holds_title:
        header, frame = frame, frame.parent
    if not header or header.links < MENU_LINKS:
        return None
    numbers = sum(bool(_NUMBER_OR_EMAIL.search(line.text)) for line in document.lines[: header.last + 1])
    return header if numbers <= 1 else None


def _is_last_part(frame: Frame, lines: int, is_dated: bool) -> bool:
    """On a short page, the footer may be most of it."""
    return (
        frame.first >= lines / (4 if frame.ordinal >= 2 and (frame.links or is_dated) else 2) and not frame.holds_title
    )


def _unmarked_footer(frames: Frames, document: Document) -> Frame | None:
    """The small part of the page around a copyright notice at its end."""
    lines, footer = document.lines, None
    if notice := next((line for line in lines[:-6:-1] if COPYRIGHT.search(line.text)), None):
        is_dated = any(map(str.isdigit, notice.text))  # unlike the credit of a picture
        frame: Frame | None = frames[notice.element]
        while frame and frame.lines <= FOOTER_LINES and _is_last_part(frame, len(lines), is_dated):
            footer, frame = frame, frame.parent
    return footer
