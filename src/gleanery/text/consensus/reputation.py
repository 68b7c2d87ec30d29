"""How versions tend to differ from the others, and what that says about their sources over many texts."""

from collections.abc import Sequence

import numpy as np

from gleanery.network import Array
from gleanery.text.consensus.ballots import Poll
from gleanery.text.consensus.frequency import Frequencies

AGREES, OMITS, ADDS, ERRS_WITH_OTHERS, ERRS_ALONE, MISSPELLS, SHARES_RARE_WORDS = HABITS = range(7)
USUAL = 0.12  # the vote was not trained on stronger habits


def habits(poll: Poll, words: Frequencies) -> Array:
    """For each version and habit, how far it is above the mean of this text."""
    counts = [[0.0] * len(HABITS) for _ in poll.order]
    for ballot in poll.disputed:
        commonest = max(ballot.readings, key=words.zipf)
        for key, versions in ballot.readings.items():
            found = [SHARES_RARE_WORDS] if key != commonest and len(versions) > 1 and words.zipf(key) else []
            if key != ballot.leader:
                alone = MISSPELLS if words.has_words and not words.zipf(key) else ERRS_ALONE
                replaces = ERRS_WITH_OTHERS if len(versions) > 1 else alone
                found.append(OMITS if not key else replaces if ballot.leader else ADDS)
            for habit in found:
                for version in versions:
                    counts[version][habit] += 1
    rates = np.sqrt(np.array(counts) / max(len(poll.kept), 1))
    rates[:, AGREES] = poll.agreement
    return np.asarray(rates - rates.mean(axis=0))


class Reputation:
    """The habits of each source, summed over the texts that were seen."""

    def __init__(self) -> None:
        self._sums: dict[str, Array] = {}
        self._texts: dict[str, int] = {}

    def record(self, sources: Sequence[str], shown: Array) -> None:
        for source, row in zip(sources, shown, strict=True):
            if source and len(sources) > 2:  # two versions cannot tell who errs
                self._sums[source] = self._sums.get(source, 0) + row
                self._texts[source] = self._texts.get(source, 0) + 1

    def elsewhere(self, sources: Sequence[str], shown: Array) -> Array:
        """Mean habits in the texts other than this recorded one, drawn towards 0; the last column is their doubt."""
        known = np.zeros((len(sources), len(HABITS) + 1))
        own = int(len(sources) > 2)
        for number, source in enumerate(sources):
            others = self._texts.get(source, own) - own
            if others:
                known[number, :-1] = ((self._sums[source] - own * shown[number]) / (others + 2)).clip(-USUAL, USUAL)
            known[number, -1] = (others + 1) ** -0.5
        return known
