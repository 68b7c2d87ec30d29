"""Data that a library unpacks at every start, kept in the data folder instead.

There it opens at once, and worker processes share one copy in memory.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from gleanery import settings, store
from gleanery.errors import SettingsError
from gleanery.network import Array

FORMAT = 1

Arrays = Mapping[str, Array]


def unpacked(library: str, part: str, unpack: Callable[[], Arrays]) -> Arrays:
    """What `unpack` gives, which is called once for each version of the library."""
    arrays = cache(unpack)

    def save(draft: Path) -> None:
        for name, array in arrays().items():
            np.save(draft / f"{name}.npy", array)
        np.save(draft / "names.npy", list(arrays()))

    folder = settings.home() / "unpacked" / store.digest(library, part) / store.digest(FORMAT, version(library))
    try:
        if not folder.is_dir():
            store.remove_siblings(store.build_once(folder, save))
        names = np.load(folder / "names.npy").tolist()
        return {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names}
    except (SettingsError, OSError, ValueError, EOFError):  # an unwritable or damaged folder only costs time
        return arrays()
