"""Which pieces of a page belong to its one subject."""

from collections.abc import Iterator

from gleanery.profiles.icons import MAX_LINE
from gleanery.profiles.layout import Layout
from gleanery.profiles.markup import BOLD
from gleanery.profiles.pieces import CONTACTS, WORDS, Piece

NEAR = 12  # lines


def members_of(layout: Layout, name: int, free: list[int], own: set[int]) -> list[Piece]:
    """What follows the name. A side column, running text or what stands before the name fill what is missing."""
    pieces, zone = layout.pieces, layout.pieces[name].frame.zone
    near = [piece for piece in pieces[max(name - 2, 0) : name] if piece.field == pieces[name].field == "name_part"]
    far: list[Piece] = []
    for at in _outside_related(layout, name, free):
        piece = pieces[at]
        # Neighbours share their town, so the template may seem to have it.
        goes_on = piece.kind == "address" and any(
            one.kind == "address" and one.line == piece.line - 1 for one in near[-1:]
        )
        # The text of a link like "E-mail" is the same on all pages, and its target is not.
        is_linked = piece.frame.link and piece.kind in CONTACTS and not _is_printed(piece, layout)
        goes_on |= bool(is_linked) and any(one.kind in CONTACTS and piece.line - one.line <= 2 for one in near[-3:])
        if at in own or goes_on or (piece.kind not in CONTACTS and at > name):
            (near if at >= name and piece.frame.zone == zone and not piece.in_prose else far).append(piece)
    near = list(_without_stray_numbers(near))
    missing = CONTACTS - {piece.kind for piece in near if piece.field not in ("place", "link")}
    fillers = [piece for piece in far if piece.kind in missing and piece.field != "link"]
    return near + [piece for piece in fillers if not piece.in_prose or missing != CONTACTS or piece.label]


def _is_printed(piece: Piece, layout: Layout) -> bool:
    return piece.text in layout.document.lines[piece.line].text[:MAX_LINE]


def _outside_related(layout: Layout, name: int, free: list[int]) -> Iterator[int]:
    """Leaves out sections like "Places nearby"."""
    pieces, depth, opened = layout.pieces, None, 0
    for at in free:
        piece = pieces[at]
        if (
            depth is not None
            and (piece.gap < depth or (piece.gap == depth and 0 < piece.frame.heading <= 2))
            and at > opened + 1
        ):
            depth = None
        if name < at < len(pieces) - 1 and is_related_heading(piece, layout):
            depth, opened = pieces[at + 1].gap, at
        if depth is None:
            yield at


def is_related_heading(piece: Piece, layout: Layout) -> bool:
    return piece.frame.weight >= BOLD and len(piece.text) < 60 and bool(layout.wording.related.search(piece.text))


def _without_stray_numbers(members: list[Piece]) -> Iterator[Piece]:
    """After the subject's own numbers, one that stands far off or within other text is someone else's."""
    last = None  # the line of its latest contact
    for place, piece in enumerate(members):
        is_near = last is not None and piece.line <= last + NEAR
        if piece.kind == "phone" and last is not None:
            before = members[place - 1]
            if not is_near or (before.line == piece.line and before.kind in WORDS and not before.is_label):
                continue
        if piece.kind == "phone" or (is_near and piece.kind in CONTACTS):
            last = piece.line
        yield piece
