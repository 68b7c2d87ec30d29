"""The record of a job offer. The JSON output has the same fields. Offsets count the characters of `Offer.text`."""

from dataclasses import dataclass, field
from typing import Literal

Need = Literal["required", "nice", "mentioned"]
NEEDS: tuple[Need, ...] = ("mentioned", "nice", "required")
LEVELS = ("basic", "good", "expert")
LANGUAGE_LEVELS = ("basic", "good", "very_good", "fluent")
DEGREES = ("vocational", "degree_or_vocational", "bachelor", "master", "doctorate")


@dataclass(slots=True)
class Place:
    """Where a value stands, and the rule that read it. Data outside the visible text has no offsets."""

    field: str
    signal: str
    quote: str
    start: int | None = None
    end: int | None = None
    url: str | None = None


@dataclass(slots=True)
class Proposal:
    """Where the term mapper would put a term."""

    iri: str
    label: str
    relation: str
    confidence: float


@dataclass(slots=True)
class Skill:
    label: str
    iri: str | None
    text: str
    kind: str
    need: Need
    level: str | None
    years: float | None
    relevance: float
    evidence: list[Place]
    proposal: Proposal | None = None  # for a skill that the ontology lacks


@dataclass(slots=True)
class SpokenLanguage:
    code: str
    label: str
    need: Need
    level: str | None
    cefr: str | None
    relevance: float
    evidence: list[Place]


@dataclass(slots=True)
class Salary:
    min: float | None
    max: float | None
    currency: str | None
    period: str | None  # year, month, week, day or hour


@dataclass(slots=True)
class Contact:
    name: str | None = None
    email: str | None = None
    phone: str | None = None


@dataclass(slots=True)
class Occupation:
    iri: str
    label: str
    isco: str | None
    confidence: float


@dataclass(slots=True)
class Section:
    kind: str
    start: int
    end: int
    signal: str


@dataclass(slots=True)
class Offer:
    id: str
    is_offer: bool = False
    lang: str | None = None
    lang_supported: bool = True
    repost_of: str | None = None
    title: str | None = None
    company: str | None = None
    location: str | None = None
    remote: str | None = None  # no, hybrid or full
    date: str | None = None  # of posting, in ISO 8601 where that is clear
    employment_type: list[str] = field(default_factory=list)
    salary: Salary | None = None
    degree: str | None = None
    years: float | None = None
    operation_areas: list[str] = field(default_factory=list)
    contact: Contact | None = None
    occupation: Occupation | None = None
    skills: list[Skill] = field(default_factory=list)
    languages: list[SpokenLanguage] = field(default_factory=list)
    evidence: list[Place] = field(default_factory=list)  # for the fields above the skills
    dropped: list[Skill] = field(default_factory=list)  # below the threshold of relevance
    blocks: list[Section] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # the others of its row in a table
    text: str = ""
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
