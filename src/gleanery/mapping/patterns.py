"""What the words between a term and a concept's label say about the two."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from gleanery.errors import SettingsError
from gleanery.text.language import Language, load_patterns
from gleanery.text.tokens import MARKS, Tokens

MAX_ITEM_WORDS = 3  # in one member of an enumeration
MAX_ADJECTIVES = 2  # between "is a" and the concept
MAX_LEAD_IN = 5  # tokens in front of a term that a sentence defines: "In economics, a ..."
MAX_ASIDE = 16
_PATTERN = re.compile(r"\{(term|concept)\}(.*)\{(?!\1)(?:term|concept)\}")

Words = list[str]


@dataclass(frozen=True)
class Pattern:
    text: str
    term_first: bool
    infix: Words

    def words_of(self, gap: Words) -> Words:
        """Punctuation counts only in a pattern that has some."""
        return gap if not MARKS.isdisjoint(self.infix) else [word for word in gap if word not in ",:()"]


class Patterns:
    def __init__(self, language: Language) -> None:
        rules = load_patterns(language.code, "mapping")
        self._language = language
        self._hyponym = sorted(map(self._parse, rules.get("hyponym", ())), key=lambda p: -len(p.infix))
        self._synonym = list(map(self._parse, rules.get("synonym", ())))
        self._joiners = [[","], [";"], *map(self._words, rules.get("conjunctions", ()))]
        self._joiners_by_word: dict[str, list[Words]] = defaultdict(list)
        for joiner in sorted(filter(None, self._joiners), key=len, reverse=True):
            self._joiners_by_word[joiner[0]].append(joiner)
        self._defining = list(map(self._words, rules.get("definition", ())))
        self.queries: list[str] = rules.get("query", [])

    def _words(self, text: str) -> Words:
        return Tokens(text, self._language).lower

    def _parse(self, text: str) -> Pattern:
        match = _PATTERN.fullmatch(text.strip())
        if not match or not self._words(match[2]):
            raise SettingsError(f"the pattern '{text}' needs {{term}} and {{concept}} with words between them")
        return Pattern(text, match[1] == "term", self._words(match[2]))

    def hyponym(self, gap: Words, term_first: bool) -> Pattern | None:
        """The pattern by which the gap makes the concept broader. The term may stand in an enumeration."""
        gap = _without_brackets(gap)
        for pattern in self._hyponym:
            if pattern.term_first != term_first or pattern.infix[-1] not in gap:
                continue
            size = len(pattern.infix)
            for start in (i for i in range(len(gap)) if gap[i : i + size] == pattern.infix):
                before, after = gap[:start], gap[start + size :]
                if self._leads_to_concept(before, pattern, after) if term_first else self._leads_to_term(before, after):
                    return pattern
        return None

    def _leads_to_concept(self, before: Words, pattern: Pattern, after: Words) -> bool:
        """As in "apples, pears and other fresh fruit"."""
        closes_list = pattern.infix[:1] in self._joiners and pattern.infix[0] != ","
        adjectives = len(after) <= MAX_ADJECTIVES and all(map(self._is_content, after))
        return adjectives and (not before or (closes_list and self.enumerates([*before, ","])))

    def _leads_to_term(self, before: Words, after: Words) -> bool:
        """As in "fruit, such as pears and the apple"."""
        after = after[1:] if after[:1] in ([","], [":"]) else after
        return before in ([], [","], ["("]) and (not self._significant(after) or self.enumerates([",", *after]))

    def synonym(self, gap: Words, term_first: bool, following: str) -> Pattern | None:
        for pattern in self._synonym:
            words = pattern.words_of(gap)
            fits = words[: len(pattern.infix)] == pattern.infix and not self._significant(words[len(pattern.infix) :])
            # Punctuation alone proves nothing unless the aside ends there, as in "value added tax (VAT)".
            if fits and pattern.term_first == term_first and (pattern.infix[0] not in MARKS or following in MARKS):
                return pattern
        return None

    def enumerates(self, gap: Words) -> bool:
        """Whether the gap joins its two sides as members of one list."""
        members: list[Words] = [[]]
        gap, position = _without_brackets(gap), 0
        while position < len(gap):
            joiners = self._joiners_by_word.get(gap[position], ())
            joiner = next((words for words in joiners if gap[position : position + len(words)] == words), [])
            if joiner:
                members.append([])
            else:
                members[-1] += self._significant(gap[position : position + 1])
                if len(members[-1]) > MAX_ITEM_WORDS or members[0]:
                    return False
            position += len(joiner) or 1
        return len(members) > 1 and not members[-1] and all(map(self._is_content, chain(*members)))

    def definition_start(self, words: Words, start: int, end: int) -> int | None:
        """Where the sentence starts to say what the term between two tokens is, if it does."""
        lead_in = self._significant(words[:start])
        if lead_in and (lead_in[-1] != "," or start > MAX_LEAD_IN):
            return None
        for position in range(end, min(len(words), end + 2 * MAX_ASIDE)):
            aside = _without_brackets(words[end:position])
            other_name = aside[:1] in self._joiners and len(aside) <= MAX_ITEM_WORDS + 1 and aside[0] != ","
            if not aside or other_name or (aside[0] == aside[-1] == "," and len(aside) <= MAX_ASIDE):
                for cue in self._defining:
                    if words[position : position + len(cue)] == cue:
                        return position + len(cue)
        return None

    def _significant(self, words: Words) -> Words:
        return [word for word in words if word not in self._language.stop_words]

    def _is_content(self, word: str) -> bool:
        return word not in MARKS and self._language.is_content(word)


def _without_brackets(words: Words) -> Words:
    if ")" not in words:
        return words
    kept: Words = []
    opened: list[int] = []
    for word in words:
        if word == ")" and opened:
            del kept[opened.pop() :]
            continue
        if word == "(":
            opened.append(len(kept))
        kept.append(word)
    return kept
