"""The place of work, from the surest source that names one."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from gleanery.jobs.names import GENDERS, PARTS, TOWN, Names, by_class, byline_parts, headlines, search_segments
from gleanery.jobs.segments import Segment
from gleanery.jobs.sheet import Sheet, Value

MAX_PLACES = 500  # characters
_POSTAL = re.compile(
    rf"(?:^|, |[|·•] )(?:[A-Z]{{1,2}}-)?(?:\d{{5}}|(?!19|20)\d{{4}}(?: ?[A-Z]{{2}})?) ({TOWN})(?=$|,| [|·•])"
)


def locations(
    names: Names, sheet: Sheet, title: Value | None, shown: Segment | None, company: Value | None
) -> Iterator[Value]:
    stated = []
    for place in sheet.posting.children("jobLocation") if sheet.posting else ():
        for address in place.children("address") or [place]:
            parts = dict.fromkeys(
                filter(None, map(address.text, ("addressLocality", "addressRegion", "addressCountry")))
            )
            stated.append(", ".join(parts) or place.text("address") or place.text("name"))
    if text := "; ".join(dict.fromkeys(filter(None, stated)))[:MAX_PLACES]:
        yield Value(text, "JobPosting.jobLocation")
    named = chain(sheet.stated("jobLocation"), sheet.labelled("location"), by_class(sheet, "location"))
    yield from (value for value in named if not names.wording.answers["no"].fullmatch(value.text))
    byline = list(byline_parts(sheet, shown))
    yield from (value for value in byline if names.is_location(value.text))
    for before, value in pairwise(byline):
        is_beside = company and before.text == company.text and before.signal == value.signal
        if is_beside and re.match(TOWN, value.text) and not names.is_fact(value.text):
            yield value
    for line in [title.text if title else "", *headlines(sheet)]:
        for part in PARTS.split(line):
            found = names.in_place.search(part)
            if names.is_location(text := GENDERS.sub("", found[1] if found else part).strip()):
                yield Value(text, "in the title")
    for found, start in search_segments(names.location_cue, sheet.segments):
        known = None if "," in found[1] else names.places.match(found[1])  # a German noun may follow it
        yield Value(known[0] if known else found[1], "said in a sentence", start)
    own = [segment for segment in sheet.all_segments if segment.block != "other_jobs"]
    yield from (Value(found[1], "the postal address", start) for found, start in search_segments(_POSTAL, own))
    for found, start in search_segments(re.compile(rf"\bin ({names.places.pattern})"), sheet.segments):
        opening = found.string[: found.start()].rpartition(". ")[2]
        if names.wording.any("hiring").search(opening) or names.wording.labels["location"].search(opening):
            yield Value(found[1], "a place in the text", start)
