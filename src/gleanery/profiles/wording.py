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
_FIELDS = (
    "fax",
    "mobile",
    "email",
    "phone",
    "website",
    "number",
    "address",
    "contact",
    "category",
    "role",
    "description",
)
_EXACT_FIELDS = ("place", "name_part", "name")
_CLASSES = (
    *("legal_forms", "organisations", "trades", "roles", "honorifics", "degrees", "given_names", "surnames"),
    *("particles", "sections", "directories", "months", "labels"),
)
_E_MAIL = re.compile(r"\be-", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+|&")


@lru_cache(maxsize=1 << 16)
def tokens(text: str) -> tuple[str, ...]:
    """Words without case, accents and full stops, so that "S.A." is one."""
    return tuple(_WORD.findall(fold(text).replace(".", "")))


@lru_cache(maxsize=1 << 16)
def key(text: str) -> str:
    return "".join(tokens(text))


class Words:
    """A set of words. A * stands for any beginning or ending."""

    def __init__(self, entries: Iterable[str]) -> None:
        entries = list(entries)
        self.whole = frozenset(map(key, entries))
        self._starts = tuple({key(entry) for entry in entries if entry.endswith("*")})
        self._ends = tuple({key(entry) for entry in entries if entry.startswith("*")})
        self.has_stars = bool(self._starts or self._ends)

    def __contains__(self, word: str) -> bool:
        return word in self.whole or (self.has_stars and (word.startswith(self._starts) or word.endswith(self._ends)))

    def occur_in(self, text: str) -> bool:
        return any(map(self.__contains__, tokens(text))) if self.has_stars else not self.whole.isdisjoint(tokens(text))


class Wording:
    def __init__(self) -> None:
        self.regions: dict[str, list[str]] = {}  # by language, the likeliest first
        self.countries: dict[str, str] = {}
        self._lists: dict[str, list[str]] = defaultdict(list)
        self._labels: dict[str, str] = {}
        self._vocabularies: dict[str, set[str]] = {}
        for lang in sorted(pattern_languages("profiles"), key=lambda lang: lang != "en"):
            self._add(lang)
        words = defaultdict(lambda: Words(()), {name: Words(entries) for name, entries in self._lists.items()})
        self.legal_forms, self.organisations, self.trades = (
            words["legal_forms"],
            words["organisations"],
            words["trades"],
        )
        self.given_names, self.honorifics, self.degrees = words["given_names"], words["honorifics"], words["degrees"]
        self.roles, self.particles, self.premises = words["roles"], words["particles"], words["premises"]
        self.sections, self.directories, self.events = words["sections"], words["directories"], words["events"]
        self.rosters, self.staffs, self.months = words["rosters"], words["staffs"], words["months"]
        self.actions, self.details, self.next = words["actions"], words["details"], words["next"]
        self.sponsored, self._states, self.locatives = words["sponsored"], words["states"], words["locatives"]
        self.related, self.loading = (re.compile(rf"\b{self.choice(name)}\b", re.I) for name in ("related", "loading"))
        self.vacancies, self.notices, self.other_pages = (
            re.compile(rf"(?<!\w){self.choice(name)}(?!\w)") for name in ("vacancies", "notices", "other_pages")
        )
        self.framing = re.compile(rf"^{self.choice('framing')}:? (?=\w)|[ :|–-]+{self.choice('framing')}$", re.I)
        self._starred = [(name, words[name]) for name in _CLASSES if words[name].has_stars]
        self._any_starred = Words(entry for name in _CLASSES for entry in self._lists.get(name, ()) if "*" in entry)
        self._listed: dict[str, list[str]] = defaultdict(list)
        for name in _CLASSES:
            for word in words[name].whole:
                self._listed[word].append(name)
        self.classes = lru_cache(maxsize=1 << 15)(self._classes_of)
        self.field_in = lru_cache(maxsize=1 << 12)(self._field_in)

    def _add(self, lang: str) -> None:
        rules = load_patterns(lang, "profiles")
        labels, countries = rules.pop("labels", {}), rules.pop("countries", {})
        for table in (rules, labels, countries):
            if not (isinstance(table, dict) and all(map(_is_word_list, table.values()))):
                raise SettingsError(f"{lang}/profiles.toml: each key must hold a list of words")
        self.regions[lang] = rules.pop("regions", [])
        rules["labels"] = list(chain(*labels.values()))
        for name, entries in rules.items():
            self._lists[name] += entries
        self._labels |= {key(label): field for field in _FIELDS + _EXACT_FIELDS for label in labels.get(field, ())}
        self.countries |= {key(name): region for region, names in countries.items() for name in names}
        telling = chain(*(entries for name, entries in rules.items() if name != "given_names"))
        self._vocabularies[lang] = {word.lower() for word in telling if len(word) > 2 or not word.isascii()}

    def choice(self, name: str) -> str:
        """A list as part of a regular expression, for text in lower case."""
        entries = sorted({entry.lower() for entry in self._lists[name]}, key=lambda entry: (-len(entry), entry))
        return f"(?:{'|'.join(map(re.escape, entries)) or '(?!)'})"

    def _classes_of(self, word: str) -> frozenset[str]:
        """The lists that have a word."""
        starred = [name for name, words in self._starred if word in words] if word in self._any_starred else []
        return frozenset(self._listed.get(word, []) + starred)

    def is_place(self, text: str) -> bool:
        name = key(text)
        return len(name) > 2 and (name in self.countries or name in self._states)

    def language_of(self, text: str) -> str:
        """The language with the most listed words in the text. A language model would cost more than the page."""
        found = set(_WORD.findall(text.lower()))
        return max(self._vocabularies, key=lambda lang: len(found & self._vocabularies[lang]))

    def label(self, text: str) -> str:
        """The field that exactly this label announces, if any. It may be numbered."""
        return self._labels.get(key(text).rstrip("12"), "")

    def _field_in(self, label: str) -> str:
        """The field of a label that may have further words, like "Office phone"."""
        found = [self._labels.get(word) for word in tokens(_E_MAIL.sub("e", label)) if word not in self.particles]
        if "phone" in found and "fax" in found:
            return "phone and fax"
        # "Site name" and "Name of the firm" are names, but "Member since" is none.
        fields = ("name",) if found[-1:] == ["name"] and "contact" not in found else _FIELDS
        return self.label(label) or next((field for field in fields if field in found), "")


def _is_word_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) and entry.strip("* ") for entry in value)
