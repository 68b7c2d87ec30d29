import gzip
import json
import lzma
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import InputError, LocalIndex, Page, Query, SearchError, read_pages
from gleanery.search.snippets import CLOSE, OPEN, cut_snippets


def names(results):
    return [hit.url.rpartition("/")[2] for hit in results.hits]


def test_phrases_keep_their_order_and_ignore_inflection(index):
    assert names(index.search(Query(("northern marsh",)))) == ["quillet"]
    assert index.search(Query(("marsh northern",))).total == 0
    assert names(index.search(Query(("marsh", "northern")))) == ["quillet"]
    assert set(names(index.search(Query(any_of=("such as", "and other"))))) == {"marsh", "alloys"}


def test_counts_all_pages_and_ranks_the_title_first(index):
    results = index.search(Query(("quillet",), limit=1))
    assert (results.total, names(results)) == (3, ["quillet"])


def test_snippets_are_whole_sentences(index):
    (hit,) = index.search(Query(("heron",))).hits
    assert hit.snippets == ("It shelters birds such as the quillet and the heron.",)


@given(st.text(max_size=20) | st.sampled_from(['marsh" OR "copper', "title:marsh", "marsh*", "NEAR(a b)", "-"]))
def test_a_query_is_never_syntax(index, text):
    assert "alloys" not in names(index.search(Query(("marsh", text))))


@given(st.text("ab .\nX", max_size=700), st.text("ab .\nX", max_size=700))
def test_a_snippet_is_a_piece_of_the_page_around_the_match(before, after):
    (snippet,) = cut_snippets(f"{before} {OPEN}heron{CLOSE} {after}")
    assert "heron" in snippet
    assert snippet in f"{before} heron {after}"


def test_a_known_address_is_replaced(tmp_path):
    index = LocalIndex(tmp_path, create=True)
    index.add([Page("u", "Old", "first words"), Page("u", "New", "second words")])
    assert (len(index), index.search(Query(("first",))).total) == (1, 0)
    assert index.search(Query(("words",))).hits[0].title == "New"


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".xz", lzma.compress)])
def test_bad_lines_cost_only_themselves(write, suffix, pack):
    html = "<html><head><title>Owls</title><script>var x</script></head><body><p>Owls hunt.</p></body></html>"
    lines = [
        '\ufeff{"url": "a", "text": "one", "other": 1}',
        "{broken",
        "",
        "[]",
        json.dumps({"url": "b", "html": html}),
    ]
    first, broken, wrong, last = read_pages(write(f"p.jsonl{suffix}", pack("\r\n".join(lines).encode("utf-8"))))
    assert (first, last) == (Page("a", "", "one"), Page("b", "Owls", "Owls hunt.", html))
    assert isinstance(broken, InputError)
    assert ("line 2" in str(broken), "line 4" in str(wrong)) == (True, True)


def test_an_unusable_index_is_an_error_and_not_an_empty_result(tmp_path, write):
    with pytest.raises(SearchError, match="there is no index"):
        LocalIndex(tmp_path / "nothing")
    with pytest.raises(SearchError, match="cannot be used"):
        LocalIndex(write("bad/index.sqlite", "no database " * 100).parent)
    with closing(sqlite3.connect(LocalIndex(tmp_path / "new", create=True).folder / "index.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(SearchError, match="newer Gleanery"):
        LocalIndex(tmp_path / "new")
