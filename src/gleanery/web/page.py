"""A page as it is fetched, read from a file or stored: decoded, and not yet parsed."""

import html
import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from gleanery.errors import InputError
from gleanery.files import check_size
from gleanery.limits import MAX_PAGE_BYTES
from gleanery.web.document import Document
from gleanery.web.http import media_type

MAX_MARKDOWN = 4 << 20  # characters; its parser takes up to 300 times their memory
_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=[\w-]+:)(.{0,10000}?)\n---\r?\n", re.DOTALL)
_TAG = re.compile(r"<(?:br|/p|/div|/li|/h\d|/b|/strong|/td|/span|/title|p|li|html)\s?/?>", re.IGNORECASE)
_MARKDOWN = re.compile(r"^#{1,6} \w|\*\*\w", re.MULTILINE)
_FRONT_TITLE = re.compile(r"^title:(.*)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    """Give `html`, `text` or both. The index searches `text`, or else the main text of `html`."""

    url: str
    title: str = ""
    text: str = field(default="", repr=False)
    html: str | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[type["Page"], tuple[str, str, str, str | None]]:
        """It travels without its parsed form."""
        return Page, (self.url, self.title, self.text, self.html)

    @cached_property
    def document(self) -> Document:
        return Document(f"<pre>{html.escape(self.text)}</pre>" if self.html is None else self.html, self.url)


def page_from_html(url: str, body: bytes, content_type: str | None = None) -> Page:
    return Page(url, html=_decode(body, content_type))


def page_from_markdown(url: str, text: str) -> Page:
    from markdown_it import MarkdownIt

    if len(text) > MAX_MARKDOWN:
        raise InputError(f"it is over the limit for Markdown, {MAX_MARKDOWN >> 20} MB")
    front = _FRONT_MATTER.match(text)
    named = _FRONT_TITLE.search(front[1]) if front else None
    markdown = MarkdownIt("commonmark").enable("table")
    blocks = markdown.parse(text[front.end() if front else 0 :])
    # Each use of a reference repeats its address.
    size = sum(len(str(value)) for block in blocks for part in block.children or () for value in part.attrs.values())
    check_size(size, "it", MAX_PAGE_BYTES)
    page = Page(url, html=markdown.renderer.render(blocks, markdown.options, {}))
    # Markdown has no menus to strip, so all of it is main text.
    return replace(page, title=named[1].strip(" \r\"'") if named else page.document.title, text=page.document.text)


def page_from_text(url: str, text: str) -> Page:
    """For text that comes without a type, as in a cell: HTML, HTML with its tags escaped, Markdown or plain."""
    if len(text) > MAX_PAGE_BYTES:
        raise InputError(f"it is over the limit of {MAX_PAGE_BYTES >> 20} MB")
    if _TAG.search(text) or _TAG.search(text := html.unescape(text)):
        return Page(url, html=text)
    return page_from_markdown(url, text) if _MARKDOWN.search(text) else Page(url, text="\n".join(text.splitlines()))


def is_page_type(kind: str) -> bool:
    return kind in (*_HTML_TYPES, *_MARKDOWN_TYPES, "text/plain")


def page_from_reply(url: str, content_type: str | None, body: bytes) -> Page:
    kind = media_type(content_type)
    if kind in _HTML_TYPES:
        return page_from_html(url, body, content_type)
    text = _decode(body, content_type)
    is_markdown = kind in _MARKDOWN_TYPES or url.lower().endswith(".md")
    return page_from_markdown(url, text) if is_markdown else Page(url, text=text)


def _decode(body: bytes, content_type: str | None) -> str:
    from w3lib.encoding import html_to_unicode

    text = html_to_unicode(content_type, body)[1]
    if "\0" in text[:512] or text.startswith("%PDF-"):
        raise InputError("it is no page but binary data")
    return text
