"""Recognising an advert that was seen before, under the same title and in nearly the same words."""

import heapq
import zlib
from array import array

from gleanery.jobs.answer import Offer
from gleanery.jobs.blocks import OWN
from gleanery.jobs.names import GENDERS
from gleanery.text.words import words

SKETCH = 32  # the smallest hashes of an advert's word triples stand for it
PROBES = 4
SAME = 0.7
REMEMBERED = 20  # adverts for each hash, which keeps the search linear

Sketch = tuple[str, list[int]]  # the words of the title, and the hashes from the smallest up


def sketch(offer: Offer) -> Sketch:
    parts = (offer.text[block.start : block.end] for block in offer.blocks if block.kind in (*OWN, "description"))
    found = words(" ".join(parts) or offer.text)
    hashes = {zlib.crc32(" ".join(found[start : start + 3]).encode()) for start in range(max(len(found) - 2, 1))}
    return " ".join(words(GENDERS.sub("", offer.title or ""))), heapq.nsmallest(SKETCH, hashes)


class Reposts:
    def __init__(self) -> None:
        self._seen: dict[int, list[tuple[str, array[int]]]] = {}

    def original(self, name: str, marks: Sketch) -> str | None:
        """The name of the first such advert. One that is new is remembered."""
        title, smallest = marks
        own, keys = set(smallest), [hash((title, one)) for one in smallest[:PROBES]]
        for earlier, other in (entry for key in keys for entry in self._seen.get(key, ())):
            shared, both = own.intersection(other), sorted(own.union(other))[:SKETCH]
            if sum(one in shared for one in both) >= SAME * len(both):
                return earlier
        entry = (name, array("L", smallest))
        for key in keys:
            self._seen[key] = [*self._seen.get(key, ()), entry][-REMEMBERED:]
        return None
