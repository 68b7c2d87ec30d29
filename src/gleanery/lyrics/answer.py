"""What the lyrics finder answers. The JSON output has the same fields."""

from dataclasses import dataclass, field

from gleanery.text.consensus import Consensus


@dataclass(slots=True)
class LyricsSource:
    name: str  # as the disputes call it
    url: str
    agreement: float  # its share of words with the consensus
    copies: list[str]  # pages with the same upload, or of the same publisher; they have no vote


@dataclass(slots=True)
class Rejected:
    url: str
    reason: str


@dataclass(slots=True)
class LyricsTopic:
    iri: str
    label: str
    mentions: int
    quote: str


@dataclass(slots=True, kw_only=True)
class Lyrics(Consensus):
    artist: str
    title: str
    lang: str | None = None
    instrumental: bool = False
    synced: str | None = None  # in LRC, if a duration was given and LRCLIB has timings for it
    sources: list[LyricsSource] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    topics: list[LyricsTopic] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
