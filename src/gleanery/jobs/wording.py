"""What patterns/*/jobs.toml say. Adverts mix languages, so the lists of all count together."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from gleanery.errors import SettingsError
from gleanery.text.language import any_of, load_patterns, pattern_languages

_NAME_PART = re.compile(r"[A-Z]?[a-z]+")
_FEATURE = re.compile(r"(?<![a-z])(?:has|with|no|without)[-_]\S*")


class Classes:
    """Phrases in named groups. At each place the longest phrase wins, and tells its groups."""

    def __init__(self, groups: dict[str, list[str]]) -> None:
        self._groups = {name: any_of(phrases) for name, phrases in groups.items()}
        self.pattern = any_of({phrase for phrases in groups.values() for phrase in phrases})
        self.of = lru_cache(maxsize=1 << 14)(self._of)

    def _of(self, phrase: str) -> tuple[str, ...]:
        return tuple(name for name, pattern in self._groups.items() if pattern.fullmatch(phrase))

    def find(self, text: str) -> Iterator[tuple[str, re.Match[str]]]:
        """Each phrase with its first group."""
        return ((self.of(found[0])[0], found) for found in self.pattern.finditer(text))

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self._groups[name]


class Wording:
    def __init__(self) -> None:
        self.languages = pattern_languages("jobs")
        self._files = [load_patterns(lang, "jobs") for lang in self.languages]
        self.any = cache(self._any)
        self.headings, self.labels, self.cues, self.degrees, self.remote, self.answers, self.employment, self.periods = (
            Classes(self._table(key))
            for key in ("headings", "labels", "cues", "degrees", "remote", "answers", "employment", "periods")
        )
        self.is_against = lru_cache(maxsize=1 << 12)(self._is_against)
        self.abbreviations = frozenset(self.words("abbreviations"))
        self.firm_before = re.compile(f"{self.any('firm_before').pattern} $", re.IGNORECASE)
        self.short_degrees = {word: name for one in self._files for word, name in one.get("short_degrees", {}).items()}
        self.numbers = {word: n for one in self._files for n, word in enumerate(one.get("numbers", ()), 1)}
        self.months = [any_of(names) for names in zip(*(one["months"] for one in self._files if "months" in one), strict=True)]
        number = rf"\d\d?(?:[.,]5)?|{'|'.join(self.numbers)}"
        self.years = re.compile(
            rf"(?<![\w.,])({number})(?: ?\(\d+\))?\+?(?: ?(?:[-–]|{self.source('range')}) ?(?:{number}))?"
            rf" ?(?:\+|{self.source('or_more')})?[ -]?(?:{self.source('years')})(?!\w)",
            re.IGNORECASE,
        )

    def _is_against(self, names: str) -> bool:
        """Whether the classes of an element call it a menu or the like."""
        return bool(self.any("markup_against").search(" ".join(_NAME_PART.findall(_FEATURE.sub("", names)))))

    def is_statement(self, text: str) -> bool:
        """ "Experience with Java" is no heading."""
        found = (self.cues.of(cue[0]) for cue in self.cues.pattern.finditer(text))
        return any("prepositions" in after and "knowledge" in before for before, after in pairwise(found))

    def read_years(self, text: str) -> float:
        """The lower end of a match of `years`."""
        number = next(self.years.finditer(text))[1]
        return float(self.numbers.get(number.lower()) or number.replace(",", "."))

    def words(self, key: str) -> list[str]:
        return [phrase for content in self._files for phrase in _checked(key, content.get(key, []))]

    def source(self, key: str) -> str:
        """The alternatives, to be built into a larger expression."""
        return self.any(key).pattern.removeprefix(r"(?<!\w)").removesuffix(r"(?!\w)")

    def _any(self, key: str) -> re.Pattern[str]:
        return any_of(self.words(key))

    def _table(self, key: str) -> dict[str, list[str]]:
        merged: dict[str, list[str]] = {}
        for content in sorted(self._files, key=lambda content: -len(content.get(key, ()))):
            for name, phrases in content.get(key, {}).items():
                merged.setdefault(name, []).extend(_checked(f"{key}.{name}", phrases))
        return merged


def _checked(key: str, phrases: Any) -> list[str]:
    if not (isinstance(phrases, list) and all(isinstance(phrase, str) and phrase for phrase in phrases)):
        raise SettingsError(f"{key} in jobs.toml must be a list of words")
    return phrases
