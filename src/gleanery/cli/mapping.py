"""gleanery map"""

import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from gleanery.cli.options import IndexOption, LangOption, ModelOption, OfflineOption, ThesaurusOption
from gleanery.cli.output import Format, FormatOption, complain, write_json
from gleanery.errors import InputError
from gleanery.limits import MAX_LIMIT, MIN_CONFIDENCE

LONG_BATCH = 500


def map_terms(
    terms: Annotated[list[str] | None, typer.Argument(metavar="TERM", help="Quote a term of several words.")] = None,
    source: Annotated[
        str | None,
        typer.Option("--input", "-i", metavar="FILE", help="One term a line, or a CSV, TSV or xlsx table; - is stdin."),
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The table's column with the terms.")] = None,
    thesaurus: ThesaurusOption = None,
    lang: LangOption = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="IRI", help="Only concepts of this type. Repeatable.")
    ] = None,
    schemes: Annotated[
        list[str] | None, typer.Option("--scheme", metavar="IRI", help="Only concepts in this scheme. Repeatable.")
    ] = None,
    under: Annotated[
        list[str] | None, typer.Option(metavar="CONCEPT", help="Only this concept and those below it. Repeatable.")
    ] = None,
    engine: Annotated[
        str | None, typer.Option(metavar="NAME", help="none or local. Default: the one in the settings, else none.")
    ] = None,
    index: IndexOption = None,
    offline: OfflineOption = False,
    model: ModelOption = None,
    limit: Annotated[int, typer.Option(min=1, max=MAX_LIMIT, help="Candidates of each relation.")] = 5,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="What an accepted answer needs.")
    ] = MIN_CONFIDENCE,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show all candidates, each method's list and the quotes.")
    ] = False,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Find the concept that means the same as a term, or the one to file it under."""
    from gleanery.cli.answers import write_answer
    from gleanery.cli.inputs import read_inputs
    from gleanery.mapping.mapper import Mapper
    from gleanery.progress import log, progress
    from gleanery.search import open_engine

    if not terms and source is None:
        raise InputError('give a term, as in: gleanery map "carbon tax", or a file of terms with --input')
    inputs = read_inputs(terms or [], source, column)
    chosen = open_engine(engine, index)
    mapper = Mapper(
        thesaurus,
        lang=lang,
        engine="none" if chosen is None else chosen,
        model=model,
        types=types or (),
        schemes=schemes or (),
        under=under or (),
        min_confidence=min_confidence,
    )
    log.info(f"Thesaurus {mapper.thesaurus.name}, language {mapper.lang}, engine {mapper.engine_name}")
    failed = False
    # A bar would garble answers that go to the same terminal.
    show_bar = len(inputs) >= LONG_BATCH and not sys.stdout.isatty()
    if show_bar:
        mapper.prepare()
    with (
        progress(f"Mapping {len(inputs):,} terms", len(inputs)) if show_bar else nullcontext(lambda _: None) as advance
    ):
        for answer in mapper.map_many(inputs, limit=limit, explain=explain):
            if output_format is Format.JSONL:
                write_json(answer)
            else:
                write_answer(answer, explain)
            if answer.error:
                complain(f"{answer.term[:60]}: {answer.error}")
                failed = True
            advance(1)
    raise typer.Exit(int(failed))
