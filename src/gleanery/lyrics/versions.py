"""Which versions get a voice: those of the right song, one for each upload and for each publisher."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from gleanery.lyrics.answer import Rejected
from gleanery.text.consensus.transcript import Transcript

SAME_SONG = 0.3  # of the shorter version's word pairs; other songs share a few per cent
OTHER_LENGTH = 0.85  # a recording with fewer than this share of another's words is a different one
_QUOTES = re.compile("[\\s'\"’‘`´“”„]")


@dataclass(eq=False)
class Found:
    url: str
    publisher: str
    text: str
    names_artist: bool
    is_looked_up: bool = False  # by artist and title, in a database
    copies: list["Found"] = field(default_factory=list)

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(self.text)

    @cached_property
    def fingerprint(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.transcript.keys))

    @cached_property
    def spelling(self) -> str:
        """Two people hear the same words, but hardly set the same commas."""
        return _QUOTES.sub("", self.text.lower())

    @cached_property
    def lines(self) -> frozenset[str]:
        """Spelt as above. A copy may write the chorus out more often or less."""
        return frozenset(_QUOTES.sub("", line) for line in self.text.lower().split("\n")) - {""}

    def is_other_recording(self, other: "Found") -> bool:
        shorter, longer = sorted((len(self.transcript), len(other.transcript)))
        return shorter < OTHER_LENGTH * longer

    def distance(self, other: "Found") -> float:
        return abs(len(self.transcript) - len(other.transcript)) + len(self.fingerprint ^ other.fingerprint)


def voices(found: list[Found]) -> tuple[list[Found], list[Rejected]]:
    """The independent versions of the song that most publishers agree on, each with its copies."""

    def support(group: list[Found]) -> tuple[int, int, bool]:
        naming = [one for one in group if one.names_artist]
        return count(naming), count(group), any(one.is_looked_up for one in group)

    def count(group: list[Found]) -> int:
        return min(len({one.publisher for one in group}), len({one.spelling for one in group}))

    groups = ([found[number] for number in numbers] for numbers in dict.fromkeys(_alike(found)))
    song = max(groups, key=support, default=[])
    kept: list[Found] = []
    for one in sorted(song, key=lambda one: (not one.is_looked_up, -len(one.spelling))):
        one.copies = []
        original = next((other for other in kept if _is_copy(one, other)), None)
        (original.copies if original else kept).append(one)
    members, originals = set(song), set(kept)
    outliers = [Rejected(one.url, "its words differ from the other versions") for one in found if one not in members]
    return [one for one in found if one in originals], outliers


def _alike(found: list[Found]) -> Iterator[tuple[int, ...]]:
    """For each version, the numbers of those with the same song. Only versions that share a pair of words meet."""
    holders: dict[tuple[str, str], array[int]] = defaultdict(partial(array, "i"))
    for number, one in enumerate(found):
        for pair in one.fingerprint:
            holders[pair].append(number)
    sizes = np.array([max(len(one.fingerprint), 1) for one in found])
    for number, one in enumerate(found):
        met = np.frombuffer(b"".join(map(holders.__getitem__, one.fingerprint)), np.intc)
        is_alike = np.bincount(met, minlength=len(found)) / np.minimum(sizes, sizes[number]) >= SAME_SONG
        is_alike[number] = True
        yield tuple(np.flatnonzero(is_alike).tolist())


def _is_copy(one: Found, other: Found) -> bool:
    return one.publisher == other.publisher or one.spelling in other.spelling or one.lines == other.lines
