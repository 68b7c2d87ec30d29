"""The embedded engine: the user's own pages in one SQLite file, searched with FTS5."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from gleanery import settings
from gleanery.errors import SearchError
from gleanery.search.documents import Page
from gleanery.search.engine import Abilities, Hit, Query, Results
from gleanery.search.snippets import CLOSE, OPEN, cut_snippets
from gleanery.text.words import WORD

FORMAT = 1
PAGES_PER_COMMIT = 2000
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS pages (id INTEGER PRIMARY KEY, url TEXT UNIQUE, title TEXT, text TEXT, html BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    title, text, content = pages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_BEST_PAGES = """
SELECT (SELECT url FROM pages WHERE id = words.rowid), title, highlight(words, 1, ?, ?)
FROM words WHERE words MATCH ? AND rank MATCH 'bm25(10, 1)' ORDER BY rank LIMIT ?
"""
_COUNT = "SELECT count(*) FROM words WHERE words MATCH ?"


class LocalIndex:
    """The index in `folder`: by default the one in the settings, else one in the data folder."""

    name = "local"
    abilities = Abilities(phrases=True, hit_counts=True, unmetered=True, storable=True)

    def __init__(self, folder: str | PathLike[str] | None = None, *, create: bool = False) -> None:
        self.folder = Path(folder or settings.setting("index") or settings.home() / "index").expanduser()
        self._path = self.folder / "index.sqlite"
        self._idle: list[sqlite3.Connection] = []  # each thread that searches borrows one
        self._lock = threading.Lock()
        if not create and not self._path.is_file():
            raise SearchError(f"there is no index in {self.folder}; build one with `gleanery index add`")
        with self._connection() as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise SearchError(f"the index in {self.folder} is from a newer Gleanery; upgrade to use it")
            if version == 0:
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(_SCHEMA)

    def __del__(self) -> None:
        for connection in getattr(self, "_idle", ()):
            connection.close()

    def __len__(self) -> int:
        with self._connection() as connection:
            return int(connection.execute("SELECT count(*) FROM pages").fetchone()[0])

    def add(self, pages: Iterable[Page]) -> int:
        """Store pages, replacing those whose address is known, and return how many there were."""
        count = 0
        with self._connection() as connection, connection:
            for count, page in enumerate(pages, 1):
                _store(connection, page)
                if count % PAGES_PER_COMMIT == 0:
                    connection.commit()
        return count

    def search(self, query: Query) -> Results:
        expression = _render(query)
        if not expression:
            return Results((), 0)
        with self._connection() as connection:
            rows = connection.execute(_BEST_PAGES, [OPEN, CLOSE, expression, query.limit]).fetchall()
            total = len(rows)
            if total == query.limit:
                (total,) = connection.execute(_COUNT, [expression]).fetchone()
        return Results(tuple(Hit(url, title, cut_snippets(marked)) for url, title, marked in rows), total)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                connection = self._idle.pop() if self._idle else self._connect()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except (sqlite3.Error, OSError) as error:
            raise SearchError(f"the index in {self.folder} cannot be used: {error}") from None

    def _connect(self) -> sqlite3.Connection:
        self.folder.mkdir(parents=True, exist_ok=True)
        return sqlite3.connect(self._path, timeout=60, check_same_thread=False)


def _store(connection: sqlite3.Connection, page: Page) -> None:
    for old in connection.execute("DELETE FROM pages WHERE url = ? RETURNING id, title, text", [page.url]).fetchall():
        connection.execute("INSERT INTO words (words, rowid, title, text) VALUES ('delete', ?, ?, ?)", old)
    text = page.text.replace(OPEN, " ").replace(CLOSE, " ").replace("\0", " ")
    html = zlib.compress(page.html.encode("utf-8")) if page.html else None
    row = connection.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)", [page.url, page.title, text, html])
    connection.execute("INSERT INTO words (rowid, title, text) VALUES (?, ?, ?)", [row.lastrowid, page.title, text])


def _render(query: Query) -> str:
    """FTS5 syntax in which only words and quotes remain, so that no input can act as an operator."""

    def quoted(phrases: tuple[str, ...]) -> list[str]:
        return [f'"{" ".join(found)}"' for phrase in phrases if (found := WORD.findall(phrase))]

    alternatives = quoted(query.any_of)
    return " AND ".join(quoted(query.phrases) + ([f"({' OR '.join(alternatives)})"] if alternatives else []))
