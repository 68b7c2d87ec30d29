"""Where a text's own form leaves open what it is, its neighbours decide."""

import re
from collections.abc import Mapping, Sequence

from gleanery.profiles.icons import MAX_LINE, follows_fax_icon
from gleanery.profiles.markup import BOLD
from gleanery.profiles.pieces import DIRECT, FIRM, WORDS, Piece
from gleanery.profiles.postal import Postal
from gleanery.profiles.splitting import Splitter
from gleanery.profiles.wording import key
from gleanery.web import Line

MIN_SENTENCE = 50  # characters
REACH = 7  # pieces
_HIDDEN = re.compile(r"hidden|display: ?none")
_POSTCODE_LAST = (None, "US", "CA", "GB", "IE", "IN")


def settle_line(pieces: Sequence[Piece], line: Line, splitter: Splitter) -> None:
    """Links cut a sentence into stretches, of which only the first may be a name."""
    is_sentence = len(pieces) > 1 and len(line.text) > MIN_SENTENCE and splitter.segmenter.is_prose(line.text)
    for place, piece in enumerate(pieces):
        if piece.kind == "phone" and not piece.field and follows_fax_icon(line, piece.text):
            piece.field = "fax"
        elif piece.kind == "email" and _is_disguised(piece.text, line):
            piece.kind = "action"
        elif piece.kind == "email" and piece.frame.link and place and not piece.label:
            piece.in_prose |= _is_worded_link(pieces[place - 1], piece, line)
        if is_sentence and piece.kind in FIRM and not piece.label:
            piece.in_prose |= any(one.kind == "prose" for one in pieces[max(place - 2, 0) : place])
        elif is_sentence and piece.kind == "text" and not piece.is_label and piece.frame.weight < BOLD:
            piece.kind = "prose" if place or piece.reading.shape < 0.7 else "text"


def _is_worded_link(before: Piece, email: Piece, line: Line) -> bool:
    """As in "write to the author", where words link to an address."""
    is_printed = len(line.text) < MAX_LINE and email.text in line.text
    return before.kind in WORDS and before.reading.shape < (0.5 if is_printed else 0.9)


def _is_disguised(email: str, line: Line) -> bool:
    """Whether hidden text stands within an address, to spoil it for programs."""
    if not 2 < len(line.spans) < 20 or (start := line.text.find(email)) < 0:
        return False
    inner = (
        span for span in line.spans if start < span.start - line.start and span.end - line.start < start + len(email)
    )
    return any(_HIDDEN.search(str(span.element.attributes)) for span in inner)


def settle_addresses(pieces: Sequence[Piece], splitter: Splitter, region: str | None) -> None:
    postal = splitter.postal
    for at, piece in enumerate(pieces):
        if piece.kind == "address":
            around = (*pieces[max(at - 2, 0) : at], *pieces[at + 1 : at + 3])
            is_alone = not piece.field and not any(one.kind in FIRM for one in around)
            if is_alone and region in _POSTCODE_LAST and postal.is_weak(piece.text):
                piece.kind = "prose"
        elif piece.kind in WORDS and not piece.is_label and not piece.reading.is_legal and at:
            before, after = pieces[at - 1], pieces[min(at + 1, len(pieces) - 1)]
            is_beside = "address" in (before.kind, after.kind)
            if _is_marked(piece, postal) or (is_beside and _completes(before, piece, after, splitter)):
                piece.kind = "address"
            elif "," in piece.text and _is_town(before, piece, postal):
                piece.kind, piece.field = "address", "place" if piece.text.count(",") == 1 else ""
    for at, piece in enumerate(pieces):
        if piece.kind == "address" and piece.frame.cell and piece.row == 0:
            _mark_street_above(pieces[max(at - REACH, 0) : at], piece, postal)
        elif piece.kind in DIRECT and not piece.in_prose:
            _mark_unknown_form(pieces[max(at - REACH, 0) : at], postal)


def settle_pins(pieces: Sequence[Piece], pictured: Mapping[str, str]) -> None:
    """The text after a map's pin is the address, unless that stands beside it. Then it is a name or a distance."""
    for at, piece in enumerate(pieces if pictured else ()):
        is_pinned = piece.kind == "text" and not piece.reading.generic and pictured.get(key(piece.text)) == "address"
        if is_pinned and piece.frame.weight < BOLD and ("," in piece.text or not piece.frame.link):
            around = pieces[max(at - 1, 0) : at + 3]
            if not any(one.kind == "address" for one in around):
                piece.kind, piece.field = "address", "" if "," in piece.text else "place"


def _mark_street_above(before: Sequence[Piece], town: Piece, postal: Postal) -> None:
    """In a table, the cells beside a street come between it and its town."""
    above = next((one for one in reversed(before) if one.frame.block_chain == town.frame.block_chain), None)
    is_apart = above and above.kind == "text" and above is not before[-1] and above.frame.weight <= town.frame.weight
    if above and is_apart and not postal.has_street(town.text) and postal.may_be_street(above.text):
        above.kind = "address"


def _mark_unknown_form(before: Sequence[Piece], postal: Postal) -> None:
    """The plain lines between a name that stands out and a number, if together they may be an address."""
    lines = [piece for piece in before if piece.kind != "label"]
    start = len(lines)
    while start and _is_plain_line(lines[start - 1]):
        start -= 1
    is_led = 0 < start < len(lines) and lines[start - 1].kind == "text" and lines[start - 1].frame.weight
    if is_led and postal.may_be_address([piece.text for piece in lines[start:]]):
        for piece in lines[start:]:
            piece.kind = "address"


def _is_plain_line(piece: Piece) -> bool:
    reading = piece.reading
    is_other = piece.frame.weight or piece.label or reading.generic or reading.has_role or reading.is_legal
    is_code = len(piece.text) < 9 and piece.text.isdecimal()
    return ((piece.kind == "text" and reading.shape > 0.55) or is_code or piece.field == "place") and not is_other


def _is_marked(piece: Piece, postal: Postal) -> bool:
    """Two of three signs: a class, a number, and a street or building before a comma."""
    has_class = piece.frame.hint == "address"
    if not (has_class or "," in piece.text) or piece.frame.heading or len(piece.text) > 120:
        return False
    has_number = 0 < sum(map(str.isdigit, piece.text)) < 12
    is_plain = piece.kind == "text" and not piece.frame.weight
    is_numbered_place = has_number and is_plain and postal.may_be_street(piece.text.partition(",")[0])
    return (has_class and has_number) or ((has_class or is_numbered_place) and postal.lists_places(piece.text))


def _completes(before: Piece, piece: Piece, after: Piece, splitter: Splitter) -> bool:
    """Whether a text is the missing half of an address, or stands between the halves."""
    postal = splitter.postal
    lacks_town = before.kind == "address" and before.field != "place" and not postal.has_postcode(before.text)
    lacks_street = after.kind == "address" and not postal.has_street(after.text)
    is_between = lacks_street and ((piece.continues_block and after.continues_block) or piece.line == after.line)
    is_between |= after.kind == "address" and piece.continues_block and postal.has_street(piece.text)
    if lacks_town and (is_between or postal.may_be_town(piece.text)):
        return True
    is_plain = piece.frame.weight <= after.frame.weight and not splitter.wording.trades.occur_in(piece.text)
    follows_name = before.kind in WORDS or before.kind == "label" or piece.text[0].isdigit()
    return lacks_street and is_plain and follows_name and piece.field != "name" and postal.may_be_street(piece.text)


def _is_town(before: Piece, piece: Piece, postal: Postal) -> bool:
    """A town with its state is the name of a branch if it leads a record, and else where that is."""
    is_led = before.kind in ("text", "label", "address") and before.frame.weight >= piece.frame.weight
    is_other = piece.reading.business or piece.reading.is_person or piece.marked == "name" or piece.frame.heading
    return is_led and not is_other and postal.is_town(piece.text)
