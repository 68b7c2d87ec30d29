"""The lowest degree that an advert accepts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gleanery.jobs.answer import DEGREES
from gleanery.jobs.wording import Wording

_WORD = re.compile(r"\b[A-Z][A-Za-z]{1,6}\b")


@dataclass(frozen=True, slots=True)
class Degree:
    start: int
    end: int
    name: str  # "any" is a degree of no stated level


def find_degrees(sentence: str, wording: Wording) -> Iterator[Degree]:
    excluded = [found.span() for found in wording.degrees["none"].finditer(sentence)]
    found = [Degree(*phrase.span(), name) for name, phrase in wording.degrees.find(sentence) if name != "none"]
    short = [word for word in _WORD.finditer(sentence) if word[0] in wording.short_degrees]
    for word in short:
        is_free = not any(one.start <= word.start() < one.end for one in found)
        # "MS in physics" and "BS/MS" are degrees, "MS Office" is none.
        has_cue = wording.any("degree_after").match(sentence[word.end() :].lstrip())
        edges = [(one.start, one.end) for one in found] + [other.span() for other in short if other is not word]
        gaps = (sentence[min(end, word.end()) : max(start, word.start())] for start, end in edges)
        is_listed = any(len(gap) < 8 and not wording.cues["and"].sub("", gap).strip(" /,(") for gap in gaps)
        if is_free and (has_cue or is_listed):
            found.append(Degree(*word.span(), wording.short_degrees[word[0]]))
    return (one for one in found if not any(start < one.end and one.start < end for start, end in excluded))


def lowest(names: list[str]) -> str | None:
    """Of the alternatives in one sentence."""
    academic = [name for name in names if name in DEGREES[2:]] or ["bachelor"] * ("any" in names)
    if "vocational" in names:
        return "degree_or_vocational" if academic else "vocational"
    return min(academic, key=DEGREES.index, default=None)
