"""How many adverts ask for each concept, or for one below it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gleanery.jobs.answer import NEEDS, Need, Offer
from gleanery.skills import Ontology
from gleanery.text.words import label_key


@dataclass(frozen=True)
class SkillCount:
    label: str
    iri: str | None
    broader: str | None  # its label
    adverts: int  # each counts once, however many narrower skills it names
    named: int  # those that name this very concept
    required: int
    nice: int
    share: float


def count_skills(offers: Iterable[Offer], ontology: Ontology, lang: str = "en") -> Iterator[SkillCount]:
    """The most wanted first. Reposts and pages that are no offers do not count."""
    needs: dict[str, Counter[Need]] = defaultdict(Counter)
    named: Counter[str] = Counter()
    above: dict[str, list[str]] = {}
    unknown: dict[str, str] = {}
    total = 0
    for offer in (offer for offer in offers if offer.is_offer and not offer.repost_of):
        total += 1
        strongest: dict[str, Need] = {}
        for skill in offer.skills:
            named[key := skill.iri or label_key(skill.label)] += 1
            if skill.iri is None:
                unknown.setdefault(key, skill.label)
            elif key not in above:
                above[key] = [concept.iri for concept in ontology.ancestors(key)]
            for one in (key, *above.get(key, ())):
                strongest[one] = max(strongest.get(one, skill.need), skill.need, key=NEEDS.index)
        for key, need in strongest.items():
            needs[key][need] += 1
    for key, counts in sorted(needs.items(), key=lambda entry: (-entry[1].total(), -named[entry[0]], entry[0])):
        concept = None if key in unknown else ontology.concept(key)
        parent = ontology.concept(concept.broader[0]).label(lang) if concept and concept.broader else None
        label, iri = (concept.label(lang), key) if concept else (unknown[key], None)
        yield SkillCount(label, iri, parent, counts.total(), named[key], counts["required"], counts["nice"], counts.total() / total)
