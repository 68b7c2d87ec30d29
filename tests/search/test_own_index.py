"""What every index must do. Each test runs against the local engine and a real OpenSearch."""

import json
import re
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import InputError, Page, Query, SearchError, SiteSummariser, read_pages
from gleanery.search import Searcher
from gleanery.search.registry import open_index
from gleanery.search.snippets import cut_snippets
from gleanery.text.words import CLOSE, OPEN

PAGES = Path(__file__).parents[1] / "data/pages.jsonl"
SMALL_BATCHES = "import gleanery.cli, gleanery.search.indexing as i; i.BATCH_PAGES = 50; gleanery.cli.main()"


@pytest.fixture(params=["local", "opensearch"])
def engine(request, home):
    """The name of an engine whose settings lead to an index that is not there yet."""
    if request.param == "opensearch":
        request.getfixturevalue("opensearch")
    return request.param


@pytest.fixture
def empty(engine):
    return open_index(engine, create=True)


@pytest.fixture
def index(empty):
    empty.add(read_pages(PAGES))
    return empty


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


@given(
    st.text(st.characters(max_codepoint=0xDFF), max_size=20)
    | st.sampled_from(['marsh" OR "copper', "title:marsh", "marsh*", "NEAR(a b)", "-"])
)
def test_a_query_is_never_syntax(index, text):
    assert "alloys" not in names(index.search(Query(("marsh", text))))


@given(st.text("ab .\nX", max_size=700), st.text("ab .\nX", max_size=700))
def test_a_snippet_is_a_piece_of_the_page_around_the_match(before, after):
    (snippet,) = cut_snippets(f"{before} {OPEN}heron{CLOSE} {after}")
    assert "heron" in snippet
    assert snippet in f"{before} heron {after}"


def test_a_known_address_is_replaced(empty):
    empty.add([Page("u", "Old", "first words"), Page("u", "New", "second words")])
    assert (len(empty), empty.search(Query(("first",))).total) == (1, 0)
    assert empty.search(Query(("words",))).hits[0].title == "New"


ARTICLE = "Barn owls hunt over open fields at night and find mice by ear alone. " * 5


def linking(url, *targets):
    links = "".join(f'<li><a href="{target}">See {number}</a>' for number, target in enumerate(targets))
    html = f"<html><title>Owls</title><nav><ul><li>Basket{links}</ul></nav><article><p>{ARTICLE}</article></html>"
    return Page(url, html=html)


def test_the_main_text_is_searched_and_the_html_and_links_are_kept(empty):
    first = linking("https://a.test/1", "https://www.code.test/ann/owl#readme", "/2", "mailto:x@a.test")
    empty.add([first, linking("https://b.test/2", "http://docs.code.test/", "https://code.test/ann/owlet")])
    assert (empty.search(Query(("basket",))).total, empty.search(Query(("mice",))).total) == (0, 2)
    assert (empty.page(first.url).html, empty.page(first.url).title, empty.page("x")) == (first.html, "Owls", None)
    (hit,) = empty.search(Query(links_to="code.test/ann/owl")).hits
    assert (hit.url, hit.snippets) == (first.url, ("See 0",))
    assert names(empty.search(Query(("mice",), links_to="code.test", not_sites=("a.test",)))) == ["2"]
    assert names(empty.search(Query(site="a.test"))) == ["1"]
    stats = empty.stats()
    assert (stats.pages, stats.links, stats.sites) == (2, 4, {"a.test": 1, "b.test": 1})


def test_replacing_and_removing_leave_nothing_behind(empty):
    old, new = (linking("https://a.test/1", f"https://{name}.test") for name in ("old", "new"))
    assert [astuple(empty.add(pages)) for pages in ([old], [old], [new], [old, new])] == [
        *((1, 0, 0, 0), (0, 0, 1, 0), (0, 1, 0, 0), (0, 2, 0, 0))
    ]
    assert [empty.search(Query(links_to=f"{name}.test")).total for name in ("old", "new")] == [0, 1]
    assert (empty.remove("https://a.test/"), empty.remove_site(""), empty.remove_site("a.test")) == (0, 0, 1)
    assert (len(empty), empty.stats().links, empty.search(Query(("mice",))).total) == (0, 0, 0)


def test_a_page_past_a_limit_costs_only_itself(empty):
    errors = []
    added = empty.add([Page("deep", html="<b>" * 6000), Page("u", text="x")], errors.append)
    assert (added.new, added.failed, str(errors[0]).startswith("deep: ")) == (1, 1, True)


def start_adding(engine, pages):
    command = [sys.executable, "-c", SMALL_BATCHES, "index", "add", pages, "--engine", engine]
    return subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")


def herons(numbers):
    return "\n".join(json.dumps({"url": f"u{n}", "text": f"owl{n} " + "heron " * 20}) for n in numbers)


def test_searches_work_while_it_is_written_and_a_rerun_finishes_after_a_kill(empty, engine, write, run):
    pages = write("pages.jsonl", herons(range(12_000)))
    with start_adding(engine, pages) as writer:
        while (
            empty.add([]) and empty.search(Query(("heron",), limit=0)).total < 200
        ):  # adding shows all that is written
            assert writer.poll() is None
        writer.kill()
    said = run("index", "add", pages, "--engine", engine).out
    assert 200 <= int(re.search(r"unchanged: ([\d,]+)", said)[1].replace(",", "")) < 12_000
    assert empty.search(Query(("heron",), limit=0)).total == len(empty) == 12_000


def test_two_processes_make_and_fill_one_index(engine, write):
    files = write("a.jsonl", herons(range(700))), write("b.jsonl", herons(range(500, 1200)))
    writers = [start_adding(engine, pages) for pages in files]
    said = [writer.communicate()[0] for writer in writers]
    assert [writer.returncode for writer in writers] == [0, 0]
    assert sum(int(re.search(r"added: (\d+)", line)[1]) for line in said) == 1200
    index = open_index(engine)
    assert index.search(Query(("heron",), limit=0)).total == len(index) == 1200


def test_removing_a_site_takes_no_more_than_was_named(empty):
    empty.add(Page(f"https://{host}.example.org/", text="x") for host in ("www", "docs"))
    with pytest.raises(InputError, match="a page and no site"):
        empty.remove_site("example.org/index.html")
    assert (empty.remove_site("www.example.org"), len(empty)) == (1, 1)


def test_old_markup_marks_and_scripts(empty):
    unclosed = "<html>" + "".join(f"<font size={n}><p>Line number{n} of cafés and vitamin C." for n in range(400))
    empty.add([Page("old", html=unclosed), Page("code", text="Written in C++.")])
    assert [names(empty.search(Query((phrase,)))) for phrase in ("number399", "cafe\u0301s", "C++", "C#")] == [
        ["old"],
        ["old"],
        ["code"],
        [],
    ]
    with pytest.raises(SearchError, match="without spaces"):
        empty.search(Query(("碳税",)))


def test_the_title_field(index):
    (hit,) = index.search(Query(("quillet",), field="title")).hits
    assert (hit.title, hit.snippets) == ("Quillet", ("The quillet is a small bird of northern marshes.",))
    assert index.search(Query(any_of=("heron", "sparrows"), field="title")).total == 0


def test_a_phrase_does_not_run_on_from_the_title(empty):
    empty.add([Page("u", "Barn owls", "Hunting starts at dusk. It ends at dawn.")])
    assert [empty.search(Query((phrase,))).total for phrase in ("owls hunting", "owls barn", "dawn barn")] == [0, 0, 0]
    assert empty.search(Query(("barn owl",))).hits[0].snippets == ("Hunting starts at dusk.",)


def test_words_are_the_same_in_both_engines(empty):
    empty.add([Page("u", text="O'Neill's non\u00a0stop snake_case e\u0301cole, ВОДА 3.14 " + "x" * 40_000)])
    phrases = ("o neill", "non-stop", "snake case", "ecole", "вода", "3,14")
    assert [empty.search(Query((phrase,))).total for phrase in phrases] == [1] * 6


def test_snippets_prefer_sentences_with_several_of_the_phrases(empty):
    text = "A barn owl flew. A barn owl sat. Owls are no barn. A barn owl ate. A barn owl met a fox."
    empty.add([Page("u", text=text), Page("long", text="Rain fell all day. " * 70_000 + "Then a stoat came.")])
    (hit,) = empty.search(Query(("barn owl", "fox"))).hits
    assert hit.snippets == ("A barn owl flew.", "A barn owl sat.", "A barn owl met a fox.")
    assert empty.search(Query(("stoat",))).hits[0].snippets == ("Then a stoat came.",)


def test_matches_at_the_ends_of_a_text(empty):
    empty.add([Page("u", text="Coal tar is made of coal tar. It is black. All is coal tar")])
    sentences = ("Coal tar is made of coal tar.", "All is coal tar")
    assert [empty.search(Query((phrase,))).hits[0].snippets for phrase in ("coal", "coal tar")] == [sentences] * 2


def test_sites_are_domains_and_paths(empty):
    hosts = {"1": "a.test", "2": "docs.a.test/guide", "3": "a.test/guides", "4": "aa.test"}
    empty.add(Page(f"https://{place}/{name}", text="owl") for name, place in hosts.items())

    def found(**restriction):
        return "".join(sorted(names(empty.search(Query(("owl",), **restriction)))))

    assert (found(site="a.test"), found(site="docs.a.test/guide"), found(site="a.test/guide")) == ("123", "2", "")
    assert (found(not_sites=("docs.a.test", "aa.test")), found(site="a.test", not_sites=("a.test/guides",))) == (
        "13",
        "12",
    )
    assert (found(site="*"), found(site="/"), found(not_sites=("/",)), found(links_to="/")) == ("", "", "1234", "")
    assert (empty.remove("https://a.test", below=True), found()) == (2, "24")
    assert (empty.remove("https://aa.test/4"), empty.remove("https://aa.test/4"), found()) == (1, 0, "2")


def listing(url, *targets):
    entries = "".join(f'<li><a href="{target}">Kettles</a> - Shop for teapots and tea.' for target in targets)
    return Page(url, html=f'<html lang="en"><title>Shops</title><ul>{entries}</ul>')


def test_mentions_are_those_near_the_front_page(empty):
    near = ["https://code.test/c++(1)/tea", "https://code.test/c++(1)/tea.git", "https://code.test/c++(1)/tea/en"]
    far = ["https://code.test/c++(1)/tea/a/page/far/below", "https://code.test/c--(1)/tea", "https://code.test/"]
    empty.add([listing("https://a.test/", *near, *far), listing("https://b.test/", *far)])
    found = sorted(empty.mentions("code.test/c++(1)/tea"), key=lambda mention: mention.target)
    assert [mention.target for mention in found] == near
    assert astuple(found[0])[:3] == ("https://a.test/", "Shops", "en")
    assert found[0].contexts[0][1:3] == ("Kettles", " - Shop for teapots and tea.")
    assert empty.mentions("") == empty.mentions("code.test/" + "é" * 990) == []


def test_very_long_links_are_kept(empty):
    target = "https://b.test/" + "é" * 20_000
    assert empty.add([listing("https://a.test/", target)]).new == 1
    assert empty.search(Query(links_to="b.test")).hits[0].snippets == ("Kettles",)


def test_pages_before_a_broken_source_and_beside_bad_characters_are_kept(empty):
    def pages():
        yield from (Page("bad", text="\ud800"), Page("good", text="owl"))
        raise OSError("the disk is gone")

    errors = []
    with pytest.raises(OSError, match="gone"):
        empty.add(pages(), errors.append)
    assert (empty.page("good").text, list(map(str, errors))) == ("owl", ["bad: it has characters that are not Unicode"])


def test_a_missing_index_is_an_error(engine, run):
    for command in (["search", "owl"], ["index", "stats"], ["index", "remove", "u"]):
        done = run(*command, "--engine", engine)
        assert (done.status, "there is no index" in done.err, done.out) == (2, True, "")


def test_the_commands(engine, run, write, town):
    shops = write("shops.html", listing("", "https://kettles.test").html)
    assert "Pages added: 5." in run("index", "add", PAGES, shops, "--engine", engine).out
    (stats,) = run("index", "stats", "--format", "jsonl", GLEANERY_ENGINE=f"wikipedia,{engine}").rows
    assert stats.items() >= {"pages": 5, "pages_with_html": 1, "links": 1, "sites": {"example.org": 4}}.items()
    assert stats["bytes"] > 0
    (term,) = run("map", "quillet", "-t", town, "--engine", engine, "--format", "jsonl").rows
    assert any("birds such as the quillet" in (one["quote"] or "") for one in term["broader"][0]["evidence"])
    (site,) = run("site", "kettles.test", "--engine", engine, "--format", "jsonl").rows
    assert (site["summary"], site["warnings"]) == ("Shop for teapots and tea.", [])
    assert "Pages removed: 5." in run("index", "remove", shops, "--site", "example.org", "--engine", engine).out


def test_an_empty_index_is_not_taken_for_no_engine(empty):
    assert SiteSummariser(empty).searcher.engines == [empty]


def test_a_searcher_gives_stored_pages_and_counts(index, engine):
    searcher = Searcher(engine)
    assert searcher.stored_page("https://example.org/none", "https://example.org/marsh").title == "The marsh"
    assert (searcher.stored_page("x"), searcher.count(Query(("quillet",)))) == (None, 3)
