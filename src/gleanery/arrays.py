"""Sparse relations, and keeping a dataclass of arrays on disk so that it opens without being read."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar
from zipfile import BadZipFile

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gleanery import store

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any  # a scipy csr_array
Record = TypeVar("Record")

_SPARSE_PARTS = ("data", "indices", "indptr")


def relation(rows: Sequence[Sequence[int]], width: int) -> Sparse:
    """A matrix with a 1 in each row for each column that the row lists."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))


def row_sizes(matrix: Sparse) -> Array:
    return np.diff(np.asarray(matrix.indptr))


def scaled(matrix: Sparse, rows: Array, columns: Array | None = None) -> Sparse:
    """The matrix with each row and column multiplied by a factor. A factor of 0 removes the entries."""
    result = matrix.copy()
    result.data *= np.repeat(rows, row_sizes(matrix)) * (1 if columns is None else columns[matrix.indices])
    result.eliminate_zeros()
    return result


def pick(values: Array, columns: Array) -> Array:
    """Each row's values at that row's columns."""
    return np.take_along_axis(values, columns, axis=1)


def largest(values: Array, count: int) -> Array:
    """The columns of each row's largest values, the largest first."""
    count = min(count, values.shape[1])
    columns = np.argpartition(-values, count - 1, axis=1)[:, :count]
    return pick(columns, np.argsort(-pick(values, columns), axis=1, kind="stable"))


def ridge(inputs: Array, targets: Array, penalty: float) -> Array:
    """The linear map that best turns the inputs into the targets."""
    gram = inputs.T @ inputs + penalty * np.eye(inputs.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, inputs.T @ targets).astype(np.float32)


class Linked:
    """What a relation links to each cell of a table of concepts, such as the children of candidates."""

    def __init__(self, links: Sparse, table: Array) -> None:
        first = links.indptr[table.ravel()]
        sizes = links.indptr[table.ravel() + 1] - first
        starts = np.cumsum(sizes) - sizes
        cell = np.repeat(np.arange(table.size), sizes)
        self._columns = links.indices[np.arange(len(cell)) + (first - starts)[cell]]
        self._flat = cell // table.shape[1] * links.shape[1] + self._columns
        self._filled = np.flatnonzero(sizes)
        self._starts = starts[self._filled]
        self.count: Array = sizes.reshape(table.shape)

    def max(self, scores: Array) -> Array:
        return self._reduce(np.maximum, scores.take(self._flat), 0)

    def sum(self, scores: Array) -> Array:
        return self._reduce(np.add, scores.take(self._flat).astype(np.float32, copy=False), 0)

    def argmax(self, scores: Array) -> Array:
        """The linked column with the highest score, or -1."""
        packed = ((scores.take(self._flat) * 1e6).astype(np.int64) << 32) + self._columns
        return self._reduce(np.maximum, packed, -1).astype(np.int32)

    def _reduce(self, operation: np.ufunc, values: Array, empty: int) -> Array:
        result = np.full(self.count.size, empty, values.dtype)
        result[self._filled] = operation.reduceat(values, self._starts)
        return result.reshape(self.count.shape)


def save_record(record: Any, folder: Path) -> None:
    folder.mkdir()
    plain: dict[str, Any] = {}
    for name in (field.name for field in fields(record)):
        value = getattr(record, name)
        if isinstance(value, np.ndarray):
            with (folder / f"{name}.npy").open("wb") as stream:
                # Given a real file, numpy writes it through C, which does not say that the disk is full.
                np.save(SimpleNamespace(write=stream.write), value)
        elif isinstance(value, csr_array):
            np.savez(folder / f"{name}.npz", shape=value.shape, **{p: getattr(value, p) for p in _SPARSE_PARTS})
        else:
            plain[name] = value
    (folder / "plain.json").write_bytes(orjson.dumps(plain))


def load_record(kind: type[Record], folder: Path) -> Record:
    try:
        return kind(**_load_values(folder))
    except (OSError, EOFError, ValueError, TypeError, BadZipFile):
        raise store.unusable(folder.parent) from None


def _load_values(folder: Path) -> dict[str, Any]:
    values: dict[str, Any] = orjson.loads((folder / "plain.json").read_bytes())
    for path in folder.glob("*.npy"):
        values[path.stem] = np.asarray(np.load(path, mmap_mode="r"))
    for path in folder.glob("*.npz"):
        with np.load(path) as saved:
            values[path.stem] = csr_array(tuple(saved[part] for part in _SPARSE_PARTS), tuple(saved["shape"]))
    return values
