"""Telling the concepts of a homonym apart by a context."""

from collections.abc import Sequence

import numpy as np

from gleanery.arrays import Array
from gleanery.mapping.answer import Candidate, Evidence, by_confidence
from gleanery.mapping.prepared import Prepared
from gleanery.network import softmax
from gleanery.text.words import words
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.concept import in_language

LIKENESS_WEIGHT = 12
WORD_WEIGHT = 2
MAX_WORDS = 3
MAX_NEIGHBOURS = 50


def weigh_senses(senses: list[Candidate], context: str, thesaurus: Thesaurus, prepared: Prepared) -> list[Candidate]:
    """By the meaning of the context, and by its words that stand around only one of the concepts."""
    language = prepared.matcher.language
    concepts = [thesaurus[sense.iri] for sense in senses]
    surroundings = prepared.space.surroundings[list(map(thesaurus.position, concepts))]
    likeness: Array = surroundings @ prepared.matcher.encoder.prose([context])[0]
    said = {language.stem(word): word for word in words(context) if language.is_content(word)}
    around = [
        {language.stem(word) for text in _description(concept, thesaurus, language.code) for word in words(text)}
        for concept in concepts
    ]
    clues = [
        [word for stem, word in said.items() if stem in own and sum(stem in other for other in around) == 1]
        for own in around
    ]
    scores = LIKENESS_WEIGHT * likeness + WORD_WEIGHT * np.array([min(len(found), MAX_WORDS) for found in clues])
    for sense, chance, alike, found in zip(senses, softmax(scores[None])[0], likeness, clues, strict=True):
        sense.confidence = round(float(chance), 4)
        if found:
            sense.evidence.append(Evidence("context", f"the context has its words “{'”, “'.join(found[:MAX_WORDS])}”"))
        elif alike:
            sense.evidence.append(Evidence("context", f"its likeness to the context is {alike:.2f}"))
    return by_confidence(senses)


def _description(concept: Concept, thesaurus: Thesaurus, lang: str) -> Sequence[str]:
    siblings = [iri for parent in concept.broader for iri in thesaurus[parent].narrower]
    linked = (concept.broader + concept.related + concept.narrower + siblings)[:MAX_NEIGHBOURS]
    near = [*thesaurus.path(concept), *(thesaurus[iri] for iri in linked)]
    notes = in_language(concept.definitions, lang) + in_language(concept.scope_notes, lang)
    return [*notes, *concept.labels(lang), *(other.label(lang) for other in near)]
