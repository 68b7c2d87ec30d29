"""The rows of a run that has not ended yet: a file for each chunk, named after its input."""

import hashlib
import pickle
import shutil
import time
import zlib
from contextlib import suppress
from typing import Any

from gleanery import files, settings, store
from gleanery.batch.work import unpack
from gleanery.progress import log

FORMAT = 1
KEPT_FOR = 7 * store.DAY  # after its last change


class Journal:
    def __init__(self, order: bytes, first_chunk: bytes, resume: bool) -> None:
        self._folder = settings.home() / "batches" / store.digest(FORMAT, _name(order), _name(first_chunk))
        self._is_writable = True
        for other in self._folder.parent.glob("*"):
            with suppress(OSError):
                if time.time() - other.stat().st_mtime > KEPT_FOR:
                    store.discard(other)
        if not resume:
            self.discard()
        elif self._folder.is_dir():
            log.info("Resuming a run that did not end; --no-resume starts again")

    def get(self, chunk: bytes) -> list[Any] | None:
        try:
            return unpack((self._folder / _name(chunk)).read_bytes())
        except (OSError, zlib.error, pickle.UnpicklingError, AttributeError, ImportError):
            return None

    def put(self, chunk: bytes, rows: bytes) -> None:
        """A full disk costs the resuming, and not the run."""
        try:
            if self._is_writable:
                files.write_whole(self._folder / _name(chunk), rows, private=True)
        except OSError as error:
            self._is_writable = False
            log.warning(f"warning: this run cannot be resumed from here on: {self._folder.parent}: {error.strerror}")

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _name(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
