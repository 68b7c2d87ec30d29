import gzip
import json
import pickle
import subprocess
import zlib
from contextlib import suppress

import psutil
import pytest

from gleanery import Advert, Batch, Decision, JobExtractor, Mapper, ProfileExtractor, SettingsError
from gleanery.batch.work import unpack
from gleanery.mapping import mapper
from gleanery.parallel import chunks

JSONL = ("--format", "jsonl")


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_workers_give_the_rows_of_one_process(run, pages, trouble, home):
    folder = pages(60)
    alone = run("profiles", folder, "--workers", 0, *JSONL)
    shared = run("profiles", folder, "--workers", 2, *JSONL, **trouble.variables)
    assert (shared.status, shared.raw) == (0, alone.raw)
    assert [row["profiles"][0]["name"] for row in shared.rows] == [f"Firm {n} Ltd" for n in range(60)]
    assert shared.rows[7]["source"] == (folder / "007.html").as_uri()
    assert len({process for process, _ in trouble.parsed()}) == 2
    assert not list((home / "batches").iterdir())


@pytest.mark.parametrize(("word", "cause"), [("CRASH", "crashed"), ("HANG", "more than 3 s"), ("FAULT", "IndexError")])
def test_a_bad_page_costs_that_page(run, pages, trouble, word, cause):
    folder = pages(5, {2: word})
    done = run("profiles", folder, "--time-limit", 3, *JSONL, **trouble.variables)
    assert done.status == 1 and cause in done.rows[2]["error"] and "002.html" in done.err
    (folder / "002.html").unlink()
    assert done.rows[:2] + done.rows[3:] == run("profiles", folder, *JSONL).rows


def test_a_crash_costs_one_advert_and_keeps_its_columns(run, write, trouble):
    advert = "Data Engineer\nYour profile\n- Solid SQL\n- Python\nWe offer\n- Hybrid working\nApply now"
    rows = [
        {"id": name, "team": "data", "text": advert + word}
        for name, word in zip("abc", ("", " CRASH", ""), strict=True)
    ]
    done = run("job", write("ads.jsonl", "\n".join(map(json.dumps, rows))), "--no-propose", *JSONL, **trouble.variables)
    assert [(row["id"], row["columns"]["team"], bool(row["error"]), row["repost_of"]) for row in done.rows] == [
        ("a", "data", False, None), ("b", "data", True, None), ("c", "data", False, "a"),
    ]  # fmt: skip


@pytest.mark.parametrize("options", [(), ("--no-resume",), ("--region", "GB")])
def test_a_killed_run_resumes_unless_it_differs(run, pages, trouble, home, tmp_path, options):
    folder, output = pages(60, {50: "WAIT"}), tmp_path / "out.csv"
    killed = trouble.start("gleanery", "profiles", folder, "-o", output, stdout=subprocess.DEVNULL)
    worker = trouble.waiting_worker()
    trouble.until(lambda: len(list(home.glob("batches/*/[!.]*"))) == 2)
    killed.kill()
    trouble.until(lambda: has_ended(worker))
    trouble.open_gate()
    assert not output.exists() and trouble.parsed()
    (folder / "030.html").write_text("<p>Closed.</p><!-- Firm 30 -->", encoding="utf-8")

    done = run("profiles", folder, "-o", output, *options, *JSONL, **trouble.variables)
    assert sorted(number for _, number in trouble.parsed()) == list(range(0 if options else 24, 60))
    assert ("Resuming" in done.err) == (not options)
    assert done.raw == run("profiles", folder, "--workers", 0, *options, *JSONL).raw
    assert len(output.read_text(encoding="utf-8").splitlines()) == 1 + 2 * 59


def test_a_damaged_journal_is_worked_again(pages, home):
    folder, extractor = pages(50), ProfileExtractor()
    with pytest.raises(KeyboardInterrupt), Batch(workers=0) as batch:
        rows = list(extractor.extract_many([folder], batch=batch))
        raise KeyboardInterrupt
    first, second, _ = home.glob("batches/*/*")
    first.write_bytes(first.read_bytes()[:50])
    second.write_bytes(zlib.compress(pickle.dumps([print])))
    with Batch(workers=0) as batch:
        assert list(extractor.extract_many([folder], batch=batch)) == rows
    with pytest.raises(pickle.UnpicklingError):
        unpack(zlib.compress(pickle.dumps([JobExtractor])))


def test_a_folder_that_cannot_be_written_costs_only_the_resuming(pages, write, home):
    write("home/batches", "a file in the way")
    with Batch(workers=0) as batch:
        assert len(list(ProfileExtractor().extract_many([pages(50)], batch=batch))) == 50


def test_web_archives(run, write, pages):
    def record(number, path):
        body = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + path.read_bytes()
        head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://guild.test/{number}\r\nContent-Type: application/http\r\nContent-Length: {len(body)}\r\n\r\n"
        return gzip.compress(head.encode() + body + b"\r\n\r\n")

    archive = write("crawl.warc.gz", b"".join(record(*one) for one in enumerate(sorted(pages(3).iterdir()))))
    addresses = [f"https://guild.test/{number}" for number in range(3)]
    assert [row["source"] for row in run("profiles", archive, *JSONL).rows] == addresses
    assert [row["id"] for row in run("job", archive, "--no-propose", *JSONL).rows] == addresses


def test_reposts_are_found_across_chunks():
    texts = [f"Engineer {n}\nYour profile\n- Solid SQL\n- Python\nWe offer\n- Cake\nApply now" for n in range(105)]
    adverts = [Advert.of_text(text, str(number)) for number, text in enumerate([*texts, texts[3]])]
    extractor = JobExtractor(propose=False)
    with Batch(workers=2) as batch:
        offers = list(extractor.extract_many(adverts, batch=batch))
    assert offers[-1].repost_of == "3" and offers == list(extractor.extract_many(adverts))


def test_heavy_items_make_shorter_chunks():
    assert list(chunks([0.1, 0.1, 0.1, 0.7, 0.4, 0.1], 3, float)) == [[0.1, 0.1, 0.1], [0.7, 0.4], [0.1]]


@pytest.mark.parametrize("options", [{"workers": -1}, {"workers": 2, "scheduler": "x"}, {"time_limit": 0}])
def test_bad_options(options):
    with pytest.raises(SettingsError):
        Batch(**options)


def test_a_folder_of_lists(run, write, town):
    write("lists/a.txt", "oaks\n")
    write("lists/b.xlsx", b"PK\x03\x04 cut off")
    write("lists/photo.png", b"\x89PNG")
    folder = write("lists/more/c.csv", "nr;term\n1;shops\n").parents[1]
    done = run("map", "-t", town, "-i", folder, *JSONL)
    assert ([row["term"] for row in done.rows], done.status) == (["oaks", "shops"], 1)
    assert "b.xlsx" in done.err and "photo" not in done.err


def test_terms_resume_until_a_decision_changes_them(town, home, monkeypatch):
    monkeypatch.setattr(mapper, "TERMS_PER_TASK", 1)
    terms, mapping = [f"{n} tobacco shops" for n in range(70)], Mapper(town)

    def interrupted():
        with pytest.raises(KeyboardInterrupt), Batch() as batch:
            answers = list(mapping.map_many(terms, explain=True, batch=batch))
            raise KeyboardInterrupt
        return answers

    first = interrupted()
    stamps = {path: path.stat().st_mtime_ns for path in home.glob("batches/*/*")}
    assert interrupted() == first == list(mapping.map_many(terms, explain=True))
    assert stamps and stamps == {path: path.stat().st_mtime_ns for path in home.glob("batches/*/*")}
    mapping.decisions.add([Decision(terms[0], "none", "")])
    assert interrupted()[0].status == "reviewed"


def test_the_web_is_asked_from_one_process(run, town):
    done = run("map", "oaks", "-t", town, "--engine", "wikipedia", "--offline", "--workers", 2)
    assert done.status == 2 and "runs in one process" in done.err
