"""Reading users' files: unpacking within a size limit, and turning bytes into text."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from gleanery.errors import InputError

MAX_BYTES = 2 << 30
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
# RuntimeError is how zipfile reports a password or an unknown compression method.
_UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, RuntimeError)


def extension(name: str) -> str:
    """The extension that tells the format: '.ttl' for 'STW.TTL.gz'."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in _UNPACKERS else path).suffix


@contextmanager
def _reading(name: object) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    with _reading(path), _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as stream:
        yield stream


def read_limited(stream: IO[bytes], name: object) -> bytes:
    blocks, size = [], 0
    while block := stream.read(1 << 24):
        size += len(block)
        _check_size(size, name)
        blocks.append(block)
    return b"".join(blocks)


def _check_size(size: int, name: object) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_BYTES >> 20:,} MB")


def read_bytes(path: Path) -> bytes:
    with open_unpacked(path) as stream:
        return read_limited(stream, path)


def zip_members(path: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    with _reading(path), zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if wanted(member.filename)]
        _check_size(sum(member.file_size for member in members), path)
        for member in sorted(members, key=lambda member: member.filename):
            unpack = _UNPACKERS.get(PurePath(member.filename).suffix.lower())
            with archive.open(member) as stream:
                yield member.filename, read_limited(unpack(stream) if unpack else stream, member.filename)


def decode(data: bytes, name: object) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file")
    return data.decode(encoding, errors="replace")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
