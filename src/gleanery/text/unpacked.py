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

    folder = settings.home() / "unpacked" / store.digest(library, part) / store.digest(FORMAT, version(library))
    try:
        if not folder.is_dir():
            store.remove_siblings(store.build_once(folder, save))
    except (SettingsError, OSError):  # a task that stores nothing must not need a writable folder
        return arrays()
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
