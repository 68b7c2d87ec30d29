"""Whether a chain's records are profiles at all, and which of them are."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from gleanery.profiles.genres import are_notices, is_dated
from gleanery.profiles.layout import Layout
from gleanery.profiles.pieces import DIRECT, FIRM, Piece, firm_kinds
from gleanery.profiles.records import Record
from gleanery.profiles.scoring import SAMPLE, Chain

FEW, MANY = 4, 8  # records
CLOSE, LONG = 20, 30  # pieces
MIN_QUALITY = 0.0
MIN_LATER_QUALITY = 0.45  # of a list beside the main one
NOTICES = "its records are worded like events, offers or posts"
OUTLINE = "its records are sections of the page"


def objection(chain: Chain, layout: Layout, is_later: bool) -> str:
    """Why a chain's records are no profiles; empty if they are."""
    if sum(map(bool, chain.contacts)) < 2:
        return "fewer than two records have contact data"
    check = _Check(chain, layout, is_later)
    objections = {
        NOTICES: check.are_notices,
        "its texts do not look like names": check.lacks_names,
        OUTLINE: check.is_outline,
        "too few records have a phone, an e-mail or an address": check.lacks_contacts,
        "its texts are labels": check.is_form,
        "its records have dates or prices, and no numbers of their own": check.is_calendar,
        "its contact data are only mentioned in running text": check.is_article,
    }
    return next((text for text, holds in objections.items() if holds()), "")


class _Check:
    """All but `_count` is about the records that have contact data."""

    def __init__(self, chain: Chain, layout: Layout, is_later: bool) -> None:
        self._chain, self._layout, self._is_later, self._count = chain, layout, is_later, len(chain.records)
        records = [record for record, kinds in zip(chain.records, chain.contacts, strict=True) if kinds]
        self._kinds = list(filter(None, chain.contacts))
        self._names = [layout.pieces[record.name] for record in records]
        self._members = [layout.pieces[record.start : record.end] for record in records]
        self._sizes = sorted(map(len, self._members))
        self._direct, self._firm = self._having(*DIRECT), self._having(*FIRM)
        around = (layout.pieces[max(one.start, one.name - CLOSE) : min(one.end, one.name + CLOSE)] for one in records)
        self._close = sum(bool(firm_kinds(pieces)) for pieces in around)
        self._persons = fmean(name.reading.is_person for name in self._names)
        self._businesses = fmean(name.reading.business > 0 for name in self._names)

    def _having(self, *kinds: str) -> int:
        return sum(not own.isdisjoint(kinds) for own in self._kinds)

    def lacks_names(self) -> bool:
        """Many phones and e-mails make a directory, whatever its names look like."""
        least = (MIN_LATER_QUALITY if self._is_later else MIN_QUALITY) - 0.5 * (self._direct >= MANY)
        has_premises = self._having("phone", "address") >= min(len(self._kinds) / 2, MANY)
        least_shape = 0.6 if has_premises or self._close >= max(3, 0.9 * self._count) else 0.85
        return self._chain.quality < least or fmean(name.reading.shape for name in self._names) < least_shape

    def is_outline(self) -> bool:
        is_uneven = self._sizes[-1] > max(LONG, 4 * self._sizes[0]) or self._sizes[0] > 2 * LONG
        looks = {(name.frame.weight, name.frame.marks.style) for name in self._names}
        is_unlike = len(self._kinds) == 2 and (self._kinds[0].isdisjoint(self._kinds[1]) or len(looks) > 1)
        return len(self._kinds) <= FEW and (is_uneven or is_unlike or self._chain.signals["generic"] > 0.7)

    def lacks_contacts(self) -> bool:
        """A short list needs them close to its names, or in nearly every record."""
        is_long = self._firm >= max(MANY, 0.1 * self._count)
        is_compact = self._close >= max(2, 0.3 * self._count)
        is_exempt = not self._is_later and (self._is_staff() or self._is_linked())
        return not (is_long or is_compact or self._is_regular() or is_exempt)

    def _is_regular(self) -> bool:
        return self._direct >= max(3, 0.7 * self._count)

    def _is_staff(self) -> bool:
        """They may come with their roles only."""
        is_even = self._sizes[-1] <= 3 * self._sizes[len(self._sizes) // 2] + 4
        return self._persons >= 0.4 and 2 * self._having("role") >= self._count >= 3 and is_even and self._start_lines()

    def _is_linked(self) -> bool:
        """Members may come with their websites only."""
        firms = fmean(name.reading.is_legal for name in self._names) + self._businesses * self._layout.is_roster
        return firms >= 0.4 and 2 * self._having("website") >= self._count >= FEW and self._start_lines()

    def _start_lines(self) -> bool:
        return fmean(name.row >= 0 or bool(name.label) for name in self._names) > 0.9

    def is_form(self) -> bool:
        labels = fmean(self._layout.pieces[record.name].is_label for record in self._chain.records)
        return self._firm < MANY and len(self._kinds) < 0.7 * self._count and labels > 0.5

    def are_notices(self) -> bool:
        return len(self._members) > 2 and are_notices(self._members, self._layout)

    def is_calendar(self) -> bool:
        """Dates or prices throughout, and no number of each entry's own."""
        values = {piece.text for members in self._members for piece in members if piece.kind in FIRM}
        is_reachable = 2 * min(self._direct, len(values)) >= len(self._kinds)
        if is_reachable or (self._firm and self._reads_as_names()):
            return False
        wording = self._layout.wording
        return fmean(any(is_dated(one, wording) for one in members) for members in self._members[:SAMPLE]) > 0.7

    def is_article(self) -> bool:
        is_table = fmean(name.frame.cell is not None and name.frame.cell.lines <= 2 for name in self._names) > 0.9
        is_named = (self._persons >= 0.5 or self._businesses >= 0.5) and self._start_lines()
        return self._close < 0.3 * self._firm and not (self._is_regular() or is_table or is_named)

    def _reads_as_names(self) -> bool:
        events = fmean(self._layout.wording.events.occur_in(name.text) for name in self._names[:SAMPLE])
        return max(self._persons, self._businesses) >= 0.5 and events < 0.2


def valid_records(chain: Chain, pieces: Sequence[Piece]) -> list[Record]:
    """Those with contact data, and those without that are built like them."""

    def build(record: Record) -> set[int]:
        return {piece.frame.block_chain for piece in pieces[record.start : record.end]}

    filled = [record for record, kinds in zip(chain.records, chain.contacts, strict=True) if kinds]
    counts = Counter(block for record in filled for block in build(record))
    usual = {block for block, count in counts.items() if 2 * count > len(filled)}
    looks = {pieces[record.name].frame.chain for record in filled}
    is_staff = fmean(pieces[record.name].reading.is_person for record in filled) > 0.5

    def is_valid(record: Record, kinds: set[str]) -> bool:
        name = pieces[record.name]
        if kinds & FIRM:
            return name.reading.generic != "section" or chain.signals["generic"] >= 0.3 or len(kinds & FIRM) > 1
        is_alike = (
            name.frame.chain in looks and 2 * len(build(record) & usual) >= len(usual) and record.end > record.start + 1
        )
        is_alike = is_alike and (name.reading.shape > 0.7 or 2 * len(filled) > len(chain.records))
        is_sure = name.reading.is_legal or (name.reading.is_person and is_staff)
        # In plain paragraphs, the text around a list is built like its entries.
        is_inside = filled[0].name <= record.name <= filled[-1].name or len(usual) > 1 or name.frame.weight > 0
        return (
            bool(is_alike or is_sure or (kinds and name.reading.shape > 0.7))
            and is_inside
            and not (name.reading.generic or name.is_label)
        )

    return [
        record for record, kinds in zip(chain.records, chain.contacts, strict=True) if is_valid(record, kinds)
    ] or filled
