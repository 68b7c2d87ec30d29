"""Taking a text apart into pieces of one kind each: a label, a number, an address, or words that may be a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from gleanery.profiles import phones
from gleanery.profiles.markup import Frame
from gleanery.profiles.names import EDGES, Names, Reading
from gleanery.profiles.postal import Postal
from gleanery.profiles.wording import Wording, key, tokens
from gleanery.text.words import UNSPACED

Kind = Literal["text", "prose", "label", "action", "phone", "email", "website", "address"]
CONTACTS = frozenset({"phone", "email", "website", "address"})
PHONE_FIELDS = frozenset({"phone", "mobile", "fax", "phone and fax"})

EMAIL = re.compile(r"(?<![\w.+'-])[A-Za-z0-9][\w.+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,6}[A-Za-z]{2,24}(?![A-Za-z0-9])")
_WEBSITE = re.compile(r"(?<![\w@.])(?:https?://|www\.)[\w-]{1,63}[.:][^\s<>\"|,;]{1,300}(?<![.)!?])", re.IGNORECASE)
_DOMAIN = re.compile(r"(?:[a-z0-9-]{2,63}\.){1,3}(?:com|org|net|info|biz|gov|edu|[a-z]{2})(?:/\S*)?")
_LABEL = re.compile(r"([^\W\d][^:：,;|]{0,39}?) ?[:：](?!//) ?")
_LAST_LABEL = re.compile(r"(?:^|(?<=[\s,;|(]))([^\W\d][\w./()-]{0,20}(?: [^\W\d][\w.()-]{0,12})?)[ .]*[:：#]?[ -]*$")
_NEXT_LABEL = re.compile(r" ?\(([^\W\d][\w ./]{0,15})\)| ([^\W\d]{1,9})(?=$|[,;|])")
_LETTERS = {"t": "phone", "p": "phone", "f": "fax", "m": "mobile", "c": "mobile", "e": "email", "w": "website"}
_SEPARATOR = re.compile(r", | [-–—|·•] |; |(?<=\w\w\w\w)\. |\.{3,}")
_ATTACHED = re.compile(r" [-–—|·] |, | \((?=[^()]+\)$)")
_SENTENCE_END = re.compile(r"(?<=\w{4})\.(?: |$)| (?=[a-z]+ [a-z]+ [a-z]+)")
_HAS_FACT = re.compile(r"[\d@]|www\.|://", re.IGNORECASE)
PROSE_WORDS = 5  # in lower case


@dataclass(slots=True, eq=False)
class Piece:
    text: str
    kind: Kind
    frame: Frame
    line: int
    row: int  # the number of its line within the block, or -1 if it does not start a line
    label: str = ""  # as printed
    field: str = ""  # what its label announces
    in_prose: bool = False
    reading: Reading = Reading()
    gap: float = 0  # how deep the element is that also holds the piece before; finer within a block

    @property
    def marked(self) -> str:
        """The field that its label or its class announces. A "title" that names a business is a name."""
        field = "" if self.label == self.text else self.field or self.frame.hint
        return "name" if field == "role" and self.reading.business and not self.reading.has_role else field


class Part(NamedTuple):
    text: str
    kind: Kind
    label: str = ""
    field: str = ""
    in_prose: bool = False


class Splitter:
    def __init__(self) -> None:
        self.wording = Wording()
        self.names, self.postal = Names(self.wording), Postal(self.wording)
        self.split = lru_cache(maxsize=1 << 14)(self._split)
        self._extension = re.compile(rf",? ?\(?{self.wording.choice('extensions')}[.:]? ?\d{{1,5}}\b\)?", re.IGNORECASE)

    def _split(self, text: str, field: str, region: str | None) -> tuple[Part, ...]:
        """`field` is what a label before the text, or the head of its column, announces."""
        text = text.lstrip(EDGES)
        if not text:
            return ()
        if len(text) < 30 and text[-1] not in ":：":
            if (announced := self.wording.label(text)) not in ("", "number") and field in (
                "",
                announced,
                *PHONE_FIELDS,
            ):
                return (Part(text, "label", text, announced),)
            if key(text) in self.wording.actions:
                return (Part(text, "action"),)
        parts, following, label = [], [], ""
        if (found := _LABEL.match(text)) and len(tokens(found[1])) <= 5 and not found[1][-2:].isdigit():
            label, text = found[1], text[found.end() :]
            field = self.field_of(label)
            is_known = self.wording.label(label) or len(label) == 1 or field in PHONE_FIELDS
            parts.append(Part(label, "label" if is_known else "text", label, field))
        if (
            text.endswith((":", "：")) and (last := self._label_before(text, len(text)))[0]
        ):  # its value is in the next run
            text, following = text.rpartition(last[0])[0], [Part(last[0], "label", *last)]
        return (*parts, *self._values(text, label, field, region), *following)

    def field_of(self, label: str) -> str:
        return _LETTERS.get(key(label)) or self.wording.field_in(label)

    def _values(self, text: str, label: str, field: str, region: str | None) -> Iterator[Part]:
        if not _HAS_FACT.search(text):
            yield from self._words(text, label, field, False)
            return
        facts = sorted(self._facts(text, field, region))
        in_prose = bool(facts) and self._is_prose(text)
        position = 0
        for start, end, kind, own_label, own_field in facts:
            if start < position:
                continue
            before = (
                text[position:start].rstrip(" :：#.(-").removesuffix(own_label.rstrip("."))
                if own_label
                else text[position:start]
            )
            if not in_prose or (not position and _SEPARATOR.search(before)):
                yield from self._words(before, label, field, True, in_prose)
            yield Part(text[start:end].strip(), kind, own_label or label, own_field or field, in_prose)
            position = end
        if in_prose:
            yield Part(text, "prose", label, field)
        else:
            rest = text[position:]
            follows = _NEXT_LABEL.match(rest) if facts else None
            rest = rest[follows.end() :] if follows and self.field_of(follows[1] or follows[2]) else rest
            yield from self._words(rest, *(("", "") if facts else (label, field)), bool(facts))

    def _is_prose(self, text: str) -> bool:
        lower = [word for word in text.split() if word.islower() and word.isalpha()]
        return len(lower) >= PROSE_WORDS and sum(word not in self.wording.particles for word in lower) > 2

    def _facts(self, text: str, field: str, region: str | None) -> Iterator[tuple[int, int, Kind, str, str]]:
        patterns: tuple[tuple[Kind, re.Pattern[str]], ...] = (("email", EMAIL), ("website", _WEBSITE))
        for kind, pattern in patterns:
            if ("@" if kind == "email" else ".") in text:
                yield from (
                    (*one.span(), kind, self._label_before(text, one.start())[0], "") for one in pattern.finditer(text)
                )
        for run in phones.DIGIT_RUN.finditer(text):
            label, own = self._label_before(text, run.start())
            if not own and (after := _NEXT_LABEL.match(text, run.end())):
                own = self.field_of(after[1] or after[2])
            field = own or field
            if field == "number" or (field == "place" and not own):
                continue
            is_alone = len(run[0]) + 2 >= len(text)
            for start, end in phones.numbers_in(
                run[0], region, field in PHONE_FIELDS and (bool(own) or run.start() < 3), is_alone
            ):
                extension = self._extension.match(text, run.start() + end)
                yield run.start() + start, extension.end() if extension else run.start() + end, "phone", label, field

    def _label_before(self, text: str, position: int) -> tuple[str, str]:
        found = _LAST_LABEL.search(text, max(position - 40, 0), position)
        if not found:
            return "", ""
        last = found[1].rpartition(" ")[2]
        for label in (found[1], last):
            if self.wording.label(label) or (label == last and self.field_of(label) and not self.wording.label(label)):
                return label, self.field_of(label)
        return ("", "number") if self.field_of(found[1]) == "number" else ("", "")

    def _words(self, text: str, label: str, field: str, beside_facts: bool, only_head: bool = False) -> Iterator[Part]:
        """Text without numbers and links. Beside those or an address, commas and dashes set things apart."""
        text = text.strip(EDGES).lstrip(".) ").rstrip("( ")
        if len(text) < 2 and not text.isalnum():
            return
        if "." in text and _DOMAIN.fullmatch(text):
            yield Part(text, "website", label, field)
            return
        start = self.postal.start(text) if field != "number" else None
        if (
            field in ("address", "place")
            and len(text) < 200
            and key(text) not in self.wording.actions
            and not self._is_prose(text)
        ):
            is_full = start is not None or (
                field == "address"
                and (
                    ("," in text and not self.postal.is_town(text))
                    or UNSPACED.search(text)
                    or self.postal.has_street(text)
                )
            )
            yield Part(
                text,
                "address",
                label,
                "address" if is_full or (field == "address" and _HAS_FACT.search(text)) else "place",
            )
            return
        if field == "name" and self.names.read(text).shape:
            yield Part(text, "text", label, field)
            return
        if start is None and "," in text and self.postal.is_town(text) and not self.names.read(text).business:
            yield Part(text, "address", label, "place")
            return
        head, address = (text, "") if start is None else self._cut_before_address(text, start)
        is_embedded = start is not None and len(text[len(text) - len(address) : start].split()) > 1
        if start is not None and (
            self._is_prose(address) or (is_embedded and not self.postal.has_postcode(address) and "," not in address)
        ):
            street = _SENTENCE_END.split(text[start:])[0]
            yield from (Part(text, "prose", label, field), Part(street, "address", in_prose=True))
            return
        for segment in self._segments(head) if beside_facts or address else self._without_attached(head):
            if key(segment) in self.wording.actions:
                yield Part(segment, "action")
            elif self.names.read(segment).shape or not only_head:
                yield Part(segment, "text" if self.names.read(segment).shape else "prose", label, field)
        if address:
            yield Part(address, "address", label, field)

    def _cut_before_address(self, text: str, start: int) -> tuple[str, str]:
        ends = [found.end() for found in _SEPARATOR.finditer(text, 0, start)]
        cut = ends[-1] if ends else 0
        if text[start].isdigit() and len(text[cut:start].split()) > 1 and self.names.read(text[cut:start]).business:
            cut = start
        for begin in reversed([0, *ends][-3:-1]):
            segment = text[begin:cut].strip(EDGES)
            if (
                self.postal.has_street(text[cut:])
                or self.names.read(segment).business == 1
                or self.wording.trades.occur_in(segment)
            ):
                break
            if self.postal.may_be_street(segment):
                cut = begin
        return text[:cut].strip(EDGES), text[cut:]

    def _segments(self, text: str) -> list[str]:
        segments: list[str] = []
        for segment in filter(None, (one.strip(EDGES) for one in _SEPARATOR.split(text))):
            if segments and self._continues(segments[-1], segment):
                segments[-1] += f", {segment}"
            else:
                segments.append(segment)
        return segments

    def _continues(self, name: str, following: str) -> bool:
        """As in "Acme, Inc.", "Doe, Jane" and "Doe, Roe & Poe"."""
        words, wording = tokens(following), self.wording
        if not words or key(following) in wording.legal_forms or key(following) in wording.degrees:
            return True
        return " " not in name and (words[0] in wording.given_names or "&" in words)

    def _without_attached(self, text: str) -> list[str]:
        """A name, and the category or role that is written after it."""
        if len(text) < 160 and (found := _ATTACHED.search(text)):
            name, rest = text[: found.start()], text[found.end() :]
            rest = rest.removesuffix(")") if "(" in found[0] else rest
            own, attached = self.names.read(name), self.names.read(rest)
            is_role = (
                own.person
                and not own.has_role
                and (attached.has_role or (own.person >= 0.8 and found[0] != ", " and "(" not in found[0]))
            )
            is_described = len(rest.split()) > 3 and attached.shape < 0.6 and found[0] != ", "
            if own.shape > 0.7 and not own.generic and (is_role or is_described or attached.generic == "category"):
                return [name, rest]
        return [text] if text else []
