"""The main signal: the concepts that resemble a term vote for their own parents."""

import numpy as np
from scipy.sparse import csr_array

from gleanery.arrays import Array, Sparse, largest, pick
from gleanery.mapping.likeness import Likeness, Terms
from gleanery.mapping.space import Space
from gleanery.text.embeddings import unit

CANDIDATES = 56
VOTERS = 30
TEMPERATURES = {"blend": 0.05, "centre": 0.08, "kind": 0.08, "letters": 0.08, "words": 0.1, "ending": 0.1}
PART_PROMISE = np.array([1, 1, 0.5, 0.3, 2], np.float32)


class Vote:
    """The concepts most like each term in one view, weighted by a softmax."""

    def __init__(self, scores: Array, temperature: float, space: Space) -> None:
        self.voters = largest(scores, VOTERS)
        self.scores = pick(scores, self.voters)
        self._width = scores.shape[1]
        weights = _near_top(self.scores, temperature) * (self.scores > 0)
        self.weights = self.spread(weights / (weights.sum(axis=1, keepdims=True) + np.float32(1e-9)))
        self.for_parents: Sparse = self.weights @ space.parents

    def spread(self, weights: Array) -> Sparse:
        """A weight for each voter, as a table of all concepts."""
        rows, count = self.voters.shape
        starts = np.arange(rows + 1, dtype=np.int32) * count
        return csr_array((weights.ravel(), self.voters.ravel().astype(np.int32), starts), (rows, self._width))


class Poll:
    """All the votes on a batch of terms, and how promising they make each concept."""

    def __init__(self, terms: Terms, likeness: Likeness, space: Space) -> None:
        self.terms, self.likeness = terms, likeness
        views = likeness.views
        self.votes = {name: Vote(views[name], temperature, space) for name, temperature in TEMPERATURES.items()}
        self.for_grandparents: Sparse = self.votes["blend"].for_parents @ space.parents
        self.projected = unit(terms.vectors @ space.to_parent)
        heads, head_centres, children = space.families
        self.as_parent = self.projected @ head_centres.T
        self.as_family = (children @ views["centre"].T).T / space.family_norms[heads]

        by_view = {name: vote.for_parents for name, vote in self.votes.items()}
        minor = by_view["kind"] + by_view["letters"] + by_view["words"] + by_view["ending"] + self.for_grandparents
        voted = (2 * by_view["blend"] + by_view["centre"] + 0.3 * minor).sqrt()
        self.promise: Array = (voted + 0.3 * self.votes["letters"].weights.sqrt()).toarray()
        self.promise += _near_top(views["blend"], 0.12) + 0.3 * _near_top(views["label"], 0.08)
        self.promise += np.tensordot(PART_PROMISE, likeness.parts, axes=1)
        self.promise[:, heads] += 0.6 * _near_top(self.as_parent, 0.1) + 0.4 * _near_top(self.as_family, 0.1)

    def shortlist(self, wanted: Array, boost: Array | float = 0) -> Array:
        """The most promising of the wanted concepts. `boost` favours those that a search brought up."""
        return largest(np.where(wanted, self.promise + boost, -1), min(CANDIDATES, int(wanted.sum())))


def _near_top(scores: Array, temperature: float) -> Array:
    return np.asarray(np.exp((scores - scores.max(axis=1, keepdims=True, initial=0)) / np.float32(temperature)))
