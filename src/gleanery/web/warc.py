"""The pages in a web archive. Requests, errors, redirects and pictures are passed over."""

import gzip
import io
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from gleanery import files
from gleanery.errors import InputError, missing_extra
from gleanery.limits import MAX_PAGE_BYTES
from gleanery.web.addresses import is_web_address
from gleanery.web.http import media_type
from gleanery.web.page import Page, is_page_type, page_from_reply

MAX_HEADER_BYTES = 1 << 20
_GZIP = b"\x1f\x8b"


def read_warc(stream: IO[bytes], path: Path) -> Iterator[Page | InputError]:
    try:
        from warcio.archiveiterator import WARCIterator
        from warcio.exceptions import ArchiveLoadFailed
    except ImportError:
        raise InputError(f"{path}: reading WARC {missing_extra('warc')}") from None
    # The HTTP part is read here, because warcio gives up on the archive at a record without an address.
    records = WARCIterator(source := _Source(stream), no_record_parse=True)
    records.INC_RECORD = ""  # it would print this, and pass on what is left of the page
    try:
        for record in records:
            url = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>")
            if record.length is None:
                raise ArchiveLoadFailed("a record has no length")
            try:
                if page := _read_record(records, record, url, source):
                    yield page
            except InputError as error:
                yield InputError(f"{path}, {url[:200]}: {error}")
    except ArchiveLoadFailed:
        raise InputError(f"{path} is no WARC file, or is damaged") from None


class _Source:
    """warcio takes the error of a cut-off archive for its end, and reads headers of any length."""

    def __init__(self, stream: Any) -> None:
        self._stream = gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(_GZIP) else stream
        self.allowance: float = MAX_HEADER_BYTES
        self.is_looking_ahead = False  # then a failure waits for the next read, as it is the next record's
        self._failure: Exception | None = None

    def read(self, size: int) -> bytes:
        if self.allowance < 0:
            self._failure = OSError(f"the headers of a record are over the limit of {MAX_HEADER_BYTES >> 20} MB")
        try:
            block = b"" if self._failure else bytes(self._stream.read1(size))
        except files.UNREADABLE as error:
            block, self._failure = b"", OSError("the archive is cut off") if isinstance(error, EOFError) else error
        if self._failure and not self.is_looking_ahead:
            raise self._failure
        self.allowance -= len(block)
        return block


def _read_record(records: Any, record: Any, url: str, source: _Source) -> Page | None:
    if record.rec_type == "response" and url:
        with suppress(EOFError):
            record.http_headers = records.loader.load_http_headers("response", url, record.raw_stream, record.length)
    http, source.allowance = record.http_headers, math.inf
    content_type = http.get_header("Content-Type") if http else record.content_type
    is_wanted = _is_content(record, url) and is_page_type(media_type(content_type))
    body = record.raw_stream.read(MAX_PAGE_BYTES + 1) if is_wanted else b""
    while record.raw_stream.read(1 << 16):
        pass
    source.allowance, source.is_looking_ahead, faults = MAX_HEADER_BYTES, True, records.err_count
    records.read_to_end()
    source.is_looking_ahead = False
    if record.raw_stream.limit:
        raise InputError("the record is cut off")
    if records.err_count > faults:
        raise InputError("the record is longer than it says")
    if record.rec_type == "response" and not url:
        raise InputError("a record has no address")
    files.check_size(len(body), "it", MAX_PAGE_BYTES)
    body = _unpacked(body, http) if http and body else body
    return page_from_reply(url, content_type, body) if body else None


def _is_content(record: Any, url: str) -> bool:
    if record.rec_type not in ("response", "resource", "conversion") or not is_web_address(url):
        return False
    return not (url.endswith("/robots.txt") or (record.http_headers and record.http_headers.get_statuscode() != "200"))


def _unpacked(body: bytes, http: Any) -> bytes:
    """In two steps, because warcio would unpack each chunk whole. Some crawlers unpack, and keep the header."""
    from warcio.bufferedreaders import BufferedReader, ChunkedDataReader

    if (packing := http.get_header("Content-Encoding", "").lower()) in ("br", "zstd"):
        raise InputError(f"it is packed as '{packing}', which is not read")
    if http.get_header("Transfer-Encoding", "").lower() == "chunked":
        body = ChunkedDataReader(io.BytesIO(body)).read()
    stream: Any = io.BytesIO(body)
    if packing == "deflate":
        stream = BufferedReader(stream, decomp_type=packing)
    elif body.startswith(_GZIP):
        stream = gzip.GzipFile(fileobj=stream)
    with files.reading("its packed content"):
        return files.read_limited(stream, "it", MAX_PAGE_BYTES)
