"""Recognising postal addresses by their streets and postcodes, and taking them apart."""

import re
from functools import lru_cache

from gleanery.profiles.answer import AddressParts
from gleanery.profiles.wording import Wording, key, tokens

MAX_ADDRESS = 250  # characters
_DIGIT = re.compile(r"\d")
_THREE_DIGITS, _FOUR_DIGITS = re.compile(r"\d\d\d"), re.compile(r"\d\d\d\d")
_WORD = r"[^\W\d_][\w'’.-]*+"
_TOWN = r"[^\W\d_a-zß-ÿа-я][^\d,;:|()]{1,40}"
_NUMBER = r"\d{1,5}[a-z]?(?:[-/–]\d{1,5}[a-z]?){0,2}"
# Forms that are postcodes wherever they stand: British, Canadian, Irish, Brazilian and Japanese.
_PLAIN_POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z]\d\d [A-Z][A-Z\d]\d[A-Z\d]"
    r"|\d{5}-\d{3})\b(?!-)|〒 ?\d{3}-\d{4}"
)
_BEFORE_TOWN = r"(?:[A-Z]{1,2}[- ])?(?:\d{4} ?[A-Z]{2}(?= )|\d{4}-\d{3}|\d\d-\d{3}|\d{3} \d\d|\d{4,6})"
_NUMBERED = re.compile(rf"(?:\w+\.? )?#?{_NUMBER},? {_TOWN}|(?:\w+\. )?{_TOWN}(?:\d\d?\. {_TOWN})? {_NUMBER}")
_CODE_FIRST = re.compile(rf"(?:[A-Z]\.?[A-Z]\.? )?{_BEFORE_TOWN},? {_TOWN}(?: \d\d?)?$")
_STATE_CODE = re.compile(
    r"(?:, ?| |^)(?P<state>(?:(?:New|North|South|West|Rhode) )?[A-Z][A-Za-z]{1,13})\.?,? "
    r"(?P<code>\d{5}(?:-\d{4})?|\d{4})(?![\w-]| \d\d\b)"
)
_CODE_TOWN = re.compile(
    r"(?:^|(?<=[,|·•–-] )|(?<=[^\W\d] )(?!\d{4} [A-Z][a-z])|(?<=\d ))"
    rf"(?P<code>{_BEFORE_TOWN}) (?P<city>(?:(?<=\d{{3}} \d\d ){_TOWN} \d\d?|{_TOWN}))(?=$|[,(|])"
)
_TOWN_CODE = re.compile(
    rf"(?P<city>{_TOWN}?)[ ,–-]+(?P<code>\d{{4,6}}|\d{{3}} \d{{3}}|[A-Z]{{1,2}}\d[A-Z\d]?\d[A-Z]{{2}})\.?$"
)
_ANY_YEAR = re.compile(r"\b(?:19\d\d|20[0-3]\d)\b")
_YEAR = re.compile(r"(?:19\d\d|20[0-3]\d) (?![A-Z]{2} )")


class Postal:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        after, before, endings = map(wording.choice, ("streets_after_name", "streets_before_name", "street_endings"))
        leads, ordinal = f"(?:{before}|{wording.choice('street_prepositions')})", wording.choice("ordinals")
        ends = rf"\.?(?=$|[,;|(#]| [-–\d#(|]| {wording.choice('directions')}\b)"
        self._street = re.compile(
            rf"(?<![\w.:$-])(?:{_NUMBER},? (?:(?:{_WORD}|\d+{ordinal}) ){{1,4}}{after}\b"
            rf"|{_NUMBER}(?: {wording.choice('number_additions')})?,? {before}\.? {_WORD}"
            rf"|{leads}(?:\. ?| |(?<=/))(?:{_WORD},? ){{1,5}}(?:n[º°o.]+ ?)?{_NUMBER}(?=$|[,;|(]| [-–\d|(]| [a-z]\b)"
            rf"|(?:{_WORD} )?[\w-]{{0,30}}?{endings}(?:\. ?| ){_NUMBER}\b"
            rf"|(?:\d{{1,3}}{ordinal}?|{wording.choice('ground_floors')}) ?{wording.choice('floors')}\b"
            rf"|(?:{_NUMBER} (?:{_WORD} ){{0,3}})?{wording.choice('streets_before_number')}\.? #?\d{{1,6}}"
            rf"(?:[a-z]|-\d{{5}})?(?=$|[,;]| [-–\d]))"
        )
        self._unspaced = re.compile(rf"{wording.choice('street_signs')}.{{0,20}}?\d ?{wording.choice('number_signs')}")
        self._bare_street = re.compile(rf" {after}(?:{ends}|\.? no\b| \d)|^{leads}\.? |{endings}{ends}")
        self._county = re.compile(rf"{wording.choice('counties')} {_WORD}")
        self._state = re.compile(wording.choice("states"))
        self.start, self.has_street = lru_cache(1 << 12)(self._start), lru_cache(1 << 12)(self._has_street)
        self.has_postcode = lru_cache(1 << 12)(self._has_postcode)
        self._with_state = lru_cache(1 << 12)(self._find_state)

    def _start(self, text: str) -> int | None:
        """Where an address begins in a text, if there is one."""
        if len(text) > MAX_ADDRESS or not _DIGIT.search(text):
            return None
        if not text.isascii() and self._unspaced.search(text):
            return 0
        starts = []
        street = self._street.search(text.lower()) if len(text.lower()) == len(text) else None
        # All in lower case, it is a phrase like "2 minutes down the road".
        if street and not text[street.start() : street.end() + 15 if street.start() else None].islower():
            starts.append(street.start())
        if found := _PLAIN_POSTCODE.search(text) or self._with_state(text):
            starts.append(_last_part(text[: found.start()].rstrip(", ")))
        elif (found := self._with_town(text)) and not text[: found.start()].rstrip()[-1:].isalpha():
            before = text[: found.start()].rstrip(", -–|·•")
            starts.append(_last_part(before) if before[-1:].isdigit() else found.start())
        return min(starts, default=None)

    def _find_state(self, text: str) -> re.Match[str] | None:
        if not _FOUR_DIGITS.search(text):
            return None
        matches = _STATE_CODE.finditer(text)
        return next((one for one in matches if self._is_state(one["state"]) and not _is_year(one)), None)

    def _is_state(self, text: str) -> bool:
        return bool(self._state.fullmatch(text.lower())) and (len(text) > 2 or text.isupper())

    def _with_town(self, text: str) -> re.Match[str] | None:
        found = _CODE_TOWN.search(text) if _THREE_DIGITS.search(text) else None
        if not found or _YEAR.match(found[0]) or len(tokens(found["city"])) > 4 or self._street.match(found[0].lower()):
            return None
        is_other = self._wording.trades.occur_in(found["city"]) or self._wording.directories.occur_in(found["city"])
        return None if is_other else found

    def _has_street(self, text: str) -> bool:
        lower = text.lower()
        return bool(self._bare_street.search(lower) or self._street.search(lower))

    def _has_postcode(self, text: str) -> bool:
        if not _DIGIT.search(text):
            return False
        return bool(_PLAIN_POSTCODE.search(text) or self._with_state(text) or self._with_town(text))

    def is_weak(self, text: str) -> bool:
        """A number and a capitalised word may be a postcode and a town, or a product."""
        return text.isascii() and not (self.has_street(text) or _PLAIN_POSTCODE.search(text) or self._with_state(text))

    def may_be_street(self, text: str) -> bool:
        """Beside a postcode, a house number is enough, and so is a street without one."""
        return len(text) < 60 and bool(_NUMBERED.fullmatch(text) or self.has_street(text))

    def may_be_town(self, text: str) -> bool:
        """After a street: a town and a postcode of any form."""
        return len(text) < 60 and bool(_TOWN_CODE.match(text.rpartition(", ")[2]) or _CODE_FIRST.match(text))

    def may_be_address(self, lines: list[str]) -> bool:
        """In a form that no pattern knows, it takes two of a street, a number, and a postcode or region last."""
        *places, last = ", ".join(lines).split(", ")
        if not places or sum(map(len, lines)) > MAX_ADDRESS:
            return False
        town = f"{places[-1]} {last}" if last[-1:].isdigit() or _DIGIT.search(last[:3]) else last
        has_code = (self.may_be_town(last) or self.may_be_town(town)) and not _ANY_YEAR.search(last)
        if any(_ANY_YEAR.fullmatch(place) for place in places[1:]):
            return False
        is_numbered = any(map(_DIGIT.search, places))
        has_street = any(map(self.has_street, places)) or self._wording.premises.occur_in(places[0])
        is_closed = has_code or self.is_region(last)
        return is_closed + is_numbered + has_street >= 2 or (len(places) > 1 and self.is_region(last))

    def lists_places(self, text: str) -> bool:
        """As in "Mock Tower, Sampleton": a street or a building, and after a comma more."""
        *places, _ = text[:MAX_ADDRESS].split(", ")
        return any(self.has_street(place) or self._wording.premises.occur_in(place) for place in places)

    def is_town(self, text: str) -> bool:
        """With its state or country."""
        town, _, region = text.rpartition(", ")
        return 0 < len(town) < 30 and self.is_region(region) and key(region) not in self._wording.degrees

    def is_region(self, text: str) -> bool:
        """A county, a state or a country, which may follow the postcode."""
        return (
            key(text) in self._wording.countries or self._is_state(text) or bool(self._county.fullmatch(text.lower()))
        )

    def parts(self, address: str) -> AddressParts | None:
        """None unless a postcode shows where the street ends and the town begins."""
        rest, _, country = address.rpartition(", ")
        parts = AddressParts()
        if key(country) in self._wording.countries:
            parts.country, address = country, rest
        if found := self._with_state(address):
            parts.state, parts.postcode = found["state"], found["code"]
        elif found := _PLAIN_POSTCODE.search(address):
            parts.postcode = found[0]
        elif found := _CODE_TOWN.search(address) or _TOWN_CODE.search(address):
            parts.postcode, parts.city = found["code"], found["city"].strip(" .-–")
        else:
            return None
        before = [part for part in map(str.strip, address[: found.start()].split(",")) if part]
        if not parts.state and not parts.city and before and self._is_state(before[-1]):
            parts.state = before.pop()
        streets = [place for place, part in enumerate(before) if self.has_street(part) or _DIGIT.search(part)]
        towns = before[streets[-1] + 1 :] if streets else before
        if not parts.city and len(towns) == 1:  # of several, one cannot tell the village from the county
            parts.city = towns[0]
        elif not parts.city and not towns and not parts.state:
            parts.city = address[found.end() :].strip(" ,").partition(",")[0] or None
        parts.street = ", ".join(before[: streets[-1] + 1]) if streets else None
        return parts


def _is_year(found: re.Match[str]) -> bool:
    return len(found["code"]) == 4 and not found["state"].isupper() and found["code"][:2] in ("19", "20")


def _last_part(text: str) -> int:
    return text.rfind(", ") + 2 if ", " in text else 0
