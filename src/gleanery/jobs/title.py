"""An advert's title: stated, labelled, or the line that looks most like one."""

from itertools import chain

from gleanery.jobs.names import GENDERS, PARTS, Names, headlines, search_segments
from gleanery.jobs.segments import BOLD, Segment
from gleanery.jobs.sheet import MAX_VALUE, Sheet, Value
from gleanery.text.words import label_key

MIN_TITLE, CLEAR_TITLE = 2.8, 4.0


def read_title(names: Names, sheet: Sheet) -> tuple[Value | None, Segment | None]:
    """And the segment that shows it, if one does."""
    headline = label_key(" | ".join(headlines(sheet)))
    candidates = [one for one in sheet.segments[:400] if 2 < len(one.text) <= MAX_VALUE]
    known = next(chain(sheet.stated("title"), sheet.labelled("title"), sheet.stated("name")), None)
    scores = [_title_score(names, one, headline, number) for number, one in enumerate(candidates)]
    score, best = max(zip(scores, candidates, strict=True), key=lambda entry: entry[0], default=(0, None))
    # "Role:" may name a whole family of jobs, so a label gives way to a clear heading.
    is_doubtful = (
        known
        and known.start is not None
        and label_key(known.text) not in headline
        and best
        and known.text not in best.text
    )
    if known and not (is_doubtful and score >= (CLEAR_TITLE if names.is_role(known.text) else MIN_TITLE)):
        return known, next((one for one in candidates if label_key(known.text) in label_key(one.text)), None)
    if best and score >= MIN_TITLE:
        text = _without_employer(names, _own_part(names, best.text))
        return Value(text, "the line that looks most like a title", best.start + best.text.find(text)), best
    opening = (
        names.opening_title.match(one.text)
        for one in sheet.segments[:1]
        if not names.wording.any("hiring").search(one.text[:30])
    )
    first_words = (Value(found[0], "the first words", sheet.segments[0].start) for found in opening if found)
    parts = (part for line in headlines(sheet) for part in PARTS.split(line) if names.is_role(part) and len(part) < 80)
    titled = (Value(_without_employer(names, part), "the page's title") for part in parts)
    sought = (
        Value(found[1], "sought in a sentence", start)
        for found, start in search_segments(names.title_cue, sheet.segments)
    )
    return known or next(chain(titled, first_words, sought), None), None


def _title_score(names: Names, segment: Segment, headline: str, number: int) -> float:
    text, rank = segment.text, segment.rank or BOLD + 1
    is_in_headline = len(text) > 5 and label_key(GENDERS.sub("", text)) in headline
    if not (is_in_headline or rank <= BOLD or number < 3 or GENDERS.search(text)) or segment.is_lead:
        return 0
    is_sentence = (
        len(text.split()) > 14 or text.endswith((".", "!", "?", ":", ",")) or names.wording.any("hiring").match(text)
    )
    is_block = segment.signal.startswith(f"under “{text[:40]}") and segment.block != "description"
    is_firm = any(form.end() == len(text) for form in names.form.finditer(text)) and not names.at_company.search(text)
    signs = (
        (2.0, names.is_role(text)), (1.0, GENDERS.search(text)), (2.0, is_in_headline), (1.2, rank == 1),
        (0.7, 1 < rank <= BOLD), (1.0 if headline else 2.0, number == 0), (0.3, " " in text),
        (-2.5, is_sentence), (-3.0, is_block), (-1.0, segment.is_item), (-2.0, is_firm),
        (-3.0, names.wording.any("no_company").fullmatch(text)), (-2.0 * segment.template, not names.is_role(text)),
    )  # fmt: skip
    return sum(weight for weight, holds in signs if holds) - min(number, 100) / 200


def _own_part(names: Names, line: str) -> str:
    """Of a line that goes on with other facts or with a sentence."""
    if line.count(" | ") > 1:
        return next(filter(names.is_role, line.split(" | ")), line)
    genders = GENDERS.search(line)
    return line[: genders.end()] if genders and line.endswith(".") and len(line) - genders.end() > 30 else line


def _without_employer(names: Names, title: str) -> str:
    found = names.at_company.search(title)
    is_employer = (
        found and found[1][0].isupper() and names.is_role(title[: found.start()]) and " with " not in found[0][:6]
    )
    return title[: found.start()] if found and is_employer else title
