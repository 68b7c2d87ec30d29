"""gleanery lyrics"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli import options
from gleanery.cli.output import Complaints, Format, FormatOption, write_json, write_line
from gleanery.errors import InputError
from gleanery.limits import SONG_SECONDS

if TYPE_CHECKING:
    from gleanery.lyrics import Lyrics, LyricsFinder

MISSES = ("not found", "untagged", "failed")


def lyrics(
    artist: Annotated[str | None, typer.Argument(metavar="ARTIST", show_default=False)] = None,
    title: Annotated[str | None, typer.Argument(metavar="TITLE", show_default=False)] = None,
    pages: options.PagesOption = None,
    library: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write .txt or .lrc beside each track of a music folder.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With --library: look up, and write nothing.")] = False,
    album: Annotated[str, typer.Option(metavar="NAME", help="It tells recordings apart.", show_default=False)] = "",
    duration: Annotated[
        float | None, typer.Option(min=1, max=86_400, metavar="SECONDS", help="So does this, and it gives timings.")
    ] = None,
    lang: Annotated[str | None, typer.Option("--lang", "-l", metavar="CODE", help="Of the queries.")] = None,
    thesaurus: options.TopicsOption = None,
    lrclib: Annotated[bool, typer.Option(help="Ask LRCLIB, which needs no set-up.")] = True,
    engine: options.EngineOption = None,
    index: options.IndexOption = None,
    timeout: Annotated[float, typer.Option(min=0, max=3600, metavar="SECONDS", help="For each song.")] = SONG_SECONDS,
    offline: options.OfflineOption = False,
    allow_private: options.AllowPrivateOption = False,
    max_requests: options.MaxRequestsOption = None,
    refresh: options.RefreshOption = False,
    yes: options.YesOption = False,
    output: options.ConsensusOutputOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Find many versions of a song's lyrics, drop the wrong ones, and align the rest into one."""
    from gleanery import saving
    from gleanery.cli.differences import FORMATS, save_consensus
    from gleanery.cli.inputs import clean, given_pages
    from gleanery.lyrics import LyricsFinder
    from gleanery.search import Searcher
    from gleanery.web import Fetcher

    if library and (artist or title or pages or output or album or duration):
        raise InputError("--library takes all from the tags; leave out the song, its pages and --output")
    if not library and (dry_run or not (pages or ((artist or "").strip() and (title or "").strip()))):
        raise InputError(
            'give a song, as in: gleanery lyrics "John Newton" "Amazing Grace", or a folder with --library'
        )
    if output:
        saving.format_of(output := output.expanduser(), FORMATS)
        saving.check_writable(output, map(Path, pages or ()))
    searcher = Searcher(
        "none" if pages else engine, index=index, offline=offline, max_requests=max_requests, refresh=refresh
    )
    fetcher = Fetcher(offline=offline, allow_private=allow_private, refresh=refresh)
    finder = LyricsFinder(searcher, lrclib=lrclib, lang=lang, thesaurus=thesaurus, fetcher=fetcher, timeout=timeout)
    failures = Complaints()
    if library:
        _add_to_folder(library, finder, failures, output_format, dry_run=dry_run, ask=not yes)
        raise typer.Exit(int(failures.count > 0))
    given = given_pages(pages, fetcher, failures) if pages else None
    answer = finder.find(clean(artist or ""), clean(title or ""), album=clean(album), duration=duration, pages=given)
    if answer.error:
        failures.add(answer.error)
    elif given == [] and failures.count:
        answer.error = "no page could be read"
    if output_format is Format.JSONL:
        write_json(answer)
    elif not (output and answer.text):
        _write_answer(answer)
    if output and answer.text:
        save_consensus(output, [(_name(answer), answer)], [answer])
    raise typer.Exit(int(failures.count > 0))


def _name(answer: "Lyrics") -> str:
    return " – ".join(filter(None, (answer.artist, answer.title)))[:200] or "Lyrics"


def _write_answer(answer: "Lyrics") -> None:
    from gleanery.cli.differences import write_consensus

    write_line((_name(answer), "bold"), (f"  ({answer.lang})" if answer.lang else "", "dim"))
    write_line()
    if answer.text:
        write_consensus(answer)
    else:
        write_line(
            ("failed" if answer.error else "an instrumental" if answer.instrumental else "no lyrics found", "red")
        )
    if answer.topics:
        write_line(("Topics: ", "dim"), ", ".join(topic.label for topic in answer.topics))
    for source in answer.sources:
        copies = f" (copies: {len(source.copies)})" * bool(source.copies)
        write_line((f"{source.agreement:7.0%}  {source.url}{copies}", "dim"))
    for page in answer.rejected:
        write_line((f"dropped  {page.url}: {page.reason}", "dim"))
    for warning in answer.warnings if not answer.error else ():
        write_line((warning, "yellow"))


def _add_to_folder(
    path: Path, finder: "LyricsFinder", failures: Complaints, output_format: Format, *, dry_run: bool, ask: bool
) -> None:
    from gleanery.cli.spending import announce
    from gleanery.lyrics import MusicFolder
    from gleanery.progress import log

    folder, counts, misses, warnings = MusicFolder(path), Counter[str](), [], Complaints("warning")
    announce(finder.estimate(folder.without_lyrics()), finder.searcher, ask)
    for track in folder.add_lyrics(finder, dry_run=dry_run):
        counts[track.status] += 1
        if track.error:
            failures.add(track.error, track.path[-60:])
        for warning in track.lyrics.warnings if track.lyrics and not track.error else ():
            warnings.add(warning)
        if output_format is Format.JSONL:
            write_json(track)
        elif track.status in MISSES:
            misses.append(track)
        elif track.status != "exists":
            doubt = "  unconfirmed" if track.lyrics and track.lyrics.text and not track.lyrics.confirmed else ""
            write_line((f"{track.status:<13}", "green"), track.file or track.path, (doubt, "dim"))
    for track in misses:
        write_line((f"{track.status:<13}", "red"), track.path)
    summary = "".join(f", {status}: {count:,}" for status, count in counts.most_common())
    log.info(f"Tracks: {len(folder.tracks):,}{summary}" + ". Nothing was written" * dry_run)
