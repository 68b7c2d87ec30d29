"""How common a word is in a language, and for English how well two words go together."""

import math
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from gleanery.network import WEIGHTS
from gleanery.text.unpacked import Arrays, unpacked

NUMBER = 3.5  # the Zipf value of anything with a digit: word lists cannot say which number is right
MIN_COUNT = 5  # of a pair in the table
COUNT_BITS = 6
STEPS = 3  # of the stored count, for each factor of e
TOTAL = " "  # the entry with the number of all words
_LISTS = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}


def fingerprint(text: str) -> int:
    """An entry of the table is this, with the logarithm of the count in its lowest bits."""
    return zlib.crc32(text.encode()) >> COUNT_BITS << COUNT_BITS


class Frequencies:
    """A language that is unknown or None gives no word an advantage."""

    def __init__(self, lang: str | None, *, pairs: bool = True) -> None:
        name = _LISTS.get(lang, lang) if lang and lang != "none" else None
        self._words = unpacked("wordfreq", name, partial(_word_list, name)) if name else _word_arrays({})
        self.has_words = len(self._words["hashes"]) > 0
        path = WEIGHTS / f"word-pairs-{lang}.npy"
        self.has_pairs = pairs and self.has_words and path.is_file()
        self._table: NDArray[np.uint32] | None = np.load(path) if self.has_pairs else None
        self.zipf = lru_cache(maxsize=1 << 16)(self._zipf)
        self._total = self.counts([TOTAL])[0] or 1

    def _zipf(self, word: str) -> float:
        """The logarithm of its uses in a billion words."""
        if not word.isalpha() and any(map(str.isdigit, word)):
            return NUMBER * self.has_words
        hashes, wanted = self._words["hashes"], _hash(word.casefold())
        at = hashes.searchsorted(wanted)
        return math.log10(1 + 1e9 * self._words["shares"][at]) if at < len(hashes) and hashes[at] == wanted else 0.0

    def counts(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Of words or pairs, in edited prose."""
        if self._table is None:
            return np.zeros(len(texts))
        wanted = np.fromiter(map(fingerprint, texts), np.uint32, len(texts))
        steps = self._table.take(self._table.searchsorted(wanted), mode="clip") ^ wanted
        known = steps < 1 << COUNT_BITS
        return np.asarray(np.exp(steps * known / STEPS) * known)

    def affinity(self, firsts: Sequence[str], seconds: Sequence[str]) -> NDArray[np.float64]:
        """The logarithm of how much more often than by chance each pair occurs."""
        pairs = [f"{first} {second}" for first, second in zip(firsts, seconds, strict=True)]
        found, first, second = self.counts([*pairs, *firsts, *seconds]).reshape(3, -1)
        is_pair = first * second > 0
        return np.asarray(np.log((found * is_pair + MIN_COUNT / 2) / (first * second / self._total + MIN_COUNT / 2)))


frequencies = cache(Frequencies)


def _word_list(lang: str) -> Arrays:
    import wordfreq

    return _word_arrays(wordfreq.get_frequency_dict(lang) if lang in wordfreq.available_languages() else {})


def _word_arrays(shares: dict[str, float]) -> Arrays:
    hashes = np.fromiter(map(_hash, shares), np.int64)
    order = hashes.argsort()
    return {"hashes": hashes[order], "shares": np.fromiter(shares.values(), np.float64)[order]}


def _hash(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest(), signed=True)
