"""The one business or person that a page is about, told from the site's template."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gleanery.profiles.chains import is_echoed
from gleanery.profiles.layout import Layout
from gleanery.profiles.names import trimmed
from gleanery.profiles.pieces import CONTACTS, Piece
from gleanery.profiles.records import Record
from gleanery.profiles.wording import key, tokens
from gleanery.text.words import fold

TEMPLATE = 0.6  # of the site's other pages have the line
MIN_SCORE = 1.2
NEAR = 12  # lines
FEW = 4  # records that may be the offices of the page's subject
_TITLE_PARTS = re.compile(r" [-–—|·:»>]+ |\| ?|: ")


@dataclass(slots=True)
class Subject:
    name: Piece
    members: list[Piece]
    reasons: list[str]
    is_titled: bool  # the page's title or main heading is its name
    position: int


def find_subject(
    layout: Layout, template: Sequence[float], stated: Collection[str], others: Sequence[Record]
) -> Subject | None:
    """`others` are the records of a list, which keep their contacts."""
    pieces = layout.pieces
    taken = {at for record in others for at in range(record.start, record.end)}
    own = [at for at, piece in enumerate(pieces) if at not in taken and template[piece.line] < TEMPLATE]
    contacts = [at for at in own if pieces[at].kind in CONTACTS and pieces[at].field != "link"]
    if not contacts:
        return None
    first = next((at for at in contacts if not pieces[at].in_prose and pieces[at].kind != "website"), contacts[0])
    judge = _Judge(layout, stated, [pieces[at] for at in contacts[:20]])
    known = {"not in the template": 0.4} if any(template) else {}
    scored = [(judge.reasons(pieces[at], first - at) | known, at) for at in own if pieces[at].kind == "text"]
    if not scored:
        return None
    reasons, at = max(scored, key=lambda entry: (sum(entry[0].values()), -entry[1]))
    members = _members(layout, at, [place for place, piece in enumerate(pieces) if place not in taken], set(own))
    if sum(reasons.values()) < MIN_SCORE or not _is_profile(pieces[at], members, reasons):
        return None
    is_titled = reasons["in the title"] > 0 or pieces[at].frame.heading == 1
    return Subject(pieces[at], members, [reason for reason, weight in reasons.items() if weight > 0], is_titled, at)


def are_offices(records: Sequence[Record], layout: Layout, template: Sequence[float]) -> bool:
    """Whether a short list has headings like "Postal address" for names."""
    names = [layout.pieces[record.name] for record in records]
    headings = [
        name for name in names if template[name.line] >= TEMPLATE or layout.wording.sections.occur_in(name.text)
    ]
    return len(names) <= FEW and 2 * len(headings) >= len(names)


class _Judge:
    def __init__(self, layout: Layout, stated: Collection[str], contacts: list[Piece]) -> None:
        self._wording, self._site, self._stated, self._contacts = layout.wording, layout.site, stated, contacts
        title = layout.document.title[:300]
        parts = [part for part in _TITLE_PARTS.split(title) if key(part) not in self._site.names] or [title]
        self._title, self._title_parts = set(tokens(" ".join(parts))), set(map(key, parts))
        self._counts = Counter(key(piece.text) for piece in layout.pieces if piece.kind == "text")
        self._places = key(" ".join(piece.text for piece in contacts if piece.kind == "address"))

    def reasons(self, piece: Piece, distance: int) -> dict[str, float]:
        """`distance` counts the pieces up to the first contact."""
        reading, frame, name = piece.reading, piece.frame, key(trimmed(piece.text))
        words = set(tokens(piece.text))
        marked = piece.marked
        is_titled = len(words & self._title) >= 0.6 * len(words)
        is_named = reading.business == 1 or reading.person >= 0.8
        return {
            "stands out": {1: 1.2, 2: 0.7}.get(frame.heading, 0.5 * frame.weight),
            "in the title": is_titled * (0.3 + 0.15 * min(len(words), 3) + 0.3 * (name in self._title_parts)),
            "marked as name": 0.7 * (marked == "name") + 0.6 * (piece.field == "name"),
            "stated": 1.2 * (name in self._stated),
            "reads as name": 0.6 * max(reading.business, reading.person),
            "echoed": 0.4
            * (bool(frame.weight or is_titled or 0 < distance <= 3) and is_echoed(piece.text, self._contacts)),
            "before the contacts": 0.5 if 0 < distance <= 3 else 0.2 * (distance > 0),
            "repeated": 0.15 * min(self._counts[name] - 1, 3),
            "shape": 2 * (reading.shape - 1),
            "generic": -2.0
            * (
                bool(reading.generic)
                or (not is_named and self._is_notice(piece))
                or (not is_named and self._is_about_many(piece.text))
            ),
            "other": -0.8 * (bool(piece.field and marked != "name") or piece.label == piece.text),
            "place": -1.0 * (reading.is_place or (not reading.business and name in self._places)),
            "site": -1.0 * (name in self._site.names) - 0.4 * bool(frame.link) - 0.4 * (frame.zone == "aside"),
        }

    def _is_notice(self, piece: Piece) -> bool:
        """Of an event or a vacancy."""
        return tokens(piece.text)[-1] in self._wording.events or (piece.reading.has_role and not piece.reading.business)

    def _is_about_many(self, text: str) -> bool:
        return self._wording.directories.occur_in(text) and not self._wording.organisations.occur_in(text)


def _members(layout: Layout, name: int, places: list[int], own: set[int]) -> list[Piece]:
    """What follows the name, up to a section about others. A side column or the text before fill what is missing."""
    pieces, zone = layout.pieces, layout.pieces[name].frame.zone
    near: list[Piece] = []
    far: list[Piece] = []
    skipped = None  # how deep the section about others is
    for at in places:
        piece = pieces[at]
        if skipped is not None and (piece.gap < skipped or (piece.gap == skipped and 0 < piece.frame.heading <= 2)):
            skipped = None
        if (
            piece.frame.weight >= 0.6
            and at > name
            and len(piece.text) < 60
            and layout.wording.related.search(fold(piece.text))
        ):
            skipped = piece.gap + 0.1 if at + 1 == len(pieces) else pieces[at + 1].gap
        # Neighbours share their town, so the template may seem to have it.
        goes_on = piece.kind == "address" and any(
            one.kind == "address" and one.line == piece.line - 1 for one in near[-1:]
        )
        if skipped is None and (at in own or goes_on or (piece.kind not in CONTACTS and at > name)):
            (near if at >= name and piece.frame.zone == zone and not piece.in_prose else far).append(piece)
    near = list(_without_stray_numbers(near))
    kinds = {piece.kind for piece in near}
    fillers = [piece for piece in far if piece.kind in CONTACTS - kinds and piece.field != "link"]
    return near + [piece for piece in fillers if not piece.in_prose or not kinds.isdisjoint(CONTACTS) or piece.label]


def _without_stray_numbers(members: list[Piece]) -> Iterator[Piece]:
    """After the subject's own numbers, one that stands far off or within other text is someone else's."""
    last = None
    for before, piece in pairwise([members[0], *members] if members else []):
        if piece.kind == "phone" and last is not None:
            is_in_text = before.line == piece.line and before.kind in ("text", "prose") and before.label != before.text
            if is_in_text or piece.line > last + NEAR:
                continue
        if piece.kind == "phone" or (last is not None and piece.kind in CONTACTS and piece.line <= last + NEAR):
            last = piece.line
        yield piece


def _is_profile(name: Piece, members: list[Piece], reasons: dict[str, float]) -> bool:
    """An article may mention a number, and a heading may look like a name, so it takes two signs."""
    kinds = {piece.kind for piece in members if piece.field not in ("link", "place")} & CONTACTS
    is_named = max(name.reading.business, name.reading.person) >= 0.7 or reasons["stated"] or reasons["marked as name"]
    is_labelled = any(piece.label and not piece.in_prose for piece in members if piece.kind in CONTACTS - {"website"})
    stated = [
        piece
        for piece in members
        if piece.kind in CONTACTS - {"website"} and (not piece.in_prose or name.reading.person >= 0.8)
    ]
    is_close = any(abs(piece.line - name.line) <= NEAR for piece in stated)
    return (
        bool(stated and kinds - {"website"})
        and (is_close or bool(reasons["in the title"] and len(kinds) + is_labelled > 1))
        and len(kinds) + bool(is_named or reasons["echoed"] or is_labelled) >= 2
    )
