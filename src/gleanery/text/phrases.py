"""The build of a term: which words it has, which of them is the head, and what a compound is made of."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import lru_cache

from gleanery.text.language import Language
from gleanery.text.words import fold, words

MAX_WORDS = 16
MAX_LETTERS = 48
MIN_PART = 3
_QUALIFIER = re.compile(r"\s\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A term without its stop words, reordered to end in its head: "cost of fuel" reads "fuel cost"."""

    words: list[str]
    stems: list[str]
    letters: str  # of the whole term as typed, to compare with initials
    initials: tuple[str, ...]
    qualifier: list[str]  # the words in brackets

    @property
    def key(self) -> str:
        """The same for "fuel costs", "fuelcost" and "cost of fuel"."""
        return "".join(self.stems)


def without_qualifier(text: str) -> str:
    return _QUALIFIER.sub("", text)


def parse_phrase(text: str, language: Language) -> Phrase:
    main = words(without_qualifier(text)) or words(text) or [text.lower()]
    if language.head_first:
        ordered = main[::-1]
    else:
        end = next((i for i, word in enumerate(main) if i and word in language.prepositions), len(main))
        if adjective := language.adjective_endings:  # then the first noun is the head
            end = next((i + 1 for i, word in enumerate(main[:end]) if not word.endswith(adjective)), end)
        ordered = main[end:] + main[:end]
    qualifier = words(" ".join(_QUALIFIER.findall(text)))
    ordered = qualifier + ordered
    # The "A" of "vitamin A" is no article.
    content = [word for word in ordered if language.is_content(word) or word == main[-1]]
    content = [word[-MAX_LETTERS:] for word in content[-MAX_WORDS:]]
    initials = {"".join(word[:1] for word in main), "".join(w[:1] for w in main if language.is_content(w))}
    return Phrase(
        words=content,
        stems=[language.stem(word) for word in content],
        letters=fold("".join(main)),
        initials=tuple(fold(letters) for letters in sorted(initials) if len(letters) > 1),
        qualifier=qualifier,
    )


def endings(phrase: Phrase, language: Language) -> Iterator[tuple[str, float, bool]]:
    """Each ending's key, its share of the phrase, and whether it starts at a word. Longest first."""
    total = left = sum(map(len, phrase.words)) or 1
    for number, word in enumerate(phrase.words):
        rest = "".join(phrase.stems[number + 1 :])
        yield phrase.stems[number] + rest, left / total, True
        for cut in range(MIN_PART, len(word) - MIN_PART + 1):
            yield language.stem(word[cut:]) + rest, (left - cut) / total, False
        left -= len(word)


def modifiers(phrase: Phrase, language: Language) -> Iterator[tuple[str, float]]:
    """The key and share of each run of words before the head, and of each beginning of a compound."""
    total = sum(map(len, phrase.words)) or 1
    for first in range(len(phrase.words)):
        key, length = "", 0
        for number in range(first, len(phrase.words)):
            word = phrase.words[number]
            for cut in range(MIN_PART, len(word) - MIN_PART + 1) if language.compounds else ():
                yield key + language.stem(word[:cut]), (length + cut) / total
            key, length = key + phrase.stems[number], length + len(word)
            if number < len(phrase.words) - 1:
                yield key, length / total


class CompoundSplitter:
    """Splits a word where one side is the stem of a known word."""

    def __init__(self, language: Language, known: Container[str]) -> None:
        self._language, self._known = language, known
        self.split = lru_cache(maxsize=1 << 17)(self._split)

    def _is_known(self, word: str) -> bool:
        stem = self._language.stem(word)
        return len(stem) >= MIN_PART + (not self._language.compounds) and stem in self._known

    def _split(self, word: str) -> tuple[str, ...]:
        for cut in range(MIN_PART, len(word) - MIN_PART + 1):
            front, back = word[:cut], word[cut:]
            # Short endings are words by chance, so then the front must be one too.
            if self._is_known(back) and (
                len(back) > 4 or any(self._is_known(front.removesuffix(link)) for link in self._language.links)
            ):
                return self.split(front) + self.split(back)
        for cut in range(len(word) - 4, MIN_PART, -1) if self._language.compounds else ():
            if fold(word[:cut]) in self._known:
                return (*self.split(word[:cut]), word[cut:])
        return (word,)
