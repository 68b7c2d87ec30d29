import sqlite3
import zlib
from contextlib import closing

import pytest

from gleanery import LocalIndex, Page, Query, SearchError


def test_an_unusable_index_is_an_error_and_not_an_empty_result(tmp_path, write):
    with pytest.raises(SearchError, match="there is no index"):
        LocalIndex(tmp_path / "nothing")
    with pytest.raises(SearchError, match="cannot be used"):
        LocalIndex(write("bad/index.sqlite", "no database " * 100).parent)
    with closing(sqlite3.connect(LocalIndex(tmp_path / "new", create=True).folder / "index.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(SearchError, match="newer Gleanery"):
        LocalIndex(tmp_path / "new")


def test_an_index_of_format_1_opens_whole(tmp_path):
    page = Page("https://a.test/1", html='<title>Owls</title><a href="https://b.test">See</a>')
    with closing(sqlite3.connect(tmp_path / "index.sqlite")) as old, old:
        old.executescript("""
            CREATE TABLE pages (id INTEGER PRIMARY KEY, url TEXT UNIQUE, title TEXT, text TEXT, html BLOB);
            CREATE VIRTUAL TABLE words USING fts5 (
                title, text, content = pages, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2');
            INSERT INTO words (rowid, title, text) VALUES (1, 'Owls', 'mice');
            PRAGMA user_version = 1""")
        old.execute("INSERT INTO pages VALUES (1, ?, 'Owls', 'mice', ?)", [page.url, zlib.compress(page.html.encode())])
    index = LocalIndex(tmp_path)
    assert (len(index), index.page(page.url).html) == (1, page.html)
    assert [hit.url for hit in index.search(Query(("mice",), links_to="b.test")).hits] == [page.url]
