"""A write that fails halfway leaves what was there, says why, and works once there is room."""

import os
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from gleanery import LocalIndex, Mapper, Page, SearchError, SettingsError, Thesaurus, files, settings
from gleanery.cache import Cache
from gleanery.jobs import Offer
from gleanery.jobs.corrections import Corrections
from gleanery.mapping import Decision, Decisions

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
NOISE = "".join(f"{n * 2654435761 % 10**9:x} " for n in range(30_000))


@contextmanager
def room_for(size):
    """In each file."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def is_sound(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_an_output_file_keeps_its_old_content(capped, town, write):
    Thesaurus(town)
    output = write("out/terms.csv", "the last run")
    done = capped("map", "-t", town, "bridges", "-o", output, room=50)
    assert (done.status, done.errors) == (2, [f"error: {output}: File too large"])
    assert [path.read_bytes() for path in output.parent.iterdir()] == [b"the last run"]


def test_a_replaced_file_stays_private(write):
    (path := write("a.csv", "old")).chmod(0o600)
    files.write_whole(path, b"new")
    assert (path.stat().st_mode & 0o777, path.read_bytes()) == (0o600, b"new")


def test_a_thesaurus_gets_no_name_until_it_is_whole(capped, home, town):
    done = capped("thesaurus", "add", town, room=9000)
    assert (done.status, len(done.errors)) == (2, 1)
    assert f"cannot write to {home}" in done.errors[0]
    assert [path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"] == []
    assert len(Thesaurus.add(town)) == len(Thesaurus(town))


@pytest.mark.parametrize("size", [100, 3000, 9000, 30_000])
def test_half_a_training_is_not_kept(town, monkeypatch, tmp_path, size):
    expected = Mapper(town).map("herons")
    monkeypatch.setenv("GLEANERY_HOME", str(tmp_path))
    thesaurus = Thesaurus(town)
    with room_for(size), pytest.raises(SettingsError, match=r"cannot write to .*File too large"):
        Mapper(thesaurus).prepare()
    assert Mapper(town).map("herons") == expected


def test_damaged_vectors_name_their_folder(home, town):
    Mapper(town).prepare()
    os.truncate(next(home.rglob("vectors.npy")), 200)
    with pytest.raises(SettingsError, match="is damaged"):
        Mapper(town).map("herons")


def test_a_failed_import_of_decisions_changes_nothing(home, town, write):
    other = Decisions(write("fruit.csv", "label\napples\n"))
    other.add([Decision("kept", "none")])
    decisions, many = Decisions(town), [Decision(word, "none") for word in NOISE.split()[:2000]]
    with room_for(60_000), pytest.raises(SettingsError, match="the decisions in"):
        decisions.add(many)
    third = Decisions(write("trees.csv", "label\noaks\n"))
    third.add([Decision("elms", "none")])
    assert (list(decisions), [one.term for one in other]) == ([], ["kept"])
    assert (len(decisions.add(many)), [one.term for one in third]) == (2000, ["elms"])
    assert is_sound(home / "decisions.sqlite")


def test_a_failed_correction_leaves_the_last_one(home):
    corrections = Corrections()
    corrections.correct(name := corrections.add("<p>Baker", Offer("")), {"title": "Baker"})
    with room_for(60_000), pytest.raises(SettingsError, match="the corrections in"):
        corrections.correct(name, {"title": NOISE})
    assert corrections.get(name) == ("<p>Baker", {"title": "Baker"})


def test_the_index_keeps_a_page_that_could_not_be_replaced(tmp_path):
    index = LocalIndex(tmp_path, create=True)
    index.add([Page("http://a.example/", text="herons")])
    with room_for(150_000), pytest.raises(SearchError, match="the index in"):
        index.add([Page("http://a.example/", text=NOISE)])
    assert LocalIndex(tmp_path).page("http://a.example/").text == "herons"
    assert is_sound(tmp_path / "index.sqlite")


def test_the_cache_only_costs_time(home):
    (cache := Cache("pages")).put("old", "page", 60)
    with room_for(100_000):
        cache.put("new", NOISE, 60)
    assert (Cache("pages").get("old"), cache.get("new")) == ("page", None)


def test_the_settings_stay(home):
    settings.save({"contact": "me@example.org"})
    with room_for(30), pytest.raises(OSError, match=r"settings\.toml"):
        settings.save({"brave_key": "k" * 99})
    assert (settings.setting("contact"), settings.setting("brave_key")) == ("me@example.org", None)
