"""Search engines behind one protocol."""

from gleanery.search.documents import Page, read_pages
from gleanery.search.engine import Abilities, Engine, Hit, Query, Results
from gleanery.search.local import LocalIndex
from gleanery.search.registry import open_engine

__all__ = ["Abilities", "Engine", "Hit", "LocalIndex", "Page", "Query", "Results", "open_engine", "read_pages"]
