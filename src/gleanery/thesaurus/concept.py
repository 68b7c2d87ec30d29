"""A concept, as readers produce it and as users see it."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote

from gleanery.errors import ThesaurusError

MADE_UP = "urn:gleanery:made-up:"
UNTAGGED = ""
MAX_TEXTS = 10_000  # of one kind and language, for one concept

Texts = dict[str, list[str]]  # by language; untagged text counts in every language


def made_up_iri(name: str) -> str:
    """An identifier for a concept that came without one. It lasts as long as the name does."""
    return MADE_UP + quote(name, safe="")


def local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri.rstrip("#/"))[-1]


@dataclass(slots=True)
class Concept:
    iri: str
    pref_labels: Texts = field(default_factory=dict)
    alt_labels: Texts = field(default_factory=dict)
    hidden_labels: Texts = field(default_factory=dict)
    definitions: Texts = field(default_factory=dict)
    scope_notes: Texts = field(default_factory=dict)
    notations: list[str] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    narrower: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    schemes: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    deprecated: bool = False

    @property
    def iri_made_up(self) -> bool:
        return self.iri.startswith(MADE_UP)

    def label(self, lang: str) -> str:
        """The preferred label in `lang`, or else the closest that there is."""
        for texts in (self.pref_labels, self.alt_labels):
            if found := in_language(texts, lang):
                return found[0]
        others = self.pref_labels or self.alt_labels or self.hidden_labels
        return (others.get("en") or others[min(others)])[0]

    def labels(self, lang: str) -> list[str]:
        """Every label in `lang`, the preferred one first."""
        kinds = (self.pref_labels, self.alt_labels, self.hidden_labels)
        return list(dict.fromkeys(text for texts in kinds for text in in_language(texts, lang)))


def in_language(texts: Texts, lang: str) -> list[str]:
    return texts.get(lang, []) + (texts.get(UNTAGGED, []) if lang != UNTAGGED else [])


def add_text(texts: Texts, lang: str, text: str) -> None:
    if text and text not in (known := texts.setdefault(lang, [])):
        if len(known) == MAX_TEXTS:
            raise ThesaurusError(f"a concept has more than the limit of {MAX_TEXTS:,} labels, such as '{text[:60]}'")
        known.append(text)
