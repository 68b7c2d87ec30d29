"""What a heading announces, and where headings stand inside a text that has lost its line breaks."""

import re
from collections.abc import Iterator

from gleanery.jobs.wording import Wording

MAX_EXTRA = 2  # other words after a heading of several words: "What you need to succeed"
_WORD = re.compile(r"[\w']+")
_LEAD = re.compile(r"(?:^|(?<=[.!?] ))([^\s:.!?][^:.!?]{1,45}):(?=[\sA-ZÄÖÜ\d]|$)")
_LAST_WORD = re.compile(r"([\w']+) $")
_NEXT = re.compile(r":|(?= [A-ZÄÖÜ\d•*-]|$)")


def announced(text: str, wording: Wording, *, is_marked: bool, is_lead_in: bool) -> str | None:
    """The kind of block. A line without the marks of a heading must say nothing else: "Kafka preferred" is none."""
    text = re.split(r"[.!?] (?=[A-ZÄÖÜ])", text.strip(" :?!.…"))[-1]
    phrases = list(wording.headings.find(text))
    if not phrases:
        return "company" if is_marked and len(text.split()) <= 4 and wording.any("about").match(text) else None
    others = _WORD.findall(wording.any("heading_words").sub("", wording.headings.pattern.sub("", text)))
    first = phrases[0][1]
    is_opening = " " in first[0] and not wording.any("heading_words").sub("", text[: first.start()]).strip()
    is_demand = wording.cues["knowledge"].search(text) or wording.years.search(text)
    if not is_marked and (text[0].islower() or len(others) > MAX_EXTRA * (is_opening and not is_demand)):
        return None
    if not is_lead_in and wording.any("roles").search(" ".join(others)) and not wording.any("reader").search(text):
        return None  # "Customer Experience Manager" is a title
    kinds = [kind for kind, _ in sorted(phrases, key=lambda entry: -len(entry[1][0]))]
    is_required = wording.cues["required"].search(wording.cues["not_needed"].sub("", text))
    if optional := next((kind for kind in ("nice", "wished") if kind in kinds), None):
        return "requirements" if is_required else optional
    return "requirements" if "requirements" in kinds and kinds[0] in ("responsibilities", "stack") else kinds[0]


def inner_headings(text: str, wording: Wording, *, is_run_together: bool) -> Iterator[tuple[int, int]]:
    """In order: "Perks:" at the start of a sentence and, if `is_run_together`, any "Your profile" before a capital."""
    spans = [
        lead.span()
        for lead in _LEAD.finditer(text)
        if len(lead[1].split()) <= (3 if is_run_together else 6) and wording.headings.pattern.search(lead[1])
    ]
    done = 0
    for start, end in sorted(
        [*spans, *(_run_in(text, wording) if is_run_together else ())], key=lambda s: (s[0], -s[1])
    ):
        if start >= done and (start, end) != (0, len(text)):
            yield start, (done := end)


def _run_in(text: str, wording: Wording) -> Iterator[tuple[int, int]]:
    start = end = 0
    for phrase in wording.headings.pattern.finditer(text):
        if not (end and text[end : phrase.start()].strip() in ("", "&", "/") and not text[start:end].endswith(":")):
            start = phrase.start()
            while (word := _LAST_WORD.search(text[max(start - 20, 0) : start])) and text[start].islower() | word[1][
                0
            ].isupper():
                if not wording.any("heading_words").fullmatch(word[1]) or phrase.start() - start > 20:
                    break
                start -= len(word[0])
        end, heading = phrase.end(), text[start : phrase.end()]
        if heading[0].isupper() and (following := _NEXT.match(text, end)):
            # "Experience" and "Kenntnisse" start many a demand, and German gives every noun a capital.
            is_plain = " " not in heading and (
                len(heading) < 8 or wording.cues.of(heading) or not wording.is_title(heading)
            )
            is_sentence = wording.cues["pronouns"].match(heading) and "offer" not in wording.headings.of(phrase[0])
            if following[0] or not (is_plain or is_sentence) or (heading.isupper() and len(heading) > 7):
                yield start, following.end()
