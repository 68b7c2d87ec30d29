"""Words without numbers and links, cut into a name, what is attached to it, and an address."""

import re
from collections.abc import Iterator

from gleanery.profiles.names import EDGES, Names
from gleanery.profiles.pieces import Part
from gleanery.profiles.postal import MAX_ADDRESS, Postal
from gleanery.profiles.wording import Wording, key, tokens
from gleanery.text.words import UNSPACED

SEPARATOR = re.compile(r", | [-–—|·•] |; |(?<=\w\w\w\w)\. |\.{3,}")
PROSE_WORDS = 5  # in lower case
_ATTACHED = re.compile(r" [-–—|·] |, | \((?=[^()]+\)$)")
_DOMAIN = re.compile(r"(?:[a-z0-9-]{2,63}\.){1,3}(?:com|org|net|info|biz|gov|edu|[a-z]{2})(?:/\S*)?")
_INNER_LABEL = re.compile(r",? (\w{3,12}):(?= )")  # as in "1 Mill Road City: Sampleton"
_STREET_END = re.compile(r"(?<=\w{4})\.(?: |$)| (?=[a-z]+ [a-z]+ [a-z]+)")


class Segmenter:
    def __init__(self, wording: Wording, names: Names, postal: Postal) -> None:
        self._wording, self._read, self._postal = wording, names.read, postal

    def is_prose(self, text: str) -> bool:
        lower = list(filter(str.isalpha, filter(str.islower, text.split())))
        return len(lower) >= PROSE_WORDS and sum(key(word) not in self._wording.particles for word in lower) > 2

    def parts(self, text: str, label: str, field: str, beside_facts: bool) -> Iterator[Part]:
        """Beside a number or an address, each comma and dash sets things apart."""
        text = text.strip(EDGES).lstrip(".) ").rstrip("( ")
        if len(text) < 2 and not text.isalnum():
            return
        start = self._postal.start(text) if field != "number" else None
        if "." in text and _DOMAIN.fullmatch(text):
            yield Part(text, "website", label, field)
        elif field in ("address", "place") and self._may_be_address(text):
            is_full = start is not None or (field == "address" and self._is_more_than_a_town(text))
            text = _INNER_LABEL.sub(lambda found: "," if self._wording.label(found[1]) == "place" else found[0], text)
            yield Part(text, "address", label, "address" if is_full else "place")
        elif field == "name" and self._read(text).shape:
            yield Part(text, "text", label, field)
        elif start is None:
            yield from self._plain(self._separated(text) if beside_facts else self._detached(text), label, field)
        elif self._is_mentioned(text, cut := self._address_cut(text, start), start):
            yield Part(text, "prose", label, field)
            yield Part(_STREET_END.split(text[start:])[0], "address", in_prose=True)
        else:
            yield from self._plain(self._separated(text[:cut]), label, field)
            yield Part(self._without_button(text[cut:]), "address", label, field)

    def _without_button(self, address: str) -> str:
        """A link like "View map" may run on after the town."""
        for count in (3, 2):
            rest, *last = address.rsplit(" ", count)
            if key("".join(last)) in self._wording.actions and self._postal.has_postcode(rest):
                return rest.rstrip(EDGES)
        return address

    def _plain(self, segments: list[str], label: str, field: str) -> Iterator[Part]:
        for text in segments:
            if len(text) < 30 and key(text) in self._wording.actions:
                yield Part(text, "action")
            else:
                yield Part(text, "text" if self._read(text).shape else "prose", label, field)

    def _may_be_address(self, text: str) -> bool:
        return len(text) < MAX_ADDRESS and key(text) not in self._wording.actions and not self.is_prose(text)

    def _is_more_than_a_town(self, text: str) -> bool:
        has_parts = text.count(",") > self._postal.is_town(text)
        return has_parts or any(map(str.isdigit, text)) or bool(UNSPACED.search(text)) or self._postal.has_street(text)

    def _is_mentioned(self, text: str, cut: int, start: int) -> bool:
        """Whether an address is part of a sentence."""
        is_bare_street = "," not in text[cut:] and not self._postal.has_postcode(text[cut:])
        return self.is_prose(text[cut:]) or (is_bare_street and len(text[cut:start].split()) > 1)

    def _address_cut(self, text: str, start: int) -> int:
        """An address begins after a separator, or right after a firm's name, and takes in a street before it."""
        begins = [0, *(found.end() for found in SEPARATOR.finditer(text, 0, start))]
        cut = begins.pop()
        if text[start].isdigit() and len(text[cut:start].split()) > 1 and self._read(text[cut:start]).business:
            return start
        lead = text[cut:start].split()
        if (
            text[start].isdigit()
            and len(lead) > 1
            and lead[-1] in self._wording.particles
            and self._postal.has_postcode(text)
        ):
            return start
        for begin in reversed(begins[-2:]):
            segment = text[begin:cut].strip(EDGES)
            is_firm = self._read(segment).is_legal or self._wording.trades.occur_in(segment)
            if is_firm or self._postal.has_street(text[cut:]):
                break
            if self._postal.may_be_street(segment):
                cut = begin
        return cut

    def _separated(self, text: str) -> list[str]:
        segments: list[str] = []
        for segment in filter(None, (one.strip(EDGES) for one in SEPARATOR.split(text))):
            if segments and len(segments[-1]) < MAX_ADDRESS and self._continues(segments[-1], segment):
                segments[-1] += f", {segment}"
            else:
                segments.append(segment)
        return segments

    def _continues(self, name: str, following: str) -> bool:
        """As in "Acme, Inc.", "Doe, Jane" and "Doe, Roe & Poe"."""
        words, wording = tokens(following), self._wording
        if not words or key(following) in wording.legal_forms or key(following) in wording.degrees:
            return True
        return " " not in name and (words[0] in wording.given_names or "&" in words)

    def _detached(self, text: str) -> list[str]:
        """A name, and the category, role or description that is written after it."""
        if len(text) > 160 or not (found := _ATTACHED.search(text)):
            return [text]
        name, rest, is_dash = text[: found.start()], text[found.end() :], found[0].endswith(" ") and found[0] != ", "
        rest = rest.removesuffix(")") if "(" in found[0] else rest
        own, attached = self._read(name), self._read(rest)
        is_role = (
            own.person
            and not own.has_role
            and (attached.has_role or (own.is_person and is_dash and not attached.is_person and not attached.business))
        )
        is_description = found[0] != ", " and len(rest.split()) > 3 and attached.shape < 0.6
        is_attached = is_role or is_description or attached.generic == "category"
        return [name, rest] if is_attached and own.shape > 0.7 and not own.generic else [text]
