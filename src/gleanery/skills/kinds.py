"""What kind of thing each concept is: from its type, or else from the bundled ontology and from its wording."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gleanery.skills.match import CERTIFICATION, LANGUAGE, OTHER, TECHNOLOGY
from gleanery.skills.wording import Wording
from gleanery.text.phrases import without_qualifier
from gleanery.text.words import label_key
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.concept import in_language, local_name
from gleanery.thesaurus.registry import BUNDLED

_TYPES = {
    **dict.fromkeys(("Technology", "Tool", "Software", "ProgrammingLanguage"), TECHNOLOGY),
    "Language": LANGUAGE,
    "Certification": CERTIFICATION,
    "Method": "method",
    "OperationArea": "field",
    "SoftSkill": "soft",
    "Group": "category",
}
_INDUSTRIES = "urn:gleanery:skill:industries"
MAX_NAME_WORDS = 4
NAME_SHAPE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z](?:\d|\+\+|#|\.[A-Za-z]{2})")


class Kind(NamedTuple):
    name: str
    code: str | None = None
    stated: bool = False  # by a type, which suggests that the labels were chosen for finding them in text


def read_kinds(concepts: list[Concept], wording: Wording) -> list[Kind]:
    """For concepts that come after their broader ones."""
    stated = list(_stated(concepts))
    if all(stated):
        return list(filter(None, stated))
    bundled = list(Thesaurus(BUNDLED))
    known = {
        label_key(label): kind._replace(stated=False)
        for concept, kind in zip(bundled, _stated(bundled), strict=True)
        for label in {*concept.labels("en"), *concept.labels(wording.lang)}
        if kind
    }
    labels = {concept.iri: concept.label("en") for concept in concepts}
    # Where most labels start with a capital, it does not mark a name.
    capitals_tell = 2 * sum(label[:1].isupper() for label in labels.values()) < len(labels)

    def derived(concept: Concept) -> Kind:
        label = labels[concept.iri]
        name = without_qualifier(label)
        is_name = len(name.split()) <= MAX_NAME_WORDS and not any(map(str.islower, name.split()))
        if (same := known.get(label_key(name))) and (same.name != TECHNOLOGY or _may_be(name, label, wording)):
            return same
        above = " ".join([label.removeprefix(name), *(labels.get(iri, "") for iri in concept.broader)])
        definition = " ".join(in_language(concept.definitions, "en"))
        is_shaped = bool(NAME_SHAPE.search(name))
        if is_name and not concept.narrower and (capitals_tell or is_shaped or " " not in name):
            if is_shaped or wording.technology_word.search(f"{above} {definition}"):
                return Kind(TECHNOLOGY)
            if wording.language_word.search(f"{above} {definition}"):
                return Kind(LANGUAGE, _code(concept))
        return Kind(OTHER)

    return [kind or derived(concept) for concept, kind in zip(concepts, stated, strict=True)]


def _may_be(name: str, label: str, wording: Wording) -> bool:
    """A baker's "flask" and "Java (island)" are not the technologies of those names."""
    if label != name:
        return bool(wording.technology_word.search(label))
    return not name.islower() or name not in wording.rare_words | wording.everyday_words | wording.doubtful_words


def stated_kind(concept: Concept) -> str | None:
    return next(filter(None, (_TYPES.get(local_name(iri)) for iri in concept.types)), None)


def _stated(concepts: list[Concept]) -> Iterator[Kind | None]:
    industries = {_INDUSTRIES}
    for concept in concepts:
        name = stated_kind(concept)
        if industries.intersection(concept.broader):
            industries.add(concept.iri)
            name = "industry"
        yield Kind(name, _code(concept) if name == LANGUAGE else None, stated=True) if name else None


def _code(concept: Concept) -> str | None:
    return next((code for code in concept.notations if re.fullmatch("[a-z]{2}", code)), None)
