"""Job offers as records: fields, and skills with their need and level, read in the context of the page."""

from gleanery.jobs.adverts import Advert, read_adverts
from gleanery.jobs.answer import Offer, Skill, SpokenLanguage
from gleanery.jobs.counting import count_skills
from gleanery.jobs.extractor import JobExtractor
from gleanery.jobs.writing import write_offers

__all__ = ["Advert", "JobExtractor", "Offer", "Skill", "SpokenLanguage", "count_skills", "read_adverts", "write_offers"]
