"""The one business or person that a page may be about, told from the site's template."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gleanery.profiles.genres import is_headline
from gleanery.profiles.layout import Layout
from gleanery.profiles.markup import BOLD
from gleanery.profiles.members import NEAR, members_of
from gleanery.profiles.names import trimmed
from gleanery.profiles.persons import has_mailbox
from gleanery.profiles.pieces import CONTACTS, FIRM, Piece, firm_kinds
from gleanery.profiles.records import Record
from gleanery.profiles.scoring import is_echoed
from gleanery.profiles.site import title_parts
from gleanery.profiles.wording import key, tokens

TEMPLATE = 0.6  # of the site's other pages have the line
MIN_SCORE = 1.2


@dataclass(slots=True)
class Subject:
    name: Piece
    position: int
    members: list[Piece]
    reasons: dict[str, float]
    leads_title: bool

    @property
    def is_titled(self) -> bool:
        return self.reasons["in the title"] > 0 or self.name.frame.heading == 1

    @property
    def heads_address(self) -> bool:
        return self.is_titled and self.reasons["heads the address"] > 0


def find_subject(
    layout: Layout, template: Sequence[float], stated: Collection[str], others: Sequence[Record]
) -> Subject | None:
    """`others` are the records of a list, which keep their contacts."""
    pieces = layout.pieces
    taken = {at for record in others for at in range(record.start, record.end)}
    free = [at for at in range(len(pieces)) if at not in taken and not _is_advertised(pieces, at)]
    own = [at for at in free if template[pieces[at].line] < TEMPLATE]
    contacts = [at for at in own if pieces[at].kind in CONTACTS and pieces[at].field != "link"]
    first = next((at for at in contacts if pieces[at].kind in FIRM and not pieces[at].in_prose), None)
    first = next((at for at in contacts if pieces[at].kind in FIRM), None) if first is None else first
    texts = [at for at in own if pieces[at].kind == "text"]
    if first is None or not texts:
        return None
    # A number or an e-mail address far above the street is rather the site's own.
    street = next((at for at in contacts if pieces[at].kind == "address" and firm_kinds([pieces[at]])), first)
    if any(pieces[at].frame.heading == 1 for at in range(first, street)):
        contacts, first = [at for at in contacts if at > first], street
    judge = _Judge(layout, stated, [pieces[at] for at in contacts[:20]], any(template))
    reasons, at = max(
        ((judge.reasons(pieces[at], first - at), at) for at in texts), key=lambda one: sum(one[0].values())
    )
    subject = Subject(pieces[at], at, members_of(layout, at, free, set(own)), reasons, judge.leads_title(pieces[at]))
    return subject if sum(reasons.values()) >= MIN_SCORE and _is_profile(subject, layout) else None


def _is_advertised(pieces: Sequence[Piece], at: int) -> bool:
    """A contact in a side column, right after the link to another firm."""
    piece, before = pieces[at], pieces[at - 1]
    return piece.frame.zone == "aside" and piece.kind in FIRM and bool(before.frame.link and before.reading.business)


class _Judge:
    def __init__(self, layout: Layout, stated: Collection[str], contacts: list[Piece], has_template: bool) -> None:
        self._wording, self._site_names, self._stated = layout.wording, layout.site.names, stated
        self._is_contact_page = layout.wording.field_in(layout.heading[:40]) == "contact"
        self._contacts, self._has_template = contacts, has_template
        title = layout.document.title[:300]
        parts = [part for part in title_parts(layout.document) if key(part) not in self._site_names] or [title]
        self._title, self._title_parts = set(tokens(" ".join(parts))), set(map(key, parts))
        self._title_start = key(parts[0])
        self._counts = Counter(key(piece.text) for piece in layout.pieces if piece.kind == "text")
        headings = [
            piece
            for piece in layout.pieces
            if piece.frame.heading and piece.kind == "text" and not piece.reading.generic
        ]
        self._last_heading = next((one for one in reversed(headings) if 0 < contacts[0].line - one.line <= NEAR), None)
        self._opens_with_address = contacts[0].kind == "address" and not contacts[0].in_prose
        self._emails = [piece.text for piece in contacts if piece.kind == "email"]
        places = [word for piece in contacts if piece.kind == "address" for word in tokens(piece.text)]
        self._places, self._place_words = "".join(places), set(places)

    def leads_title(self, piece: Piece) -> bool:
        return self._title_start.startswith(key(trimmed(piece.text)))

    def reasons(self, piece: Piece, distance: int) -> dict[str, float]:
        """`distance` counts the pieces up to the first contact."""
        reading, frame, name, words = piece.reading, piece.frame, key(trimmed(piece.text)), set(tokens(piece.text))
        is_titled, is_close = len(words & self._title) >= 0.6 * len(words), 0 < distance <= 3
        is_marked, leads_title = piece.marked in ("name", "name_part"), self.leads_title(piece)
        is_certain = frame.heading == 1 and leads_title and 0 < distance <= 2 and reading.generic != "section"
        is_above = piece.line < self._contacts[0].line
        is_leading = (is_close and frame.weight >= BOLD) or (distance == 1 and reading.business > 0 and is_above)
        is_owner = name in self._site_names and not (self._is_contact_page and is_leading)
        main = 1.2 if is_titled or not self._title else 0.8  # one that the title lacks may be the site's name
        return {
            "stands out": {1: main, 2: 0.7}.get(frame.heading, 0.5 * frame.weight),
            "in the title": is_titled
            * (0.3 + 0.15 * min(len(words), 3) + 0.3 * (name in self._title_parts or leads_title)),
            "marked as name": is_marked * (1.3 if piece.label else 0.7),
            "stated": 1.2 * (name in self._stated),
            "reads as name": 0.6 * max(reading.business, reading.person),
            "echoed": 0.4 * (bool(frame.weight or is_titled or is_close) and is_echoed(piece.text, self._contacts)),
            "before the contacts": 0.5 if is_close or piece is self._last_heading else 0.2 * (distance > 0),
            "heads the address": 0.45 * (is_leading and self._opens_with_address),
            "has its mailbox": 0.6 * bool(reading.person and has_mailbox(piece.text, self._emails)),
            "repeated": 0.15 * min(self._counts[key(piece.text)] - 1, 3),
            "not in the template": 0.4 * self._has_template,
            "shape": 2 * (reading.shape - 1),
            "generic": -2.0 * (not is_certain and self._is_generic(piece)),
            "marked as other": -0.8 * (piece.is_label or bool(piece.field and not is_marked)),
            "is a place": -1.0
            * (not is_certain and (reading.is_place or (not reading.business and name in self._places))),
            "a kind in a place": -1.0 * (not is_certain and self._is_kind_in_place(piece)),
            "adds to a name": -0.5 * (piece.row < 0 and bool(frame.heading) and not leads_title),
            "of the site": -1.0 * is_owner
            - 0.4 * (bool(frame.link) and not (is_leading and frame.heading))
            - 0.4 * (frame.zone == "aside"),
        }

    def _is_kind_in_place(self, piece: Piece) -> bool:
        """As in "Pub in Sampleton" and "Sampleton Restaurants", but not "Sampleton Bakery"."""
        wording, words = self._wording, tokens(piece.text)
        rest = [word for word in words if word not in self._place_words and word not in wording.particles]
        if not rest or len(rest) == len(words) or not all(word in wording.trades for word in rest):
            return False
        return rest[-1].endswith("s") or any(word in wording.locatives for word in words)

    def _is_generic(self, piece: Piece) -> bool:
        """The heading of a section, a list, an event or a vacancy."""
        reading, wording = piece.reading, self._wording
        if reading.generic or reading.is_legal or reading.is_person:
            return bool(reading.generic)
        is_list = wording.directories.occur_in(piece.text) and not wording.organisations.occur_in(piece.text)
        return is_list or tokens(piece.text)[-1] in wording.events or (reading.has_role and not reading.business)


def _is_profile(subject: Subject, layout: Layout) -> bool:
    """An article may mention a number, and a heading may look like a name, so it takes two signs."""
    name, reasons, reading = subject.name, subject.reasons, subject.name.reading
    contacts = [piece for piece in subject.members if piece.kind in CONTACTS and piece.field not in ("link", "place")]
    firm = [one for one in contacts if one.kind in FIRM and (not one.in_prose or (one.label and reading.is_person))]
    kinds, is_labelled = {piece.kind for piece in contacts}, any(piece.label for piece in firm)
    is_named = bool(reading.is_legal or reading.is_person or reasons["stated"] or reasons["marked as name"])
    if not is_named and is_headline(name, subject.members, layout):
        return False
    # Manuals and articles show an e-mail address more often than a street or a number.
    has_premises = any(piece.kind != "email" for piece in firm)
    if not has_premises and not (subject.is_titled or name.frame.heading) and layout.has_topic:
        return False
    is_likely = has_premises and bool(len(kinds) > 1 or reading.business or reasons["echoed"])
    is_close = any(abs(piece.line - name.line) <= NEAR for piece in firm)
    is_tied = is_close or bool(firm and subject.is_titled and (len(kinds) > 1 or is_labelled or reading.is_person))
    return is_tied and (is_named or is_labelled or is_likely or reasons["has its mailbox"] > 0)
