"""Engines by name. None is used unless the user chose it."""

from os import PathLike

from gleanery import settings
from gleanery.errors import SettingsError
from gleanery.search.engine import Engine
from gleanery.search.local import LocalIndex


def open_engine(name: str | None = None, index: str | PathLike[str] | None = None) -> Engine | None:
    """The named engine, else the one in the settings. Naming an index chooses the local engine."""
    name = (name or ("local" if index else settings.setting("engine")) or "none").lower()
    if name == "none":
        return None
    if name == "local":
        return LocalIndex(index)
    raise SettingsError(f"there is no engine '{name}'; choose none or local")
