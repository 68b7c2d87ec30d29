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
        self.wordless, self.label_words, self.parts = map(self._any, ("wordless", "label_words", "parts"))
        self.notices, self.errors, self.translation = map(self._any, ("notices", "errors", "translation"))
        self.other_headings = any_of(self._all("translation") + self._all("other_headings"))
        self.markup_for, self.markup_against = map(self._any, ("markup_for", "markup_against"))
        credits, fields, thanks, reason = (
            self._any(key).pattern for key in ("credits", "fields", "thanks", "thanked_for")
        )
        self.imprint = re.compile(
            rf"\W*{fields}(?:\(s\))?\s*[:：]\s*(?-i:[^a-z\s]|$)|.*(?:©|https?://|www\.)", re.IGNORECASE
        )
        self.credit = re.compile(rf"\W*(?:{credits}(?-i:(?! [a-zß-ÿ]))|{thanks}.*{reason})", re.IGNORECASE)

    def queries(self, lang: str | None) -> list[str]:
        return list(self._files.get(lang or BASE, {}).get("queries") or self._files[BASE]["queries"])

    def is_tagged(self, artist: str, title: str) -> bool:
        """Not so "Unknown Artist" and "Track 03". A song may be called "Untitled"."""
        names = [artist, *([title] if title[-1:].isdigit() else [])]
        plain = (re.sub(r"[\W\d]+$|^\W+", "", fold(name[:100])) for name in names)
        return bool(artist and title) and self._unknown.isdisjoint(plain)

    def _all(self, key: str) -> list[str]:
        return [entry for content in self._files.values() for entry in content.get(key, ())]

    def _any(self, key: str) -> re.Pattern[str]:
        return any_of(self._all(key))
