"""All that mapping needs for one thesaurus, language, model and scope: built on first use, then loaded."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from gleanery import __version__, store
from gleanery.arrays import Array, load_record, save_record
from gleanery.mapping.decided import Lesson
from gleanery.mapping.encoder import Projection
from gleanery.mapping.extension import extend
from gleanery.mapping.matcher import Matcher
from gleanery.mapping.self_training import self_train, shipped_path
from gleanery.mapping.space import Space, build_space
from gleanery.mapping.vocabulary import Vocabulary, build_vocabulary
from gleanery.network import Network, load_networks, save_networks
from gleanery.text.embeddings import Embedder
from gleanery.text.language import Language, load_patterns
from gleanery.thesaurus import Thesaurus

FORMAT = 1  # raise it when features or weights change: older forms are then rebuilt


@dataclass(frozen=True)
class Prepared:
    matcher: Matcher
    space: Space
    networks: dict[str, Network]
    folder: Path
    _vectors: dict[str, Array] = field(default_factory=dict)  # of decided terms

    def taught(self, lessons: list[Lesson], keep: bool) -> "Prepared | None":
        """With decided terms in the vocabulary. `keep` stores the result for the next run."""
        lessons = [lesson for lesson in lessons if self.space.allowed[lesson.concept]]
        if not lessons:
            return None
        folder = self.folder / "decided" / store.digest(lessons)
        if folder.is_dir():
            vocabulary, space = load_record(Vocabulary, folder / "vocabulary"), load_record(Space, folder / "space")
        else:
            if new := [term for term, _, _ in lessons if term not in self._vectors]:
                self._vectors.update(zip(new, self.matcher.terms(new).vectors, strict=True))
            vectors = np.array([self._vectors[term] for term, _, _ in lessons])
            vocabulary = extend(self.matcher.vocabulary, lessons, vectors, self.matcher.language)
            added = len(vocabulary.iris) - len(self.space.allowed)
            space = build_space(vocabulary, np.pad(self.space.allowed, (0, added), constant_values=True))
        if keep and not folder.is_dir():

            def save(draft: Path) -> None:
                save_record(vocabulary, draft / "vocabulary")
                save_record(space, draft / "space")

            store.remove_siblings(store.build_once(folder, save))
        return replace(self, matcher=self.matcher.with_vocabulary(vocabulary), space=space)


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
    networks = shipped | load_networks(learned / "rankers.npz")
    return Prepared(matcher, load_record(Space, learned / "space"), networks, learned)
