"""gleanery job, and gleanery job evaluate"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli import options
from gleanery.cli.batches import BatchOptions
from gleanery.cli.groups import with_groups
from gleanery.cli.output import Format, FormatOption, report_saved, write_json, write_line
from gleanery.errors import InputError
from gleanery.limits import MIN_RELEVANCE

if TYPE_CHECKING:
    from gleanery.jobs import Advert, Offer
    from gleanery.web import Fetcher

ContextOption = Annotated[bool, typer.Option(help="Weigh skills by their block. Without, every match counts.")]


class Rows(StrEnum):
    ADVERTS = "adverts"
    SKILLS = "skills"
    COUNTS = "counts"


@with_groups
def job(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="FILE_OR_URL", help="HTML, Markdown, text, WARC, folders or tables.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--input", "-i", metavar="FILE", help="A table or JSON Lines of adverts, or one page a line."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column with the adverts. Default: the longest.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column that names them.")] = None,
    thesauri: options.ThesauriOption = None,
    occupations: Annotated[
        str | None, typer.Option(metavar="FILE_OR_NAME", help="Map the title to one of these, with its ISCO code.")
    ] = None,
    lang: Annotated[str | None, typer.Option("--lang", "-l", metavar="CODE", help="Default: guessed for each.")] = None,
    context: ContextOption = True,
    min_relevance: Annotated[float, typer.Option(min=0, max=1, help="What a skill needs.")] = MIN_RELEVANCE,
    deep: Annotated[
        bool | None, typer.Option(help="Also find skills that no label spells out. Default: with --thesaurus.")
    ] = None,
    propose: Annotated[bool, typer.Option(help="Propose a place for each skill that the ontology lacks.")] = True,
    model: options.ModelOption = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=".csv, .tsv, .xlsx, .jsonl, .jsonld or .xml.")
    ] = None,
    rows: Annotated[Rows | None, typer.Option(help="What a row of an output table is. Default: adverts.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Name the rule behind each value.")] = False,
    offline: options.OfflineOption = False,
    allow_private: options.AllowPrivateOption = False,
    delay: options.DelayOption = None,
    timeout: options.TimeoutOption = None,
    refresh: options.RefreshOption = False,
    *,
    batch_options: BatchOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Turn job adverts into records, with skills, their level, and whether they are required."""
    from gleanery import files, saving, tables
    from gleanery.cli.inputs import read_inputs
    from gleanery.cli.offers import Summary, write_offer
    from gleanery.jobs import JobExtractor, write_offers
    from gleanery.jobs.writing import FORMATS
    from gleanery.web import Fetcher

    if not sources and source is None:
        raise InputError("give an advert, as in: gleanery job advert.html, or a table of them with --input")
    if rows and not (output and files.extension(output.name) in tables.EXTENSIONS):
        raise InputError("--rows needs a table to write, as in: --output skills.xlsx")
    if output:
        saving.format_of(output := output.expanduser(), FORMATS)
        given = map(Path, filter(None, [*(sources or ()), source, *(thesauri or ()), occupations]))
        saving.check_writable(output, (path for path in given if path.suffix))
    fetcher = Fetcher(offline=offline, allow_private=allow_private, delay=delay, timeout=timeout, refresh=refresh)
    adverts = _adverts(read_inputs(sources), source, column, id_column, fetcher)
    extractor = JobExtractor(
        thesauri or "skills",
        occupations=occupations,
        lang=lang,
        model=model,
        context=context,
        min_relevance=min_relevance,
        deep=deep,
        propose=propose,
        fetcher=fetcher,
    )
    summary = Summary()

    def shown(offers: "Iterator[Offer]") -> "Iterator[Offer]":
        for offer in offers:
            if output_format is Format.JSONL:
                write_json(offer)
            elif not output:
                write_offer(offer, explain)
            summary.add(offer)
            yield offer

    with batch_options.open(prints=output_format is Format.JSONL or not output) as batch:
        offers, first = shown(extractor.extract_many(adverts, batch=batch)), []
        for offer in offers:  # a run in which nothing could be read must not replace earlier results
            first += [offer] if output else []
            if output and not offer.error:
                written = write_offers(
                    output, chain(first, offers), rows=(rows or Rows.ADVERTS).value, ontology=extractor.ontology
                )
                summary.write()
                report_saved(output, written)
    raise typer.Exit(int(summary.failures.count > 0))


def _adverts(
    sources: list[str], source: str | None, column: str | None, id_column: str | None, fetcher: "Fetcher"
) -> "Iterator[Advert | str]":
    from gleanery import files
    from gleanery.cli.inputs import read_page_names, sort_sources
    from gleanery.jobs.adverts import ROWS, Advert, read_adverts
    from gleanery.web.addresses import is_web_address

    def is_table(name: str) -> bool:
        return files.extension(name) in ROWS and not is_web_address(name)

    has_rows = source is not None and bool(column or is_table(source))
    named = sources + ([] if has_rows else read_page_names(None, source))
    if named and not has_rows:
        sort_sources(named)
    if (column or id_column) and not (has_rows or any(map(is_table, named))):
        raise InputError("--column and --id-column need a table")
    for are_tables, group in groupby(named, is_table):
        for name in group if are_tables else ():
            try:
                yield from read_adverts(name, column=column, id_column=id_column, fetcher=fetcher)
            except InputError as error:
                if len(named) == 1:
                    raise
                yield Advert(name, error=str(error))
        yield from () if are_tables else group
    if source and has_rows:
        yield from read_adverts(source, column=column, id_column=id_column, fetcher=fetcher)


def evaluate(
    corrected: Annotated[str, typer.Argument(metavar="CORRECTED", help="JSON Lines, as `job` writes them.")],
    results: Annotated[
        str | None, typer.Argument(metavar="RESULTS", help="Default: the pages that the ids name are read again.")
    ] = None,
    thesauri: options.ThesauriOption = None,
    context: ContextOption = True,
    model: options.ModelOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Compare results with corrected ones. A neighbouring level or a broader concept earns half."""
    from dataclasses import asdict, replace

    from gleanery.jobs import Advert, JobExtractor
    from gleanery.jobs.evaluation import Record, compare, read_records
    from gleanery.web import Page

    truth, extractor = (
        read_records(corrected),
        JobExtractor(thesauri or "skills", model=model, context=context, propose=False),
    )
    if not truth:
        raise InputError(f"{corrected} has no records")
    found: list[Record] = read_records(results) if results else []
    names = [] if results else [str(record["id"]) for record in truth]
    adverts = (
        Advert(name, Page(name, html=html)) if isinstance(html := record.get("html"), str) else name
        for name, record in zip(names, truth, strict=False)
    )
    for name, offer in zip(names, extractor.extract_many(adverts), strict=False):
        if offer.error:
            raise InputError(f"{offer.error}; give the results as a second file")
        found.append(asdict(replace(offer, id=name)))
    if output_format is Format.TEXT:
        write_line((f"{'':<18}{'found':>7}{'wanted':>7}{'P':>7}{'R':>7}{'F1':>7}   with partial credit", "dim"))
    for one in compare(found, truth, extractor.ontology):
        if output_format is Format.JSONL:
            write_json(one)
        else:
            shares = (one.precision, one.recall, one.f1, one.partial_precision, one.partial_recall, one.partial_f1)
            write_line(f"{one.field:<18}{one.found:7,}{one.wanted:7,}", *(f"{100 * share:7.1f}" for share in shares))
