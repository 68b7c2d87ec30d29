"""Engines by name, Gleanery's own and those of other packages. None is used unless the user chose it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pkgutil import resolve_name
from typing import Any

from gleanery import settings
from gleanery.errors import GleaneryError, SettingsError
from gleanery.search.engine import Engine
from gleanery.search.local import LocalIndex
from gleanery.search.opensearch import OpenSearchIndex
from gleanery.search.own_index import OwnIndex

Engines = Engine | str | Sequence[Engine | str]
Index = str | PathLike[str] | None
INDEXES = ("local", "opensearch")
_OWN = (*INDEXES, *settings.WEB_ENGINES)


def names() -> list[str]:
    return list(dict.fromkeys([*_OWN, *_plugins()]))


def checked(text: str) -> list[str]:
    """The names in a list with commas, each of which must be an engine."""
    chosen = [name for name in dict.fromkeys(re.split(r"[,+\s]+", text.lower())) if name not in ("", "none")]
    for name in chosen:
        if name not in _OWN and name not in _plugins():
            raise SettingsError(f"there is no engine '{name}'; choose none, {', '.join(names())}")
    return chosen


def open_engines(chosen: Engines | None, index: Index = None, offline: bool = False) -> list[Engine]:
    if chosen is None:
        chosen = "local" if index else settings.setting("engine") or ""
    listed = chosen if isinstance(chosen, Sequence) and not isinstance(chosen, str) else [chosen]
    named = checked(",".join(one for one in listed if isinstance(one, str)))
    _check_folder(named, index)
    engines = []
    for name in named:
        with _blaming(name):
            engines.append(open_engine(name, index, offline))
    given = (one for one in listed if not isinstance(one, str))
    return engines + [one.while_offline() if offline and isinstance(one, OwnIndex) else one for one in given]


def open_index(name: str | None, index: Index = None, *, create: bool = False, offline: bool = False) -> OwnIndex:
    """Without a name or a folder it is the local one, unless OpenSearch is the only index in the `engine` setting."""
    if name is None:
        in_use = [] if index else [one for one in checked(settings.setting("engine") or "") if one in INDEXES]
        name = in_use[0] if len(in_use) == 1 else "local"
    if (name := name.lower()) not in INDEXES:
        raise SettingsError(f"'{name}' is no engine that keeps your pages; choose {' or '.join(INDEXES)}")
    _check_folder([name], index)
    with _blaming(name):
        return _start_index(name, index, create, offline)


def open_engine(name: str, index: Index = None, offline: bool = False) -> Engine:
    """Raises a `GleaneryError` that says what the engine lacks."""
    if name in INDEXES:
        return _start_index(name, index, False, offline)
    own = f"gleanery.search.engines.{name}:{name.capitalize()}"
    engine: Engine = resolve_name(own)() if name in _OWN else _start_plugin(name)
    return engine


def _start_index(name: str, index: Index, create: bool, offline: bool) -> OwnIndex:
    return LocalIndex(index, create=create) if name == "local" else OpenSearchIndex(create=create, offline=offline)


def _check_folder(named: list[str], index: Index) -> None:
    """Someone who takes --index for the name on the server must not get another index."""
    if index and "opensearch" in named and "local" not in named:
        variable = settings.variable("opensearch_index")
        raise SettingsError(f"--index is the local engine's folder; {variable} names the index in OpenSearch")


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        raise SettingsError(f"{name}: {error}") from None


def _start_plugin(name: str) -> Any:
    try:
        return _plugins()[name].load()()
    except GleaneryError:
        raise
    except Exception as error:  # another package's fault must not end in our traceback
        raise SettingsError(f"its package cannot start it: {type(error).__name__}: {error}") from None


def _plugins() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name.lower(): point for point in entry_points(group=settings.ENGINE_PLUGINS)}
