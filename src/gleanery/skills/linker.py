"""The concepts that a phrase may mean, by meaning and by spelling, read in the light of its sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gleanery.arrays import Array, Sparse, largest, pick, row_sizes
from gleanery.parallel import chunks
from gleanery.skills.profiles import Profiles, Speller, load_profiles, weighted
from gleanery.text.embeddings import Embedder, unit
from gleanery.text.language import Language
from gleanery.text.phrases import without_qualifier
from gleanery.text.words import label_key
from gleanery.thesaurus import Thesaurus

# The share of spelling and the temperature are those that best find ESCO's concepts from hidden altLabels.
SPELLING_SHARE = 0.2
TEMPERATURE, TEMPERATURE_WITHOUT_MODEL = 0.04, 0.07
SENTENCE_SHARE = 0.3
LABEL_BONUS = 0.05
NO_CONCEPT = 0.5  # the likeness at which a concept is as probable as none
QUERIES_AT_ONCE = 64


class Query(NamedTuple):
    phrase: str
    sentence: str
    named: tuple[str, ...] = ()  # the IRIs of the labels that stand in the phrase


class Link(NamedTuple):
    iri: str
    label: str
    probability: float
    likeness: float


class Linker:
    def __init__(self, thesauri: Sequence[Thesaurus], lang: str, embedder: Embedder | None) -> None:
        language = Language(lang)
        self._embedder, self._speller = embedder, Speller(language)
        self._profiles = [load_profiles(thesaurus, language, embedder) for thesaurus in thesauri]
        self._iris = [iri for profiles in self._profiles for iri in profiles.iris]
        self._labels = [label for profiles in self._profiles for label in profiles.labels]
        self._columns = {iri: column for column, iri in reversed(list(enumerate(self._iris)))}
        self._repeats = list(self._repeated_columns()) if len(thesauri) > 1 else []

    def _repeated_columns(self) -> Iterator[int]:
        """A concept that an earlier thesaurus has too would take half of its probability."""
        earlier: set[str] = set()
        first = 0
        for profiles in self._profiles:
            keys = [label_key(without_qualifier(label)) for label in profiles.labels]
            yield from (column for column, key in enumerate(keys, first) if key in earlier)
            earlier.update(keys)
            first += len(keys)

    def link(self, queries: Sequence[Query], count: int) -> Iterator[list[Link]]:
        """The likeliest concepts for each query."""
        texts = list(dict.fromkeys(text for query in queries for text in (query.phrase, query.sentence)))
        rows = {text: row for row, text in enumerate(texts)}
        vectors = self._embedder.embed(texts) if self._embedder and texts else None
        fragments = self._speller(texts)
        for chunk in chunks(queries, QUERIES_AT_ONCE):
            pairs = np.array([[rows[query.phrase], rows[query.sentence]] for query in chunk]).T
            likeness = np.hstack([_likeness(profiles, pairs, vectors, fragments) for profiles in self._profiles])
            for row, query in enumerate(chunk):
                likeness[row, [self._columns[iri] for iri in query.named]] += LABEL_BONUS
            likeness[:, self._repeats] = -1
            yield from self._best(likeness, count)

    def _best(self, likeness: Array, count: int) -> Iterator[list[Link]]:
        odds = np.exp((likeness - NO_CONCEPT) / (TEMPERATURE if self._embedder else TEMPERATURE_WITHOUT_MODEL))
        columns = largest(likeness, count)
        probabilities = pick(odds, columns) / (1 + odds.sum(axis=1, keepdims=True))
        for row in zip(columns.tolist(), probabilities.tolist(), pick(likeness, columns).tolist(), strict=True):
            yield [
                Link(self._iris[column], self._labels[column], probability, alike)
                for column, probability, alike in zip(*row, strict=True)
                if alike > 0
            ]


def _best_of_labels(by_label: Sparse, first_labels: Array) -> Array:
    """Each concept is as alike as its best label. Most labels have nothing in common with a query."""
    count, owners = (
        len(first_labels),
        np.arange(len(first_labels)).repeat(np.diff(first_labels, append=by_label.shape[1])),
    )
    rows = np.arange(by_label.shape[0]).repeat(row_sizes(by_label))
    best = np.zeros(by_label.shape[0] * count, by_label.dtype)
    np.maximum.at(best, rows * count + owners[by_label.indices], by_label.data)
    return best.reshape(-1, count)


def _likeness(profiles: Profiles, pairs: Array, vectors: Array | None, fragments: Sparse) -> Array:
    """Queries by concepts. `pairs` has the rows of their phrases, and those of their sentences."""
    spelled = weighted(fragments[pairs[0]], profiles.rarity) @ profiles.spellings
    spelling = _best_of_labels(spelled, profiles.first_labels)
    if vectors is None:
        return spelling
    phrases, sentences = unit(vectors[pairs] - profiles.centre)
    meaning: Array = ((1 - SENTENCE_SHARE) * phrases + SENTENCE_SHARE * sentences) @ profiles.vectors.T
    return (1 - SPELLING_SHARE) * meaning + SPELLING_SHARE * spelling
