"""Choosing a reading for each word. The second round sees the neighbours that the first one chose."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from gleanery.network import WEIGHTS, Array, Network, load_networks
from gleanery.text.consensus.ballots import Poll
from gleanery.text.consensus.features import Readings

ROUNDS = ("first", "second")
MAJORITY = 2 / 3  # it always wins, unless its sources have proved unreliable
TRUSTED = 0.75  # of the votes, weighted by reliability; with that, half of the votes win
SPLICE = 0.5  # the cost of two readings in a row that no version has together
OVERRULED = 20.0


@cache
def shipped_networks() -> list[Network]:
    return list(map(load_networks(WEIGHTS / "consensus.npz").__getitem__, ROUNDS))


def choose(poll: Poll, readings: Readings, networks: Sequence[Network]) -> tuple[list[str], list[float]]:
    """The reading of each kept ballot, and its probability."""
    chosen, confidence = [ballot.leader for ballot in poll.kept], [1.0] * len(poll.kept)
    is_majority = np.minimum(readings.votes, readings.trusted_votes) >= MAJORITY - 1e-9
    is_majority |= (readings.votes >= 1 / 2) & (readings.trusted_votes >= TRUSTED)
    for network in networks:
        scores = network.score(readings.table(chosen)[None])[0]
        chosen = _best_path(poll, _by_ballot(poll, readings, scores + OVERRULED * is_majority))
        for place, options in enumerate(_by_ballot(poll, readings, np.exp(scores.clip(-50, 50)))):
            confidence[place] = options[chosen[place]] / sum(options.values())
    return chosen, confidence


def _by_ballot(poll: Poll, readings: Readings, values: Array) -> list[dict[str, float]]:
    options = [{} if ballot.rivals else {ballot.leader: 1.0} for ballot in poll.kept]
    for (place, key), value in zip(readings.rows, values.tolist(), strict=True):
        options[place][key] = value
    return options


def _best_path(poll: Poll, options: list[dict[str, float]]) -> list[str]:
    """Viterbi's algorithm. Of equal readings, that of the most typical version wins."""
    steps: list[dict[str, tuple[float, str]]] = []
    totals, backers = {"": 0.0}, {"": set(poll.order)}
    for ballot, scores in zip(poll.kept, options, strict=True):
        step = {}
        for key, score in scores.items():
            paths = {
                last: total - SPLICE * backers[last].isdisjoint(ballot.readings[key]) for last, total in totals.items()
            }
            last = max(paths, key=paths.__getitem__)
            step[key] = (paths[last] + score, last)
        steps.append(step)
        totals = {key: total for key, (total, _) in step.items()}
        backers = {key: set(ballot.readings[key]) for key in step}
    path = [max(totals, key=totals.__getitem__)]
    for step in reversed(steps):
        path.append(step[path[-1]][1])
    return path[-2::-1]
