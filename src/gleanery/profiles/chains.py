"""The tag chains that may give the names of a list. Lists are not quite regular, so each is read in several ways."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, pairwise, product

from gleanery.profiles.pieces import CONTACTS, Piece
from gleanery.profiles.records import Record

STRICT, BLOCKS = "same tags and class", "same blocks"
IRREGULAR = ("first after other data", "last before a contact")

Positions = tuple[int, ...]


def candidate_chains(pieces: Sequence[Piece], texts: Collection[int]) -> dict[Positions, str]:
    """Each group of texts that may be the names, and the strictest rule that gives it."""
    groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for at in texts:
        for place in _places(pieces, at):
            groups[place].append(at)
    chains: dict[Positions, str] = {}
    for (rule, *_), members in groups.items():
        if len(members) < 2:
            continue
        is_new = (names := tuple(members)) not in chains
        if is_new or chains[names] in IRREGULAR:
            chains[names] = str(rule)
        if is_new and (rest := _without_labels(names, pieces)):
            chains.setdefault(rest, f"{rule}, without labels")
        if is_new and (firsts := _every_nth(names, pieces)):
            chains.setdefault(firsts, f"{rule}, first of several rows")
        for openers in _openers(names, pieces) if rule in (STRICT, BLOCKS) else ():
            chains.setdefault(openers, f"{rule}, opening an element")
    return chains


def _places(pieces: Sequence[Piece], at: int) -> Iterator[tuple[object, ...]]:
    piece = pieces[at]
    frame, before, after = piece.frame, pieces[at - 1], pieces[min(at + 1, len(pieces) - 1)]
    row = min(piece.row, 0 if frame.weight > frame.block.weight else 3)  # a bold line may be any line of its block
    yield STRICT, frame.chain, frame.style, row, "" if piece.is_label else piece.label
    yield "same tags", frame.chain, row
    yield BLOCKS, frame.block_chain, min(piece.row, 3)
    yield "same place among siblings", frame.block_chain, piece.row, frame.block.ordinal
    if after.row >= 0:
        yield "same tags, alone in the line", frame.chain, row
    if frame.cell:
        yield "same tags in any column", frame.loose_chain, frame.weight, frame.style, row
    if frame.weight or frame.marks.style:
        yield "same look", frame.heading or frame.element.tag, frame.marks.style, frame.weight, row
    if piece.row >= 0 and (not at or before.kind != "text" or before.frame.weight > frame.weight):
        yield IRREGULAR[0], frame.block_chain
        yield IRREGULAR[0], frame.loose_chain, "any column"
    if piece.row >= 0 and (after.kind in CONTACTS or after.kind == "label"):
        yield IRREGULAR[1], frame.block_chain


def _without_labels(texts: Positions, pieces: Sequence[Piece]) -> Positions:
    """Labels may be set just like the names. They are generic or come again, and they follow each name."""
    if len(texts) < 4:
        return ()
    counts = Counter(pieces[at].text for at in texts)
    is_name = [counts[pieces[at].text] < 3 and not pieces[at].reading.generic for at in texts]
    followed = sum(this and not following for this, following in pairwise(is_name))
    return tuple(compress(texts, is_name)) if followed >= max(2, 0.7 * sum(is_name)) else ()


def _every_nth(texts: Positions, pieces: Sequence[Piece]) -> Positions:
    """Where the rows of a record are set alike, what they hold comes in a cycle."""
    if len(texts) < 4:
        return ()
    persons: list[object] = [pieces[at].reading.is_person for at in texts]
    in_full: list[object] = list(zip(persons, (pieces[min(at + 1, len(pieces) - 1)].kind for at in texts), strict=True))
    for contents, period in product((in_full, persons), (2, 3)):
        first, count = Counter(contents[::period]).most_common(1)[0]
        if len(texts) % period == 0 and count >= max(2, 0.8 * len(texts) / period, 0.9 * contents.count(first)):
            return texts[::period]
    return ()


def _openers(texts: Positions, pieces: Sequence[Piece]) -> Iterator[Positions]:
    """Where all lines of a card are alike, the first is farther from the one before it."""
    for gap in sorted({pieces[at].gap for at in texts})[-4:-1]:
        if len(openers := tuple(at for at in texts if pieces[at].gap <= gap)) > 1:
            yield openers


def strays(
    records: Sequence[Record], pieces: Sequence[Piece], texts: Collection[int], totals: Sequence[float]
) -> Iterator[int]:
    """Names that lack the link or the bold type of the others, or open their block. `totals` sums up the contacts."""

    def place(at: int) -> tuple[int, int, float]:
        return pieces[at].frame.block_chain, pieces[at].row, pieces[at].gap

    places = {place(record.name) for record in records}
    for start, after in zip([0, *(record.end for record in records)], records, strict=False):
        if totals[after.start] - totals[start] >= 1:
            between = (at for at in range(start, after.start) if at in texts)
            alike = [at for at in between if (start and place(at) in places) or _opens_block(at, after.name, pieces)]
            yield from (at for at, end in pairwise([*alike, after.start]) if totals[end] - totals[at] >= 1)


def _opens_block(at: int, name: int, pieces: Sequence[Piece]) -> bool:
    """Where many records share a block, only its line number tells the first name from the others."""
    first, other = pieces[at], pieces[name]
    is_alike = first.frame.block is other.frame.block and first.frame.chain == other.frame.chain
    goes_on_alike = pieces[at + 1].kind == pieces[min(name + 1, len(pieces) - 1)].kind
    return first.row == 0 and is_alike and goes_on_alike and not first.reading.generic
