"""Debian's MediaWiki and searx, started on loopback. .ci/run installs them."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from gleanery import Fetcher, Query, Searcher, SearchError

PAGES = [json.loads(line) for line in (Path(__file__).parents[1] / "data/pages.jsonl").read_bytes().splitlines()]
ARTICLES = {page["title"]: page["text"] for page in PAGES} | {
    "Вода & C++": "Metals such as '''[[Zorbium ore|glimmerite]]'''<ref>A book</ref> rust. [https://owls.test/a Owls]",
    "Owl Trust": "The '''Owl Trust''' is a charity that rescues injured owls. It is old."
    "\n\n* [https://trust.test/ Official website]",
    "Old links": "[http://www.owls.test/b Owls] and [https://owls.test.example/ others]",
    **{f"Reed {number}": f"Reed number {number} sways." for number in range(12)},
}


@pytest.fixture(scope="module")
def wikipedia(tmp_path_factory, need, free_port, running):
    code = Path(os.environ.get("MEDIAWIKI_DIR", "/usr/share/mediawiki"))
    need(shutil.which("php") and (code / "api.php").is_file(), "PHP and MediaWiki (MEDIAWIKI_DIR)")
    folder, port = tmp_path_factory.mktemp("wiki"), free_port()
    config = {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}

    def maintain(script, *arguments, text=""):
        command = ["php", code / "maintenance" / f"{script}.php", *arguments]
        subprocess.run(command, input=text.encode(), env=os.environ | config, check=True, capture_output=True)

    places = ["--dbpath", folder / "db", "--confpath", folder, "--server", f"http://127.0.0.1:{port}"]
    maintain("install", "--dbtype=sqlite", *places, "--scriptpath", "", "--skins", "", "--pass=only-a-test-1", "W", "A")
    with (folder / "LocalSettings.php").open("a", encoding="utf-8") as settings:
        settings.write("\n$wgCacheDirectory = false;\n")
    for title, text in ARTICLES.items():
        maintain("edit", title, text=text)
    maintain("runJobs")
    with running(["php", "-S", f"127.0.0.1:{port}", "-t", code], port, folder, **config) as url:
        yield url


@pytest.fixture(scope="module")
def searx_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("searx")


@pytest.fixture(scope="module")
def searxng(searx_folder, need, free_port, running):
    need(shutil.which("searx-run") and shutil.which("dpkg"), "Debian's searx")
    folder, port = searx_folder, free_port()
    with closing(sqlite3.connect(folder / "pages.db")) as database, database:
        database.execute("CREATE VIRTUAL TABLE pages USING fts5 (url, title, body)")
        rows = [(f"https://example.org/{n}", *article) for n, article in enumerate(ARTICLES.items())]
        database.executemany("INSERT INTO pages VALUES (?, ?, ?)", rows)
    installed = subprocess.run(["dpkg", "-L", "searx"], capture_output=True, encoding="utf-8", check=True).stdout
    example = Path(re.search(r".*/settings\.yml", installed)[0]).read_text(encoding="utf-8")
    general = example.partition("\nengines")[0].replace("ultrasecretkey", "test").replace("8888", str(port))
    engine = {"name": "own", "engine": "sqlite", "shortcut": "o", "categories": "general", "database": "pages.db"}
    before_operators = "substr(:query, 1, instr(:query || ' -site:', ' -site:'))"
    engine["query_str"] = f"SELECT url, title, body AS content FROM pages WHERE pages MATCH {before_operators}"
    rest = {
        "engines": [engine | {"result_template": "default.html"}],  # none that would reach the internet
        "locales": {"en": "English"},
        "doi_resolvers": {"none": ""},
        "default_doi_resolver": "none",
    }
    lines = [general, *(f"{name}: {json.dumps(value)}" for name, value in rest.items())]
    (folder / "searx.yml").write_text("\n".join(lines), encoding="utf-8")
    with running(["searx-run"], port, folder, SEARX_SETTINGS_PATH=str(folder / "searx.yml")) as url:
        yield url


@pytest.fixture(params=["wikipedia", "searxng"])
def engine(request, monkeypatch, home):
    monkeypatch.setenv(f"GLEANERY_{request.param.upper()}_URL", request.getfixturevalue(request.param))
    return request.param


def test_map_quotes_a_pattern(run, town, engine):
    done = run("map", "quillet", "zorbium", "-t", town, "--engine", engine, "--format", "jsonl")
    assert done.status == 0, done.err
    for row, label, quote in zip(
        done.rows, ("birds", "metals"), ("birds such as the quillet", "Zorbium and other"), strict=True
    ):
        best = row["broader"][0]
        quotes = [entry for entry in best["evidence"] if entry["signal"] == "hyponym pattern"]
        assert best["label"] == label
        assert any(quote in entry["quote"] and entry["url"].startswith("http") for entry in quotes)
    again = run("map", "quillet", "zorbium", "-t", town, "--engine", engine, "--format", "jsonl")
    assert (again.rows, "Requests sent: 0" in again.err) == (done.rows, True)


def test_phrases_paging_and_nothing_found(engine):
    searcher = Searcher(engine)
    assert len(searcher.search(Query(("reed number",), limit=50)).hits) == 12
    assert len(searcher.search(Query(any_of=("small bird", "in the hills"))).hits) == 2
    for phrase in ("number reed", '!! :de "sways reed* -x'):
        results = searcher.search(Query((phrase,)))
        assert (results.hits, results.warnings) == ((), ())


def test_the_check_passes(run, engine):
    assert run("engines", "--check", engine, "--format", "jsonl").rows[0]["works"] is True


def test_a_wikis_snippets_links_and_addresses(wikipedia, home, monkeypatch):
    monkeypatch.setenv("GLEANERY_WIKIPEDIA_URL", f"{wikipedia}/index.php?title=Main_Page")
    searcher = Searcher("wikipedia")
    (hit,) = searcher.search(Query(("glimmerite",))).hits
    assert hit.snippets[0] == "Metals such as glimmerite rust."
    assert "Metals such as glimmerite" in Fetcher(allow_private=True).fetch(hit.url).document.text
    assert {hit.title for hit in searcher.search(Query(links_to="owls.test")).hits} == {"Вода & C++", "Old links"}
    assert [hit.title for hit in searcher.search(Query(links_to="owls.test/b")).hits] == ["Old links"]
    wiki, query = searcher.engines[0], Query(("reed",), limit=7)
    first = wiki.search(query)
    second = wiki.search(Query(("reed",), limit=7, cursor=first.more))
    assert (first.total, len({hit.url for hit in first.hits + second.hits}), second.more) == (12, 12, None)


def test_a_wrong_address_is_no_empty_result(wikipedia, home, monkeypatch):
    monkeypatch.setenv("GLEANERY_SEARXNG_URL", wikipedia)
    with pytest.raises(SearchError, match="GLEANERY_SEARXNG_URL"):
        Searcher("searxng").search(Query(("reed",)))


def test_a_site_is_summarised_through_searx_and_a_page_server(run, searxng, searx_folder, serve):
    entry = (
        '<nav><a href="/">Start</a></nav><li><a href="http://www.kettles.test">Kettles</a> - Shop for teapots and tea.'
    )
    server = serve({"/shops": entry})
    with closing(sqlite3.connect(searx_folder / "pages.db")) as database, database:
        database.execute("INSERT INTO pages VALUES (?, 'Shop directory', 'See kettles.test')", [f"{server.url}/shops"])
    done = run(
        "site",
        "kettles.test",
        "--engine",
        "searxng",
        "--allow-private",
        "--format",
        "jsonl",
        GLEANERY_SEARXNG_URL=searxng,
    )
    assert (done.rows[0]["summary"], done.rows[0]["warnings"]) == ("Shop for teapots and tea.", [])


def test_with_nothing_set_up_a_site_is_summarised_by_its_wiki_article(run, wikipedia, home):
    done = run("site", "trust.test", "--allow-private", GLEANERY_WIKIPEDIA_URL=wikipedia)
    assert "The Owl Trust is a charity that rescues injured owls." in done.out


def test_lyrics_from_the_query_to_the_consensus(run, searxng, searx_folder, serve):
    song = "The ferry leaves at break of day\nWith lanterns on the rail\n\nThe gulls are crying in the bay\nTo chase a sail"
    title = "The Tin Herons - Paper Sail Lyrics"
    texts = [song.replace("ferry", "fairy"), song.replace("gulls", "girls"), song.replace("rail", "trail")]
    texts.append("Here is a song of another kind\n" * 5)
    forms = ["<pre>{}</pre>", "<div>{}</div>", "<p>{}</p><p>Written by A. Heron</p>", "<p>{}</p>"]
    with closing(sqlite3.connect(searx_folder / "pages.db")) as database, database:
        for number, (text, form) in enumerate(zip(texts, forms, strict=True), 1):
            body = form.format(text.replace("\n", "<br>") if number > 1 else text)
            site = serve({"/song": f"<title>{title}</title>{body}"}, address=f"127.0.0.{number}")
            database.execute("INSERT INTO pages VALUES (?, ?, ?)", [f"{site.url}/song", title, text])
    arguments = ["--engine", "searxng", "--no-lrclib", "--allow-private", "--format", "jsonl"]
    [answer] = run("lyrics", "The Tin Herons", "Paper Sail (Live)", *arguments, GLEANERY_SEARXNG_URL=searxng).rows
    assert (answer["text"], len(answer["sources"]), len(answer["rejected"])) == (song, 3, 1)
    assert [dispute["text"] for dispute in answer["disputed"]] == ["ferry", "rail", "gulls"]
