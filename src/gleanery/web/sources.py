"""Pages from files and folders: HTML, Markdown, text, JSON Lines and WARC, each plain or packed."""

import codecs
import re
from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path, PurePath
from typing import IO

import orjson

from gleanery import files
from gleanery.errors import InputError
from gleanery.limits import MAX_PAGE_BYTES
from gleanery.web.page import Page, page_from_html, page_from_markdown
from gleanery.web.warc import read_warc

MAX_LINE_BYTES = 2 * MAX_PAGE_BYTES
MAX_SKIPPED_BYTES = 8 * MAX_LINE_BYTES
MAX_BLANK_LINES = 1_000_000
HTML = (".html", ".htm", ".xhtml", ".shtml")
MARKDOWN = (".md", ".markdown")
TEXT = (".txt", ".text")
JSON_LINES = (".jsonl", ".ndjson")
WARC = (".warc", ".wet")
EXTENSIONS = (*HTML, *MARKDOWN, *TEXT, *JSON_LINES, *WARC)
_BINARY = re.compile(rb"\A[^{]*?[\0-\x08\x0e-\x1a]")

Pages = Iterator[Page | InputError]


def read_pages(path: str | PathLike[str], on_progress: Callable[[float], None] = lambda size: None) -> Pages:
    """Yield each page, or what is wrong with it, so that one bad page costs only itself.

    `on_progress` is told how many more bytes of the files have been read.
    """
    for file in files.list_files(given := Path(path).expanduser()):
        if isinstance(file, InputError):
            yield file
        elif file == given and file.is_file() and not file.stat().st_size:
            yield InputError(f"{files.shown(file)} is empty")
        elif _is_wanted(file, given):
            try:
                yield from _read_file(file, on_progress)
            except InputError as error:
                yield error


def survey(paths: list[Path]) -> tuple[int, int]:
    """The bytes that `read_pages` will read, and how many files it will pass over."""
    size = others = 0
    for path in paths:
        for file in files.list_files(path):
            if isinstance(file, Path):
                wanted = _is_wanted(file, path)
                size, others = size + wanted * file.stat().st_size, others + (not wanted)
    return size, others


def _is_wanted(file: Path, given: Path) -> bool:
    return file == given or files.extension(file.name) in EXTENSIONS


def file_address(path: Path) -> str:
    return path.expanduser().resolve().as_uri()


def _read_file(path: Path, on_progress: Callable[[float], None]) -> Pages:
    done, on_disk = 0, path.is_file()  # a pipe has no position
    with files.open_unpacked(path) as stream:
        for page in _read_stream(path, stream):
            yield page
            if on_disk:
                on_progress((position := files.position(stream)) - done)
                done = position


def _read_stream(path: Path, stream: IO[bytes]) -> Pages:
    kind = files.extension(path.name)
    if kind in WARC:
        yield from read_warc(stream, path)
    elif kind in (*JSON_LINES, ".json", ""):
        yield from _read_json_lines(stream, path)
    elif kind in EXTENSIONS:
        yield page_from_file(file_address(path), files.shown(path), files.read_limited(stream, path, MAX_PAGE_BYTES))
    else:
        raise InputError(f"{path}: this kind of file is not read; give HTML, Markdown, text, JSON Lines or WARC")


def page_from_file(url: str, name: str, body: bytes) -> Page:
    """The name's extension tells text and Markdown from HTML."""
    kind = files.extension(name)
    try:
        if kind not in (*MARKDOWN, *TEXT):
            return page_from_html(url, body)
        text = files.decode(body, "it")
        if kind in MARKDOWN:
            return page_from_markdown(url, text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    base = PurePath(name).name
    return Page(url, base[: base.lower().rindex(kind)], "\n".join(text.splitlines()))


def _read_json_lines(stream: IO[bytes], path: Path) -> Pages:
    last_filled = 0
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
        if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"{path} is UTF-16; save JSON Lines as UTF-8")
        if number == 1 and _BINARY.search(line, 0, 1000):
            raise InputError(f"{path} is not a text file")
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            yield InputError(f"{path}, line {number}: over the limit of {MAX_LINE_BYTES >> 20} MB")
            _skip_line(stream, path)
        elif line := line.removeprefix(codecs.BOM_UTF8).strip():
            last_filled = number
            try:
                yield _page(line)
            except ValueError as error:
                yield InputError(f"{path}, line {number}: {error}")
        elif number - last_filled > MAX_BLANK_LINES:
            raise InputError(f"{path} has more than the limit of {MAX_BLANK_LINES:,} blank lines in a row")


def _skip_line(stream: IO[bytes], path: Path) -> None:
    for _ in range(MAX_SKIPPED_BYTES >> 20):
        if (part := stream.readline(1 << 20)).endswith(b"\n") or not part:
            return
    raise InputError(f"{path}: that line does not end within {MAX_SKIPPED_BYTES >> 20} MB, so the rest is not read")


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
    return Page(url.strip(), title, text, html or None)
