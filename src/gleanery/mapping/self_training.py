"""Adapting the rankers to a thesaurus: hide some concepts and labels, and learn to place them again."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from gleanery.arrays import Array, row_sizes, scaled
from gleanery.mapping.answer import RELATIONS
from gleanery.mapping.features import stack
from gleanery.mapping.likeness import Terms
from gleanery.mapping.matcher import Matcher
from gleanery.mapping.poll import CANDIDATES
from gleanery.mapping.space import Space, build_space
from gleanery.mapping.variants import make_variant
from gleanery.network import WEIGHTS, Network, choice_gradient
from gleanery.parallel import chunks, cores, one_blas_thread, ordered_map
from gleanery.progress import progress
from gleanery.text.phrases import parse_phrase

HIDDEN_SHARE = 0.07  # hiding more at once would leave a thesaurus unlike the real one
MAX_EXAMPLES = {"same": 4000, "broader": 8000}
MIN_CONCEPTS = 2 * CANDIDATES
MIN_EXAMPLES = 50
VARIANT_SHARE = 0.2  # made-up variants for each real synonym


@dataclass(frozen=True)
class Exercise:
    """Labels to map in a space that lacks them. For "broader", it lacks their concepts too."""

    relation: str
    labels: list[int]
    space: Space
    variants: list[str] | None = None  # to ask in place of the labels, which the space then has

    def terms(self, matcher: Matcher) -> Terms:
        return matcher.terms(self.variants) if self.variants else matcher.labels_as_terms(self.labels)

    def truth(self, matcher: Matcher, concepts: Array) -> dict[str, Array]:
        """Which candidates are right, for each relation."""
        owners = matcher.vocabulary.owner[self.labels]
        parents = [matcher.vocabulary.parent_lists[owner] for owner in owners]
        broader = np.array([np.isin(found, right) for found, right in zip(concepts, parents, strict=True)])
        return {"same": concepts == owners[:, None], "broader": broader}


def exercises(
    matcher: Matcher, allowed: Array, askable: Array | None = None, more_variants: int = 0
) -> Iterator[Exercise]:
    vocabulary, random = matcher.vocabulary, np.random.default_rng(0)
    askable = allowed if askable is None else askable & allowed
    placed = np.flatnonzero(row_sizes(scaled(vocabulary.parents, askable, allowed)))
    synonyms = np.setdiff1d(np.flatnonzero(askable[vocabulary.owner]), vocabulary.preferred)
    at_once = HIDDEN_SHARE * allowed.sum()
    placed = random.permutation(placed)[: MAX_EXAMPLES["broader"]]
    synonyms = random.permutation(synonyms)[: MAX_EXAMPLES["same"]]
    rounds = int(np.ceil(max(len(placed), len(synonyms) / 2) / at_once))
    known = set(vocabulary.letters)
    for number in range(rounds):
        concepts, labels = placed[number::rounds], synonyms[number::rounds]
        space = build_space(vocabulary, allowed, concepts, labels)
        asked = {"same": labels[space.allowed[vocabulary.owner[labels]]], "broader": vocabulary.preferred[concepts]}
        wanted = int(VARIANT_SHARE * len(labels) + more_variants / rounds)
        shown = random.permutation(np.flatnonzero(space.visible & askable[vocabulary.owner]))
        for pairs in chunks(islice(_variants(matcher, shown.tolist(), known), wanted), matcher.batch_size):
            yield Exercise("same", [label for label, _ in pairs], space, [text for _, text in pairs])
        for relation in RELATIONS:
            for batch in chunks(asked[relation].tolist(), matcher.batch_size):
                yield Exercise(relation, batch, space)


def _variants(matcher: Matcher, labels: list[int], known: set[str]) -> Iterator[tuple[int, str]]:
    for label in labels:
        variant = make_variant(matcher.vocabulary.texts[label], matcher.language, Random(label))
        if parse_phrase(variant, matcher.language).letters not in known:
            yield label, variant


def _solve(matcher: Matcher, exercise: Exercise) -> tuple[str, Array, Array]:
    terms, space = exercise.terms(matcher), exercise.space
    candidates = matcher.survey(terms, space, space.allowed).candidates
    truth = exercise.truth(matcher, candidates.concepts)[exercise.relation]
    return exercise.relation, stack(candidates.features).astype(np.float16, order="C"), truth


def shipped_path(with_model: bool) -> Path:
    return WEIGHTS / ("rankers.npz" if with_model else "rankers-without-model.npz")


def adapt(network: Network, table: Array, truth: Array) -> Network:
    solvable = truth.any(axis=1)
    if solvable.sum() < MIN_EXAMPLES:
        return network
    return network.trained(table[solvable], truth[solvable], choice_gradient, epochs=6, rate=0.003, anchor=1.5)


def self_train(matcher: Matcher, allowed: Array, shipped: dict[str, Network]) -> dict[str, Network]:
    """The shipped rankers, adapted as far as the thesaurus has links and synonyms to learn from."""
    rankers: dict[str, Network] = {relation: shipped[relation] for relation in RELATIONS}
    if allowed.sum() < MIN_CONCEPTS:
        return rankers
    examples: dict[str, list[tuple[Array, Array]]] = {relation: [] for relation in RELATIONS}
    with progress("Learning how the thesaurus is built") as advance, one_blas_thread():
        for relation, table, truth in ordered_map(partial(_solve, matcher), exercises(matcher, allowed), cores()):
            examples[relation].append((table, truth))
            advance(len(table))

        def train(relation: str) -> Network:
            parts = [np.concatenate(part) for part in zip(*examples[relation], strict=True)]
            return adapt(rankers[relation], *parts) if parts else rankers[relation]

        return dict(zip(RELATIONS, ordered_map(train, RELATIONS, cores()), strict=True))
