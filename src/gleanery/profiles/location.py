"""A record's address, put together from the pieces around those that are plainly one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gleanery.profiles.layout import Layout
from gleanery.profiles.markup import Frame
from gleanery.profiles.pieces import WORDS, Piece
from gleanery.profiles.postal import Postal
from gleanery.profiles.wording import tokens

MAX_PARTS = 9
MAX_BETWEEN = 4  # lines of plain text between a street and its postcode
SHORT, MAX_LINE = 50, 140  # characters
REACH = 16  # pieces
# A distance in brackets, or the small word with which a sentence goes on after the postcode.
_TRAILER = re.compile(r" \(\d{1,4}(?:[.,]\d\d?)? ?(?:k?m|mi\w*)\b[^()]{0,20}\)$|(?<=\d{4}),? [a-z]{2,3}$")


def address_pieces(members: Sequence[Piece], name: Piece, layout: Layout) -> list[Piece]:
    """The first address only: a second one is for post, or for another office."""
    postal = layout.splitter.postal
    seeds = [at for at, piece in enumerate(members) if piece.kind == "address"]
    if any(members[at].line != name.line and postal.has_street(members[at].text) for at in seeds[:3]):
        seeds = [at for at in seeds if not _is_in_heading(members[at], name, postal)]
    if full := [at for at in seeds if not members[at].in_prose and members[at].field != "place"]:
        seeds = [at for at in seeds if not members[at].in_prose and at >= full[0] - 2]
    marked = (at for at, piece in enumerate(members[: 2 * REACH]) if piece is not name and _is_marked(piece, postal))
    if (at := seeds[0] if seeds else next(marked, None)) is None:
        return []
    if (first := members[at]).in_prose:
        return [first]
    found = _lines_after(first, [piece for piece in members[at + 1 : at + REACH] if piece is not name], postal)
    is_labelled = bool(first.label) and layout.wording.field_in(first.label) == "address"
    is_first_line = is_labelled and not postal.is_town(first.text) and found[-1].line > first.line
    if first.field == "place" and full and not is_first_line:  # a town in front of the street, which may have it again
        found = found[1:] + [first] * all(first.text not in piece.text for piece in found[1:])
    return _lines_before(members[:at], found, name, layout) + found[:MAX_PARTS]


def joined(pieces: Sequence[Piece]) -> str:
    """With commas, except around a bare postcode or house number."""
    text = pieces[0].text if pieces else ""
    for before, piece in pairwise(pieces):
        is_bare = any(one.text.replace("-", "").isdecimal() for one in (before, piece))
        is_code_first = piece.text.isdecimal() and len(piece.text) > 3 and before.text[-1].isdigit()
        runs_on = (is_bare and not is_code_first) or (before.line == piece.line and before.text[-4:].isdecimal())
        text += (" " if runs_on else ", ") + piece.text
    return _TRAILER.sub("", text)


def _is_in_heading(piece: Piece, name: Piece, postal: Postal) -> bool:
    """A heading may add the town to a name."""
    return piece.line == name.line and bool(piece.frame.heading) and not postal.has_street(piece.text)


def _is_marked(piece: Piece, postal: Postal) -> bool:
    """Without a number: "Mill Lane", or any text in an element for addresses."""
    if piece.kind != "text" or piece.label or piece.reading.is_legal or piece.reading.generic:
        return False
    is_street = len(piece.text) < SHORT and not piece.reading.business and postal.has_street(piece.text)
    return piece.frame.hint == "address" or is_street or postal.lists_places(piece.text)


def is_plain(piece: Piece, longest: int = SHORT) -> bool:
    is_short = piece.kind in WORDS and len(piece.text) < longest and not piece.frame.heading
    return is_short and not piece.is_label and piece.field in ("", "address", "place") and not piece.reading.has_role


def _is_proper(piece: Piece) -> bool:
    """Mostly capitalised, or too short for a sentence."""
    return piece.reading.shape > 0.7 or len(piece.text.split()) <= 4


def _ends_like_phrase(text: str) -> bool:
    """As in "Open 24 hours" and "Serving you since 1952"."""
    words = text.split()
    last = words[-2] if len(words) > 1 and len(words[-1]) == 4 and words[-1].isdecimal() else words[-1]
    return last.islower() and last[-2:].isalpha()


def is_other(piece: Piece) -> bool:
    return bool(piece.reading.generic) or piece.reading.is_person or piece.reading.is_legal or piece.text[0] == "("


def _hang_together(*pieces: Piece) -> bool:
    """Each is in one paragraph with the next, or in a neighbour of the same kind."""

    def is_beside(a: Frame, b: Frame) -> bool:
        are_cells = bool(a.cell and b.cell and a.cell is not b.cell)
        return (a.block.chain == b.block.chain or are_cells) and a.block.marks == b.block.marks and a.link is b.link

    return all(
        b.continues_block or (is_beside(a.frame, b.frame) and b.label in ("", a.label)) for a, b in pairwise(pieces)
    )


def _lines_after(first: Piece, following: list[Piece], postal: Postal) -> list[Piece]:
    found, waiting, is_interrupted = [first], list[Piece](), False
    for piece in following:
        if piece.kind == "address" and not piece.in_prose:
            if not _goes_on(found, piece, is_interrupted, postal):
                break
            is_one = _hang_together(found[-1], *waiting, piece)
            found += [*(one for one in waiting if is_one or one.frame.hint == "address"), piece]
            waiting, is_interrupted = [], False
        elif is_plain(piece) and len(waiting) < MAX_BETWEEN and not is_interrupted:
            waiting.append(piece)
        elif not (piece.field == "link" or (piece.kind == "label" and piece.field in ("address", "place"))):
            is_interrupted = True
    return [*found, *_endings(found, waiting, is_interrupted, postal)]


def _goes_on(found: list[Piece], piece: Piece, is_interrupted: bool, postal: Postal) -> bool:
    """Whether a piece is more of the same address."""
    if any(piece.text == one.text or (len(piece.text) > 15 and piece.text in one.text) for one in found):
        return False
    has_street, has_postcode = (any(has(one.text) for one in found) for has in (postal.has_street, postal.has_postcode))
    # What looked like a postcode and a town may have been a house number and a street.
    if len(found) == 1 and postal.is_weak(found[0].text) and not postal.is_weak(piece.text):
        has_postcode = False
    if has_postcode and (has_street or postal.has_postcode(piece.text)):
        return postal.is_region(piece.text) or (piece.field == "place" and found[-1].field == "place")
    # In a table, a number may stand between the street and the town below it.
    is_below = bool(piece.frame.cell) and piece.frame.block_chain == found[-1].frame.block_chain
    is_town = (piece.field == "place" and bool(piece.label)) or (is_below and not postal.has_street(piece.text))
    return not is_interrupted or not has_street or is_town


def _endings(found: list[Piece], waiting: list[Piece], is_enclosed: bool, postal: Postal) -> Iterator[Piece]:
    """A town or a bare postcode if the address has none, and a state or a country."""
    last, is_open = found[-1], not any(postal.has_postcode(piece.text) for piece in found)
    is_open &= not (len(found) > 1 and last.text[-5:].isdecimal() and postal.may_be_town(last.text))
    has_ending = any(postal.is_region(piece.text) or postal.may_be_town(piece.text) for piece in waiting[-1:])
    for piece in waiting:
        is_code = piece.text.replace(" ", "").replace("-", "").isdecimal() or postal.may_be_town(piece.text)
        is_short = piece.kind == "text" and len(tokens(piece.text)) <= 4 and not (piece.label or is_other(piece))
        is_in_paragraph = piece.continues_block and (is_enclosed or "," not in last.text)
        is_first = last is found[-1] and "," not in last.text
        is_county = is_enclosed and piece.reading.shape == 1 and " " not in piece.text and not piece.frame.weight
        is_next = (is_first or is_county or has_ending) and _hang_together(last, piece)
        is_town = is_short and (is_in_paragraph or is_next)
        if not (postal.is_region(piece.text) or piece.frame.hint == "address" or (is_open and (is_code or is_town))):
            return
        yield (last := piece)


def _lines_before(before: Sequence[Piece], found: list[Piece], name: Piece, layout: Layout) -> list[Piece]:
    """A building or a street without a number, and the village between it and the postcode."""
    postal, wording, line = layout.splitter.postal, layout.wording, found[0].line
    candidates: list[Piece] = []
    for piece in reversed(before[-MAX_PARTS:]):
        fits = is_plain(piece, MAX_LINE) if piece.line == line else is_plain(piece) and len(candidates) <= MAX_BETWEEN
        if piece is name or not fits or (is_other(piece) and not postal.has_street(piece.text)):
            break
        candidates.insert(0, piece)
    lacks_street = not any(postal.has_street(piece.text) for piece in found)
    lacks_street &= len(found) == 1 or postal.has_postcode(found[0].text)
    for place, piece in enumerate(candidates):
        is_street = postal.has_street(piece.text)
        is_premises = wording.premises.occur_in(piece.text) or (
            piece.kind == "text" and _is_proper(piece) and any(map(str.isdigit, piece.text))
        )
        is_marked = piece.field == "address" or (piece.frame.hint == "address" and name.frame.hint != "address")
        is_in_line = piece.line == line != name.line and piece.reading.shape > 0.7
        is_missing = (lacks_street or is_in_line) and _is_proper(piece) and not wording.trades.occur_in(piece.text)
        is_part = (is_street or is_premises or is_marked or is_missing) and _hang_together(
            *candidates[place:], found[0]
        )
        is_phrase = not (is_street or is_marked) and _ends_like_phrase(piece.text)
        if (is_part and not is_phrase) or (lacks_street and is_street):
            return candidates[place:]
    return []
