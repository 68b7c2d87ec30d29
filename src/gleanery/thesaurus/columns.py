"""What a column of a thesaurus table holds, going by its name."""

import re
from typing import NamedTuple

from gleanery.text.language import load_patterns, pattern_languages
from gleanery.text.words import fold

_LANGUAGE_SUFFIX = re.compile(r"(.+?)[\s_@:.(\[-]+([a-z]{2})(?:[-_][a-z]{2})?[)\]]?")


class Column(NamedTuple):
    role: str
    lang: str = ""
    plural: bool = False  # "synonyms" may hold a list with commas; "synonym" holds one
    rank: int = 0  # of two columns that could be the label, the lower rank is


class ColumnNames:
    def __init__(self) -> None:
        self._known: dict[str, Column] = {}
        for lang in pattern_languages("columns"):
            for key, names in load_patterns(lang, "columns").items():
                role = key.removesuffix("_list")
                for rank, name in enumerate(names):
                    self._known.setdefault(_squeeze(name), Column(role, plural=role != key, rank=rank))

    def __call__(self, name: str) -> Column | None:
        name = fold(name[:80]).strip().removeprefix("skos:")
        if column := self._known.get(_squeeze(name)):
            return column
        tagged = _LANGUAGE_SUFFIX.fullmatch(name)
        if tagged and tagged[2] != "id" and (column := self._known.get(_squeeze(tagged[1]))):
            return column._replace(lang=tagged[2])
        return None

    def role(self, name: str) -> str | None:
        column = self(name)
        return column.role if column else None


def _squeeze(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name))
