"""Where what is derived from a thesaurus for finding skills is kept."""

from collections.abc import Callable
from pathlib import Path

from gleanery import __version__, store
from gleanery.thesaurus import Thesaurus


def derived_folder(thesaurus: Thesaurus, variant: object, version: object, build: Callable[[Path], object]) -> Path:
    """Variants live side by side. A new version of one is built on first use and replaces the old."""
    folder = thesaurus.folder / store.digest(variant) / store.digest(version, __version__)
    if not folder.is_dir():
        store.remove_siblings(store.build_once(folder, build))
    return folder
