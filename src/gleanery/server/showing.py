"""A foreign page made fit to be shown: nothing that runs or loads, and each piece of text marked with its offset."""

import html
import re
import secrets
from itertools import groupby

from gleanery.web import Document

POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)
_ACTIVE = "script, link, base, meta, iframe, frame, object, embed, img:not([src^='data:'])"


def shown(source: str) -> str:
    """`POLICY` is what keeps it harmless. Taking out the rest also stops the look-ups that no policy covers."""
    document, mark, pieces = Document(source), secrets.token_hex(8), list[str]()
    spans = (span for line in document.lines for span in line.spans)
    for _, group in [(node, list(group)) for node, group in groupby(spans, lambda span: span.node.mem_id)]:
        content, done, parts = group[0].node.text_content or "", 0, []
        for span in group:  # in <pre>, one node has several lines
            words = document.text[span.start : span.end].split(" ")
            start = content.index(words[0], done)
            parts += [content[done:start], f'<g-text data-at="{span.start}">{html.escape(" ".join(words))}</g-text>']
            done = start
            for word in words:
                done = content.index(word, done) + len(word)
        pieces.append("".join(parts) + content[done:])
        group[0].node.replace_with(f"{mark}{len(pieces) - 1};")
    for node in reversed(document.tree.css(_ACTIVE)):
        node.decompose()
    for node in document.tree.css("a[href], area[href]"):
        node.attrs["href"] = "#"
    return re.sub(rf"{mark}(\d+);", lambda found: pieces[int(found[1])], document.tree.html or "")
