"""Reading one pattern file. In a user's own, each value must be of the kind that the bundled files have."""

from functools import cache
from pathlib import Path
from typing import Any

from gleanery import files, settings
from gleanery.errors import InputError, SettingsError

_PAIRS = ("inflections", "endings")


def read_patterns(path: Path) -> dict[str, Any]:
    """Unchecked, a word where a list belongs would be taken for a list of letters."""
    rules = _read(path)
    examples = {} if path.is_relative_to(settings.bundled("patterns")) else _examples(path.name)
    for key in filter(examples.__contains__, rules):
        if not _is_like(rules[key], examples[key]):
            raise SettingsError(f"{path}: '{key}' must be {_described(examples[key])}")
        if key in _PAIRS and any(len(pair) != 2 for pair in rules[key]):
            raise SettingsError(f"{path}: each value of '{key}' must be a pair")
    return rules


def _read(path: Path) -> dict[str, Any]:
    try:
        return files.parse_toml(files.read_bytes(path, files.MAX_TOML_BYTES).decode("utf-8-sig"), path)
    except InputError as error:
        raise SettingsError(str(error)) from None
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8 text; save it as that") from None


@cache
def _examples(name: str) -> dict[str, Any]:
    """A value for each key that a bundled file of this name has."""
    bundled = map(_read, sorted(settings.bundled("patterns").glob(f"*/{name}")))
    return {key: value for rules in bundled for key, value in rules.items() if value not in ([], {})}


def _first(example: list[Any] | dict[str, Any]) -> Any:
    return next(filter(None, example.values() if isinstance(example, dict) else example))


def _is_like(value: Any, example: Any) -> bool:
    if isinstance(example, list | dict) and type(value) is type(example):
        parts = value.values() if isinstance(value, dict) else value
        return all(_is_like(part, _first(example)) for part in parts)
    return type(value) is type(example) or (type(value), type(example)) == (int, float)


def _described(example: Any) -> str:
    if isinstance(example, list) and isinstance(_first(example), str):
        return 'a list of words, as in ["one", "two"]'
    if isinstance(example, list | dict):
        kind = "a list" if isinstance(example, list) else "a table"
        return f"{kind} in which each value is {_described(_first(example))}"
    return {str: "text in quotes", bool: "true or false", int: "a whole number"}.get(type(example), "a number")
