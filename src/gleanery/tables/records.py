"""The objects of a JSON Lines file or a JSON array."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from gleanery import files
from gleanery.errors import InputError
from gleanery.limits import MAX_ROWS

Record = dict[str, Any]


def read_json_records(name: str, data: bytes) -> Iterator[tuple[int, Record | InputError]]:
    """Each object, or what is wrong with it, by the number of its line or its place in the array."""
    text = files.decode(data, name)
    if (values := _array(text)) is not None:
        if len(values) > MAX_ROWS:
            raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} records; split it")
        return ((number, _checked(value, f"{name}, record {number}")) for number, value in enumerate(values, 1))
    return ((number, _parsed(line, f"{name}, line {number}")) for number, line in files.numbered_lines(text, name))


def _array(text: str) -> list[Any] | None:
    with suppress(orjson.JSONDecodeError):
        return list(orjson.loads(text)) if text.lstrip().startswith("[") else None
    return None


def _parsed(line: str, place: str) -> Record | InputError:
    try:
        return _checked(orjson.loads(line), place)
    except orjson.JSONDecodeError as error:
        return InputError(f"{place}: not one JSON object ({error.msg})")


def _checked(value: object, place: str) -> Record | InputError:
    if not isinstance(value, dict):
        return InputError(f"{place}: not one JSON object")
    try:
        orjson.dumps([value])  # it reads deeper values than it writes, and they go into the answers
    except orjson.JSONEncodeError:
        return InputError(f"{place}: it is nested too deeply")
    return value
