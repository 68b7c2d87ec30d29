"""Gleanery maps free terms to the concepts of a thesaurus, with evidence for every answer."""

from importlib import import_module
from typing import TYPE_CHECKING

from gleanery.errors import (
    BusyError,
    FetchError,
    GleaneryError,
    InputError,
    ModelError,
    RefusedError,
    SearchError,
    SettingsError,
    SkippedError,
    ThesaurusError,
)

if TYPE_CHECKING:
    from gleanery.batch import Batch
    from gleanery.editing import (
        Change,
        Evaluation,
        LearnedPattern,
        Review,
        TermList,
        evaluate,
        learn_patterns,
        migrate,
        read_reviewed,
    )
    from gleanery.export import write_answers
    from gleanery.jobs import (
        Advert,
        JobExtractor,
        Offer,
        Skill,
        SpokenLanguage,
        count_skills,
        read_adverts,
        write_offers,
    )
    from gleanery.lyrics import Lyrics, LyricsFinder, MusicFolder, Track
    from gleanery.mapping import Answer, Candidate, Decision, Decisions, Evidence, Finding, Mapper, Methods, Term
    from gleanery.profiles import AddressParts, Profile, ProfileAnswer, ProfileExtractor, merge_profiles, save_profiles
    from gleanery.search import Abilities, Engine, Estimate, Hit, LocalIndex, Query, Results, Searcher
    from gleanery.sites import Description, SiteAnswer, SiteSummariser, Topic
    from gleanery.skills import Ontology, SkillAnswer, SkillFinder
    from gleanery.text.consensus import Aligner, Consensus, Dispute, Reading, Version, consensus
    from gleanery.thesaurus import Concept, Problem, Thesaurus, check_thesaurus
    from gleanery.web import Block, Document, Element, Fetcher, Line, Link, Page, read_pages, template_weights

__version__ = "0.1.0"
__all__ = [
    "Abilities",
    "AddressParts",
    "Advert",
    "Aligner",
    "Answer",
    "Batch",
    "Block",
    "BusyError",
    "Candidate",
    "Change",
    "Concept",
    "Consensus",
    "Decision",
    "Decisions",
    "Description",
    "Dispute",
    "Document",
    "Element",
    "Engine",
    "Estimate",
    "Evaluation",
    "Evidence",
    "FetchError",
    "Fetcher",
    "Finding",
    "GleaneryError",
    "Hit",
    "InputError",
    "JobExtractor",
    "LearnedPattern",
    "Line",
    "Link",
    "LocalIndex",
    "Lyrics",
    "LyricsFinder",
    "Mapper",
    "Methods",
    "ModelError",
    "MusicFolder",
    "Offer",
    "Ontology",
    "Page",
    "Problem",
    "Profile",
    "ProfileAnswer",
    "ProfileExtractor",
    "Query",
    "Reading",
    "RefusedError",
    "Results",
    "Review",
    "SearchError",
    "Searcher",
    "SettingsError",
    "SiteAnswer",
    "SiteSummariser",
    "Skill",
    "SkillAnswer",
    "SkillFinder",
    "SkippedError",
    "SpokenLanguage",
    "Term",
    "TermList",
    "Thesaurus",
    "ThesaurusError",
    "Topic",
    "Track",
    "Version",
    "check_thesaurus",
    "consensus",
    "count_skills",
    "evaluate",
    "learn_patterns",
    "merge_profiles",
    "migrate",
    "read_adverts",
    "read_pages",
    "read_reviewed",
    "save_profiles",
    "template_weights",
    "write_answers",
    "write_offers",
]
_LAYERS = (
    "batch",
    "web",
    "search",
    "thesaurus",
    "text.consensus",
    "mapping",
    "sites",
    "lyrics",
    "skills",
    "jobs",
    "profiles",
    "editing",
    "export",
)


def __getattr__(name: str) -> object:
    """Import a layer when it is first used, so that the command starts quickly."""
    for layer in _LAYERS if name in __all__ else ():
        if name in (module := import_module(f"gleanery.{layer}")).__all__:
            return getattr(module, name)
    raise AttributeError(f"module 'gleanery' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
