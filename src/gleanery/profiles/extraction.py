"""One page in, its profiles out. Nothing here touches the network."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from gleanery.profiles.answer import ChainReport, Evidence, Profile, ProfileAnswer, kind_of
from gleanery.profiles.chains import WEIGHTS, Chain
from gleanery.profiles.combining import distinct
from gleanery.profiles.fields import read_fields
from gleanery.profiles.layout import Layout
from gleanery.profiles.listing import Lists, find_lists
from gleanery.profiles.location import mark_by_position
from gleanery.profiles.persons import settle_types
from gleanery.profiles.pieces import Piece
from gleanery.profiles.records import Record
from gleanery.profiles.stated import Stated
from gleanery.profiles.subject import Subject, are_offices, find_subject
from gleanery.profiles.wording import key, tokens

MAX_QUOTE = 300  # characters


def read_page(layout: Layout, template: Sequence[float] | None = None, explain: bool = False) -> ProfileAnswer:
    """`template` tells for each line which share of the site's other pages has it too."""
    document, stated = layout.document, Stated(layout)
    answer = ProfileAnswer(document.url, region=layout.region, pages=[document.url])
    lists = find_lists(layout, stated.names)
    subject = _subject(layout, template or [0] * len(document.lines), stated, lists)
    if subject:
        answer.profiles = [_profile(subject.name, subject.members, layout, ", ".join(subject.reasons))]
        answer.profiles[0].detail_page, answer.profiles[0].sponsored = None, False
        answer.profiles[0].name = _unframed(answer.profiles[0].name, layout)
        settle_types(answer.profiles, layout.splitter.names)
    else:
        listed = [entry for records in lists.groups for entry in _listed(records, layout)]
        answer.profiles = distinct(profile for _, profile in sorted(listed, key=lambda entry: entry[0]))
    unseen = distinct(stated.complete(answer.profiles))
    if not subject and (
        len(stated.profiles) > 1 < len(unseen) or (not answer.profiles and _is_topic(unseen, stated, layout))
    ):
        answer.profiles += unseen
    for profile in answer.profiles:
        profile.sources = [document.url]
        profile.address_parts = layout.splitter.postal.parts(profile.address) if profile.address else None
    answer.kind = kind_of(answer.profiles)
    if explain:
        lost = "the page is about one profile" if subject else ""
        answer.chains = [
            _report(chain, verdict if verdict != "chosen" else lost or verdict, layout)
            for chain, verdict in lists.verdicts
        ]
    return answer


def _subject(layout: Layout, template: Sequence[float], stated: Stated, lists: Lists) -> Subject | None:
    """A list gives way if it only holds the subject's offices, or others that are shown beside the subject."""
    records = [record for group in lists.groups for record in group]
    if not records:
        subject = find_subject(layout, template, stated.names, [])
        is_sure = subject and (key(subject.name.text) in stated.names or subject.name.reading.business == 1)
        return subject if is_sure or not stated.is_about_work or (subject and _kinds(subject.members) >= 2) else None
    is_own = are_offices(records, layout, template)
    subject = find_subject(layout, template, stated.names, [] if is_own else records)
    if not (subject and subject.is_titled and subject.position < records[0].name):
        return None
    name, first = subject.name, layout.pieces[records[0].name]
    if is_own:
        return (
            subject
            if name.reading.person >= 0.8 or name.reading.business or any(template) or name.text == first.text
            else None
        )
    before = [piece for piece in subject.members if name.line <= piece.line < first.line and not piece.in_prose]
    heads = layout.pieces[max(records[0].start - 4, 0) : records[0].name]
    is_beside = first.frame.zone == "aside" or any(layout.wording.related.search(one.text.lower()) for one in heads)
    own_words = {word for word in tokens(name.text) if len(word) > 3 and word not in layout.wording.trades}
    names = [layout.pieces[record.name] for record in records]
    are_own = fmean(one.reading.person >= 0.8 or not own_words.isdisjoint(tokens(one.text)[:1]) for one in names) > 0.5
    is_poorer = fmean(_kinds(layout.pieces[one.start : one.end]) for one in records) < _kinds(before) - 0.5
    most = 2 if are_own else 25 if is_poorer or key(name.text) in stated.names else 6
    return (
        subject if (is_beside and _kinds(subject.members)) or (_kinds(before) >= 2 and len(records) <= most) else None
    )


def _unframed(name: str, layout: Layout) -> str:
    """Without the words of a heading like "Welcome to Acme" or "Acme: Reviews"."""
    bare = layout.wording.framing.sub("", name)
    reading = layout.splitter.names.read(bare)
    return bare if reading.shape and not reading.generic else name


def _kinds(pieces: Sequence[Piece]) -> int:
    return len({piece.kind for piece in pieces if not piece.in_prose} & {"phone", "email", "address"})


def _is_topic(unseen: list[Profile], stated: Stated, layout: Layout) -> bool:
    """Sites state their owner on every page, so a lone item counts only if the page is named after it."""
    headings = [piece.text for piece in layout.pieces if piece.frame.heading == 1] or [layout.document.title]
    return (
        bool(unseen)
        and not stated.is_about_work
        and any(key(text).startswith(key(unseen[0].name)) for text in headings)
    )


def _listed(records: list[Record], layout: Layout) -> list[tuple[int, Profile]]:
    pieces = layout.pieces
    counts = Counter(text for record in records for text in {piece.text for piece in pieces[record.start : record.end]})
    common = {text for text, count in counts.items() if count > max(2, len(records) / 4)}
    mark_by_position([pieces[one.start : one.end] for one in records], [pieces[one.name] for one in records])
    signal, profiles = f"record of the chain {pieces[records[0].name].frame.described()}", []
    for record in records:
        members = [
            piece
            for piece in pieces[record.start : record.end]
            if piece.text != record.heading or piece is pieces[record.name]
        ]
        profile = _profile(pieces[record.name], members, layout, signal, common)
        profile.category = profile.category or record.heading or None
        profiles.append(profile)
    settle_types(profiles, layout.splitter.names)
    return [(record.name, profile) for record, profile in zip(records, profiles, strict=True)]


def _profile(
    name: Piece, members: list[Piece], layout: Layout, signal: str, common: frozenset[str] | set[str] = frozenset()
) -> Profile:
    profile = read_fields(name, members, layout, common)
    lines = dict.fromkeys(
        piece.line for piece in members[:40] if piece is name or piece.kind in ("phone", "email", "address")
    )
    quote = " | ".join(layout.document.lines[line].text[:MAX_QUOTE] for line in lines)[:MAX_QUOTE]
    profile.evidence = [Evidence(signal, quote, layout.document.url)]
    return profile


def _report(chain: Chain, verdict: str, layout: Layout) -> ChainReport:
    pieces = layout.pieces
    return ChainReport(
        chain=f"{pieces[chain.records[0].name].frame.described()} ({chain.rule})",
        frequency=len(chain.records),
        with_contact=sum(map(bool, chain.contacts)),
        score=round(chain.score, 2),
        signals={name: round(WEIGHTS[name] * value, 2) for name, value in chain.signals.items() if value},
        verdict=verdict,
        groups=[
            [
                pieces[one.name].text,
                *(piece.text for piece in pieces[one.start : one.end] if piece is not pieces[one.name]),
            ]
            for one in chain.records
        ],
    )
