"""A site's template: the lines that its pages have in common, in the same order."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, count

from gleanery.web.document import Document

PEERS = 6  # pages that each page is compared with
REMEMBERED = 24  # pages for each line, which keeps the search for peers linear
MIN_SHARED = 3  # lines
MIN_SHARE = 0.05  # of the shorter page
EDGE = 5000  # lines at either end of a longer page


def template_weights(documents: Sequence[Document]) -> list[list[float]]:
    """For each line of each page, the share of the site's other pages that have it too: 1 is pure template.

    Pages of several sites may be mixed. One without a peer gets 0 throughout. It is a weight and no verdict,
    because a site may repeat what matters, as an employer repeats its stack in every advert.
    """
    numbers: dict[object, int] = defaultdict(count().__next__)
    pages = [tuple(map(numbers.__getitem__, _line_keys(document))) for document in documents]
    distinct = list(dict.fromkeys(pages))  # a copy of a page says nothing about its template
    weights = {page: _weights(page, peers) for page, peers in zip(distinct, _peers(distinct), strict=True)}
    return [list(weights[page]) for page in pages]


def _line_keys(document: Document) -> list[tuple[str, str]]:
    """A menu's current entry often lacks its link, so only the block's tag counts."""
    return [(line.text, block.element.tag) for block in document.blocks for line in block.lines]


def _peers(pages: list[tuple[int, ...]]) -> list[list[tuple[int, ...]]]:
    sets = list(map(set, pages))
    holders: dict[int, list[int]] = defaultdict(list)
    for number, lines in enumerate(sets):
        for line in lines:
            holders[line].append(number)
    found = []
    for number, lines in enumerate(sets):
        shared = Counter(chain.from_iterable([holders[line][-REMEMBERED:] for line in lines]))
        del shared[number]
        alike = [
            pages[other]
            for other, common in shared.most_common(REMEMBERED)
            if common >= max(MIN_SHARED, MIN_SHARE * min(len(lines), len(sets[other])))
        ]
        found.append(alike[:PEERS])
    return found


def _weights(page: tuple[int, ...], peers: list[tuple[int, ...]]) -> list[float]:
    from rapidfuzz.distance import LCSseq

    counts, own = [0] * len(page), _compared(page)
    for peer in peers:
        common = LCSseq.editops([page[i] for i in own], [peer[i] for i in _compared(peer)]).as_matching_blocks()
        for block in common:
            for position in own[block.a : block.a + block.size]:
                counts[position] += 1
    return [found / (len(peers) or 1) for found in counts]


def _compared(page: tuple[int, ...]) -> list[int]:
    positions = list(range(len(page)))
    return positions[:EDGE] + positions[EDGE:][-EDGE:]
