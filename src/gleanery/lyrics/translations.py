"""A text that is printed twice, or with its translation beside it or between its lines."""

from collections.abc import Iterator
from itertools import groupby

from rapidfuzz import fuzz

from gleanery.lyrics.rows import Row
from gleanery.text.language import guess_language

MIN_HALF = 6  # lines


def without_translation(rows: list[Row]) -> list[Row]:
    for halves in _halves(rows):
        if len(halves) == 2 and min(map(len, halves)) >= max(MIN_HALF, 0.85 * max(map(len, halves))):
            first, second = (" ".join(row.text for row in half)[:2000] for half in halves)
            if fuzz.ratio(first, second) > 98 or guess_language(first) != guess_language(second):
                return halves[0]
    return rows


def _halves(rows: list[Row]) -> Iterator[list[list[Row]]]:
    holders = [[*row.block.element.ancestry()][:3] for row in rows]
    for level in range(3):
        keys = (above[: level + 1][-1] for above in holders)
        yield [[row for _, row in half] for _, half in groupby(zip(keys, rows, strict=True), lambda entry: entry[0])]
    yield [[row for row in rows if row.is_italic == is_italic] for is_italic in (False, True)]
