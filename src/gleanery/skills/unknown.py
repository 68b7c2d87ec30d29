"""Guessing the names of technologies that the ontology lacks, from their shape and their company."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from gleanery.skills.context import in_one_list
from gleanery.skills.finder import without_addresses
from gleanery.skills.kinds import NAME_SHAPE
from gleanery.skills.match import TECHNOLOGY, Match
from gleanery.skills.wording import Wording, precedes
from gleanery.text.language import Language
from gleanery.text.words import fold

MAX_WORDS, MAX_LETTERS = 3, 40
_WORD = r"(?:[A-ZÄÖÜ]|[a-z]+(?=[A-Z]|\.js\b))\w*(?:\.[A-Za-z]{2,3}\b|\+\+|#)?"
_NAME = re.compile(rf"(?<![\w.&'’])(?<!\w-){_WORD}(?: {_WORD})*(?![\w&'’])")
# Levels and grades such as "C1", numbers of forms and standards, family names, and German "MitarbeiterInnen".
_NO_NAME = re.compile(r"[A-Z]\d+|\w*\d{4}\w*|Ma?c[A-Z][a-z]+|\w+[a-z]In(?:nen)?|\w+\.(?:com|org|de)|[IVX]+")


def guess_technologies(text: str, matches: Sequence[Match], wording: Wording) -> list[Match]:
    free = list(without_addresses(text))
    for match in matches:
        free[match.start : match.end] = "\0" * (match.end - match.start)
    guesses = list(_names("".join(free), wording))
    accepted = {match for match in matches if match.kind == TECHNOLOGY}
    row = sorted([*accepted, *guesses], key=lambda match: match.start)
    accepted.update(guess for guess in guesses if _stands_alone(text, guess, wording))
    pairs = list(pairwise(row))
    for known, other in [*pairs, *((right, left) for left, right in reversed(pairs))]:
        if known in accepted and other not in accepted and _is_listed_with(text, other, known, wording):
            accepted.add(other)
    return [guess for guess in guesses if guess in accepted]


def _names(text: str, wording: Wording) -> Iterator[Match]:
    """Runs of words with capitals, of which at least one is in no dictionary."""
    for run in _NAME.finditer(text):
        start, words = run.start(), run[0].split(" ")
        odd = [number for number, word in enumerate(words) if _is_odd(word, wording)]
        if not odd or any(fold(word) in wording.not_technologies for word in words[odd[0] + 1 :]):
            continue
        # A capital says nothing about the first word of a sentence, or about a German noun.
        if wording.nouns_have_capitals or not text[max(start - 2, 0) : start].strip(" \n\t*•.:-"):
            start += sum(len(word) + 1 for word in words[: odd[0]])
            words = words[odd[0] : odd[-1] + 1 if wording.nouns_have_capitals else None]
        if len(words) <= MAX_WORDS and len(name := " ".join(words)) <= MAX_LETTERS:
            yield Match(start, start + len(name), name, None, name, TECHNOLOGY)


def _is_odd(word: str, wording: Wording) -> bool:
    folded = fold(word)
    if len(word) < 3 or not word.isascii() or folded in wording.not_technologies or _NO_NAME.fullmatch(word):
        return False
    if NAME_SHAPE.search(word) or (word.isupper() and len(word) <= 4):
        return True
    nouns, english = _english_nouns()
    is_long_noun = wording.nouns_have_capitals and len(word) > 11
    return not (is_long_noun or folded.endswith(wording.word_endings) or english.stem(folded) in nouns)


@cache
def _english_nouns() -> tuple[frozenset[str], Language]:
    """The stems of the mapper's lexicon, read without its vectors."""
    keys = Path(__file__).parents[1] / "weights" / "lexicon-en.keys"  # gleanery.network would load NumPy
    return frozenset(keys.read_text(encoding="utf-8").splitlines()), Language("en")


def _ends_item(text: str, guess: Match, wording: Wording) -> bool:
    return bool(wording.item_end.match(text, guess.end) or wording.cue_after.match(text, guess.end))


def _stands_alone(text: str, guess: Match, wording: Wording) -> bool:
    is_shaped = bool(NAME_SHAPE.search(guess.text))
    if precedes(wording.cue_before, text, guess.start) or precedes(wording.vendor_before, text, guess.start):
        is_plain_noun = wording.nouns_have_capitals and guess.text.istitle()
        return is_shaped or (_ends_item(text, guess, wording) and not is_plain_noun)
    if not is_shaped or precedes(wording.employer_cue, text, guess.start):
        return False
    is_cued = precedes(wording.weak_cue_before, text, guess.start) or wording.cue_after.match(text, guess.end)
    return bool(is_cued) or guess.text.endswith((".js", "JS", "DB", "SQL", "++", "#", ".NET"))


def _is_listed_with(text: str, guess: Match, known: Match, wording: Wording) -> bool:
    end, start = min(guess.end, known.end), max(guess.start, known.start)
    gap = text[end:start]
    if not (gap.strip(" -") and "\n" not in gap and in_one_list(text, end, start, wording)):
        return False
    first_word = guess.text.partition(" ")[0]
    return bool(NAME_SHAPE.search(guess.text)) or (_is_odd(first_word, wording) and _ends_item(text, guess, wording))
