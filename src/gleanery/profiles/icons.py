"""Pictures that take the place of a label."""

import re
from typing import TYPE_CHECKING

from gleanery.profiles.wording import key
from gleanery.web import Document, Line

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MAX_LINE = 300  # characters
STEPS = 5  # nodes between a picture and its text
_FAX = re.compile(r"fax|print", re.IGNORECASE)
_FIELDS = {"marker": "address", "location": "address", "map-pin": "address", "geo-alt": "address", "phone": "phone"}
_ICON = re.compile("|".join(_FIELDS))


def pictured_fields(document: Document) -> dict[str, str]:
    """The field that the picture of a map's pin or a telephone announces, by the key of the text after it."""
    found = {}
    for icon in document.tree.css("i[class]:empty, span[class]:empty, svg[class]"):
        if not (word := _ICON.search(icon.attributes["class"] or "")):
            continue
        node: LexborNode | None = icon
        for _ in range(STEPS):
            if node is None:
                break
            if (following := node.next) is None:
                node = node.parent
            elif text := following.text(separator=" ").strip():
                found[key(text[:MAX_LINE])] = _FIELDS[word[0]]
                break
            else:
                node = following
    return found


def follows_fax_icon(line: Line, number: str) -> bool:
    if len(line.text) > MAX_LINE:
        return False
    position = line.start + line.text.find(number)
    node: LexborNode | None = next((span.node for span in line.spans if span.start <= position < span.end), None)
    for _ in range(STEPS):
        if node is None:
            break
        if (before := node.prev) is None:
            node = node.parent
        elif before.tag == "br" or before.text().strip():
            break
        elif before.is_element_node:
            return bool(_FAX.search(before.html or ""))
        else:
            node = before
    return False
