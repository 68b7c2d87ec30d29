"""gleanery profiles"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gleanery
from gleanery.cli import options
from gleanery.cli.batches import BatchOptions
from gleanery.cli.groups import with_groups
from gleanery.cli.output import Complaints, Format, FormatOption, report_saved, write_field, write_json, write_line
from gleanery.errors import InputError
from gleanery.limits import DIRECTORY_HITS, DIRECTORY_PAGES

if TYPE_CHECKING:
    from gleanery.profiles import Profile, ProfileAnswer
    from gleanery.profiles.answer import ChainReport

SHOWN_GROUPS = 3


@with_groups
def profiles(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="FILE_OR_URL", help="Pages, folders of them, or WARC files.")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--input", "-i", metavar="FILE", help="One page a line, or a table; - is stdin.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The table's column with the pages.")] = None,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="Read the pages that an engine finds.")] = None,
    hits: Annotated[
        int, typer.Option(min=1, max=100, metavar="N", help="Pages to take from the search.")
    ] = DIRECTORY_HITS,
    follow: Annotated[bool, typer.Option("--follow", help="Read the whole directory, with detail pages.")] = False,
    max_pages: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most to follow from each input.")
    ] = DIRECTORY_PAGES,
    merge: Annotated[bool, typer.Option("--merge", help="Give each business once, from all pages.")] = False,
    region: Annotated[
        str | None, typer.Option(metavar="CODE", help="The country of the numbers, such as AT. Default: inferred.")
    ] = None,
    thesaurus: Annotated[
        str | None, typer.Option("--thesaurus", "-t", metavar="FILE_OR_NAME", help="Map categories to its concepts.")
    ] = None,
    lang: options.LangOption = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help=".csv, .tsv, .xlsx, .json, .jsonl, .xml or .vcf."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the tag chains, and why one won.")] = False,
    engine: options.EngineOption = None,
    index: options.IndexOption = None,
    offline: options.OfflineOption = False,
    allow_private: options.AllowPrivateOption = False,
    delay: options.DelayOption = None,
    timeout: options.TimeoutOption = None,
    max_requests: options.MaxRequestsOption = None,
    refresh: options.RefreshOption = False,
    *,
    batch_options: BatchOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Turn member lists, yellow pages, branch lists and staff pages into records."""
    from itertools import chain

    from gleanery import saving
    from gleanery.cli.inputs import clean, read_page_names, sort_sources
    from gleanery.profiles import ProfileExtractor, save_profiles
    from gleanery.profiles.formats import FORMATS
    from gleanery.search import Searcher
    from gleanery.web import Fetcher

    inputs = [one.strip() for one in read_page_names(sources, source, column)]
    if not inputs and search is None:
        raise InputError('give a page, as in: gleanery profiles members.html, or --search "plumbers in Linz"')
    paths = sort_sources(inputs)[0] if inputs else []
    if output:
        saving.format_of(output, FORMATS)
        saving.check_writable(output, [path for path in (*paths, source and Path(source)) if path and path.is_file()])
    extractor = ProfileExtractor(
        region=region,
        thesaurus=gleanery.Mapper(thesaurus, lang=lang, engine="none") if thesaurus else None,
        follow=follow,
        max_pages=max_pages,
        explain=explain,
        fetcher=Fetcher(offline=offline, allow_private=allow_private, delay=delay, timeout=timeout, refresh=refresh),
    )
    with batch_options.open() as batch:
        answers = extractor.extract_many(inputs, batch=batch)
        if search is not None:
            searcher = Searcher(engine, index=index, offline=offline, max_requests=max_requests, refresh=refresh)
            if not searcher.engines:
                raise InputError("--search needs an engine; give --engine or --index, or run `gleanery setup`")
            answers = chain(answers, extractor.search(clean(search), searcher, hits=hits, batch=batch))
        failures, found = Complaints(), []
        for answer in [extractor.merge(answers)] if merge else answers:
            found += answer.profiles if output else []
            if output_format is Format.JSONL:
                write_json(answer)
            else:
                _write_answer(answer, brief=bool(output), is_followed=follow)
            if answer.error:
                failures.add(answer.error)
        # A run in which nothing could be read must not replace earlier results.
        if output and (found or not failures.count):
            report_saved(output, save_profiles(found, output))
    raise typer.Exit(int(failures.count > 0))


def _write_answer(answer: "ProfileAnswer", brief: bool, is_followed: bool) -> None:
    count = len(answer.profiles)
    summary = f"{count:,} profile{'s' * (count > 1)}" if count else "failed" if answer.error else "no profile found"
    summary += f" on {len(answer.pages):,} pages" * (len(answer.pages) > 1)
    write_line((answer.source[:200], "bold"), (f"  {summary}", "green" if count else "red"))
    for report in answer.chains:
        _write_chain(report)
    for profile in () if brief else answer.profiles:
        _write_profile(profile, show_sources=len(answer.pages) > 1)
    for warning in answer.warnings:
        write_line((warning, "yellow"), indent=2)
    if answer.unvisited:
        advice = "" if is_followed else "; --follow reads them"
        write_line(
            (f"More pages: {len(answer.unvisited):,}, such as {answer.unvisited[0]}{advice}", "yellow"), indent=2
        )
    write_line()


def _write_profile(profile: "Profile", show_sources: bool) -> None:
    def numbers(printed: list[str]) -> list[str]:
        return [f"{one} ({profile.e164[one]})" if profile.e164.get(one, one) != one else one for one in printed]

    write_line()
    write_line((profile.name, "bold green"), (" (person)" * (profile.type == "person"), "dim"), indent=2)
    values: dict[str, Sequence[str | None]] = {
        "Role": [profile.role],
        "Category": [profile.category],
        "Concepts": [f"{concept.label} <{concept.iri}>" for concept in profile.concepts],
        "Address": [profile.address],
        "Phone": numbers(profile.phones),
        "Mobile": numbers(profile.mobiles),
        "Fax": numbers(profile.fax),
        "E-mail": profile.emails,
        "Website": [profile.website],
        "Contact": [profile.contact_person],
        "Description": [profile.description],
        "Other": [f"{label}: {value}" for label, value in profile.other.items()],
        "Conflicts": [f"{one.field}: {one.value} ({', '.join(one.sources)})" for one in profile.conflicts],
        "Sources": profile.sources * show_sources,
    }
    for name, texts in values.items():
        write_field(name, filter(None, texts))


def _write_chain(report: "ChainReport") -> None:
    write_line(f"{report.score:8.2f}  ", (report.chain, "bold"), indent=2)
    counts = f"{report.frequency:,} times, {report.with_contact:,} with contact data: "
    write_line(counts, (report.verdict, "green" if report.verdict == "chosen" else "yellow"), indent=12)
    write_line(", ".join(f"{signal} {share:+.2f}" for signal, share in report.signals.items()), indent=12)
    for texts in report.groups[:SHOWN_GROUPS]:
        write_line((" | ".join(texts)[:150], "dim"), indent=12)
