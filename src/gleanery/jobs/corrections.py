"""Adverts that were opened in the editor, each with its record and what a person made of it."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import orjson

from gleanery import settings, store
from gleanery.database import transaction
from gleanery.jobs.answer import Offer

FORMAT = 1
_SCHEMA = ("CREATE TABLE adverts (id TEXT PRIMARY KEY, title TEXT, html BLOB, record BLOB, is_corrected INTEGER)",)


@dataclass(frozen=True)
class StoredAdvert:
    id: str
    title: str
    is_corrected: bool


class Corrections:
    def __init__(self) -> None:
        self._path = settings.home() / "corrections.sqlite"

    def __iter__(self) -> Iterator[StoredAdvert]:
        """The newest first."""
        with self._open() as connection:
            rows = connection.execute("SELECT id, title, is_corrected FROM adverts ORDER BY rowid DESC").fetchall()
        return (StoredAdvert(name, title, bool(is_corrected)) for name, title, is_corrected in rows)

    def add(self, html: str, offer: Offer) -> str:
        """Returns its id. A page that is known keeps its corrections."""
        offer.id = store.digest(html)
        row = (offer.id, offer.title or offer.text[:80], zlib.compress(html.encode()), orjson.dumps(offer))
        with self._open(write=True) as connection:
            connection.execute("DELETE FROM adverts WHERE id = ? AND NOT is_corrected", [offer.id])
            connection.execute("INSERT OR IGNORE INTO adverts VALUES (?, ?, ?, ?, 0)", row)
        return offer.id

    def get(self, name: str) -> tuple[str, dict[str, Any]] | None:
        """The page, and its record as JSON."""
        with self._open() as connection:
            row = connection.execute("SELECT html, record FROM adverts WHERE id = ?", [name]).fetchone()
        return (zlib.decompress(row[0]).decode(), orjson.loads(row[1])) if row else None

    def correct(self, name: str, record: dict[str, Any]) -> None:
        change = "UPDATE adverts SET record = ?, title = coalesce(?, title), is_corrected = 1 WHERE id = ?"
        with self._open(write=True) as connection:
            connection.execute(change, [orjson.dumps(record), record["title"], name])

    def remove(self, name: str) -> None:
        with self._open(write=True) as connection:
            connection.execute("DELETE FROM adverts WHERE id = ?", [name])

    def export(self) -> bytes:
        """The corrected records as JSON Lines, each with its page in "html", which `job evaluate` reads again."""
        found = filter(None, (self.get(advert.id) for advert in self if advert.is_corrected))
        return b"".join(
            orjson.dumps(record | {"html": html}, option=orjson.OPT_APPEND_NEWLINE) for html, record in found
        )

    def _open(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self._path, "corrections", FORMAT, _SCHEMA, write=write)
