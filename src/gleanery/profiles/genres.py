"""Pages and entries that have contact data and are still no profiles: vacancies, events, offers, posts and articles."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from gleanery.profiles.layout import Layout
from gleanery.profiles.persons import has_mailbox
from gleanery.profiles.pieces import CONTACTS, FIRM, Piece, firm_kinds
from gleanery.profiles.records import Record
from gleanery.profiles.wording import Wording, key, tokens

SHORT, LONG = 80, 400  # characters
SAMPLE = 40  # records
VACANCY_SIGNS = 3
MOST_READ, BESIDE = 400, 10  # pieces
_DATE = re.compile(r"\d\d?[./]\d\d?[./](?:20)?\d\d\b|20\d\d-\d\d-\d\d|\d\d-\d\d-20\d\d")
_PRICE = re.compile(r"[$€£] ?\d|\d ?€")


def is_other_genre(layout: Layout, records: Sequence[Record], is_named_after_subject: bool) -> bool:
    """Whether the page is worded like a job advert or a legal notice. A firm's own page may tell of a vacancy."""
    wording = layout.wording
    if all(wording.other_pages.search(text.lower()) for text in (layout.heading, layout.document.title[:300])):
        return not is_named_after_subject
    if sum(len(firm_kinds(layout.pieces[record.start : record.end])) > 1 for record in records) > 1:
        return False
    main = [piece for piece in layout.pieces[:MOST_READ] if piece.frame.zone == "main"]
    plain = _cues(wording.vacancies, (piece for piece in main if not piece.frame.link or piece.frame.heading), LONG)
    linked = _cues(wording.vacancies, (piece for piece in main if piece.frame.link), SHORT)
    is_job_title = any(word in wording.roles for word in tokens(layout.heading)[-1:])
    return len(plain) + bool(linked - plain) + is_job_title >= VACANCY_SIGNS + is_named_after_subject


def are_notices(records: Sequence[Sequence[Piece]], layout: Layout) -> bool:
    """Whether most records have several signs of an event, an offer or a post: its words, a date or a price."""
    notices, records = layout.wording.notices, records[:SAMPLE]
    headed = set() if layout.is_roster else set(notices.findall(layout.heading.lower()))

    def are_own(kind: str) -> bool:
        return 2 * len({one.text for members in records for one in members if one.kind == kind}) >= len(records)

    # Entries with their own numbers may well have a dated review or a price.
    needed = 2 if headed else 4 if are_own("phone") else 3 if are_own("email") else 2

    def is_notice(members: Sequence[Piece]) -> bool:
        cues = len(headed | _cues(notices, members[:MOST_READ], SHORT))
        is_worded = cues > 1 or bool(headed)
        return is_worded and cues + any(is_dated(piece, layout.wording) for piece in members) >= needed

    return fmean(map(is_notice, records)) > 0.7


def is_dated(piece: Piece, wording: Wording) -> bool:
    """Or priced."""
    return _has_date(piece, wording) or (len(piece.text) <= SHORT and bool(_PRICE.search(piece.text)))


def _has_date(piece: Piece, wording: Wording) -> bool:
    if piece.kind in CONTACTS or len(piece.text) > SHORT:
        return False
    has_month = any(map(str.isdecimal, tokens(piece.text))) and wording.months.occur_in(piece.text)
    return has_month or bool(_DATE.search(piece.text))


def is_headline(name: Piece, members: Sequence[Piece], layout: Layout) -> bool:
    """Whether a heading that does not read as a name is that of an article, a product or an event."""
    emails, kinds = [piece.text for piece in members if piece.kind == "email"], firm_kinds(members)
    if name.reading.person and has_mailbox(name.text, emails):
        return False
    first = next((at for at, piece in enumerate(members) if piece.kind in FIRM), len(members))
    before = [piece for piece in members[:first] if piece is not name]
    has_date = any(_has_date(piece, layout.wording) for piece in before[:3])
    is_worded = len(_cues(layout.wording.notices, members[: min(first + BESIDE, MOST_READ)], SHORT)) > 1
    is_long = sum(len(piece.text) for piece in before if piece.kind == "prose") >= 2 * SHORT
    if is_worded and (has_date or "address" not in kinds):
        return True
    # A headline has several words, and does not come again in the text or in an e-mail address.
    if " " not in name.text or any(key(name.text) in key(one.text) for one in members[:MOST_READ] if one is not name):
        return False
    persons = [piece for piece in before if piece.reading.is_person and piece.field != "contact"]
    if kinds == {"email"} and any(has_mailbox(person.text, emails) for person in persons):
        return not name.reading.business
    is_signed = any(one.reading.is_legal and not one.label for one in before[-2:])
    is_authored = any(one in persons for one in before[-2:]) and len(tokens(name.text)) > 2
    return is_long and (is_signed or ("address" not in kinds and (has_date or is_authored)))


def _cues(pattern: re.Pattern[str], pieces: Iterable[Piece], longest: int) -> set[str]:
    texts = (piece.text for piece in pieces if len(piece.text) < longest and piece.kind not in CONTACTS)
    return set(pattern.findall("\n".join(texts).lower()))
