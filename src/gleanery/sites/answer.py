"""What the summariser answers. The JSON output has the same fields."""

from dataclasses import dataclass, field
from typing import Literal

Form = Literal["entry", "definition", "predicate", "apposition", "mention"]


@dataclass(slots=True)
class Description:
    text: str
    url: str
    publisher: str
    quote: str  # as it stands on the page
    form: Form
    lang: str
    is_record: bool = False
    copies: list[str] = field(default_factory=list)  # other publishers' pages with nearly the same text
    score: float = 0
    rules: dict[str, float] = field(default_factory=dict)  # each rule's share of the score


@dataclass(slots=True)
class Topic:
    iri: str
    label: str
    publishers: int


@dataclass(slots=True)
class Source:
    signal: str
    quote: str
    url: str


@dataclass(slots=True)
class SiteAnswer:
    site: str
    summary: str | None = None
    own_words: bool = False  # the summary is the site's description of itself
    evidence: list[Source] = field(default_factory=list)
    candidates: list[Description] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    linking_pages: int = 0
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
