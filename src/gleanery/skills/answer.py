"""What is said about a text."""

from dataclasses import dataclass, field

from gleanery.mapping import Evidence


@dataclass(slots=True)
class SkillConcept:
    iri: str
    label: str
    confidence: float
    evidence: list[Evidence]


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    text: str
    layer: str  # "skill" for something that one does or is, "knowledge" for something that one knows
    confidence: float
    concept: SkillConcept | None = None  # None where none is likely


@dataclass(slots=True)
class SkillAnswer:
    text: str
    mentions: list[Mention] = field(default_factory=list)
    concepts: list[SkillConcept] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
