"""A skill at its place in a text."""

from dataclasses import dataclass

TECHNOLOGY, LANGUAGE, CERTIFICATION, OTHER = "technology", "language", "certification", "skill"


@dataclass(frozen=True, slots=True)
class Match:
    start: int
    end: int
    text: str
    iri: str | None  # None for a name that the ontology lacks
    label: str
    kind: str  # technology, language, certification, method, field, industry, soft, category, or else skill
    code: str | None = None  # ISO 639-1, of a spoken language
