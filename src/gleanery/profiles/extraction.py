"""One page in, its profiles out. Nothing here touches the network."""

from collections import Counter
from collections.abc import Container, Sequence
from operator import itemgetter
from statistics import fmean

from gleanery.profiles.answer import ChainReport, Evidence, Profile, ProfileAnswer, kind_of
from gleanery.profiles.combining import distinct
from gleanery.profiles.fields import join_split_names, read_fields
from gleanery.profiles.focus import page_subject
from gleanery.profiles.genres import is_other_genre
from gleanery.profiles.headings import bare_name, join_heading_lines
from gleanery.profiles.layout import Layout
from gleanery.profiles.listing import CHOSEN, find_lists
from gleanery.profiles.persons import settle_types
from gleanery.profiles.pieces import FIRM, Piece
from gleanery.profiles.records import Record
from gleanery.profiles.scoring import WEIGHTS, Chain
from gleanery.profiles.slots import mark_by_position
from gleanery.profiles.stated import Stated
from gleanery.profiles.subject import Subject
from gleanery.profiles.validation import FEW

NEAR_COPY = 0.85
MAX_QUOTE = 300  # characters


def read_page(layout: Layout, template: Sequence[float] | None = None, explain: bool = False) -> ProfileAnswer:
    """`template` tells for each line which share of the site's other pages has it too."""
    url, stated = layout.document.url, Stated(layout)
    lists = find_lists(layout, stated.names)
    records = [record for group in lists.groups for record in group]
    unknown = [0.0] * len(layout.document.lines)
    subject = page_subject(layout, template or unknown, stated, records)
    # Beside a near copy of itself, all of a page seems to be template.
    if not subject and not records and template and fmean(template) > NEAR_COPY:
        subject = alone if (alone := page_subject(layout, unknown, stated, records)) and alone.is_titled else None
    # Among events or posts, a heading or an author is no subject.
    if subject and lists.has_notices and not _stands_above_notices(subject, layout):
        subject = None
    if len(records) <= FEW and (subject or records) and is_other_genre(layout, records, _names_page(subject)):
        profiles, overruling = [], "the page is a job advert or a notice"
    elif subject:
        overruling = "the page is about one profile"
        profiles = [_single(subject, layout)]
        stated.complete(profiles)
    else:
        overruling = CHOSEN
        listed = [entry for group in lists.groups for entry in _listed(group, layout)]
        profiles = distinct(profile for _, profile in sorted(listed, key=itemgetter(0)))
        unseen = distinct(stated.complete(profiles))
        profiles += unseen if len(unseen) > 1 or (unseen and not profiles and stated.is_topic(unseen[0])) else []
    for profile in profiles:
        profile.sources = [url]
        profile.address_parts = layout.splitter.postal.parts(profile.address) if profile.address else None
    answer = ProfileAnswer(url, kind_of(profiles), profiles, layout.region, [url])
    for chain, verdict in lists.verdicts if explain else ():
        answer.chains.append(_report(chain, overruling if verdict == CHOSEN else verdict, layout.pieces))
    return answer


def _names_page(subject: Subject | None) -> bool:
    """Whether the title begins with it, and it reads as a person or a firm."""
    if not subject or not subject.leads_title:
        return False
    reading = subject.name.reading
    return reading.is_person or (reading.business > 0 and not reading.has_role)


def _stands_above_notices(subject: Subject, layout: Layout) -> bool:
    """A firm's page may list its events or its reviews."""
    is_their_heading = layout.wording.notices.search(subject.name.text.lower())
    return not is_their_heading and (subject.heads_address or _names_page(subject))


def _single(subject: Subject, layout: Layout) -> Profile:
    reasons = ", ".join(reason for reason, weight in subject.reasons.items() if weight > 0)
    join_heading_lines(subject.name, subject.members)
    profile = _profile(subject.name, subject.members, layout, f"subject of the page: {reasons}")
    profile.detail_page, profile.sponsored = None if subject.is_titled else profile.detail_page, False
    profile.name = bare_name(profile, layout)
    settle_types([profile], layout)
    return profile


def _listed(records: list[Record], layout: Layout) -> list[tuple[int, Profile]]:
    """With the position of each name."""
    names = [layout.pieces[record.name] for record in records]
    members = [layout.pieces[record.start : record.end] for record in records]
    counts = Counter(text for pieces in members for text in {piece.text for piece in pieces})
    common = {text for text, count in counts.items() if count > max(2, len(records) / 4)}
    mark_by_position(members, names)
    join_split_names(members, names, layout)
    signal, profiles = f"record of the chain {names[0].frame.described()}", []
    for record, name, pieces in zip(records, names, members, strict=True):
        own = [piece for piece in pieces if piece is name or piece.text != record.heading]
        profiles.append(profile := _profile(name, own, layout, signal, common))
        profile.category = profile.category or record.heading or None
    settle_types(profiles, layout)
    return [(record.name, profile) for record, profile in zip(records, profiles, strict=True)]


def _profile(name: Piece, members: list[Piece], layout: Layout, signal: str, common: Container[str] = ()) -> Profile:
    profile = read_fields(name, members, layout, common)
    lines = dict.fromkeys(piece.line for piece in members if piece is name or piece.kind in FIRM)
    quote = " | ".join(layout.document.lines[line].text[:MAX_QUOTE] for line in list(lines)[:10])
    profile.evidence = [Evidence(signal, quote[:MAX_QUOTE], layout.document.url)]
    return profile


def _report(chain: Chain, verdict: str, pieces: Sequence[Piece]) -> ChainReport:
    def texts(record: Record) -> list[str]:
        return [
            pieces[at].text
            for at in (record.name, *range(record.start, record.name), *range(record.name + 1, record.end))
        ]

    return ChainReport(
        chain=f"{pieces[chain.records[0].name].frame.described()} ({chain.rule})",
        frequency=len(chain.records),
        with_contact=sum(map(bool, chain.contacts)),
        score=round(chain.score, 2),
        signals={name: round(WEIGHTS[name] * value, 2) for name, value in chain.signals.items() if value},
        verdict=verdict,
        groups=list(map(texts, chain.records)),
    )
