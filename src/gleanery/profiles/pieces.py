"""Pieces of text of one kind each: a label, a number, an address, or words that may be a name."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gleanery.profiles.markup import Frame
from gleanery.profiles.names import NO_NAME, Reading

# "text" may be a name and "prose" may not. An "action" is the text of a button or link, like "Read more".
Kind = Literal["text", "prose", "label", "action", "phone", "email", "website", "address"]
WORDS = frozenset({"text", "prose"})
DIRECT = frozenset({"phone", "email"})
FIRM = DIRECT | {"address"}  # a website alone proves little
CONTACTS = FIRM | {"website"}
PHONE_FIELDS = frozenset({"phone", "mobile", "fax", "phone and fax"})


class Part(NamedTuple):
    """What a text alone tells about a piece."""

    text: str
    kind: Kind
    label: str = ""  # as printed
    field: str = ""  # what the label announces; "place" for a mere town, "link" for the target of a link
    in_prose: bool = False


@dataclass(slots=True, eq=False)
class Piece:
    text: str
    kind: Kind
    label: str
    field: str
    in_prose: bool
    frame: Frame
    line: int
    row: int  # the number of its line within the block, or -1 if it does not start a line
    reading: Reading = NO_NAME
    gap: float = 0  # how deep the element is that also holds the piece before; a fraction more within a block

    @property
    def is_label(self) -> bool:
        """Unknown words before a colon are a label and may still be a name, as in "Acme: 555 0100"."""
        return self.label == self.text

    @property
    def continues_block(self) -> bool:
        return self.gap % 1 > 0

    @property
    def marked(self) -> str:
        """The field that its label or its class announces. A "title" that names a business is a name."""
        field = "" if self.is_label else self.field or self.frame.hint
        return "name" if field == "role" and self.reading.business and not self.reading.has_role else field


def firm_kinds(pieces: Iterable[Piece]) -> set[Kind]:
    """The kinds of contact that stand on their own."""
    return {piece.kind for piece in pieces if piece.kind in FIRM and not piece.in_prose and piece.field != "place"}
