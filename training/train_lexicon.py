"""Train the word vectors in weights/lexicon-*: python training/train_lexicon.py DATA"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from held_out import read_held_out
from wordnet import Synset, read_wordnet

from gleanery.arrays import Array, relation
from gleanery.network import WEIGHTS
from gleanery.text import lexicon, models
from gleanery.text.embeddings import Embedder, unit
from gleanery.text.language import Language
from gleanery.text.phrases import parse_phrase

DIMENSIONS = 96
GLOSS_WORDS = 14


def synset_vectors(synsets: dict[str, Synset]) -> Array:
    """Each synset's definition, mixed with those of the two levels above it."""
    embedder = Embedder(*models.prepare(models.ENGLISH[:1]))
    texts = [f"{s.words['en'][0]}: {' '.join(s.gloss.split()[:GLOSS_WORDS])}" for s in synsets.values()]
    own = embedder.embed(texts)
    own = unit(own - own.mean(axis=0))
    position = {offset: number for number, offset in enumerate(synsets)}
    hypernyms = relation([[position[offset] for offset in s.hypernyms] for s in synsets.values()], len(synsets))
    above = unit(hypernyms @ own)
    mixed = unit(own + 0.6 * above + 0.3 * unit(hypernyms @ above))
    _, axes = np.linalg.eigh(mixed.T @ mixed)
    return unit(mixed @ axes[:, -DIMENSIONS:])


def main(data: Path) -> None:
    synsets, held_out = read_wordnet(data / "corpus" / "wordnet"), read_held_out(data)
    vectors = synset_vectors(synsets)
    for lang in ("en", "nl"):
        language = Language(lang)
        senses: dict[str, dict[int, float]] = defaultdict(dict)
        for number, synset in enumerate(synsets.values()):
            for word in synset.words[lang]:
                # Dutch senses have no order, so that of the English word stands in, with half the force.
                english, force = (word, 1.0) if lang == "en" else (synset.words["en"][0], 0.5)
                rank = synset.sense_numbers.get(english.lower(), 0)
                senses[parse_phrase(word, language).key][number] = (1 + rank) ** -force
        keys = sorted(senses.keys() - {parse_phrase(term, language).key for term in held_out.terms[lang]})
        table = [np.average(vectors[list(senses[key])], axis=0, weights=list(senses[key].values())) for key in keys]
        target = WEIGHTS / f"lexicon-{lang}.keys"
        target.write_text("\n".join(keys), encoding="utf-8")
        np.save(target.with_suffix(".npy"), np.clip(np.round(np.array(table) * lexicon.SCALE), -127, 127).astype("i1"))
        print(lang, len(keys), "words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
