"""Derived data on disk. A folder appears whole or not at all, so a killed run leaves nothing half-made."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gleanery.errors import SettingsError

DAY = 24 * 3600


def digest(*parts: object) -> str:
    """A short folder name that changes when any part does."""
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).hexdigest()[:16]


def build_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Fill `folder` by calling `build`, unless it is there already."""
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=".draft-", dir=folder.parent))
        try:
            build(draft)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        # The rename fails when another process finished the same work first, which is as good.
        if not folder.is_dir():
            raise SettingsError(
                f"cannot write to {folder.parent}: {error.strerror or error}; GLEANERY_HOME sets the folder"
            ) from None
    return folder


def discard(folder: Path) -> None:
    """Delete a build whole or not at all: Windows refuses the renaming while a process uses it."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_name(f".old-{folder.name}-{os.getpid()}")))


def remove_siblings(folder: Path) -> None:
    """Delete the outdated builds beside `folder`, and the drafts that killed runs left long ago."""
    for other in folder.parent.iterdir():
        with suppress(OSError):
            in_progress = other.name.startswith(".") and time.time() - other.stat().st_mtime < DAY
            if other != folder and not in_progress:
                discard(other)
