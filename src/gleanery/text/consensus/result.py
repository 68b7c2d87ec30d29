"""Versions in, a consensus out. The JSON output has the same fields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from gleanery.text.consensus.ballots import NOTHING, Ballot, Poll
from gleanery.text.consensus.layout import Span, commonest


@dataclass(frozen=True, slots=True)
class Version:
    source: str
    text: str


@dataclass(slots=True)
class Reading:
    text: str  # empty where these sources have nothing
    sources: list[str]


@dataclass(slots=True)
class Dispute:
    """A place in the consensus, which is empty where it has none of the words. The chosen reading comes first."""

    start: int
    end: int
    text: str
    readings: list[Reading]
    confidence: float | None = None  # of the chosen words; a passage has none


@dataclass(slots=True)
class Consensus:
    text: str | None = None
    confirmed: bool = False  # at least two versions agree on most of it
    disputed: list[Dispute] = field(default_factory=list)
    passages: list[Dispute] = field(default_factory=list)  # verses and sentences that only some versions have
    agreement: dict[str, float] = field(default_factory=dict)  # each source's share of words with the consensus


def disputes(
    poll: Poll, sources: Sequence[str], chosen: list[str], confidence: list[float], text: str, spans: list[Span]
) -> Iterator[Dispute]:
    """Neighbouring words on which the versions split in the same way are one dispute."""

    def sides(place: int) -> list[list[int]]:
        readings = poll.kept[place].readings
        return [readings[key] for key in sorted(readings, key=lambda key: (key != chosen[place], -len(readings[key])))]

    for parties, run in groupby(range(len(chosen)), sides):
        if len(parties) > 1:
            places = list(run)
            written = [spans[place] for place in places if chosen[place]] or [spans[places[0]]]
            start, end = written[0][0], written[-1][1]
            readings = [_reading(poll, [poll.kept[place] for place in places], party, sources) for party in parties]
            readings[0].text = text[start:end]
            yield Dispute(start, end, text[start:end], readings, round(min(confidence[i] for i in places), 3))


def passages(poll: Poll, sources: Sequence[str], text: str, spans: list[Span]) -> Iterator[Dispute]:
    placed, end = {ballot.number: span for ballot, span in zip(poll.kept, spans, strict=True)}, 0

    def holders(ballot: Ballot) -> tuple[bool, frozenset[int]]:
        return ballot.number in placed, frozenset(v for versions in ballot.readings.values() for v in versions)

    for (is_kept, versions), run in groupby(poll.ballots, holders):
        ballots = list(run)
        written = [span for ballot in ballots if (span := placed.get(ballot.number)) and span[0] < span[1]]
        start, end = (written[0][0], written[-1][1]) if written else (end, end)
        others = Reading(NOTHING, [source for version, source in enumerate(sources) if version not in versions])
        held = _reading(poll, ballots, sorted(versions), sources) if others.sources else others
        if is_kept:
            held.text = text[start:end]
        if others.sources and held.text:
            yield Dispute(start, end, text[start:end], [held, others] if is_kept else [others, held])


def _reading(poll: Poll, ballots: list[Ballot], versions: list[int], sources: Sequence[str]) -> Reading:
    def written(version: int) -> str:
        places = [ballot.column.places[version] for ballot in ballots if version in ballot.column.places]
        return poll.transcripts[version].cut(places) if places else NOTHING

    return Reading(commonest(list(map(written, versions))), [sources[version] for version in sorted(versions)])
