"""Consensus texts as one HTML page, with who says what beside each line."""

from collections.abc import Sequence

from gleanery.export.pages import render
from gleanery.text.consensus import Consensus
from gleanery.text.consensus.display import annotated_lines, doubt


def as_page(titled: Sequence[tuple[str, Consensus]]) -> str:
    return render("differences.html", texts=titled, lines=annotated_lines, doubt=doubt)
