"""Gleanery maps free terms to the concepts of a thesaurus, with evidence for every answer."""

from importlib import import_module
from typing import TYPE_CHECKING

from gleanery.errors import GleaneryError, InputError, ModelError, SearchError, SettingsError, ThesaurusError

if TYPE_CHECKING:
    from gleanery.mapping import Answer, Candidate, Evidence, Finding, Mapper, Methods
    from gleanery.search import Abilities, Engine, Hit, LocalIndex, Page, Query, Results, read_pages
    from gleanery.thesaurus import Concept, Thesaurus

__version__ = "0.1.0"
__all__ = [
    "Abilities",
    "Answer",
    "Candidate",
    "Concept",
    "Engine",
    "Evidence",
    "Finding",
    "GleaneryError",
    "Hit",
    "InputError",
    "LocalIndex",
    "Mapper",
    "Methods",
    "ModelError",
    "Page",
    "Query",
    "Results",
    "SearchError",
    "SettingsError",
    "Thesaurus",
    "ThesaurusError",
    "read_pages",
]


def __getattr__(name: str) -> object:
    """Import a layer when it is first used, so that the command starts quickly."""
    for layer in ("search", "thesaurus", "mapping") if name in __all__ else ():
        if name in (module := import_module(f"gleanery.{layer}")).__all__:
            return getattr(module, name)
    raise AttributeError(f"module 'gleanery' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
