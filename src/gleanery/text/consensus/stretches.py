"""Comparing two stretches of words: by the runs that they share, and between those by spelling."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein

PASSAGE = 8  # words; so many in a row are missing, added or moved as a whole
ANCHOR = 3  # equal words in a row
COMPARED = 5000  # words or letters; a comparison of more would take quadratic time
MAX_CELLS = 4000  # of a stretch that is aligned by spelling
READINGS_COMPARED = 5
RELATED = 52  # per cent of equal letters; unrelated texts share about 40
INSERT = 0.8  # the cost of a word without a partner; one with an unlike partner costs 1
OPEN = 0.15  # extra for a new gap, which keeps gaps in one piece

Run = tuple[int, int, int]  # where equal words start in each text, and how many they are


@dataclass(slots=True, eq=False)
class Column:
    leader: str  # the most frequent key
    opens: int  # a line or a stanza, or neither
    in_passage: bool
    places: dict[int, int] = field(default_factory=dict)  # the number of each version's word
    counts: dict[str, int] = field(default_factory=dict)

    def add(self, version: int, place: int, key: str) -> None:
        self.places[version] = place
        self.counts[key] = self.counts.get(key, 0) + 1
        if self.counts[key] > self.counts[self.leader]:
            self.leader = key

    def is_main(self, versions: int) -> bool:
        """A word that few versions put in is no landmark."""
        return self.in_passage or 2 * len(self.places) >= versions


def coded(*texts: Sequence[str]) -> list[str]:
    """Each word as one character."""
    codes = {key: chr(number % sys.maxunicode) for number, key in enumerate(dict.fromkeys(chain(*texts)))}
    return ["".join(map(codes.__getitem__, keys)) for keys in texts]


def are_related(ours: str, theirs: str) -> bool:
    share = min(1, COMPARED / max(len(ours), len(theirs)))
    return fuzz.ratio(ours[: int(share * len(ours))], theirs[: int(share * len(theirs))]) >= RELATED


def _common_runs(ours: str, theirs: str, first: int = 0, start: int = 0) -> Iterator[Run]:
    """Long texts are halved at a passage that both have, which keeps time and memory near linear."""
    if len(ours) * len(theirs) <= COMPARED**2:
        runs = LCSseq.editops(ours, theirs).as_matching_blocks()
        yield from ((first + run.a, start + run.b, run.size) for run in runs if run.size >= ANCHOR)
        return
    middle = len(theirs) // 2
    probes = ((theirs[at : at + PASSAGE], at) for at in range(middle, middle + middle // 2, middle // 200 + 1))
    cuts = ((ours.find(probe), at) for probe, at in probes if ours.count(probe) == 1)
    left, right = next(cuts, (len(ours) // 2, middle))
    yield from _common_runs(ours[:left], theirs[:right], first, start)
    yield from _common_runs(ours[left:], theirs[right:], first + left, start + right)


def anchors(ours: str, theirs: str) -> list[Run]:
    runs = [(0, 0, 0), *_common_runs(ours, theirs), (len(ours), len(theirs), 0)]
    gaps = [max(c - a, d - b) - size for (a, b, size), (c, d, _) in pairwise(runs)]
    # A short run far from any other is a common phrase in two unrelated verses.
    return [run for run, *around in zip(runs[1:-1], gaps, gaps[1:], strict=False) if min(around) <= run[2] ** 2]


def pair_words(columns: list[Column], keys: list[str], versions: int) -> list[tuple[Column, int]]:
    if len(columns) * len(keys) <= MAX_CELLS:
        return [(columns[column], word) for column, word in _by_spelling(columns, keys, versions)]
    main = [column for column in columns if column.is_main(versions)]
    steps = Levenshtein.opcodes(*coded([column.leader for column in main], keys))
    sides = ((main[step.src_start : step.src_end], range(step.dest_start, step.dest_end)) for step in steps)
    return [pair for ours, theirs in sides for pair in zip(ours, theirs, strict=False)]


def _by_spelling(columns: list[Column], keys: list[str], versions: int) -> list[tuple[int, int]]:
    """The cheapest pairs, where a word is near a column with a similar one, and a sparse column is cheap to skip."""
    if len(columns) == len(keys) == 1:
        return [(0, 0)]
    pair, skip, insert = range(3)
    costs = [INSERT * number for number in range(len(keys) + 1)]
    moves = [[insert] * len(costs)]
    for column in columns:
        skipping = INSERT * (0.1 + 0.9 * len(column.places) / versions)
        readings = [column.leader, *column.counts][:READINGS_COMPARED]
        above, costs, row = costs, [costs[0] + skipping], [skip]
        for number, key in enumerate(keys):
            if key in column.counts:
                difference = 0.1 * (key != column.leader)
            else:
                difference = 1 - 0.8 * max(fuzz.ratio(key, reading) for reading in readings) / 100
            cost, move = min(
                (above[number] + difference, pair),
                (above[number + 1] + skipping + OPEN * skipping * (moves[-1][number + 1] != skip), skip),
                (costs[number] + INSERT + OPEN * (row[number] != insert), insert),
            )
            costs.append(cost)
            row.append(move)
        moves.append(row)
    pairs, column_number, number = [], len(columns), len(keys)
    while column_number and number:
        move = moves[column_number][number]
        column_number, number = column_number - (move != insert), number - (move != skip)
        if move == pair:
            pairs.append((column_number, number))
    return pairs
