"""Output files: refusing a bad name before a long run, and never losing its results."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from os import PathLike
from pathlib import Path

from gleanery import files
from gleanery.errors import InputError


def format_of(path: Path, formats: Sequence[str]) -> str:
    if found := [suffix for suffix in formats if path.name.lower().endswith(suffix)]:
        return found[0]
    raise InputError(f"the name of {path} must end in {', '.join(formats)}")


def check_writable(path: str | PathLike[str], inputs: Iterable[Path | None] = ()) -> None:
    """Raise now what would go wrong after a long run."""
    path = Path(path).expanduser()
    for source in filter(None, inputs):
        with suppress(OSError, ValueError, RuntimeError):  # one of them is no file, or no file yet
            target = path.parent if source.is_dir() else path  # all files of a folder are input
            if source.expanduser().samefile(target):
                raise InputError(f"{target} is an input, and is never overwritten; choose another name")
    # Excel and LibreOffice put such a file beside one that they have open.
    for marker in (path.with_name(f"~${path.name}"), path.with_name(f".~lock.{path.name}#")):
        if os.path.lexists(marker):
            raise InputError(f"{path} is open in another program; close it, or delete {marker.name} if it is not")
    try:
        if path.exists():
            path.open("r+b").close()
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        hint = "; is it open in another program?" if isinstance(error, PermissionError) and path.is_file() else ""
        raise InputError(f"cannot write {path}: {error.strerror}{hint}") from None


def save(path: Path, data: bytes, inputs: Sequence[Path | None] = ()) -> Path:
    """A file that was opened during the run must not cost its results, so they then go beside it."""
    try:
        check_writable(path, inputs)
        files.write_whole(path, data)
    except (InputError, PermissionError):
        if not path.is_file():
            raise
        name, dot, kind = path.name.partition(".")
        path = path.with_name(f"{name}-{datetime.now():%Y%m%d-%H%M%S}{dot}{kind}")
        files.write_whole(path, data)
    return path
