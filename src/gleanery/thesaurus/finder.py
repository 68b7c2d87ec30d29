"""Finding a thesaurus's labels in running text, whatever their inflection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gleanery.text.language import Language
from gleanery.text.phrases import without_qualifier
from gleanery.text.tokens import Tokens
from gleanery.thesaurus.concept import Concept


class Occurrence(NamedTuple):
    concept: int
    start: int  # in tokens
    end: int


class LabelFinder:
    def __init__(self, labels: Iterable[tuple[int, str]], language: Language) -> None:
        self.language = language
        self._concepts: dict[tuple[str, ...], dict[int, str | None]] = defaultdict(dict)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for concept, label in labels:
            tokens = Tokens(name := without_qualifier(label), language)
            # "IT" and "CAN" are everyday words in any other spelling.
            spelling = name if name.isupper() and len(name) < 5 else None
            if tokens.stems and (spelling or any(map(language.is_content, tokens.lower))):
                self._concepts[tuple(tokens.stems)].setdefault(concept, spelling)
                self._lengths[tokens.stems[0]].add(len(tokens.stems))

    def find(self, tokens: Tokens, start: int, end: int) -> Iterator[Occurrence]:
        """The longest label at each place between two tokens; none overlaps another."""
        while start < end:
            step = 1
            for length in sorted(self._lengths.get(tokens.stems[start], ()), reverse=True):
                stop = start + length
                known = self._concepts.get(tuple(tokens.stems[start:stop]), {}) if stop <= end else {}
                if found := [c for c, spelling in known.items() if spelling in (None, tokens.cut(start, stop))]:
                    yield from (Occurrence(concept, start, stop) for concept in found)
                    step = length
                    break
            start += step


def concept_finder(concepts: Iterable[Concept], lang: str) -> LabelFinder:
    """For all labels in a language. A concept's number is its position."""
    labels = ((number, label) for number, concept in enumerate(concepts) for label in concept.labels(lang))
    return LabelFinder(labels, Language(lang))
