"""How well a chain cuts the page: the contact data in its records, times how much its texts look like names."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import accumulate, pairwise
from operator import itemgetter, mul
from statistics import fmean
from zlib import crc32

from gleanery.profiles.chains import IRREGULAR, Positions, candidate_chains, strays
from gleanery.profiles.markup import BOLD
from gleanery.profiles.pieces import CONTACTS, FIRM, Piece
from gleanery.profiles.records import Record, cut_records
from gleanery.profiles.wording import key, tokens

MOST_TRIED = 8
SAMPLE = 40  # records
WORTH = {"phone": 1.0, "email": 1.0, "address": 1.0, "fax": 0.5, "website": 0.3, "role": 0.3, "": 0.0}
WEIGHTS = {
    "stands out": 0.35,
    "marked as name": 0.5,
    "marked as other": -0.8,
    "comes first": 0.35,
    "reads as name": 0.4,
    "echoed": 0.4,
    "is a place": -0.45,
    "generic": -0.9,
    "repeated": -1.0,
    "holds several": -0.8,
    "lacks contact": -0.6,
    "mixed": -0.6,
    "irregular": -0.04,
}
_OTHER_FIELDS = frozenset({"address", "place", "category", "role", "description", "contact"})

Signals = dict[str, float]


@dataclass(slots=True)
class Chain:
    rule: str  # which of the texts with this tag chain are meant
    records: list[Record]
    contacts: list[set[str]]  # the kinds in each record
    signals: Signals  # each one's mean over the records
    score: float

    @property
    def quality(self) -> float:
        """Branches may be named after their towns, so that only counts against other chains."""
        return _weighed(self.signals | {"is a place": 0})


class Ranking:
    """Names and contacts come from the `free` positions. `stated` are the names in the page's structured data."""

    def __init__(
        self, pieces: Sequence[Piece], free: Collection[int], stated: Collection[str], is_roster: bool
    ) -> None:
        self._pieces, self._texts, self._stated = pieces, [piece.text for piece in pieces], stated
        self._kinds = [_contact_kind(pieces, at, is_roster) if at in free else "" for at in range(len(pieces))]
        self._totals = [0.0, *accumulate(map(WORTH.__getitem__, self._kinds))]
        has_contacts = len(self._kinds) - self._kinds.count("") > 1
        self._own = {
            at: _own_signals(one) for at, one in enumerate(pieces) if has_contacts and one.kind == "text" and at in free
        }
        self._guesses = {at: pieces[at].reading.shape * math.exp(_weighed(own)) for at, own in self._own.items()}
        self._contexts: dict[tuple[int, int, int], Signals] = {}  # rival chains share most of their records

    def best(self) -> list[Chain]:
        """The most promising chains in full, the best first."""
        rules, gaps, chains = candidate_chains(self._pieces, self._own), [piece.gap for piece in self._pieces], []
        promises = {names: promise for names in rules if (promise := self._promise(names))}
        for names in sorted(promises, key=promises.__getitem__, reverse=True)[:MOST_TRIED]:
            records = cut_records(self._pieces, gaps, names)
            if missed := list(strays(records, self._pieces, self._own, self._totals)):
                records = cut_records(self._pieces, gaps, sorted([*names, *missed]))
            chains.append(self._judged(rules[names], records))
        return sorted(chains, key=lambda chain: -chain.score)

    def _promise(self, names: Positions) -> float:
        """A cheap guess at the score, from how the texts alternate with contacts."""
        found = [at for at, end in pairwise((*names, len(self._pieces))) if self._totals[end] > self._totals[at]]
        distinct = len(set(map(self._texts.__getitem__, names))) / len(names)
        return sum(map(self._guesses.__getitem__, found)) * (0.5 + distinct) * math.sqrt(len(found) / len(names))

    def _judged(self, rule: str, records: list[Record]) -> Chain:
        pieces, contacts = self._pieces, list(map(self._contacts, records))
        filled = [record for record, kinds in zip(records, contacts, strict=True) if kinds]
        repetition = _repetition(filled, pieces, self._texts)
        shared = {
            "lacks contact": max(0.75 - len(filled) / len(records), 0),
            "irregular": rule.startswith(IRREGULAR),
        }
        shared["mixed"] = _mixture([pieces[record.name] for record in filled], list(filter(None, contacts)))
        sample = [
            self._own[record.name]
            | self._signals_in_context(record)
            | {"repeated": repetition[pieces[record.name].text]}
            | shared
            for record in _sample(filled)
        ]
        if not sample:
            return Chain(rule, records, contacts, {}, 0)
        signals = {name: sum(map(itemgetter(name), sample)) / len(sample) for name in WEIGHTS}
        reprints = {after.name for before, after in pairwise(records) if _is_reprint(after, before, pieces)}
        held = sum(
            pieces[record.name].reading.shape * sum(map(WORTH.__getitem__, kinds))
            for record, kinds in zip(records, contacts, strict=True)
            if record.name not in reprints
        )
        # Each record adds its own worth, so a list never loses against its best part.
        return Chain(rule, records, contacts, signals, held * fmean([math.exp(_weighed(one)) for one in sample]))

    def _contacts(self, record: Record) -> set[str]:
        kinds = {*self._kinds[record.start : record.name], *self._kinds[record.name + 1 : record.end]}
        return kinds - {"", "" if self._pieces[record.name].reading.person else "role"}

    def _signals_in_context(self, record: Record) -> Signals:
        if (place := (record.name, record.start, record.end)) not in self._contexts:
            self._contexts[place] = self._read_context(*place)
        return self._contexts[place]

    def _read_context(self, at: int, start: int, end: int) -> Signals:
        name, members = self._pieces[at], self._pieces[start:end]
        address = "".join(key(piece.text) for piece in members if piece.kind == "address")

        def is_place(piece: Piece) -> bool:
            return piece.reading.is_place or (not piece.reading.business and key(piece.text) in address)

        before = self._pieces[max(min(start, at - 1), 0) : at]
        rivals = [one for one in before if one.kind == "text" and not one.reading.generic and not is_place(one)]
        rivals = [one for one in rivals if one.reading.shape > name.reading.shape - 0.15]
        return {
            "comes first": 1 if not rivals else 0.5 * all(rival.frame.weight < name.frame.weight for rival in rivals),
            "echoed": key(name.text) in self._stated or is_echoed(name.text, members),
            "is a place": is_place(name),
            "holds several": _holds_several(members),
        }


def is_echoed(name: str, members: Sequence[Piece]) -> bool:
    """Whether an e-mail or web address has a word of the name."""
    addresses = " ".join(piece.text[:60] for piece in members if piece.kind in ("email", "website")).lower()
    return bool(addresses) and any(len(word) > 3 and word in addresses for word in tokens(name))


def _sample(records: list[Record]) -> list[Record]:
    """Drawn by position on the page, so that a chain cannot win by luck against one that has a record more."""
    return nsmallest(SAMPLE, records, key=lambda record: crc32(record.name.to_bytes(4)))


def _weighed(signals: Signals) -> float:
    return float(sum(map(mul, map(WEIGHTS.__getitem__, signals), signals.values())))


def _contact_kind(pieces: Sequence[Piece], at: int, is_roster: bool) -> str:
    """A role stands in for contact data. On a page that lists members, so does any text after a person."""
    piece = pieces[at]
    if piece.kind in CONTACTS:
        return {"place": "", "fax": "fax"}.get(piece.field, piece.kind)
    describes = is_roster and at > 0 and pieces[at - 1].reading.is_person and not piece.reading.is_person
    return "role" if describes or piece.reading.has_role or (piece.field or piece.frame.hint) == "role" else ""


def _own_signals(piece: Piece) -> Signals:
    reading, frame, marked = piece.reading, piece.frame, piece.marked
    is_other = marked in _OTHER_FIELDS and (piece.field or frame.weight < BOLD)
    has_role = reading.has_role and not reading.is_person and not reading.is_legal
    return {
        "stands out": frame.weight + 0.2 * bool(frame.link),
        "marked as name": marked in ("name", "name_part"),
        "marked as other": 1
        if is_other
        else 0.3 * bool(piece.label and not marked and not (frame.cell and frame.cell.column == 0)),
        "reads as name": max(reading.business, reading.person),
        "generic": 1 if reading.generic else 0.6 * has_role,
    }


def _holds_several(members: Sequence[Piece]) -> bool:
    """Whether contacts start over after another text that could be a name."""
    earlier, recent, seen = set[str](), set[str](), set[str]()
    for piece in members:
        if piece.kind == "text" and piece.row >= 0 and recent and not (piece.reading.generic or piece.label):
            if piece.frame.weight or piece.row == 0 or piece.reading.business or piece.reading.is_person:
                earlier, recent = earlier | recent, set()
        elif (
            piece.kind in FIRM
            and not piece.in_prose
            and piece.field not in ("fax", "mobile")
            and piece.text not in seen
        ):
            if piece.kind in earlier and (piece.kind != "address" or len(earlier) > 1):
                return True
            recent.add(piece.kind)
            seen.add(piece.text)
    return False


def _mixture(names: list[Piece], contacts: list[set[str]]) -> float:
    """Texts of two looks, or firms and persons in turn with unlike contacts, are two fields of one record."""
    if len(names) < 4:
        return 0
    looks = Counter(name.frame.weight for name in names)
    entries = zip((name.reading.is_person for name in names), contacts, strict=True)
    turns = fmean([a != b and own != other for (a, own), (b, other) in pairwise(entries)])
    return max(1 - max(looks.values()) / len(names), 2 * turns - 1.2)


def _is_reprint(record: Record, before: Record, pieces: Sequence[Piece]) -> bool:
    """A card may repeat its name and number, as in a form for sharing it."""
    if pieces[record.name].text != pieces[before.name].text:
        return False
    own, earlier = ({one.text for one in pieces[r.start : r.end] if one.kind in CONTACTS} for r in (record, before))
    return bool(earlier) and (own <= earlier or earlier <= own)


def _repetition(records: list[Record], pieces: Sequence[Piece], texts: list[str]) -> dict[str, float]:
    """For each name. Branches share one, but then it reads as one. A card that is printed twice does not count."""
    cards = {tuple(texts[one.name : min(one.end, one.name + 8)]): one.name for one in records}
    names = Counter((pieces[at].text, pieces[at].reading.business) for at in cards.values())
    return {
        text: math.sqrt((count - 1) / (len(cards) - 1)) * (1 - 0.7 * business) if len(cards) > 1 else 1
        for (text, business), count in names.items()
    }
