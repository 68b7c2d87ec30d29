"""The lists of a page: the best chain that passes validation, then the best among what it leaves."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from gleanery.profiles.chains import Chain, rank_chains
from gleanery.profiles.layout import Layout
from gleanery.profiles.pieces import Piece
from gleanery.profiles.records import Record
from gleanery.profiles.wording import Wording, key, tokens

MOST_LISTS = 12
FEW = 4  # records
LONG = 30  # pieces
MIN_QUALITY = 0.0
MIN_LATER_QUALITY = 0.45  # of a list beside the main one
_DIRECT = frozenset({"phone", "email"})
_DATE_OR_PRICE = re.compile(r"\d\d?[./]\d\d?[./](?:20)?\d\d\b|20\d\d-\d\d-\d\d|[$€£] ?\d|\d ?€")
CHOSEN = "chosen"


@dataclass(slots=True)
class Lists:
    groups: list[list[Record]] = field(default_factory=list)
    verdicts: list[tuple[Chain, str]] = field(default_factory=list)


def find_lists(layout: Layout, stated: Collection[str]) -> Lists:
    pieces, lists = layout.pieces, Lists()
    free = list(range(len(pieces)))
    while len(lists.groups) < MOST_LISTS:
        winner, is_free = None, set(free)
        for chain in rank_chains(pieces, free, stated):
            if not all(is_free.issuperset(range(one.name, one.box_end)) for one in chain.records):
                continue
            verdict = _objection(chain, layout, bool(lists.groups)) or ("a lower score" if winner else CHOSEN)
            winner = chain if verdict == CHOSEN else winner
            if verdict == CHOSEN or not lists.groups:
                lists.verdicts.append((chain, verdict))
        if not winner:
            break
        records = _valid_records(winner, pieces)
        _find_headings(records, pieces)
        lists.groups.append(records)
        taken = {at for record in records for at in range(record.start, record.end)}
        free = [at for at in free if at not in taken and pieces[at].frame.zone == pieces[records[0].name].frame.zone]
    if lists.groups and (lone := list(_lone_records(pieces, [at for at in free if at < lists.groups[0][-1].name]))):
        lists.groups.append(lone)
    return lists


def _lone_records(pieces: Sequence[Piece], free: list[int]) -> Iterator[Record]:
    """A firm that is set differently from the list, as a head office above its branches."""
    is_free, end = set(free), 0
    for at in free:
        if at >= end and pieces[at].reading.business == 1 and pieces[at].row >= 0:
            end = at + 1
            while (
                end in is_free
                and end < at + LONG
                and not (pieces[end].frame.heading or pieces[end].reading.business == 1)
            ):
                end += 1
            if (
                len(
                    {piece.kind for piece in pieces[at : min(end, at + 10)] if not piece.in_prose}
                    & {"address", *_DIRECT}
                )
                > 1
            ):
                yield Record(at, at, end, end)


def _objection(chain: Chain, layout: Layout, is_later: bool) -> str:
    """Why a chain's records are no profiles."""
    pieces, wording, title = layout.pieces, layout.wording, layout.document.title
    filled = [(record, kinds) for record, kinds in zip(chain.records, chain.contacts, strict=True) if kinds]
    if len(filled) < 2:
        return "fewer than two records have contact data"
    names = [pieces[record.name].reading for record, _ in filled]
    is_long = sum(not _DIRECT.isdisjoint(kinds) for _, kinds in filled) >= 8
    if (
        chain.quality < (MIN_LATER_QUALITY if is_later else MIN_QUALITY) - 0.5 * is_long
        or fmean(name.shape for name in names) < 0.6
    ):
        return "its texts do not look like names"
    members = [pieces[record.start : record.end] for record, _ in filled]
    sizes = sorted(map(len, members))
    if len(sizes) <= FEW and sizes[-1] > max(LONG, 4 * sizes[0]) or (len(sizes) <= FEW and sizes[0] > 2 * LONG):
        return "its records are sections of the page"
    if len(filled) <= FEW and (
        chain.signals["generic"] > 0.7
        or not set.intersection(*(kinds for _, kinds in filled[:2] + filled[-1:]))
        and len(filled) == 2
    ):
        return "its records are sections of the page"
    direct = sum(not _DIRECT.isdisjoint(kinds) for _, kinds in filled)
    located = sum("address" in kinds or not _DIRECT.isdisjoint(kinds) for _, kinds in filled)
    persons, businesses = fmean(name.person >= 0.8 for name in names), fmean(name.business > 0 for name in names)
    is_staff = (
        persons >= 0.4
        and 2 * sum("role" in kinds for _, kinds in filled) >= len(chain.records) >= 3
        and sizes[-1] <= 4 * sizes[len(sizes) // 2] + 4
    )
    is_directory = wording.directories.occur_in(title)
    firms = fmean(name.business == 1 for name in names) + businesses * is_directory
    is_linked = (
        firms >= 0.4 and 2 * sum("website" in kinds for _, kinds in filled) >= len(chain.records) >= 4 and not is_later
    )
    if not (is_staff or is_linked) and (located < 2 or (located < 8 and located < 0.3 * len(chain.records))):
        return "too few records have a phone, an e-mail or an address"
    if (
        located < 8
        and len(filled) < 0.7 * len(chain.records)
        and fmean(pieces[one.name].label == pieces[one.name].text for one in chain.records) > 0.5
    ):
        return "its texts are labels"
    values = {piece.text for record in members for piece in record if piece.kind in ("address", *_DIRECT)}
    is_dated = fmean(any(_is_dated(piece, wording) for piece in record) for record in members[:40]) > 0.7
    is_named = max(persons, businesses) >= 0.5 and not any(
        wording.events.occur_in(pieces[one.name].text) for one, _ in filled[:40]
    )
    if is_dated and (2 * direct < len(filled) or 2 * len(values) < len(filled)) and not (is_named and located):
        return "its records are events, offers or posts"
    in_prose = fmean(
        all(piece.in_prose for piece in record if piece.kind in ("address", *_DIRECT)) for record in members
    )
    if (
        located
        and in_prose > 0.7
        and not is_named
        and chain.signals["echoed"] < 0.5
        and direct < max(3, 0.7 * len(chain.records))
    ):
        return "its contact data are only mentioned in running text"
    return ""


def _is_dated(piece: Piece, wording: Wording) -> bool:
    if piece.kind not in ("text", "prose") or len(piece.text) > 80:
        return False
    words = tokens(piece.text)
    return bool(_DATE_OR_PRICE.search(piece.text)) or (
        any(map(str.isdecimal, words)) and wording.months.occur_in(piece.text)
    )


def _valid_records(chain: Chain, pieces: Sequence[Piece]) -> list[Record]:
    """Those with contact data, and those without that are built like them."""

    def build(record: Record) -> set[int]:
        return {piece.frame.block_chain for piece in pieces[record.start : record.end]}

    pairs = list(zip(chain.records, chain.contacts, strict=True))
    filled = [record for record, kinds in pairs if kinds]
    counts = Counter(block for record in filled for block in build(record))
    usual = {block for block, count in counts.items() if 2 * count > len(filled)}
    looks = Counter(pieces[record.name].frame.chain for record in filled)
    persons = fmean(pieces[record.name].reading.person >= 0.8 for record in filled)
    valid = []
    for record, kinds in pairs:
        name, size = pieces[record.name], record.end - record.start
        is_alike = looks[name.frame.chain] and 2 * len(build(record) & usual) >= len(usual) and size > 1
        is_sure = name.reading.business == 1 or (name.reading.person >= 0.8 and persons > 0.5)
        is_among = filled[0].name <= record.name <= filled[-1].name or len(usual) > 1 or name.frame.weight > 0
        if name.reading.generic == "section" and chain.signals["generic"] < 0.3 and not name.reading.has_role:
            continue
        if kinds - {"role", "website"} or (
            not name.reading.generic and (is_alike or is_sure or kinds) and is_among and name.label != name.text
        ):
            valid.append(record)
    return valid or filled


def _find_headings(records: list[Record], pieces: Sequence[Piece]) -> None:
    """Texts that stand between the records, or before the first in the same look, head their sections."""
    found: list[tuple[int, Piece]] = []
    previous_end = 0
    for number, record in enumerate(records):
        name = pieces[record.name]
        before = [
            piece
            for piece in pieces[max(previous_end, record.start - 4) : record.name]
            if piece.kind in ("text", "label")
        ]
        outside = before[
            : len(before) - sum(piece.kind in ("text", "label") for piece in pieces[record.start : record.name])
        ]
        headings = [
            one for one in before if 0 < one.frame.heading < (name.frame.heading or 7) and one.frame.heading > 1
        ]
        stray = [one for one in outside if one.kind == "text" and one.frame.weight >= 0.6 and not one.frame.link]
        if candidates := headings or stray:
            found.append((number, candidates[-1]))
        previous_end = record.end
    chains = Counter(piece.frame.chain for _, piece in found)
    starts = {
        number: piece.text for number, piece in found if chains[piece.frame.chain] > 1 and len(key(piece.text)) > 1
    }
    heading = ""
    for number, record in enumerate(records):
        record.heading = heading = starts.get(number, heading)
