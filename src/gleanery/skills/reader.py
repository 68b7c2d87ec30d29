"""Reading a batch of sentences with the tagger and the linker, as far as their models can be had."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gleanery.errors import ModelError
from gleanery.parallel import one_blas_thread
from gleanery.progress import log
from gleanery.skills import spotting, weighing
from gleanery.skills.answer import Mention, SkillConcept
from gleanery.skills.kinds import stated_kind
from gleanery.skills.linker import Link, Linker, Query
from gleanery.skills.match import TECHNOLOGY
from gleanery.skills.ontology import Ontology
from gleanery.skills.spotting import Sentence, Spot
from gleanery.skills.tagger import Tagged, Tagger, tagger_for
from gleanery.skills.wording import Wording
from gleanery.text import models
from gleanery.text.embeddings import Embedder
from gleanery.thesaurus import Thesaurus
from gleanery.thesaurus.registry import BUNDLED

# How much a stretch that is no mention counts: the whole sentence, and each clause where there is no tagger.
SENTENCE_WEIGHT, CLAUSE_WEIGHT = 0.2, 0.5
MIN_LINKS = 5
MAX_NAME = 40
MAX_TERM_WORDS = 6
NO_SKILL = 0.003  # a third of an advert is below this, and linking it takes longer than tagging it


class Reading(NamedTuple):
    mentions: list[Mention]
    votes: list[SkillConcept]  # a concept may have several


class Reader:
    def __init__(self, ontology: Ontology, lang: str, model: str | None) -> None:
        self._ontology, self._wording = ontology, Wording(lang)
        found, self.warnings = models.choose(model, lang)
        embedder = Embedder(*found) if found else None
        self._tagger = self._load_tagger(embedder.name) if embedder else None
        has_bundled = any(thesaurus.name == BUNDLED for thesaurus in ontology.thesauri)
        self._bundled = Thesaurus(BUNDLED) if embedder and not has_bundled else None
        self._linker = Linker(ontology.thesauri, lang, embedder)

    def _load_tagger(self, model: str) -> Tagger | None:
        cause = f"there is none for {model} in this language"
        if name := tagger_for(model, self._wording.lang):
            try:
                return Tagger(name, model)
            except ModelError as error:
                cause = str(error)
        self.warnings.append(f"mentions were found without a tagger, which is less accurate: {cause}")
        log.warning(f"Finding mentions without a tagger: {cause}")
        return None

    def read(self, sentences: Sequence[Sentence], limit: int) -> list[Reading]:
        with one_blas_thread():
            spots = list(self._spots(sentences))
            stretches = [
                {} if own is None else self._stretches(one, own) for one, own in zip(sentences, spots, strict=True)
            ]
            queries = [self._query(one, *span) for one, own in zip(sentences, stretches, strict=True) for span in own]
            links = self._linker.link(queries, max(limit, MIN_LINKS))
            return [
                _reading(sentence, own_spots or [], weights, {span: next(links) for span in weights})
                for sentence, own_spots, weights in zip(sentences, spots, stretches, strict=True)
            ]

    def _spots(self, sentences: Sequence[Sentence]) -> Iterator[list[Spot] | None]:
        """None for a sentence that is not worth linking."""
        if self._tagger:
            distinct = list({sentence.text: None for sentence in sentences})
            tagged = dict(zip(distinct, self._tagger.tag(distinct), strict=True))
            return (self._with_labels(one, tagged[one.text]) for one in sentences)
        unknown = (self._ontology.unknown(one.text, one.matches, self._wording.lang) for one in sentences)
        return (spotting.by_rules(one, names, self._wording) for one, names in zip(sentences, unknown, strict=True))

    def _with_labels(self, sentence: Sentence, tagged: Tagged) -> list[Spot] | None:
        """The tagger is trusted to rule out a sentence in the language that it learned, but not a bare term."""
        is_prose = self._wording.lang == "en" and len(sentence.text.split()) > MAX_TERM_WORDS
        if is_prose and tagged.best_start < NO_SKILL and not sentence.matches:
            return None
        return spotting.with_labels(sentence, tagged.spots, self._wording)

    def _stretches(self, sentence: Sentence, spots: list[Spot]) -> dict[tuple[int, int], float]:
        """What to look up, each with the probability that it names a skill."""
        weights = {(0, len(sentence.text)): SENTENCE_WEIGHT}
        if not self._tagger:
            weights |= dict.fromkeys(spotting.clauses(sentence.text, self._wording), CLAUSE_WEIGHT)
        for spot in spots:
            # A span whose limits are in doubt still tends to hold a skill.
            weights[spot[:2]] = max(weights.get(spot[:2], 0), spot.probability**0.5)
        return weights

    def _query(self, sentence: Sentence, start: int, end: int) -> Query:
        phrase = sentence.text[start:end]
        named = tuple(match.iri for match in sentence.matches_in(start, end) if match.iri)
        return Query(phrase if named else self._explained(phrase), sentence.text, named)

    def _explained(self, phrase: str) -> str:
        """A model takes "Rust" for corrosion. The bundled thesaurus says what kind of technology it is."""
        if self._bundled is None or len(phrase) > MAX_NAME:
            return phrase
        for found in self._bundled.match_label(phrase)[:1]:
            concept = self._bundled.at(found.position)
            if found.text == phrase and stated_kind(concept) == TECHNOLOGY:
                return f"{phrase} ({self._bundled[concept.broader[0]].label('en')})"
        return phrase


def _reading(
    sentence: Sentence,
    spots: list[Spot],
    weights: dict[tuple[int, int], float],
    links: dict[tuple[int, int], list[Link]],
) -> Reading:
    spans = {spot[:2] for spot in spots}
    votes = [weighing.from_label(match, (match.start, match.end) in spans) for match in sentence.matches]
    votes += [
        weighing.from_link(link, sentence.text[start:end], weight)
        for (start, end), weight in weights.items()
        for link in links[start, end]
    ]
    return Reading([weighing.mention(sentence, spot, links[spot[:2]]) for spot in spots], votes)
