"""The terms of a job: pay, hours, remote work, the date of posting, and whom to ask."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import chain

from gleanery.jobs.answer import Contact, Offer, Salary
from gleanery.jobs.sheet import Sheet, Value
from gleanery.jobs.wording import Classes, Wording

_CURRENCIES = {"€": "EUR", "EURO": "EUR", "$": "USD", "£": "GBP"}
_CURRENCY = r"[€$£]|\b(?:EUR|Euro|USD|GBP|CHF|CAD|AUD)\b"
_AMOUNT = r"(?<![\d.,])(\d{1,3}(?:[.,' ]\d{3})+|\d{1,7})(?:[.,](\d\d?|--?)(?!\d))? ?([kK]\b)?"
_PAY = re.compile(
    rf"({_CURRENCY})? ?{_AMOUNT}(?: ?({_CURRENCY}))?(?: ?(?:[-–—]|to|bis|and|und) ?(?:{_CURRENCY})? ?{_AMOUNT}(?: ?({_CURRENCY}))?)?"
)
_HAS_CURRENCY = re.compile(_CURRENCY)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_PHONE = re.compile(r"\+?\(?\d[\d ()/.-]{6,20}\d")
_PERSON = r"(?:(?:Mr|Mrs|Ms|Dr|Herrn?|Frau)\.? )?[A-ZÄÖÜ][a-zäöüßé]+(?:[ -][A-ZÄÖÜ][a-zäöüßé]+){1,2}"


def read_terms(sheet: Sheet, offer: Offer) -> None:
    def note(name: str, value: Value) -> None:
        offer.evidence.append(sheet.place(name, value))

    wording = sheet.wording
    for value in chain(sheet.stated("datePosted"), sheet.labelled("date")):
        if any(map(str.isdigit, value.text)):
            offer.date = _iso_date(value.text, wording) or value.text
            note("date", value)
            break
    for offer.salary, value in _salaries(sheet):  # noqa: B020
        note("salary", value)
        break
    for offer.remote, value in _remote(sheet):  # noqa: B020
        note("remote", value)
        break
    stated = [*sheet.stated("employmentType"), *sheet.labelled("employment_type")]
    kinds = {name: value for value in stated for name, _ in wording.employment.find(value.text)}
    kinds |= {"contractor": value for value in stated if value.text.lower() == "contract"}
    for name, value in (kinds or dict(_phrases(sheet, wording.employment, ("title", "description", "offer", "top")))).items():
        offer.employment_type.append(name)
        note("employment_type", value)
    found = {name: value for name, value in reversed(list(_contact(sheet)))}
    offer.contact = Contact(**{name: value.text for name, value in found.items()}) if found else None
    for value in found.values():
        note("contact", value)


def _phrases(sheet: Sheet, classes: Classes, blocks: tuple[str, ...] | None = None) -> Iterator[tuple[str, Value]]:
    for segment in (one for one in sheet.segments if blocks is None or one.block in blocks):
        for name, found in classes.find(segment.text):
            yield name, Value(found[0], f"a phrase in {segment.block}", segment.start + found.start())


def _remote(sheet: Sheet) -> Iterator[tuple[str, Value]]:
    wording = sheet.wording
    for value in chain(sheet.stated("jobLocationType"), sheet.labelled("remote")):
        yield from ((name, value) for name, _ in chain(wording.remote.find(value.text), wording.answers.find(value.text)))
    brief = [Value(one.text, "a line of its own", one.start) for one in sheet.segments[:60] if len(one.text) < 100]
    for value in chain(sheet.labelled("location"), brief):
        for part in re.split(r"\s*[|·•,()/]\s*| [-–] ", value.text):
            if len(part) > 5:  # a lone "yes" says nothing
                yield from ((name, value) for name in wording.answers.of(part))
    # "On-site" in running text is as often a gym or a visit to a customer.
    found = [entry for entry in _phrases(sheet, wording.remote) if entry[0] != "no" or " " in entry[1].text]
    yield from sorted(found, key=lambda entry: ("no", "full", "hybrid").index(entry[0]))


def _salaries(sheet: Sheet) -> Iterator[tuple[Salary, Value]]:
    for pay in sheet.posting.children("baseSalary") if sheet.posting else ():
        for amount in pay.children("value") or [pay]:
            low, high, one = (_plain_number(amount.text(key)) for key in ("minValue", "maxValue", "value"))
            period = (amount.text("unitText") or pay.text("unitText")).lower() or None
            if low or high or one:
                salary = Salary(low or one, high or one, pay.text("currency") or None, period)
                yield salary, Value(amount.text("minValue") or amount.text("value") or amount.text("maxValue"), "JobPosting.baseSalary")
    labelled = [*sheet.stated("baseSalary"), *sheet.labelled("salary")]
    lines = [Value(one.text, "an amount of money", one.start) for one in sheet.segments if _HAS_CURRENCY.search(one.text)]
    for value in labelled + lines:
        is_about_pay = value in labelled or sheet.wording.labels["salary"].search(value.text)
        for found in _PAY.finditer(value.text):
            around = value.text[max(found.start() - 40, 0) : found.end() + 30]
            period = next((name for name, _ in chain(sheet.wording.periods.find(value.text[found.end() :][:30]), sheet.wording.periods.find(around))), None)
            currency = found[1] or found[5] or found[9]
            low, high = _amount(found[2], found[3], found[4] or (found[8] if len(found[2]) < 4 else "")), _amount(found[6], found[7], found[8])
            is_alone = len(value.text) < len(found[0]) + 25 and (period or high)
            if not low or low < 5 or sheet.wording.any("no_pay").match(value.text[found.end() :].lstrip()) or (high or low) < low:
                continue
            if (currency and (is_about_pay or is_alone or (period and high))) or (value in labelled and low > 9):
                is_top = not high and sheet.wording.any("up_to").search(value.text[: found.start()][-9:])
                code = currency and _CURRENCIES.get(currency.upper(), currency)
                start = None if value.start is None else value.start + found.start() + found[0].startswith(" ")
                yield Salary(None if is_top else low, low if is_top else high, code, period), Value(found[0].strip(), value.signal, start)


def _amount(whole: str | None, cents: str | None, thousands: str | None) -> float | None:
    if not whole:
        return None
    return float(f"{re.sub(r'[^0-9]', '', whole) or 0}.{(cents or '').strip('-') or 0}") * (1000 if thousands else 1)


def _plain_number(text: str) -> float | None:
    found = re.search(_AMOUNT, text)
    return _amount(*found.groups()) if found else None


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
    for name, key in (("name", "name"), ("email", "email"), ("phone", "telephone")):
        yield from ((name, value) for value in sheet.stated("applicationContact", key))
    yield from (("name", value) for value in sheet.labelled("contact") if re.fullmatch(_PERSON, value.text))
    yield from (("phone", value) for value in sheet.labelled("phone") if _PHONE.fullmatch(value.text))
    person = re.compile(rf"(?i:{wording.labels['contact'].pattern}|{wording.source('contact_before')}):?(?: ist| is)? ({_PERSON})")
    for segment in sorted(sheet.segments, key=lambda segment: segment.block != "contact"):
        text = segment.text
        if "@" in text and (found := _EMAIL.search(text)):
            yield "email", Value(found[0], f"an address in {segment.block}", segment.start + found.start())
        if segment.block == "contact" or "@" in text or (segment.block != "company" and wording.labels["contact"].search(text)):
            if found := person.search(text):
                yield "name", Value(found[1], "after a word for contact", segment.start + found.start(1))
            if (found := _PHONE.search(text)) and sum(map(str.isdigit, found[0])) > 8:
                yield "phone", Value(found[0], f"a number in {segment.block}", segment.start + found.start())
    for link in sheet.document.links:
        if link.url.lower().startswith("mailto:") and (found := _EMAIL.match(link.url[7:])):
            yield "email", Value(found[0], "a mailto link")
