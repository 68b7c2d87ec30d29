"""A sentence as a row of tokens: the skills, the words of need and level, and the marks between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from gleanery.jobs.answer import Need
from gleanery.jobs.wording import Wording

LEVEL_CUES = ("fluent", "expert", "good", "basic")
_MARKS = re.compile(
    r"(?P<end>;)|(?P<comma>,)|(?P<colon>:)|(?P<open>[(\[])|(?P<close>[)\]])|(?P<dash>\s[-–—]+\s)|(?P<cefr>\b[ABC][12]\b)"
)
_WORD = re.compile(r"\w+")


@dataclass(slots=True)
class Demand:
    need: Need | None = None
    level: str | None = None
    years: float | None = None
    cefr: str | None = None
    is_asked: bool = False  # a word such as "experience" governs it
    reasons: dict[str, str] = field(default_factory=dict)  # the words behind need, level and years


@dataclass(slots=True)
class Token:
    start: int
    end: int
    text: str
    kinds: tuple[str, ...]
    demand: Demand | None = None  # of a skill
    gap: str = ""  # the other words before it
    words: int = 0  # their number

    def is_a(self, *kinds: str) -> bool:
        return any(map(self.kinds.__contains__, kinds))


def tokenize(text: str, spans: Sequence[tuple[int, int]], wording: Wording) -> list[Token]:
    """Between two tokens of the kind "end". The words of a skill's name are no cues."""
    tokens = [Token(*span, "", ("skill",), Demand()) for span in spans]
    text = _blanked(text, tokens)
    tokens += [Token(*found.span(), found[0], ("years",)) for found in wording.years.finditer(text)]
    text = _blanked(text, tokens)
    tokens += [
        Token(*found.span(), found[0], wording.cues.of(found[0])) for found in wording.cues.pattern.finditer(text)
    ]
    tokens += [Token(*found.span(), found[0], (found.lastgroup or "",)) for found in _MARKS.finditer(text)]
    tokens = [
        Token(0, 0, "", ("end",)),
        *sorted(tokens, key=lambda token: token.start),
        Token(len(text), len(text), "", ("end",)),
    ]
    for before, token in pairwise(tokens):
        token.gap = text[before.end : token.start]
        token.words = len(_WORD.findall(token.gap))
    parted = tokens[:1]
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], tokens[-1]], strict=False):
        # Where line breaks were lost, a capital after a skill starts the next demand: "Java Strong SQL skills".
        is_new = token.is_a(*LEVEL_CUES) or (token.is_a("knowledge") and after.is_a("prepositions") and not after.words)
        if (
            is_new
            and token.text[0].isupper()
            and token.gap == " "
            and before.is_a("skill", "nice")
            and not after.is_a("end")
        ):
            parted.append(Token(token.start, token.start, "", ("end",)))
        parted.append(token)
    return parted


def clause_before(tokens: list[Token], number: int) -> list[Token]:
    """Backwards, to the start of the clause or the bracket."""
    return list(takewhile(lambda token: not token.is_a("end", "open"), reversed(tokens[:number])))


def _blanked(text: str, tokens: list[Token]) -> str:
    letters = list(text)
    for token in tokens:
        letters[token.start : token.end] = "\0" * (token.end - token.start)
    return "".join(letters)
