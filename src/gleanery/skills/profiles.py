"""A thesaurus as the linker compares it: one vector for each concept, and the spelling of each label."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from gleanery.arrays import Array, Sparse, load_record, relation, save_record, scaled
from gleanery.parallel import chunks
from gleanery.progress import progress
from gleanery.skills.derived import derived_folder
from gleanery.skills.labels import label_languages
from gleanery.text.embeddings import Embedder, unit
from gleanery.text.language import Language, load_patterns
from gleanery.text.words import words
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.concept import in_language

FORMAT = 1
FRAGMENTS = 1 << 18  # fragments are hashed, so that no list of them has to be loaded
MAX_LABELS = 24  # of a concept, to embed
PREFERRED_WEIGHT, LABELS_WEIGHT, DEFINITION_WEIGHT = 1.0, 2.0, 0.5
SMALL_THESAURUS = 200  # below this size, the mean vector says more about the concepts than about the model


@dataclass(frozen=True)
class Profiles:
    iris: list[str]
    labels: list[str]
    vectors: Array  # without columns where there is no model
    centre: Array  # what all vectors had in common. Without it, the cosines of all models have a similar range
    spellings: Sparse  # fragments by labels
    rarity: Array  # of each fragment
    first_labels: Array  # where each concept's labels start in `spellings`


class Speller:
    """Texts as sets of word stems and of runs of four letters."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._of_word = lru_cache(maxsize=1 << 16)(self._fragments)

    def _fragments(self, word: str) -> list[int]:
        stem = f" {self._language.stem(word[:40])} "
        parts = {stem, *(stem[start : start + 4] for start in range(len(stem) - 3))}
        return [zlib.crc32(part.encode("utf-8")) % FRAGMENTS for part in parts if self._language.is_content(word)]

    def __call__(self, texts: Sequence[str]) -> Sparse:
        rows = [sorted({part for word in words(text) for part in self._of_word(word)}) for text in texts]
        return relation(rows, FRAGMENTS)


def weighted(fragments: Sparse, rarity: Array) -> Sparse:
    """Rows of length 1, in which rare fragments count more."""
    lengths = np.sqrt(fragments @ rarity**2)
    return scaled(fragments, 1 / (lengths + 1e-9), rarity)


def load_profiles(thesaurus: Thesaurus, language: Language, embedder: Embedder | None) -> Profiles:
    def build(draft: Path) -> None:
        save_record(_build(thesaurus, language, embedder), draft / "profiles")

    variant = ("skill profiles", language.code, embedder and embedder.folder.name)
    folder = derived_folder(thesaurus, variant, (FORMAT, load_patterns(language.code, "words")), build)
    return load_record(Profiles, folder / "profiles")


def _build(thesaurus: Thesaurus, language: Language, embedder: Embedder | None) -> Profiles:
    concepts, languages = list(thesaurus), label_languages(thesaurus, language.code)
    labels = [
        list(
            dict.fromkeys(
                [concept.label(language.code), *(text for lang in languages for text in concept.labels(lang))]
            )
        )
        for concept in concepts
    ]
    fragments = Speller(language)([text for texts in labels for text in texts])
    rarity = np.log((fragments.shape[0] + 2) / (1 + fragments.sum(axis=0))).astype(np.float32)
    vectors = np.zeros((len(concepts), 0), np.float32)
    if embedder:
        with progress(f"Embedding the {len(concepts):,} concepts of {thesaurus.name}, once", len(concepts)) as advance:
            parts = []
            for chunk in chunks(zip(concepts, labels, strict=True), 1000):
                parts.append(_embed(chunk, languages, embedder))
                advance(len(chunk))
        vectors = np.concatenate(parts)
    centre = vectors.sum(axis=0) / (len(vectors) + SMALL_THESAURUS)
    return Profiles(
        iris=[concept.iri for concept in concepts],
        labels=[texts[0] for texts in labels],
        vectors=unit(vectors - centre),
        centre=centre,
        spellings=weighted(fragments, rarity).T.tocsr(),
        rarity=rarity,
        first_labels=np.cumsum([0, *map(len, labels[:-1])]),
    )


def _embed(concepts: list[tuple[Concept, list[str]]], languages: list[str], embedder: Embedder) -> Array:
    labels = [texts[:MAX_LABELS] for _, texts in concepts]
    definitions = [
        next((text for lang in languages for text in in_language(concept.definitions, lang)), texts[0])
        for concept, texts in concepts
    ]
    distinct = list(dict.fromkeys([*(text for texts in labels for text in texts), *definitions]))
    vector = dict(zip(distinct, embedder.embed(distinct), strict=True))
    mixed = [
        PREFERRED_WEIGHT * vector[texts[0]]
        + LABELS_WEIGHT * unit(np.sum([vector[text] for text in texts], axis=0))
        + DEFINITION_WEIGHT * vector[definition]
        for texts, definition in zip(labels, definitions, strict=True)
    ]
    return unit(np.array(mixed))
