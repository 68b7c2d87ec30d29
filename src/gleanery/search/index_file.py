"""The local index on disk: its tables, its format versions, and connections for several threads."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gleanery import store
from gleanery.errors import InputError, SearchError
from gleanery.search.entries import Entry, Linking, linking, unpack
from gleanery.web.addresses import site_key
from gleanery.web.page import Page

FORMAT = 2
_TO_FORMAT_1 = (
    "CREATE TABLE pages (id INTEGER PRIMARY KEY, url TEXT UNIQUE, title TEXT, text TEXT, html BLOB)",
    """CREATE VIRTUAL TABLE words USING fts5 (
        title, text, content = pages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
    )""",
)
_TO_FORMAT_2 = (
    "CREATE TABLE places (page INTEGER PRIMARY KEY, site TEXT, digest BLOB, lang TEXT, lead TEXT)",
    "CREATE INDEX places_by_site ON places (site)",
    "CREATE TABLE links (page INTEGER, url TEXT, site TEXT, text TEXT, contexts BLOB)",
    "CREATE INDEX links_by_page ON links (page)",
    "CREATE INDEX links_by_site ON links (site)",
)
_DIGEST = "SELECT url, digest FROM pages JOIN places ON page = id WHERE url = ?"


class IndexFile:
    def __init__(self, folder: Path, create: bool) -> None:
        self.path = folder / "index.sqlite"
        self._idle: list[sqlite3.Connection] = []  # each thread that searches borrows one
        self._lock = threading.Lock()
        if not create and not self.path.is_file():
            raise SearchError(f"there is no index in {folder}; build one with `gleanery index add`")
        with self.reading() as connection:
            if (version := _version(connection)) > FORMAT:
                raise SearchError(f"the index in {folder} is from a newer Gleanery; upgrade to use it")
            if version == 0:
                with store.locked(self.path):  # for this switch, SQLite does not wait for another process
                    connection.execute("PRAGMA journal_mode = WAL")
        if version < FORMAT:
            with self.writing() as connection:
                _upgrade(connection)

    def __del__(self) -> None:
        for connection in self._idle:
            connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                connection = self._idle.pop() if self._idle else self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except (sqlite3.Error, OSError) as error:
            raise SearchError(f"the index in {self.path.parent} cannot be used: {error}") from None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: readers see all of it or none."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def digests(self, urls: Sequence[str]) -> dict[str, bytes]:
        with self.reading() as connection:
            return dict(row for url in urls for row in connection.execute(_DIGEST, [url]))

    def write(self, entries: Sequence[Entry]) -> list[bool]:
        with self.writing() as connection:
            return [_write(connection, entry) for entry in entries]

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return sqlite3.connect(self.path, timeout=60, isolation_level=None, check_same_thread=False)


def delete_pages(connection: sqlite3.Connection, ids: list[int]) -> None:
    for page in ids:
        old = connection.execute("DELETE FROM pages WHERE id = ? RETURNING id, title, text", [page]).fetchall()
        connection.executemany("INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)", old)
        connection.execute("DELETE FROM places WHERE page = ?", [page])
        connection.execute("DELETE FROM links WHERE page = ?", [page])


def _write(connection: sqlite3.Connection, entry: Entry) -> bool:
    old = [page for (page,) in connection.execute("SELECT id FROM pages WHERE url = ?", [entry.url])]
    delete_pages(connection, old)
    words = [entry.title, entry.text]
    page = connection.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)", [entry.url, *words, entry.html]).lastrowid
    connection.execute("INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)", [page, *words])
    _place(connection, page, entry.url, entry.digest, entry.links)
    return bool(old)


def _place(connection: sqlite3.Connection, page: int | None, url: str, digest: bytes, links: Linking) -> None:
    connection.execute(
        "INSERT INTO places VALUES (?, ?, ?, ?, ?)", [page, site_key(url), digest, links.lang, links.lead]
    )
    connection.executemany("INSERT INTO links VALUES (?, ?, ?, ?, ?)", [(page, *row) for row in links.rows])


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _upgrade(connection: sqlite3.Connection) -> None:
    version = _version(connection)  # another process may have done it meanwhile
    for statement in (*(_TO_FORMAT_1 if version < 1 else ()), *(_TO_FORMAT_2 if version < 2 else ())):
        connection.execute(statement)
    for page, url, html in connection.execute("SELECT id, url, html FROM pages") if version == 1 else ():
        links = Linking()
        with suppress(InputError):  # a page past today's limits stays, without its links
            links = linking(Page(url, html=unpack(html)))
        _place(connection, page, url, b"", links)
    connection.execute(f"PRAGMA user_version = {FORMAT}")
