"""Skills in text: the labels of an ontology, tagged spans, and links to concepts."""

from gleanery.skills.match import Match
from gleanery.skills.ontology import Ontology

__all__ = ["Match", "Ontology"]
