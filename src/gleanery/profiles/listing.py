"""The lists of a page: the best chain that passes validation, then the best among what it leaves."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from gleanery.profiles.layout import Layout
from gleanery.profiles.markup import BOLD
from gleanery.profiles.pieces import FIRM, Piece, firm_kinds
from gleanery.profiles.records import Record
from gleanery.profiles.scoring import Chain, Ranking
from gleanery.profiles.validation import FEW, LONG, NOTICES, OUTLINE, objection, valid_records
from gleanery.profiles.wording import key

MOST_LISTS = 12
NEAR = 10  # pieces
CHOSEN = "chosen"


@dataclass(slots=True)
class Lists:
    groups: list[list[Record]] = field(default_factory=list)
    verdicts: list[tuple[Chain, str]] = field(default_factory=list)
    has_notices: bool = False  # then no other chain through them gives profiles


def find_lists(layout: Layout, stated: Collection[str]) -> Lists:
    """Beside a list, a side column has adverts, so it is only searched if there is no other list."""
    pieces, lists = layout.pieces, Lists()
    for zone in ("main", "aside"):
        free = {at for at, piece in enumerate(pieces) if piece.frame.zone == zone}
        while free and len(lists.groups) < MOST_LISTS and (winner := _next_winner(layout, free, stated, lists)):
            lists.groups.append(records := valid_records(winner, pieces))
            _find_headings(records, pieces)
            free -= {at for record in records for at in range(record.start, record.end)}
        if lists.groups:
            # After the last record, such a firm would be the site's owner.
            lone = list(_lone_records(pieces, {at for at in free if at < lists.groups[0][-1].name}))
            lists.groups += [lone] if lone else []
            break
    return lists


def _next_winner(layout: Layout, free: set[int], stated: Collection[str], lists: Lists) -> Chain | None:
    winner, is_later, is_outline = None, bool(lists.groups), False
    if is_later and sum(layout.pieces[at].kind in FIRM for at in free) < 2:
        return None
    for chain in Ranking(layout.pieces, free, stated, layout.is_roster).best():
        if is_later and not all(free.issuperset(range(record.name, record.end)) for record in chain.records):
            continue
        verdict = "a lower score" if winner else objection(chain, layout, is_later) or CHOSEN
        if verdict == CHOSEN and is_outline and len(chain.records) <= FEW:
            verdict = OUTLINE
        if verdict == CHOSEN and lists.has_notices and not is_later:
            verdict = NOTICES
        lists.has_notices |= verdict == NOTICES and not is_later
        is_outline |= verdict == OUTLINE
        winner = chain if verdict == CHOSEN else winner
        if verdict == CHOSEN or not is_later:
            lists.verdicts.append((chain, verdict))
    return winner


def _lone_records(pieces: Sequence[Piece], free: set[int]) -> Iterator[Record]:
    """Firms that are set differently from the list, as a head office above its branches."""

    def opens(piece: Piece) -> bool:
        return piece.reading.is_legal and piece.row >= 0

    for at in sorted(at for at in free if opens(pieces[at])):
        end = at + 1
        while end in free and end < at + LONG and not (pieces[end].frame.heading or opens(pieces[end])):
            end += 1
        if len(firm_kinds(pieces[at : min(end, at + NEAR)])) > 1:
            yield Record(at, at, end, end)


def _find_headings(records: list[Record], pieces: Sequence[Piece]) -> None:
    """Bold texts of one look before several of the records head their sections."""
    found: dict[int, Piece] = {}
    for number, record in enumerate(records):
        level = pieces[record.name].frame.heading or 7
        for at in range(max(records[number - 1].end if number else 0, record.start - 4), record.name):
            piece, frame = pieces[at], pieces[at].frame
            is_between = at < record.start and piece.kind == "text" and frame.weight >= BOLD and not frame.link
            if (is_between or (1 < frame.heading < level and piece.kind in ("text", "label"))) and len(
                key(piece.text)
            ) > 1:
                found[number] = piece
    looks = Counter(piece.frame.chain for piece in found.values())
    heading = ""
    for number, record in enumerate(records):
        if number in found and looks[found[number].frame.chain] > 1:
            heading = found[number].text
        record.heading = heading
