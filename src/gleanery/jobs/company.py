"""The employer: stated, labelled, or the name that most signs point to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from gleanery.jobs.names import GENDERS, NAME, PARTS, Names, by_class, byline_parts, headlines, search_segments
from gleanery.jobs.segments import Segment
from gleanery.jobs.sheet import Sheet, Value
from gleanery.text.words import label_key, tidy


def read_company(names: Names, sheet: Sheet, title: Value | None, shown: Segment | None) -> Value | None:
    if known := next(
        chain(sheet.stated("hiringOrganization"), sheet.labelled("company"), by_class(sheet, "company", "employer")),
        None,
    ):
        return known
    votes: dict[str, list[tuple[float, Value]]] = defaultdict(list)
    for weight, value in _companies(names, sheet, title, shown):
        key = label_key(names.form.sub("", value.text))
        is_other = (
            names.wording.any("no_company").match(key) or names.places.fullmatch(value.text) or GENDERS.search(key)
        )
        if key and len(key) < 70 and not is_other and not (title and key in label_key(title.text) and weight < 3):
            votes[key.partition(" ")[0]].append((weight, value))
    totals = {key: sum({value.signal: weight for weight, value in found}.values()) for key, found in votes.items()}
    if not totals or max(totals.values()) < 1.5:
        return None
    named = votes[max(totals, key=totals.__getitem__)]
    return max(named, key=lambda vote: (bool(names.form.search(vote[1].text)), vote[0]))[1]


def _companies(names: Names, sheet: Sheet, title: Value | None, shown: Segment | None) -> Iterator[tuple[float, Value]]:
    body = "\n".join(segment.text for segment in sheet.segments)
    for line in headlines(sheet):
        for number, part in enumerate(PARTS.split(line)):
            if (
                title
                and title.text in part
                and (found := names.at_company.search(part, part.find(title.text) + len(title.text)))
            ):
                yield 3, Value(names.in_place.sub("", found[1]), "after the title")
            elif not names.is_role(part) and part in body:
                yield 1.4 - number / 10, Value(part, "in the page's title")
            # A job board names itself there too, but it names the employer on the page.
            is_pair = (
                len(PARTS.split(line)) == 2 and re.fullmatch(NAME, part) and not re.search(r"\w\.\w|(?i:job)", part)
            )
            if not names.is_role(part) and (is_pair or names.form.search(part)) and not names.is_location(part):
                yield 1.5 if part not in body else 0.3, Value(part, "beside the title of the page")
    byline = list(byline_parts(sheet, shown))
    has_place = any(names.is_location(value.text) for value in byline)
    for value in byline:
        has_form = names.form.search(value.text)
        if has_form or (
            re.fullmatch(NAME, value.text) and not names.is_location(value.text) and not names.is_fact(value.text)
        ):
            yield 3 if has_form else 1.5 if has_place else 1.2, value
            break
    for segment in sheet.all_segments:
        for form in names.form.finditer(segment.text) if segment.block != "other_jobs" else ():
            if name := _name_before(names, segment.text[max(form.start() - 80, 0) : form.start()]):
                start = segment.start + form.start() - len(name)
                yield 1.5 if segment.block == "furniture" else 2, Value(name + form[0], "a legal form", start)
    for found, start in search_segments(names.company_cue, sheet.segments):
        name, rest = (found["before"] or found["name"]).rstrip("."), found.string[found.end() :][:30]
        is_demand = found["is"] and any(names.wording.cues[kind].search(rest) for kind in ("nice", "required"))
        if not (is_demand or names.is_role(name) or names.wording.headings.pattern.search(name)):
            is_sure = found["name"] or found[0] == found.string
            yield 1.6 if is_sure else 0.9, Value(name, f"“{found[0].replace(name, '…')}”", start)
    for edge in (*sheet.all_segments[:1], *sheet.all_segments[-1:]):  # where a logo stands
        if re.fullmatch(NAME, edge.text) and not names.is_fact(edge.text) and f" {edge.text} " in body:
            yield 1.5, Value(edge.text, "at the edge of the page, and in its text", edge.start)
    if site := sheet.document.tree.css_first('meta[property="og:site_name"]'):
        yield 1.0, Value(tidy(site.attributes.get("content") or ""), "the site's name")


def _name_before(names: Names, text: str) -> str:
    """The words before a legal form. A name in small letters is believed only where it fills its line."""
    part = re.split(r"[,:|·•©()]\s*|\b(?:19|20)\d\d |[.!?] ", text)[-1].strip()
    words = part.split()
    small = [
        number for number, word in enumerate(words) if word.isalpha() and word.islower() and word not in ("of", "für")
    ]
    if small and (len(words) > 3 or names.wording.any("no_company").search(part)):
        words = words[min(small[-1] + 1, len(words) - 1) :]
    while words and names.wording.any("no_company").fullmatch(words[0]):
        del words[0]
    return " ".join(words[-5:])
