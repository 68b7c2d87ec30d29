import math
import os
from pathlib import Path

import numpy as np
import py3langid
import pytest
import wordfreq

from gleanery.text.consensus.frequency import Frequencies
from gleanery.text.identifier import language_identifier
from gleanery.text.unpacked import unpacked


def test_data_is_unpacked_once(home):
    assert unpacked("numpy", "primes", lambda: {"small": np.array([2, 3])})["small"].tolist() == [2, 3]
    assert unpacked("numpy", "primes", pytest.fail)["small"].tolist() == [2, 3]


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda path: path.write_bytes(b""), lambda path: os.truncate(path, 130)]
)
def test_a_damaged_copy_is_not_used(home, damage):
    unpacked("numpy", "primes", lambda: {"small": np.array([2, 3])})
    damage(next(home.rglob("small.npy")))
    assert unpacked("numpy", "primes", lambda: {"small": np.array([2, 3])})["small"].tolist() == [2, 3]


def test_the_data_folder_need_not_be_writable(write, monkeypatch):
    monkeypatch.setenv("GLEANERY_HOME", str(write("file", "")))
    assert unpacked("numpy", "primes", lambda: {"small": np.array([2, 3])})["small"].tolist() == [2, 3]


def test_languages_are_ranked_as_by_the_library():
    for text in ("The ferry leaves at dawn", "Die Fähre legt früh ab", "Паром уходит на рассвете", ""):
        assert language_identifier().rank(text) == py3langid.rank(text)


def test_words_are_as_common_as_the_library_says():
    words, shares = Frequencies("en"), wordfreq.get_frequency_dict("en")
    for word in ("the", "ferry", "café", "zzxqzz", ""):
        assert words.zipf(word) == math.log10(1 + 1e9 * shares.get(word, 0))
    unknown = Frequencies("xx")
    assert (unknown.has_words, unknown.zipf("the")) == (False, 0)
