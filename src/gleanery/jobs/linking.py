"""What takes a model: skills that no label spells out, places for unknown ones, and the occupation."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from gleanery.errors import ModelError
from gleanery.jobs.annotation import Sentence
from gleanery.jobs.answer import Occupation, Offer, Place, Proposal, Skill
from gleanery.jobs.blocks import DEMANDING
from gleanery.jobs.names import GENDERS
from gleanery.jobs.reading import Draft
from gleanery.jobs.wording import Wording
from gleanery.skills import Match, Ontology, SkillAnswer, SkillFinder
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.registry import BUNDLED

if TYPE_CHECKING:
    from gleanery.mapping import Mapper

Item = TypeVar("Item")

MIN_LINK = 0.4  # the confidence that a concept needs
MIN_SPAN = 0.7  # and a span that has no concept
MAX_TAGGED = 500  # characters of a sentence
_ISCO = re.compile(r"(?:^|/isco/C|^C)(\d{4})(?:$|\.)")


class Linker:
    def __init__(self, ontology: Ontology, occupations: Thesaurus | None, wording: Wording, model: str | None) -> None:
        self._ontology, self._occupations, self._wording, self._model = ontology, occupations, wording, model
        self._finder = cache(lambda lang: SkillFinder(ontology, lang, model))
        self._mapper = cache(self._open_mapper)
        self._failure = ""

    def tag(self, drafts: list[Draft]) -> None:
        """Add to the requirements and tasks what the tagger finds beside the labels."""
        for lang, group in _by_language(drafts, lambda draft: draft.offer.lang if draft.offer.lang_supported else None):
            sentences = [
                sentence
                for draft in group
                for sentence in draft.sentences
                if sentence.segment.block in _read_blocks(draft)
                and not sentence.segment.rank
                and len(sentence.text) <= MAX_TAGGED
            ]
            answers = self._finder(lang).find_many([sentence.text for sentence in sentences], limit=1)
            for sentence, answer in zip(sentences, answers, strict=True):
                for match in self._tagged(sentence, answer):
                    if all(match.end <= other.start or other.end <= match.start for other in sentence.matches):
                        sentence.matches.append(match)
                sentence.matches.sort(key=lambda match: match.start)

    def _tagged(self, sentence: Sentence, answer: SkillAnswer) -> Iterator[Match]:
        is_degree = self._wording.degrees.pattern.search(sentence.text)
        for mention in sorted(answer.mentions, key=lambda one: -(one.concept.confidence if one.concept else 0)):
            start, end, concept = sentence.start + mention.start, sentence.start + mention.end, mention.concept
            if concept and concept.confidence >= MIN_LINK:
                yield Match(start, end, mention.text, concept.iri, concept.label, "skill")
            elif mention.confidence >= MIN_SPAN and sentence.segment.block in DEMANDING and not is_degree:
                yield Match(start, end, mention.text, None, mention.text, "skill")
        for concept in answer.concepts if not answer.mentions and not is_degree else ():
            if concept.confidence >= MIN_LINK:
                yield Match(
                    sentence.start,
                    sentence.start + len(sentence.text),
                    sentence.text,
                    concept.iri,
                    concept.label,
                    "skill",
                )

    def propose(self, offers: list[Offer]) -> None:
        """A model that cannot be had costs only the proposals."""
        unknown = [(offer, skill) for offer in offers for skill in offer.skills if skill.iri is None]
        thesauri = self._ontology.thesauri
        with_technologies = next((one for one in thesauri if one.name == BUNDLED), thesauri[0])
        groups: dict[tuple[Thesaurus, str], list[Skill]] = defaultdict(list)
        for offer, skill in unknown:  # the names of technologies are the same in every language
            groups[
                (with_technologies, "en") if skill.kind == "technology" else (thesauri[0], offer.lang or "en")
            ].append(skill)
        try:
            for (thesaurus, lang), skills in groups.items() if not self._failure else ():
                answers = self._mapper(thesaurus, lang).map_many([skill.text for skill in skills], limit=1)
                for skill, answer in zip(skills, answers, strict=True):
                    skill.proposal = next(
                        (Proposal(one.iri, one.label, one.relation, one.confidence) for one in answer.winners), None
                    )
        except ModelError as error:
            self._failure = f"unknown skills have no proposal: {error}"
        for offer, _ in unknown:
            offer.warnings += [self._failure] if self._failure and self._failure not in offer.warnings else []

    def find_occupations(self, offers: list[Offer]) -> None:
        if (thesaurus := self._occupations) is None:
            return
        for lang, group in _by_language([offer for offer in offers if offer.title], lambda offer: offer.lang):
            titles = [self._plain_title(offer.title or "") for offer in group]
            for offer, answer in zip(group, self._mapper(thesaurus, lang).map_many(titles, limit=1), strict=True):
                if best := answer.choice:
                    code = next(filter(None, map(_isco, reversed(thesaurus.path(thesaurus[best.iri])))), None)
                    offer.occupation = Occupation(best.iri, best.label, code, best.confidence)
                    title = next(place for place in offer.evidence if place.field == "title")
                    offer.evidence.append(
                        Place(
                            "occupation",
                            f"“{answer.term}” mapped as {best.relation}",
                            title.quote,
                            title.start,
                            title.end,
                        )
                    )

    def _plain_title(self, title: str) -> str:
        """Without seniority, genders, and what follows in brackets or after a dash."""
        plain = self._wording.any("seniority").sub("", re.sub(r"[*:/_]-?in(?:nen)?\b", "", GENDERS.sub("", title)))
        parts = [part.strip(" .,/") for part in re.split(r"\s[-–|]\s|[(),|]", plain)]
        return " ".join(
            next(filter(self._wording.any("roles").search, parts), next(filter(None, parts), title)).split()
        )

    def _open_mapper(self, thesaurus: Thesaurus, lang: str) -> "Mapper":
        from gleanery.mapping import Mapper

        return Mapper(thesaurus, lang=lang if lang in thesaurus.languages else None, engine="none", model=self._model)


def _read_blocks(draft: Draft) -> tuple[str, ...]:
    has_requirements = any(block.kind in DEMANDING for block in draft.offer.blocks)
    return (*DEMANDING, "responsibilities", *(() if has_requirements else ("description",)))


def _by_language(things: list[Item], language: Callable[[Item], str | None]) -> Iterator[tuple[str, list[Item]]]:
    def key(thing: Item) -> str:
        return language(thing) or "en"

    return ((lang, list(group)) for lang, group in groupby(sorted(things, key=key), key))


def _isco(concept: Concept) -> str | None:
    return next((found[1] for text in (*concept.notations, concept.iri) if (found := _ISCO.search(text))), None)
