"""gleanery search"""

from typing import Annotated

import typer

from gleanery.cli.options import EngineOption, IndexOption, MaxRequestsOption, OfflineOption, RefreshOption
from gleanery.cli.output import Format, FormatOption, complain, write_json, write_line
from gleanery.errors import InputError, SearchError, SettingsError


def search(
    phrases: Annotated[
        list[str] | None,
        typer.Argument(metavar="PHRASE", help="A page must have each. Quote a phrase of several words."),
    ] = None,
    engine: EngineOption = None,
    index: IndexOption = None,
    site: Annotated[str | None, typer.Option("--site", metavar="SITE", help="Only pages of this site.")] = None,
    not_sites: Annotated[
        list[str] | None, typer.Option("--not-site", metavar="SITE", help="No pages of this site. Repeatable.")
    ] = None,
    links_to: Annotated[str | None, typer.Option(metavar="SITE", help="Only pages that link to this site.")] = None,
    lang: Annotated[str | None, typer.Option("--lang", "-l", metavar="CODE", help="The language to search in.")] = None,
    limit: Annotated[int, typer.Option(min=0, max=1000, help="Pages to show; 0 only counts them.")] = 10,
    offline: OfflineOption = False,
    max_requests: MaxRequestsOption = None,
    refresh: RefreshOption = False,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Search for words and phrases. With no engine in the settings, it searches the local index."""
    from gleanery import settings
    from gleanery.cli.inputs import clean, read_inputs
    from gleanery.search import Query, Results, Searcher

    phrases, not_sites = read_inputs(phrases), read_inputs(not_sites)
    site, links_to, lang = (value and clean(value) for value in (site, links_to, lang))
    if not (phrases or site or links_to):
        raise InputError('give a phrase, as in: gleanery search "carbon tax", or --site or --links-to')
    chosen = engine or ("local" if index or settings.setting("engine") in (None, "none") else None)
    searcher = Searcher(chosen, index=index, offline=offline, max_requests=max_requests, refresh=refresh)
    if not searcher.engines:
        raise SettingsError("search needs an engine other than none")
    query = Query(tuple(phrases), lang=lang, limit=limit, site=site, not_sites=tuple(not_sites), links_to=links_to)
    counts = [one.abilities.hit_counts for one in searcher.engines] == [True]
    if limit == 0 and (not counts or (searcher.metered and (site or not_sites or links_to))):
        raise InputError("--limit 0 needs one engine that counts: local, opensearch, or wikipedia for phrases alone")
    results, error = Results(()), None
    try:
        results = searcher.search(query)
    except SearchError as failure:
        complain(error := str(failure))
    for warning in results.warnings:
        complain(warning, "warning")
    if output_format is Format.JSONL:
        found = {"total": results.total, "hits": results.hits, "warnings": results.warnings, "error": error}
        write_json({"query": phrases, "engine": searcher.name} | found)
    elif results.hits or not (error or results.warnings):
        shown = f"Hits that show it: {len(results.hits):,}"
        write_line(shown if results.total is None else f"Matching pages: {results.total:,}")
        for hit in results.hits:
            write_line()
            write_line((hit.title or "(no title)", "bold"), (f"  {hit.url}", "dim"))
            for snippet in hit.snippets:
                write_line(snippet, indent=2)
    raise typer.Exit(int(error is not None))
