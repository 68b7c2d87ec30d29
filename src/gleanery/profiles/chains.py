"""The tag chains that may give the names of a list, and how well each one does."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, pairwise

from gleanery.profiles.pieces import CONTACTS, Piece
from gleanery.profiles.records import Record, cut_records
from gleanery.profiles.wording import key, tokens

MOST_TRIED = 8
WORTH = {"phone": 1.0, "email": 1.0, "address": 1.0, "website": 0.3, "role": 0.3}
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
    "irregular": -0.04,
}
_IRREGULAR = ("first after other data", "last before a contact")
_OTHER_FIELDS = frozenset({"address", "place", "category", "role", "description", "contact"})


@dataclass(slots=True)
class Chain:
    rule: str  # which of the texts with this tag chain are meant
    records: list[Record]
    contacts: list[set[str]]  # the kinds in each record
    signals: dict[str, float]  # each one's mean over the records
    score: float

    @property
    def quality(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signals.items())


def rank_chains(pieces: Sequence[Piece], free: Sequence[int], stated: Collection[str]) -> list[Chain]:
    """The best first. Names come from the `free` positions; `stated` are those in the page's structured data."""
    gaps, is_free = [piece.gap for piece in pieces], set(free)
    worth = [WORTH.get(contact_kind(piece), 0) if at in is_free else 0 for at, piece in enumerate(pieces)]
    totals = [0.0, *accumulate(worth)]
    if not totals[-1]:
        return []
    merits = {at: _own_signals(pieces[at]) for at in free if pieces[at].kind == "text"}
    guesses = {at: pieces[at].reading.shape * math.exp(_weighed(signals)) for at, signals in merits.items()}
    groups = {names: rule for rule, names in reversed(list(_groups(pieces, list(merits))))}

    def promise(names: tuple[int, ...]) -> float:
        ends = (*names[1:], len(pieces))
        found = [at for at, end in zip(names, ends, strict=True) if totals[end] > totals[at]]
        distinct = len({pieces[at].text for at in names}) / len(names)
        return sum(map(guesses.__getitem__, found)) * (0.5 + distinct) * (len(found) / len(names)) ** 0.5

    tried = sorted(groups, key=promise, reverse=True)[:MOST_TRIED]
    chains = []
    for names in tried:
        records = cut_records(pieces, gaps, names)
        if strays := _strays(records, pieces, merits, totals):
            records = cut_records(pieces, gaps, sorted([*names, *strays]))
        chains.append(_judge(groups[names], records, pieces, merits, worth, stated))
    return sorted(chains, key=lambda chain: -chain.score)


def contact_kind(piece: Piece) -> str:
    if piece.kind in CONTACTS:
        return "" if piece.field == "place" else piece.kind
    return "role" if piece.reading.has_role or (piece.field or piece.frame.hint) == "role" else ""


def _groups(pieces: Sequence[Piece], texts: list[int]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """From strict to loose, since real lists are not quite regular."""
    groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for at in texts:
        piece = pieces[at]
        frame, block = piece.frame, piece.frame.block
        row = min(piece.row, 0 if frame.weight > block.weight else 3)
        groups[
            "same tags and class", frame.chain, frame.style, row, piece.label if piece.label != piece.text else ""
        ].append(at)
        groups["same tags", frame.chain, row].append(at)
        if at + 1 < len(pieces) and pieces[at + 1].row >= 0:
            groups["same tags, on a line of their own", frame.chain, row].append(at)
        groups["same blocks", frame.block_chain, min(piece.row, 3)].append(at)
        if frame.cell:
            groups["same tags in any column", frame.loose_chain, frame.weight, frame.style, row].append(at)
        groups["same place among siblings", frame.block_chain, piece.row, block.ordinal].append(at)
        if frame.weight or frame.marks.style:
            groups["same look", frame.heading or frame.element.tag, frame.marks.style, frame.weight, row].append(at)
        if piece.row >= 0 and (not at or pieces[at - 1].kind != "text" or pieces[at - 1].frame.weight > frame.weight):
            groups["first after other data", frame.block_chain].append(at)
            groups["first after other data", "in any column", frame.loose_chain].append(at)
        if piece.row >= 0 and at + 1 < len(pieces) and pieces[at + 1].kind in (*CONTACTS, "label"):
            groups["last before a contact", frame.block_chain].append(at)
    for (rule, *_), names in groups.items():
        if len(names) > 1:
            yield str(rule), tuple(names)
        if len(names) > 3 and (rest := _without_labels(names, pieces)):
            yield f"{rule}, without labels", rest
        if rule in ("same tags and class", "same blocks") and len(names) > 2:
            for gap in sorted({pieces[at].gap for at in names})[-4:-1]:
                if len(openers := tuple(at for at in names if pieces[at].gap <= gap)) > 1:
                    yield f"{rule}, opening an element", openers


def _without_labels(texts: list[int], pieces: Sequence[Piece]) -> tuple[int, ...]:
    """Labels may be set just like the names. They are generic or come again, and they follow each name."""
    counts = Counter(pieces[at].text for at in texts)
    is_name = [counts[pieces[at].text] < 3 and not pieces[at].reading.generic for at in texts]
    followed = sum(this and not following for this, following in pairwise(is_name))
    return tuple(compress(texts, is_name)) if followed >= max(2, 0.7 * sum(is_name)) else ()


def _strays(
    records: list[Record], pieces: Sequence[Piece], texts: Collection[int], totals: Sequence[float]
) -> list[int]:
    """Names between the records that lack the link or the bold type of the others."""
    places = {(pieces[one.name].frame.block_chain, pieces[one.name].row, pieces[one.name].gap) for one in records}
    found = []
    for before, after in pairwise(records):
        alike = [
            at
            for at in range(before.end, after.start)
            if at in texts and (pieces[at].frame.block_chain, pieces[at].row, pieces[at].gap) in places
        ]
        found += [at for at, end in pairwise([*alike, after.start]) if totals[end] - totals[at] >= 1]
    return found


def _own_signals(piece: Piece) -> dict[str, float]:
    reading, frame = piece.reading, piece.frame
    marked = piece.marked
    return {
        "stands out": frame.weight + 0.2 * bool(frame.link),
        "marked as name": marked in ("name", "name_part"),
        "marked as other": 1
        if marked in _OTHER_FIELDS and (piece.field or frame.weight < 0.6)
        else 0.3 * bool(piece.label and not marked),
        "reads as name": max(reading.business, reading.person),
        "generic": 1 if reading.generic else 0.6 * (reading.has_role and reading.person < 0.8 and reading.business < 1),
    }


def _weighed(signals: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in signals.items())


def _judge(
    rule: str,
    records: list[Record],
    pieces: Sequence[Piece],
    merits: dict[int, dict[str, float]],
    worth: Sequence[float],
    stated: Collection[str],
) -> Chain:
    """The score is the contact data that the records hold, times how much their names look like names."""
    contacts = [
        {contact_kind(pieces[at]) for at in range(one.start, one.end) if worth[at] and at != one.name}
        for one in records
    ]
    for record, kinds in zip(records, contacts, strict=True):
        if not pieces[record.name].reading.person:
            kinds.discard("role")
    # A card may repeat its name and number, as in a form for sharing it.
    echoes = {after.name for before, after in pairwise(records) if _repeats(after, before, pieces)}
    filled = [record for record, kinds in zip(records, contacts, strict=True) if kinds]
    sums: dict[str, float] = dict.fromkeys(WEIGHTS, 0.0)
    sample = filled[:: len(filled) // 60 + 1]
    for record in sample:
        for name, value in (merits[record.name] | _signals_in_context(record, pieces, stated)).items():
            sums[name] += value / len(sample)
    sums["repeated"] = _repetition(filled, pieces)
    sums["lacks contact"] = max(0.75 - len(filled) / len(records), 0)
    held = sum(
        pieces[one.name].reading.shape * sum(map(WORTH.__getitem__, kinds))
        for one, kinds in zip(records, contacts, strict=True)
        if one.name not in echoes
    )
    sums["irregular"] = rule.startswith(_IRREGULAR)
    return Chain(rule, records, contacts, sums, held * math.exp(_weighed(sums)))


def _signals_in_context(record: Record, pieces: Sequence[Piece], stated: Collection[str]) -> dict[str, float]:
    name, members = pieces[record.name], pieces[record.start : record.end]
    before = pieces[max(min(record.start, record.name - 1), 0) : record.name]
    address = key(" ".join(piece.text for piece in members if piece.kind == "address"))

    def is_place(piece: Piece) -> bool:
        return piece.reading.is_place or (not piece.reading.business and key(piece.text) in address)

    rivals = [piece for piece in before if piece.kind == "text" and not piece.reading.generic and not is_place(piece)]
    return {
        "comes first": 1 if not rivals else 0.5 * all(rival.frame.weight < name.frame.weight for rival in rivals),
        "echoed": key(name.text) in stated or is_echoed(name.text, members),
        "is a place": is_place(name),
        "holds several": _holds_several(members),
    }


def is_echoed(name: str, members: Sequence[Piece]) -> bool:
    """Whether an e-mail or web address has a word of the name."""
    addresses = " ".join(piece.text[:60] for piece in members if piece.kind in ("email", "website")).lower()
    return bool(addresses) and any(len(word) > 3 and word in addresses for word in tokens(name))


def _holds_several(members: Sequence[Piece]) -> bool:
    """Whether contacts start over after another text that could be a name."""
    earlier: set[str] = set()
    recent: set[str] = set()
    seen: set[str] = set()
    for piece in members:
        if piece.kind == "text" and piece.row >= 0 and not piece.reading.generic and not piece.label and recent:
            if piece.frame.weight or piece.row == 0 or piece.reading.business or piece.reading.person > 0.5:
                earlier, recent = earlier | recent, set()
        elif piece.kind in ("phone", "email", "address") and not piece.in_prose and piece.text not in seen:
            seen.add(piece.text)
            if piece.kind in earlier and (piece.kind != "address" or len(earlier) > 1):
                return True
            recent.add(piece.kind)
    return False


def _repeats(record: Record, before: Record, pieces: Sequence[Piece]) -> bool:
    if pieces[record.name].text != pieces[before.name].text:
        return False
    own, earlier = (
        {piece.text for piece in pieces[one.start : one.end] if piece.kind in CONTACTS} for one in (record, before)
    )
    return bool(earlier) and (own <= earlier or earlier <= own)


def _repetition(records: list[Record], pieces: Sequence[Piece]) -> float:
    """Branches share a name, but then it reads as one. A card that is printed twice does not count."""
    cards = {tuple(piece.text for piece in pieces[one.name : min(one.end, one.name + 8)]): one.name for one in records}
    names = Counter((pieces[at].text, pieces[at].reading.business) for at in cards.values())
    repeats = sum((count - 1) * (1 - 0.7 * business) for (_, business), count in names.items())
    return math.pow(repeats / (len(cards) - 1), 1.5) if len(cards) > 1 else 1.0
