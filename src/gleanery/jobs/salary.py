"""What a job pays."""

import re
from collections.abc import Iterator
from itertools import chain

from gleanery.jobs.answer import Salary
from gleanery.jobs.sheet import Sheet, Value
from gleanery.jobs.wording import Wording

NEAR = 30  # characters beside an amount that tell its period and its purpose
LEAST = {"hour": 5, "day": 40, "week": 100, "month": 300, "year": 5000, None: 5}
_SIGNS = {
    "€": "EUR",
    "EURO": "EUR",
    "$": "USD",
    "US$": "USD",
    "CA$": "CAD",
    "C$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "£": "GBP",
    "₹": "INR",
}
_CURRENCY = (
    r"(?:\b(?:US|CA|C|AU|A))?\$|[€£₹]|(?<![A-Za-z])(?:EUR|Euro|USD|GBP|CHF|CAD|AUD|INR|PLN|SEK|DKK|NOK)(?![A-Za-z])"
)
_WHOLE = r"(?<![\d.,])(?P<whole>\d{1,3}(?:[.,' ]\d{3})+|\d{1,7})"
_NUMBER = rf"{_WHOLE}(?:[.,](?P<cents>\d\d?|--?)(?!\d))?(?P<k> ?[kK]\b| ?T(?=€|EUR))?"
_AMOUNT = re.compile(rf"(?:(?P<before>{_CURRENCY}) ?)?{_NUMBER}(?: ?(?P<after>{_CURRENCY}))?")
_RANGE = re.compile(r"(?: ?/ ?\w{1,5})? ?(?:[-–—]|to|bis|and|und) ?")
_HAS_CURRENCY = re.compile(_CURRENCY)


def salaries(sheet: Sheet) -> Iterator[tuple[Salary, Value]]:
    """The surest first."""
    for pay in sheet.posting.children("baseSalary") if sheet.posting else ():
        for amount in pay.children("value") or [pay]:
            texts = [amount.text(key) or amount.text("value") for key in ("minValue", "maxValue")]
            low, high = (_value(found) if (found := _AMOUNT.search(text)) else None for text in texts)
            period = (amount.text("unitText") or pay.text("unitText")).lower() or None
            if low or high:
                yield (
                    Salary(low, high, pay.text("currency") or None, period),
                    Value(texts[0] or texts[1], "JobPosting.baseSalary"),
                )
    for value in chain(sheet.stated("baseSalary"), sheet.labelled("salary")):
        yield from _in_text(value, sheet.wording, is_labelled=True)
    for segment in (segment for segment in sheet.segments if _HAS_CURRENCY.search(segment.text)):
        yield from _in_text(Value(segment.text, "an amount of money", segment.start), sheet.wording, is_labelled=False)


def _in_text(value: Value, wording: Wording, *, is_labelled: bool) -> Iterator[tuple[Salary, Value]]:
    text, end = value.text, 0
    for first in (found for found in _AMOUNT.finditer(text) if found.start() >= end):
        last = ((dash := _RANGE.match(text, first.end())) and _AMOUNT.match(text, dash.end())) or first
        before, after = text[max(first.start() - NEAR, 0) : first.start()], text[(end := last.end()) : end + NEAR]
        low, high = _value(first) * (1000 if last["k"] and not first["k"] and _value(first) < 1000 else 1), _value(last)
        period = next((name for near in (after, before) for name, _ in wording.periods.find(near)), None)
        sign = last["after"] or first["after"] or first["before"] or last["before"]
        is_alone = len(text) < end - first.start() + NEAR and (period or last is not first)
        is_pay = (
            is_alone
            or ((period or last["k"]) and last is not first)
            or (period == "hour")
            or wording.any("pay").search(text[:end][-200:] + after)
        )
        is_other = wording.any("no_pay").match(after.lstrip()) or wording.any("extras").search(
            re.split(r"[,;+]| (?:plus|and|und|with) ", after)[0]
        )
        is_other = is_other or wording.any("extras").search(re.split("[,;.]", before)[-1])
        if LEAST[period] <= low <= high and not is_other and ((sign and is_pay) or (is_labelled and low > 9)):
            is_top = last is first and wording.any("up_to").search(before[-9:])
            salary = Salary(
                None if is_top else low,
                high if is_top or last is not first else None,
                sign and _SIGNS.get(sign.upper(), sign),
                period,
            )
            yield (
                salary,
                Value(
                    text[first.start() : end],
                    value.signal,
                    None if value.start is None else value.start + first.start(),
                ),
            )


def _value(amount: re.Match[str]) -> float:
    number = f"{re.sub('[^0-9]', '', amount['whole']) or 0}.{re.sub('[^0-9]', '', amount['cents'] or '') or 0}"
    return float(number) * (1000 if amount["k"] else 1)
