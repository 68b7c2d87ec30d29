"""A thesaurus's labels as look-up keys, each with how much it can be trusted. Built once, then loaded."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate
from pathlib import Path

import orjson

from gleanery.skills.derived import derived_folder
from gleanery.skills.kinds import NAME_SHAPE, Kind, read_kinds
from gleanery.skills.match import NAMES, TECHNOLOGY
from gleanery.skills.wording import TOKEN, Wording
from gleanery.text.phrases import without_qualifier
from gleanery.text.words import fold
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.concept import in_language

FORMAT = 1
STEMMED = "~"  # starts the key of a label that may be inflected
MAX_TOKENS = 10
SHORT_WORD, LONG_WORD = 6, 10
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


class Doubt(IntEnum):
    NONE = 0
    CASE = 1  # safe as it is spelled: "SAP", but not "sap"
    WORD = 2  # also an everyday word: "Excel"
    CONTEXT = 3  # mostly something else: "Go"


@dataclass(frozen=True)
class Labels:
    concepts: list[tuple[str, str, str, str | None]]  # IRI, preferred label, kind, language code
    entries: dict[str, list[tuple[int, str, int]]]  # by key: concept, spelling, doubt; preferred labels first
    beginnings: list[str]  # of the keys, up to each place where a text may have a gap


def load_labels(thesaurus: Thesaurus, wording: Wording) -> Labels:
    def build(folder: Path) -> None:
        (folder / "labels.json").write_bytes(orjson.dumps(_build(thesaurus, wording)))

    folder = derived_folder(thesaurus, ("skill labels", wording.lang), (FORMAT, wording.files), build)
    return Labels(**orjson.loads((folder / "labels.json").read_bytes()))


def label_languages(thesaurus: Thesaurus, lang: str) -> list[str]:
    """English labels count in every language. A thesaurus that has neither is read in its own."""
    wanted = list(dict.fromkeys((lang, "en")))
    return wanted if set(wanted) & set(thesaurus.languages) else [*wanted, thesaurus.languages[0]]


def _build(thesaurus: Thesaurus, wording: Wording) -> Labels:
    concepts, languages = list(thesaurus), label_languages(thesaurus, wording.lang)
    kinds = read_kinds(concepts, wording)
    entries: dict[str, list[tuple[int, str, int]]] = defaultdict(list)
    beginnings: set[str] = set()
    for preferred in (True, False):
        for number, (concept, kind) in enumerate(zip(concepts, kinds, strict=True)):
            for label in _spellings(concept, languages, preferred):
                entry = (number, label, _doubt(label, kind, preferred, wording).value)
                for parts in _keys(label, kind, wording):
                    *starts, key = accumulate(parts)
                    beginnings.update(starts)
                    if entry not in entries[key]:
                        entries[key].append(entry)
    rows = [(c.iri, c.label(wording.lang), kind.name, kind.code) for c, kind in zip(concepts, kinds, strict=True)]
    return Labels(rows, entries, list(beginnings))


def _spellings(concept: Concept, languages: list[str], preferred: bool) -> list[str]:
    groups = [concept.pref_labels] if preferred else [concept.alt_labels, concept.hidden_labels]
    labels = (label for texts in groups for lang in languages for label in in_language(texts, lang))
    return list(dict.fromkeys(map(without_qualifier, labels)))


def _keys(label: str, kind: Kind, wording: Wording) -> Iterator[list[str]]:
    """Each key in its parts."""
    tokens = TOKEN.findall(label)
    if len(tokens) > MAX_TOKENS or not any(map(str.isalpha, label)):
        return
    yield [wording.plain(token) for token in tokens]
    if _HUMP.search(label):
        yield [wording.plain(token) for token in TOKEN.findall(_HUMP.sub(" ", label))]
    # On their own, "securities" and "electronics" are not the plurals of "security" and "electronic".
    is_word = len(tokens) > 1 or (label[1:].islower() and (kind.stated or not label.endswith("s")))
    if is_word and kind.name not in NAMES:
        first, *others = (wording.stem(wording.plain(token)) for token in tokens)
        yield [STEMMED + first, *others]


def _doubt(label: str, kind: Kind, preferred: bool, wording: Wording) -> Doubt:
    folded = fold(label)
    if len(label) == 1 or folded in wording.doubtful_words:
        return Doubt.CONTEXT
    if folded in wording.everyday_words:
        return Doubt.WORD
    if folded in wording.rare_words:
        return Doubt.CASE
    is_one_word = sum(map(wording.language.is_content, TOKEN.findall(folded))) < 2 and not NAME_SHAPE.search(label)
    if is_one_word and not kind.stated and _is_loose(label, kind, preferred):
        return Doubt.CONTEXT
    if label.isalpha() and len(label) <= SHORT_WORD and not (label[1:].islower() and len(label) > 3):
        # Without a vowel, letters make no word.
        return Doubt.CASE if len(label) < 3 or re.search("[aeiouy]", folded) else Doubt.NONE
    return Doubt.CASE if is_one_word and not kind.stated and kind.name == TECHNOLOGY else Doubt.NONE


def _is_loose(word: str, kind: Kind, preferred: bool) -> bool:
    """For one word of a thesaurus that was not made for this: ESCO has "plan", and "design" for "think creatively"."""
    if preferred:
        return word.islower() and len(word) <= SHORT_WORD
    return len(word) < LONG_WORD and not (word.isupper() and kind.name == TECHNOLOGY)
