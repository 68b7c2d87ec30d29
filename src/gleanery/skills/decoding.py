"""From the tagger's four opinions on each word to spans with probabilities.

Read forwards, a span starts, goes on for some words and stops. Read backwards, it ends, reaches back and
stops. Each reading gives the span a probability, and their geometric mean is taken.
"""

import numpy as np
from numpy.typing import NDArray

from gleanery.skills.spotting import KNOWLEDGE, SKILL

LAYERS = (SKILL, KNOWLEDGE)
OPINIONS = STARTS, JOINS_PREVIOUS, ENDS, JOINS_NEXT = range(4)
MAX_WORDS = 24


def best_spans(logits: NDArray[np.float32], threshold: float) -> list[tuple[int, int, float]]:
    """The first word, last word and probability of the likeliest spans of one layer that do not overlap."""
    yes, no = -np.logaddexp(0, -logits), -np.logaddexp(0, logits)
    opens = yes[:, STARTS] + np.append(0, no[:-1, JOINS_NEXT])
    closes = yes[:, ENDS] + np.append(no[1:, JOINS_PREVIOUS], 0)
    floor = 2 * np.log(threshold)
    firsts, lasts = np.flatnonzero(opens > floor), np.flatnonzero(closes > floor)
    joined = np.append(0, np.cumsum(yes[1:, JOINS_PREVIOUS] + yes[:-1, JOINS_NEXT]))
    candidates = [
        (float(np.exp((opens[first] + joined[last] - joined[first] + closes[last]) / 2)), first, last)
        for first in firsts.tolist()
        for last in lasts.tolist()
        if 0 <= last - first < MAX_WORDS
    ]
    spans: list[tuple[int, int, float]] = []
    for probability, first, last in sorted(candidates, reverse=True):
        if probability > threshold and all(last < start or end < first for start, end, _ in spans):
            spans.append((first, last, probability))
    return sorted(spans)
