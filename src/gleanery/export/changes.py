"""A migration as a table."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from gleanery import tables
from gleanery.editing import Change
from gleanery.editing.worksheet import BETWEEN_TERMS, alternatives
from gleanery.saving import format_of, save
from gleanery.tables import Cell, Sheet

_TITLES = ("change", "replacement", "relation", "source", "confidence", "alternatives", "replacement IRI", "notes")


def write_changes(path: str | PathLike[str], changes: list[Change], inputs: Sequence[Path] = ()) -> Path:
    path = Path(path).expanduser()
    sheet = Sheet([["term", "old IRI"], *([change.label, change.iri] for change in changes)], header=0)
    added = dict(enumerate([_TITLES, *map(_cells, changes)]))
    return save(path, tables.table_bytes(format_of(path, tables.EXTENSIONS), sheet, added), inputs)


def _cells(change: Change) -> Sequence[Cell]:
    chosen = change.replacements
    return [
        change.change,
        BETWEEN_TERMS.join(one.label for one in chosen),
        chosen[0].relation if chosen else "",
        change.source,
        chosen[0].confidence if change.source == "suggestion" else "",
        alternatives(change.alternatives),
        BETWEEN_TERMS.join(one.iri for one in chosen),
        "; ".join(filter(None, [change.error, *change.warnings])),
    ]
