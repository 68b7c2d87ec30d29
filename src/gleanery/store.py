"""Derived data on disk. A folder appears whole or not at all, so a killed run leaves nothing half-made."""

import hashlib
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gleanery import watchdog
from gleanery.errors import SettingsError

DAY = 24 * 3600
IN_USE = 600  # seconds for which a build is spared, as the process that made it may be about to read it
LOCK_SECONDS = 60
FOR_EVER = -1


def digest(*parts: object) -> str:
    """A short folder name that changes when any part does."""
    return hashlib.sha256(repr(parts).encode("utf-8", "backslashreplace")).hexdigest()[:16]


def build_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Fill `folder` by calling `build`, unless it is there already. Other processes that want it wait."""
    if folder.is_dir():
        return folder
    draft = folder.with_name(f".draft-{os.urandom(6).hex()}")
    with watchdog.paused(), locked(folder, FOR_EVER):
        try:
            if not folder.is_dir():
                draft.mkdir()
                build(draft)
                draft.rename(folder)
        except (OSError, sqlite3.OperationalError) as error:
            # Where locks do not work, another machine may have finished the same work first, which is as good.
            if not folder.is_dir():
                raise _unwritable(folder.parent, error) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder


def _unwritable(folder: Path, error: Exception) -> SettingsError:
    cause = getattr(error, "strerror", None) or error
    return SettingsError(f"cannot write to {folder}: {cause}; GLEANERY_HOME sets the folder")


def unusable(folder: Path) -> SettingsError:
    return SettingsError(
        f"{folder} is damaged, or another run has replaced it; delete it if it is there, and try again"
    )


@contextmanager
def locked(path: Path, seconds: float = LOCK_SECONDS) -> Iterator[None]:
    """One process at a time changes `path`. The lock ends with its process."""
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        held = FileLock(path.with_name(f".{path.name}.lock"), timeout=seconds).acquire()
    except OSError as error:  # a timeout too
        raise _unwritable(path.parent, error) from None
    with held:
        yield


def discard(folder: Path) -> None:
    """Delete a build whole or not at all: Windows refuses the renaming while a process uses it."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_name(f".old-{folder.name}-{os.getpid()}")))


def remove_siblings(folder: Path) -> None:
    """Delete the outdated builds beside `folder`, and the drafts that killed runs left long ago."""
    for other in folder.parent.iterdir():
        with suppress(OSError):
            spared = DAY if other.name.startswith(".draft-") else IN_USE
            if other != folder and other.is_dir() and time.time() - other.stat().st_mtime >= spared:
                discard(other)
