"""The spans of sentences that name a skill or a field of knowledge, as SkillSpan delimits them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gleanery.network import WEIGHTS, sigmoid
from gleanery.skills.decoding import JOINS_NEXT, JOINS_PREVIOUS, LAYERS, STARTS, best_spans
from gleanery.skills.spotting import KNOWLEDGE, Spot
from gleanery.skills.windows import Window, read_windows
from gleanery.text import models
from gleanery.text.embeddings import Embedder, Floats

BASES = {"en": models.ENGLISH[0], "multilingual": models.MULTILINGUAL[0]}
# F1 peaks near half its own value. A tagger is less sure in a language that it did not learn from.
THRESHOLDS = {"en": 0.35, "multilingual": 0.2}
_CORE = re.compile(r"(?:\. ?)?\w(?:.*[\w+#%])?", re.DOTALL)
_CLOSING = re.compile(r" ?\)")
_NEVER = -20.0


def weights_of(name: str) -> Path:
    return WEIGHTS / f"tagger-{name}.npz"


def tagger_for(model: str, lang: str) -> str | None:
    """The tagger that builds on a model, which may be a folder of that name, if it reads the language."""
    fitting = (name for name, base in BASES.items() if Path(base).name == Path(model).name)
    return next((name for name in fitting if name in (lang, "multilingual")), None)


@dataclass(slots=True)
class Tagged:
    spots: list[Spot] = field(default_factory=list)
    best_start: float = 0.0  # the highest probability that a span starts at one of the words


class Tagger:
    def __init__(self, name: str, model: str) -> None:
        self._threshold = THRESHOLDS[name]
        self._encoder = Embedder(model, models.prepare_changed(model, weights_of(name)))
        with np.load(weights_of(name)) as arrays:
            self._hidden, self._hidden_bias, self._output, self._output_bias = (
                np.ascontiguousarray(arrays[f"{layer}.{part}"].T, np.float32)
                for layer in ("hidden", "output")
                for part in ("weight", "bias")
            )

    def tag(self, sentences: Sequence[str]) -> list[Tagged]:
        by_sentence = read_windows(sentences, self._encoder.tokenize)
        windows = [(number, window) for number, some in enumerate(by_sentence) for window in some]
        pieces, places = [window.pieces for _, window in windows], [window.places for _, window in windows]
        found = [Tagged() for _ in sentences]
        for batch, projected in self._encoder.encode(pieces, self._project, places):
            for position, rows in zip(batch, projected, strict=True):
                number, window = windows[position]
                tagged, logits = found[number], self._logits(rows[window.firsts])
                tagged.best_start = max(tagged.best_start, float(sigmoid(logits[..., STARTS].max())))
                tagged.spots = sorted([*tagged.spots, *self._spans(sentences[number], window, logits)])
        return found

    def _project(self, states: Floats) -> Floats:
        rows: Floats = states.reshape(-1, states.shape[2]) @ self._hidden + self._hidden_bias
        return rows.reshape(*states.shape[:2], -1)

    def _logits(self, projected: Floats) -> Floats:
        """By word, layer and opinion."""
        ahead, own, back = np.split(projected, 3, axis=1)
        own[1:] += ahead[:-1]
        own[:-1] += back[1:]
        logits: Floats = np.maximum(own, 0) @ self._output + self._output_bias
        return logits.reshape(len(own), len(LAYERS), -1)

    def _spans(self, sentence: str, window: Window, logits: Floats) -> Iterator[Spot]:
        # The encoder sees no commas. A name does not go on after one, though a verb phrase may.
        for word in range(1, len(logits)):
            gap = sentence[window.words[word - 1][1] : window.words[word][0]]
            if gap.strip():
                layers = slice(0 if ";" in gap else LAYERS.index(KNOWLEDGE), None)
                logits[word, layers, JOINS_PREVIOUS] = logits[word - 1, layers, JOINS_NEXT] = _NEVER
        for number, layer in enumerate(LAYERS):
            for first, last, probability in best_spans(logits[:, number], self._threshold):
                if span := _tidied(sentence, window.words[first][0], window.words[last][1]):
                    yield Spot(*span, layer, probability)


def _tidied(sentence: str, start: int, end: int) -> tuple[int, int] | None:
    """Without loose marks and half brackets at its ends, which some training labels have. ".NET" keeps its dot."""
    text = sentence[start:end]
    if not (core := _CORE.search(text)):
        return None
    is_open = core[0].count("(") > core[0].count(")")
    closing = _CLOSING.match(sentence, start + core.end()) if is_open else None
    return start + core.start(), closing.end() if closing else start + core.end()
