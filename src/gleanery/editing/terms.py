"""Terms as users bring them, each tied to its row so that the table can be given back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from gleanery import files, tables
from gleanery.errors import InputError
from gleanery.mapping import Term
from gleanery.tables import Sheet
from gleanery.text.words import label_key, tidy
from gleanery.thesaurus.columns import ColumnNames


@dataclass(frozen=True)
class TermList:
    """Iterating gives the terms in their order, repeats included."""

    sheet: Sheet
    by_row: dict[int, list[Term]]
    is_split: bool = False
    path: Path | None = None

    def __iter__(self) -> Iterator[Term]:
        return (term for terms in self.by_row.values() for term in terms)

    @classmethod
    def of(cls, terms: Iterable[str | Term], path: Path | None = None) -> "TermList":
        listed = [Term(term) if isinstance(term, str) else term for term in terms]
        width = 2 if any(term.context for term in listed) else 1
        sheet = Sheet([list(row)[:width] for row in (("term", "context"), *listed)], header=0)
        return cls(sheet, {number: [term] for number, term in enumerate(listed, 1)}, path=path)

    @classmethod
    def read(
        cls,
        source: str | PathLike[str],
        *,
        column: str | None = None,
        context_column: str | None = None,
        sheet: str | None = None,
    ) -> "TermList":
        """A table, or one term a line; "-" is standard input."""
        path = None if source == "-" else Path(source).expanduser()
        name, data = files.read_input(source)
        if files.extension(name) in (".xls", ".ods"):
            raise InputError(f"{name}: this kind of workbook is not read; save it as xlsx or CSV")
        if column or context_column or sheet or files.extension(name) in tables.EXTENSIONS:
            found = _from_table(name, data, column, context_column, sheet)
        else:
            found = cls.of(line for _, line in files.numbered_lines(files.decode(data, name), name))
        return replace(found, path=path or Path("/dev/stdin"))  # which may be a file

    def split(self, separators: str | None) -> "TermList":
        """With each cell cut at any of these characters."""
        if not separators:
            return self
        parts = {
            row: [part for term in terms for part in _split(term, separators)] for row, terms in self.by_row.items()
        }
        return replace(self, by_row={row: terms for row, terms in parts.items() if terms}, is_split=True)


def _from_table(name: str, data: bytes, column: str | None, context_column: str | None, wanted: str | None) -> TermList:
    """The named column, or else the one with a name like "term", or else the only one."""
    names = ColumnNames()

    def role(title: str) -> str | None:
        if context_column and _is_named(title, context_column):
            return "context"
        return "term" if (_is_named(title, column) if column else names.role(title) == "label") else None

    sheets = every_sheet = tables.read_sheets(name, data, role)
    if wanted and not (sheets := [sheet for sheet in sheets if _is_named(sheet.name, wanted)]):
        raise InputError(f"{name} has no sheet '{wanted}'; it has: {', '.join(sheet.name for sheet in every_sheet)}")
    fitting = [sheet for sheet in sheets if list(map(role, sheet.titles)).count("term") == 1]
    if len(fitting) > 1:
        raise InputError(f"{name} has terms on several sheets; --sheet chooses: {', '.join(s.name for s in fitting)}")
    if not fitting and not (column or context_column) and (lone := _only_column(sheets)):
        fitting = [lone]
    if not fitting:
        problem = f"has no single column '{column}'" if column else "needs --column to say where the terms are"
        raise InputError(f"{name} {problem}; its columns are: {_titles(sheets)}")
    sheet, roles = fitting[0], list(map(role, fitting[0].titles))
    if not column and sheet.header and any(sheet.cells[sheet.header - 1]) and sum(map(bool, sheet.titles)) == 1:
        title, row = "".join(sheet.titles), sheet.header + 1
        raise InputError(
            f"{name}: '{title}' in row {row} may be a term or the header; give --column, or a header in row 1"
        )
    if context_column and roles.count("context") != 1:
        raise InputError(f"{name} has no single column '{context_column}'; its columns are: {_titles(fitting)}")
    positions = [roles.index(kind) for kind in ("term", "context") if kind in roles]
    terms = {number: Term(*(tables.without_guard(row[at]) for at in positions)) for number, row in sheet.records()}
    # One column shows no separator, and a .tsv that becomes a .csv needs another.
    if sheet.separator not in ",;" and (len(roles) == 1 or files.extension(name) == ".tsv"):
        sheet = replace(sheet, separator=",")
    return TermList(sheet, {number: [term] for number, term in terms.items() if term.text})


def _is_named(title: str, name: str) -> bool:
    return label_key(tidy(title)) == label_key(tidy(name))


def _only_column(sheets: list[Sheet]) -> Sheet | None:
    """A list without a header gets one."""
    if not sheets:
        return Sheet([["term"]], header=0)
    filled = {position for _, row in sheets[0].records() for position, cell in enumerate(row) if cell}
    if len(filled) != 1 or sheets[0].header is not None:
        return None
    header = ["term" if position in filled else "" for position in range(max(map(len, sheets[0].cells)))]
    return replace(sheets[0], cells=[header, *sheets[0].cells], header=0, is_header_added=True)


def _titles(sheets: list[Sheet]) -> str:
    if not sheets:
        return "none, as it is empty"
    top = [sheets[0].titles] if sheets[0].titles else sheets[0].cells[: tables.HEADER_WITHIN_ROWS]
    return ", ".join(filter(None, max(top, key=lambda row: sum(map(bool, row)))))[:200]


def _split(term: Term, separators: str) -> list[Term]:
    """A line break always parts terms. Nothing in brackets does: "Mercury (planet, inner)"."""
    part = re.compile(rf"(?:\([^()\n]{{0,200}}\)|[^\r\n{re.escape(separators.replace(' ', '') or ' ')}])+")
    return [Term(text, term.context) for found in part.findall(term.text) if (text := found.strip())]
