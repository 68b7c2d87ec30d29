"""Recognising an advert that was seen before, under the same title and in nearly the same words."""

import heapq
import zlib
from collections import defaultdict, deque

from gleanery.jobs.answer import Offer
from gleanery.jobs.blocks import OWN
from gleanery.jobs.naming import GENDERS
from gleanery.text.words import words

SKETCH = 32  # the smallest hashes of an advert's word triples stand for it
PROBES = 4
SAME = 0.7
REMEMBERED = 20  # adverts for each hash, which keeps the search linear


class Reposts:
    def __init__(self) -> None:
        self._seen: dict[object, deque[tuple[str, frozenset[int]]]] = defaultdict(lambda: deque(maxlen=REMEMBERED))

    def original(self, offer: Offer) -> str | None:
        """The id of the first such advert. One that is new is remembered."""
        parts = (offer.text[block.start : block.end] for block in offer.blocks if block.kind in (*OWN, "description"))
        found = words(" ".join(parts) or offer.text)
        hashes = {zlib.crc32(" ".join(found[start : start + 3]).encode()) for start in range(max(len(found) - 2, 1))}
        smallest = heapq.nsmallest(SKETCH, hashes)
        title = tuple(words(GENDERS.sub("", offer.title or "")))
        sketch, keys = frozenset(smallest), [(title, one) for one in smallest[:PROBES]]
        for name, other in (entry for key in keys for entry in self._seen.get(key, ())):
            both = heapq.nsmallest(SKETCH, sketch | other)
            if sum(one in sketch and one in other for one in both) >= SAME * len(both):
                return name
        for key in keys:
            self._seen[key].append((offer.id, sketch))
        return None
