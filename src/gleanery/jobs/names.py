"""What titles, companies and places look like, and where on a page to look for them."""

import re
from collections.abc import Iterator

from gleanery.jobs.segments import Segment
from gleanery.jobs.sheet import MAX_VALUE, Sheet, Value
from gleanery.jobs.wording import Wording
from gleanery.text.words import tidy

GENDERS = re.compile(r"\(?\b[mwfdx](?: ?[/|,] ?[mwfdxi]){1,3}\b\)?|\((?:all genders|gn)\*?\)", re.IGNORECASE)
BYLINE = 3  # lines below the title
PARTS = re.compile(r"\s[|·•–—-]\s|\s?\|\s?|\s::\s")
NAME = r"[A-ZÄÖÜ0-9][\w&'.+-]*(?: (?:& |of )?[A-ZÄÖÜ0-9][\w&'+-]*){0,3}"
TOWN = r"[A-ZÄÖÜ][a-zäöüßé]+(?:[ -](?:am |an der |im )?[A-ZÄÖÜ][a-zäöüßé]+){0,2}"
_WITH_STATE = re.compile(rf"{TOWN}, ?[A-Z]{{2}}\b")


class Names:
    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        forms = "|".join(map(re.escape, sorted(wording.words("legal_forms"), key=len, reverse=True)))
        self.form = re.compile(rf",? (?:{forms})(?!\w)(?:(?<=[a-z]{{2}}[cdp])\.|(?<=Inc)\.|(?<=\.\w)\.)?")
        self.places = re.compile(rf"\b(?:{'|'.join(map(re.escape, wording.words('places')))})\b")
        after = {
            key: rf"(?<!\w)(?i:{wording.source(key)}) "
            for key in ("company_before", "title_before", "location_before", "at", "in")
        }
        verbs, role = (
            f"{wording.source('company_after')}|(?P<is>{wording.source('company_verbs')})",
            f"(?i:{wording.source('roles')})",
        )
        self.company_cue = re.compile(
            rf"{after['company_before']}(?P<before>{NAME})|(?:^|(?<=[.!] ))(?P<name>{NAME}) (?:{verbs})\b"
        )
        title = rf"{{0,4}}?{role}(?: {role})*(?!\w)(?:(?: [A-ZÄÖÜ][\w-]*){{0,2}} (?i:{GENDERS.pattern}))?"
        self.title_cue = re.compile(rf"{after['title_before']}((?:[\w+#./-]+ ){title})")
        self.opening_title = re.compile(rf"(?:[A-ZÄÖÜ.][\w+#./-]* ){title}(?= [A-ZÄÖÜ(–-])")
        self.location_cue = re.compile(rf"{after['location_before']}({TOWN}(?:, [A-Z]{{2}}\b)?)")
        self.at_company, self.in_place = (re.compile(rf" {after[key]}(.+)") for key in ("at", "in"))

    def is_role(self, text: str) -> bool:
        return bool(GENDERS.search(text) or self.wording.any("roles").search(text))

    def is_fact(self, text: str) -> bool:
        wording = self.wording
        return self.is_role(text) or any(
            one.pattern.search(text) for one in (wording.employment, wording.answers, wording.headings, wording.labels)
        )

    def is_location(self, text: str) -> bool:
        is_known = self.places.search(text) or _WITH_STATE.match(text)
        return (
            bool(is_known)
            and len(text.split()) <= 7
            and sum(map(str.islower, text.split())) < 3
            and not (self.form.search(text) or self.is_role(text))
        )


def headlines(sheet: Sheet) -> list[str]:
    tree = sheet.document.tree
    title, shared = tree.css_first("head > title"), tree.css_first('meta[property="og:title"]')
    return [tidy(text)[:300] for text in (title and title.text(), shared and shared.attributes.get("content")) if text]


def search_segments(pattern: re.Pattern[str], segments: list[Segment]) -> Iterator[tuple[re.Match[str], int]]:
    """Each match, and where its group starts on the page."""
    for segment in segments:
        yield from (
            (found, segment.start + next(start for start, _ in found.regs[1:] if start >= 0))
            for found in pattern.finditer(segment.text)
        )


def byline_parts(sheet: Sheet, title: Segment | None) -> Iterator[Value]:
    """The short parts of the lines below the title, and of the one above it."""
    number = sheet.segments.index(title) if title else -BYLINE - 1
    for step in (*range(1, BYLINE + 1), -1):
        for segment in sheet.segments[number + step : number + step + 1] if number + step >= 0 else ():
            if segment.block in ("description", "top") or not segment.has_heading:
                parts = [part.strip() for part in PARTS.split(segment.text)] if len(segment.text) < MAX_VALUE else []
                for part in (part for part in parts if part and len(part.split()) <= 8 and part[-1] not in "!?:"):
                    yield Value(part, f"line {step:+} from the title", segment.start + segment.text.find(part))


def by_class(sheet: Sheet, *names: str) -> Iterator[Value]:
    """A short element near the top whose class says what it holds."""
    pattern = re.compile(rf"(?:^|[\s_-]|job)(?:{'|'.join(names)})(?:[_-]?name)?(?:$|\s)", re.IGNORECASE)
    for segment in sheet.segments[:60]:
        for span in segment.line.spans if len(segment.line.text) < MAX_VALUE else ():
            text = sheet.text[span.start : span.end].strip(" ,|·-")
            is_label = text.endswith(":") or sheet.wording.labels.of(text)
            if text and not is_label and pattern.search(span.element.attributes.get("class") or ""):
                yield Value(text, "the class of its element", sheet.text.find(text, span.start))
