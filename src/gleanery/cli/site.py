"""gleanery site"""

from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli import options
from gleanery.cli.batches import BatchOptions
from gleanery.cli.groups import with_groups
from gleanery.cli.output import Complaints, Format, FormatOption, write_json, write_line
from gleanery.errors import InputError
from gleanery.limits import SITE_SECONDS

if TYPE_CHECKING:
    from gleanery.sites import SiteAnswer


@with_groups
def site(
    addresses: Annotated[list[str] | None, typer.Argument(metavar="URL", help="With or without https://.")] = None,
    source: Annotated[
        str | None, typer.Option("--input", "-i", metavar="FILE", help="One address a line, or a table; - is stdin.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The table's column with the addresses.")] = None,
    pages: options.PagesOption = None,
    lang: Annotated[str | None, typer.Option("--lang", "-l", metavar="CODE", help="The language to prefer.")] = None,
    thesaurus: options.TopicsOption = None,
    engine: options.EngineOption = None,
    index: options.IndexOption = None,
    timeout: Annotated[float, typer.Option(min=0, max=3600, metavar="SECONDS", help="For each site.")] = SITE_SECONDS,
    offline: options.OfflineOption = False,
    allow_private: options.AllowPrivateOption = False,
    max_requests: options.MaxRequestsOption = None,
    refresh: options.RefreshOption = False,
    yes: options.YesOption = False,
    limit: Annotated[int, typer.Option(min=0, max=200, help="Candidates to give.")] = 10,
    explain: Annotated[bool, typer.Option("--explain", help="Show the candidates and each rule's share.")] = False,
    *,
    batch_options: BatchOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Say what a site is, in the words of pages that link to it. With no engine set up, it asks Wikipedia."""
    from gleanery.cli.inputs import given_pages, read_inputs
    from gleanery.cli.spending import announce
    from gleanery.search import Searcher
    from gleanery.sites.summariser import SiteSummariser, default_engine
    from gleanery.web import Fetcher

    if not addresses and source is None:
        raise InputError("give an address, as in: gleanery site example.org, or a file of them with --input")
    inputs, failures = read_inputs(addresses, source, column), Complaints()
    chosen = "none" if pages else engine or (None if index else default_engine())
    searcher = Searcher(chosen, index=index, offline=offline, max_requests=max_requests, refresh=refresh)
    fetcher = Fetcher(offline=offline, allow_private=allow_private, refresh=refresh, timeout=timeout)
    summariser = SiteSummariser(searcher, lang=lang, thesaurus=thesaurus, fetcher=fetcher, timeout=timeout)
    if len(set(inputs)) > 1:
        announce(summariser.estimate(len(set(inputs))), searcher, ask=not yes)
    given = given_pages(pages, fetcher, failures) if pages else None
    with batch_options.open() as batch:
        for answer in summariser.summarise_many(inputs, pages=given, limit=limit, batch=batch):
            if output_format is Format.JSONL:
                write_json(answer)
            else:
                _write_answer(answer, explain)
            if answer.error:
                failures.add(answer.error, answer.site)
    raise typer.Exit(int(failures.count > 0))


def _write_answer(answer: "SiteAnswer", explain: bool) -> None:
    write_line((answer.site[:200], "bold"))
    if answer.summary:
        write_line((answer.summary, "green"), indent=2)
        said = "the site's own words" if answer.own_words else f"linking pages: {answer.linking_pages:,}"
        write_line((f"{answer.evidence[0].url} ({said})", "dim"), indent=2)
    else:
        cause = f"no description found (linking pages: {answer.linking_pages:,})"
        write_line(("failed" if answer.error else cause, "red"), indent=2)
    if answer.topics:
        write_line(("Topics: ", "dim"), ", ".join(topic.label for topic in answer.topics), indent=2)
    for warning in answer.warnings:
        write_line((warning, "yellow"), indent=2)
    for one in answer.candidates if explain else ():
        write_line(f"{one.score:6.2f}  ", (one.text, "bold"), indent=2)
        write_line(
            (f"{one.url} ({one.form}" + f", copies: {len(one.copies)}" * bool(one.copies) + ")", "dim"), indent=10
        )
        write_line(", ".join(f"{rule} {share:+.2f}" for rule, share in one.rules.items() if share), indent=10)
    write_line()
