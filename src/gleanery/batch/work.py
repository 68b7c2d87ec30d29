"""What a task tells a batch, and what a worker does with it."""

import io
import pickle
import threading
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, is_dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from gleanery import __version__, settings, store, watchdog
from gleanery.errors import SettingsError

Item = TypeVar("Item")
Row = TypeVar("Row")

_one_at_a_time = threading.Lock()  # a process has one watchdog, and a Dask worker may have several threads


@dataclass(frozen=True)
class Work(Generic[Item, Row]):
    """The functions must be found by their names, because other processes call them too."""

    name: str  # of the items, in the plural
    tool: Any
    rebuild: Callable[[], Any]  # makes an equal tool
    answer: Callable[[Any, list[Item]], Iterable[Row]]  # one row for each item
    fail: Callable[[Item, str], Row]
    processes_from: int  # so many items make worker processes worth their start
    state: Callable[[Any], object] | None = None  # what the tool's answers depend on, beside its options
    is_final: Callable[[list[Row]], bool] = lambda rows: True  # or else a resumed run answers them again

    @cached_property
    def order(self) -> bytes:
        """All that a worker needs. Two runs with the same order give the same rows."""
        try:
            return as_bytes((self.rebuild, self.state, self.answer, _fingerprint(self.tool, self.state)))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise SettingsError(f"a batch cannot copy this set-up for its workers: {error}") from None


def carry_out(order: bytes, items: bytes, seconds: float) -> bytes:
    """Runs in a worker, which ends if an item takes longer."""
    with _one_at_a_time:
        answer = _prepared(order)
        with watchdog.watching(seconds):
            return pack(list(answer(pickle.loads(items))))


@lru_cache(maxsize=1)
def _prepared(order: bytes) -> Callable[[list[Any]], Iterable[Any]]:
    rebuild, state, answer, expected = pickle.loads(order)
    if _fingerprint(tool := rebuild(), state) != expected:
        raise SettingsError(
            "a worker has another version, thesaurus, index, model setting, patterns or decisions than this run"
        )
    return partial(answer, tool)


def _fingerprint(tool: Any, state: Callable[[Any], object] | None) -> str:
    own = settings.setting("patterns")
    patterns = [path.read_bytes() for path in sorted(Path(own).expanduser().glob("*/*.toml"))] if own else []
    return store.digest(__version__, settings.setting("model"), patterns, state and state(tool))


def as_bytes(value: object) -> bytes:
    """Equal values give equal bytes."""
    pickler = pickle.Pickler(buffer := io.BytesIO())
    pickler.fast = True
    pickler.dump(value)
    return buffer.getvalue()


def pack(rows: list[Row]) -> bytes:
    return zlib.compress(pickle.dumps(rows), 1)


def unpack(data: bytes) -> list[Any]:
    rows: list[Any] = _RowReader(io.BytesIO(zlib.decompress(data))).load()
    return rows


class _RowReader(pickle.Unpickler):
    """Others may write to a shared data folder, so what is read from it can only be our own records."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("gleanery.") and module.endswith(".answer") and name.isidentifier():
            found = super().find_class(module, name)
            if is_dataclass(found) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no kind of answer")
