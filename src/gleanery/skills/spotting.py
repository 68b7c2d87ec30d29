"""Where a sentence speaks of skills: by the tagger if there is one, and else by labels, names and cues."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gleanery.skills.context import in_one_list
from gleanery.skills.match import OTHER, TECHNOLOGY, Match
from gleanery.skills.wording import Wording, precedes
from gleanery.text.words import WORD, sentences

SKILL, KNOWLEDGE = "skill", "knowledge"
LABELLED, GUESSED = 0.8, 0.5  # the confidence of a mention that no tagger has judged
MAX_ITEM_WORDS = 4
MAX_SENTENCE = 2000  # characters; a longer one is cut at a space
_WIDE_GAP = re.compile(r"\s{20,}")
_PIECE = re.compile(rf"\S.{{0,{MAX_SENTENCE}}}(?!\S)|\S{{1,{MAX_SENTENCE}}}", re.DOTALL)


class Spot(NamedTuple):
    start: int
    end: int
    layer: str
    probability: float


@dataclass(slots=True)
class Sentence:
    text: str
    offset: int  # in the whole text
    matches: list[Match]  # their places count from the start of the sentence

    def matches_in(self, start: int, end: int) -> list[Match]:
        return [match for match in self.matches if start <= match.start and match.end <= end]


def split_text(text: str, matches: Sequence[Match]) -> Iterator[Sentence]:
    starts, reached = [match.start for match in matches], 0
    for whole in sentences(_WIDE_GAP.sub(lambda gap: "\n" * len(gap[0]), text)):
        for piece in _PIECE.findall(whole):
            offset = text.index(piece, reached)
            reached = offset + len(piece)
            own = matches[bisect_left(starts, offset) : bisect_left(starts, reached)]
            yield Sentence(piece, offset, [match.moved(-offset) for match in own if match.end <= reached])


def with_labels(sentence: Sentence, tagged: list[Spot], wording: Wording) -> list[Spot]:
    """The tagger's spans, and what it passed over. It learned from English, so elsewhere every label counts."""
    spots = [_without_compound_head(sentence, spot, wording) for spot in tagged]
    known = [spot for spot in spots if spot.layer == KNOWLEDGE]
    for match in sentence.matches:
        is_technology = match.kind == TECHNOLOGY
        is_wanted = wording.lang != "en" or (is_technology and tagged)
        if is_wanted and not _overlaps(match.start, match.end, known if is_technology else spots):
            spots.append(Spot(match.start, match.end, _layer(match), GUESSED))
    # Where both layers have the same span, the likelier stays.
    return sorted({spot[:2]: spot for spot in sorted(spots, key=lambda spot: spot.probability)}.values())


def _without_compound_head(sentence: Sentence, spot: Spot, wording: Wording) -> Spot:
    """The tagger takes "SQL-Kenntnisse" for one word."""
    for match in sentence.matches_in(spot.start, spot.end)[:1]:
        rest = sentence.text[match.end : spot.end]
        if match.start == spot.start and wording.language.compounds and wording.cue_after.fullmatch(rest):
            return spot._replace(end=match.end)
    return spot


def by_rules(sentence: Sentence, unknown: list[Match], wording: Wording) -> list[Spot]:
    spots = [Spot(match.start, match.end, _layer(match), LABELLED) for match in sentence.matches]
    spots += [Spot(match.start, match.end, KNOWLEDGE, GUESSED) for match in unknown]
    cued = [item for item in _cued_items(sentence.text, wording) if not _overlaps(*item, spots)]
    return sorted(spots + [Spot(start, end, KNOWLEDGE, GUESSED) for start, end in cued])


def clauses(text: str, wording: Wording) -> Iterator[tuple[int, int]]:
    """The stretches between marks, cues and words such as "and"."""
    start = 0
    for end, following in [*(gap.span() for gap in wording.clause_gap.finditer(text)), (len(text), 0)]:
        if found := list(WORD.finditer(text, start, end)):
            yield found[0].start(), found[-1].end()
        start = following


def _cued_items(text: str, wording: Wording) -> Iterator[tuple[int, int]]:
    """The short items of a list that follows a cue such as "experience with"."""
    reached = None
    for start, end in clauses(text, wording):
        is_listed = reached is not None and in_one_list(text, reached, start, wording)
        reached = None
        if is_listed or precedes(wording.cue_before, text, start):
            found = list(WORD.finditer(text, start, end))
            while found and not wording.language.is_content(found[0][0].lower()):
                del found[0]
            for count, word in enumerate(found[:MAX_ITEM_WORDS], 1):
                if not wording.language.is_content(word[0].lower()):
                    break
                is_last = count == len(found) or not wording.language.is_content(found[count][0].lower())
                if is_last or wording.item_end.match(text, word.end()):
                    yield found[0].start(), (reached := word.end())
                    break


def _layer(match: Match) -> str:
    return SKILL if match.kind == "soft" or (match.kind == OTHER and " " in match.label) else KNOWLEDGE


def _overlaps(start: int, end: int, spots: list[Spot]) -> bool:
    return any(spot.start < end and start < spot.end for spot in spots)
