"""What patterns/ says about a language. A language without a folder there gets neutral rules."""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import Stemmer

from gleanery import settings
from gleanery.text.pattern_file import read_patterns
from gleanery.text.words import fold


def primary_language(tag: str | None) -> str:
    """'en' for 'en-GB' and 'EN_us'."""
    return (tag or "").replace("_", "-").partition("-")[0].strip().lower()


def _folders() -> list[Path]:
    own = settings.setting("patterns")
    return [*([Path(own).expanduser()] if own else []), settings.bundled("patterns")]


def pattern_languages(topic: str = "words") -> list[str]:
    return sorted({path.parent.name for folder in _folders() for path in folder.glob(f"*/{topic}.toml")})


def load_patterns(lang: str, topic: str) -> dict[str, Any]:
    """The content of patterns/LANG/TOPIC.toml. A user's own file of that name replaces the keys it has."""
    merged: dict[str, Any] = {}
    for folder in reversed(_folders()):
        path = folder / lang / f"{topic}.toml"
        if lang.isalpha() and path.is_file():
            merged |= read_patterns(path)
    return merged


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Whole words; a * stands for any ending."""

    def beginning(phrase: str) -> tuple[int, str]:
        """An open beginning competes with every letter: it goes first if more words follow, and else last."""
        return (0 if phrase[:1] != "*" else -1 if " " in phrase else 1), phrase[:1].lower()[:1]

    # Choices are tried one by one, so those with the same first letter share it.
    rests: dict[tuple[int, str], list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        rests.setdefault(beginning(phrase), []).append(re.escape(phrase[1:]))
    choices = (f"{re.escape(first)}(?:{'|'.join(ones)})" for (_, first), ones in sorted(rests.items()))
    source = "|".join(choices).replace(r"\*", r"\w*") or "(?!)"
    return re.compile(rf"(?<!\w)(?:{source})(?!\w)", re.IGNORECASE)


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        rules = load_patterns(code, "words")
        self.stop_words = frozenset(rules.get("stop_words", ()))
        self.prepositions = frozenset(rules.get("prepositions", ()))
        self._function_words = self.stop_words | self.prepositions
        self.head_first = bool(rules.get("head_first"))
        self.compounds = bool(rules.get("compounds"))
        self.adjective_endings = tuple(rules.get("adjective_endings", ()))
        self.inflections = [(singular, plural) for singular, plural in rules.get("inflections", ())]
        self.links = ("", *rules.get("compound_links", ()))
        try:
            self._stemmer = Stemmer.Stemmer(rules.get("stemmer", code), maxCacheSize=0)
        except (KeyError, UnicodeError):
            self._stemmer = None
        self._stemming = threading.Lock()  # a Snowball stemmer keeps state
        self.stem = lru_cache(maxsize=1 << 18)(self._stem)

    def _stem(self, word: str) -> str:
        with self._stemming:
            return fold(self._stemmer.stemWord(word) if self._stemmer else word)

    def is_content(self, word: str) -> bool:
        return word not in self._function_words


def guess_language(text: str) -> str:
    from gleanery.text.identifier import language_identifier

    # A few words prove little, so languages that users are likely to bring get a head start.
    head_start = dict.fromkeys(pattern_languages(), 8) | {"en": 20}
    ranked: list[tuple[str, float]] = language_identifier().rank(text)
    return max(ranked, key=lambda entry: entry[1] + head_start.get(entry[0], 0))[0]
