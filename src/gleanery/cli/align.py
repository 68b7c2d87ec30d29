"""gleanery align"""

from itertools import tee
from pathlib import Path
from typing import Annotated

import typer

from gleanery.cli import options
from gleanery.cli.output import Complaints, Format, FormatOption, write_json, write_line
from gleanery.errors import InputError


def align(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help="Versions of one text.")] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--input", "-i", metavar="FILE", help="Many texts: JSON Lines, or a table of id, source and text."
        ),
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option("--lang", "-l", metavar="CODE", help="For word frequencies, or none. Default: guessed."),
    ] = None,
    output: options.ConsensusOutputOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Make one text from several versions of it, such as transcripts or OCR, and show where they differ."""
    from dataclasses import fields

    from gleanery import saving
    from gleanery.cli.differences import FORMATS, save_consensus, write_consensus
    from gleanery.text.consensus import Aligner, Consensus
    from gleanery.text.consensus.reading import read_texts, read_versions

    if bool(paths) == (source is not None):
        raise InputError("give either the files with the versions of a text, or --input with many texts")
    if output:
        saving.format_of(output := output.expanduser(), FORMATS)
        saving.check_writable(output, [*(paths or ()), Path(source) if source else None])
    failures, titled, records = Complaints(), [], list[object]()
    names, texts = tee(read_texts(source) if source else [read_versions(paths or [], failures.add)])
    for text, outcome in zip(names, Aligner(lang).align_many(text.versions for text in texts), strict=True):
        voted, error = (Consensus(), str(outcome)) if isinstance(outcome, InputError) else (outcome, None)
        record = {"id": text.id, **{part.name: getattr(voted, part.name) for part in fields(voted)}, "error": error}
        if error:
            failures.add(error)
        if output:
            titled.append((str(text.id), voted))
            records.append(record)
        if output_format is Format.JSONL:
            write_json(record)
        elif not output:
            if source:
                write_line((str(text.id), "bold"))
            if voted.text:
                write_consensus(voted)
            else:
                write_line(("failed" if error else "no version has words", "red"))
    if output:
        save_consensus(output, titled, records)
    raise typer.Exit(int(failures.count > 0))
