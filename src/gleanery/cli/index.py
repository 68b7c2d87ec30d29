"""gleanery index"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli.options import AllowPrivateOption, DelayOption, IndexOption, OfflineOption, TimeoutOption
from gleanery.cli.output import Complaints, Format, FormatOption, complain, write_field, write_json, write_line
from gleanery.errors import GleaneryError, InputError, SearchError

if TYPE_CHECKING:
    from gleanery.web import Page

PAGE_BYTES = 100_000  # what an address counts for on the progress bar

IndexEngineOption = Annotated[
    str | None,
    typer.Option("--engine", metavar="NAME", help="local or opensearch. Default: the one in the settings, else local."),
]

app = typer.Typer(help="Build a search index of your own pages.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def add(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH_OR_URL", help="HTML, Markdown, text, JSON Lines or WARC, or folders of them."),
    ] = None,
    listing: Annotated[
        str | None, typer.Option("--input", "-i", metavar="FILE", help="More of them, one a line; - is stdin.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="Their column, if --input is a table.")] = None,
    engine: IndexEngineOption = None,
    index: IndexOption = None,
    offline: OfflineOption = False,
    allow_private: AllowPrivateOption = False,
    delay: DelayOption = None,
    timeout: TimeoutOption = None,
) -> None:
    """Add pages. One whose address is known replaces the old one."""
    from gleanery.cli.inputs import read_inputs, sort_sources
    from gleanery.parallel import in_turns
    from gleanery.progress import log, progress
    from gleanery.search.registry import open_index
    from gleanery.web import Fetcher, read_pages
    from gleanery.web.addresses import host
    from gleanery.web.sources import survey

    given = list(dict.fromkeys(source.strip() for source in read_inputs(sources, listing, column)))
    paths, urls, missing = sort_sources(given)
    size, others = survey(paths)
    if others:
        log.info(f"Files of other kinds, which are passed over: {others:,}")
    fetcher = Fetcher(offline=offline, allow_private=allow_private, delay=delay, timeout=timeout, refresh=True)

    def pages(advance: Callable[[float], None]) -> Iterator["Page | GleaneryError"]:
        yield from missing
        for path in paths:
            yield from read_pages(path, advance)
        for page in fetcher.fetch_many(in_turns(urls, host), trusted=True):
            yield page
            advance(PAGE_BYTES)

    complaints = Complaints()

    def report(error: Exception) -> None:
        """Only this list tells which pages the server lacks, so it is never cut short."""
        (complain if type(error) is SearchError else complaints.add)(error)

    own = open_index(engine, index, create=True, offline=offline)
    with progress("Indexing", size + PAGE_BYTES * len(urls)) as advance:
        added = own.add(pages(advance), report)
    counts = {"replaced": added.replaced, "unchanged": added.unchanged, "skipped with errors": added.failed}
    rest = "".join(f", {name}: {count:,}" for name, count in counts.items() if count)
    write_line(f"Pages added: {added.new:,}{rest}. In {own.location} now: {len(own):,}")
    raise typer.Exit(int(added.failed > 0))


@app.command()
def stats(
    engine: IndexEngineOption = None,
    index: IndexOption = None,
    offline: OfflineOption = False,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Show what the index holds."""
    from gleanery.search.registry import open_index

    found = open_index(engine, index, offline=offline).stats()
    if output_format is Format.JSONL:
        write_json(found)
        return
    write_line((found.location, "bold"))
    write_field("Pages", [f"{found.pages:,}, of which {found.pages_with_html:,} with HTML"])
    write_field("Links", [f"{found.links:,}"])
    write_field("On disk", [f"{found.bytes / 1e6:,.1f} MB"])
    write_field("Main sites", (f"{site} ({count:,})" for site, count in found.sites.items()))


@app.command()
def remove(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="PATH_OR_URL", help="A page's address, its file, or a folder.")
    ] = None,
    sites: Annotated[
        list[str] | None, typer.Option("--site", metavar="SITE", help="All pages of a domain or path. Repeatable.")
    ] = None,
    engine: IndexEngineOption = None,
    index: IndexOption = None,
    offline: OfflineOption = False,
) -> None:
    """Remove pages from the index. The files stay."""
    from gleanery.cli.inputs import read_inputs
    from gleanery.search.registry import open_index
    from gleanery.web.sources import file_address

    if not (sources or sites):
        raise InputError("give the pages to remove, or --site")
    own = open_index(engine, index, offline=offline)
    removed = {site: own.remove_site(site) for site in read_inputs(sites)}
    for source in read_inputs(sources):
        count = own.remove(source)
        if not count and source.strip() and "://" not in source:  # an empty argument must not mean this folder
            count = own.remove(address := file_address(Path(source))) or own.remove(address, below=True)
        removed[source] = removed.get(source, 0) + count
    unknown = Complaints()
    for source in (source for source, count in removed.items() if not count):
        unknown.add(f"the index has no page at '{source}'")
    write_line(f"Pages removed: {sum(removed.values()):,}. In {own.location} now: {len(own):,}")
    raise typer.Exit(int(unknown.count > 0))
