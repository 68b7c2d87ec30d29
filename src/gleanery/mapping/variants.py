"""Labels as people type them: inflected or misspelt.

Thesauri do not list such forms, so rankers that learned from listed synonyms alone would take
"taxes" for something other than "tax". Training makes them up; answering looks for them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from gleanery.arrays import Array
from gleanery.mapping.vocabulary import Vocabulary
from gleanery.text.language import Language
from gleanery.text.phrases import Phrase, parse_phrase
from gleanery.text.words import WORD, label_key

MAX_EDITS = 2
MAX_ENDING = 3
LETTERS_PER_EDIT = 4
INFLECTED_SHARE = 0.6
MIN_SWAP_LETTERS = 5  # shorter terms are often acronyms


def near_spellings(
    phrases: Sequence[Phrase], vocabulary: Vocabulary, language: Language
) -> Iterator[tuple[int, int, float]]:
    """Each term's number with the labels a few keystrokes away, and how likely a slip that would be."""
    typed = [phrase.letters for phrase in phrases]
    counts, sizes = vocabulary.letter_counts, list(map(len, typed))
    in_reach = np.flatnonzero((counts >= min(sizes) - MAX_EDITS) & (counts <= max(sizes) + MAX_EDITS)).tolist()
    spellings = [vocabulary.letters[label] for label in in_reach]
    edits = cdist(typed, spellings, scorer=OSA.distance, score_cutoff=MAX_EDITS, dtype=np.uint8)
    allowed = np.array([[min(MAX_EDITS, (len(letters) + 3) // LETTERS_PER_EDIT)] for letters in typed], np.uint8)
    for cell in np.flatnonzero(edits <= allowed).tolist():
        number, column = divmod(cell, len(in_reach))
        label, qualifier = in_reach[column], phrases[number].qualifier
        if qualifier and qualifier != parse_phrase(vocabulary.texts[label], language).qualifier:
            continue  # "mercury (planet)" is no way to spell "mercury (element)"
        own, other = Counter(typed[number]), Counter(vocabulary.letters[label])
        changed = (own - other) + (other - own)
        # Another letter or digit often makes another thing (sulfite and sulfate); a swap rarely does.
        if min(own.total(), other.total()) > 2 and all(map(str.isalpha, changed)):
            is_inflected = vocabulary.letters[label] in _inflections(typed[number], language)
            yield number, label, 1 if is_inflected else _nearness(edits.item(cell), changed.total())


def _nearness(edits: int, changed_letters: int) -> float:
    return 1 / (1 + edits / 2 + changed_letters / 2)


def swapped_labels(terms: Sequence[str], is_word: Array, nearness: Array) -> Array:
    """The one candidate, if any, that has the term as a label but for two neighbouring letters in the wrong order.

    No other slip is so sure a sign: "Prussia" is not "Russia", and "nobility" is not "mobility".
    """
    is_long = np.array([sum(map(str.isalpha, term)) >= MIN_SWAP_LETTERS for term in terms])
    near = nearness >= np.float32(_nearness(1, 0))
    is_swap = is_long & ~is_word & (near.sum(axis=1) == 1) & (nearness.max(axis=1) < 1)
    return np.asarray(near & is_swap[:, None])


def is_inflection(term: str, label: str, language: Language) -> bool:
    """Whether one is the plural of the other. A capital letter is no ending: "AIDS" is not "aid"."""
    if (
        min(len(term), len(label)) < 3
        or abs(len(term) - len(label)) > MAX_ENDING
        or max(term, label, key=len)[-1].isupper()
    ):
        return False
    return label_key(label) in _inflections(label_key(term), language)


def make_variant(label: str, language: Language, random: Random) -> str:
    """The label with its head word in another form, or with a typing mistake."""
    found = [match for match in WORD.finditer(label) if match[0].isalpha() and len(match[0]) > 2]
    head = parse_phrase(label, language).words[-1]
    if random.random() < INFLECTED_SHARE:
        choices = [(match, _inflected(match[0], language)) for match in found if match[0].lower() == head]
    else:
        choices = [(match, _misspelt(match[0], random)) for match in found if len(match[0]) > 5]
    if not choices:
        return label
    match, word = random.choice(choices)
    variant = label[: match.start()] + word + label[match.end() :]
    return variant.lower() if random.random() < 0.5 else variant


def _inflections(word: str, language: Language) -> list[str]:
    """What the word might be in the singular, and then what in the plural."""
    changes = [(plural, singular) for singular, plural in language.inflections] + language.inflections
    return [word.removesuffix(old) + new for old, new in changes if word.endswith(old)]


def _inflected(word: str, language: Language) -> str:
    forms = _inflections(word, language) or [word]
    return next((form for form in forms if language.stem(form.lower()) == language.stem(word.lower())), forms[0])


def _misspelt(word: str, random: Random) -> str:
    place = random.randrange(1, len(word) - 1)
    this, following = word[place], word[place + 1]
    return word[:place] + random.choice([following + this, following, this + this + following]) + word[place + 2 :]
