"""What a text's own words say: whether it can be a name, and whether of a person or of a business."""

import re
from functools import lru_cache
from typing import NamedTuple

from gleanery.profiles.wording import Wording, key, tokens
from gleanery.text.words import UNSPACED

MAX_NAME, MAX_WORDS = 140, 16
EDGES = " ,;:|·•*>»›<«-–—/\\"
_RANK = re.compile(r"^(?:#?\d{1,4}[.)] ?(?=\D)|#\d{1,4} )")
_BRACKETS = re.compile(r"\([^()]*\)")
_NEVER = re.compile(
    r"[?©@{}]|[$€£] ?\d|\d(?: ?[€%]|:\d\d|h(?:\d\d)?\b(?= ?[à–-])| ?[ap]\.?m\b|[./-]\d\d?[./-]\d\d)|://"
)
_INITIAL_OR_INVERTED = re.compile(r"(?:^| )[A-Z]\. ?[A-Z]|^\S+, [^\W\d][a-zà-ÿ]+(?: [A-Z]\.?)?$")
_BUSINESS = frozenset({"organisations", "trades"})
_LOWER = frozenset({"particles", "honorifics"})  # may be in lower case within a name
_COMMON = frozenset({"roles", "sections", "directories", "labels"})

Classes = list[frozenset[str]]  # for each word, the lists that have it


class Reading(NamedTuple):
    shape: float = 0.0  # how much it looks like a name, from 0 to 1
    business: float = 0.0  # 1 with a legal form, 0.7 with a word like "bakery"
    person: float = 0.0  # 1 with a title or a degree, 0.8 with a given name, 0.2 for any few capitalised words
    generic: str = ""  # "category", "role" or "section" if it has only such words
    has_role: bool = False
    is_place: bool = False  # a country or a state

    @property
    def is_legal(self) -> bool:
        return self.business == 1

    @property
    def is_person(self) -> bool:
        return self.person >= 0.8


NO_NAME = Reading()


def trimmed(text: str) -> str:
    """A name without its rank and the marks around it."""
    edges = EDGES.replace("»", "").replace("«", "") if "«" in text and "»" in text else EDGES
    text = _RANK.sub("", text.strip(edges)).strip(edges)
    return text.rstrip("([ ") if text.count("(") > text.count(")") else text


class Names:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self.read = lru_cache(maxsize=1 << 15)(self._read)

    def _read(self, text: str) -> Reading:
        if len(text) > MAX_NAME or _NEVER.search(text):
            return NO_NAME
        text = trimmed(text)
        text = (_BRACKETS.sub("", text) if "(" in text else text).strip() or text
        words, letters = tokens(text), sum(map(str.isalpha, text))
        is_number = 3 * letters < len(text) and 2 * letters < sum(map(str.isdigit, text))
        if letters < 2 or not 0 < len(words) <= MAX_WORDS or is_number:
            return NO_NAME
        classes = list(map(self._wording.classes, words))
        present = classes[0].union(*classes)
        if "months" in present and any(map(str.isdecimal, words)):
            return NO_NAME
        if "legal_forms" in present and _has_legal_form(words, classes):
            return Reading(self._shape(text, may_end_in_stop=True), business=1, has_role="roles" in present)
        if not (shape := self._shape(text, may_end_in_stop=False)):
            return Reading(has_role="roles" in present and len(words) < 10)
        generic, is_place = _generic(classes) if all(classes) else "", self._wording.is_place(text)
        last = text.rpartition(", ")[2]
        is_located = self._wording.is_place(last) and key(last) not in self._wording.given_names
        person = 0.0 if is_located or (shape < 0.9 and len(words) < 7) else _person(text, classes)
        business = 0.7 * (not generic and not person and not present.isdisjoint(_BUSINESS))
        return Reading(shape, business, person, generic, "roles" in present, is_place)

    def _shape(self, text: str, may_end_in_stop: bool) -> float:
        if not text.isascii() and UNSPACED.search(text):
            return 0.0 if len(text) > 60 or "。" in text else 1.0
        words = [word for word in text.split() if word[0].isalpha()]
        lower = sum(self._wording.classes(key(word)).isdisjoint(_LOWER) for word in filter(str.islower, words))
        if not words:
            return 0.6
        is_sentence = text[-1] in ".!…" and not may_end_in_stop and words[-1].islower() and len(words[-1]) > 4
        if lower >= 5 or (is_sentence and lower >= 2):
            return 0.0
        return (1 - 0.6 * lower / len(words)) * max(0.2, min(1.0, 1.6 - len(words) / 12)) * (0.6 if is_sentence else 1)


def _has_legal_form(words: tuple[str, ...], classes: Classes) -> bool:
    """The word "as" is a common one unless it ends a name, and so is "Company" at the start."""
    forms = (word for word, one in zip(words, classes, strict=True) if "legal_forms" in one)
    return len(words) > 1 and any(
        form == words[-1] or len(form) == 3 or (len(form) > 3 and form != words[0]) for form in forms
    )


def _person(text: str, classes: Classes) -> float:
    if len(classes) < 2 or any(map(str.isdigit, text)) or "'s " in text or "’s " in text:
        return 0.0
    own = [one for one in classes if one.isdisjoint(("honorifics", "degrees", "particles"))]
    has_given = any("given_names" in one for one in own[:3])
    # "Baker" is a trade unless a given name stands beside it.
    excused = ("given_names", "surnames") if has_given and len(own) <= 3 else ("given_names",)
    if not own or any(one & _BUSINESS and one.isdisjoint(excused) for one in own):
        return 0.0
    is_titled = "honorifics" in classes[0] and ("particles" not in classes[1] or _INITIAL_OR_INVERTED.search(text))
    if is_titled or ("degrees" in classes[-1] and len(own) > 1):
        return 1.0
    if has_given and "particles" not in classes[0]:
        return 0.8 if len(own) <= 4 else 0.4
    if len(own) > 4 or any(one & _COMMON for one in own):
        return 0.0
    return 0.5 if _INITIAL_OR_INVERTED.search(text) else 0.2


def _generic(classes: Classes) -> str:
    telling = [one for one in classes if "particles" not in one and one != {"organisations"}]
    if not telling or not all("trades" in one or one & _COMMON for one in telling):
        return ""
    if "roles" in telling[-1] or "roles" in telling[0]:
        return "role"
    if all("trades" in one for one in telling):
        return "" if classes[-1] == {"organisations"} else "category"
    return "section"
