"""Describing each term's candidate concepts for the rankers."""

from dataclasses import dataclass

import numpy as np

from gleanery.arrays import Array, Linked, Sparse, pick
from gleanery.mapping.likeness import PARTS, Likeness, Terms
from gleanery.mapping.poll import Poll
from gleanery.mapping.space import TRAITS, Space
from gleanery.mapping.vocabulary import Vocabulary

Features = dict[str, Array]  # each has a row for each term, and a column for each candidate or just one


@dataclass(frozen=True)
class Candidates:
    concepts: Array
    features: Features
    children: Linked
    voters: Array  # the concepts most like each term, or -1 where too few are like it at all


def stack(features: Features) -> Array:
    """Term by candidate by feature."""
    shape = np.broadcast_shapes(*(values.shape for values in features.values()))
    table = np.empty((len(features), *shape), np.float32)
    for layer, values in zip(table, features.values(), strict=True):
        layer[:] = values
    return table.transpose(1, 2, 0)


def products(vectors: Array, by_candidate: Array) -> Array:
    """The dot product of each term's vector with that of each of its candidates."""
    return np.asarray(by_candidate @ vectors[:, :, None])[:, :, 0]


def log_share(shares: Array) -> Array:
    return np.log(shares + np.float32(0.003))


def describe(poll: Poll, concepts: Array, vocabulary: Vocabulary, space: Space) -> Candidates:
    children, parents = Linked(space.children, concepts), Linked(space.parents, concepts)
    features = (
        _view_features(poll, concepts, children, parents, Linked(space.related, concepts))
        | _wider_vote_features(poll, space, concepts, parents)
        | _vector_features(poll, space, concepts, children)
        | _label_features(poll.likeness, vocabulary, concepts, children, parents)
        | _trait_features(poll.terms, space, concepts)
    )
    blend = poll.votes["blend"]
    return Candidates(concepts, features, children, np.where(blend.scores > 0.1, blend.voters, -1))


def _at(table: Sparse, concepts: Array) -> Array:
    return pick(table.toarray(), concepts)


def _view_features(poll: Poll, concepts: Array, children: Linked, parents: Linked, related: Linked) -> Features:
    features = {"promise": pick(poll.promise, concepts)}
    for name, vote in poll.votes.items():
        scores = poll.likeness.views[name]
        features |= {
            name: pick(scores, concepts),
            f"{name} top": vote.scores[:, :1],
            f"{name} own vote": log_share(_at(vote.weights, concepts)),
            f"{name} vote": log_share(_at(vote.for_parents, concepts)),
            f"{name} best child": children.max(scores),
            f"{name} mean child": children.sum(scores) / np.maximum(children.count, 1),
        }
        if name in ("blend", "centre", "words"):
            features |= {
                f"{name} best parent": parents.max(scores),
                f"{name} best related": related.max(scores),
                f"{name} last voter": vote.scores[:, -1:],
            }
    return features


def _wider_vote_features(poll: Poll, space: Space, concepts: Array, parents: Linked) -> Features:
    blend = poll.votes["blend"]
    for_categories = (blend.weights @ space.categories).toarray()
    explaining = blend.spread(_explaining_weights(poll.terms.vectors, space.centres[blend.voters]))
    return {
        "second voter": blend.scores[:, :2][:, -1:],
        "grandchild vote": log_share(_at(poll.for_grandparents, concepts)),
        "best grandchild": Linked(space.grandchildren, concepts).max(poll.likeness.views["blend"]),
        "related vote": log_share(_at(blend.weights @ space.related, concepts)),
        "sibling vote": log_share(parents.max(blend.for_parents.toarray())),
        "category vote": log_share(Linked(space.categories, concepts).max(for_categories)),
        "explains": _at(explaining, concepts),
        "children explain": _at(explaining @ space.parents, concepts),
    }


def _vector_features(poll: Poll, space: Space, concepts: Array, children: Linked) -> Features:
    vectors, centres = poll.terms.vectors, space.centres[concepts]
    as_synonym = vectors @ space.to_synonym
    as_synonym /= np.sqrt((as_synonym * vectors).sum(axis=1, keepdims=True).clip(1e-6))
    return {
        "surroundings": products(vectors, space.surroundings[concepts]),
        "as synonym": products(as_synonym, centres) / space.synonym_norms[concepts],
        "as parent": products(poll.projected, centres),
        "as parent top": poll.as_parent.max(axis=1, keepdims=True, initial=0),
        "as family": as_family(poll.likeness.views["centre"], space, concepts, children),
        "as family top": poll.as_family.max(axis=1, keepdims=True, initial=0),
    }


def as_family(scores: Array, space: Space, concepts: Array, children: Linked) -> Array:
    """The likeness to the centre of each candidate's children."""
    return np.asarray(children.sum(scores) / (space.family_norms[concepts] + np.float32(1e-6)))


def _explaining_weights(vectors: Array, neighbours: Array) -> Array:
    """Each term as a mix of its neighbours. Unlike in a vote, near-duplicates share one voice."""
    gram = neighbours @ neighbours.transpose(0, 2, 1) + 0.5 * np.eye(neighbours.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, neighbours @ vectors[:, :, None])[:, :, 0]


def _label_features(
    likeness: Likeness, vocabulary: Vocabulary, concepts: Array, children: Linked, parents: Linked
) -> Features:
    features = {
        "label": pick(likeness.views["label"], concepts),
        "label top": likeness.views["label"].max(axis=1, keepdims=True),
        "preferred label": pick(likeness.by_label, vocabulary.preferred[concepts]),
        "term covered": pick(likeness.term_covered, concepts),
        "label covered": pick(likeness.label_covered, concepts),
    }
    for name, shares in zip(PARTS, likeness.parts, strict=True):
        share = features[name] = pick(shares, concepts)
        features |= {f"is {name}": share > 0, f"{name} top": share.max(axis=1, keepdims=True)}
    for name, threshold in (("ending", 0.6), ("words", 0.2)):
        alike = likeness.views[name] > threshold
        features[f"{name} shared"] = np.log1p(np.count_nonzero(alike, axis=1, keepdims=True))
        features[f"{name} shared by children"] = np.log1p(children.sum(alike))
    head, ending = likeness.parts[:2]
    return features | {
        "term covered by child": children.max(likeness.term_covered),
        "child covered": children.max(likeness.label_covered),
        "same words": features["head word"] == 1,
        "child is head": np.maximum(children.max(head), children.max(ending)),
        "parent is head": np.maximum(parents.max(head), parents.max(ending)),
    }


def _trait_features(terms: Terms, space: Space, concepts: Array) -> Features:
    levels = terms.vectors @ space.to_level
    return dict(zip(TRAITS, space.traits[concepts].transpose(2, 0, 1), strict=True)) | {
        "term known": terms.known[:, None] == 1,
        "term unknown": terms.known[:, None] == 0,
        "term generality": levels[:, :1],
        "term depth": levels[:, 1:],
        "term length": np.log([[len(text) + 1] for text in terms.texts]),
        "term words": np.log([[len(phrase.words)] for phrase in terms.phrases]),
        "term capitals": np.array([[text.removesuffix("s").isupper()] for text in terms.texts]),
    }
