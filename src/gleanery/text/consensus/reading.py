"""Versions from files: one file each, or many texts in JSON Lines or a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gleanery import files, tables
from gleanery.errors import InputError
from gleanery.limits import MAX_PAGE_BYTES
from gleanery.text.consensus.result import Version

COLUMNS = ("id", "source", "text")


@dataclass(frozen=True)
class Text:
    id: object
    versions: Sequence[Version | str] | InputError


def read_versions(paths: Sequence[Path], on_error: Callable[[InputError], None]) -> Text:
    versions, errors = [], []
    for path in paths:
        try:
            versions.append(
                Version(files.shown(path), files.decode(files.read_bytes(path.expanduser(), MAX_PAGE_BYTES), path))
            )
        except InputError as error:
            errors.append(error)
    if not versions:
        raise errors[0]
    for one in errors:
        on_error(one)
    return Text(versions[0].source, versions)


def read_texts(source: str) -> Iterator[Text]:
    """A file, or "-" for standard input."""
    name, data = files.read_input(source)
    if files.extension(name) in tables.EXTENSIONS:
        yield from _from_table(name, data)
        return
    if not data.strip():
        raise InputError(f"{name} is empty")
    for number, record in tables.read_json_records(name, data):
        yield (
            Text(None, record)
            if isinstance(record, InputError)
            else _from_json(_lowered(record), f"{name}, line {number}")
        )


def _from_json(record: dict[str, object], place: str) -> Text:
    given, versions = record.get("versions"), list[Version | str]()
    for one in given if isinstance(given, list) else [None]:
        version = {"text": one} if isinstance(one, str) else _lowered(one)
        if not isinstance(text := version.get("text", 0), str | None):
            return Text(record.get("id"), InputError(f'{place}: "versions" must be a list of {{"source", "text"}}'))
        source = version.get("source")
        versions.append((text or "") if source in (None, "") else Version(str(source), text or ""))
    return Text(record.get("id"), versions)


def _lowered(record: object) -> dict[str, object]:
    return {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}


def _from_table(name: str, data: bytes) -> Iterator[Text]:
    texts: dict[str, list[Version | str]] = defaultdict(list)
    for table in tables.read_tables(name, data, lambda title: title.lower() in COLUMNS and title.lower()):
        if {"id", "text"} <= set(titles := [title.lower() for title in table.header]):
            for row in (dict(zip(titles, row, strict=False)) for row in table.rows):
                texts[row["id"]].append(Version(row["source"], row["text"]) if row.get("source") else row["text"])
    if not texts:
        raise InputError(f"{name} needs rows under the columns id and text, and may have source")
    yield from (Text(*entry) for entry in texts.items())
