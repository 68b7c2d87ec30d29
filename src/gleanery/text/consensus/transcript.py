"""A version as words, and the joints between them: punctuation, spaces and line breaks."""

import re
import unicodedata
from functools import lru_cache

from gleanery.text.words import UNSPACED

SPACE, LINE, STANZA = range(3)
_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3\u3099\u309a"
_APOSTROPHES = "'’‘`´ʼ"
_PUNCTUATION = re.escape(
    '.,;:!?¡¿…"“”„‚«»‹›()[]{}<>*_|~/\\-‐‑‒–—―·•♪♫।॥،؛؟、。，．！？：；「」『』（）【】〈〉《》〜～・'
)
_LETTER = rf"[^\s{_PUNCTUATION}{_APOSTROPHES}{UNSPACED.pattern[1:-1]}]"
# Marks inside "o'er", "3.5", "10:30" and "example.org" belong to the word. A hyphen parts two.
_INNER = rf"[{_APOSTROPHES}]|(?<=\d)[.,:/](?=\d)|\.(?=[a-z])|_"
_WORD = re.compile(rf"((?!・){UNSPACED.pattern}[{_MARKS}]*|{_LETTER}+(?:(?:{_INNER}){_LETTER}+)*)")
_PLAIN_APOSTROPHES = str.maketrans(dict.fromkeys(_APOSTROPHES, "'"))
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\ufeff\ud800-\udfff]")
_SPACES = re.compile(r"[^\S\n]+")
_BREAKS = re.compile(r" ?\n ?(\n\s*)?")


class Transcript:
    """`joints[i]` stands before `words[i]`, and one more ends the text. Words with equal `keys` are one reading."""

    def __init__(self, text: str) -> None:
        text = _INVISIBLE.sub("", "\n".join(unicodedata.normalize("NFC", text).splitlines())).strip()
        parts = _WORD.split(text)
        self.words = parts[1::2]
        self.keys = list(map(_key, self.words))
        self.joints = list(map(_joint, parts[::2]))
        breaks = [joint.count("\n") for joint in self.joints if "\n" in joint]
        if len(breaks) > 5 and min(breaks) > 1 and len(self.words) < 12 * len(breaks):  # double spacing is no stanza
            self.joints = [joint.replace("\n\n", "\n") for joint in self.joints]
        self.breaks = [min(joint.count("\n"), STANZA) for joint in self.joints]

    def __len__(self) -> int:
        return len(self.words)

    def cut(self, places: list[int]) -> str:
        return self.words[places[0]] + "".join(self.joints[i] + self.words[i] for i in places[1:])


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    return unicodedata.normalize("NFKC", word.translate(_PLAIN_APOSTROPHES)).lower()


@lru_cache(maxsize=1 << 10)
def _joint(between: str) -> str:
    return _BREAKS.sub(lambda found: "\n\n" if found[1] else "\n", _SPACES.sub(" ", between))
