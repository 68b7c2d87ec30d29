"""Finding the labels, numbers, e-mail and web addresses in a stretch of text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from gleanery.profiles import phones
from gleanery.profiles.names import EDGES, Names
from gleanery.profiles.pieces import PHONE_FIELDS, Kind, Part
from gleanery.profiles.postal import Postal
from gleanery.profiles.segments import SEPARATOR, Segmenter
from gleanery.profiles.wording import Wording, key, tokens

EMAIL = re.compile(r"(?<![\w.+'@-])[A-Za-z0-9][\w.+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,6}[A-Za-z]{2,24}(?![A-Za-z0-9])")
_WEBSITE = re.compile(r"(?<![\w@.])(?:https?://|www\.)[\w-]{1,63}[.:][^\s<>\"|,;]{1,300}(?<![.)!?])", re.IGNORECASE)
_HAS_FACT = re.compile(r"\d\d|@|[wW][wW][wW]\.|://")  # without IGNORECASE, the search can skip ahead
_LABEL = re.compile(r"([^\W\d][^:：,;|]{0,39}?) ?[:：](?!//)(?!(?<=\d:)\d) ?")
_LAST_LABEL = re.compile(r"(?:^|(?<=[\s,;|(]))([^\W\d][\w./()-]{0,20}(?: [^\W\d][\w.()-]{0,12})?)[ .]*[:：#]?[ -]*$")
_NEXT_LABEL = re.compile(r" ?\(([^\W\d][\w ./]{0,15})\)| ([^\W\d]{1,9})(?=$|[,;|])")
_LETTERS = {"t": "phone", "p": "phone", "f": "fax", "m": "mobile", "c": "mobile", "e": "email", "w": "website"}
_COLONS = (":", "：")
MAX_LABEL_WORDS = 5

Fact = tuple[int, int, Kind, str, str]  # start, end, kind, label, field


class Splitter:
    """It remembers the texts that it has seen, since the pages of a site repeat most of theirs."""

    def __init__(self) -> None:
        self.wording = Wording()
        self.names, self.postal = Names(self.wording), Postal(self.wording)
        self.split = lru_cache(maxsize=1 << 14)(self._split)
        self.segmenter = Segmenter(self.wording, self.names, self.postal)
        self._extension = re.compile(rf",? ?\(?{self.wording.choice('extensions')}[.:]? ?\d{{1,5}}\b\)?", re.IGNORECASE)

    def field_of(self, label: str) -> str:
        return _LETTERS.get(key(label)) or self.wording.field_in(label)

    def _split(self, text: str, field: str, region: str | None) -> tuple[Part, ...]:
        """`field` is what a label before the text, or the head of its column, announces."""
        text = text.lstrip(EDGES)
        if len(text) < 30 and not text.endswith(_COLONS):
            announced = self.wording.label(text)
            if announced not in ("", "number") and (field in ("", announced) or field in PHONE_FIELDS):
                return (Part(text, "label", text, announced),)
            if key(text) in self.wording.actions:
                return (Part(text, "action"),)
        opening, closing, label = [], [], ""
        found = _LABEL.match(text) if ":" in text or "：" in text else None
        if found and self._is_label(found):
            label, field, text = found[1], self.field_of(found[1]), text[found.end() :]
            is_known = self.wording.label(label) or len(label) == 1 or field in PHONE_FIELDS
            opening = [Part(label, "label" if is_known else "text", label, field)]
        # The value of a label at the end is in the next element.
        if text.endswith(_COLONS) and (last := self._label_before(text, len(text)))[0]:
            text, closing = text.rpartition(last[0])[0], [Part(last[0], "label", *last)]
        if _HAS_FACT.search(text) and (facts := sorted(self._facts(text, field, region))):
            values = self._around(facts, text, label, field)
        else:
            values = self.segmenter.parts(text, label, field, beside_facts=False)
        return (*opening, *values, *closing)

    def _is_label(self, found: re.Match[str]) -> bool:
        """Not the start of an address like "Sample Cad. No:15"."""
        words = len(tokens(found[1]))
        is_house_number = (
            words > 2
            and found[0][-1] == ":"
            and found.string[found.end() :][:1].isdigit()
            and not self.field_of(found[1])
        )
        return words <= MAX_LABEL_WORDS and not found[1][-2:].isdigit() and not is_house_number

    def _around(self, facts: list[Fact], text: str, label: str, field: str) -> Iterator[Part]:
        """The facts, and what stands between them."""
        in_prose, position = self.segmenter.is_prose(text), 0
        for start, end, kind, own_label, own_field in facts:
            if start < position:
                continue
            before = text[position:start]
            before = before.rpartition(own_label)[0] if own_label and own_label in before else before
            if not in_prose:
                yield from self.segmenter.parts(before, label, field, beside_facts=True)
            elif not position and SEPARATOR.search(before):  # a name may still lead the text
                parts = self.segmenter.parts(before, label, field, beside_facts=True)
                yield from (part for part in parts if part.kind != "prose")
            yield Part(text[start:end].strip(), kind, own_label or label, own_field or field, in_prose)
            position = end
        if in_prose:
            yield Part(text, "prose", label, field)
            return
        _, position = self._label_after(text, position)
        yield from self.segmenter.parts(text[position:], "", "", beside_facts=True)

    def _facts(self, text: str, field: str, region: str | None) -> Iterator[Fact]:
        for found in EMAIL.finditer(text) if "@" in text else ():
            yield *found.span(), "email", self._label_before(text, found.start())[0], ""
        for found in _WEBSITE.finditer(text) if "://" in text or "www." in text.lower() else ():
            yield *found.span(), "website", self._label_before(text, found.start())[0], ""
        for run in phones.DIGIT_RUN.finditer(text):
            label, own = self._label_before(text, run.start())
            own = own or self._label_after(text, run.end())[0]
            field = own or field  # "Fax: 1, 2" labels both
            if field == "number" or (field == "place" and not own):
                continue
            is_announced, is_alone = (
                field in PHONE_FIELDS and (bool(own) or run.start() < 3),
                len(run[0]) + 2 >= len(text),
            )
            for start, end in phones.numbers_in(run[0], region, is_announced, is_alone):
                extension = self._extension.match(text, run.start() + end)
                yield run.start() + start, extension.end() if extension else run.start() + end, "phone", label, field

    def _label_before(self, text: str, position: int) -> tuple[str, str]:
        """A known label of one or two words, and its field."""
        if not (position and (found := _LAST_LABEL.search(text, max(position - 40, 0), position))):
            return "", ""
        label = found[1] if self.wording.label(found[1]) else found[1].rpartition(" ")[2]
        if field := self.field_of(label):
            return label, field
        return "", "number" * (self.field_of(found[1]) == "number")

    def _label_after(self, text: str, position: int) -> tuple[str, int]:
        """The field and the end of a label like "(fax)"."""
        found = _NEXT_LABEL.match(text, position)
        field = self.field_of(found[1] or found[2]) if found else ""
        return field, found.end() if found and field else position
