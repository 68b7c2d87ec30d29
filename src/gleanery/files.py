"""Users' files: unpacking within a size limit, turning bytes into text, and writing without loss."""

import gzip
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from gleanery.errors import InputError

MAX_BYTES = 2 << 30
# In a short file, these would win over the code pages of Windows by chance.
_RARE_ENCODINGS = ("mac-latin2", "mac-turkish", "mac-iceland", "mac-greek")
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


def position(stream: IO[bytes]) -> int:
    """How much of the file on disk an unpacking stream has used."""
    return os.lseek(stream.fileno(), 0, os.SEEK_CUR)


def read_limited(stream: IO[bytes], name: object, limit: int | None = None) -> bytes:
    blocks, size = [], 0
    while block := stream.read(1 << 20):
        size += len(block)
        _check_size(size, name, limit)
        blocks.append(block)
    return b"".join(blocks)


def _check_size(size: int, name: object, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise InputError(f"{name} unpacks to more than the limit of {limit >> 20:,} MB")


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    with open_unpacked(path) as stream:
        return read_limited(stream, path, limit)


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

    found = chardet.detect(data, exclude_encodings=_RARE_ENCODINGS, max_bytes=len(data) + 1, prefer_superset=True)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file")
    return data.decode(encoding, errors="replace")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def list_files(path: Path) -> Iterator[Path | InputError]:
    """A file, or the files in and below a folder, without the hidden ones."""
    if not path.is_dir():
        yield path
        return
    unreadable: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=unreadable.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        found = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, found)
    yield from (InputError(f"cannot read {error.filename}: {error.strerror}") for error in unreadable)


def read_input(source: str | os.PathLike[str]) -> tuple[str, bytes]:
    """The name and content of a file, or of standard input for "-"."""
    if source == "-":
        return "standard input", read_limited(sys.stdin.buffer, "standard input")
    return shown(path := Path(source).expanduser()), read_bytes(path)


def shown(path: PurePath) -> str:
    """A name that is not valid in the locale arrives with surrogates, which no output can hold."""
    return os.fsencode(path).decode("utf-8", "replace")


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a killed run or a full disk leaves the old one."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.touch(0o600 if private else 0o666)
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
