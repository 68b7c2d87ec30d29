"""A page as one row of pieces, each with its tag chain, its label and its distance from the one before."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

from gleanery.profiles import phones
from gleanery.profiles.context import settle_addresses, settle_line, settle_pins
from gleanery.profiles.grids import Grids, read_downwards
from gleanery.profiles.icons import MAX_LINE, pictured_fields
from gleanery.profiles.markup import LINKED, Frame, Frames, meeting
from gleanery.profiles.pieces import CONTACTS, PHONE_FIELDS, Part, Piece
from gleanery.profiles.region import infer_region
from gleanery.profiles.runs import runs
from gleanery.profiles.site import Site
from gleanery.profiles.splitting import EMAIL, Splitter
from gleanery.profiles.wording import key
from gleanery.profiles.zones import mark_zones
from gleanery.web import Document, Element, Link

SAME_BLOCK, SAME_LINE = 0.5, 0.75  # added to a gap
_CONTACT_FIELDS = PHONE_FIELDS | {"email", "website"}
_CONTACT_SCHEMES = ("mailto:", "tel:", "callto:")


class Layout:
    def __init__(self, document: Document, splitter: Splitter, region: str | None = None) -> None:
        self.document, self.splitter, self.wording = document, splitter, splitter.wording
        self.site = Site(document)
        self.region = region or infer_region(document, self.site.url, self.wording)
        self.frames = Frames(document)
        links = self._links_by_line()
        self.frames.measure()
        self._grids = Grids(self.frames, document, self.wording)
        self.frames.inherit()
        mark_zones(self.frames, document, links)
        self._pictured = pictured_fields(document)
        self.pieces: list[Piece] = []
        self._label: Piece | None = None  # one that waits for its value
        rows = (row for block in document.blocks for row in range(len(block.lines)))
        for number, (line, row) in enumerate(zip(document.lines, rows, strict=True)):
            if self.frames[line.element].zone != "chrome":
                first = len(self.pieces)
                self._read_line(number, row)
                if number in links:
                    self._read_links(number, links[number], self.pieces[first:])
                settle_line(self.pieces[first:], line, splitter)
        self._settle_labels()
        self._measure_gaps()
        settle_addresses(self.pieces, splitter, self.region)
        settle_pins(self.pieces, self._pictured)
        read_downwards(self.pieces)

    @cached_property
    def links(self) -> dict[Element | None, Link]:
        return {link.element: link for link in self.document.links}

    @cached_property
    def heading(self) -> str:
        """The main heading, or else the title."""
        return next((piece.text for piece in self.pieces if piece.frame.heading == 1), self.document.title[:300])

    @cached_property
    def has_topic(self) -> bool:
        """Whether a main heading says more than "Contact" or "Staff"."""
        return any(piece.frame.heading == 1 and not piece.reading.generic for piece in self.pieces)

    @cached_property
    def is_about_staff(self) -> bool:
        return self.wording.staffs.occur_in(f"{self.heading} {self.document.title[:300]}")

    @cached_property
    def is_roster(self) -> bool:
        return self.is_about_staff or self.wording.rosters.occur_in(f"{self.heading} {self.document.title[:300]}")

    def _links_by_line(self) -> dict[int, list[tuple[Link, Frame]]]:
        """Links that give a contact, by the line in or after which they start."""
        found, number, lines = defaultdict(list), 0, self.document.lines
        for link in self.document.links if lines else ():
            if link.url[:7].lower().startswith(_CONTACT_SCHEMES) or self.site.is_elsewhere(link.url):
                while number + 1 < len(lines) and lines[number + 1].start <= link.start - (not link.text):
                    number += 1
                found[number].append((link, self.frames.add(link.element, number)))
        return found

    def _read_line(self, number: int, row: int) -> None:
        stretches = runs(self.document.lines[number], self.frames, self.wording)
        for place, (text, frame) in enumerate(stretches, 1):
            if frame.zone == "chrome":
                continue
            has_colon = place < len(stretches) and stretches[place][0][0] in ":："
            label, field = self._announced(frame, number)
            if self._pictured and not field and len(text) < MAX_LINE and self._pictured.get(key(text)) == "phone":
                field = "phone"
            for part in self._parts(text + ":" * has_colon, frame, field):
                piece, row = self._add(part, frame, number, row), -1
                if piece.is_label:
                    self._label = piece if piece.kind != "action" else None
                elif not part.label and (
                    piece.kind in CONTACTS or field not in _CONTACT_FIELDS or frame.cell in self._grids.headers
                ):
                    piece.label, piece.field = label, part.field or field

    def _parts(self, text: str, frame: Frame, field: str) -> tuple[Part, ...]:
        if frame.cell in self._grids.header_cells:
            return (Part(text, "label"),)
        if frame.block in self._grids.keys or frame.cell in self._grids.keys:
            label = text.rstrip(" :：")
            return (Part(label, "label", label, self.splitter.field_of(label)),) if label else ()
        parts = self.splitter.split(text, field, self.region)
        # A main heading is a name even if it is also the address, and no heading has a label of its own.
        kinds = [part.kind for part in parts] if frame.heading else []
        is_whole = (kinds == ["address"] and frame.heading == 1) or (kinds == ["text", "text"] and parts[0].label)
        return (Part(text, "text"),) if is_whole else parts

    def _announced(self, frame: Frame, line: int) -> tuple[str, str]:
        """The label for a text, and its field: one just before it, the head of its column, or else its class."""
        if label := self._label:
            last = self.pieces[-1]
            if (last.line == line and last.label == label.label) or (
                last is label and _is_value_below(label, frame, line)
            ):
                return label.label, label.field
            self._label = None
        if frame.cell and (header := self._grids.headers.get(frame.cell)):
            return header
        return "", frame.hint if frame.hint in PHONE_FIELDS else ""

    def _add(self, part: Part, frame: Frame, line: int, row: int) -> Piece:
        piece = Piece(*part, frame, line, row)
        if part.kind in ("text", "prose"):
            piece.reading = self.splitter.names.read(piece.text)
            piece.kind = part.kind if piece.reading.shape else "prose"
        elif part.kind == "label" and frame.link and frame.cell not in self._grids.header_cells:
            piece.kind = "action"
        self.pieces.append(piece)
        return piece

    def _read_links(self, line: int, links: list[tuple[Link, Frame]], printed: list[Piece]) -> None:
        known = {_identity(piece.text, piece.kind) for piece in printed}
        for link, frame in links:
            for part in self._link_parts(link) if frame.zone != "chrome" else ():
                if _identity(part.text, part.kind) not in known:
                    self._add(part, frame, line, -1)

    def _link_parts(self, link: Link) -> Iterator[Part]:
        scheme, _, target = link.url.partition(":")
        target = unquote(target.partition("?")[0]).strip("/ ")
        if scheme.lower() == "mailto":
            yield from (Part(address, "email") for address in EMAIL.findall(target))
        elif scheme.lower() not in ("tel", "callto"):
            yield Part(link.url, "website", field="link")
        # A printed number wins over the link's, which may only serve to count calls.
        elif phones.may_be_number(target) and len(phones.digits(link.text)) < phones.MIN_DIGITS:
            yield Part(target, "phone", field=self.wording.field_in(link.text[:40]))

    def _settle_labels(self) -> None:
        """Words before a colon that come again are no name."""
        labels = [piece for piece in self.pieces if piece.is_label and piece.kind != "action"]
        counts = Counter(piece.text for piece in labels)
        for piece in labels:
            if counts[piece.text] > 1 or piece.kind == "prose":
                piece.kind = "label"

    def _measure_gaps(self) -> None:
        for before, piece in pairwise(self.pieces):
            a, b = before.frame.block, piece.frame.block
            if a is not b or piece.row == 0:
                piece.gap = meeting(a, b)[0].depth
            else:
                piece.gap = a.depth + (SAME_LINE if before.line == piece.line else SAME_BLOCK)


def _is_value_below(label: Piece, frame: Frame, line: int) -> bool:
    """A label may lack its value, and then the next entry follows."""
    cell, own_cell = label.frame.cell, frame.cell
    is_new_row = cell and own_cell and cell.column > own_cell.column
    is_louder = frame.heading or frame.weight > max(label.frame.weight, LINKED)
    is_near = meeting(label.frame.block, frame.block)[0].depth >= label.frame.depth - 2
    return line == label.line + 1 and is_near and not is_new_row and (label.field == "name" or not is_louder)


def _identity(text: str, kind: str) -> str:
    """What tells that a link only repeats its text."""
    return text.lower() if kind == "email" else phones.digits(text)[-7:] if kind == "phone" else kind
