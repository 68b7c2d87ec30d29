"""Decisions from a table that a reviewer has gone through."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from gleanery.editing import worksheet
from gleanery.editing.terms import TermList
from gleanery.editing.worksheet import (
    BROADER,
    BROADER_IRI,
    CHECK,
    CLAIM,
    SAME,
    SAME_IRI,
    SPLIT_TERM,
    STATUS,
    fingerprint,
)
from gleanery.errors import InputError, SettingsError
from gleanery.mapping import Decision, Decisions, Term
from gleanery.mapping.decisions import Verdict, term_key
from gleanery.tables import without_guard
from gleanery.text.language import load_patterns, pattern_languages
from gleanery.text.words import label_key
from gleanery.thesaurus import Concept, Thesaurus

_TITLES = {label_key(title): title for title in (*worksheet.TITLES, SPLIT_TERM)} | {"same": SAME, "broader": BROADER}
_READ = (SPLIT_TERM, SAME, SAME_IRI, BROADER, BROADER_IRI, STATUS, CHECK)
_UNREVIEWED = ("", "exact", "suggested", "none")

Cells = dict[str, str]


@dataclass
class Reviewed:
    decisions: list[Decision] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    unreviewed: int = 0


def read_reviewed(table: TermList, decisions: Decisions, *, all_rows: bool = False) -> Reviewed:
    """A row counts if its status says so or its concept was changed; with `all_rows`, if it has a concept."""
    thesaurus, lang, in_force = decisions.thesaurus, decisions.lang, {decision.key for decision in decisions}
    columns = {
        _TITLES.get(label_key(re.sub(r" \(\d+\)$", "", title))): at for at, title in enumerate(table.sheet.titles)
    }
    if columns.keys().isdisjoint((SAME, SAME_IRI, BROADER, BROADER_IRI)):
        raise InputError(f"the table has no column '{SAME}' or '{BROADER}'; `gleanery map --output` writes them")
    reader, reviewed = _Reader(thesaurus, lang, all_rows, has_status=STATUS in columns), Reviewed()
    by_term: dict[str, list[_Row]] = defaultdict(list)
    for number, record in table.sheet.records():
        cells = {name: without_guard(record[columns[name]]) if name in columns else "" for name in _READ}
        for term in table.by_row.get(number, ()):
            try:
                for row in [reader.read(number, *part) for part in _parts(term, cells)]:
                    by_term[term_key(row.claim.term)].append(row)
                    reviewed.unreviewed += not row.is_reviewed
            except InputError as error:
                reviewed.problems.append(InputError(f"row {number + 1}, '{term.text[:60]}': {error}"))
    for rows in by_term.values():
        _settle(
            rows, len({match.position for match in thesaurus.match_label(rows[0].claim.term)}) > 1, in_force, reviewed
        )
    return reviewed


@dataclass(frozen=True)
class _Row:
    number: int
    claim: Decision
    is_reviewed: bool
    is_explicit: bool = True  # else it only came along with all rows

    @property
    def verdict(self) -> tuple[str, str]:
        return self.claim.relation, self.claim.iri


def _parts(term: Term, cells: Cells) -> Iterator[tuple[Term, Cells]]:
    if not cells[SPLIT_TERM]:
        yield term, cells
        return
    lists = {name: [part.strip() for part in cell.split("|")] for name, cell in cells.items()}
    size = len(lists[SPLIT_TERM])
    for name, values in lists.items():
        if len(values) == 1 and (name == STATUS or not values[0]):
            values *= size  # noqa: PLW2901
        elif len(values) != size:
            raise InputError(f"it has {size} terms, but {len(values)} values in '{name}'; keep a | between each two")
    for position, text in enumerate(lists[SPLIT_TERM]):
        yield Term(text.replace("¦", "|"), term.context), {name: values[position] for name, values in lists.items()}


def _settle(rows: list[_Row], is_homonym: bool, in_force: set[str], reviewed: Reviewed) -> None:
    """A decision holds for a term as such, unless its contexts may mean different things."""
    by_context: dict[str, list[_Row]] = defaultdict(list)
    for row in rows:
        if row.is_reviewed:
            by_context[row.claim.key].append(row)
    is_general = (
        not is_homonym and len({row.verdict for row in rows if row.is_reviewed or row.claim.key not in by_context}) == 1
    )
    for taken in by_context.values():
        first, *others = [row for row in taken if row.is_explicit] or taken[:1]
        if other := next((row for row in others if row.verdict != first.verdict), None):
            cause = "they disagree; if they are two meanings, --context-column tells them apart"
            places = f"rows {first.number + 1} and {other.number + 1}"
            reviewed.problems.append(InputError(f"{places}, '{first.claim.term[:60]}': {cause}"))
        else:
            reviewed.decisions += [replace(first.claim, context="")] * is_general
            if not is_general or (first.claim.context and first.claim.key in in_force):  # an older one would win
                reviewed.decisions.append(first.claim)


class _Reader:
    def __init__(self, thesaurus: Thesaurus, lang: str, all_rows: bool, has_status: bool) -> None:
        self._has_status = has_status
        self._thesaurus, self._lang, self._all_rows = thesaurus, lang, all_rows
        self._marks = {
            label_key(word): mark
            for language in pattern_languages("review")
            for mark, words in load_patterns(language, "review").items()
            for word in words
        }

    def read(self, number: int, term: Term, cells: Cells) -> _Row:
        status = label_key(cells[STATUS])
        if status not in _UNREVIEWED and status not in self._marks:
            raise InputError(f"the status '{cells[STATUS][:40]}' is unknown; write reviewed or rejected")
        if self._marks.get(status) == "rejected":
            return _Row(number, Decision(term.text, "none", context=term.context), True)
        lang, *prints = cells[CHECK].split("-")
        if len(prints) == len(CLAIM) and lang != self._lang:
            raise SettingsError(f"the table was mapped in the language '{lang}'; give --lang {lang}")
        is_ours = len(prints) == len(CLAIM)
        same_as_before = {name for name, old in zip(CLAIM, prints, strict=False) if fingerprint(cells[name]) == old}
        changed = {name for name in CLAIM if name not in same_as_before and (cells[name] or name in (SAME, BROADER))}
        is_edited = bool(changed) if is_ours else status == "none" or not self._has_status
        is_taken = status in self._marks or is_edited or (self._all_rows and status != "exact")
        try:
            same, broader = (
                self._concept(cells, *names, changed) for names in ((SAME, SAME_IRI), (BROADER, BROADER_IRI))
            )
            if same and broader and broader.iri not in same.broader and changed & {BROADER, BROADER_IRI}:
                raise InputError(
                    f"“{broader.label(self._lang)}” is not above “{same.label(self._lang)}”; clear one of them"
                )
        except InputError:
            if is_taken:
                raise
            same = broader = None
        concept = same or broader
        relation: Verdict = "same" if same else "broader" if broader else "none"
        claim = Decision(term.text, relation, concept.iri if concept else "", term.context)
        return _Row(
            number, claim, status in self._marks or (is_taken and bool(concept)), status in self._marks or is_edited
        )

    def _concept(self, cells: Cells, label_title: str, iri_title: str, changed: set[str]) -> Concept | None:
        """Of a label and an IRI, the one that the reviewer has changed."""
        label, iri = cells[label_title], cells[iri_title]
        if label_title not in changed or not (label or iri_title not in changed):
            return self._one(name, self._find(name)) if (name := iri or label) else None
        if not label:
            return None
        by_label, by_iri = self._find(label), self._find(iri) if iri else []
        if agreed := [concept for concept in by_iri if concept in by_label]:
            return agreed[0]
        if iri_title not in changed:
            return self._one(label, by_label)
        if not by_label:
            return self._one(iri, by_iri)
        raise InputError(f"“{label}” is not the concept {iri}; clear the one that is wrong")

    def _find(self, name: str) -> list[Concept]:
        found = [concept for concept in self._thesaurus.find(name) if not concept.deprecated]
        return [concept for concept in found if concept.label(self._lang) == name] or found

    def _one(self, name: str, found: list[Concept]) -> Concept:
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"“{name}” names several concepts; give one of: {', '.join(one.iri for one in found)}")
        close = "".join(f"; is it “{one.label(self._lang)}”?" for one in self._thesaurus.search(name, self._lang, 1))
        raise InputError(f"{self._thesaurus.name} has no live concept “{name[:200]}”{close}")
