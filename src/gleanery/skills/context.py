"""Whether "Go", "Excel" or "sap" names a skill where it stands: by its case, by cues, and by its neighbours."""

import re
from dataclasses import dataclass
from itertools import pairwise

from gleanery.skills.labels import Doubt
from gleanery.skills.match import OTHER, TECHNOLOGY, Match
from gleanery.skills.wording import REACH, Wording, precedes

MAX_GAP = 24
_VERSION = re.compile(r" v?\d{1,2}(?:\.[\dx]+|\+|[a-z]\b|(?=\s*(?:[,/)]|\Z)))")
_YEAR = re.compile(r" (?:19|20)\d\d")
_PAIR_AFTER, _PAIR_BEFORE = re.compile(r" ?[&/] ?[ABD-QS-Z]\b(?![+#])|\.\w\."), re.compile(r"\b[A-BD-QS-Z] ?[&./] ?\Z")
_HYPHENATED = re.compile(r"[-'’][^\W\d]")
_WORD_BEFORE = re.compile(r"([^\W_]+)[,;]? \(?\Z")
_CAPITAL_AFTER = re.compile(r" [A-Z]")
_LINE_START = re.compile(r"(?:\A|\n)[\s*•·–-]*\Z")
_LINE_END = re.compile(r"[ \t.,;]*(?:[\r\n]|\Z)")


@dataclass(frozen=True, slots=True)
class Candidate:
    match: Match
    spelling: str  # the label that was found
    doubt: int

    @property
    def is_exact(self) -> bool:
        return self.match.text == self.spelling

    @property
    def is_cased(self) -> bool:
        return self.is_exact or not self.match.text.islower()

    @property
    def is_sure(self) -> bool:
        if self.doubt == Doubt.CASE:
            return self.is_exact or self.match.text.isupper() or (self.is_cased and len(self.spelling) > 3)
        return self.doubt == Doubt.NONE


def in_one_list(text: str, end: int, start: int, wording: Wording) -> bool:
    """Whether only what parts the items of a list stands between two places."""
    return start - end <= MAX_GAP and bool(wording.list_gap.fullmatch(text, end, start))


def supported(text: str, candidates: list[Candidate], wording: Wording) -> list[Match]:
    """The candidates that are sure, or that their surroundings speak for."""
    accepted = [one.is_sure or _stands_alone(text, one, wording) for one in candidates]
    pairs = list(pairwise(range(len(candidates))))
    for known, other in [*pairs, *((right, left) for left, right in reversed(pairs))]:
        if not accepted[other] and _is_beside(text, candidates[other], candidates[known], wording):
            # Two doubtful names vouch for each other, as in "Go or R".
            accepted[other] = accepted[known] or (
                _is_beside(text, candidates[known], candidates[other], wording)
                and all(candidates[one].is_exact and not candidates[one].spelling.islower() for one in (known, other))
            )
    return [one.match for one, is_accepted in zip(candidates, accepted, strict=True) if is_accepted]


def _stands_alone(text: str, candidate: Candidate, wording: Wording) -> bool:
    start, end = candidate.match.start, candidate.match.end
    if _is_part_of_something_else(text, candidate, wording):
        return False
    ends_item = bool(wording.item_end.match(text, end))
    if not candidate.is_cased:
        if candidate.doubt == Doubt.CASE and wording.cue_after.match(text, end):
            return True
        is_cued = candidate.doubt < Doubt.CONTEXT and precedes(wording.cue_before, text, start)
        return ends_item and (is_cued or precedes(wording.vendor_before, text, start))
    if wording.cue_after.match(text, end) or precedes(wording.vendor_before, text, start):
        return True
    if precedes(wording.cue_before, text, start):
        return ends_item or wording.nouns_have_capitals or not _CAPITAL_AFTER.match(text, end)
    if candidate.match.text.islower():
        return False
    if ends_item and precedes(wording.weak_cue_before, text, start):
        return True
    if candidate.doubt == Doubt.CONTEXT:
        return False
    if _VERSION.match(text, end) or (precedes(_LINE_START, text, start) and _LINE_END.match(text, end)):
        return True
    return candidate.is_exact and (wording.nouns_have_capitals or _capital_tells(text, candidate))


def _capital_tells(text: str, candidate: Candidate) -> bool:
    """It does not at the start of a sentence, or in a heading where every word has one."""
    start, end = candidate.match.start, candidate.match.end
    before = _WORD_BEFORE.search(text, max(0, start - REACH), start)
    if candidate.spelling.isupper():
        return not (before and before[1].isupper() and len(before[1]) > 1)
    if not before:
        return bool(_HYPHENATED.match(text, end)) or text.endswith(("(", "/"), 0, start)
    is_in_heading = before[1][0].isupper() and precedes(_WORD_BEFORE, text, before.start()) and "," not in before[0]
    return not (is_in_heading or _CAPITAL_AFTER.match(text, end) or _YEAR.match(text, end))


def _is_part_of_something_else(text: str, candidate: Candidate, wording: Wording) -> bool:
    """As in "R&D", "C-level" and "go-to-market"."""
    start, end = candidate.match.start, candidate.match.end
    if end - start == 1 and (_PAIR_AFTER.match(text, end) or precedes(_PAIR_BEFORE, text, start)):
        return True
    is_weak = candidate.doubt == Doubt.CONTEXT or not candidate.is_cased
    return is_weak and bool(_HYPHENATED.match(text, end)) and not wording.cue_after.match(text, end)


def _is_beside(text: str, candidate: Candidate, neighbour: Candidate, wording: Wording) -> bool:
    match, other = candidate.match, neighbour.match
    end, start = min(match.end, other.end), max(match.start, other.start)
    is_alike = other.kind in (match.kind, TECHNOLOGY) or (other.kind == "method" and candidate.is_cased)
    if other.kind == OTHER or not (is_alike and in_one_list(text, end, start, wording)):
        return False
    if _is_part_of_something_else(text, candidate, wording):
        return False
    gap = text[end:start]
    if not match.text.islower() and "\n" not in gap:
        return bool(gap.strip()) or candidate.doubt < Doubt.CONTEXT or bool(wording.item_end.match(text, match.end))
    # Otherwise it must be a whole item: "Python and go" is a list, "Python and go the extra mile" is not.
    if match.start > other.start:
        return bool(gap.strip(" ") and wording.item_end.match(text, match.end))
    follows_word = precedes(_WORD_BEFORE, text, match.start) and not text.endswith((", ", "; ", "("), 0, match.start)
    is_cued = precedes(wording.cue_before, text, match.start) or precedes(wording.weak_cue_before, text, match.start)
    return bool(gap.strip(" ")) and (is_cued or not follows_word or candidate.doubt == Doubt.CASE)
