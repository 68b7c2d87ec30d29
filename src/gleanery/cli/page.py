"""gleanery page"""

from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli.options import AllowPrivateOption, DelayOption, OfflineOption, RefreshOption, TimeoutOption
from gleanery.cli.output import Format, FormatOption, complain, write_json, write_line

if TYPE_CHECKING:
    from gleanery.web import Document

SHOWN_TAGS = 3


def page(
    sources: Annotated[list[str], typer.Argument(metavar="FILE_OR_URL", help="HTML, Markdown or text.")],
    offline: OfflineOption = False,
    allow_private: AllowPrivateOption = False,
    delay: DelayOption = None,
    timeout: TimeoutOption = None,
    refresh: RefreshOption = False,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Show a page as Gleanery reads it. Several pages of a site also show its template."""
    from gleanery.cli.inputs import read_inputs, sort_sources
    from gleanery.web import Fetcher, template_weights
    from gleanery.web.given import open_sources

    sort_sources(sources := read_inputs(sources))
    fetcher = Fetcher(offline=offline, allow_private=allow_private, delay=delay, timeout=timeout, refresh=refresh)
    given = list(open_sources(sources, fetcher))
    weights = iter(template_weights([one.page.document for one in given if one.page]))
    for one in given:
        if one.page:
            (_write_record if output_format is Format.JSONL else _write_lines)(one.page.document, next(weights))
            continue
        complain(one.error)
        if output_format is Format.JSONL:
            write_json({"url": one.source, "title": None, "lines": [], "links": [], "error": one.error})
    raise typer.Exit(int(any(one.error for one in given)))


def _write_record(document: "Document", weights: list[float]) -> None:
    placed = [(number, line) for number, block in enumerate(document.blocks) for line in block.lines]
    lines = [
        {"text": line.text, "start": line.start, "end": line.end, "block": block, "chain": line.chain}
        | {"html": document.source_span(line.start, line.end), "template": round(weight, 2)}
        for (block, line), weight in zip(placed, weights, strict=True)
    ]
    links = [{"url": link.url, "text": link.text, "start": link.start, "end": link.end} for link in document.links]
    write_json({"url": document.url, "title": document.title, "lines": lines, "links": links, "error": None})


def _write_lines(document: "Document", weights: list[float]) -> None:
    write_line((document.title or "(no title)", "bold"), (f"  {document.url}", "dim"))
    blank = "     " if any(weights) else ""
    for line, weight in zip(document.lines, weights, strict=True):
        template = f"{weight:4.0%} " if weight else blank
        write_line((f"{template}{'>'.join(line.chain[-SHOWN_TAGS:]):<20} ", "dim"), line.text, indent=2)
    write_line()
