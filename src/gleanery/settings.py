"""Where things are kept, and each setting's value: the environment first, then settings.toml."""

import math
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from gleanery import store
from gleanery.errors import SettingsError
from gleanery.files import MAX_TOML_BYTES, decode, parse_toml, read_bytes, read_text, write_whole

NAMES = (
    *("thesaurus", "engine", "index", "model", "patterns"),
    *("contact", "offline", "max_requests", "allow_private", "host_delay", "timeout", "token"),
    *(f"opensearch_{part}" for part in ("url", "index", "user", "password", "ca_file", "shards")),
)
WEB_ENGINES = ("wikipedia", "searxng", "brave", "serper", "ddgs")
ENGINE_SUFFIXES = ("url", "key", "cache", "per_minute")
ENGINE_PLUGINS = "gleanery.engines"  # the entry point group
_FLAGS = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("0", "false", "no", "off"), False)


def home() -> Path:
    """The folder for everything that is stored or cached."""
    if folder := os.environ.get("GLEANERY_HOME"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_data_path("gleanery", appauthor=False)


def bundled(name: str) -> Path:
    """A data folder that ships with the package: inside it in a wheel, at the top of a checkout."""
    package = Path(__file__).parent
    installed = package / "data" / name
    return installed if installed.is_dir() else package.parents[1] / name


def file() -> Path:
    return home() / "settings.toml"


def variable(name: str) -> str:
    return f"GLEANERY_{name.upper().replace('-', '_')}"


def setting(name: str) -> str | None:
    value = os.environ.get(variable(name)) or _saved().get(name, "")
    return (",".join(map(str, value)) if isinstance(value, list) else str(value)).strip() or None


def flag(name: str, default: bool = False) -> bool:
    value = setting(name)
    if value and value.lower() not in _FLAGS:
        raise SettingsError(f"{name} ({variable(name)}) must be true or false, not '{value}'")
    return _FLAGS[value.lower()] if value else default


def number(name: str) -> float | None:
    if (value := setting(name)) is None:
        return None
    try:
        if 0 <= float(value) < math.inf:
            return float(value)
    except ValueError:
        pass
    raise SettingsError(f"{name} ({variable(name)}) must be a number from 0 up, not '{value}'")


def required(name: str, what: str) -> str:
    if value := setting(name):
        return value
    raise SettingsError(f"it lacks {what}: run `gleanery setup` or set {variable(name)}")


def save(changes: Mapping[str, str]) -> None:
    """Change settings.toml and keep the rest of it, comments too. An empty value removes a setting."""
    import tomlkit

    with store.locked(file()):
        _saved()  # names what is wrong with the file
        document = tomlkit.parse(read_text(file()) if file().is_file() else "")
        for name, value in changes.items():
            if value:
                document[name] = value
            else:
                document.pop(name, None)
        write_whole(file(), tomlkit.dumps(document).encode("utf-8"), private=True)


def _saved() -> dict[str, Any]:
    return _parsed(read_bytes(file(), MAX_TOML_BYTES)) if file().is_file() else {}


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> dict[str, Any]:
    saved = parse_toml(decode(content, file()), file())
    for name, value in saved.items():
        if not _is_known(name):
            per_engine = ", ".join(f"ENGINE_{suffix}" for suffix in ENGINE_SUFFIXES)
            raise SettingsError(f"{file()}: '{name}' is no setting; there are {', '.join(NAMES)}, {per_engine}")
        if isinstance(value, dict):
            raise SettingsError(f"{file()}: write '{name}' as {name} = \"…\", not as a [section]")
    return saved


def _is_known(name: str) -> bool:
    engine, _, suffix = name.partition("_")
    if name in NAMES or (engine in (*WEB_ENGINES, "lrclib") and suffix in ENGINE_SUFFIXES):
        return True
    from importlib.metadata import entry_points

    return any(name.startswith(f"{plugin.lower()}_") for plugin in entry_points(group=ENGINE_PLUGINS).names)
