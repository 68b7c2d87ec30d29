"""From the pieces of a record to the fields of a profile."""

from collections import defaultdict
from collections.abc import Container, Sequence

from gleanery.profiles.answer import Profile
from gleanery.profiles.combining import add_email, add_printed
from gleanery.profiles.layout import Layout
from gleanery.profiles.location import address_pieces, joined
from gleanery.profiles.names import trimmed
from gleanery.profiles.pieces import WORDS, Piece
from gleanery.profiles.scoring import is_echoed
from gleanery.profiles.site import domain_of, is_platform
from gleanery.profiles.wording import key

MIN_DESCRIPTION, SHORT, MAX_DESCRIPTION = 35, 80, 5000  # characters
MAX_OTHER = 50  # labelled values
NEAR_NAME = 12  # pieces


def read_fields(name: Piece, members: Sequence[Piece], layout: Layout, common: Container[str] = ()) -> Profile:
    """`common` are the texts that most records of the list have, such as those of buttons."""
    place = members.index(name)
    beside = members[max(place - 2, 0) : place + 3]
    parts = [piece for piece in beside if piece is name or (piece.field == "name_part" and piece.kind == "text")]
    located = address_pieces(members, name, layout)
    profile = Profile(" ".join(trimmed(piece.text) for piece in parts), address=joined(located) or None)
    # Of two spellings of a number, the bare one is that of a link.
    for piece in sorted(members, key=lambda piece: piece.frame.link is not None and piece.text.lstrip("+").isdecimal()):
        if piece.kind == "phone":
            add_printed(profile, piece.text, piece.field, layout.region)
        elif piece.kind == "email":
            add_email(profile, piece.text)
    profile.sponsored = any(key(piece.text) in layout.wording.sponsored for piece in members if len(piece.text) < 20)
    profile.website, profile.detail_page = _website(name, members, layout), _detail_page(name, members, layout)
    used = {*parts, *located}
    rest = [piece for piece in members if piece not in used and piece.kind in WORDS and not piece.is_label]
    _read_labelled(profile, [piece for piece in rest if piece.label not in ("", name.text)], common)
    if name.reading.person and not name.is_label and layout.wording.roles.occur_in(name.label):
        profile.role = profile.role or name.label
    near = set(members[max(place - NEAR_NAME, 0) : place + NEAR_NAME])
    unlabelled = [piece for piece in rest if piece.label in ("", name.text) and key(piece.text) != key(profile.name)]
    left = [piece for piece in unlabelled if not (piece in near and _takes_short(profile, piece, common))]
    profile.description = profile.description or _description([piece for piece in left if piece.text not in common])
    return profile


def join_split_names(records: Sequence[Sequence[Piece]], names: Sequence[Piece], layout: Layout) -> None:
    """Given and family names may stand in two cells without a header."""
    pairs = []
    for members, name in zip(records, names, strict=True):
        place = members.index(name)
        for other in members[max(place - 1, 0) : place + 2]:
            if other is not name and other.kind == "text" and not other.label and " " not in other.text + name.text:
                pairs.append((name, other))
                break
    given = sum(any(key(piece.text) in layout.wording.given_names for piece in pair) for pair in pairs)
    for name, other in pairs if given >= max(2, 0.4 * len(names)) else ():
        name.field = other.field = "name_part"


def _website(name: Piece, members: Sequence[Piece], layout: Layout) -> str | None:
    """One that is printed, or else a link on the name, on a word like "website", or to a domain like the name."""
    sites = [piece for piece in members if piece.kind == "website" and not is_platform(domain_of(piece.text))]
    if not sites:
        return None
    printed = (piece for piece in sites if piece.field != "link" and domain_of(piece.text) != layout.site.domain)
    if first := next(printed, None):
        return first.text
    links = [piece for piece in sites if piece.field == "link"]
    labels = (piece for piece in members if layout.wording.field_in(piece.label or piece.text[:40]) == "website")
    announced = {piece.frame.link for piece in (name, *labels)}
    ranked = (
        [piece for piece in links if piece.frame.link in announced],
        [piece for piece in links if is_echoed(name.text, [piece])],
        links if len({domain_of(piece.text) for piece in links}) == 1 and len(members) < 3 * NEAR_NAME else [],
    )
    return next((pieces[0].text for pieces in ranked if pieces), None)


def _detail_page(name: Piece, members: Sequence[Piece], layout: Layout) -> str | None:
    buttons = (piece for piece in members if piece.kind == "action" and key(piece.text) in layout.wording.details)
    links = filter(None, (layout.links.get(piece.frame.link) for piece in (name, *buttons)))
    return next(filter(layout.site.is_other_page, map(layout.site.address_of, links)), None)


def _read_labelled(profile: Profile, pieces: list[Piece], common: Container[str]) -> None:
    values: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for piece in pieces:
        if len(piece.text) < SHORT or piece.text not in common:
            values[piece.label, piece.field][piece.text] = None
    for (label, field), texts in values.items():
        value = ", ".join(texts)[:MAX_DESCRIPTION]
        target = "contact_person" if field == "contact" and len(value) < SHORT and value[0].isupper() else field
        if target in ("description", "category", "role", "contact_person") and not getattr(profile, target):
            setattr(profile, target, value)
        elif len(profile.other) < MAX_OTHER and field not in ("name", "name_part"):
            profile.other[label] = value


def _takes_short(profile: Profile, piece: Piece, common: Container[str]) -> bool:
    """Whether a text without a label became the category, the role or the contact person."""
    reading, hint = piece.reading, piece.frame.hint
    is_shared_trade = 0 < reading.business < 1 and piece.text in common
    fits = {
        "category": hint == "category" or reading.generic == "category" or is_shared_trade,
        "role": hint == "role" or (reading.has_role and not reading.is_person),
        "contact_person": reading.is_person,
    }
    field = next((field for field, does in fits.items() if does and not getattr(profile, field)), None)
    if field and len(piece.text) < SHORT:
        setattr(profile, field, piece.text[1:-1] if piece.text[0] + piece.text[-1] == "()" else piece.text)
        return True
    return False


def _description(pieces: list[Piece]) -> str | None:
    """The longest marked text or else the longest prose, with the paragraphs beside it."""
    plain = [piece for piece in pieces if not piece.frame.heading]
    prose = [
        one for one in plain if len(one.text) >= MIN_DESCRIPTION and one.reading.shape < 0.7 and not one.frame.link
    ]
    if not (chosen := [piece for piece in plain if piece.frame.hint == "description"] or prose):
        return None
    around = max(chosen, key=lambda piece: len(piece.text)).frame.block.parent
    return " ".join(dict.fromkeys(one.text for one in chosen if one.frame.block.parent is around))[:MAX_DESCRIPTION]
