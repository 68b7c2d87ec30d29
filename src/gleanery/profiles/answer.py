"""What the extractor answers. The JSON output has the same fields."""

from dataclasses import dataclass, field
from typing import Literal

ProfileType = Literal["business", "person"]
PageKind = Literal["list", "single", "none", "needs_javascript"]
TEXT_FIELDS = ("name", "address", "website", "description", "category", "contact_person", "role")


@dataclass(slots=True)
class AddressParts:
    street: str | None = None
    postcode: str | None = None
    city: str | None = None
    state: str | None = None
    country: str | None = None


@dataclass(slots=True)
class Evidence:
    signal: str
    quote: str
    url: str


@dataclass(slots=True)
class Conflict:
    """A value that lost the vote."""

    field: str
    value: str
    sources: list[str]


@dataclass(slots=True)
class CategoryConcept:
    iri: str
    label: str
    relation: str
    confidence: float


@dataclass(slots=True)
class Profile:
    name: str
    type: ProfileType = "business"
    address: str | None = None
    address_parts: AddressParts | None = None
    phones: list[str] = field(default_factory=list)
    mobiles: list[str] = field(default_factory=list)
    fax: list[str] = field(default_factory=list)
    e164: dict[str, str] = field(default_factory=dict)  # by the number as printed, for those that are valid
    emails: list[str] = field(default_factory=list)
    website: str | None = None
    description: str | None = None
    category: str | None = None
    concepts: list[CategoryConcept] = field(default_factory=list)
    contact_person: str | None = None
    role: str | None = None
    other: dict[str, str] = field(default_factory=dict)  # by the page's own label
    sponsored: bool = False
    detail_page: str | None = None
    sources: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(slots=True)
class ChainReport:
    """One way of cutting the page into records."""

    chain: str
    frequency: int
    with_contact: int
    score: float
    signals: dict[str, float]
    verdict: str
    groups: list[list[str]]  # the texts of each record


@dataclass(slots=True)
class ProfileAnswer:
    source: str
    kind: PageKind = "none"
    profiles: list[Profile] = field(default_factory=list)
    region: str | None = None
    pages: list[str] = field(default_factory=list)  # that were read
    unvisited: list[str] = field(default_factory=list)  # further pages of the directory
    chains: list[ChainReport] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def kind_of(profiles: list[Profile]) -> PageKind:
    return "list" if len(profiles) > 1 else "single" if profiles else "none"
