"""What speaks for each reading of each disputed word, as a table with a row for each reading."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz

from gleanery.network import Array
from gleanery.text.consensus.ballots import NOTHING, Ballot, Poll
from gleanery.text.consensus.frequency import Frequencies
from gleanery.text.consensus.reputation import AGREES

LONG_GAP = 8


class Readings:
    """`shown` are the versions' habits in this text, `known` those of their sources elsewhere."""

    def __init__(self, poll: Poll, words: Frequencies, shown: Array, known: Array) -> None:
        self._poll, self._words = poll, words
        self.rows = [(place, key) for place, ballot in enumerate(poll.kept) if ballot.rivals for key in ballot.rivals]
        self._places = np.array([place for place, _ in self.rows], np.intp)
        self._backers = np.zeros((len(self.rows), len(poll.order)))
        for row, (place, key) in enumerate(self.rows):
            self._backers[row, poll.kept[place].readings[key]] = 1
        self._with = np.full((len(poll.kept), len(poll.order)), np.nan)  # the share of voters on each version's side
        for place, ballot in enumerate(poll.kept):
            for versions in ballot.readings.values():
                self._with[place, versions] = (len(versions) - 1) / max(ballot.voters - 1, 1)
        self._voters = ~np.isnan(self._with[self._places])
        self._with = np.nan_to_num(self._with)
        self.votes = self._share(np.ones(len(poll.order)))
        self.trusted_votes = self._share(np.exp(15 * known[:, AGREES]))
        self._fixed = np.column_stack([*self._support(shown, known), *self._spelling()])

    def table(self, chosen: list[str]) -> Array:
        """`chosen` is the best guess so far at each word."""
        return np.column_stack([self._fixed, *self._context(chosen)]).astype(np.float32)

    def _share(self, weights: Array) -> Array:
        return np.asarray((self._backers * weights).sum(axis=1) / (self._voters * weights).sum(axis=1))

    def _best(self, values: Array) -> Array:
        return np.asarray(np.where(self._backers, values, -np.inf).max(axis=1))

    def _support(self, shown: Array, known: Array) -> list[Array]:
        poll, count = self._poll, self._backers.sum(axis=1)
        voters, agreement = self._voters.sum(axis=1), np.array(poll.agreement)
        padded = np.pad(self._with, ((2, 2), (0, 0)), constant_values=0.8)
        nearby = np.mean([padded[self._places + step] for step in (0, 1, 3, 4)], axis=0)
        # Equal versions may come from one hand or machine.
        spelled = [tuple(transcript.keys) for transcript in poll.transcripts]
        twins = np.array(list(map(Counter(spelled).__getitem__, spelled)))
        ballots = [poll.kept[place] for place in self._places]
        return [
            *(self.votes, self.trusted_votes, count == 1, 1 / count, 1 / voters),
            self.votes - [len(ballot.readings[ballot.leader]) / ballot.voters for ballot in ballots],
            np.array([(len(b.readings) / b.voters, len(b.readings.get(NOTHING, ())) / b.voters) for b in ballots]),
            *(self._share(weights) for weights in (np.exp(8 * agreement), np.exp(4 * nearby), 1 / twins)),
            self._share(np.exp(4 * agreement + 7 * known[:, AGREES])),
            *(self._best(values - values.max()) for values in (agreement, known[:, AGREES])),
            *(self._best(nearby), np.full(len(count), agreement.max())),
            self._backers @ np.hstack([shown, known]) / voters[:, None],
            self._backers @ known / count[:, None],
        ]

    def _spelling(self) -> list[Array]:
        kept, zipf = self._poll.kept, self._words.zipf
        uses = Counter(key for ballot in kept for key in ballot.readings)

        def describe(ballot: Ballot, key: str) -> list[float]:
            if not key:
                return [1, min(self._poll.gap_length(ballot), LONG_GAP), *[0] * 13]
            rivals = [
                (other, len(ballot.readings[other]) / ballot.voters, fuzz.ratio(key, other) / 100)
                for other in ballot.rivals
                if other not in (NOTHING, key)
            ]
            return [
                *(0, 0, math.log(len(key)), "'" in key, uses[key] > 1),
                *(zipf(key), self._words.has_words and not zipf(key), 0 < zipf(key) < 3),
                sum(share * likeness**2 for _, share, likeness in rivals),
                max((likeness for *_, likeness in rivals), default=0),
                sum(likeness**3 * (zipf(other) - zipf(key)) for other, _, likeness in rivals),
                sum(share for other, share, _ in rivals if key.startswith(other)),
                sum(share for other, share, _ in rivals if other.startswith(key)),
                fuzz.ratio(key, ballot.leader) / 100,
                zipf(ballot.leader),
            ]

        in_prose = self._words.counts([key for _, key in self.rows])
        is_word = np.array([key.replace("'", "").isalpha() and self._words.has_pairs for _, key in self.rows])
        described = np.array([describe(kept[place], key) for place, key in self.rows])
        knowledge = np.tile([self._words.has_words, self._words.has_pairs], (len(self.rows), 1))
        return [described, np.log1p(in_prose) * is_word, is_word, is_word & (in_prose == 0), knowledge]

    def _context(self, chosen: list[str]) -> list[Array]:
        agrees = np.zeros((len(chosen) + 2, len(self._poll.order)))
        agrees[[0, -1]] = 1
        for place, (ballot, key) in enumerate(zip(self._poll.kept, chosen, strict=True), 1):
            agrees[place, ballot.readings[key]] = 1
        before, after = agrees[self._places], agrees[self._places + 2]
        elsewhere = (agrees.sum(axis=0) - agrees[self._places + 1]) / (len(chosen) + 1)
        lefts, rights = _last_words(chosen), _last_words(chosen[::-1])[::-1]
        around = [(lefts[place], key, rights[place]) for place, key in self.rows]
        firsts, seconds = zip(
            *(pair for left, key, right in around for pair in (*pairwise((left, key, right)), (left, right))),
            strict=True,
        )
        left_fit, right_fit, bridge = self._words.affinity(firsts, seconds).reshape(-1, 3).T
        is_gap = np.array([not key for _, key in self.rows])
        voters = self._voters.sum(axis=1)
        return [
            *((self._backers * side).sum(axis=1) / voters for side in (before, after, before * after)),
            *(self._share(np.exp(8 * elsewhere)), self._best(elsewhere - elsewhere.max(axis=1, keepdims=True))),
            *(left_fit, right_fit, np.where(is_gap, bridge, left_fit + right_fit)),
            np.array([_overlaps(*words) for words in around]),
        ]


def _last_words(chosen: list[str]) -> list[str]:
    """The nearest word before each place."""
    last, found = NOTHING, []
    for key in chosen:
        found.append(last)
        last = key or last
    return found


def _overlaps(left: str, key: str, right: str) -> tuple[bool, bool, bool]:
    """A word that some write as two must not come out as "ever everlasting"."""
    is_part = left.endswith(key) or right.startswith(key)
    has_part = (len(left) > 1 and key.startswith(left)) or (len(right) > 1 and key.endswith(right))
    return not (left and right), bool(key) and key in (left, right), bool(key) and (is_part or has_part)
