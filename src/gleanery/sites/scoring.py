"""Choosing among descriptions. Each rule gives a value, and its weight makes that a share of the score."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gleanery.parallel import in_turns
from gleanery.sites.answer import Description
from gleanery.sites.identity import Site
from gleanery.sites.rules import Rules, Wording
from gleanery.text.words import words

SAME_TEXT = 0.8  # Jaccard similarity
PER_PUBLISHER = 20
MAX_CANDIDATES = 200
MIN_SIZE, GOOD_SIZE, LONG = 3, 9, 22  # words
CONFIRMED = 2  # words that other publishers use too
MAX_STOP_SHARE = 1 / 3
_FORMS = {"entry": 1, "definition": 1, "predicate": 0.5, "apposition": 0.5, "mention": 0}
_SIGNS = re.compile(r"[|=»›·•*_<>{}]")
_DATE_OR_VERSION = re.compile(r"\b(19|20)\d\d-\d\d-\d\d\b|\b\d\d?\.\d\d?\.(19|20)\d\d\b|^\W*(v\d+|\d+\.\d+)\.\d+")


@dataclass
class _Read:
    description: Description
    wording: Wording
    stems: Counter[str]  # without the site's name
    content: set[str]
    voices: set[str]  # the publishers that have this text


def rank(
    found: Iterable[Description], site: Site, rules: Rules, lang: str | None, topicality: Callable[[Description], float]
) -> list[Description]:
    """The best first, with copies merged into the text that they copy."""
    texts = _merged(_capped([_read(description, site, rules) for description in found]))
    by_voice: dict[str, list[_Read]] = defaultdict(list)
    for text in texts:
        for voice in text.voices:
            by_voice[voice].append(text)
    # One voice for each publisher, and copies count once.
    frequency = Counter(
        stem
        for voice in {text.description.publisher for text in texts}
        for stem in set().union(*(text.content for text in by_voice[voice]))
    )
    for text in texts:
        # In "the founder of X, a former banker" it is about something else, and nobody else says the same of X.
        if text.description.form == "apposition" and sum(frequency[stem] > 1 for stem in text.content) < CONFIRMED:
            text.description.form = "mention"
    for text in texts:
        values = _own_values(text) | _shared_values(text, by_voice, frequency)
        values |= {"language": float(text.description.lang == lang), "topics": topicality(text.description)}
        shares = {rule: round(text.wording.weights.get(rule, 0) * value, 4) + 0.0 for rule, value in values.items()}
        text.description.rules, text.description.score = shares, round(sum(shares.values()), 4)
    return sorted((text.description for text in texts), key=lambda one: (-one.score, one.text))


def is_usable(description: Description) -> bool:
    """A passing mention, an opinion or news does not say what a site is."""
    return description.form != "mention" and not (description.rules["opinion"] or description.rules["news"])


def _read(description: Description, site: Site, rules: Rules) -> _Read:
    wording = rules.wording(description.lang)
    found = [word for word in words(description.text) if word not in site.names]
    content = {wording.language.stem(word) for word in found if word not in wording.stop_words}
    return _Read(description, wording, Counter(map(wording.language.stem, found)), content, {description.publisher})


def _capped(texts: list[_Read]) -> list[_Read]:
    """The best-formed of each publisher, so that a flood from one crowds nobody out."""
    distinct: dict[tuple[str, str], _Read] = {}
    for text in sorted(texts, key=lambda text: (-_FORMS[text.description.form], text.description.url)):
        if text.content:
            distinct.setdefault((text.description.publisher, text.description.text), text)
    return in_turns(distinct.values(), lambda text: text.description.publisher, PER_PUBLISHER)[:MAX_CANDIDATES]


def _merged(texts: list[_Read]) -> list[_Read]:
    kept: list[_Read] = []
    for text in texts:
        own = text.stems.keys()
        twin = next(
            (one for one in kept if len(own & one.stems.keys()) >= SAME_TEXT * len(own | one.stems.keys())), None
        )
        if twin is None:
            kept.append(text)
        elif text.description.publisher not in twin.voices:
            twin.voices.add(text.description.publisher)
            twin.description.copies.append(text.description.url)
    return kept


def _own_values(text: _Read) -> dict[str, float]:
    description, wording = text.description, text.wording
    found, signs = words(description.text), len(_SIGNS.findall(description.text))
    size, stop_share = (
        text.stems.total(),
        (sum(word in wording.stop_words for word in found) + 2 * signs) / (len(found) + signs),
    )
    repeats = sum(text.stems[stem] - 1 for stem in text.content)
    return {
        "size": -1 if size < MIN_SIZE else min(size / GOOD_SIZE, 1) - max(size / LONG - 1, 0),
        "stop words": -min(max(stop_share / MAX_STOP_SHARE - 1, 0) + 3 * repeats / size * (repeats > 1), 2),
        "opinion": -float(bool(wording.opinion.search(description.text))),
        "news": -float(bool(wording.news.search(description.text) or _DATE_OR_VERSION.search(description.text))),
        "record": float(description.is_record),
        "form": _FORMS[description.form],
    }


def _shared_values(text: _Read, by_voice: dict[str, list[_Read]], frequency: Counter[str]) -> dict[str, float]:
    independent = [own for voice, own in by_voice.items() if voice not in text.voices]
    likeness = [max(_overlap(text, other) for other in own) for own in independent]
    most = max(max(frequency.values()) - 1, 1)
    return {
        "term frequency": sum(frequency[stem] - 1 for stem in text.content) / most / math.sqrt(len(text.content) + 2),
        "authority": min(math.log2(len(text.voices)) / 2, 1),
        "agreement": sum(likeness) / len(likeness) if likeness else 0,
    }


def _overlap(one: _Read, other: _Read) -> float:
    shared = (one.stems & other.stems).total()
    return 2 * shared / (one.stems.total() + other.stems.total()) * (0.5 + _FORMS[other.description.form] / 2)
