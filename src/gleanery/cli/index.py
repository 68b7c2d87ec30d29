"""gleanery index and gleanery search"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from gleanery.cli.options import IndexOption
from gleanery.cli.output import Format, FormatOption, complain, write_json, write_line
from gleanery.errors import InputError

MAX_COMPLAINTS = 20

app = typer.Typer(help="Build a local search index of your own pages.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="JSON Lines: plain, .gz or .xz.")],
    index: IndexOption = None,
) -> None:
    """Add pages: {"url", "title", "text"} or {"url", "html"}, one a line. A known url is replaced."""
    from gleanery.progress import progress
    from gleanery.search import LocalIndex, Page, read_pages

    if missing := [path for path in paths if not path.is_file()]:
        raise InputError(f"{missing[0]} is not a file")
    problems = 0

    def pages(advance: Callable[[float], None]) -> Iterator[Page]:
        nonlocal problems
        for path in paths:
            for page in read_pages(path):
                if isinstance(page, Page):
                    yield page
                elif (problems := problems + 1) <= MAX_COMPLAINTS:
                    complain(page)
            advance(path.stat().st_size)

    engine = LocalIndex(index, create=True)
    with progress("Indexing", sum(path.stat().st_size for path in paths)) as advance:
        added = engine.add(pages(advance))
    skipped = f", skipped {problems:,} with errors" if problems else ""
    write_line(f"Pages added: {added:,}{skipped}. In {engine.folder} now: {len(engine):,}")
    raise typer.Exit(int(problems > 0))


def search(
    phrases: Annotated[
        list[str], typer.Argument(metavar="PHRASE", help="A page must have each. Quote a phrase of several words.")
    ],
    index: IndexOption = None,
    engine: Annotated[str, typer.Option(metavar="NAME", help="The engine to ask.")] = "local",
    limit: Annotated[int, typer.Option(min=0, max=1000, help="Pages to show; 0 only counts them.")] = 10,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Search the local index for words and phrases."""
    from gleanery.cli.inputs import read_inputs
    from gleanery.search import Query, open_engine

    phrases = read_inputs(phrases, None, None)
    chosen = open_engine(engine, index)
    if chosen is None:
        raise InputError("search needs an engine other than none")
    results = chosen.search(Query(tuple(phrases), limit=limit))
    if output_format is Format.JSONL:
        write_json({"query": phrases, "engine": chosen.name, "total": results.total, "hits": results.hits})
        return
    write_line(f"Matching pages: {results.total:,}")
    for hit in results.hits:
        write_line()
        write_line((hit.title or "(no title)", "bold"), (f"  {hit.url}", "dim"))
        for snippet in hit.snippets:
            write_line(snippet, indent=2)
