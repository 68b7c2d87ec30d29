"""Two processes do the same at the same moment, each round in an empty data folder."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gleanery import LocalIndex, Mapper, Thesaurus, store
from gleanery.cache import Cache
from gleanery.jobs.corrections import Corrections
from gleanery.mapping import Decisions
from gleanery.text import models

# Each runs a statement with its number in `me`, and answers with its `result` or its error.
WORKER = """
import json, logging, os, sys
from pathlib import Path
from gleanery import *
from gleanery import saving, settings
from gleanery.cache import Cache
from gleanery.jobs import Offer
from gleanery.jobs.corrections import Corrections
from gleanery.mapping import Decision, Decisions
from gleanery.text import models
for line in sys.stdin:
    me, os.environ["GLEANERY_HOME"], statement = json.loads(line)
    result = None
    try:
        exec(statement)
    except Exception as error:
        result = f"{type(error).__name__}: {error}"
    print(json.dumps(result), flush=True)
"""


@pytest.fixture(scope="module")
def workers():
    command = [sys.executable, "-c", WORKER]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as second,
    ):
        yield first, second


@pytest.fixture
def both(workers, tmp_path, monkeypatch):
    def rounds(statement, count):
        for number in range(count):
            monkeypatch.setenv("GLEANERY_HOME", home := str(tmp_path / str(number)))
            for me, worker in enumerate(workers):
                worker.stdin.write(json.dumps([me, home, statement]).encode() + b"\n")
                worker.stdin.flush()
            yield [json.loads(worker.stdout.readline()) for worker in workers]
            assert not list(tmp_path.rglob(".draft*"))

    return rounds


def test_first_use_of_a_thesaurus(both, town):
    expected = [one.iri for one in Mapper(town).map("herons").winners]
    for results in both(f"result = [one.iri for one in Mapper({str(town)!r}).map('herons').winners]", 3):
        assert results == [expected, expected]


def test_first_use_of_a_model(both, real_model):
    name, alone = real_model(models.ENGLISH[1])
    for results in both(f"result = str(models.prepare(({name!r},))[1])", 1):
        assert results[0] == results[1]
        assert (Path(results[0]) / "model.bin").read_bytes() == (alone / "model.bin").read_bytes()


def test_one_name_goes_to_one_thesaurus(both, write):
    paths = [str(write(f"{label}.csv", f"label\n{label}\n")) for label in ("apples", "pears")]
    for results in both(f"Thesaurus.add({paths}[me], 'fruit')", 8):
        winner = results.index(None)
        assert "the name 'fruit' stands for" in results[1 - winner]
        assert str(Thesaurus("fruit").source) == paths[winner]


def test_decisions(both, town):
    adding = f"for n in range(4): Decisions({str(town)!r}).add([Decision(f'term {{me}} {{n}}', 'none')])"
    for results in both(adding, 4):
        assert (results, len(list(Decisions(town)))) == ([None, None], 8)


def test_corrections(both):
    correcting = "Corrections().correct(Corrections().add(f'<p>{me}', Offer('')), {'title': str(me)})"
    for results in both(correcting, 6):
        assert (results, sorted(one.title for one in Corrections() if one.is_corrected)) == ([None, None], ["0", "1"])


def test_the_cache(both):
    for results in both("Cache('pages').put(me, 'page', 60)", 15):
        assert (results, [Cache("pages").get(me) for me in (0, 1)]) == ([None, None], ["page", "page"])


def test_adding_to_one_index(both):
    adding = (
        "LocalIndex(create=True).add(Page(f'http://a.example/{n}', text=f'herons {me}') for n in range(me, 20 + me))"
    )
    for results in both(adding, 40):
        assert (results, len(LocalIndex())) == ([None, None], 21)


def test_an_output_file_is_one_of_the_two(both, tmp_path):
    path = tmp_path / "out.csv"
    for results in both(f"saving.save(Path({str(path)!r}), bytes([me]) * 500_000)", 8):
        assert results == [None, None]
        assert path.read_bytes() in (b"\0" * 500_000, b"\1" * 500_000)


def test_a_running_process_outlives_its_edition(home, write, monkeypatch):
    monkeypatch.setattr(store, "IN_USE", -60)
    running = Mapper(write("t.csv", "label,broader\napples,fruit\npears,fruit\n"))
    Thesaurus(write("t.csv", "label\noaks\n"))
    assert "apples" in [one.label for one in running.map("green apples").winners]
    assert len(Thesaurus(write("t.csv", "label,broader\napples,fruit\npears,fruit\n"))) == 3
