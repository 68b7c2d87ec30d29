"""The embedded engine: the user's own pages in one SQLite file, searched with FTS5."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import orjson

from gleanery import settings
from gleanery.errors import GleaneryError, InputError, SkippedError
from gleanery.progress import log
from gleanery.search.engine import Abilities, Hit, Query, Results
from gleanery.search.index_file import IndexFile, unpack
from gleanery.search.indexing import Added, add_pages, delete_pages
from gleanery.search.snippets import MAX_SNIPPETS, cut_snippets
from gleanery.text.words import CLOSE, OPEN, UNSPACED, WORD, tidy
from gleanery.web.addresses import names_one_page, site_key, site_prefix
from gleanery.web.link_context import LinkContext, Mention
from gleanery.web.page import Page

TOP_SITES = 10
MAX_MENTIONS = 20_000
NEAR_FRONT = 12  # characters of a path, such as "en-us/home/"
_BY_WORDS = """
SELECT (SELECT url FROM pages WHERE id = words.rowid), title, highlight(words, 1, ?, ?)
FROM words WHERE {} AND rank MATCH 'bm25(10, 1)' ORDER BY rank LIMIT ?
"""
_MENTIONS = """
SELECT pages.url, title, lang, lead, links.url, contexts
FROM links JOIN places USING (page) JOIN pages ON id = page
WHERE links.site BETWEEN ? AND ? AND length(links.site) <= ? AND contexts IS NOT NULL LIMIT ?
"""
_ANCHORS = "SELECT DISTINCT text FROM links WHERE page = ? AND site BETWEEN ? AND ? AND text != '' LIMIT ?"


@dataclass(frozen=True)
class IndexStats:
    folder: str
    pages: int
    pages_with_html: int
    links: int
    bytes: int
    sites: dict[str, int]  # those with most pages


class LocalIndex:
    """The index in `folder`: by default the one in the settings, else one in the data folder."""

    name = "local"
    abilities = Abilities(
        phrases=True, alternatives=True, fields=("title",), links=True, hit_counts=True, unmetered=True, storable=True
    )

    def __init__(self, folder: str | PathLike[str] | None = None, *, create: bool = False) -> None:
        self.folder = Path(folder or settings.setting("index") or settings.home() / "index").expanduser()
        self._file = IndexFile(self.folder, create)

    def __len__(self) -> int:
        return self._count("places")

    def add(self, pages: Iterable[Page | GleaneryError], on_error: Callable[[Exception], None] = log.warning) -> Added:
        """Store pages, replacing those whose address is known. Each error, given or met, goes to `on_error`."""
        return add_pages(self._file, pages, on_error)

    def page(self, url: str) -> Page | None:
        with self._file.reading() as connection:
            rows = connection.execute("SELECT title, text, html FROM pages WHERE url = ?", [url]).fetchall()
        return next((Page(url, title, text, unpack(html)) for title, text, html in rows), None)

    def mentions(self, site: str) -> list[Mention]:
        """What pages say around their links to a site's front page, and to the addresses next to it."""
        key = site_key(site)
        with self._file.reading() as connection:
            rows = connection.execute(_MENTIONS, [*_bounds(key[:-1]), len(key) + NEAR_FRONT, MAX_MENTIONS]).fetchall()
        return [
            Mention(page, title, lang, lead, target, [LinkContext(*one) for one in orjson.loads(contexts)])
            for page, title, lang, lead, target, contexts in rows
        ]

    def remove(self, url: str, *, below: bool = False) -> int:
        """Delete a page, or all whose address goes on from this one, and return how many there were."""
        bounds = _bounds(url.rstrip("/") + "/") if below else (url, url)
        return self._delete("SELECT id FROM pages WHERE url BETWEEN ? AND ?", bounds)

    def remove_site(self, site: str) -> int:
        """Delete a domain with its subdomains, only its "www." host if that is named, or a path."""
        if names_one_page(site):
            raise InputError(f"{site} is a page and no site; give its whole address, without --site")
        prefix = site_key(site) if site.lower().split("://")[-1].startswith("www.") else site_prefix(site)
        return self._delete("SELECT page FROM places WHERE site BETWEEN ? AND ?", _bounds(prefix))

    def stats(self) -> IndexStats:
        with self._file.reading() as connection:
            query = "SELECT substr(site, 1, instr(site, './') - 1), count(*) FROM places WHERE site != '' GROUP BY 1"
            largest = Counter(dict(connection.execute(query))).most_common(TOP_SITES)
        return IndexStats(
            folder=str(self.folder),
            pages=len(self),
            pages_with_html=self._count("pages WHERE html IS NOT NULL"),
            links=self._count("links"),
            bytes=sum(path.stat().st_size for path in self.folder.glob(f"{self._file.path.name}*")),
            sites={".".join(reversed(site.split("."))): count for site, count in largest},
        )

    def search(self, query: Query) -> Results:
        if UNSPACED.search("".join(query.phrases + query.any_of)):
            raise SkippedError("it cannot find words in a script without spaces")
        expression = _render(query)
        conditions, values = _site_conditions(query)
        if not expression:
            return self._by_site(query, conditions, values) if query.links_to or query.site else Results((), 0)
        # The plus keeps SQLite from running the text search once for each page of the site.
        where = " AND ".join(["words MATCH ?", *(f"+rowid {condition}" for condition in conditions)])
        # The index has only the C of C++ and C#.
        marked = [word for phrase in query.phrases for word in WORD.findall(phrase.lower()) if word[-1] in "+#"]
        where, values = where + " AND instr(lower(title || ' ' || text), ?)" * len(marked), values + marked
        with self._file.reading() as connection:
            rows = connection.execute(_BY_WORDS.format(where), [OPEN, CLOSE, expression, *values, query.limit])
            hits = tuple(Hit(url, title, cut_snippets(marked)) for url, title, marked in rows.fetchall())
        total = len(hits) if len(hits) < query.limit else self._count(f"words WHERE {where}", expression, *values)
        return Results(hits, total)

    def _by_site(self, query: Query, conditions: list[str], values: list[str]) -> Results:
        """Without words to show, a page's snippets are the texts of its links to the site."""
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

    def _delete(self, query: str, values: tuple[str, str]) -> int:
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
        return [f'"{" ".join(found)}"' for phrase in phrases if (found := WORD.findall(tidy(phrase)))]

    alternatives = quoted(query.any_of)
    wanted = " AND ".join(quoted(query.phrases) + ([f"({' OR '.join(alternatives)})"] if alternatives else []))
    return f"title : ({wanted})" if wanted and query.field == "title" else wanted
