"""Cutting a line where its markup sets two things side by side, as a name and its badge."""

from itertools import pairwise

from gleanery.profiles.markup import Frame, Frames, meeting
from gleanery.profiles.wording import Wording, tokens
from gleanery.web import Line

_SET_APART = frozenset({"a", "small", "em", "i", "label"})
_INVISIBLE = dict.fromkeys([*range(32), 0x7F, 0xAD, 0x200B, 0x200E, 0x200F, 0xFEFF, *range(0xE000, 0xF900)])
MAX_LEAD = 90  # characters


def runs(line: Line, frames: Frames, wording: Wording) -> list[tuple[str, Frame]]:
    """Each stretch of the line that shows something, and the frame in which it starts."""
    spans, start, found = line.spans, 0, []
    frame = previous = frames[spans[0].element]
    for before, span in pairwise(spans):
        current, cut = frames[span.element], span.start - line.start
        left, right = line.text[max(start, cut - MAX_LEAD - 1) : cut], line.text[cut : span.end - line.start]
        if _is_break(previous, current, left, right, before.end == span.start, start == 0, wording):
            if text := _visible(line.text[start:cut]):
                found.append((text, frame))
            start, frame = cut, current
        previous = current
    if text := _visible(line.text[start:]):
        found.append((text, frame))
    return found


def _visible(text: str) -> str:
    return text.strip() if text.isascii() and text.isprintable() else " ".join(text.translate(_INVISIBLE).split())


def _is_break(a: Frame, b: Frame, left: str, right: str, is_glued: bool, is_lead: bool, wording: Wording) -> bool:
    _, ended, begun = meeting(a, b)
    left = left.rstrip()
    if (not ended or ended.marks.hint == "part") and (not begun or begun.marks.hint == "part"):
        return False
    is_number = left[-1:].isdigit() and right[0].isdigit() and min(len(left), len(right)) < 6
    is_set_apart = b.link or (ended and begun and ended.marks.style != begun.marks.style)
    is_word = is_glued and (len(left) == 1 or "@" in (left[-1], right[0]) or (right[0].islower() and not is_set_apart))
    if is_number or is_word or (not is_glued and _is_one_person(left, right, wording)):
        return False
    if ended and begun:
        is_alike = ended.element.tag == begun.element.tag != "a" and ended.marks == begun.marks
        return not is_alike or (is_glued and left[-1].isalnum())
    if len(left) > MAX_LEAD:
        return False
    if ended:
        is_given_name = right[0] == "," and _is_one_person(left, right, wording)
        return is_lead and not is_given_name and bool(a.weight > b.weight or ended.marks.style or ended.marks.hint)
    is_in_sentence = left.rpartition(" ")[2].islower() and left[-1].isalpha()
    is_marked = begun is not None and bool(begun.marks.style or begun.element.tag in _SET_APART)
    return not is_in_sentence and (is_marked or right[-1] == ":" or is_glued)


def _is_one_person(left: str, right: str, wording: Wording) -> bool:
    """As in "Dr | Doe", "Jane | Doe" and "Doe, | Jane"."""
    if len(left) + len(right) > 40 or left.endswith(":") or any(map(str.isdigit, right)) or "@" in right:
        return False
    before, after = tokens(left), tokens(right)
    is_begun = bool(before) and all(word in wording.given_names or word in wording.honorifics for word in before)
    is_inverted = len(before) == 1 and 0 < len(after) <= 2 and all(word in wording.given_names for word in after)
    return (is_begun and len(before) + len(after) <= 3 and not wording.roles.occur_in(right)) or is_inverted
