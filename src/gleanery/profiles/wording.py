"""The words of all languages in patterns/ at once, because directories mix them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from gleanery.errors import SettingsError
from gleanery.text.language import load_patterns, pattern_languages
from gleanery.text.words import fold

# A label with several of these words, like "e-mail address", means the earliest field.
LABEL_FIELDS = (
    *("fax", "mobile", "email", "phone", "website", "number", "address", "contact"),
    *("category", "role", "description", "place", "name_part", "name"),
)
_E_MAIL = re.compile(r"\be-", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+|&")


@lru_cache(maxsize=1 << 16)
def tokens(text: str) -> tuple[str, ...]:
    """Words without case, accents and full stops, so that "S.A." is one."""
    return tuple(_WORD.findall(fold(text).replace(".", "")))


def key(text: str) -> str:
    return "".join(tokens(text))


class Words:
    """A set of words. A * stands for any beginning or ending."""

    def __init__(self, entries: Iterable[str]) -> None:
        entries = list(entries)
        self._whole = frozenset(map(key, entries))
        self._starts = tuple(key(entry) for entry in entries if entry.endswith("*"))
        self._ends = tuple(key(entry) for entry in entries if entry.startswith("*"))

    def __contains__(self, word: str) -> bool:
        return word in self._whole or word.startswith(self._starts) or word.endswith(self._ends)

    def occur_in(self, text: str) -> bool:
        return any(word in self for word in tokens(text))


class Wording:
    def __init__(self) -> None:
        self._lists: dict[str, list[str]] = defaultdict(list)
        self.regions: dict[str, list[str]] = {}  # by language, the likeliest first
        self.countries: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._vocabularies: dict[str, set[str]] = {}
        self.field_in = lru_cache(maxsize=1 << 12)(self._field_in)
        for lang in sorted(pattern_languages(), key=lambda lang: lang != "en"):
            self._add(lang)
        self.legal_forms, self.organisations, self.trades = map(self._words, ("legal_forms", "organisations", "trades"))
        self.roles, self.honorifics, self.degrees = map(self._words, ("roles", "honorifics", "degrees"))
        self.given_names, self.particles, self.premises = map(self._words, ("given_names", "particles", "premises"))
        self.sections, self.directories, self.events = map(self._words, ("sections", "directories", "events"))
        self.actions, self.details, self.next, self.months = map(self._words, ("actions", "details", "next", "months"))
        self.surnames, self.sponsored = self._words("surnames"), self._words("sponsored")
        framing = self.choice("framing")
        self.framing = re.compile(rf"^{framing}:? (?=\w)|[ :|–-]+{framing}$", re.IGNORECASE)
        self.states = Words(state for state in self._lists["states"] if len(state) > 3)
        self.related, self.loading = (re.compile(rf"\b{self.choice(name)}\b") for name in ("related", "loading"))

    def _add(self, lang: str) -> None:
        rules = load_patterns(lang, "profiles")
        labels, countries = rules.pop("labels", {}), rules.pop("countries", {})
        for table in (rules, labels, countries):
            if not (isinstance(table, dict) and all(map(_is_word_list, table.values()))):
                raise SettingsError(f"{lang}/profiles.toml: each key must hold a list of words")
        self.regions[lang] = rules.pop("regions", [])
        for name, entries in rules.items():
            self._lists[name] += entries
        self._labels |= {key(label): field for field in LABEL_FIELDS for label in labels.get(field, ())}
        telling = chain(*labels.values(), *(entries for name, entries in rules.items() if name != "given_names"))
        self._vocabularies[lang] = {word.lower() for word in telling if len(word) > 2 or not word.isascii()}
        self.countries |= {key(name): region for region, names in countries.items() for name in names}

    def _words(self, name: str) -> Words:
        return Words(self._lists[name])

    def choice(self, name: str) -> str:
        """A list as part of a regular expression, for text in lower case."""
        entries = sorted({entry.lower() for entry in self._lists[name]}, key=lambda entry: (-len(entry), entry))
        return f"(?:{'|'.join(map(re.escape, entries)) or '(?!)'})"

    def language_of(self, text: str) -> str:
        """The language with the most listed words in the text. A language model would cost more than the page."""
        found = set(_WORD.findall(text.lower()))
        return max(self._vocabularies, key=lambda lang: len(found & self._vocabularies[lang]))

    def label(self, text: str) -> str:
        """The field that exactly this label announces, if any."""
        return self._labels.get(key(text).rstrip("12"), "")

    def _field_in(self, label: str) -> str:
        """The field of a label that may have further words, like "Office phone"."""
        words = [word for word in tokens(_E_MAIL.sub("e", label)) if word not in self.particles]
        found = [self._labels.get(word) for word in words]
        if "phone" in found and "fax" in found:
            return "phone and fax"
        # "Site name" and "Name of the firm" are names, but "Member since" is none.
        fields = ("name",) if found[-1:] == ["name"] and "contact" not in found else LABEL_FIELDS[:-3]
        return self.label(label) or next((field for field in fields if field in found), "")


def _is_word_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) and entry.strip("* ") for entry in value)
