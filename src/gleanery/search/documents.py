"""Pages to index, read from JSON Lines."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson

from gleanery.errors import InputError
from gleanery.files import open_unpacked

MAX_LINE_BYTES = 64 << 20


@dataclass(frozen=True)
class Page:
    url: str
    title: str = ""
    text: str = ""
    html: str | None = None


def read_pages(path: Path) -> Iterator[Page | InputError]:
    """Yield each line's page, or what is wrong with it, so that one bad line costs only itself."""
    try:
        with open_unpacked(path) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
                if len(line) == MAX_LINE_BYTES:
                    raise InputError(f"{path}, line {number}: over the limit of {MAX_LINE_BYTES >> 20} MB")
                if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    raise InputError(f"{path} is UTF-16; save JSON Lines as UTF-8")
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    try:
                        yield _page(line)
                    except ValueError as error:
                        yield InputError(f"{path}, line {number}: {error}")
    except InputError as error:
        yield error


def _page(line: bytes) -> Page:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise ValueError(f"not one JSON object in UTF-8 ({error.msg})") from None
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    url, title, text, html = (
        value if isinstance(value := fields.get(key), str) else "" for key in ("url", "title", "text", "html")
    )
    if not url.strip() or not (text or html):
        raise ValueError('a page needs "url", and "text" or "html"')
    if not text:
        found_title, text = _main_text(html)
        title = title or found_title
    return Page(url.strip(), title, text, html or None)


def _main_text(html: str) -> tuple[str, str]:
    import trafilatura

    tree = trafilatura.load_html(html if "<html" in html[:2000].lower() else f"<html><body>{html}</body></html>")
    if tree is None:
        raise ValueError('"html" cannot be parsed')
    title = " ".join((tree.findtext(".//title") or "").split())
    return title, trafilatura.extract(tree, fast=True, favor_recall=True) or trafilatura.html2txt(tree)
