"""Concepts from tables: a row a concept or a row a link, in one table or spread over several."""

import re
from collections import defaultdict
from collections.abc import Iterable

from gleanery.errors import ThesaurusError
from gleanery.progress import log
from gleanery.tables import Table, read_tables
from gleanery.text.language import primary_language
from gleanery.text.words import label_key, tidy
from gleanery.thesaurus.columns import Column, ColumnNames
from gleanery.thesaurus.concept import UNTAGGED, Concept, add_text, made_up_iri

_IRI = re.compile(r"(https?://|urn:)\S+")
_CODE = re.compile(r"\S*\d\S*")
_PLACEHOLDER = re.compile(r"(?i)n/?a|nan|null|none|0|#\S+|\W+")
_SEPARATOR = re.compile(r"[\n\r|;]")
_SEPARATOR_OR_COMMA = re.compile(r"[\n\r|;]|,(?!\d)")
_FILE_LANGUAGE = re.compile(r"_(en|de|nl|fr|es|ru|pt|pl|cs|da|sv|fi|el|hu|ro|bg|sk|sl|et|lv|lt|ga|mt|ar)\.")
_RETIRED = {"deprecated", "obsolete", "retired"}
_TICKED = {"true", "yes", "x", "1"}


def read_concepts(files: Iterable[tuple[str, bytes]]) -> list[Concept]:
    names = ColumnNames()
    sheets = [_Sheet(name, table, names) for name, data in files for table in read_tables(name, data, names.role)]
    if sheets and not any(sheet.has("label") for sheet in sheets):
        name, table = sheets[0].name, sheets[0].table
        first_row = ", ".join(table.header or table.rows[0])[:120]
        raise ThesaurusError(f"{name} has no column named 'label' or 'term'; its first row is: {first_row}")
    builder = _Builder()
    rows = [(sheet, row) for sheet in sheets for row in sheet.table.rows]
    # Links come second, because a row may name a concept that a later row or table defines.
    concepts = [builder.describe(sheet, row) for sheet, row in rows]
    for (sheet, row), concept in zip(rows, concepts, strict=True):
        builder.link(sheet, row, concept)
    if builder.dangling:
        log.warning(f"Dropped {len(builder.dangling):,} links to ids that have no row, such as {builder.dangling[0]}")
    return list(builder.by_iri.values())


class _Sheet:
    def __init__(self, name: str, table: Table, names: ColumnNames) -> None:
        self.name, self.table = name, table
        self.lang = tagged[1] if (tagged := _FILE_LANGUAGE.search(name.lower())) else UNTAGGED
        self._columns: dict[str, list[tuple[int, Column]]] = defaultdict(list)
        for position, title in enumerate(table.header):
            if column := names(title):
                # A column that shows another separator keeps its commas: "Banks, central; Reserve banks".
                commas = column.plural and not any(_SEPARATOR.search(row[position]) for row in table.rows)
                self._columns[column.role].append((position, column._replace(plural=commas)))
        for role in ("id", "label"):
            by_rank = sorted(self._columns[role], key=lambda entry: entry[1].rank, reverse=True)
            self._columns[role] = list({entry[1].lang: entry for entry in by_rank}.values())

    def has(self, role: str) -> bool:
        return bool(self._columns[role])

    def cells(self, row: list[str], role: str) -> list[tuple[Column, str]]:
        return [(column, row[position]) for position, column in self._columns[role] if row[position]]

    def values(self, row: list[str], role: str) -> list[str]:
        return [tidy(cell) for _, cell in self.cells(row, role)]


def _split(cell: str, commas: bool) -> list[str]:
    return [part for part in map(tidy, (_SEPARATOR_OR_COMMA if commas else _SEPARATOR).split(cell)) if part]


class _Builder:
    def __init__(self) -> None:
        self.by_iri: dict[str, Concept] = {}
        self.dangling: list[str] = []
        self._by_label: dict[str, dict[str, Concept]] = defaultdict(dict)

    def _concept(self, name: str) -> Concept:
        iri = name if _IRI.fullmatch(name) else made_up_iri(name)
        return self.by_iri.setdefault(iri, Concept(iri))

    def describe(self, sheet: _Sheet, row: list[str]) -> Concept | None:
        """Add the row's labels and notes to its concept."""
        labels = sheet.values(row, "label")
        if not labels or "ConceptScheme" in sheet.values(row, "type"):
            return None
        concept = self._concept([*sheet.values(row, "id"), *labels][0])
        lang = primary_language([*sheet.values(row, "language"), sheet.lang][0])
        for column, label in sheet.cells(row, "label"):
            add_text(concept.pref_labels, column.lang or lang, tidy(label))
            self._by_label[label_key(label)][concept.iri] = concept
        for role, texts in (("definition", concept.definitions), ("scope_note", concept.scope_notes)):
            for column, cell in sheet.cells(row, role):
                add_text(texts, column.lang or lang, tidy(cell))
        for role, texts in (("synonym", concept.alt_labels), ("hidden", concept.hidden_labels)):
            for column, cell in sheet.cells(row, role):
                for label in _split(cell, column.plural):
                    add_text(texts, column.lang or lang, label)
        concept.notations += sheet.values(row, "notation")
        for role, values in (("type", concept.types), ("scheme", concept.schemes)):
            values += [part for _, cell in sheet.cells(row, role) for part in _split(cell, commas=True)]
        concept.deprecated |= any(cell.lower() in _RETIRED for cell in sheet.values(row, "status"))
        concept.deprecated |= any(cell.lower() in _TICKED for cell in sheet.values(row, "deprecated"))
        return concept

    def link(self, sheet: _Sheet, row: list[str], concept: Concept | None) -> None:
        if concept is None:  # a table of links alone
            concept = next((found for name in sheet.values(row, "id") for found in self._find(name)), None)
        if concept is None:
            return
        for role in ("broader", "narrower", "related", "replaced_by"):
            for _, cell in sheet.cells(row, role):
                for name in self._names(cell):
                    getattr(concept, role).extend(self._targets(name, sheet, concept))
        concept.deprecated |= bool(concept.replaced_by)

    def _find(self, name: str) -> list[Concept]:
        if concept := self.by_iri.get(name) or self.by_iri.get(made_up_iri(name)):
            return [concept]
        return list(self._by_label.get(label_key(name), {}).values())

    def _names(self, cell: str) -> list[str]:
        """A cell names one concept or several: the reading that names known concepts is the right one."""
        for names in ([tidy(cell)], _split(cell, commas=False), _split(cell, commas=True)):
            if all(self._find(name) or _IRI.fullmatch(name) for name in names):
                return names
        return _split(cell, commas=False)

    def _targets(self, name: str, sheet: _Sheet, source: Concept) -> list[str]:
        found = self._find(name)
        others = [concept.iri for concept in found if concept is not source]
        if len(others) > 1:
            raise ThesaurusError(f"{sheet.name}: {len(others)} concepts are called '{name}'; link to an id")
        if found or _PLACEHOLDER.fullmatch(name):
            return others
        if _IRI.fullmatch(name) or (sheet.has("id") and _CODE.fullmatch(name)):
            self.dangling.append(name)
            return []
        concept = self._concept(name)  # top terms often have no row of their own
        add_text(concept.pref_labels, min(source.pref_labels), name)
        self._by_label[label_key(name)][concept.iri] = concept
        return [concept.iri]
