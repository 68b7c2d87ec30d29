"""What kind of thing a noun names, as a vector. The weights are trained on wordnets' definitions.

Sentence models know how words are used, but rarely that a heron is a wading bird.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from gleanery.network import WEIGHTS
from gleanery.text.embeddings import Floats
from gleanery.text.language import Language
from gleanery.text.phrases import MIN_PART, Phrase, endings

SCALE = 256  # the vectors are stored as whole numbers
HEAD_ONLY = 0.5  # the head word alone says less than the whole term


class Lexicon:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._rows, self._vectors = _load(language.code)

    def look_up(self, phrases: Sequence[Phrase]) -> tuple[Floats, Floats]:
        """The vector of each phrase's longest known ending, and how far to trust it: 1, a half or 0."""
        rows, trust = np.zeros(len(phrases), np.intp), np.zeros(len(phrases), np.float32)
        for number, phrase in enumerate(phrases if self._rows else ()):
            for key, share, at_word in endings(phrase, self._language):
                if key in self._rows and (at_word or len(key) > MIN_PART):
                    rows[number], trust[number] = self._rows[key], 1 if share == 1 else HEAD_ONLY
                    break
        return self._vectors[rows].astype(np.float32) / np.float32(SCALE), trust


@cache
def _load(lang: str) -> tuple[dict[str, int], np.typing.NDArray[np.int8]]:
    keys = WEIGHTS / f"lexicon-{lang}.keys"
    if not keys.is_file():
        return {}, np.zeros((1, 0), np.int8)
    lines = keys.read_text(encoding="utf-8").splitlines()
    return dict(zip(lines, range(len(lines)), strict=True)), np.load(keys.with_suffix(".npy"), mmap_mode="r")
