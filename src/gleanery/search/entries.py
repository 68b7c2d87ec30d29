"""What an index keeps of a page, whichever engine stores it."""

import hashlib
import warnings
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from gleanery.errors import InputError
from gleanery.text.words import CLOSE, OPEN
from gleanery.web.addresses import is_web_address, site_key
from gleanery.web.link_context import mentions
from gleanery.web.page import Page

MAX_ANCHOR = 300
MAX_CONTEXTS = 10  # of one address on one page
LXML_DEPTH = 200  # its parser drops what lies much deeper, as after hundreds of unclosed tags


class StoredLink(NamedTuple):
    url: str
    site: str  # its `site_key`
    text: str
    contexts: bytes | None  # JSON


@dataclass(frozen=True)
class Linking:
    """What is kept of a page so that its links can be read without parsing it again."""

    lang: str = ""
    lead: str = ""
    rows: tuple[StoredLink, ...] = ()


@dataclass(frozen=True)
class Entry:
    url: str
    title: str
    text: str
    html: bytes | None  # packed
    digest: bytes
    links: Linking


def digest_of(page: Page) -> bytes:
    try:
        page.url.encode("utf-8")
        plain = f"{page.title}\0{page.text}\0".encode()
    except UnicodeEncodeError:
        raise InputError("it has characters that are not Unicode") from None
    return hashlib.sha256(plain + (page.html or "").encode("utf-8", "replace")).digest()


def prepare(page: Page, digest: bytes) -> Entry:
    links = linking(page)
    title = page.title or (page.document.title if page.html else "")
    text = (page.text or _main_text(page)).replace(OPEN, " ").replace(CLOSE, " ").replace("\0", " ")
    return Entry(page.url, title, text, pack(page.html), digest, links)


def pack(html: str | None) -> bytes | None:
    return zlib.compress(html.encode("utf-8", "replace")) if html else None


def unpack(blob: bytes | None) -> str | None:
    return zlib.decompress(blob).decode("utf-8") if blob else None


def linking(page: Page) -> Linking:
    """Each address that the page links to, once, with the first words that do and the text around them."""
    if not page.html:
        return Linking()
    anchors: dict[str, str] = {}
    for link in page.document.links:
        if is_web_address(url := link.url.partition("#")[0]):
            anchors[url] = anchors.get(url) or link.text[:MAX_ANCHOR]
    # A relative link stays within its site, whose own words about itself are of no use.
    found = list(mentions(page.document, lambda link: "//" in (link.element.attributes.get("href") or "")[:10]))
    contexts = {one.target: orjson.dumps(list(map(tuple, one.contexts[:MAX_CONTEXTS]))) for one in found}
    rows = tuple(StoredLink(url, site_key(url), text, contexts.get(url)) for url, text in anchors.items())
    return Linking(page.document.lang, found[0].lead if found else "", rows)


def _main_text(page: Page) -> str:
    """All the text, where trafilatura finds no main part."""
    if not (page.html and page.document.text):
        return ""
    if max(line.element.depth for line in page.document.lines) > LXML_DEPTH:
        return page.document.text
    with warnings.catch_warnings(action="ignore"):  # about its downloader, which is not used
        import trafilatura

    return trafilatura.extract(page.document.tree.html, fast=True, favor_recall=True) or page.document.text
