"""What a text's own words say: whether it can be a name, and whether of a person or of a business."""

import re
from functools import lru_cache
from typing import NamedTuple

from gleanery.profiles.wording import Wording, key, tokens
from gleanery.text.words import UNSPACED

MAX_NAME, MAX_WORDS = 140, 16
_RANK = re.compile(r"^(?:#?\d{1,4}[.)] ?(?=\D)|#\d{1,4} )")
_BRACKETS = re.compile(r"\([^()]*\)")
_NO_NAME = re.compile(r"[?©@{}]|[$€£] ?\d|\d ?[€%]|\d:\d\d|\d ?[ap]\.?m\b|://|\d[./-]\d\d?[./-]\d\d")
EDGES = " ,;:|·•*>»›<«-–—/\\"


class Reading(NamedTuple):
    shape: float = 0.0  # how much it looks like a name, from 0 to 1
    business: float = 0.0
    person: float = 0.0
    generic: str = ""  # "category", "role" or "section" if it has only such words
    has_role: bool = False
    is_place: bool = False  # a country or a state


def trimmed(text: str) -> str:
    """A name without its rank and the marks around it."""
    text = _RANK.sub("", text.strip(EDGES)).strip(EDGES)
    return text.rstrip("([ ") if text.count("(") > text.count(")") else text


class Names:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self.read = lru_cache(maxsize=1 << 15)(self._read)
        self._class_of = lru_cache(maxsize=1 << 15)(self._classify)

    def _classify(self, word: str) -> frozenset[str]:
        lists = ("legal_forms", "organisations", "trades", "roles", "sections", "particles", "given_names", "months")
        found = {
            name for name in (*lists, "honorifics", "degrees", "directories") if word in getattr(self._wording, name)
        }
        return frozenset(found | {"labels"} if self._wording.label(word) else found)

    def _read(self, text: str) -> Reading:
        if len(text) > MAX_NAME or _NO_NAME.search(text):
            return Reading()
        text = trimmed(text)
        words = tokens(core := _BRACKETS.sub("", text).strip() or text)
        letters = sum(map(str.isalpha, core))
        if letters < 2 or len(words) > MAX_WORDS or 2 * letters < sum(map(str.isdigit, core)):
            return Reading()
        classes = list(map(self._class_of, words))
        present = frozenset().union(*classes)
        if "months" in present and any(map(str.isdecimal, words)):
            return Reading()
        # Short forms like "as" and "co" are common words unless they end the name.
        forms = (word for word, one in zip(words, classes, strict=True) if "legal_forms" in one)
        is_legal = len(words) > 1 and any(len(form) > 2 or form == words[-1] for form in forms)
        generic = "" if is_legal else _generic(classes)
        is_place = "".join(words) in self._wording.countries or "".join(words) in self._wording.states
        person = 0.0 if is_legal or is_place else self._person(core, words, classes)
        business = 1.0 if is_legal else 0.7 * (not generic and not present.isdisjoint(("organisations", "trades")))
        return Reading(
            self._shape(core, is_legal), business * (person < 1), person, generic, "roles" in present, is_place
        )

    def _shape(self, text: str, is_legal: bool) -> float:
        words = [word for word in text.split() if word[0].isalpha() and key(word) not in self._wording.particles]
        if not words:
            return 0.6
        lower = sum(word.islower() for word in words)
        if UNSPACED.search(text):
            return 0.0 if len(text) > 60 or "。" in text else 1.0
        is_sentence = text[-1] in ".!…" and not is_legal and words[-1].islower() and len(words[-1]) > 4
        if lower >= 5 or (is_sentence and lower >= 2):
            return 0.0
        return (1 - 0.6 * lower / len(words)) * min(1.0, 1.5 - len(words) / 12) * (0.6 if is_sentence else 1)

    def _person(self, text: str, words: tuple[str, ...], classes: list[frozenset[str]]) -> float:
        """1 with a title or a degree, 0.8 with a given name, 0.2 for any few capitalised words."""
        if len(words) < 2 or any(map(str.isdigit, text)) or "'s " in text or "’s " in text:
            return 0.0
        own = [one for one in classes if one.isdisjoint(("honorifics", "degrees", "particles"))]
        has_given = any("given_names" in one for one in own[:3])
        trade_words = sum(not one.isdisjoint(("organisations", "trades")) and "given_names" not in one for one in own)
        is_surname = has_given and len(words) == 2 and words[1] in self._wording.surnames
        if (trade_words and not is_surname) or not own:
            return 0.0
        if "honorifics" in classes[0] or ("degrees" in classes[-1] and len(words) > 2):
            return 1.0
        if has_given and "particles" not in classes[0]:
            return 0.8 if len(own) <= 4 else 0.4
        if len(own) > 4 or any(one & {"roles", "sections", "directories", "labels"} for one in own):
            return 0.0
        return 0.5 if re.search(r"(?:^| )[A-Z]\. ?[A-Z]", text) else 0.2


def _generic(classes: list[frozenset[str]]) -> str:
    telling = [one for one in classes if "particles" not in one and one != {"organisations"}]
    if not telling or not all(one & {"trades", "roles", "sections", "labels", "directories"} for one in telling):
        return ""
    if "roles" in telling[-1] or "roles" in telling[0]:
        return "role"
    if all("trades" in one for one in telling):
        return "category" if not any(one == {"organisations"} for one in classes[-1:]) else ""
    return "section"
