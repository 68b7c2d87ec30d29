"""Mapping a free term to the concepts of a thesaurus."""

from gleanery.mapping.answer import Answer, Candidate, Evidence, Finding, Methods
from gleanery.mapping.mapper import Mapper

__all__ = ["Answer", "Candidate", "Evidence", "Finding", "Mapper", "Methods"]
