"""The terms of a job: pay, hours, remote work, the date of posting, and whom to ask."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import chain

from gleanery.jobs.answer import Contact, Offer
from gleanery.jobs.degrees import find_degrees, lowest
from gleanery.jobs.salary import salaries
from gleanery.jobs.sheet import Sheet, Value
from gleanery.jobs.wording import Classes, Wording

SHORT = "a phrase about the job"
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_PHONE = re.compile(r"\+?\(?\d[\d ()/.-]{6,20}\d")
_PERSON = r"[A-ZÄÖÜ][a-zäöüßé]+(?:[ -][A-ZÄÖÜ][a-zäöüßé]+){1,2}"


def read_terms(sheet: Sheet, offer: Offer) -> None:
    def note(name: str, value: Value) -> None:
        offer.evidence.append(sheet.place(name, value))

    wording = sheet.wording
    for value in chain(sheet.stated("datePosted"), sheet.labelled("date")):
        if re.search(r"\d{4}|\d[./-]\d", value.text):  # "3 days ago" is no date
            offer.date = _iso_date(value.text, wording) or value.text
            note("date", value)
            break
    for offer.salary, value in salaries(sheet):
        note("salary", value)
        break
    for offer.remote, value in _remote(sheet):
        note("remote", value)
        break
    for value in chain(
        sheet.stated("educationRequirements", "credentialCategory"), sheet.stated("educationRequirements")
    ):
        if not offer.degree and (degree := lowest([one.name for one in find_degrees(value.text, wording)])):
            offer.degree = degree
            note("degree", value)
    for value in sheet.stated("experienceRequirements", "monthsOfExperience"):
        if offer.years is None and re.fullmatch(r"[0-9]{1,3}", value.text):
            offer.years = round(int(value.text) / 12, 2)
            note("years", value)
    stated = [*sheet.stated("employmentType"), *sheet.labelled("employment_type")]
    kinds = {name: value for value in stated for name, _ in wording.employment.find(value.text)}
    kinds.update(("contractor", value) for value in stated if value.text.lower() == "contract")
    # In a sentence, an intern may be someone to look after.
    said = {
        name: value
        for name, value in _phrases(sheet, wording.employment)
        if name == "full_time" or value.signal == SHORT
    }
    for name, value in (kinds or said).items():
        offer.employment_type.append(name)
        note("employment_type", value)
    found = dict(reversed(list(_contact(sheet))))
    offer.contact = Contact(**{name: value.text for name, value in found.items()}) if found else None
    for value in found.values():
        note("contact", value)


def _phrases(sheet: Sheet, classes: Classes) -> Iterator[tuple[str, Value]]:
    for segment in sheet.segments:
        is_task = segment.block in ("responsibilities", "company", "offer") or segment.is_item
        is_short = segment.block == "title" or (
            not is_task and (len(segment.text) < 100 or sheet.wording.any("hiring").search(segment.text[:80]))
        )
        for name, found in classes.find(segment.text):
            yield (
                name,
                Value(found[0], SHORT if is_short else f"a phrase in {segment.block}", segment.start + found.start()),
            )


def _remote(sheet: Sheet) -> Iterator[tuple[str, Value]]:
    wording = sheet.wording
    for value in chain(sheet.stated("jobLocationType"), sheet.labelled("remote")):
        yield from (
            (name, value) for name, _ in chain(wording.remote.find(value.text), wording.answers.find(value.text))
        )
    brief = [Value(one.text, "a line of its own", one.start) for one in sheet.segments[:60] if len(one.text) < 100]
    for value in chain(sheet.labelled("location"), brief):
        for part in re.split(r"\s*[|·•,()/]\s*| [-–] ", value.text):
            if len(part) > 5:  # a lone "yes" says nothing
                yield from ((name, value) for name in wording.answers.of(part))
    for segment in sheet.segments:
        for word in wording.any("remote_word").finditer(segment.text):
            before = re.split("[.,;:]", segment.text[max(word.start() - 25, 0) : word.start()])[-1]
            after = re.split("[.,;:]", segment.text[word.end() : word.end() + 15])[0]
            if wording.any("no_remote").search(f"{before} {after}"):
                yield "no", Value(word[0], "denied in a sentence", segment.start + word.start())
    # "On-site" in running text is as often a gym or a visit to a customer.
    found = [entry for entry in _phrases(sheet, wording.remote) if entry[0] != "no" or " " in entry[1].text]
    yield from sorted(found, key=lambda entry: ("no", "full", "hybrid").index(entry[0]))


def _iso_date(text: str, wording: Wording) -> str | None:
    """None where day and month could be either way round."""
    parts: tuple[int, ...] = ()
    if found := re.search(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", text):
        parts = tuple(map(int, found.groups()))
    elif found := re.search(r"(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d{4})", text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        is_day_first = found[2] == "." or first > 12 or first == second
        parts = (year, second, first) if is_day_first else (year, first, second) if second > 12 else ()
    elif (year_found := re.search(r"\b\d{4}\b", text)) and (day := re.search(r"\b\d\d?(?!\d)", text)):
        months = [number for number, names in enumerate(wording.months, 1) if names.search(text)]
        parts = (int(year_found[0]), months[0], int(day[0])) if months else ()
    with suppress(ValueError, TypeError):
        return date(*parts).isoformat()
    return None


def _contact(sheet: Sheet) -> Iterator[tuple[str, Value]]:
    """The best of each kind first."""
    wording = sheet.wording
    titles = rf"(?:(?:{'|'.join(map(re.escape, wording.words('honorifics')))})\.? ){{1,3}}"
    for name, key in (("name", "name"), ("email", "email"), ("phone", "telephone")):
        yield from ((name, value) for value in sheet.stated("applicationContact", key))
    yield from (
        ("name", value) for value in sheet.labelled("contact") if re.fullmatch(f"(?:{titles})?{_PERSON}", value.text)
    )
    yield from (("phone", value) for value in sheet.labelled("phone") if _PHONE.fullmatch(value.text))
    cue = rf"(?i:{wording.labels['contact'].pattern}|{wording.source('contact_before')}):?(?: ist| is)? "
    person = re.compile(rf"(?:{cue}|(?={titles}))((?:{titles})?{_PERSON})")
    for segment in sorted(sheet.segments, key=lambda segment: segment.block != "contact"):
        text = segment.text
        if "@" in text and (found := _EMAIL.search(text)):
            yield "email", Value(found[0], f"an address in {segment.block}", segment.start + found.start())
        if (
            segment.block == "contact"
            or "@" in text
            or re.search(titles, text)
            or (segment.block != "company" and wording.labels["contact"].search(text))
        ):
            if found := person.search(text):
                yield "name", Value(found[1], "after a word for contact", segment.start + found.start(1))
            if (found := _PHONE.search(text)) and sum(map(str.isdigit, found[0])) > 8:
                yield "phone", Value(found[0], f"a number in {segment.block}", segment.start + found.start())
    for link in sheet.document.links:
        if link.url.lower().startswith("mailto:") and (found := _EMAIL.match(link.url[7:])):
            yield "email", Value(found[0], "a mailto link")
