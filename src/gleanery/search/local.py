"""The embedded engine: the user's own pages in one SQLite file, searched with FTS5."""

from collections import Counter
from os import PathLike
from pathlib import Path
from typing import Self

import orjson

from gleanery import settings
from gleanery.search.engine import Hit, Query, Results
from gleanery.search.entries import unpack
from gleanery.search.index_file import IndexFile, delete_pages
from gleanery.search.own_index import (
    MAX_MENTIONS,
    TITLE_WEIGHT,
    TOP_SITES,
    IndexStats,
    OwnIndex,
    domain_of,
    marked_words,
)
from gleanery.search.snippets import MAX_SNIPPETS, cut_snippets
from gleanery.text.words import CLOSE, OPEN, WORD
from gleanery.web.addresses import site_prefix
from gleanery.web.link_context import LinkContext, Mention
from gleanery.web.page import Page

_BY_WORDS = f"""
SELECT (SELECT url FROM pages WHERE id = words.rowid), title, highlight(words, 1, ?, ?)
FROM words WHERE {{}} AND rank MATCH 'bm25({TITLE_WEIGHT}, 1)' ORDER BY rank LIMIT ?
"""
_MENTIONS = """
SELECT pages.url, title, lang, lead, links.url, contexts
FROM links JOIN places USING (page) JOIN pages ON id = page
WHERE links.site BETWEEN ? AND ? AND length(links.site) <= ? AND contexts IS NOT NULL LIMIT ?
"""
_ANCHORS = "SELECT DISTINCT text FROM links WHERE page = ? AND site BETWEEN ? AND ? AND text != '' LIMIT ?"


class LocalIndex(OwnIndex):
    """The index in `folder`: by default the one in the settings, else one in the data folder."""

    name = "local"

    def __init__(self, folder: str | PathLike[str] | None = None, *, create: bool = False) -> None:
        self.folder = Path(folder or settings.setting("index") or settings.home() / "index").expanduser()
        self.location = str(self.folder)
        self._file = self._store = IndexFile(self.folder, create)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.folder.resolve(),)

    def __len__(self) -> int:
        return self._count("places")

    def page(self, url: str) -> Page | None:
        with self._file.reading() as connection:
            rows = connection.execute("SELECT title, text, html FROM pages WHERE url = ?", [url]).fetchall()
        return next((Page(url, title, text, unpack(html)) for title, text, html in rows), None)

    def _mentions(self, prefix: str, longest: int) -> list[Mention]:
        with self._file.reading() as connection:
            rows = connection.execute(_MENTIONS, [*_bounds(prefix), longest, MAX_MENTIONS]).fetchall()
        return [
            Mention(page, title, lang, lead, target, [LinkContext(*one) for one in orjson.loads(contexts)])
            for page, title, lang, lead, target, contexts in rows
        ]

    def _remove_page(self, url: str) -> int:
        return self._delete("SELECT id FROM pages WHERE url = ?", url)

    def _remove_below(self, start: str) -> int:
        return self._delete("SELECT id FROM pages WHERE url BETWEEN ? AND ?", *_bounds(start))

    def _remove_site(self, prefix: str) -> int:
        return self._delete("SELECT page FROM places WHERE site BETWEEN ? AND ?", *_bounds(prefix))

    def stats(self) -> IndexStats:
        with self._file.reading() as connection:
            query = "SELECT substr(site, 1, instr(site, './') - 1), count(*) FROM places WHERE site != '' GROUP BY 1"
            largest = Counter(dict(connection.execute(query))).most_common(TOP_SITES)
        return IndexStats(
            location=self.location,
            pages=len(self),
            pages_with_html=self._count("pages WHERE html IS NOT NULL"),
            links=self._count("links"),
            bytes=sum(path.stat().st_size for path in self.folder.glob(f"{self._file.path.name}*")),
            sites={domain_of(site): count for site, count in largest},
        )

    def _by_words(self, query: Query) -> Results:
        expression, marked = _render(query), marked_words(query)
        conditions, values = _site_conditions(query)
        # The plus keeps SQLite from running the text search once for each page of the site.
        where = " AND ".join(["words MATCH ?", *(f"+rowid {condition}" for condition in conditions)])
        where, values = where + " AND instr(lower(title || ' ' || text), ?)" * len(marked), values + marked
        with self._file.reading() as connection:
            rows = connection.execute(_BY_WORDS.format(where), [OPEN, CLOSE, expression, *values, query.limit])
            hits = tuple(Hit(url, title, cut_snippets(marked)) for url, title, marked in rows.fetchall())
        total = len(hits) if len(hits) < query.limit else self._count(f"words WHERE {where}", expression, *values)
        return Results(hits, total)

    def _by_site(self, query: Query) -> Results:
        conditions, values = _site_conditions(query)
        pages = f"pages WHERE {' AND '.join(f'id {condition}' for condition in conditions)}"
        target, hits = _bounds(site_prefix(query.links_to or "")), []
        with self._file.reading() as connection:
            found = connection.execute(f"SELECT id, url, title FROM {pages} LIMIT ?", [*values, query.limit])
            for page, url, title in found.fetchall():
                anchors = connection.execute(_ANCHORS, [page, *target, MAX_SNIPPETS])
                hits.append(Hit(url, title, tuple(text for (text,) in anchors)))
        return Results(tuple(hits), self._count(pages, *values))

    def _count(self, rows: str, *values: str) -> int:
        with self._file.reading() as connection:
            return int(connection.execute(f"SELECT count(*) FROM {rows}", values).fetchall()[0][0])

    def _delete(self, query: str, *values: str) -> int:
        with self._file.writing() as connection:
            delete_pages(connection, ids := [page for (page,) in connection.execute(query, values)])
        return len(ids)


def _site_conditions(query: Query) -> tuple[list[str], list[str]]:
    wanted = [("IN", "places", query.site), ("IN", "links", query.links_to)]
    wanted += [("NOT IN", "places", site) for site in query.not_sites]
    conditions, values = [], list[str]()
    for operator, table, site in wanted:
        if site:
            conditions.append(f"{operator} (SELECT page FROM {table} WHERE site BETWEEN ? AND ?)")
            values += _bounds(site_prefix(site))
    return conditions, values


def _bounds(prefix: str) -> tuple[str, str]:
    """What starts with the prefix lies between these. Nothing does if it is empty."""
    return (prefix, prefix + "\U0010ffff") if prefix else ("1", "0")


def _render(query: Query) -> str:
    """FTS5 syntax in which only words and quotes remain, so that no input can act as an operator."""

    def quoted(phrases: tuple[str, ...]) -> list[str]:
        return [f'"{" ".join(WORD.findall(phrase))}"' for phrase in phrases]

    alternatives = quoted(query.any_of)
    wanted = " AND ".join(quoted(query.phrases) + ([f"({' OR '.join(alternatives)})"] if alternatives else []))
    return f"title : ({wanted})" if query.field == "title" else wanted
