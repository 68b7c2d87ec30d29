"""Writing the chosen words out. Case, punctuation, lines and stanzas are voted on by the versions that have any."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from gleanery.text.consensus.ballots import Ballot, Poll
from gleanery.text.consensus.stretches import PASSAGE
from gleanery.text.consensus.transcript import LINE, STANZA

Value = TypeVar("Value")
Span = tuple[int, int]


def commonest(values: Sequence[Value]) -> Value:
    """The first of equals."""
    return max(dict.fromkeys(values), key=values.count)


def _preferring(versions: list[int], is_preferred: Callable[[int], object]) -> list[int]:
    return list(filter(is_preferred, versions)) or versions


class Layout:
    def __init__(self, poll: Poll) -> None:
        self._poll, self._texts = poll, poll.transcripts
        spelled = ["".join(text.words) for text in self._texts]
        self._has_case = [not (letters.islower() or letters.isupper()) for letters in spelled]
        self._has_marks = [any(map(str.strip, text.joints)) for text in self._texts]
        self._deepest = [max(text.breaks) for text in self._texts]

    def write(self, chosen: list[str]) -> tuple[str, list[Span]]:
        """The text, and the place of each kept ballot in it."""
        parts: list[str] = []
        spans, end = [], 0
        last: tuple[Ballot, str] | None = None
        for ballot, key in zip(self._poll.kept, chosen, strict=True):
            start = end
            if key:
                joint = self._joint(last, ballot, key) if last else self._edge(ballot, key, 0)
                word = self._word(ballot, key, joint if last else None)
                parts += (joint, word)
                start, last = end + len(joint), (ballot, key)
                end = start + len(word)
            spans.append((start, end))
        return "".join(parts) + (self._edge(*last, 1) if last else ""), spans

    def _word(self, ballot: Ballot, key: str, joint: str | None) -> str:
        """A capital depends on what stands before it."""
        texts, places = self._texts, ballot.column.places
        versions = _preferring(ballot.readings[key], self._has_case.__getitem__)
        versions = _preferring(versions, lambda v: texts[v].joints[places[v]] == joint if joint else not places[v])
        return commonest([texts[version].words[places[version]] for version in versions])

    def _edge(self, ballot: Ballot, key: str, side: int) -> str:
        """The marks before the first word, or after the last."""
        versions = _preferring(ballot.readings[key], self._has_marks.__getitem__)
        places = [(self._texts[version], ballot.column.places[version] + side) for version in versions]
        joint = commonest([text.joints[place] for text, place in places])
        if any(place == side * len(text) and text.joints[place] == joint for text, place in places):
            return joint
        return joint.partition("\n")[0].rstrip() if side else "".join(joint.split(" ")[-1:]).rpartition("\n")[2]

    def _joint(self, last: tuple[Ballot, str], ballot: Ballot, key: str) -> str:
        texts, before, here = self._texts, last[0].column.places, ballot.column.places
        # A version with a few more words here still tells where the line ends.
        places = {
            version: max(range(before[version] + 1, place + 1), key=texts[version].breaks.__getitem__)
            for version, place in here.items()
            if 0 < place - before.get(version, place) < PASSAGE
        }
        if not places:
            places = {version: place + 1 for version, place in before.items() if place + 1 < len(texts[version])}
            places |= {version: place for version, place in here.items() if place}
        joints = {version: texts[version].joints[place] for version, place in places.items()}
        if len(set(joints.values())) < 2 and (joint := next(iter(joints.values()), " ")):
            return joint
        depth = 0
        for deeper in (LINE, STANZA):
            voters = [
                v for v, place in places.items() if self._deepest[v] >= deeper and texts[v].breaks[place] >= depth
            ]
            votes = [texts[version].breaks[places[version]] >= deeper for version in voters]
            if not votes or not (is_broken := commonest(votes)):
                break
            depth += is_broken
        versions = _preferring(list(places), lambda v: texts[v].breaks[places[v]] == depth)
        versions = _preferring(versions, lambda v: before.get(v, -2) + 1 == here.get(v))
        versions = _preferring(versions, lambda v: v in ballot.readings[key] and v in last[0].readings[last[1]])
        joint = commonest([joints[version] for version in _preferring(versions, self._has_marks.__getitem__)])
        return joint or " " * (key.isascii() and last[1].isascii())
