"""Results against corrected ones. A neighbouring level or a broader concept earns part of the credit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from rapidfuzz import fuzz, utils

from gleanery import files, tables
from gleanery.errors import InputError
from gleanery.jobs.answer import DEGREES, LANGUAGE_LEVELS, LEVELS, NEEDS
from gleanery.skills import Ontology
from gleanery.text.words import label_key

PART = 0.5  # of the credit, for each step away
MAX_STEPS = 2
TEXTS = ("title", "company", "location")
EXACT = ("is_offer", "remote", "date", "years", "salary", "employment_type", "contact")
LISTS = ("skills", "languages")
REMOTE = ("no", "hybrid", "full")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")

Record = Mapping[str, Any]


@dataclass(frozen=True)
class Agreement:
    """Shares from 0 to 1. For a need or a level, only the skills and languages that both sides have count."""

    field: str
    found: int
    wanted: int
    precision: float
    recall: float
    f1: float
    partial_precision: float
    partial_recall: float
    partial_f1: float


def read_records(path: str | PathLike[str]) -> list[Record]:
    name, data = files.read_input(path)
    records = []
    for number, record in tables.read_json_records(name, data):
        if isinstance(record, InputError):
            raise record
        try:
            records.append(_checked(record))
        except ValueError as error:
            raise InputError(f"{name}, line {number}: {error}") from None
    return records


def _checked(record: Any) -> Record:
    if not (isinstance(record, dict) and isinstance(record.get("id"), str | int)):
        raise ValueError('a record is a JSON object with an "id"')
    for name, key in zip(LISTS, ("label", "code"), strict=True):
        entries = record.get(name) or []
        if not (
            isinstance(entries, list)
            and all(isinstance(one, dict) and isinstance(one.get(key), str) for one in entries)
        ):
            raise ValueError(f'"{name}" must be a list of objects with a "{key}"')
        for entry in entries:
            _check_values(entry, {"need": NEEDS, "level": LEVELS if name == "skills" else LANGUAGE_LEVELS})
    _check_values(record, {"degree": DEGREES, "remote": REMOTE, "is_offer": (True, False)})
    return record


def _check_values(entry: Record, choices: Mapping[str, Sequence[object]]) -> None:
    """A value that is spelled another way would count as a wrong result."""
    for key, allowed in choices.items():
        if entry.get(key) not in (None, *allowed):
            raise ValueError(
                f'"{key}" is {entry[key]!r:.60}; write null or one of {", ".join(map(str, allowed)).lower()}'
            )
    if not isinstance(entry.get("years"), int | float | None):
        raise ValueError(f'"years" is {entry["years"]!r:.60}; write a number without quotes')


def _check_date(ours: object, theirs: object, name: object) -> None:
    """Results keep a date as printed only where it is unclear."""
    if theirs and _ISO_DATE.fullmatch(str(ours)) and not _ISO_DATE.fullmatch(str(theirs)):
        raise InputError(f"the date of '{name}' is {theirs!r:.60}; write it as year-month-day")


def compare(results: Iterable[Record], corrected: Iterable[Record], ontology: Ontology) -> list[Agreement]:
    """Records are paired by id. A field that a corrected record lacks is not judged."""
    by_id: dict[str, Record] = {}
    for record in results:
        if by_id.setdefault(str(record["id"]), record) != record:
            raise InputError(f"two different results have the id '{record['id']}'")
    marks: dict[str, list[tuple[bool, bool, float]]] = defaultdict(list)  # found, wanted, credit

    def mark(name: str, ours: object, theirs: object, credit: float) -> None:
        if ours is not None or theirs is not None:
            marks[name].append(
                (ours is not None, theirs is not None, credit * (ours is not None and theirs is not None))
            )

    for truth in corrected:
        if (result := by_id.get(str(truth["id"]))) is None:
            raise InputError(f"the results have no advert with the id '{truth['id']}'")
        _check_date(result.get("date"), truth.get("date"), truth["id"])
        for name in filter(truth.__contains__, (*TEXTS, *EXACT, "degree")):
            ours, theirs = (None if value == [] else value for value in (result.get(name), truth[name]))
            mark(
                name, ours, theirs, _text_credit(ours, theirs) if name in TEXTS else _step_credit(ours, theirs, DEGREES)
            )
        for name, scale in zip(LISTS, (LEVELS, LANGUAGE_LEVELS), strict=True):
            pairs = _pairs(result.get(name) or [], truth[name] or [], ontology) if name in truth else []
            for ours, theirs, credit in pairs:
                mark(name, ours, theirs, credit)
                for part, steps in (
                    (("need", NEEDS), ("level", scale), ("years", ()), ("cefr", ())) if ours and theirs else ()
                ):
                    if part in theirs:
                        mark(
                            f"{name}: {part}",
                            ours.get(part),
                            theirs[part],
                            _step_credit(ours.get(part), theirs[part], steps),
                        )
    return [_agreement(name, found) for name, found in marks.items()]


def _text_credit(ours: object, theirs: object) -> float:
    if label_key(str(ours)) == label_key(str(theirs)):
        return 1
    return PART * (fuzz.token_set_ratio(str(ours), str(theirs), processor=utils.default_process) >= 80)


def _step_credit(ours: object, theirs: object, scale: Sequence[object]) -> float:
    is_neighbour = ours in scale and theirs in scale and abs(scale.index(ours) - scale.index(theirs)) == 1
    return 1 if ours == theirs else PART * is_neighbour


def _pairs(found: list[Record], wanted: list[Record], ontology: Ontology) -> list[tuple[Any, Any, float]]:
    """One to one, the closest first. What is left over on either side is paired with None."""
    ours, theirs = ([_steps_up(one, ontology) for one in side] for side in (found, wanted))
    options = [
        (min(steps), i, j)
        for i, first in enumerate(ours)
        for j, second in enumerate(theirs)
        if (
            steps := [
                first[key] + second[key] for key in first.keys() & second.keys() if not (first[key] and second[key])
            ]
        )
    ]
    left, right, pairs = dict(enumerate(found)), dict(enumerate(wanted)), list[tuple[Any, Any, float]]()
    for distance, i, j in sorted(options):
        if i in left and j in right:
            pairs.append((left.pop(i), right.pop(j), PART**distance))
    return pairs + [(one, None, 0) for one in left.values()] + [(None, one, 0) for one in right.values()]


def _steps_up(entry: Record, ontology: Ontology) -> dict[str, int]:
    """What it is, and what is above it. A correction may name a concept by its label alone."""
    if "code" in entry:
        return {str(entry["code"]).lower(): 0}
    label = entry["label"]
    named = [match.iri for match in ontology.find(label) if match.text == label and match.iri]
    named = named or [concept.iri for thesaurus in ontology.thesauri for concept in thesaurus.find(label)]
    level = [str(entry["iri"])] if entry.get("iri") else named[:1]
    steps = {label_key(label): 0}
    for step in range(MAX_STEPS + 1):
        steps = dict.fromkeys(level, step) | steps
        concepts = (thesaurus.get(iri) for iri in level for thesaurus in ontology.thesauri)
        level = [parent for concept in concepts if concept for parent in concept.broader]
    return steps


def _agreement(name: str, marks: list[tuple[bool, bool, float]]) -> Agreement:
    found, wanted = sum(mark[0] for mark in marks), sum(mark[1] for mark in marks)
    credits = sum(mark[2] == 1 for mark in marks), sum(mark[2] for mark in marks)
    shares = (round(right / (total or 1), 4) for right in credits for total in (found, wanted, (found + wanted) / 2))
    return Agreement(name, found, wanted, *shares)
