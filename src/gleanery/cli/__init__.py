"""The command line. Each command imports what it needs when it runs, which keeps --help quick."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from gleanery import __version__
from gleanery.cli import (
    align,
    decisions,
    engines,
    index,
    job,
    lyrics,
    mapping,
    migrate,
    page,
    patterns,
    profiles,
    quality,
    review,
    search,
    serve,
    site,
    skills,
    thesaurus,
)
from gleanery.cli.output import complain, unread_lists
from gleanery.errors import GleaneryError
from gleanery.progress import log_to_stderr

INTERRUPTED = 130

app = typer.Typer(
    name="gleanery",
    help="Map free terms to the concepts of a thesaurus, with evidence for every answer.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("map")(mapping.map_terms)
app.command("review")(review.review)
app.command("job")(job.job)
app.command("job evaluate")(job.evaluate)
app.command("lyrics")(lyrics.lyrics)
app.command("align")(align.align)
app.command("site")(site.site)
app.command("profiles")(profiles.profiles)
app.command("skills")(skills.skills)
app.command("serve")(serve.serve)
app.command("search")(search.search)
app.command("page")(page.page)
app.command("setup")(engines.setup)
app.command("engines")(engines.engines)
app.add_typer(thesaurus.app, name="thesaurus")
thesaurus.app.command()(quality.check)
thesaurus.app.command()(quality.evaluate)
thesaurus.app.command()(migrate.migrate)
app.add_typer(decisions.app, name="decisions")
app.add_typer(index.app, name="index")
app.add_typer(patterns.app, name="patterns")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gleanery {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gleanery.plain")
    log_to_stderr()
    gc.set_threshold(100_000)  # a run makes many small objects and few cycles
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # its idle threads would spin for a tenth of a second
    try:
        # `job` takes any file names, so its one subcommand cannot be that of a group.
        is_evaluate = sys.argv[1:3] == ["job", "evaluate"]
        try:
            app(["job evaluate", *sys.argv[3:]] if is_evaluate else None, prog_name="gleanery")
        finally:
            with suppress(BrokenPipeError):  # as after `| head`
                sys.stdout.flush()  # at exit, a full disk would only be "ignored"
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:  # threads that wait for a server would hold up a normal exit
            sys.stdout.flush()
            os._exit(INTERRUPTED)
        if not leaving.code and unread_lists.count:
            sys.exit(1)
        raise
    except GleaneryError as error:
        complain(error)
        sys.exit(2)
    except MemoryError:
        complain("there is not enough memory; split the input, or close other programs")
        sys.exit(2)
    except OSError as error:
        complain(f"{error.filename or 'the output'}: {error.strerror or error}")
        with suppress(OSError):
            sys.stdout.close()  # else Python tries again to write what is left
        sys.exit(2)
