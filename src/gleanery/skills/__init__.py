"""Skills in text: the labels of an ontology, tagged spans, and links to concepts."""

from gleanery.skills.answer import Mention, SkillAnswer, SkillConcept
from gleanery.skills.match import Match
from gleanery.skills.ontology import Ontology
from gleanery.skills.skill_finder import SkillFinder

__all__ = ["Match", "Mention", "Ontology", "SkillAnswer", "SkillConcept", "SkillFinder"]
