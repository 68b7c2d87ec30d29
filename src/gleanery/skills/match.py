"""A skill at its place in a text."""

from dataclasses import dataclass, replace

TECHNOLOGY, LANGUAGE, CERTIFICATION, OTHER = "technology", "language", "certification", "skill"
NAMES = (TECHNOLOGY, LANGUAGE, CERTIFICATION)  # their labels are not inflected


@dataclass(frozen=True, slots=True)
class Match:
    start: int
    end: int
    text: str
    iri: str | None  # None for a name that the ontology lacks
    label: str
    kind: str  # technology, language, certification, method, field, industry, soft, category, or else skill
    code: str | None = None  # ISO 639-1, of a spoken language

    @property
    def is_name(self) -> bool:
        return self.kind in NAMES

    def moved(self, characters: int) -> "Match":
        return replace(self, start=self.start + characters, end=self.end + characters)
