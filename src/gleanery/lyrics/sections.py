"""From a song as people write it down to the words that are sung: no labels or chords, and repeats written out."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from gleanery.lyrics.wording import Wording

MAX_REPEATS = 16
MAX_LABEL = 80  # characters
MIN_CHORDS = 3  # in a song; a lone "A" or "Am" is a word
_CHORD = r"[A-H][#b♯♭]?(?:maj|min|dim|aug|sus|add|m|M|[#b+°]?\d{1,2}|\+){0,4}(?:/[A-H][#b♯♭]?)?"
_CHORD_LINE = re.compile(rf"(?:[\s|(),.:-]*(?:{_CHORD}|N\.?C\.?|x\d)(?![\w#]))+[\s|(),.:-]*")
_INLINE_CHORD = re.compile(rf"\[{_CHORD}\]")
_TABLATURE = re.compile(r"[A-Ga-g]?\s?[|:][-\d|/\\~hpbx ]{8,}")
_TIME = re.compile(r"^(?:\[\d+:\d\d(?:[.:]\d+)?\]\s*)+")
_ASIDE = re.compile(r"\s*\[[^\[\]]{0,200}\]")
_VERSE_NUMBER = re.compile(r"(?:\d{1,2}|[IVX]{1,4})[.):]?")
_LEADING_NUMBER = re.compile(r"^\d{1,2}[.)]\s+")
_NUMBERING = re.compile(r"\b(?:\d+|[IVX]+|[A-D])\b|[\W_]")

Stanza = list[str]


def is_chord_line(line: str) -> bool:
    return len(line) < 200 and bool(_CHORD_LINE.fullmatch(line) or _TABLATURE.fullmatch(line))


class Sections:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        count = rf"[x×х*]\s?(\d\d?)|(\d\d?)[\s-]?(?:[x×х]|{wording.times})|{wording.twice.pattern}"
        self._count = re.compile(rf"(?<![^\W\d])(?:{count})(?!\w)", re.IGNORECASE)
        repeat = rf"(?:{wording.repeat.pattern}\s*)?"
        self._line_count = re.compile(
            rf"\s?(?:[(\[{{]\s*{repeat}(?:{count})\s*[)\]}}]|(?<!\S){repeat}(?:[x×]\s?\d\d?|\d\d?[x×]))$", re.IGNORECASE
        )

    def is_label(self, line: str) -> bool:
        """Such as "[Verse 2: Name]", "Chorus x2", "3." or "(repeat)"."""
        if len(line) > MAX_LABEL:
            return bool(_ASIDE.fullmatch(line))
        if _ASIDE.fullmatch(line) or _VERSE_NUMBER.fullmatch(line) or self._line_count.fullmatch(line):
            return True
        rest = self._wording.repeat.sub("", self._count.sub("", line))
        rest, named = self._wording.sections.subn("", rest)
        is_marked = line[0] in "([{" or line.endswith(":") or (line.lower() != rest.lower().strip() and named)
        return bool(is_marked) and rest != line and not _NUMBERING.sub("", rest)

    def sung(self, lines: Iterable[str]) -> str:
        """An empty line parts two stanzas."""
        song: list[Stanza] = []
        parts: dict[str, Stanza] = {}
        waiting = ""  # a label whose words may follow after an empty line
        for label, stanza in self._labelled(lines):
            name, times = self._name(label), self._times(label)
            known = parts.get(name) or parts.get(name.rstrip("0123456789"))
            # "Chorus" above a verse, or above the first words and dots, stands for the whole chorus.
            if known and (not stanza or self._wording.repeat.search(label) or _is_cue(stanza, known)):
                song += [known] * times + [stanza] * (bool(stanza) and not _is_cue(stanza, known))
            elif not stanza and not name and song and (times > 1 or self._wording.repeat.search(label)):
                song += [song[-1]] * max(times - 1, 1)
            elif not stanza:
                waiting = "" if self._wording.repeat.search(label) else label
                continue
            else:
                if name := self._name(heading := label or waiting):
                    parts.setdefault(name, stanza)
                song += [stanza] * self._times(heading if name or not self._wording.repeat.search(heading) else "")
            waiting = ""
        return "\n\n".join(map("\n".join, song))

    def _labelled(self, lines: Iterable[str]) -> list[tuple[str, Stanza]]:
        lines = [" ".join(_INLINE_CHORD.sub("", _TIME.sub("", line)).split()) for line in lines]
        chords = [line for line in lines if is_chord_line(line)]
        dropped = set(chords) if sum(len(line.split()) for line in chords) >= MIN_CHORDS else set()
        found: list[tuple[str, Stanza]] = [("", [])]
        for line in (line for line in lines if line not in dropped):
            is_sung = line.isalpha() and found[-1][1] and not self._wording.chorus.fullmatch(line)  # "Break", "I"
            if not line or (self.is_label(line) and not is_sung):
                found.append((line, []))
                continue
            label, colon, rest = line.partition(":")
            if colon and self._wording.sections.match(label) and self.is_label(label + colon):
                found.append((label, []))
                line = rest.strip()  # noqa: PLW2901
            count = self._line_count.search(line[-MAX_LABEL:])
            words = _ASIDE.sub("", _LEADING_NUMBER.sub("", line.removesuffix(count[0]) if count else line)).strip()
            if any(map(str.isalnum, words)):
                found[-1][1].extend([words] * (self._times(count[0]) if count else 1))
        return [(label, stanza) for label, stanza in found if label or stanza]

    def _name(self, label: str) -> str:
        """What a later label must say to mean the same part. An unknown "Chorus 2" is the chorus."""
        plain = self._count.sub("", label).partition(":")[0]
        if not (found := self._wording.sections.search(plain)):
            return ""
        number = "".join(re.findall(r"\d", plain))
        if self._wording.chorus.fullmatch(found[0]):
            return f"chorus{number}"
        return f"{found[0].lower()} {number}."

    def _times(self, label: str) -> int:
        found = self._count.search(label)
        return min(max(int(found[1] or found[2] or 2), 1), MAX_REPEATS) if found else 1


def _is_cue(stanza: Stanza, known: Stanza) -> bool:
    cue = re.sub(r"\W*(?:\.\.+|…|etc\.?)\W*$", "", stanza[0])
    return len(stanza) == 1 and cue != stanza[0] and fuzz.ratio(cue.lower(), known[0][: len(cue)].lower()) > 80
