"""What patterns/*/jobs.toml say. Adverts mix languages, so the lists of all count together."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from gleanery import settings
from gleanery.errors import SettingsError
from gleanery.text.language import any_of, load_patterns, pattern_languages
from gleanery.text.words import label_key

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
        (
            self.headings,
            self.labels,
            self.cues,
            self.degrees,
            self.remote,
            self.answers,
            self.employment,
            self.periods,
        ) = (
            Classes(self._table(key))
            for key in ("headings", "labels", "cues", "degrees", "remote", "answers", "employment", "periods")
        )
        self.is_against = lru_cache(maxsize=1 << 12)(self._is_against)
        self._demand = any_of([*self._table("cues")["knowledge"], *self.words("demands")])
        self.label_start = re.compile(rf"(?=[A-ZÄÖÜ])(?i:{self.labels.pattern.pattern}): ")
        self.abbreviations = frozenset(self.words("abbreviations"))
        self.firm_before = re.compile(f"{self.any('firm_before').pattern} $", re.IGNORECASE)
        self.short_degrees = {word: name for one in self._files for word, name in one.get("short_degrees", {}).items()}
        self.numbers = {word: n for one in self._files for n, word in enumerate(one.get("numbers", ()), 1)}
        self.months = [
            any_of(names) for names in zip(*(one["months"] for one in self._files if "months" in one), strict=True)
        ]
        number = rf"\d\d?(?:[.,]5)?|{'|'.join(self.numbers)}"
        self.years = re.compile(
            rf"(?<![\w.,])({number})(?: ?\(\d+\))?\+?(?: ?(?:[-–]|{self.source('range')}) ?(?:{number}))?"
            rf" ?(?:\+|{self.source('or_more')})?[ -]?"
            rf"(?:{self.source('years')}|(?P<months>{self.source('months_of')}))(?!\w)",
            re.IGNORECASE,
        )

    def _is_against(self, names: str) -> bool:
        """Whether the classes of an element call it a menu or the like."""
        return bool(self.any("markup_against").search(" ".join(_NAME_PART.findall(_FEATURE.sub("", names)))))

    def column_roles(self, title: str) -> tuple[str, ...]:
        """For "company name", "company_name" and "companyName" alike."""
        return self.labels.of(label_key(re.sub("(?<=[a-z])(?=[A-Z])", " ", title[:100])))

    @cached_property
    def glued(self) -> re.Pattern[str]:
        """The place before a word that starts a heading or a demand, with no space in front of it."""
        starts = "|".join(word.capitalize() for word in self.words("glued") + self.words("titles_alone"))
        return re.compile(rf"(?<=\w[\w.):+#])(?=(?:{starts})[a-z]{{0,5}}(?:[ :'][\w ]|[A-Z]))")

    def is_title(self, word: str) -> bool:
        """Whether one word is a heading wherever it has a capital."""
        return bool(self.any("titles_alone").fullmatch(word))

    def is_demand(self, text: str) -> bool:
        """Whether it speaks of what one must know or have."""
        return bool(self._demand.search(text, 0, 300))

    def read_years(self, text: str) -> float:
        """The lower end of a match of `years`."""
        found = next(self.years.finditer(text))
        number = float(self.numbers.get(found[1].lower()) or found[1].replace(",", "."))
        return round(number / 12, 2) if found["months"] else number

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


def shared_wording() -> Wording:
    """Read once for each folder of patterns."""
    return _wording_for(settings.setting("patterns"))


@cache
def _wording_for(folder: str | None) -> Wording:
    return Wording()


def _checked(key: str, phrases: Any) -> list[str]:
    if not (isinstance(phrases, list) and all(isinstance(phrase, str) and phrase for phrase in phrases)):
        raise SettingsError(f"{key} in jobs.toml must be a list of words")
    return phrases
