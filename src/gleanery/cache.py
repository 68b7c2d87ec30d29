"""Search results and pages that were already paid for. A cache that cannot be used only costs time."""

import sqlite3
import threading
import time
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import orjson

from gleanery import settings, store
from gleanery.errors import SettingsError
from gleanery.progress import log

FORMAT = 1
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, expires REAL, value BLOB);
CREATE INDEX IF NOT EXISTS by_expiry ON entries (expires);
"""


class Cache:
    """JSON values by key, in the data folder under `name`, or only in memory. Keys are kept as hashes."""

    def __init__(self, name: str | None = None) -> None:
        self._path: Path | None = settings.home() / "cache" / f"{name}-{FORMAT}.sqlite" if name else None
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._warned = False

    def __del__(self) -> None:
        if getattr(self, "_connection", None) and self._connection:
            self._connection.close()

    def get(self, key: object) -> Any:
        row = self._run("SELECT value FROM entries WHERE key = ? AND expires > ?", store.digest(key), time.time())
        try:
            return orjson.loads(zlib.decompress(row[0])) if row else None
        except zlib.error:  # a damaged entry is fetched anew
            return None

    def put(self, key: object, value: object, seconds: float) -> None:
        packed = zlib.compress(orjson.dumps(value), 3)
        self._run("DELETE FROM entries WHERE expires < ?", time.time())
        self._run("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", store.digest(key), time.time() + seconds, packed)

    def _run(self, statement: str, *values: object) -> Any:
        with self._lock:
            try:
                self._connection = self._connection or self._connect()
                return self._connection.execute(statement, values).fetchone()
            except (sqlite3.Error, OSError, SettingsError) as error:
                if not self._warned:
                    log.warning(f"The cache {self._path} cannot be used ({error}); it is safe to delete")
                self._warned = True
                return None

    def _connect(self) -> sqlite3.Connection:
        # SQLite does not wait for another process when it switches a new file to WAL.
        with store.locked(self._path) if self._path else nullcontext():
            connection = sqlite3.connect(self._path or ":memory:", 10, isolation_level=None, check_same_thread=False)
            connection.executescript(_SCHEMA)
        return connection
