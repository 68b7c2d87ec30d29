"""Profiles of businesses and persons from directory pages."""

from gleanery.profiles.answer import AddressParts, Profile, ProfileAnswer
from gleanery.profiles.extractor import ProfileExtractor
from gleanery.profiles.formats import save_profiles
from gleanery.profiles.merging import merge_profiles

__all__ = ["AddressParts", "Profile", "ProfileAnswer", "ProfileExtractor", "merge_profiles", "save_profiles"]
