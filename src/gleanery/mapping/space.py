"""The part of a vocabulary that terms are mapped to, with all that can be worked out before a term comes.

Self-training builds spaces in which some concepts and labels are hidden, so nothing here may look past
the masks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gleanery.arrays import Array, Sparse, relation, ridge, row_sizes, scaled
from gleanery.mapping.spelling import VIEWS
from gleanery.mapping.vocabulary import Vocabulary
from gleanery.text.embeddings import unit

MAX_DEPTH = 10
FEW_SYNONYMS = 500


@dataclass(frozen=True)
class Space:
    allowed: Array  # which concepts may be proposed
    visible: Array  # which labels count
    parents: Sparse
    children: Sparse
    grandchildren: Sparse
    related: Sparse
    categories: Sparse  # parents that may not be proposed, such as subject categories, or else the parents
    centres: Array  # each concept's vector
    kinds: Array  # the lexicon's part of it
    surroundings: Array  # the same mixed with its neighbours in the thesaurus
    to_synonym: Array  # a map that plays down what differs between labels of one concept
    synonym_norms: Array
    to_parent: Array  # the learned map from a term's vector to its parent's
    to_level: Array  # the learned map from a vector to its generality and its depth
    traits: Array  # of each concept, as TRAITS names them
    family_norms: Array  # the length of the sum of each concept's children
    rarity: Array  # of each fragment
    postings: Sparse  # fragment to label, of length 1 in each view
    word_norms: Array

    @cached_property
    def families(self) -> tuple[Array, Array, Sparse]:
        """The concepts that have children, their vectors, and the children."""
        heads = np.flatnonzero(self.family_norms)
        return heads, self.centres[heads], self.children[heads]


TRAITS = (
    "children",
    "leaf",
    "parents",
    "related",
    "labels",
    "depth",
    "cohesion",
    "generality",
    "length",
    "grandchildren",
    "heads children",
    "in children",
)


def build_space(
    vocabulary: Vocabulary, allowed: Array, hidden_concepts: Array | None = None, hidden_labels: Array | None = None
) -> Space:
    present = np.ones(len(allowed), bool)
    if hidden_concepts is not None:
        present[hidden_concepts] = False
    allowed = allowed & present
    visible = allowed[vocabulary.owner]
    if hidden_labels is not None:
        visible[hidden_labels] = False

    parents = scaled(vocabulary.parents, allowed, allowed)
    children = parents.T.tocsr()
    grandchildren = children @ children
    related = scaled(vocabulary.related, allowed, allowed)
    categories = scaled(vocabulary.parents, allowed, present & ~allowed)
    categories = categories if categories.nnz else parents
    labels = scaled(vocabulary.labels, allowed, visible)
    centres = labels @ vocabulary.vectors + 0.5 * vocabulary.vectors[vocabulary.preferred] + vocabulary.background
    centres = unit(centres * allowed[:, None])

    child_counts, parent_counts = row_sizes(children), row_sizes(parents)
    depth = np.zeros(len(allowed), np.float32)
    for _ in range(MAX_DEPTH):
        depth = parents @ (depth + 1) / np.maximum(parent_counts, 1)
    depth /= max(depth[allowed].mean(), 1)
    levels = np.stack([np.log1p(child_counts), depth], axis=1)[allowed]
    to_level = ridge(centres[allowed], (levels - levels.mean(axis=0)).astype(np.float32), penalty=4)
    family_norms = np.linalg.norm(children @ centres, axis=1)
    traits = [
        np.log1p(child_counts),
        child_counts == 0,
        parent_counts.clip(0, 3),
        np.log1p(row_sizes(related)),
        np.log1p(row_sizes(labels)),
        depth,
        family_norms / np.maximum(child_counts, 1),
        centres @ to_level[:, 0],
        np.log([len(name) + 1 for name in vocabulary.names]),
        np.log1p(row_sizes(grandchildren)),
        *_naming_habits(vocabulary.keys, children),
    ]
    to_synonym = _learn_synonyms(vocabulary, visible)
    rarity, postings, word_norms = _spelling_index(vocabulary, visible)
    return Space(
        allowed=allowed,
        visible=visible,
        parents=parents,
        children=children,
        grandchildren=grandchildren,
        related=related,
        categories=categories,
        centres=centres,
        kinds=unit(centres[:, vocabulary.lexicon_start :]),
        surroundings=unit(2 * centres + sum(unit(links @ centres) for links in (parents, children, related))),
        to_synonym=to_synonym,
        synonym_norms=np.sqrt(((centres @ to_synonym) * centres).sum(axis=1).clip(1e-6)),
        to_parent=_learn_parents(vocabulary, visible, parents, centres),
        to_level=to_level,
        traits=np.stack(traits, axis=1).astype(np.float32),
        family_norms=family_norms,
        rarity=rarity,
        postings=postings,
        word_norms=word_norms,
    )


def _learn_parents(vocabulary: Vocabulary, visible: Array, parents: Sparse, centres: Array) -> Array:
    labels = np.flatnonzero(visible & (row_sizes(parents) > 0)[vocabulary.owner])
    owners = vocabulary.owner[labels]
    weights = np.where(labels == vocabulary.preferred[owners], 1, 0.6).astype(np.float32)[:, None]
    return ridge(vocabulary.vectors[labels] * weights, unit(parents @ centres)[owners] * weights, penalty=3)


def _learn_synonyms(vocabulary: Vocabulary, visible: Array) -> Array:
    """The inverse of the scatter of labels around their preferred ones."""
    labels = np.setdiff1d(np.flatnonzero(visible), vocabulary.preferred)
    differences = vocabulary.vectors[labels] - vocabulary.vectors[vocabulary.preferred[vocabulary.owner[labels]]]
    scatter, size = differences.T @ differences, differences.shape[1]
    scatter *= size / (np.trace(scatter) + FEW_SYNONYMS)
    return np.linalg.inv(scatter + 0.5 * np.eye(size)).astype(np.float32)


def _naming_habits(keys: list[str], children: Sparse) -> Array:
    """The share of each concept's children whose label ends in its own, and the share that contain it."""
    counts = np.zeros((2, len(keys)))
    for parent, child in zip(*(side.tolist() for side in children.nonzero()), strict=True):
        if keys[parent] in keys[child]:
            counts[:, parent] += keys[child].endswith(keys[parent]), 1
    return np.asarray(counts / (row_sizes(children) + 1))


def _spelling_index(vocabulary: Vocabulary, visible: Array) -> tuple[Array, Sparse, Array]:
    """TF-IDF over fragments."""
    rarity = np.log((len(visible) + 1) / (visible.astype(np.float32) @ vocabulary.fragments + 1))
    view_of = np.array([int(fragment[0]) for fragment in vocabulary.fragment_numbers])
    weighted = scaled(vocabulary.fragments, visible, rarity)
    norms = np.sqrt((weighted.power(2) @ relation(view_of[:, None].tolist(), len(VIEWS))).toarray()) + 1e-6
    weighted.data /= norms[np.repeat(np.arange(len(visible)), row_sizes(weighted)), view_of[weighted.indices]]
    return rarity.astype(np.float32), weighted.T.tocsr(), norms[:, VIEWS.index("words")].astype(np.float32)
