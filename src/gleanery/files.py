"""Users' files: unpacking within a size limit, turning bytes into text, and writing without loss."""

import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from gleanery.errors import InputError, SettingsError
from gleanery.limits import MAX_ROWS

MAX_BYTES = 2 << 30
MAX_GROWTH = 300  # times the packed size; even N-Triples in xz stay well below
HARMLESS_BYTES = 64 << 20  # to which any file may grow
MAX_TOML_BYTES = 4 << 20
# In a short file, these would win over the code pages of Windows by chance.
_RARE_ENCODINGS = ("mac-latin2", "mac-turkish", "mac-iceland", "mac-greek")
_HIDDEN = re.compile(r"\.[^\d.]")
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
# RuntimeError is how zipfile reports a password or an unknown compression method.
UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, RuntimeError)


def extension(name: str) -> str:
    """The extension that tells the format: '.ttl' for 'STW.TTL.gz'."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in _UNPACKERS else path).suffix


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns the errors of a file or an archive into one line."""
    try:
        yield
    except UNREADABLE as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    with reading(path), _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as stream:
        yield stream


def position(stream: IO[bytes]) -> int:
    """How much of the file on disk an unpacking stream has used."""
    return os.lseek(stream.fileno(), 0, os.SEEK_CUR)


def read_limited(
    stream: IO[bytes], name: object, limit: int | None = None, used: Callable[[], int] = lambda: MAX_BYTES
) -> bytes:
    """`used` tells how many packed bytes have been read, so that a small file is refused before it fills the memory."""
    content = io.BytesIO()
    while block := stream.read(1 << 20):
        content.write(block)
        check_size(content.tell(), name, limit or MAX_BYTES)
        check_growth(content.tell(), name, used())
    return content.getvalue()


def check_size(size: int, name: object, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} holds more than the limit of {limit >> 20:,} MB")


def check_growth(size: int, name: object, packed_size: int) -> None:
    check_size(size, name, MAX_BYTES)
    if size > max(MAX_GROWTH * packed_size, HARMLESS_BYTES):
        raise InputError(f"{name} unpacks to more than the limit of {MAX_GROWTH} times its size")


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    with open_unpacked(path) as stream:
        if not path.is_file():  # a pipe has no size
            return read_limited(stream, path, limit)
        check_size(path.stat().st_size, path, limit or MAX_BYTES)
        return read_limited(stream, path, limit, lambda: position(stream))


def zip_members(path: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    with reading(path), path.open("rb") as packed, zipfile.ZipFile(packed) as archive:
        members = [member for member in archive.infolist() if wanted(member.filename)]
        size, total = path.stat().st_size, 0
        check_growth(sum(member.file_size for member in members), path, size)
        for member in sorted(members, key=lambda member: member.filename):
            unpack = _UNPACKERS.get(PurePath(member.filename).suffix.lower())
            with archive.open(member) as stream:
                used = partial(_read_since, packed, member.header_offset)
                content = read_limited(unpack(stream) if unpack else stream, path, used=used)
            check_growth(total := total + len(content), path, size)
            yield member.filename, content


def _read_since(stream: IO[bytes], start: int) -> int:
    return stream.tell() - start


def decode(data: bytes, name: object) -> str:
    import chardet

    found = chardet.detect(data, exclude_encodings=_RARE_ENCODINGS, max_bytes=len(data) + 1, prefer_superset=True)
    encoding = found["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file")
    return data.decode(encoding, errors="replace")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def split_lines(encoded: bytes, newline: str | None = None) -> Iterator[str]:
    """Of UTF-8. A StringIO would first copy the text, at four bytes a character."""
    return io.TextIOWrapper(io.BytesIO(encoded), "utf-8", newline=newline)


def numbered_lines(text: str, name: object) -> Iterator[tuple[int, str]]:
    """Those that are not blank, without their line break."""
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} lines; split it")
    lines = enumerate(split_lines(text.encode("utf-8", "replace")), 1)
    return ((number, line.removesuffix("\n")) for number, line in lines if line.strip())


def parse_toml(text: str, name: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise SettingsError(f"{name}: {error}") from None
    except RecursionError:
        raise SettingsError(f"{name} is nested too deeply") from None


def list_files(path: Path, *, follow_links: bool = False) -> Iterator[Path | InputError]:
    """A file, or the files in and below a folder, without the hidden ones. ".38" and "...and" are names."""
    if not path.is_dir():
        yield path
        return
    unreadable: list[OSError] = []
    seen: set[Path] = set()
    for folder, subfolders, names in os.walk(path, onerror=unreadable.append, followlinks=follow_links):
        is_new = (real := Path(folder).resolve()) not in seen  # links may lead in a circle
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if is_new and not _HIDDEN.match(name))
        found = (Path(folder, name) for name in sorted(names) if is_new and not _HIDDEN.match(name))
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
    draft = path.with_name(f".draft-{path.name[:40]}.{os.urandom(4).hex()}")
    try:
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as stream:
            with suppress(OSError):  # there may be no old file, or no permissions on this kind of disk
                if not private:
                    shutil.copymode(path, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())  # a network drive reports only now that it is full
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the draft's name would say nothing
    finally:
        draft.unlink(missing_ok=True)
