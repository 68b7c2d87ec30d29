"""All that mapping needs for one thesaurus, language, model and scope: built on first use, then loaded."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gleanery import __version__, store
from gleanery.arrays import Array, load_record, save_record
from gleanery.mapping.encoder import Projection
from gleanery.mapping.matcher import Matcher
from gleanery.mapping.network import Network, load_networks, save_networks
from gleanery.mapping.self_training import self_train, shipped_path
from gleanery.mapping.space import Space, build_space
from gleanery.mapping.vocabulary import Vocabulary, build_vocabulary
from gleanery.text.embeddings import Embedder
from gleanery.text.language import Language, load_patterns
from gleanery.thesaurus import Thesaurus

FORMAT = 1  # raise it when features or weights change: older forms are then rebuilt


@dataclass(frozen=True)
class Prepared:
    matcher: Matcher
    space: Space
    networks: dict[str, Network]


def as_mask(positions: set[int] | None, size: int) -> Array:
    return np.ones(size, bool) if positions is None else np.isin(np.arange(size), list(positions))


def prepare(thesaurus: Thesaurus, lang: str, embedder: Embedder | None, allowed: Array) -> Prepared:
    language = Language(lang)
    shipped = load_networks(shipped_path(with_model=embedder is not None))

    def embed_labels(folder: Path) -> None:
        vocabulary, projection = build_vocabulary(list(thesaurus), thesaurus.former_labels(lang), language, embedder)
        save_record(vocabulary, folder / "vocabulary")
        save_record(projection, folder / "projection")

    def learn(folder: Path) -> None:
        save_networks(self_train(matcher, allowed, shipped), folder / "rankers.npz")
        save_record(build_space(matcher.vocabulary, allowed), folder / "space")

    version = store.digest(FORMAT, __version__, load_patterns(lang, "words"))
    variants = thesaurus.folder / store.digest(lang, embedder and embedder.folder.name)
    is_new = not (variants / version).is_dir()
    labels = store.build_once(variants / version, embed_labels)
    if is_new:
        store.remove_siblings(labels)
    vocabulary, projection = (
        load_record(Vocabulary, labels / "vocabulary"),
        load_record(Projection, labels / "projection"),
    )
    matcher = Matcher(vocabulary, projection, language, embedder)
    learned = store.build_once(labels / store.digest(np.packbits(allowed).tobytes()), learn)
    return Prepared(matcher, load_record(Space, learned / "space"), shipped | load_networks(learned / "rankers.npz"))
