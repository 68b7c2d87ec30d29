"""Setting versions side by side in columns. Each is aligned once, to the columns of those before it."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, LCSseq, Levenshtein

from gleanery.text.consensus.transcript import Transcript

PASSAGE = 8  # words; so many in a row are missing, added or moved as a whole
ANCHOR = 3  # equal words in a row
CANDIDATES = 9  # for the first version
COMPARED = 5000  # words or letters; a comparison of more would take quadratic time
MAX_MOVES = 12
MAX_CELLS = 4000  # of a stretch that is aligned by spelling
READINGS_COMPARED = 5
RELATED = 52  # per cent of equal letters; unrelated texts share about 40
INSERT = 0.8  # the cost of a word without a partner; one with an unlike partner costs 1
OPEN = 0.15  # extra for a new gap, which keeps gaps in one piece


@dataclass(slots=True, eq=False)
class Column:
    leader: str  # the most frequent key
    starts_line: bool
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


def align(transcripts: Sequence[Transcript]) -> tuple[list[Column], list[int]]:
    """The columns, and the versions from the most typical down. The first one sets the order of passages."""
    columns: list[Column] = []
    order = _by_typicality(transcripts)
    for done, version in enumerate(order):
        columns = _with_version(columns, version, transcripts[version], place(columns, done, transcripts[version]))
    return columns, order


def place(columns: list[Column], versions: int, transcript: Transcript) -> list[Column | None]:
    """The column of each word, or None for one that needs a new column."""
    matcher = _Matcher(transcript, versions)
    words = list(range(len(transcript)))
    for attempt in range(MAX_MOVES):  # passages that are left over on both sides may have moved
        if not (columns and words and matcher.match(columns, words, is_move=attempt > 0)):
            break
        used = set(matcher.placed)
        columns = [column for run in _runs([column in used for column in columns]) for column in columns[run]]
        words = [word for run in _runs([matcher.placed[word] is not None for word in words]) for word in words[run]]
    return matcher.placed


def _runs(taken: list[bool]) -> Iterator[slice]:
    start = 0
    for is_taken, run in groupby(taken):
        end = start + len(list(run))
        if not is_taken and end - start >= PASSAGE:
            yield slice(start, end)
        start = end


def _coded(*texts: Sequence[str]) -> list[str]:
    """Each word as one character."""
    codes = {key: chr(number % sys.maxunicode) for number, key in enumerate(dict.fromkeys(chain(*texts)))}
    return ["".join(map(codes.__getitem__, keys)) for keys in texts]


def _by_typicality(transcripts: Sequence[Transcript]) -> list[int]:
    texts = _coded(*(transcript.keys[:COMPARED] for transcript in transcripts))
    sample = texts[:: len(texts) // CANDIDATES + 1]
    distances = [sum(Indel.normalized_distance(text, other) for other in sample) for text in texts]
    return sorted(range(len(texts)), key=lambda version: (round(distances[version], 9), -len(texts[version])))


def _with_version(
    columns: list[Column], version: int, transcript: Transcript, placed: list[Column | None]
) -> list[Column]:
    added: dict[Column | None, list[Column]] = {}  # after each column
    previous, fresh = None, None
    for number, (column, key) in enumerate(zip(placed, transcript.keys, strict=True)):
        if column is None:
            fresh = added.setdefault(previous, []) if fresh is None else fresh
            fresh.append(column := Column(key, bool(transcript.breaks[number]) or not number, False))
        else:
            previous, fresh = column, None
        column.add(version, number, key)
    for run in added.values():
        for column in run:
            column.in_passage = len(run) >= PASSAGE
    merged, waiting = added.get(None, []), list[Column]()
    for column in columns:
        # A new verse waits for the end of the line.
        if waiting and (column.starts_line or version in column.places or not waiting[0].in_passage):
            merged += waiting
            waiting = []
        merged.append(column)
        waiting += added.get(column, ())
    return merged + waiting


class _Matcher:
    def __init__(self, transcript: Transcript, versions: int) -> None:
        self._keys, self._breaks, self._versions = transcript.keys, transcript.breaks, versions
        self.placed: list[Column | None] = [None] * len(transcript)

    def match(self, columns: list[Column], words: list[int], is_move: bool) -> bool:
        """Fix runs of equal words, then align what lies between. Says whether there was such a run."""
        main = [number for number, column in enumerate(columns) if column.is_main(self._versions)]
        ours, theirs = _coded([columns[number].leader for number in main], [self._keys[word] for word in words])
        anchors = _anchors(ours, theirs)
        if is_move and sum(size for _, _, size in anchors) < PASSAGE // 2:
            return False
        column = word = 0
        for first, start, size in anchors:
            self._between(columns[column : main[first]], words[word:start])
            for step in range(size):
                self.placed[words[start + step]] = columns[main[first + step]]
            column, word = main[first + size - 1] + 1, start + size
        self._between(columns[column:], words[word:])
        return bool(anchors)

    def _between(self, columns: list[Column], words: list[int]) -> None:
        if not (columns and words):
            return
        main = [column for column in columns if column.is_main(self._versions)]
        ours, theirs = [column.leader for column in main], [self._keys[word] for word in words]
        if max(len(ours), len(theirs)) < PASSAGE or _are_related(" ".join(ours), " ".join(theirs)):
            self._align(columns, words)
            return
        # Different verses: only the rest of the line before them, and the start of the line after them, correspond.
        starts = [number for number, column in enumerate(columns) if column.starts_line]
        breaks = [number for number, word in enumerate(words) if self._breaks[word]]
        ends = [(columns, words)]
        if starts and breaks:
            ends = [(columns[: starts[0]], words[: breaks[0]]), (columns[starts[-1] :], words[breaks[-1] :])]
        for some_columns, some_words in ends:
            if 0 < min(len(some_columns), len(some_words)) < PASSAGE:
                self._align(some_columns, some_words)

    def _align(self, columns: list[Column], words: list[int]) -> None:
        keys = [self._keys[word] for word in words]
        if len(columns) * len(words) <= MAX_CELLS:
            pairs = _by_spelling(columns, keys, self._versions)
        else:
            columns = [column for column in columns if column.is_main(self._versions)]
            steps = Levenshtein.opcodes(*_coded([column.leader for column in columns], keys))
            pairs = [pair for _, a, b, c, d in steps for pair in zip(range(a, b), range(c, d), strict=False)]
        for column, word in pairs:
            self.placed[words[word]] = columns[column]


def _are_related(ours: str, theirs: str) -> bool:
    share = min(1, COMPARED / max(len(ours), len(theirs)))
    return fuzz.ratio(ours[: int(share * len(ours))], theirs[: int(share * len(theirs))]) >= RELATED


def _common_runs(ours: str, theirs: str, first: int = 0, start: int = 0) -> Iterator[tuple[int, int, int]]:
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


def _anchors(ours: str, theirs: str) -> list[tuple[int, int, int]]:
    runs = [(0, 0, 0), *_common_runs(ours, theirs), (len(ours), len(theirs), 0)]
    gaps = [max(c - a, d - b) - size for (a, b, size), (c, d, _) in zip(runs, runs[1:], strict=False)]
    # A short run far from any other is a common phrase in two unrelated verses.
    return [run for run, *around in zip(runs[1:-1], gaps, gaps[1:], strict=False) if min(around) <= run[2] ** 2]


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
