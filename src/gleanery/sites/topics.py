"""The concepts of a thesaurus that several publishers use when they describe a site."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from gleanery.sites.answer import Description, Topic
from gleanery.sites.identity import Site
from gleanery.text.tokens import Tokens
from gleanery.thesaurus import Thesaurus
from gleanery.thesaurus.finder import concept_finder

MIN_PUBLISHERS = 2
MAX_TOPICS = 10


class TopicFinder:
    def __init__(self, thesaurus: Thesaurus, lang: str | None) -> None:
        self._thesaurus = thesaurus
        self._lang = lang if lang in thesaurus.languages else thesaurus.language()
        self._finder = lru_cache(maxsize=None)(partial(concept_finder, thesaurus))

    def find(
        self, descriptions: Sequence[Description], site: Site
    ) -> tuple[list[Topic], Callable[[Description], float]]:
        """The topics, and which share of the agreement on them a description has."""
        found = {one.text: self._concepts(one, site) for one in descriptions if one.form != "mention"}
        voices: dict[int, set[str]] = defaultdict(set)
        for one in descriptions:
            for concept in found.get(one.text, ()):
                voices[concept].add(one.publisher)
        best = sorted(voices, key=lambda concept: (-len(voices[concept]), concept))[:MAX_TOPICS]
        agreed = {concept: len(voices[concept]) for concept in best if len(voices[concept]) >= MIN_PUBLISHERS}
        concepts = map(self._thesaurus.at, agreed)
        topics = [Topic(one.iri, one.label(self._lang), n) for one, n in zip(concepts, agreed.values(), strict=True)]
        total = sum(agreed.values()) or 1
        return topics, lambda one: sum(agreed.get(concept, 0) for concept in found.get(one.text, ())) / total

    def _concepts(self, description: Description, site: Site) -> set[int]:
        finder = self._finder(description.lang)
        tokens = Tokens(description.text, finder.language)
        found = finder.find(tokens, 0, len(tokens.stems))
        return {one.concept for one in found if "".join(tokens.lower[one.start : one.end]) not in site.names}
