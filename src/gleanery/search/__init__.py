"""Search engines behind one protocol, and the searcher that asks them."""

from gleanery.search.engine import Abilities, Engine, Hit, Query, Results
from gleanery.search.local import LocalIndex
from gleanery.search.opensearch import OpenSearchIndex
from gleanery.search.own_index import OwnIndex
from gleanery.search.searcher import Estimate, Searcher

__all__ = [
    "Abilities",
    "Engine",
    "Estimate",
    "Hit",
    "LocalIndex",
    "OpenSearchIndex",
    "OwnIndex",
    "Query",
    "Results",
    "Searcher",
]
