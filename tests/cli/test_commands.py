import subprocess
import sys
from pathlib import Path

import pytest

PAGES = Path(__file__).parents[1] / "data" / "pages.jsonl"


def test_help_loads_nothing_heavy():
    code = "import sys, gleanery.cli; print(*{'numpy', 'scipy', 'rdflib', 'sqlite3', 'rich'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_map_as_text(run, town):
    done = run("map", "tobacco shops", "cafes", "-t", town)
    assert done.status == 0
    assert "Thesaurus town.ttl, language en, engine none" in done.err
    assert "“shops” is the head of the term" in done.out
    assert "cafes  is “cafés”" in done.out
    assert "shops › cafés" in done.out


def test_map_as_json_lines(run, town):
    done = run(
        "map", "-t", town, "-i", "-", "--format", "jsonl", "--limit", 2, stdin=b"oaks\r\n\r\ntobacco shops\noaks"
    )
    assert [row["term"] for row in done.rows] == ["oaks", "tobacco shops", "oaks"]
    row = done.rows[1]
    assert row.keys() >= {"same", "broader", "winners", "accepted"}
    assert row["broader"][0].keys() >= {"iri", "label", "relation", "confidence", "evidence", "path"}
    assert (len(row["broader"]), row["thesaurus"], row["lang"], row["engine"]) == (2, "town.ttl", "en", "none")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("My terms\nid;Term\n1;oaks\n2;\n3;cafés\n", []),
        ("oaks\ncafés\n", []),
        ("n,tag\n1,oaks\n2,cafés", ["--column", "Tag"]),
    ],
)
def test_terms_from_a_table(run, town, write, table, options):
    done = run("map", "-t", town, "-i", write("terms.csv", table.encode("cp1252")), "--format", "jsonl", *options)
    assert [row["term"] for row in done.rows] == ["oaks", "cafés"]


def test_one_failed_input_gives_status_1_and_the_other_rows(run, town):
    done = run("map", "x" * 2000, "oaks", "-t", town, "--format", "jsonl")
    assert (done.status, [bool(row["error"]) for row in done.rows]) == (1, [True, False])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--lang", "fr"], "it has: en, nl"),
        (["--thesaurus", "missing.ttl"], "neither a file nor the name"),
        (["--engine", "altavista"], "there is no engine"),
        (["--engine", "local"], "there is no index"),
        (["--input", "missing.txt"], "cannot read missing.txt"),
    ],
)
def test_bad_usage_gives_status_2_and_one_line(run, town, options, cause):
    done = run("map", "oaks", "-t", town, *options)
    assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)
    assert cause in done.err


@pytest.mark.parametrize("encoding", ["ascii", "cp437", "cp1252"])
def test_a_console_that_is_not_utf_8(run, town, encoding):
    text = run("map", "cafés", "дорожки", "-t", town, PYTHONIOENCODING=encoding)
    assert (text.status, "shops" in text.raw.decode(encoding)) == (0, True)
    data = run("map", "дорожки", "-t", town, "--format", "jsonl", PYTHONIOENCODING=encoding)
    assert data.rows[0]["term"] == "дорожки"


def test_a_term_cannot_steer_the_terminal(run, town):
    assert "\x1b" not in run("map", "\x1b[2J[bold]shops", "-t", town).out


def test_without_a_model_the_answer_says_so(run, town, home, tmp_path):
    bare = {"GLEANERY_MODEL": "", "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    done = run("map", "tobacco shops", "-t", town, "--format", "jsonl", **bare)
    (row,) = done.rows
    assert (done.status, row["broader"][0]["label"], row["model"]) == (0, "shops", None)
    assert "without an embedding model" in row["warnings"][0]
    assert "HF_HUB_OFFLINE" in done.err
    assert run("map", "tobacco shops", "-t", town, "--model", "some/model", **bare).status == 2


def test_thesaurus_commands(run, town, home):
    assert "Added mine: 23 concepts in en, nl" in run("thesaurus", "add", town, "--name", "mine").out
    assert [row["name"] for row in run("thesaurus", "list", "--format", "jsonl").rows] == ["skills", "mine"]
    shown = run("thesaurus", "show", "stores", "-t", "mine").out
    assert all(text in shown for text in ("Not for market stalls.", "shoe shops", "winkels (nl)"))
    assert "deprecated" in run("thesaurus", "show", "boutiques", "-t", "mine").out
    assert run("thesaurus", "remove", "mine").status == 0
    assert run("map", "oaks", "-t", "mine").status == 2


def test_index_search_and_explain(run, town, home, write):
    added = run("index", "add", PAGES, write("bad.jsonl", "{oops"))
    assert (added.status, "Pages added: 4, skipped with errors: 1" in added.out, "line 1" in added.err) == (
        1,
        True,
        True,
    )
    (found,) = run("search", "small bird", "--format", "jsonl").rows
    assert (found["total"], found["hits"][0]["title"]) == (1, "Quillet")
    assert "engine none" in run("map", "quillet", "-t", town).err  # having an index is not choosing it
    explained = run("map", "quillet", "-t", town, "--engine", "local", "--explain").out
    assert "“It shelters birds such as the quillet and the heron.” https://example.org/marsh" in explained
    assert "Best of three: birds" in explained


def test_settings_give_way_to_options(run, town, home, write):
    write("home/settings.toml", f"thesaurus = '{town}'\nengine = 'local'")
    assert "there is no index" in run("map", "oaks").err
    assert "Thesaurus town.ttl" in run("map", "oaks", "--engine", "none").err
    write("home/settings.toml", "thesarus = 'x'")
    assert "'thesarus' is no setting" in run("map", "oaks").err


@pytest.mark.parametrize(("typed", "offered"), [("pro", "profiles"), ("job --wor", "--workers"), ("index st", "stats")])
def test_shell_completion(run, typed, offered):
    words = {"COMP_WORDS": f"gleanery {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert run(_GLEANERY_COMPLETE="complete_bash", **words).out.split() == [offered]
