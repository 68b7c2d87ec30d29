"""Who votes for what in each column of an alignment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from statistics import fmean

from gleanery.text.consensus.alignment import align
from gleanery.text.consensus.stretches import PASSAGE, Column
from gleanery.text.consensus.transcript import Transcript

NOTHING = ""  # the reading of a version that has no word here
PRIOR_WORDS = 5
MAX_RIVALS = 8
SETTLED = 0.85  # of the votes; nothing outweighs so many


@dataclass(slots=True)
class Ballot:
    number: int  # of the column
    column: Column
    readings: dict[str, list[int]]  # the versions behind each; one that lacks the whole passage abstains
    leader: str
    rivals: list[str]  # the readings to choose from, if there are several
    voters: int


class Poll:
    def __init__(self, transcripts: Sequence[Transcript]) -> None:
        self.transcripts = transcripts
        columns, self.order = align(transcripts)
        total = len(transcripts)
        main = [column.is_main(total) for column in columns]
        self._gaps = [_gaps(columns, main, version) for version in range(total)]
        self.ballots = [self._ballot(number, column) for number, column in enumerate(columns)]
        # Verses are left out far more often than they are made up, so a third of the versions is enough.
        needed, first = max(2, total / 3), self.order[0]
        self.kept = [ballot for ballot in self.ballots if ballot.voters >= needed]
        if total == 2 and 2 * len(self.kept) >= min(map(len, transcripts)):
            self.kept = self.ballots
        elif 2 * len(self.kept) < len(transcripts[first]):  # they have little in common, so one must stand in
            self.kept = [ballot for ballot in self.ballots if ballot.voters >= needed or first in ballot.column.places]
        self.disputed = [ballot for ballot in self.kept if len(ballot.readings) > 1]
        self.agreement = self._agreement()

    def gap_length(self, ballot: Ballot) -> float:
        """How many words in a row those lack that have none here."""
        return fmean(self._gaps[version][ballot.number] for version in ballot.readings[NOTHING])

    def _ballot(self, number: int, column: Column) -> Ballot:
        readings: dict[str, list[int]] = {}
        for version in self.order:
            if (place := column.places.get(version)) is not None:
                readings.setdefault(self.transcripts[version].keys[place], []).append(version)
            elif self._gaps[version][number] < PASSAGE:
                readings.setdefault(NOTHING, []).append(version)
        ranked = sorted(readings, key=lambda key: -len(readings[key]))
        voters = sum(map(len, readings.values()))
        is_open = len(ranked) > 1 and len(readings[ranked[0]]) < SETTLED * voters
        return Ballot(number, column, readings, ranked[0], ranked[:MAX_RIVALS] if is_open else [], voters)

    def _agreement(self) -> list[float]:
        """For each version, the share of the others that say what it says, on average."""
        agreed, voted = [PRIOR_WORDS * 0.8] * len(self.order), [PRIOR_WORDS] * len(self.order)
        for ballot in self.kept:
            for key, versions in ballot.readings.items():
                if ballot.voters > 1 and (key or key != ballot.leader):  # to lack a stray word is no merit
                    for version in versions:
                        agreed[version] += (len(versions) - 1) / (ballot.voters - 1)
                        voted[version] += 1
        return [total / count for total, count in zip(agreed, voted, strict=True)]


def _gaps(columns: list[Column], main: list[bool], version: int) -> list[int]:
    """At each column, how many words in a row the version lacks."""
    lengths: list[int] = []
    for is_there, run in groupby(
        zip((version in column.places for column in columns), main, strict=True), itemgetter(0)
    ):
        counted = [is_main for _, is_main in run]
        lengths += [0 if is_there else sum(counted)] * len(counted)
    return lengths
