"""Meaning as a vector: the model's view of a text, fitted to one thesaurus, beside the lexicon's view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gleanery.arrays import Array, ridge
from gleanery.text.embeddings import Embedder, Floats, unit
from gleanery.text.language import Language
from gleanery.text.lexicon import Lexicon
from gleanery.text.phrases import Phrase

DIMENSIONS = 352
WHITENING = 0.12  # dampens the directions that all labels of a field share
LEXICON_WEIGHT = 0.7
ESTIMATE_WEIGHT = 0.7
FEW_LABELS = 300  # below this, a thesaurus says little about its own mean and axes


@dataclass(frozen=True)
class Projection:
    model_mean: Array
    axes: Array
    lexicon_mean: Array
    estimate: Array  # from the model's view to the lexicon's, for the words that the lexicon lacks

    @classmethod
    def fit(cls, embedded: Floats, looked_up: Floats, trust: Floats) -> "Projection":
        mean = embedded.sum(axis=0) / np.float32(len(embedded) + FEW_LABELS)
        centred = embedded - mean
        variances, axes = np.linalg.eigh(centred.T @ centred)
        if len(embedded) > 4 * DIMENSIONS:
            variances, axes = variances[-DIMENSIONS:], axes[:, -DIMENSIONS:]
            axes = axes / (variances.clip(0) + 0.01 * variances.sum() / DIMENSIONS) ** WHITENING
        known = trust == 1
        lexicon_mean = looked_up[known].sum(axis=0) / np.float32(known.sum() + FEW_LABELS / 10)
        estimate = ridge(unit(centred[known] @ axes), looked_up[known] - lexicon_mean, penalty=2)
        return cls(mean, np.ascontiguousarray(axes, np.float32), lexicon_mean, estimate)

    def apply(self, embedded: Floats, looked_up: Floats | None = None, trust: Floats | None = None) -> Floats:
        by_model = unit((embedded - self.model_mean) @ self.axes)
        by_lexicon = ESTIMATE_WEIGHT * by_model @ self.estimate
        if looked_up is not None and trust is not None:
            by_lexicon += trust[:, None] * (looked_up - self.lexicon_mean)
        return unit(np.hstack([by_model, LEXICON_WEIGHT * unit(by_lexicon)]))


def embed(embedder: Embedder | None, texts: Sequence[str]) -> Floats:
    """Without a model the vectors have no dimensions, and every similarity between them is 0."""
    return embedder.embed(texts) if embedder else np.zeros((len(texts), 0), np.float32)


class Encoder:
    def __init__(self, embedder: Embedder | None, language: Language, projection: Projection) -> None:
        self._embedder, self.lexicon, self._projection = embedder, Lexicon(language), projection

    def terms(self, texts: Sequence[str], phrases: Sequence[Phrase]) -> tuple[Floats, Floats]:
        """The vectors, and how well the lexicon knows each term."""
        looked_up, trust = self.lexicon.look_up(phrases)
        return self._projection.apply(embed(self._embedder, texts), looked_up, trust), trust

    def prose(self, texts: Sequence[str]) -> Floats:
        return self._projection.apply(embed(self._embedder, texts))
