"""Setting versions side by side in columns. Each is aligned once, to the columns of those before it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, count, groupby, pairwise

from rapidfuzz.distance import Indel

from gleanery.text.consensus.stretches import COMPARED, PASSAGE, Column, Run, anchors, are_related, coded, pair_words
from gleanery.text.consensus.transcript import STANZA, Transcript

CANDIDATES = 9  # that each version is compared with, to find the most typical
MAX_MOVES = 12
MAX_GROWTH = 10  # times the longest version. Unrelated texts would add passages, and so work, without end
SAME_STANZA = 0.4  # of the shorter one's words
REWORDED = 30  # words inside a stanza that are read as another wording of the same lines


def align(transcripts: Sequence[Transcript]) -> tuple[list[Column], list[int]]:
    """The columns, and the versions from the most typical down. The first one sets the order of passages."""
    columns: list[Column] = []
    order = _by_typicality(transcripts)
    room = MAX_GROWTH * max(map(len, transcripts), default=0)
    for done, version in enumerate(order):
        placed = place(columns, done, transcripts[version])
        is_full = sum(column.in_passage for column in columns) > room
        columns = _with_version(columns, version, transcripts[version], placed, is_full)
    return columns, order


def place(columns: list[Column], versions: int, transcript: Transcript) -> list[Column | None]:
    """The column of each word, or None for one that needs a new column."""
    matcher = _Matcher(columns, versions, transcript)
    words = list(range(len(transcript)))
    for attempt in range(MAX_MOVES):  # passages that are left over on both sides may have moved
        matcher.match(columns, words, is_move=attempt > 0)
        matcher.part_stanzas()
        used, before = set(matcher.placed), len(words)
        columns = [column for run in _runs([column in used for column in columns]) for column in columns[run]]
        words = [word for run in _runs([matcher.placed[word] is not None for word in words]) for word in words[run]]
        if not (columns and 0 < len(words) < before):
            break
    return matcher.placed


def _runs(taken: list[bool]) -> Iterator[slice]:
    start = 0
    for is_taken, run in groupby(taken):
        end = start + len(list(run))
        if not is_taken and end - start >= PASSAGE:
            yield slice(start, end)
        start = end


def _by_typicality(transcripts: Sequence[Transcript]) -> list[int]:
    texts = coded(*(transcript.keys[:COMPARED] for transcript in transcripts))
    sample = texts[:: len(texts) // CANDIDATES + 1]
    distances = [sum(Indel.normalized_distance(text, other) for other in sample) for text in texts]
    return sorted(range(len(texts)), key=lambda version: (round(distances[version], 9), -len(texts[version])))


def _with_version(
    columns: list[Column], version: int, transcript: Transcript, placed: list[Column | None], is_full: bool
) -> list[Column]:
    """Once the columns are full, a passage that no more typical version has is left out."""
    added: dict[Column | None, list[Column]] = {}  # after each column
    previous, fresh = None, None
    for number, (column, key) in enumerate(zip(placed, transcript.keys, strict=True)):
        if column is None:
            fresh = added.setdefault(previous, []) if fresh is None else fresh
            fresh.append(column := Column(key, transcript.breaks[number] if number else STANZA, False))
        else:
            previous, fresh = column, None
        column.add(version, number, key)
    added = {after: run for after, run in added.items() if not is_full or len(run) < PASSAGE}
    for run in added.values():
        for column in run:
            column.in_passage = len(run) >= PASSAGE
    merged, waiting = added.get(None, []), list[Column]()
    for column in columns:
        # A new verse waits for the end of the line or stanza.
        if waiting and (column.opens >= waiting[0].opens or version in column.places or not waiting[0].in_passage):
            merged += waiting
            waiting = []
        merged.append(column)
        waiting += added.get(column, ())
    return merged + waiting


class _Matcher:
    def __init__(self, columns: list[Column], versions: int, transcript: Transcript) -> None:
        self._columns, self._versions = columns, versions
        self._keys, self._breaks = transcript.keys, transcript.breaks
        self._has_stanzas = STANZA in self._breaks or any(column.opens == STANZA for column in columns[1:])
        self._has_lines = any(self._breaks)
        self.placed: list[Column | None] = [None] * len(transcript)

    def match(self, columns: list[Column], words: list[int], is_move: bool) -> None:
        """Fix runs of equal words, then align what lies between."""
        main = [number for number, column in enumerate(columns) if column.is_main(self._versions)]
        ours, theirs = coded([columns[number].leader for number in main], [self._keys[word] for word in words])
        openings = [columns[number].opens for number in main], [self._breaks[word] or not word for word in words]
        runs = anchors(ours, theirs, [list(compress(count(), opens)) for opens in openings])
        if is_move and sum(size for _, _, size in runs) < PASSAGE // 2:
            return
        column = word = 0
        for first, start, size in self._at_line_ends(runs, words):
            is_at_break = bool(columns[main[first]].opens), bool(self._breaks[words[start]])
            self._between(columns[column : main[first]], words[word:start], word > 0, is_at_break)
            for step in range(size):
                self.placed[words[start + step]] = columns[main[first + step]]
            column, word = main[first + size - 1] + 1, start + size
        self._between(columns[column:], words[word:], word > 0, (True, True))

    def _at_line_ends(self, runs: list[Run], words: list[int]) -> Iterator[Run]:
        """Beside a missing verse, a run may have taken in a word by chance, as when both verses start with "Oh"."""
        is_jump = [abs(c - a - (d - b)) >= PASSAGE for (a, b, _), (c, d, _) in pairwise(runs)]
        for (first, start, size), before, after in zip(runs, [False, *is_jump], [*is_jump, False], strict=False):
            steps = range(size + 1) if before or after else ()
            breaks = [step for step in steps if self._breaks[words[start] + step]]
            head = breaks[0] if before and breaks and breaks[0] < PASSAGE else 0
            tail = breaks[-1] if after and breaks and size - breaks[-1] < PASSAGE else size
            yield (first + head, start + head, tail - head) if head < tail else (first, start, size)

    def part_stanzas(self) -> None:
        """Undo the matches between two stanzas that share only a phrase, such as their first words."""
        if not self._has_stanzas:
            return
        main = [column for column in self._columns if column.is_main(self._versions)]
        ours = dict(zip(self._columns, accumulate(column.opens == STANZA for column in self._columns), strict=True))
        theirs = list(accumulate(depth == STANZA for depth in self._breaks[:-1]))
        is_equal = [bool(column and key in column.counts) for column, key in zip(self.placed, self._keys, strict=True)]
        equal = {column: theirs[word] for word, column in enumerate(self.placed) if column and is_equal[word]}
        shared = Counter((ours[column], stanza) for column, stanza in equal.items())
        our_sizes, their_sizes = Counter(map(ours.__getitem__, main)), Counter(theirs)
        our_gaps = {ours[column] for run in _runs([column in equal for column in main]) for column in main[run]}
        their_gaps = {stanza for run in _runs(is_equal) for stanza in theirs[run]}
        for word, (column, stanza) in enumerate(zip(self.placed, theirs, strict=True)):
            if column and (own := ours[column]) in our_gaps and stanza in their_gaps:
                is_other = shared[own, stanza] < SAME_STANZA * min(our_sizes[own], their_sizes[stanza])
                self.placed[word] = None if is_other else column

    def _between(
        self, columns: list[Column], words: list[int], follows_run: bool, ends_line: tuple[bool, bool]
    ) -> None:
        if not (columns and words):
            return
        ours = [column.leader for column in columns if column.is_main(self._versions)]
        theirs = [self._keys[word] for word in words]
        shorter, longer = sorted((len(ours), len(theirs)))
        is_in_stanza = self._has_stanzas and all(column.opens < STANZA for column in columns[1:])
        is_reworded = is_in_stanza and longer <= min(REWORDED, 2 * shorter)
        if longer < PASSAGE or is_reworded or are_related(" ".join(ours), " ".join(theirs)):
            self._pair(columns, words)
            return
        # Different verses: only the rest of the line before them, and the start of the line after them, correspond.
        starts = [number for number, column in enumerate(columns) if column.opens] + [len(columns)] * ends_line[0]
        breaks = [number for number, word in enumerate(words) if self._breaks[word]] + [len(words)] * ends_line[1]
        ends = [(columns, words)]
        if starts and breaks and self._has_lines:
            ends = [(columns[: starts[0]], words[: breaks[0]])] * follows_run
            ends += [(columns[starts[-1] :], words[breaks[-1] :])]
        for some_columns, some_words in ends:
            if 0 < min(len(some_columns), len(some_words)) < PASSAGE:
                self._pair(some_columns, some_words)

    def _pair(self, columns: list[Column], words: list[int]) -> None:
        for column, word in pair_words(columns, [self._keys[word] for word in words], self._versions):
            self.placed[words[word]] = column
