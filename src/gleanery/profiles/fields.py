"""From the pieces of a record to the fields of a profile."""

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

MIN_DESCRIPTION, MAX_DESCRIPTION = 35, 5000  # characters
MAX_OTHER = 50  # labelled values
NEAR_NAME = 12  # pieces


def read_fields(name: Piece, members: Sequence[Piece], layout: Layout, common: Container[str] = ()) -> Profile:
    """`common` are the texts that most records of the list have, such as those of buttons."""
    place = members.index(name)
    parts = [
        piece for piece in members[max(place - 2, 0) : place + 3] if piece.field == "name_part" and piece.kind == "text"
    ]
    parts = (
        [piece for piece in members[max(place - 2, 0) : place + 3] if piece is name or piece in parts]
        if parts
        else [name]
    )
    profile = Profile(" ".join(trimmed(piece.text) for piece in parts))
    located = address_pieces(members, name, layout)
    profile.address = joined(located) or None
    # Of two spellings of a number, the bare one is that of a link.
    for piece in sorted(members, key=lambda piece: piece.frame.link is not None and piece.text.lstrip("+").isdecimal()):
        if piece.kind == "phone":
            add_printed(profile, piece.text, piece.field, layout.region)
        elif piece.kind == "email":
            add_email(profile, piece.text)
    profile.sponsored = any(key(piece.text) in layout.wording.sponsored for piece in members if len(piece.text) < 20)
    profile.website = _website(name, members, layout)
    profile.detail_page = _detail_page(name, members, layout)
    used = {*parts, *located}
    rest = [piece for piece in members if piece not in used and piece.kind in WORDS and not piece.is_label]
    _read_labelled(
        profile, [one for one in rest if len(one.text) < 2 * MIN_DESCRIPTION or one.text not in common], name
    )
    if not name.is_label and layout.wording.roles.occur_in(name.label) and name.reading.person:
        profile.role = profile.role or name.label
    near = set(members[max(place - NEAR_NAME, 0) : place + NEAR_NAME])
    _read_unlabelled(profile, [piece for piece in rest if not piece.label or piece.label == name.text], near, common)
    return profile


def _website(name: Piece, members: Sequence[Piece], layout: Layout) -> str | None:
    """One that is printed, or else a link on the name, on a word like "website", or to a domain like the name."""
    sites = [piece for piece in members if piece.kind == "website"]
    for piece in sites:
        if (
            piece.field != "link"
            and not is_platform(domain_of(piece.text))
            and domain_of(piece.text) != layout.site.domain
        ):
            return piece.text
    links = [piece for piece in sites if piece.field == "link"]
    announced = {
        piece.frame.link
        for piece in members
        if piece is name or (piece.frame.link and layout.wording.field_in(piece.label or piece.text[:40]) == "website")
    }
    ranked = (
        [piece for piece in links if piece.frame.link in announced],
        [piece for piece in links if is_echoed(name.text, [piece])],
        links if len({domain_of(piece.text) for piece in links}) == 1 and len(members) < 3 * NEAR_NAME else [],
    )
    return next((pieces[0].text for pieces in ranked if pieces), None)


def _detail_page(name: Piece, members: Sequence[Piece], layout: Layout) -> str | None:
    for piece in (name, *(one for one in members if one.kind == "action" and key(one.text) in layout.wording.details)):
        if (link := layout.links.get(piece.frame.link)) and layout.site.is_other_page(
            url := layout.site.address_of(link)
        ):
            return url
    return None


def _read_labelled(profile: Profile, pieces: list[Piece], name: Piece) -> None:
    values: dict[tuple[str, str], list[str]] = {}
    for piece in pieces:
        if piece.label and piece.label != name.text:
            values.setdefault((piece.label, piece.field), []).append(piece.text)
    for (label, field), texts in values.items():
        target, value = (
            {"contact": "contact_person"}.get(field, field),
            ", ".join(dict.fromkeys(texts))[:MAX_DESCRIPTION],
        )
        fits = target in ("description", "category", "role") or (
            target == "contact_person" and len(value) < 80 and value[0].isupper()
        )
        if fits and not getattr(profile, target):
            setattr(profile, target, value)
        elif len(profile.other) < MAX_OTHER and field not in ("name", "name_part"):
            profile.other[label] = value


def _read_unlabelled(profile: Profile, pieces: list[Piece], near: Container[Piece], common: Container[str]) -> None:
    texts = []
    for piece in pieces:
        reading, hint = piece.reading, piece.frame.hint
        is_short = piece in near and len(piece.text) < 80
        is_shared_trade = 0 < reading.business < 1 and piece.text in common
        if (
            is_short
            and not profile.category
            and (hint == "category" or reading.generic == "category" or is_shared_trade)
        ):
            profile.category = piece.text.strip("()")
        elif is_short and not profile.role and (hint == "role" or (reading.has_role and not reading.is_person)):
            profile.role = piece.text
        elif is_short and not profile.contact_person and reading.is_person and key(piece.text) != key(profile.name):
            profile.contact_person = trimmed(piece.text)
        elif piece.text not in common and not piece.frame.heading and piece.text != profile.name:
            texts.append(piece)
    marked = [piece for piece in texts if piece.frame.hint == "description"]
    prose = [
        piece
        for piece in texts
        if len(piece.text) >= MIN_DESCRIPTION and piece.reading.shape < 0.7 and not piece.frame.link
    ]
    if (chosen := marked or prose) and not profile.description:
        longest = max(chosen, key=lambda piece: len(piece.text))
        paragraphs = dict.fromkeys(
            piece.text for piece in chosen if piece.frame.block.parent is longest.frame.block.parent
        )
        profile.description = " ".join(paragraphs)[:MAX_DESCRIPTION]
