"""A record's address, put together from the pieces around those that are plainly one."""

from collections.abc import Sequence
from itertools import pairwise

from gleanery.profiles.layout import Layout
from gleanery.profiles.pieces import Piece
from gleanery.profiles.wording import tokens

MAX_PARTS = 9
MAX_BETWEEN = 4  # lines of plain text between a street and its postcode


def address_pieces(members: Sequence[Piece], name: Piece, layout: Layout) -> list[Piece]:
    """The first address only: a second one is for post, or for another office."""
    postal = layout.splitter.postal
    seeds = [at for at, piece in enumerate(members) if piece.kind == "address"]
    seeds = [at for at in seeds if not members[at].in_prose] or seeds
    first = seeds[0] if seeds else next((at for at, piece in enumerate(members) if piece is not name and _is_marked(piece, layout)), None)
    if first is None:
        return []
    found = [members[first]]
    if found[0].in_prose:
        return found
    is_complete = postal.has_postcode(found[0].text)
    waiting: list[Piece] = []
    for piece in members[first + 1 : first + 3 * MAX_PARTS]:
        if piece.kind == "address" and not piece.in_prose and (piece.field == "place" or not _is_repeat(piece, found, is_complete, layout)):
            found += [*waiting, piece]
            waiting, is_complete = [], is_complete or postal.has_postcode(piece.text)
        elif piece.kind == "label" and piece.field in ("address", "place") or piece is name or piece.field == "link":
            continue
        elif _is_plain(piece) and len(waiting) < MAX_BETWEEN:
            waiting.append(piece)
        elif not any(one.field == "place" for one in members[first + 1 : first + 3 * MAX_PARTS]):
            break
    for piece in waiting:
        is_town = not is_complete and _is_beside(found[-1], piece) and len(tokens(piece.text)) <= 4 and not piece.reading.generic
        if not (postal.is_region(piece.text) or piece.frame.hint == "address" or is_town):
            break
        found.append(piece)
    return _lines_before(members[:first], found, name, layout) + found[:MAX_PARTS]


def _is_marked(piece: Piece, layout: Layout) -> bool:
    """Without a number: "Mill Lane", or any text in an element for addresses."""
    if piece.kind != "text" or piece.label or piece.reading.business:
        return False
    return piece.frame.hint == "address" or (len(piece.text) < 60 and layout.splitter.postal.has_street(piece.text))


def _is_repeat(piece: Piece, found: list[Piece], is_complete: bool, layout: Layout) -> bool:
    postal = layout.splitter.postal
    has_street = any(postal.has_street(one.text) for one in found)
    starts_over = is_complete and (postal.has_postcode(piece.text) or (has_street and postal.has_street(piece.text)))
    return starts_over or any(piece.text == one.text for one in found)


def _is_plain(piece: Piece) -> bool:
    is_short = piece.kind in ("text", "prose") and len(piece.text) < 50 and not piece.frame.heading
    return is_short and piece.label != piece.text and piece.field in ("", "address", "place") and not piece.reading.has_role


def _is_beside(a: Piece, b: Piece) -> bool:
    return b.gap % 1 > 0 or (a.frame.block_chain == b.frame.block_chain and a.frame.style == b.frame.style)


def _lines_before(before: Sequence[Piece], found: list[Piece], name: Piece, layout: Layout) -> list[Piece]:
    """A building or a street without a number, and the village between it and the postcode."""
    postal = layout.splitter.postal
    candidates: list[Piece] = []
    for piece in reversed(before[-MAX_BETWEEN - 1 :]):
        if piece is name or not _is_plain(piece) or piece.reading.generic or piece.reading.person >= 0.8 and not postal.has_street(piece.text):
            break
        candidates.insert(0, piece)
    lacks_street = not any(postal.has_street(piece.text) for piece in found)
    for place, piece in enumerate(candidates):
        is_attached = all(_is_beside(a, b) for a, b in pairwise([*candidates[place:], found[0]]))
        if not is_attached and not (lacks_street and postal.has_street(piece.text)):
            continue
        is_premises = layout.wording.premises.occur_in(piece.text) or (piece.kind == "text" and any(map(str.isdigit, piece.text)))
        is_marked = piece.field == "address" or (piece.frame.hint == "address" and name.frame.hint != "address")
        if is_premises or is_marked or postal.has_street(piece.text) or (lacks_street and not layout.wording.trades.occur_in(piece.text) and piece.reading.business < 1):
            return candidates[place:]
    return []


def joined(pieces: Sequence[Piece]) -> str:
    text = ""
    for before, piece in zip([None, *pieces], pieces, strict=False):
        is_code = piece.text.replace("-", "").isdecimal() or (before and before.text.isdecimal())
        runs_on = before and before.line == piece.line and (is_code or before.text[-1].isdigit() and before.text[-4:].isdecimal())
        text += ("" if not before else " " if runs_on or is_code else ", ") + piece.text
    return text
