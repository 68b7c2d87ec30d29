"""A page as one row of pieces, each with its tag chain, its label and its distance from the one before."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from gleanery.profiles import phones
from gleanery.profiles.grids import read_downwards, read_grids
from gleanery.profiles.markup import Frame, Frames
from gleanery.profiles.pieces import CONTACTS, EMAIL, PHONE_FIELDS, Part, Piece, Splitter
from gleanery.profiles.region import infer_region
from gleanery.profiles.runs import runs
from gleanery.profiles.site import Site
from gleanery.web import Document, Link

_CONTACT_FIELDS = PHONE_FIELDS | {"email", "website"}
_POSTCODE_LAST = (None, "US", "CA", "GB", "IE", "IN")
SAME_BLOCK, SAME_LINE = 0.5, 0.75  # added to a gap


class Layout:
    def __init__(self, document: Document, splitter: Splitter, region: str | None = None) -> None:
        self.document, self.splitter, self.wording = document, splitter, splitter.wording
        self.site = Site(document)
        self.region = region or infer_region(document, self.site.url, self.wording)
        self.frames = Frames(document)
        links = self._links_by_line()
        self.frames.measure()
        self._grids = read_grids(self.frames, document, self.wording)
        self.frames.inherit()
        self.pieces: list[Piece] = []
        self._label: Piece | None = None  # one that waits for its value
        number = 0
        for block in document.blocks:
            for row, line in enumerate(block.lines):
                if self.frames.by_element[line.element].zone != "chrome":
                    self._read_line(number, row, links.get(number, []))
                number += 1
        self._settle_labels()
        self._measure_gaps()
        self._settle_addresses()
        read_downwards(self.pieces)

    @cached_property
    def urls(self) -> dict[object, str]:
        """By the element of the link."""
        return {link.element: link.url for link in self.document.links}

    def _links_by_line(self) -> dict[int, list[tuple[Link, Frame]]]:
        """Links that give a contact, with the line in or after which they end."""
        found, number, lines = defaultdict(list), 0, self.document.lines
        for link in self.document.links if lines else ():
            if link.url[:7].lower().startswith(("mailto:", "tel:", "callto:")) or self.site.is_elsewhere(link.url):
                while number + 1 < len(lines) and lines[number + 1].start <= link.start - (not link.text):
                    number += 1
                found[number].append((link, self.frames.add(link.element, number)))
        return found

    def _read_line(self, number: int, row: int, links: list[tuple[Link, Frame]]) -> None:
        line, first = self.document.lines[number], len(self.pieces)
        stretches = [run for run in runs(line, self.frames, self.wording) if run[0]]
        for place, (text, frame) in enumerate(stretches):
            if frame.zone == "chrome":
                continue
            if frame.cell in self._grids.header_cells:
                self._add(Part(text, "label"), frame, number, row if place == 0 else -1)
                continue
            if frame.block in self._grids.keys or frame.cell in self._grids.keys:
                text = text.rstrip(" :：")
                self._label = self._add(Part(text, "label", text, self.splitter.field_of(text)), frame, number, row)
                continue
            label, field = self._announced(frame, number)
            has_colon = place + 1 < len(stretches) and stretches[place + 1][0][0] in ":："
            for part in self.splitter.split(text + ":" * has_colon, field, self.region):
                piece = self._add(part, frame, number, row if len(self.pieces) == first else -1)
                if part.label == part.text:
                    self._label = piece if piece.kind != "action" else None
                elif not part.label and (
                    piece.kind in CONTACTS or field not in _CONTACT_FIELDS or frame.cell in self._grids.headers
                ):
                    piece.label, piece.field = label, part.field or field
        known = {_same(piece.text, piece.kind) for piece in self.pieces[first:]} if links else set()
        for link, frame in links:
            for part in self._link_parts(link) if frame.zone != "chrome" else ():
                if _same(part.text, part.kind) not in known and not (part.kind == "website" and "website" in known):
                    self._add(part, frame, number, -1)

    def _announced(self, frame: Frame, line: int) -> tuple[str, str]:
        """The label for a text: one just before it, the head of its column, or else its class."""
        if label := self._label:
            last = self.pieces[-1]
            # A label may lack its value, and then the next entry follows.
            cell, own_cell = label.frame.cell, frame.cell
            is_new_row = cell and own_cell and cell.column > own_cell.column
            is_louder = frame.heading or (frame.weight > max(label.frame.weight, 0.4) and label.field != "name")
            is_next = last is label and (
                line == label.line or (line == label.line + 1 and not (is_new_row or is_louder))
            )
            if is_next or (last.line == line and last.label == label.label):
                return label.label, label.field
            self._label = None
        if frame.cell and (header := self._grids.headers.get(frame.cell)):
            return header, self.wording.field_in(header)
        return "", frame.hint if frame.hint in PHONE_FIELDS else ""

    def _add(self, part: Part, frame: Frame, line: int, row: int) -> Piece:
        piece = Piece(part.text, part.kind, frame, line, row, part.label, part.field, part.in_prose)
        if piece.kind == "text":
            piece.reading = self.splitter.names.read(piece.text)
            if not piece.reading.shape:
                piece.kind = "prose"
        elif piece.kind == "label" and frame.link:
            piece.kind = "action"
        self.pieces.append(piece)
        return piece

    def _link_parts(self, link: Link) -> Iterator[Part]:
        scheme, _, target = link.url.partition(":")
        target = unquote(target.partition("?")[0]).strip("/ ")
        if scheme.lower() == "mailto":
            yield from (Part(address, "email") for address in EMAIL.findall(target))
        elif scheme.lower() in ("tel", "callto"):
            # The printed number wins over one in the link, which may be a number for counting calls.
            if phones.may_be_number(target) and len(phones.digits(link.text)) < phones.MIN_DIGITS:
                yield Part(target, "phone", field=self.wording.field_in(link.text))
        else:
            yield Part(link.url, "website", field="link")

    def _settle_labels(self) -> None:
        """Unknown words before a colon may be a name, as in "Acme: 555 0100", unless they come again."""
        counts = Counter(piece.text for piece in self.pieces if piece.label == piece.text)
        for piece in self.pieces:
            if piece.label == piece.text and (counts[piece.text] > 1 or piece.kind == "prose"):
                piece.kind = "label"

    def _settle_addresses(self) -> None:
        """The neighbours decide what a text's own form leaves open."""
        pieces, postal = self.pieces, self.splitter.postal
        for at, piece in enumerate(pieces):
            if (
                piece.kind in ("text", "prose")
                and piece.frame.hint == "address"
                and not piece.frame.heading
                and (_is_numbered(piece.text) or postal.lists_places(piece.text))
            ):
                piece.kind = "address"
            elif piece.kind == "address" and not piece.field and postal.is_weak(piece.text):
                around = (*pieces[max(at - 2, 0) : at], *pieces[at + 1 : at + 3])
                if self.region in _POSTCODE_LAST and not any(one.kind in CONTACTS - {"website"} for one in around):
                    piece.kind = "prose"
            elif (
                piece.kind in ("text", "prose")
                and 0 < at < len(pieces) - 1
                and self._completes(*pieces[at - 1 : at + 2])
            ):
                piece.kind = "address"

    def _completes(self, before: Piece, piece: Piece, after: Piece) -> bool:
        """Whether a text is the missing half of an address, or stands between the halves."""
        if "address" not in (before.kind, after.kind) or piece.label == piece.text or piece.reading.business == 1:
            return False
        postal = self.splitter.postal
        lacks_town = before.kind == "address" and before.field != "place" and not postal.has_postcode(before.text)
        lacks_street = after.kind == "address" and not postal.has_street(after.text)
        if lacks_town and (postal.may_be_town(piece.text) or (lacks_street and piece.gap % 1 and after.gap % 1)):
            return True
        is_plain = piece.frame.weight <= after.frame.weight and not self.wording.trades.occur_in(piece.text)
        has_name = before.kind in ("text", "prose", "label") or piece.text[0].isdigit()
        return lacks_street and is_plain and has_name and piece.field != "name" and postal.may_be_street(piece.text)

    def _measure_gaps(self) -> None:
        for before, piece in zip(self.pieces, self.pieces[1:], strict=False):
            a, b = before.frame.block, piece.frame.block
            finer = 0 if a is not b or piece.row == 0 else SAME_LINE if before.line == piece.line else SAME_BLOCK
            while a is not b:
                if a.element.depth >= b.element.depth and a.parent:
                    a = a.parent
                elif b.parent:
                    b = b.parent
            piece.gap = a.depth + finer


def _same(text: str, kind: str) -> str:
    """What tells that a link only repeats its text."""
    return text.lower() if kind == "email" else phones.digits(text)[-7:] if kind == "phone" else kind


def _is_numbered(text: str) -> bool:
    return len(text) < 120 and any(map(str.isdigit, text)) and len(phones.digits(text)) < 12
