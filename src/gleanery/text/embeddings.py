"""Texts to vectors, on all cores."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gleanery import watchdog
from gleanery.errors import ModelError
from gleanery.parallel import cores
from gleanery.text.tokenizer import Tokenize, load_tokenizer

MAX_TOKENS = 48
TOKENS_PER_BATCH = 384

Floats = NDArray[np.float32]


def unit(vectors: NDArray[Any]) -> Floats:
    """Vectors of length 1; a zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / (lengths + 1e-9), np.float32)


class Embedder:
    """A converted model. It loads in the background, while the caller prepares other things."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self._threads = ThreadPoolExecutor(cores())
        self._loaded: Future[tuple[Tokenize, Any]] = self._threads.submit(self._load)

    def _load(self) -> tuple[Tokenize, Any]:
        import ctranslate2

        try:
            encoder = ctranslate2.Encoder(str(self.folder), inter_threads=cores(), intra_threads=1)
        except (RuntimeError, ValueError) as error:
            raise ModelError(f"{self.name} does not load ({error}); delete {self.folder} to redo it") from None
        return load_tokenizer(self.folder), encoder

    def tokenize(self, texts: list[str]) -> list[list[int]]:
        return self._loaded.result()[0](texts)

    def embed(self, texts: Sequence[str], advance: Callable[[float], None] = lambda _: None) -> Floats:
        """One unit vector for each of at least one text: the mean of its tokens' vectors."""
        tokens = self.tokenize([text[: 12 * MAX_TOKENS] for text in texts])
        tokens = [ids if len(ids) <= MAX_TOKENS else ids[: MAX_TOKENS - 1] + ids[-1:] for ids in tokens]
        vectors = np.empty((0, 0), np.float32)
        for batch, found in self.encode(tokens, lambda states: unit(states.sum(axis=1))):
            if not vectors.size:
                vectors = np.empty((len(texts), found.shape[1]), np.float32)
            vectors[batch] = found
            advance(len(batch))
        return vectors

    def encode(
        self, tokens: list[list[int]], finish: Callable[[Floats], Floats], places: list[list[int]] | None = None
    ) -> Iterator[tuple[list[int], Floats]]:
        """For each batch, the positions of its texts and what `finish` makes of their tokens' vectors."""
        encoder = self._loaded.result()[1]
        # Texts of one length share a batch, so no time goes into padding.
        by_length: dict[int, list[int]] = defaultdict(list)
        for position, ids in enumerate(tokens):
            by_length[len(ids)].append(position)
        batches = [
            positions[start : start + TOKENS_PER_BATCH // length]
            for length, positions in by_length.items()
            for start in range(0, len(positions), TOKENS_PER_BATCH // length)
        ]

        def run(batch: list[int]) -> Floats:
            rows = [places[position] if places else list(range(len(tokens[position]))) for position in batch]
            output = encoder.forward_batch([tokens[position] for position in batch], token_type_ids=rows)
            watchdog.beat()
            return finish(np.asarray(output.last_hidden_state))

        return zip(batches, self._threads.map(run, batches), strict=True)
