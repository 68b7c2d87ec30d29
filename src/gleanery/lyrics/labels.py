"""The lines that name a part of a song or ask for a repeat: "[Verse 2: Name]", "Chorus x2", "3.", "(repeat)"."""

import re
from dataclasses import dataclass

from gleanery.lyrics.wording import Wording

MAX_REPEATS = 16
MAX_LABEL = 80  # characters
ASIDE = re.compile(r"\s*\[[^\[\]]{0,200}\]")
_NUMBER = re.compile(r"(?:\d{1,2}|[IVX]{1,4})[.):]?")
_NAMES = r"[A-Z0-9][\w.'$]*(?:(?: | & |, )[A-Z0-9][\w.'$]*){0,3}"
_SINGER = re.compile(rf"\s*(?::|\s[-–])\s*{_NAMES}(?=[)\]]?$)")
_SINGER_LINE = re.compile(rf"{_NAMES}:")
_NUMBERING = re.compile(r"\b(?:\d+(?:st|nd|rd|th)?|[IVX]+|[A-D])\b|[\W_]")
_LAST_BRACKET = re.compile(r"\s[(\[][^()\[\]]{3,40}[)\]]$")


@dataclass(frozen=True)
class Label:
    part: str = ""  # by which a later label may call for the same words; empty if none can
    times: int = 1
    is_chorus: bool = False
    is_wordless: bool = False  # a solo, or the like
    says_repeat: bool = False
    is_heading: bool = False  # in square brackets, which sites set above the words and not in their place


class Labels:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        count = rf"[x×х*]\s?(\d\d?)|(\d\d?)[\s-]?(?:[x×х]|{wording.times})|{wording.twice.pattern}"
        self._count = re.compile(rf"(?<![^\W\d])(?:{count})(?!\w)", re.IGNORECASE)
        repeat = rf"(?:{wording.repeat.pattern}\s*)?"
        bracketed, bare = (
            rf"[(\[{{]\s*{repeat}(?:{count})\s*[)\]}}]",
            rf"(?<!\S)(?<!\d ){repeat}(?:[x×]\s?\d\d?|\d\d?x(?<!\d\d\dx))",
        )
        self._line_count = re.compile(rf"\s?(?:{bracketed}|{bare})$", re.IGNORECASE)

    def read(self, line: str) -> Label | None:
        """None for a line that is sung."""
        if len(line) > MAX_LABEL:
            return Label() if ASIDE.fullmatch(line) else None
        wording, plain = self._wording, _SINGER.sub("", self._count.sub("", line).strip())
        named, says_repeat = wording.sections.findall(plain), bool(wording.repeat.search(plain))
        rest = wording.label_words.sub("", wording.repeat.sub("", wording.sections.sub("", plain)))
        is_marked = line[0] in "([{" or line.endswith(":")
        is_label = not _NUMBERING.sub("", rest) and (len(named) == 1 or (is_marked and (named or says_repeat)))
        if not (is_label or any(one.fullmatch(line) for one in (ASIDE, _NUMBER, _SINGER_LINE, self._line_count))):
            return None
        is_chorus = any(map(wording.chorus.fullmatch, named[:1]))
        number = "".join(re.findall(r"\d", plain.partition(":")[0]))
        part = f"{named[0].lower()} {number}" if named else ""
        is_wordless = bool(wording.wordless.search(plain)) and not is_chorus
        return Label(part, self._times(line), is_chorus, is_wordless, says_repeat, line[0] == "[")

    def split(self, line: str) -> tuple[Label | None, str, int, Label | None]:
        """A label before the words, the words, how often they are sung, and a call for the chorus after them."""
        head, colon, rest = line.partition(":")
        before = self.read(f"{head}:") if colon and self._wording.sections.match(head) else None
        line = rest.strip() if before else line
        tail = _LAST_BRACKET.search(line[-MAX_LABEL:])
        after = self.read(tail[0].strip()) if tail and self._wording.chorus.search(tail[0]) else None
        line = line.removesuffix(tail[0]) if tail and after else line
        if line.startswith("|:") and line.endswith(":|"):
            return before, line.strip("|: "), 2, after
        count = self._line_count.search(line[-MAX_LABEL:])
        return before, line.removesuffix(count[0]) if count else line, self._times(count[0]) if count else 1, after

    def _times(self, text: str) -> int:
        found = self._count.search(text)
        return min(max(int(found[1] or found[2] or 2), 1), MAX_REPEATS) if found else 1
