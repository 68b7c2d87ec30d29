"""Whether a page is a list, or about one subject that has several offices or is shown beside its neighbours."""

from collections.abc import Sequence
from statistics import fmean

from gleanery.profiles.layout import Layout
from gleanery.profiles.members import is_related_heading
from gleanery.profiles.pieces import firm_kinds
from gleanery.profiles.records import Record
from gleanery.profiles.stated import Stated
from gleanery.profiles.subject import TEMPLATE, Subject, find_subject
from gleanery.profiles.validation import FEW
from gleanery.profiles.wording import key, tokens

# How many records may stand beside a subject: of its own branches or staff, of equals, and of poorer ones.
MOST_OWN, MOST_EQUAL, MOST_POORER = 2, 6, 25


def page_subject(
    layout: Layout, template: Sequence[float], stated: Stated, records: Sequence[Record]
) -> Subject | None:
    """None for a list page, and for one without a profile."""
    if (others := _neighbours(records, layout)) and (subject := find_subject(layout, template, stated.names, others)):
        is_before = subject.position < others[0].name or layout.pieces[others[0].name].frame.zone == "aside"
        if subject.is_titled and is_before:
            return subject
    # Its staff or its reviewers, who have no contact data of their own.
    if 0 < len(records) <= MOST_EQUAL and sum(_is_reachable(record, layout) for record in records) <= 1:
        subject = find_subject(layout, template, stated.names, [])
        if subject and subject.leads_title and subject.heads_address and not layout.is_about_staff:
            return subject
    are_offices = _are_offices(records, layout, template)
    subject = find_subject(layout, template, stated.names, [] if are_offices else records)
    if not subject:
        return None
    name, is_stated = subject.name, key(subject.name.text) in stated.names
    if not records:
        is_sure = is_stated or name.reading.is_legal or len(firm_kinds(subject.members)) > 1
        return subject if is_sure or not stated.is_about_work else None
    if not subject.is_titled or subject.position >= records[0].name:
        return None
    if are_offices:
        is_named = name.reading.is_person or name.reading.business or name.text == layout.pieces[records[0].name].text
        return subject if is_named or any(template) else None
    return subject if _outweighs(subject, is_stated, records, layout) else None


def _is_reachable(record: Record, layout: Layout) -> bool:
    return bool(firm_kinds(layout.pieces[record.start : record.end]))


def _neighbours(records: Sequence[Record], layout: Layout) -> list[Record]:
    """The records in a side column or under a heading like "Nearby", if at most one other has contact data."""
    pieces = layout.pieces
    start = (
        next((at for at, piece in enumerate(pieces) if is_related_heading(piece, layout)), len(pieces))
        if records
        else 0
    )
    others = [record for record in records if record.name >= start or pieces[record.name].frame.zone == "aside"]
    main = [record for record in records if record.name < start and pieces[record.name].frame.zone != "aside"]
    if others and sum(_is_reachable(record, layout) for record in main) <= 1:
        return others
    # Or the page is named after the first record, and the others are not its branches.
    first, *rest = [tokens(pieces[record.name].text) for record in records[: MOST_EQUAL + 2]] or [()]
    is_named = (
        len(rest) <= MOST_EQUAL and len("".join(first)) > 5 and key(layout.document.title).startswith("".join(first))
    )
    return list(records[1:]) if is_named and all(name[0] != first[0] for name in rest) else []


def _are_offices(records: Sequence[Record], layout: Layout, template: Sequence[float]) -> bool:
    """Whether a short list has headings like "Postal address" for names."""
    names = [layout.pieces[record.name] for record in records[: FEW + 1]]
    headings = [
        name for name in names if template[name.line] >= TEMPLATE or layout.wording.sections.occur_in(name.text)
    ]
    return len(names) <= FEW and 2 * len(headings) >= len(names)


def _outweighs(subject: Subject, is_stated: bool, records: Sequence[Record], layout: Layout) -> bool:
    pieces, name, first = layout.pieces, subject.name, records[0]
    own = len(firm_kinds(piece for piece in subject.members if name.line <= piece.line < pieces[first.name].line))
    words = {word for word in tokens(name.text) if len(word) > 3 and word not in layout.wording.trades}
    names = [pieces[record.name] for record in records]
    has_staff = not name.reading.is_person
    are_its_own = fmean(has_staff and (one.reading.is_person or tokens(one.text)[0] in words) for one in names) > 0.5
    are_poorer = fmean(len(firm_kinds(pieces[record.start : record.end])) for record in records) < own - 0.5
    return own > 1 and len(records) <= (
        MOST_OWN if are_its_own else MOST_POORER if are_poorer or is_stated else MOST_EQUAL
    )
