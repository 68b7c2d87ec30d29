"""Cutting a page into records, given the pieces that are their names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gleanery.profiles.pieces import CONTACTS, WORDS, Piece

MAX_PIECES = 400  # of a record, on either side of its name


@dataclass(slots=True)
class Record:
    """Positions in the page's pieces. The box is the widest element around the name that holds no other name."""

    name: int
    start: int
    box_end: int
    end: int
    is_closed: bool = False  # the next record follows at once
    heading: str = ""  # of its section


def cut_records(pieces: Sequence[Piece], gaps: Sequence[float], names: Sequence[int]) -> list[Record]:
    """A record is its box, and the siblings after it if it spans several rows."""
    between = [min(gaps[a + 1 : b + 1]) for a, b in pairwise(names)]
    usual, count = max(Counter(between).items(), key=lambda entry: entry[::-1], default=(gaps[names[0]], 0))
    if count == 1 and len(between) > 2:  # cards that were left open lie within each other
        usual = min(between)
    levels = [max(usual, before, after) for before, after in pairwise([usual, *between, usual])]
    records = [_box(gaps, name, level) for name, level in zip(names, levels, strict=True)]
    if not _contacts(pieces[records[0].start : names[0]]):  # names lead, even one that ends another's paragraph
        for record in records:
            if pieces[record.name].row > 0 and _contacts(pieces[record.start : record.name]):
                record.start = record.name
    limits = [record.start for record in records[1:]] + [len(pieces)]
    for record, level, limit in zip(records, levels, limits, strict=True):
        record.box_end = record.end = min(record.end, limit)
        if record.end < limit:
            _extend(record, pieces, level, limit)
        record.is_closed = record.end == limit < len(pieces)
    _trim_strays(records, pieces)
    return records


def _box(gaps: Sequence[float], name: int, level: float) -> Record:
    start, end = name, name + 1
    first, last = max(name - MAX_PIECES, 0), min(name + MAX_PIECES, len(gaps))
    while start > first and gaps[start] > level:
        start -= 1
    while end < last and gaps[end] > level:
        end += 1
    return Record(name, start, end, end)


def _extend(record: Record, pieces: Sequence[Piece], level: float, limit: int) -> None:
    """Sibling by sibling, up to a heading or to what looks like a card whose name was missed."""
    rank, last = pieces[record.name].frame.heading, min(limit, record.name + MAX_PIECES)
    own, is_card = _contacts(pieces[record.start : record.end]), record.end - record.start > 1
    # A blank line does not end a record that has no contact yet.
    while record.end < last and (first := pieces[record.end]).gap >= (level if own else int(level)):
        end = record.end + 1
        while end < last and pieces[end].gap > level:
            end += 1
        added = _contacts(pieces[record.end : end])
        is_heading = 0 < first.frame.heading <= (rank or 6) and first.kind not in CONTACTS
        is_alike = (
            first.kind in WORDS
            and not first.label
            and first.frame.block_chain == pieces[record.start].frame.block_chain
        )
        if (is_heading and (rank or own or is_card)) or (is_alike and is_card and own & added):
            break
        own |= added
        record.end = end


def _contacts(pieces: Sequence[Piece]) -> set[str]:
    return {
        piece.field if piece.field in ("fax", "mobile") else piece.kind for piece in pieces if piece.kind in CONTACTS
    }


def _trim_strays(records: list[Record], pieces: Sequence[Piece]) -> None:
    """What follows the last box of a run belongs to it only if other records have the like."""
    tails = [(record, pieces[record.box_end : record.end]) for record in records if record.box_end < record.end]
    chains = Counter(chain for _, tail in tails for chain in {piece.frame.block_chain for piece in tail})
    longest = max((record.end - record.start for record in records if record.is_closed), default=MAX_PIECES)
    for record, tail in tails:
        for position, piece in enumerate(() if record.is_closed else tail, record.box_end):
            is_unique = chains[piece.frame.block_chain] == 1 and (piece.kind not in CONTACTS or piece.in_prose)
            is_excess = position - record.start > longest + 2 and not piece.label
            if (is_unique or is_excess) and piece.kind != "label":
                record.end = position
                break
