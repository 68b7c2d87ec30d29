"""A song's lyrics from many pages: found, extracted, sifted and voted on."""

from gleanery.lyrics.answer import Lyrics, LyricsSource, LyricsTopic, Rejected
from gleanery.lyrics.finder import LyricsFinder
from gleanery.lyrics.library import MusicFolder, Track

__all__ = ["Lyrics", "LyricsFinder", "LyricsSource", "LyricsTopic", "MusicFolder", "Rejected", "Track"]
