"""A phrase as three sets of fragments, each for another kind of likeness in spelling."""

from gleanery.text.language import Language
from gleanery.text.phrases import CompoundSplitter, Phrase
from gleanery.text.words import fold

VIEWS = ("letters", "words", "ending")


def fragments(phrase: Phrase, language: Language, splitter: CompoundSplitter) -> list[set[str]]:
    """One set for each of VIEWS. A fragment's first character is its view's number, so views share none."""
    spelled = f" {fold(' '.join(phrase.words))} "
    parts = [language.stem(part) for word in phrase.words for part in splitter.split(word)]
    key = phrase.key
    return [
        {"0" + spelled[start : start + 4] for start in range(max(1, len(spelled) - 3))},
        {"1" + stem for stem in phrase.stems + parts},
        {"2" + spelled[-size:] for size in (3, 4, 5)}
        | {"2" + key[-size:] for size in (4, 6, 9)}
        | {"2#" + parts[-1], "2#" + "".join(parts[-2:])},
    ]
