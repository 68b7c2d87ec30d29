"""Chords and tablature among the words of a song."""

import re

MIN_CHORDS = 3  # in a song; a lone "A" or "Am" is a word
_QUALITY = r"[#b♯♭]?(?:maj|min|dim|aug|sus|add|m|M|[#b/]?\d{1,2}|[+°]|\([#b]?\d{1,2}\)){0,5}"
_CHORD = rf"[A-H]{_QUALITY}(?:/[A-H][#b♯♭]?)?"
# Latin names and small letters for minor are also words, so they count only in a song full of such lines.
_REGIONAL = rf"(?:{_CHORD}|(?i:do|r[eé]|mi|fa|sol|la|si|[a-h](?:is)?){_QUALITY})"
# Atomic, because "A11" can be read in two ways, which would double the time with each chord.
_LINE = r"(?>[\s|().:]*(?:{}|N\.?C\.?|x\d)(?![\w#]))+(?:\s\([a-z ]+\)|[\s|().:-])*"
_CHORD_LINE, _REGIONAL_LINE = re.compile(_LINE.format(_CHORD)), re.compile(_LINE.format(_REGIONAL))
_INLINE = re.compile(rf"\[{_CHORD}\]|\({_CHORD}\)(?=\w)")
_TABLATURE = re.compile(r"[A-Ga-g]?\s?[|:][-\d|/\\~hpbx ]{8,}")


def is_chord_line(line: str) -> bool:
    return len(line) < 200 and bool(_CHORD_LINE.fullmatch(line) or _TABLATURE.fullmatch(line))


def without_chords(lines: list[str]) -> list[str]:
    lines = [" ".join(_INLINE.sub("", line).split()) for line in lines]
    chords = [line for line in lines if is_chord_line(line)]
    regional = [line for line in lines if len(line) < 60 and _REGIONAL_LINE.fullmatch(line)]
    if (
        3 * len(regional) > sum(map(bool, lines))
        and len({word for line in regional for word in line.lower().split()}) > 2
    ):
        chords += regional
    dropped = set(chords) if sum(len(line.split()) for line in chords) >= MIN_CHORDS else set()
    return [line for line in lines if line not in dropped]
