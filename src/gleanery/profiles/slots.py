"""Addresses that are known only by where the other records of a list have theirs."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from gleanery.profiles.location import MAX_LINE, is_other, is_plain
from gleanery.profiles.pieces import Piece

_HOUSE_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")


def mark_by_position(records: Sequence[Sequence[Piece]], names: Sequence[Piece]) -> None:
    """Where the other records of a list have their address, a text is an address whatever its form."""

    def slot(piece: Piece, name: Piece) -> tuple[object, ...]:
        frame = piece.frame
        return frame.block_chain, frame.style, frame.block.ordinal - name.frame.block.ordinal, piece.line - name.line

    openers: Counter[tuple[object, ...]] = Counter()
    others: dict[tuple[object, ...], list[Piece]] = defaultdict(list)
    for members, name in zip(records, names, strict=True):
        if first := next((piece for piece in members if piece.kind == "address" and not piece.in_prose), None):
            openers[slot(first, name)] += 1
            continue
        for piece in members:
            if piece is not name and is_plain(piece, MAX_LINE) and piece.reading.shape > 0.5 and not is_other(piece):
                others[slot(piece, name)].append(piece)
    if not openers:  # in a language without patterns, a slot that mostly has a number among several proper nouns
        numbered = Counter(
            {place: sum(map(_is_numbered, {one.text for one in ones})) for place, ones in others.items()}
        )
        openers.update({place: count for place, count in numbered.most_common(1) if count > len(names) / 2})
    for place, count in openers.items():
        for piece in others[place] if count >= max(2, len(others[place]) / 2) else ():
            piece.kind = "address"


def _is_numbered(text: str) -> bool:
    return bool(_HOUSE_NUMBER.search(text)) and sum(word.istitle() for word in text.split()) >= 3
