"""The chance that a candidate is right.

A ranker says which concept is best if the term has a same or a broader concept at all. Whether it has,
and whether it is nonsense, is judged here, from both rankers and from how alike the best concepts are.
"""

import re

import numpy as np

from gleanery.arrays import Array, Linked, largest, pick
from gleanery.mapping.answer import Relation
from gleanery.mapping.features import Candidates, Features, stack
from gleanery.mapping.space import Space
from gleanery.mapping.stages import Chances
from gleanery.network import Network, sigmoid

JUDGED = 6  # the leading candidates that the judges are trained on
SAME_SHARE = (0.3, 0.7)  # neither reading of a term is ever ruled out

# These would tell one thesaurus from another, and each is asked for synonyms whether or not it lists any.
_TELLTALE = re.compile(r"labels|parents|depth|.*related.*|category vote|kind.*")


def judge(
    candidates: Candidates, chances: Chances, best: dict[Relation, Array], space: Space, networks: dict[str, Network]
) -> dict[Relation, Array]:
    """The confidence of each relation's best candidates. It never rises down a list."""
    table = stack(confidence_features(candidates, chances, space))
    confidences = {}
    for relation, columns in best.items():
        verdicts = sigmoid(networks[f"{relation} confidence"].score(leading(table, columns[:, :JUDGED])))
        # Those behind the judged ones follow the last of them in proportion.
        tail = pick(chances[relation], columns)[:, verdicts.shape[1] - 1 :]
        behind = verdicts[:, -1:] * tail[:, 1:] / (tail[:, :1] + 1e-12)
        confidences[relation] = np.minimum.accumulate(np.hstack([verdicts, behind]), axis=1)
    return confidences


def merit(chances: Chances, confidences: dict[Relation, Array]) -> Array:
    """How likely each candidate is the one concept that an editor would give, in either relation."""
    has_same = confidences["same"][:, :JUDGED].sum(axis=1, keepdims=True).clip(*SAME_SHARE)
    return np.asarray(has_same * chances["same"] + (1 - has_same) * chances["broader"])


def confidence_features(candidates: Candidates, chances: Chances, space: Space) -> Features:
    concepts = candidates.concepts
    features: Features = {}
    for relation, chance in chances.items():
        leaders = largest(chance, 2)
        features |= {
            f"log {relation}": np.log(chance + np.float32(1e-4)),
            f"log not {relation}": np.log(np.float32(1.001) - chance),
            relation: chance,
            f"top {relation}": pick(chance, leaders[:, :1]),
            f"second {relation}": pick(chance, leaders[:, -1:]),
        }
        for name in ("label", "letters", "term covered", "label covered", "near spelling", "same words"):
            features[f"{name} of top {relation}"] = pick(candidates.features[name], leaders[:, :1])
    same = np.zeros((len(concepts), len(space.allowed)), np.float32)
    np.put_along_axis(same, concepts, chances["same"], axis=1)
    features["a child is the same"] = candidates.children.sum(same)
    features["a parent is the same"] = Linked(space.parents, concepts).sum(same)
    features["one concept for both"] = (chances["same"] * chances["broader"]).sum(axis=1, keepdims=True)
    return features | {name: values for name, values in candidates.features.items() if not _TELLTALE.fullmatch(name)}


def leading(table: Array, columns: Array) -> Array:
    """The features of some of each term's candidates."""
    return np.asarray(table[np.arange(len(table))[:, None], columns])
