"""Finding telephone numbers in text, and telling them from dates, prices and codes."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import phonenumbers
from phonenumbers import PhoneNumberType

MIN_DIGITS, MAX_DIGITS = 6, 15
MAX_GROUPS = 7
DIGIT_RUN = re.compile(
    r"(?=[\d(+])(?<![A-Za-z0-9_$€£#@=])(?<!\d[.,:/-])(?:\(?\+ ?|\()?\d[\d ()./‐-―-]{4,80}\d(?![A-Za-wyz0-9@%€])"
)
_GROUP = re.compile(r"[^ /]+")
_BETWEEN = re.compile(r"(?<=[\d -]{7}\d)(?: ?/ ?| [-–] )")
_NOT_DIGIT = re.compile(r"\D")
_OTHER_NUMBER = re.compile(
    r"\d\d?[./-] ?\d\d?[./-] ?(?:19|20)?\d\d(?![\d./-])(?! \d\d\b)|(?:19|20)\d\d[./-]\d\d?[./-]\d\d?\b"  # dates
    r"|(?:1[89]|20)\d\d ?[-–/] ?(?:19|20)?\d\d$|\d\d?\.\d\d ?[-–] ?\d\d?\.\d\d"  # years, hours
    r"|\d{5}-\d{4}$|\d{3,5}-00\d{3}$|[1-9]\d{0,2}(?:\.\d{1,3}){3}(?:/\d+)?$"  # ZIP code, IP address
    r"|\d+\.\d+$|\d{1,3}(?:\.\d{3}){2}$|[1-9]\d{0,2}000-\d{4,6}$"  # amounts, ranges
)
# These forms are numbers even if no numbering plan has them any more.
_TYPICAL = re.compile(
    r"\(?\+.{8,}|(?:1[ .-])?(?:\(\d{3}\) ?-?|\d{3}[ ./–-])\d{3}[ .–-]\d{4}"
    r"|\(0\d{1,4}\)[\d -]{6,11}|\(\d{2,4}\) ?\d{3,5}[ -]\d{4}|0[1-9]\d{0,3}[ /-]+\d[\d -]{5,10}"
)
_NORTH_AMERICAN = re.compile(r"(?:\+?1[ .-]?)?\(?([2-9]\d\d)\)?[ .-]?(\d{3})[ .-]?(\d{4})", re.ASCII)
_LOCAL = re.compile(r"[2-9]\d\d-\d{4}")


class Number(NamedTuple):
    e164: str
    is_mobile: bool


@lru_cache(maxsize=1 << 12)
def digits(text: str) -> str:
    return _NOT_DIGIT.sub("", text)


@lru_cache(maxsize=1 << 14)
def parse(printed: str, region: str | None) -> Number | None:
    """None unless the number is valid."""
    # The usual North American form needs none of the library's slow guesses, and no such number tells a mobile.
    if region in ("US", "CA") and (found := _NORTH_AMERICAN.fullmatch(printed)):
        national = "".join(found.groups())
        if _fixed_lines(region).fullmatch(national):
            return Number(f"+1{national}", is_mobile=False)
    try:
        number = phonenumbers.parse(printed.lstrip("("), region)
    except phonenumbers.NumberParseException:
        return None
    if (kind := phonenumbers.number_type(number)) == PhoneNumberType.UNKNOWN:
        return None
    return Number(
        phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164), kind == PhoneNumberType.MOBILE
    )


@cache
def _fixed_lines(region: str) -> re.Pattern[str]:
    plan = phonenumbers.PhoneMetadata.metadata_for_region(region)
    assert plan and plan.fixed_line and plan.fixed_line.national_number_pattern
    return re.compile(plan.fixed_line.national_number_pattern)


def is_complete(printed: str, region: str | None) -> bool:
    """Valid, and written as one would dial it. Some plans allow nearly any digits after the leading 0."""
    dialled = digits(printed)
    lacks_zero = region and phonenumbers.ndd_prefix_for_region(region, True) == "0" and printed[0] not in "0+("
    return len(dialled) >= (10 if lacks_zero else 7) and printed.count("/") < 2 and parse(printed, region) is not None


def may_be_number(printed: str) -> bool:
    return (
        MIN_DIGITS <= len(digits(printed)) <= MAX_DIGITS
        and printed.count("(") == printed.count(")")
        and not _OTHER_NUMBER.match(printed)
    )


def numbers_in(run: str, region: str | None, is_announced: bool, is_alone: bool) -> Iterator[tuple[int, int]]:
    """Where the numbers are in a match of `DIGIT_RUN`, which may hold several, or a postcode too."""
    position = 0
    for part in separated(run):
        position = run.index(part, position)
        for start, end in _numbers(part, region, is_announced, is_alone):
            yield position + start, position + end
        position += len(part)


def separated(run: str) -> Iterator[str]:
    """Cut at slashes and dashes between whole numbers, and without brackets that enclose more than a code."""
    parts = _BETWEEN.split(run)
    for part in parts if len(parts) > 1 and min(len(digits(part)) for part in parts) > MIN_DIGITS else [run]:
        is_open = part.count("(") > part.count(")")
        yield part if not is_open else part[1:] if part[0] == "(" else part[: part.rindex("(")].rstrip()


def _numbers(run: str, region: str | None, is_announced: bool, is_alone: bool) -> list[tuple[int, int]]:
    count, is_likely = len(digits(run)), False
    if may_be_number(run):
        is_grouped = not run.isdecimal() or run[0] == "0"
        if (is_grouped or is_alone) and is_complete(run, region):
            return [(0, len(run))]
        is_likely = is_announced or bool(
            (count >= 9 and _TYPICAL.fullmatch(run)) or (is_alone and _LOCAL.fullmatch(run))
        )
    is_divisible = (count > 11 or " – " in run or " - " in run) and not (is_likely and "+" in run[:2])
    return list(_valid_stretches(run, region) if is_divisible else ()) or [(0, len(run))] * is_likely


def _valid_stretches(run: str, region: str | None) -> Iterator[tuple[int, int]]:
    groups = [group.span() for group in _GROUP.finditer(run) if digits(group[0]) or group[0] == "+"]
    first = 0
    while first < len(groups):
        start = groups[first][0]
        for last in reversed(range(first, min(first + MAX_GROUPS, len(groups)))):
            stretch = run[start : groups[last][1]]
            if may_be_number(stretch) and len(digits(stretch)) >= 8 and is_complete(stretch, region):
                yield start, groups[last][1]
                first = last
                break
        first += 1


def is_same(a: str, b: str) -> bool:
    """Whether one is the other with a country or area code in front."""
    shorter, longer = sorted((digits(a).lstrip("0"), digits(b).lstrip("0")), key=len)
    return longer.endswith(shorter)
