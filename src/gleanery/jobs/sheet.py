"""An advert laid out for reading its fields: its segments, its labelled values and its JobPosting data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gleanery.jobs.answer import Place
from gleanery.jobs.segments import Segment
from gleanery.jobs.wording import Wording
from gleanery.text.words import tidy
from gleanery.web import Document
from gleanery.web.structured import Item

MAX_VALUE = 160  # characters
FOREIGN = ("other_jobs", "furniture")
_LABEL = re.compile(r"(?:^|(?<=[|·] ))([^\W\d][\w .-]{0,24}?) ?(?::\s*|$)")


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    signal: str
    start: int | None = None


class Sheet:
    """`given` are the other cells of the advert's row, by their column's title."""

    def __init__(
        self,
        document: Document,
        text: str,
        segments: list[Segment],
        posting: Item | None,
        given: dict[str, str],
        wording: Wording,
    ) -> None:
        self.document, self.text, self.posting, self.wording = document, text, posting, wording
        self.all_segments = segments
        self.segments = [segment for segment in segments if segment.block not in FOREIGN]
        self._labelled: dict[str, list[Value]] = {}
        for title, cell in given.items():
            for name in wording.column_roles(title):
                self._add(name, Value(tidy(cell), f"the column {title}"))
        for name, value in self._labels():
            self._add(name, value)

    def _add(self, name: str, value: Value) -> None:
        if 0 < len(value.text) <= MAX_VALUE and not self.wording.any("no_value").fullmatch(value.text):
            self._labelled.setdefault(name, []).append(value)

    def labelled(self, name: str) -> list[Value]:
        return self._labelled.get(name, [])

    def stated(self, *path: str) -> Iterator[Value]:
        """A property of the JobPosting, or of the items in it."""
        holders = [self.posting] if self.posting else []
        for step in path[:-1]:
            holders = [child for holder in holders for child in holder.children(step)]
        for text in (tidy(text) for holder in holders for text in holder.texts(path[-1])):
            yield Value(text[: 2 * MAX_VALUE], f"JobPosting.{'.'.join(path)}")

    def place(self, name: str, value: Value) -> Place:
        start = self.text.find(value.text) if value.start is None else value.start
        if start < 0:
            return Place(name, value.signal, value.text)
        end = start + len(value.text)
        return Place(name, value.signal, self.document.text[start:end], start, end)

    def _labels(self) -> Iterator[tuple[str, Value]]:
        """ "Location: Linz", or a label with its value in the next cell or line."""
        cells = ("td", "th", "dt", "dd")  # a table of facts may call itself a menu
        segments = [
            one
            for one in self.all_segments
            if one.block not in FOREIGN or (one.is_furniture and one.holder.tag in cells)
        ]
        for segment, following in zip(segments, [*segments[1:], None], strict=False):
            for label in _LABEL.finditer(segment.text[: 2 * MAX_VALUE]):
                signal = f"the label “{label[1]}”"
                for name in self.wording.labels.of(label[1]):
                    if rest := re.split(" [|·] ", segment.text[label.end() :])[0]:
                        yield name, Value(rest, signal, segment.start + label.end())
                    elif following and not label.start() and self._is_pair(segment, following):
                        yield name, Value(following.text, signal, following.start)

    def _is_pair(self, label: Segment, value: Segment) -> bool:
        is_label = value.text.endswith(":") or value.holder.tag in ("dt", "th") or self.wording.labels.of(value.text)
        is_marked = label.text.endswith(":") or label.holder.tag in ("dt", "th", "td")
        return not (is_label or label.is_link) and (
            is_marked or (len(value.text) < 60 and not value.text.endswith("."))
        )
