"""The openly licensed thesauri that the shipped rankers learn from, without the evaluation cases."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from held_out import HeldOut

from gleanery.files import read_bytes
from gleanery.thesaurus import Concept, Thesaurus

STW_DESCRIPTOR = "http://zbw.eu/namespaces/zbw-extensions/Descriptor"
ESCO_SKILLS = 3000


@dataclass(frozen=True)
class Corpus:
    name: str
    lang: str
    concepts: list[Concept]
    type: str | None = None


def read_corpora(data: Path, held_out: HeldOut) -> Iterator[Corpus]:
    hidden_labels = {term.casefold() for terms in held_out.terms.values() for term in terms}

    def pruned(concepts: list[Concept]) -> list[Concept]:
        def kept(texts: dict[str, list[str]]) -> dict[str, list[str]]:
            return {lang: [t for t in found if t.casefold() not in hidden_labels] for lang, found in texts.items()}

        return [
            replace(concept, alt_labels=kept(concept.alt_labels), hidden_labels=kept(concept.hidden_labels))
            for concept in concepts
            if concept.iri not in held_out.concepts and kept(concept.pref_labels) == concept.pref_labels
        ]

    stw, skills = pruned(list(Thesaurus(data / "thesauri" / "stw.ttl.gz"))), pruned(list(Thesaurus("skills")))
    yield Corpus("stw", "en", stw, STW_DESCRIPTOR)
    yield Corpus("stw", "de", stw, STW_DESCRIPTOR)
    yield Corpus("physh", "en", pruned(list(Thesaurus(data / "thesauri" / "physh.rdf.gz"))))
    yield Corpus("gtaa", "nl", pruned(list(Thesaurus(data / "thesauri" / "gtaa.ttl.gz"))))
    yield Corpus("skills", "en", skills)
    yield Corpus("esco", "en", pruned(_esco(data / "jobs" / "esco_skills.jsonl.xz")))


def _esco(path: Path) -> list[Concept]:
    """The groups, and the skills with short names: long ones are instructions rather than terms."""
    rows = [json.loads(line) for line in read_bytes(path).splitlines()]
    rows = [row for row in rows if "en" in row["pref"]]
    skills = sorted((row for row in rows if row["kind"] == "skill"), key=lambda row: len(row["pref"]["en"].split()))
    return [
        Concept(
            row["uri"],
            pref_labels={"en": [row["pref"]["en"]]},
            alt_labels={"en": row["alt"].get("en", [])[:2]},
            broader=row["broader"],
        )
        for row in [row for row in rows if row["kind"] == "group"] + skills[:ESCO_SKILLS]
    ]


def branch(corpus: Corpus, size: int, seed: int) -> Corpus:
    """A small thesaurus: whole families of concepts, picked at random."""
    children: dict[str, list[str]] = {}
    for concept in corpus.concepts:
        for parent in concept.broader:
            children.setdefault(parent, []).append(concept.iri)
    chosen: set[str] = set()
    for parent in random.Random(seed).sample(sorted(children), len(children)):
        if len(chosen) < size:
            chosen |= {parent, *children[parent][:12]}
    return replace(corpus, concepts=[concept for concept in corpus.concepts if concept.iri in chosen])
