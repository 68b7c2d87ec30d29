"""Pages and entries that have contact data and are still no profiles: vacancies, events, offers, posts and articles."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from gleanery.profiles.layout import Layout
from gleanery.profiles.persons import has_mailbox
from gleanery.profiles.pieces import CONTACTS, FIRM, Piece, firm_kinds
from gleanery.profiles.wording import Wording, key, tokens

SHORT, LONG = 80, 400  # characters
SAMPLE = 40  # records
VACANCY_SIGNS = 3
MOST_READ, BESIDE = 400, 10  # pieces
_DATE = re.compile(r"\d\d?[./]\d\d?[./](?:20)?\d\d\b|20\d\d-\d\d-\d\d")
_PRICE = re.compile(r"[$€£] ?\d|\d ?€")


def is_other_genre(layout: Layout, is_named_after_subject: bool) -> bool:
    """Whether the page is worded like a job advert or a legal notice. A firm's own page may tell of a vacancy."""
    wording = layout.wording
    if all(wording.other_pages.search(text.lower()) for text in (layout.heading, layout.document.title[:300])):
        return not is_named_after_subject
    main = [piece for piece in layout.pieces[:MOST_READ] if piece.frame.zone == "main"]
    plain = _cues(wording.vacancies, (piece for piece in main if not piece.frame.link or piece.frame.heading), LONG)
    linked = _cues(wording.vacancies, (piece for piece in main if piece.frame.link), SHORT)
    is_job_title = any(word in wording.roles for word in tokens(layout.heading)[-1:])
    return len(plain) + bool(linked - plain) + is_job_title >= VACANCY_SIGNS + is_named_after_subject


def are_notices(records: Sequence[Sequence[Piece]], layout: Layout) -> bool:
    """Whether most records have several signs of an event, an offer or a post: its words, a date or a price."""
    notices, records = layout.wording.notices, records[:SAMPLE]
    headed = set() if layout.is_roster else set(notices.findall(layout.heading.lower()))
    numbers = {piece.text for members in records for piece in members if piece.kind == "phone"}
    # Entries with their own numbers may well have a dated review or a price.
    is_doubtful = 2 * len(numbers) >= len(records) and not headed

    def is_notice(members: Sequence[Piece]) -> bool:
        cues = len(headed | _cues(notices, members[:MOST_READ], SHORT))
        has_date = cues > 0 and any(is_dated(piece, layout.wording) for piece in members)
        return cues > 2 and has_date if is_doubtful else cues + has_date > 1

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
    if (is_worded and has_date) or ("address" not in kinds and (is_worded or (is_long and has_date))):
        return True
    # Or the contacts are someone else's: an author's mailbox, or a firm's after text that never has the heading again.
    persons = [piece for piece in before if piece.reading.is_person and piece.field != "contact"]
    if kinds == {"email"} and any(has_mailbox(person.text, emails) for person in persons):
        return not name.reading.business
    owners = [one for one in before[-2:] if one.reading.is_legal or (one.reading.is_person and "address" not in kinds)]
    if not is_long or all(one.label for one in owners) or " " not in name.text:
        return False
    return not any(key(name.text) in key(piece.text) for piece in members[:MOST_READ] if piece is not name)


def _cues(pattern: re.Pattern[str], pieces: Iterable[Piece], longest: int) -> set[str]:
    texts = (piece.text for piece in pieces if len(piece.text) < longest and piece.kind not in CONTACTS)
    return set(pattern.findall("\n".join(texts).lower()))
