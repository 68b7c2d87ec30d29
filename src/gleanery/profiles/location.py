"""A record's address, put together from the pieces around those that are plainly one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from gleanery.profiles.layout import Layout
from gleanery.profiles.pieces import WORDS, Piece
from gleanery.profiles.postal import Postal
from gleanery.profiles.wording import tokens

MAX_PARTS = 9
MAX_BETWEEN = 4  # lines of plain text between a street and its postcode
MAX_LINE = 140  # characters
REACH = 16  # pieces


def address_pieces(members: Sequence[Piece], name: Piece, layout: Layout) -> list[Piece]:
    """The first address only: a second one is for post, or for another office."""
    postal = layout.splitter.postal
    seeds = [at for at, piece in enumerate(members) if piece.kind == "address"]
    full = [at for at in seeds if not members[at].in_prose and members[at].field != "place"]
    if full:  # a town may come first, as a column before the street
        seeds = [at for at in seeds if not members[at].in_prose and at >= full[0] - 2]
    seeds = seeds or [
        at for at, piece in enumerate(members[: 2 * REACH]) if piece is not name and _is_marked(piece, postal)
    ]
    if not seeds:
        return []
    first = seeds[0]
    if members[first].in_prose:
        return [members[first]]
    found = _lines_after(
        members[first], [piece for piece in members[first + 1 : first + REACH] if piece is not name], postal
    )
    found.sort(key=lambda piece: piece is members[first] and piece.field == "place" and bool(full))
    return _lines_before(members[:first], found, name, layout) + found[:MAX_PARTS]


def _is_marked(piece: Piece, postal: Postal) -> bool:
    """Without a number: "Mill Lane", or any text in an element for addresses."""
    if piece.kind != "text" or piece.label or piece.reading.is_legal or piece.reading.generic:
        return False
    is_street = len(piece.text) < 60 and not piece.reading.business and postal.has_street(piece.text)
    return piece.frame.hint == "address" or is_street or postal.lists_places(piece.text)


def mark_by_position(records: Sequence[Sequence[Piece]], names: Sequence[Piece]) -> None:
    """Where the other records of a list have their address, a text is an address whatever its form."""

    def slot(piece: Piece, name: Piece) -> tuple[object, ...]:
        return (
            piece.frame.block_chain,
            piece.frame.style,
            piece.frame.block.ordinal - name.frame.block.ordinal,
            piece.line - name.line,
        )

    openers: Counter[tuple[object, ...]] = Counter()
    others: dict[tuple[object, ...], list[Piece]] = defaultdict(list)
    for members, name in zip(records, names, strict=True):
        if first := next((piece for piece in members if piece.kind == "address" and not piece.in_prose), None):
            openers[slot(first, name)] += 1
            continue
        for piece in members:
            if (
                piece is not name
                and _is_plain(piece, MAX_LINE)
                and piece.reading.shape > 0.5
                and not piece.reading.is_person
                and not piece.reading.generic
            ):
                others[slot(piece, name)].append(piece)
    for place, count in openers.items():
        if count >= max(2, len(others[place]) / 2):
            for piece in others[place]:
                piece.kind = "address"


def _lines_after(first: Piece, following: list[Piece], postal: Postal) -> list[Piece]:
    found, waiting, is_adjacent = [first], list[Piece](), True
    has_street, has_postcode = postal.has_street(first.text), postal.has_postcode(first.text)
    for piece in following:
        if piece.kind == "address" and not piece.in_prose:
            is_street, is_postcode = postal.has_street(piece.text), postal.has_postcode(piece.text)
            is_column = (
                piece.field == "place" and bool(piece.label) and (len(found) > 1 or not has_postcode or not has_street)
            )
            is_column = is_column and not (has_postcode and has_street and not found[-1].label)
            # What looked like a postcode and a town was a house number and a street.
            has_postcode &= not (
                len(found) == 1 and postal.is_weak(first.text) and is_postcode and not postal.is_weak(piece.text)
            )
            starts_over = (
                has_postcode and (is_postcode or has_street) and not is_column and not postal.is_region(piece.text)
            )
            if (
                starts_over
                or not (is_adjacent or is_column or not has_street)
                or any(piece.text == one.text or (len(piece.text) > 15 and piece.text in one.text) for one in found)
            ):
                break
            found += [*waiting, piece] if _hang_together([found[-1], *waiting, piece]) else [piece]
            waiting, is_adjacent = [], True
            has_street, has_postcode = has_street or is_street, has_postcode or is_postcode
        elif _is_plain(piece) and len(waiting) < MAX_BETWEEN and is_adjacent:
            waiting.append(piece)
        elif not (piece.field == "link" or (piece.kind == "label" and piece.field in ("address", "place"))):
            is_adjacent = False
    for number, piece in enumerate(waiting):
        is_short = (
            len(tokens(piece.text)) <= 4
            and not piece.reading.generic
            and not piece.reading.is_person
            and not piece.label
        )
        is_town = (
            not has_postcode and is_short and _is_beside(found[-1], piece) and (number == 0 or piece.continues_block)
        )
        is_code = not has_postcode and piece.text.replace(" ", "").replace("-", "").isdecimal()
        if not (
            postal.is_region(piece.text)
            or piece.frame.hint == "address"
            or is_code
            or (
                is_town
                and piece.kind == "text"
                and ("," not in found[-1].text or (piece.continues_block and not is_adjacent))
            )
        ):
            break
        found.append(piece)
    return found


def _is_plain(piece: Piece, longest: int = 50) -> bool:
    is_short = piece.kind in WORDS and len(piece.text) < longest and not piece.frame.heading
    return is_short and not piece.is_label and piece.field in ("", "address", "place") and not piece.reading.has_role


def _is_beside(a: Piece, b: Piece) -> bool:
    """In one paragraph, or in neighbours of one kind."""
    x, y = a.frame.block, b.frame.block
    are_cells = x.cell is not y.cell and bool(x.cell and y.cell) and not b.label
    return b.continues_block or (
        (x.chain == y.chain or are_cells) and x.marks == y.marks and a.frame.link is b.frame.link
    )


def _hang_together(pieces: list[Piece]) -> bool:
    return all(_is_beside(a, b) for a, b in pairwise(pieces))


def _lines_before(before: Sequence[Piece], found: list[Piece], name: Piece, layout: Layout) -> list[Piece]:
    """A building or a street without a number, and the village between it and the postcode."""
    postal, wording = layout.splitter.postal, layout.wording
    candidates: list[Piece] = []
    for piece in reversed(before[-MAX_PARTS:]):
        if len(candidates) > MAX_BETWEEN and piece.line != found[0].line:
            break
        is_other = piece.reading.generic or piece.reading.is_person or piece.reading.is_legal
        if (
            piece is name
            or not _is_plain(piece, MAX_LINE if piece.line == found[0].line else 50)
            or (is_other and not postal.has_street(piece.text))
        ):
            break
        candidates.insert(0, piece)
    lacks_street = not any(postal.has_street(piece.text) for piece in found)
    for place, piece in enumerate(candidates):
        is_street = postal.has_street(piece.text)
        if not (_hang_together([*candidates[place:], found[0]]) or (lacks_street and is_street)):
            continue
        is_premises = wording.premises.occur_in(piece.text) or (
            piece.kind == "text" and any(map(str.isdigit, piece.text))
        )
        is_marked = piece.field == "address" or (piece.frame.hint == "address" and name.frame.hint != "address")
        is_in_line = piece.line == found[0].line != name.line and piece.reading.shape > 0.7
        if (
            is_premises
            or is_marked
            or is_street
            or (is_in_line and not wording.trades.occur_in(piece.text))
            or (lacks_street and not wording.trades.occur_in(piece.text))
        ):
            return candidates[place:]
    return []


def joined(pieces: Sequence[Piece]) -> str:
    """With commas, except around a bare postcode or house number."""
    text = pieces[0].text if pieces else ""
    for before, piece in pairwise(pieces):
        is_bare = any(one.text.replace("-", "").isdecimal() for one in (before, piece))
        is_code_first = piece.text.isdecimal() and len(piece.text) > 3 and before.text[-1].isdigit()
        runs_on = (is_bare and not is_code_first) or (before.line == piece.line and before.text[-4:].isdecimal())
        text += (" " if runs_on else ", ") + piece.text
    return text
