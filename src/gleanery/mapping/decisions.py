"""What an editor has decided about terms. Decisions belong to a thesaurus in all its editions, and to a language."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from os import PathLike
from typing import Literal

import orjson

from gleanery import settings
from gleanery.database import transaction
from gleanery.errors import SettingsError, ThesaurusError
from gleanery.text.words import label_key, tidy
from gleanery.thesaurus import Concept, Thesaurus

FORMAT = 1
SAMPLE = 40  # concepts by which another edition of a thesaurus is recognised
Verdict = Literal["same", "broader", "none"]
_SCHEMA = (
    "CREATE TABLE thesauri (id INTEGER PRIMARY KEY, source TEXT, sample BLOB, edition TEXT)",
    # Which id each label of a table has had.
    "CREATE TABLE ids (thesaurus INTEGER, label TEXT, iri TEXT, PRIMARY KEY (thesaurus, label, iri)) WITHOUT ROWID",
    # Rows are only added, so that undoing one brings back the decision before it.
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, thesaurus INTEGER, lang TEXT, step INTEGER, key TEXT,
        term TEXT, relation TEXT, iri TEXT, context TEXT, label TEXT, time TEXT
    )""",
    "CREATE INDEX decisions_by_key ON decisions (thesaurus, lang, key)",
)
_FIELDS = "term, relation, iri, context, label, time"


@dataclass(frozen=True)
class Decision:
    term: str
    relation: Verdict  # "none" rejects: the thesaurus has no concept for the term
    iri: str = ""
    context: str = ""  # if given, the decision holds in this context only
    label: str = ""  # of the concept, at that time
    time: str = ""

    @property
    def key(self) -> str:
        return term_key(self.term, self.context)


def term_key(term: str, context: str = "") -> str:
    """Case, accents, hyphens and spacing do not matter, except that "IT" is not "it"."""
    term = tidy(term)
    is_acronym = term.isupper() and len(term) < 5
    return f"{term if is_acronym else label_key(term)}\n{label_key(tidy(context))}"


class Decisions:
    """Iterating gives those in force, the oldest first."""

    def __init__(self, thesaurus: Thesaurus | str | PathLike[str] | None = None, lang: str | None = None) -> None:
        self.thesaurus = thesaurus if isinstance(thesaurus, Thesaurus) else Thesaurus(thesaurus)
        self.lang = self.thesaurus.language(lang)
        self._path = settings.home() / "decisions.sqlite"
        self._id: int | None = None

    def __iter__(self) -> Iterator[Decision]:
        return iter({decision.key: decision for _, decision in self._select()}.values())

    def state(self) -> object:
        """A value that changes whenever the decisions do."""
        if not self._path.is_file():
            return None
        with self._open() as connection:
            return connection.execute("SELECT count(*), max(id) FROM decisions").fetchone()

    def concept(self, decision: Decision) -> Concept | None:
        """None if it rejects, or if its concept has left the thesaurus."""
        concept = self.thesaurus.get(decision.iri)
        if concept is None or concept.deprecated:
            return None
        is_renamed = concept.iri_made_up and decision.label and decision.label not in concept.labels(self.lang)
        return None if is_renamed and self._is_renumbered(decision, concept) else concept

    def _is_renumbered(self, decision: Decision, concept: Concept) -> bool:
        """In a table that was numbered anew, an id stands for what had another id, or the label has moved on."""
        owners = [self.thesaurus.at(match.position).iri for match in self.thesaurus.match_label(decision.label)]
        query = "SELECT iri FROM ids WHERE thesaurus = ? AND label = ? AND iri != ?"
        with self._open() as connection:
            had_other = connection.execute(
                query, [self._recognise(connection), concept.label(self.lang), concept.iri]
            ).fetchone()
        return concept.iri not in owners and bool(owners or had_other)

    def is_void(self, decision: Decision) -> bool:
        return decision.relation != "none" and self.concept(decision) is None

    def add(self, decisions: Iterable[Decision]) -> list[Decision]:
        """Keep them all as one step, or none. Returns those that changed something."""
        in_force = {known.key: (known.relation, known.iri) for known in self}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        checked = {decision.key: self._completed(decision, now) for decision in decisions}
        new = [one for key, one in checked.items() if in_force.get(key) != (one.relation, one.iri)]
        if new:
            with self._open(write=True) as connection:
                (step,) = connection.execute("SELECT coalesce(max(step), 0) + 1 FROM decisions").fetchone()
                owner = self._register(connection)
                rows = [(owner, self.lang, step, decision.key, *astuple(decision)) for decision in new]
                connection.executemany("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return new

    def undo(self) -> list[Decision]:
        """Take back the last step, and return its decisions. What they replaced holds again."""
        last = "step = (SELECT max(step) FROM decisions WHERE thesaurus = :id AND lang = :lang)"
        return self._delete(self._select(last))

    def forget(self, term: str) -> list[Decision]:
        """Take back all that was ever decided about a term, in any context."""
        return self._delete([row for row in self._select() if label_key(row[1].term) == label_key(tidy(term))])

    def _completed(self, decision: Decision, now: str) -> Decision:
        if decision.relation not in ("same", "broader", "none") or not tidy(decision.term):
            raise SettingsError("a decision needs a term, and the relation same, broader or none")
        if self.is_void(decision):
            raise ThesaurusError(f"{self.thesaurus.name} has no live concept {decision.iri}")
        concept = self.concept(decision) if decision.relation != "none" else None
        chosen = replace(
            decision, iri=concept.iri if concept else "", label=concept.label(self.lang) if concept else ""
        )
        return replace(chosen, term=tidy(decision.term), context=tidy(decision.context), time=now)

    def _select(self, condition: str = "true") -> list[tuple[int, Decision]]:
        if not self._path.is_file():
            return []
        query = (
            f"SELECT id, {_FIELDS} FROM decisions WHERE thesaurus = :id AND lang = :lang AND {condition} ORDER BY id"
        )
        with self._open() as connection:
            rows = connection.execute(query, {"id": self._recognise(connection), "lang": self.lang})
            return [(number, Decision(*fields)) for number, *fields in rows]

    def _delete(self, rows: list[tuple[int, Decision]]) -> list[Decision]:
        if rows:
            with self._open(write=True) as connection:
                connection.executemany("DELETE FROM decisions WHERE id = ?", [(number,) for number, _ in rows])
        return list({decision.key: decision for _, decision in rows}.values())

    def _recognise(self, connection: sqlite3.Connection) -> int | None:
        """The stored thesaurus with this one's file, else one that has most of its concepts in common with it."""
        if self._id is None:
            fits = [
                (source == str(self.thesaurus.source), self._share(orjson.loads(sample)), number)
                for number, source, sample in connection.execute("SELECT id, source, sample FROM thesauri")
            ]
            same_file, share, number = max(fits, default=(False, 0, None))
            self._id = number if same_file or share > 0.5 else None
        return self._id

    def _share(self, sample: list[list[str]]) -> float:
        """Labels count too, because two tables may both number their concepts from 1."""
        found = sum(
            any(self.thesaurus.at(match.position).iri == iri for match in self.thesaurus.match_label(label))
            for iri, label in sample
        )
        return found / len(sample)

    def _register(self, connection: sqlite3.Connection) -> int | None:
        size = len(self.thesaurus)
        concepts = map(self.thesaurus.at, range(0, size, max(size // SAMPLE, 1)))
        sample = orjson.dumps([(concept.iri, concept.label(self.lang)) for concept in concepts])
        row = (self._recognise(connection), str(self.thesaurus.source), sample, self.thesaurus.folder.name)
        is_known = connection.execute(
            "SELECT 1 FROM thesauri WHERE id = ? AND edition = ?", [row[0], row[3]]
        ).fetchone()
        # Not kept in `_id`: if the transaction fails, the next thesaurus gets this number.
        owner = connection.execute("INSERT OR REPLACE INTO thesauri VALUES (?, ?, ?, ?)", row).lastrowid
        if not is_known and self.thesaurus.at(0).iri_made_up:
            ids = ((owner, one.label(lang), one.iri) for one in self.thesaurus for lang in self.thesaurus.languages)
            connection.executemany("INSERT OR IGNORE INTO ids VALUES (?, ?, ?)", ids)
        return owner

    def _open(self, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self._path, "decisions", FORMAT, _SCHEMA, write=write)
