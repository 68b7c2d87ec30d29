"""One or several thesauri of skills, side by side."""

from collections.abc import Sequence
from functools import cache
from os import PathLike

from gleanery.errors import ThesaurusError
from gleanery.skills.finder import Finder
from gleanery.skills.labels import load_labels
from gleanery.skills.match import OTHER, Match
from gleanery.skills.unknown import guess_technologies
from gleanery.skills.wording import Wording
from gleanery.text.language import primary_language
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.registry import BUNDLED

Source = Thesaurus | str | PathLike[str]


class Ontology:
    """Finds labels without a model. Where two thesauri have the same label, the earlier one wins."""

    def __init__(self, thesauri: Sequence[Source] | Source = (BUNDLED,)) -> None:
        sources = [thesauri] if isinstance(thesauri, Thesaurus | str | PathLike) else thesauri
        opened = (source if isinstance(source, Thesaurus) else Thesaurus(source) for source in sources)
        self.thesauri = list({thesaurus.folder: thesaurus for thesaurus in opened}.values())
        if not self.thesauri:
            raise ThesaurusError("an ontology needs at least one thesaurus")
        self._wording = cache(Wording)
        self._finder, self._kinds = cache(self._load_finder), cache(self._load_kinds)

    def find(self, text: str, lang: str = "en") -> list[Match]:
        """The labels in a text, from left to right. None overlaps another."""
        return self._finder(primary_language(lang)).find(text)

    def unknown(self, text: str, matches: Sequence[Match], lang: str = "en") -> list[Match]:
        """Likely names of technologies outside `matches`, which is what `find` gave for this text."""
        return guess_technologies(text, matches, self._wording(primary_language(lang)))

    def concept(self, iri: str) -> Concept:
        """Raises KeyError where no thesaurus has it."""
        for thesaurus in self.thesauri:
            if concept := thesaurus.get(iri):
                return concept
        raise KeyError(iri)

    def kind(self, concept: Concept) -> tuple[str, str | None]:
        """What a match of it would have as `kind` and `code`."""
        return self._kinds("en").get(concept.iri, (OTHER, None))

    def ancestors(self, iri: str) -> list[Concept]:
        """All that is broader, each once, the nearest first."""
        found = [self.concept(iri)]
        seen = {iri}
        for concept in found:
            new = [parent for parent in concept.broader if parent not in seen]
            seen.update(new)
            found.extend(map(self.concept, new))
        return found[1:]

    def _load_kinds(self, lang: str) -> dict[str, tuple[str, str | None]]:
        labels = (load_labels(thesaurus, self._wording(lang)) for thesaurus in reversed(self.thesauri))
        return {iri: (kind, code) for one in labels for iri, _, kind, code in one.concepts}

    def _load_finder(self, lang: str) -> Finder:
        wording = self._wording(lang)
        return Finder([load_labels(thesaurus, wording) for thesaurus in self.thesauri], wording)
