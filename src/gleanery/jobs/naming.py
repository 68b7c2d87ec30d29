"""Title, company and location. Stated and labelled values come first, then what the page's layout suggests."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from gleanery.jobs.segments import BOLD, Segment
from gleanery.jobs.sheet import MAX_VALUE, Sheet, Value
from gleanery.jobs.wording import Wording
from gleanery.text.words import label_key, tidy

GENDERS = re.compile(r"\(?\b[mwfdx](?: ?[/|,] ?[mwfdxi]){1,3}\b\)?|\((?:all genders|gn)\*?\)", re.IGNORECASE)
MIN_TITLE = 3.0
BYLINE = 3  # lines below the title
_PARTS = re.compile(r"\s[|·•–—-]\s|\s?\|\s?|\s::\s")
_NAME = r"[A-ZÄÖÜ0-9][\w&'.+-]*(?: (?:& |of )?[A-ZÄÖÜ0-9][\w&'+-]*){0,3}"
_TOWN = r"[A-ZÄÖÜ][a-zäöüßé]+(?:[ -](?:am |an der |im )?[A-ZÄÖÜ][a-zäöüßé]+){0,2}"
_WITH_STATE = re.compile(rf"{_TOWN}, ?[A-Z]{{2}}\b")
_POSTAL = re.compile(rf"(?:^|, |[|·•] )(?:[A-Z]{{1,2}}-)?(?:\d{{5}}|(?!19|20)\d{{4}}(?: ?[A-Z]{{2}})?) ({_TOWN})(?=$|,| [|·•])")


class Naming:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        forms = "|".join(map(re.escape, sorted(wording.words("legal_forms"), key=len, reverse=True)))
        self._form = re.compile(rf",? (?:{forms})(?!\w)(?:(?<=[a-z]{{2}}[cdp])\.|(?<=Inc)\.|(?<=\.\w)\.)?")
        self._places = re.compile(rf"\b(?:{'|'.join(map(re.escape, wording.words('places')))})\b")
        after = {key: rf"(?<!\w)(?i:{wording.source(key)}) " for key in ("company_before", "title_before", "location_before", "at", "in")}
        self._company_cue = re.compile(rf"{after['company_before']}({_NAME})|(?:^|(?<=[.!] ))({_NAME}) (?:{wording.source('company_after')})\b")
        self._title_cue = re.compile(rf"{after['title_before']}((?:[\w+#./-]+ ){{0,4}}?(?i:{wording.source('roles')}))(?!\w)")
        self._location_cue = re.compile(rf"{after['location_before']}({_TOWN}(?:, [A-Z]{{2}}\b)?)")
        self._at, self._in = (re.compile(rf" {after[key]}(.+)") for key in ("at", "in"))

    def title(self, sheet: Sheet) -> tuple[Value | None, Segment | None]:
        """And the segment that shows it, if one does."""
        headline = label_key(" | ".join(_headlines(sheet)))
        candidates = [one for one in sheet.segments[:400] if 2 < len(one.text) <= MAX_VALUE]
        known = next(chain(sheet.stated("title"), sheet.labelled("title"), sheet.stated("name")), None)
        is_plain = known and known.start is not None and not self._is_role(known.text) and label_key(known.text) not in headline
        if known and not is_plain:
            return known, next((one for one in candidates if label_key(known.text) in label_key(one.text)), None)
        scores = [self._title_score(one, headline, number) for number, one in enumerate(candidates)]
        if scores and max(scores) >= MIN_TITLE:
            best = candidates[scores.index(max(scores))]
            text = self._without_employer(best.text)
            return Value(text, "the line that looks most like a title", best.start + best.text.find(text)), best
        parts = (part for line in _headlines(sheet) for part in _PARTS.split(line) if self._is_role(part) and len(part) < 80)
        titled = (Value(self._without_employer(part), "the page's title") for part in parts)
        sought = (Value(found[1], "sought in a sentence", start) for found, start in _search(self._title_cue, sheet.segments))
        return known or next(chain(titled, sought), None), None

    def _is_role(self, text: str) -> bool:
        return bool(GENDERS.search(text) or self._wording.any("roles").search(text))

    def _title_score(self, segment: Segment, headline: str, number: int) -> float:
        text, rank = segment.text, segment.rank or BOLD + 1
        is_in_headline = len(text) > 5 and label_key(GENDERS.sub("", text)) in headline
        if not (is_in_headline or rank <= BOLD or number < 3 or GENDERS.search(text)) or segment.is_lead:
            return 0
        is_sentence = len(text.split()) > 14 or text.endswith((".", "!", "?", ":", ",")) or self._wording.any("hiring").match(text)
        is_block = segment.signal.startswith(f"under “{text[:40]}") and segment.block != "description"
        signs = (
            (2.0, self._is_role(text)), (1.0, GENDERS.search(text)), (2.0, is_in_headline), (1.2, rank == 1),
            (0.7, 1 < rank <= BOLD), (1.0, number == 0), (0.3, " " in text), (-2.5, is_sentence), (-3.0, is_block),
            (-1.0, segment.is_item), (-2.0, self._form.search(text) and not self._is_role(text)),
        )  # fmt: skip
        return sum(weight for weight, holds in signs if holds) - 2 * segment.template - min(number, 100) / 200

    def _without_employer(self, title: str) -> str:
        found = self._at.search(title)
        is_employer = found and found[1][0].isupper() and self._is_role(title[: found.start()]) and " with " not in found[0][:6]
        return title[: found.start()] if found and is_employer else title

    def company(self, sheet: Sheet, title: Value | None, shown: Segment | None) -> Value | None:
        if known := next(chain(sheet.stated("hiringOrganization"), sheet.labelled("company"), _by_class(sheet, "company", "employer")), None):
            return known
        votes: dict[str, list[tuple[float, Value]]] = defaultdict(list)
        for weight, value in self._companies(sheet, title, shown):
            key = label_key(self._form.sub("", value.text))
            is_other = self._wording.any("no_company").match(key) or self._places.fullmatch(value.text) or GENDERS.search(key)
            if key and len(key) < 70 and not is_other and not (title and key in label_key(title.text) and weight < 3):
                votes[key.partition(" ")[0]].append((weight, value))
        totals = {key: sum({value.signal: weight for weight, value in found}.values()) for key, found in votes.items()}
        if not totals or max(totals.values()) < 1.5:
            return None
        named = votes[max(totals, key=totals.__getitem__)]
        return max(named, key=lambda vote: (bool(self._form.search(vote[1].text)), vote[0]))[1]

    def _companies(self, sheet: Sheet, title: Value | None, shown: Segment | None) -> Iterator[tuple[float, Value]]:
        body = "\n".join(segment.text for segment in sheet.segments)
        for line in _headlines(sheet):
            for number, part in enumerate(_PARTS.split(line)):
                if title and title.text in part and (found := self._at.search(part, part.find(title.text) + len(title.text))):
                    yield 3, Value(self._in.sub("", found[1]), "after the title")
                elif not self._is_role(part) and part in body:
                    yield 1.4 - number / 10, Value(part, "in the page's title")
        for value in _byline(sheet, shown):
            has_form = self._form.search(value.text)
            if has_form or (re.fullmatch(_NAME, value.text) and not self._is_location(value.text) and not self._is_fact(value.text)):
                yield 3 if has_form else 1.2, value
                break
        for segment in sheet.all_segments:
            for form in self._form.finditer(segment.text) if segment.block != "other_jobs" else ():
                if name := self._name_before(segment.text[max(form.start() - 80, 0) : form.start()]):
                    start = segment.start + form.start() - len(name)
                    yield 1.5 if segment.block == "furniture" else 2, Value(name + form[0], "a legal form", start)
        for found, start in _search(self._company_cue, sheet.segments):
            name = (found[1] or found[2]).rstrip(".")
            is_heading = found.start() == 0 and found.end() == len(found.string)
            if not (self._is_role(name) or self._wording.headings.pattern.search(name)):
                yield 1.6 if is_heading or found[2] else 0.9, Value(name, f"“{found[0].replace(name, '…')}”", start)
        for edge in (*sheet.all_segments[:1], *sheet.all_segments[-1:]):  # where a logo stands
            if re.fullmatch(_NAME, edge.text) and not self._is_fact(edge.text) and f" {edge.text} " in body:
                yield 1.5, Value(edge.text, "at the edge of the page, and in its text", edge.start)
        if site := sheet.document.tree.css_first('meta[property="og:site_name"]'):
            yield 1.0, Value(tidy(site.attributes.get("content") or ""), "the site's name")

    def _name_before(self, text: str) -> str:
        """The words before a legal form. A name in small letters is believed only where it fills its line."""
        part = re.split(r"[,:|·•©(]\s*|\b(?:19|20)\d\d |[.!?] ", text)[-1].strip()
        words = part.split()
        small = [number for number, word in enumerate(words) if word.isalpha() and word.islower() and word not in ("of", "für")]
        if small and (len(words) > 3 or self._wording.any("no_company").search(part)):
            words = words[min(small[-1] + 1, len(words) - 1) :]
        while words and self._wording.any("no_company").fullmatch(words[0]):
            del words[0]
        return " ".join(words[-5:])

    def _is_fact(self, text: str) -> bool:
        wording = self._wording
        return self._is_role(text) or any(one.pattern.search(text) for one in (wording.employment, wording.answers, wording.headings, wording.labels))

    def _is_location(self, text: str) -> bool:
        is_known = self._places.search(text) or _WITH_STATE.match(text)
        return bool(is_known) and len(text.split()) <= 7 and not (self._form.search(text) or self._is_role(text))

    def location(self, sheet: Sheet, title: Value | None, shown: Segment | None, company: Value | None) -> Value | None:
        return next(self._locations(sheet, title, shown, company), None)

    def _locations(self, sheet: Sheet, title: Value | None, shown: Segment | None, company: Value | None) -> Iterator[Value]:
        for place in sheet.posting.children("jobLocation") if sheet.posting else ():
            for address in place.children("address") or [place]:
                parts = dict.fromkeys(filter(None, map(address.text, ("addressLocality", "addressRegion", "addressCountry"))))
                if text := ", ".join(parts) or place.text("address") or place.text("name"):
                    yield Value(text, "JobPosting.jobLocation")
        yield from chain(sheet.stated("jobLocation"), sheet.labelled("location"), _by_class(sheet, "location"))
        byline = list(_byline(sheet, shown))
        yield from (value for value in byline if self._is_location(value.text))
        for before, value in zip(byline, byline[1:], strict=False):
            is_beside = company and before.text == company.text and before.signal == value.signal
            if is_beside and re.match(_TOWN, value.text) and not self._is_fact(value.text):
                yield value
        for line in [title.text if title else "", *_headlines(sheet)]:
            for part in _PARTS.split(line):
                found = self._in.search(part)
                if self._is_location(text := GENDERS.sub("", found[1] if found else part).strip()):
                    yield Value(text, "in the title")
        for found, start in _search(self._location_cue, sheet.segments):
            known = None if "," in found[1] else self._places.match(found[1])  # a German noun may follow it
            yield Value(known[0] if known else found[1], "said in a sentence", start)
        own = [segment for segment in sheet.all_segments if segment.block != "other_jobs"]
        yield from (Value(found[1], "the postal address", start) for found, start in _search(_POSTAL, own))
        for found, start in _search(re.compile(rf"\bin ({self._places.pattern})"), sheet.segments):
            before = found.string[: found.start()].rpartition(". ")[2]
            if self._wording.any("hiring").search(before) or self._wording.labels["location"].search(before):
                yield Value(found[1], "a place in the text", start)


def _headlines(sheet: Sheet) -> list[str]:
    tree = sheet.document.tree
    title, shared = tree.css_first("head > title"), tree.css_first('meta[property="og:title"]')
    return [tidy(text)[:300] for text in (title and title.text(), shared and shared.attributes.get("content")) if text]


def _search(pattern: re.Pattern[str], segments: list[Segment]) -> Iterator[tuple[re.Match[str], int]]:
    """Each match, and where its group starts on the page."""
    for segment in segments:
        yield from ((found, segment.start + found.start(found.lastindex or 0)) for found in pattern.finditer(segment.text))


def _byline(sheet: Sheet, title: Segment | None) -> Iterator[Value]:
    """The short parts of the lines below the title, and of the one above it."""
    number = sheet.segments.index(title) if title else -BYLINE - 1
    for step in (*range(1, BYLINE + 1), -1):
        for segment in sheet.segments[number + step : number + step + 1] if number + step >= 0 else ():
            if segment.block in ("description", "top") or not segment.has_heading:
                parts = [part.strip() for part in _PARTS.split(segment.text)] if len(segment.text) < MAX_VALUE else []
                for part in (part for part in parts if part and len(part.split()) <= 8 and part[-1] not in "!?:"):
                    yield Value(part, f"line {step:+} from the title", segment.start + segment.text.find(part))


def _by_class(sheet: Sheet, *names: str) -> Iterator[Value]:
    """A short element near the top whose class says what it holds."""
    pattern = re.compile(rf"(?:^|[\s_-]|job)(?:{'|'.join(names)})(?:[_-]?name)?(?:$|\s)", re.IGNORECASE)
    for segment in sheet.segments[:60]:
        for span in segment.line.spans if len(segment.line.text) < MAX_VALUE else ():
            text = sheet.text[span.start : span.end].strip(" ,|·-")
            is_label = text.endswith(":") or sheet.wording.labels.of(text)
            if text and not is_label and pattern.search(span.element.attributes.get("class") or ""):
                yield Value(text, "the class of its element", sheet.text.find(text, span.start))
