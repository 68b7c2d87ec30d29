"""Pictures that take the place of a label."""

import re
from typing import TYPE_CHECKING

from gleanery.web import Line

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

MAX_LINE = 300  # characters
STEPS = 5  # nodes back and up from the number
_FAX = re.compile(r"fax|print", re.IGNORECASE)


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
