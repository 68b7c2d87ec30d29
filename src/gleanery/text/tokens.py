"""A text as words and punctuation marks, with their stems and their places."""

import re
from collections.abc import Sequence

from gleanery.text.language import Language
from gleanery.text.words import WORD

MARKS = frozenset(",;:()—–")
_TOKEN = re.compile(f"{WORD.pattern}|[{''.join(MARKS)}]")


class Tokens:
    def __init__(self, text: str, language: Language) -> None:
        matches = list(_TOKEN.finditer(text))
        self.text = text
        self.spans = [match.span() for match in matches]
        self.lower = [match[0].lower() for match in matches]
        self.stems = list(map(language.stem, self.lower))

    def cut(self, start: int, end: int) -> str:
        """The text from one token up to another."""
        spans = self.spans[max(start, 0) : end]
        return self.text[spans[0][0] : spans[-1][1]] if spans else ""

    def places(self, stems: Sequence[str]) -> list[int]:
        """Where a run of stems starts."""
        wanted = list(stems)
        first = wanted[0] if wanted else None
        return [i for i, stem in enumerate(self.stems) if stem == first and self.stems[i : i + len(wanted)] == wanted]
