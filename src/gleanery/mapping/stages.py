"""The two stages of ranking. The first knows the thesaurus; the second corrects it by what a search found."""

import numpy as np

from gleanery.arrays import Array
from gleanery.mapping.answer import RELATIONS
from gleanery.mapping.features import Candidates, Features, stack
from gleanery.network import Network, softmax

Chances = dict[str, Array]  # for each relation: how likely each candidate is the one, if there is one


def first_stage(candidates: Candidates, networks: dict[str, Network]) -> Chances:
    table = stack(candidates.features)
    return {relation: softmax(networks[relation].score(table)) for relation in RELATIONS}


def second_stage_inputs(searched: Features, chances: Array, informed: Array) -> Array:
    """The first input is the first stage's own score, from which training starts."""
    before, after = (np.log(values + np.float32(1e-6)) for values in (chances, informed))
    first = {"score": before, "chance": chances, "top": chances.max(axis=1, keepdims=True), "shift": after - before}
    return stack(first | searched)


def second_stage(searched: Features, chances: Chances, informed: Chances, networks: dict[str, Network]) -> Chances:
    revised: Chances = {}
    for relation in RELATIONS:
        inputs = second_stage_inputs(searched, chances[relation], informed[relation])
        scores = networks[f"{relation} with search"].score(inputs)
        revised[relation] = np.where(searched["snippets"] > 0, softmax(scores), chances[relation])
    return revised
