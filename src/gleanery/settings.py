"""Where things are kept, and each setting's value: the environment first, then settings.toml."""

import os
import tomllib
from pathlib import Path

from gleanery.errors import SettingsError
from gleanery.files import read_text

NAMES = ("thesaurus", "engine", "index", "model", "patterns")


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


def setting(name: str) -> str | None:
    return os.environ.get(f"GLEANERY_{name.upper()}") or _saved().get(name)


def _saved() -> dict[str, str]:
    path = home() / "settings.toml"
    if not path.is_file():
        return {}
    try:
        saved = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: {error}") from None
    for name, value in saved.items():
        if name not in NAMES:
            raise SettingsError(f"{path}: '{name}' is no setting; there are {', '.join(NAMES)}")
        if not isinstance(value, str):
            raise SettingsError(f"{path}: '{name}' must be text in quotes")
    return saved
