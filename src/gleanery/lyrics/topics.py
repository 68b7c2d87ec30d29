"""The concepts of a thesaurus that a song names."""

from collections import defaultdict
from functools import lru_cache, partial

from gleanery.lyrics.answer import LyricsTopic
from gleanery.text.tokens import Tokens
from gleanery.thesaurus import Thesaurus
from gleanery.thesaurus.finder import concept_finder

MAX_TOPICS = 10


class Topics:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus, self._finder = thesaurus, lru_cache(maxsize=None)(partial(concept_finder, thesaurus))

    def of(self, text: str, lang: str) -> list[LyricsTopic]:
        """Those that the most lines name come first."""
        finder, lines = self._finder(lang), defaultdict(list)
        for line in text.splitlines():
            tokens = Tokens(line, finder.language)
            for concept in {found.concept for found in finder.find(tokens, 0, len(tokens.stems))}:
                lines[concept].append(line)
        best = sorted(lines, key=lambda concept: (-len(lines[concept]), concept))[:MAX_TOPICS]
        concepts = {number: self._thesaurus.at(number) for number in best}
        return [LyricsTopic(one.iri, one.label(lang), len(lines[n]), lines[n][0]) for n, one in concepts.items()]
