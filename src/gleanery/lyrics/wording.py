"""What patterns/*/lyrics.toml say. A page's language is not known, so the lists of all languages count together."""

import re

from gleanery.text.language import any_of, load_patterns, pattern_languages
from gleanery.text.words import fold

BASE = "en"


class Wording:
    def __init__(self) -> None:
        self._files = {lang: load_patterns(lang, "lyrics") for lang in pattern_languages("lyrics")}
        self.lyrics, self.articles, self.conjunctions, self._unknown = (
            frozenset(map(fold, self._all(key))) for key in ("lyrics", "articles", "and", "unknown")
        )
        self.title_words = self.lyrics | set(map(fold, self._all("title_words")))
        self.featuring, self.edition, self.instrumental = map(self._any, ("featuring", "edition", "instrumental"))
        self.chorus, self.repeat, self.twice = map(self._any, ("chorus", "repeat", "twice"))
        self.sections = any_of(self._all("chorus") + self._all("sections"))
        self.times = "|".join(map(re.escape, self._all("times")))
        self.notices, self.errors, self.other_headings = map(self._any, ("notices", "errors", "other_headings"))
        self.markup_for, self.markup_against = map(self._any, ("markup_for", "markup_against"))
        credits, fields, thanks, reason = (
            self._any(key).pattern for key in ("credits", "fields", "thanks", "thanked_for")
        )
        self.credit = re.compile(
            rf"\W*(?:{credits}|{fields}(?:\(s\))?\s*[:：]|{thanks}.*{reason})|.*(?:©|https?://|www\.)", re.IGNORECASE
        )

    def queries(self, lang: str | None) -> list[str]:
        return list(self._files.get(lang or BASE, {}).get("queries") or self._files[BASE]["queries"])

    def is_name(self, tag: str) -> bool:
        """Not so "Unknown Artist" and "Track 03"."""
        return bool(tag) and re.sub(r"[\W\d]+$|^\W+", "", fold(tag[:100])) not in self._unknown

    def _all(self, key: str) -> list[str]:
        return [entry for content in self._files.values() for entry in content.get(key, ())]

    def _any(self, key: str) -> re.Pattern[str]:
        return any_of(self._all(key))
