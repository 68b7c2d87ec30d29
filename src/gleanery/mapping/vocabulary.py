"""One language of a thesaurus as mapping needs it: labels, their vectors, and links as matrices."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from gleanery.arrays import Array, Sparse, relation, row_sizes
from gleanery.mapping.encoder import Projection, embed
from gleanery.mapping.spelling import fragments
from gleanery.progress import progress
from gleanery.text.embeddings import Embedder, Floats
from gleanery.text.language import Language
from gleanery.text.lexicon import Lexicon
from gleanery.text.phrases import CompoundSplitter, Phrase, parse_phrase
from gleanery.thesaurus.concept import Concept, in_language

NOTE_WORDS = 20
NOTE_WEIGHT = 0.7


@dataclass(frozen=True)
class Vocabulary:
    """Concepts and labels are numbered. A concept's labels follow each other, the preferred one first."""

    iris: list[str]
    texts: list[str]
    labels: Sparse  # concept to label
    parents: Sparse  # concept to concept, in the publisher's order
    related: Sparse
    vectors: Array  # of each label
    lexicon_start: int  # the dimensions from here on are the lexicon's view
    background: Array  # of each concept's definition and English label
    letters: list[str]  # of each label, without case, accents and spaces
    keys: list[str]  # of each concept's preferred label
    fragment_numbers: dict[str, int]
    fragments: Sparse  # label to fragment
    stems: dict[str, int]
    by_key: dict[str, list[int]]
    by_initials: dict[str, list[int]]

    @cached_property
    def preferred(self) -> Array:
        return np.asarray(self.labels.indptr[:-1])

    @cached_property
    def owner(self) -> Array:
        return np.repeat(np.arange(len(self.iris)), row_sizes(self.labels))

    @cached_property
    def letter_counts(self) -> Array:
        return np.fromiter(map(len, self.letters), np.int32)

    @cached_property
    def names(self) -> list[str]:
        return [self.texts[label] for label in self.preferred.tolist()]

    @cached_property
    def parent_lists(self) -> list[list[int]]:
        parents = self.parents.indices.tolist()
        return [parents[start:end] for start, end in pairwise(self.parents.indptr.tolist())]

    def path(self, concept: int) -> list[int]:
        """From the top of the hierarchy down to the concept, along first parents."""
        path = [concept]
        while above := self.parent_lists[path[-1]]:
            path.append(above[0])
        return path[::-1]


def build_vocabulary(
    concepts: Sequence[Concept], former_labels: Iterable[tuple[int, str]], language: Language, embedder: Embedder | None
) -> tuple[Vocabulary, Projection]:
    lang = language.code
    by_concept = [[concept.label(lang), *concept.labels(lang)] for concept in concepts]
    for number, text in former_labels:
        by_concept[number].append(text)
    by_concept = [list(dict.fromkeys(labels)) for labels in by_concept]
    texts = [text for labels in by_concept for text in labels]
    phrases = [parse_phrase(text, language) for text in texts]
    vectors, background, projection = _vectors(concepts, texts, phrases, language, embedder)

    stems = dict.fromkeys((stem for phrase in phrases for stem in phrase.stems), 1)
    splitter = CompoundSplitter(language, stems)
    numbers: dict[str, int] = {}
    fragment_rows = [number_fragments(phrase, language, splitter, numbers) for phrase in phrases]
    position = {concept.iri: number for number, concept in enumerate(concepts)}
    ends = np.cumsum([len(labels) for labels in by_concept]).tolist()

    def links(rows: Iterable[list[str]]) -> Sparse:
        return relation([[position[iri] for iri in iris if iri in position] for iris in rows], len(concepts))

    vocabulary = Vocabulary(
        iris=list(position),
        texts=texts,
        labels=labels_in_order(list(map(len, by_concept))),
        parents=links(concept.broader for concept in concepts),
        related=links(concept.related for concept in concepts),
        vectors=vectors,
        lexicon_start=projection.axes.shape[1],
        background=background,
        letters=[phrase.letters for phrase in phrases],
        keys=[phrases[start].key for start in [0, *ends[:-1]]],
        fragment_numbers=numbers,
        fragments=relation(fragment_rows, len(numbers)),
        stems=stems,
        by_key=_invert([phrase.key] for phrase in phrases),
        by_initials=_invert(phrase.initials for phrase in phrases),
    )
    return vocabulary, projection


def number_fragments(
    phrase: Phrase, language: Language, splitter: CompoundSplitter, numbers: dict[str, int]
) -> list[int]:
    """New fragments are added to `numbers`."""
    views = fragments(phrase, language, splitter)
    return [numbers.setdefault(part, len(numbers)) for view in views for part in sorted(view)]


def labels_in_order(counts: list[int]) -> Sparse:
    return relation([range(start, end) for start, end in pairwise([0, *accumulate(counts)])], sum(counts))


def _invert(rows: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    inverted = defaultdict(list)
    for number, keys in enumerate(rows):
        for key in keys:
            inverted[key].append(number)
    return dict(inverted)


def _vectors(
    concepts: Sequence[Concept], texts: list[str], phrases: list[Phrase], language: Language, embedder: Embedder | None
) -> tuple[Floats, Floats, Projection]:
    extras: list[tuple[int, float, str]] = []
    for number, concept in enumerate(concepts if embedder else ()):
        notes = in_language(concept.definitions, language.code) + in_language(concept.scope_notes, language.code)
        if notes := notes or concept.definitions.get("en", []):
            extras.append((number, NOTE_WEIGHT, " ".join(notes[0].split()[:NOTE_WORDS])))
        # Multilingual models know English best.
        if language.code != "en" and "en" in concept.pref_labels:
            extras.append((number, 1.0, concept.label("en")))
    everything = texts + [text for _, _, text in extras]
    with progress(f"Embedding {len(everything):,} labels and notes", len(everything)) as advance:
        embedded = embedder.embed(everything, advance) if embedder else embed(None, everything)
    looked_up = Lexicon(language).look_up(phrases)
    projection = Projection.fit(embedded[: len(texts)], *looked_up)
    vectors = projection.apply(embedded[: len(texts)], *looked_up)
    background = np.zeros((len(concepts), vectors.shape[1]), np.float32)
    for (number, weight, _), vector in zip(extras, projection.apply(embedded[len(texts) :]), strict=True):
        background[number] += weight * vector
    return vectors, background, projection
