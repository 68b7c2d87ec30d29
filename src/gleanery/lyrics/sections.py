"""From a song as people write it down to the words that are sung: no labels or chords, and repeats written out."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from gleanery.lyrics.chords import without_chords
from gleanery.lyrics.labels import ASIDE, Label, Labels
from gleanery.lyrics.wording import Wording

CHORUS = "the first chorus"
SAME_PART = 60  # per cent of equal letters
_TIME = re.compile(r"^(?:\[\d+:\d\d(?:[.:]\d+)?\]\s*)+")
_LEADING_NUMBER = re.compile(r"(\d{1,2})[.)]? (?=\D)")

Stanza = list[str]
Part = tuple[Label | None, Stanza]


class Sections:
    def __init__(self, wording: Wording) -> None:
        self.labels = Labels(wording)

    def sung(self, lines: Iterable[str]) -> str:
        """An empty line parts two stanzas."""
        song: list[Stanza] = []
        known: dict[str, Stanza] = {}
        parts = self._parts(lines)
        waiting: Label | None = None  # its words follow after an empty line
        for (own, stanza), (next_label, following) in zip(parts, [*parts[1:], (None, [])], strict=False):
            label, waiting = own or waiting or Label(), None
            earlier = known.get(label.part) or (known.get(CHORUS) if label.is_chorus else None)
            earlier = earlier if label.is_chorus or label.says_repeat or not (stanza or following) else None
            may_wait = label.part and not (stanza or next_label or label.says_repeat or label.is_wordless)
            if may_wait and following and (not earlier or _is_like(following, earlier)):
                waiting = label
                continue
            is_new = not label.says_repeat and (label.is_heading or not earlier or _is_like(stanza, earlier))
            if earlier and not label.is_wordless and (not stanza or _is_cue(stanza, earlier) or not is_new):
                song += [earlier] * label.times + [stanza] * (bool(stanza) and not _is_cue(stanza, earlier))
            elif stanza:
                song += [stanza] * (1 if label.says_repeat and label.part else label.times)
                if label.part and not label.says_repeat:
                    known.setdefault(label.part, stanza)
                    known.setdefault(CHORUS if label.is_chorus else label.part, stanza)
            elif song and not label.part and (label.times > 1 or label.says_repeat):
                song += [song[-1]] * max(label.times - 1, 1)
        return "\n\n".join(map("\n".join, song))

    def _parts(self, lines: Iterable[str]) -> list[Part]:
        found: list[Part] = [(None, [])]
        for line in without_chords([_TIME.sub("", line) for line in lines]):
            label = self.labels.read(line) if line else None
            # Inside a stanza, a bare "Break", "I" or "22" is sung.
            if not line or (
                label and not (line.isalnum() and found[-1][1] and label.times == 1 and not label.is_chorus)
            ):
                found.append((label, []))
                continue
            before, words, times, after = self.labels.split(line)
            found += [(before, [])] if before else []
            if any(map(str.isalnum, words := ASIDE.sub("", words).strip())):
                found[-1][1].extend([words] * times)
            found += [(after, []), (None, [])] if after else []
        _drop_verse_numbers([stanza for _, stanza in found if stanza])
        return [(label, stanza) for label, stanza in found if label or stanza]


def _drop_verse_numbers(stanzas: list[Stanza]) -> None:
    """Only rising numbers are such, and one with a full stop."""
    numbered = [(stanza, found) for stanza in stanzas if (found := _LEADING_NUMBER.match(stanza[0]))]
    is_rising = len({found[1] for _, found in numbered}) == len(numbered) > 1
    for stanza, found in numbered:
        if is_rising or found[0][-2] in ".)":
            stanza[0] = stanza[0][found.end() :]


def _is_like(stanza: Stanza, other: Stanza) -> bool:
    return fuzz.ratio(" ".join(stanza[: len(other)]).lower(), " ".join(other[: len(stanza)]).lower()) >= SAME_PART


def _is_cue(stanza: Stanza, chorus: Stanza) -> bool:
    """The first words and dots stand for the whole chorus."""
    cue = re.sub(r"\W*(?:\.\.+|…|etc\.?)\W*$", "", stanza[0][:200])
    return len(stanza) == 1 and cue != stanza[0] and fuzz.ratio(cue.lower(), chorus[0][: len(cue)].lower()) > 80
