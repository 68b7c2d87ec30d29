"""A sentence as the tagger reads it: words, their pieces and their case, in windows of a limited length."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from gleanery.text.tokenizer import Tokenize

MAX_PIECES = 128
MAX_PIECES_OF_WORD = 12
CASES = 3

# Commas and semicolons are left out, as they are in the sentences that the tagger learned from.
_WORD = re.compile(r"""\w(?:[^\s,;()\[\]]{0,60}[\w+#%>])?|<\w{1,20}>|[^\s,;\w]""")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Window:
    words: list[Span]  # in characters
    pieces: list[int]
    places: list[int]  # of each piece, in a table of positions that is repeated for each case
    firsts: list[int]  # each word's first piece


def read_windows(sentences: Sequence[str], tokenize: Tokenize) -> list[list[Window]]:
    """The windows of each sentence."""
    found = [list(_WORD.finditer(sentence)) for sentence in sentences]
    distinct = ["", *{word[0] for words in found for word in words}]
    encoded = dict(zip(distinct, tokenize(distinct), strict=True))
    opening, closing = encoded[""]

    def windows(words: list[re.Match[str]]) -> Iterator[Window]:
        kept = [(word, ids) for word in words if (ids := encoded[word[0]][1:-1][:MAX_PIECES_OF_WORD])]
        for part in _even_parts([len(ids) for _, ids in kept]):
            pieces = [opening, *(piece for _, ids in kept[part] for piece in ids), closing]
            cases = [0, *(_case(word[0]) for word, ids in kept[part] for _ in ids), 0]
            yield Window(
                words=[word.span() for word, _ in kept[part]],
                pieces=pieces,
                places=[case * MAX_PIECES + position for position, case in enumerate(cases)],
                firsts=list(accumulate((len(ids) for _, ids in kept[part][:-1]), initial=1)),
            )

    return [list(windows(words)) for words in found]


def _even_parts(sizes: list[int]) -> Iterator[slice]:
    room = MAX_PIECES - 2 - MAX_PIECES_OF_WORD
    share = sum(sizes) / (sum(sizes) // room + 1)
    start = filled = 0
    for end, size in enumerate(sizes, 1):
        filled += size
        if filled >= share or end == len(sizes):
            yield slice(start, end)
            start, filled = end, 0


def _case(word: str) -> int:
    """The encoder reads lower case only, so it is told apart: 0 for "java", 1 for "Java", 2 for "JavaScript"."""
    return 2 if word[1:] != word[1:].lower() else int(word[0].isupper())
