"""A consensus and its disputed words, in the terminal or in a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from gleanery.cli.output import Part, report_saved, write_line

if TYPE_CHECKING:
    from gleanery.text.consensus import Consensus, Dispute

FORMATS = (".txt", ".html", ".jsonl")
MAX_SHOWN = 60  # characters of a reading


def write_consensus(voted: "Consensus") -> None:
    from gleanery.text.consensus.display import annotated_lines, doubt

    lines = list(annotated_lines(voted))
    for line in lines:
        write_line(*((text, "yellow" if is_disputed else "") for text, is_disputed in line.parts))
    write_line()
    for number, line in enumerate(lines, 1):
        for dispute in line.disputes:
            write_line((f"line {number:<4}", "dim"), *_readings(dispute))
    if not voted.confirmed:
        write_line((f"Unconfirmed: {doubt(voted)}.", "yellow"))


def _readings(dispute: "Dispute") -> Iterator[Part]:
    for number, reading in enumerate(dispute.readings):
        words = reading.text.replace("\n", " / ")
        shown = f"“{words[:MAX_SHOWN]}{'…' * (len(words) > MAX_SHOWN)}”" if words else "nothing"
        yield from ("  against " if number == 1 else ", " if number else "", (shown, "" if number else "bold"))
        yield f" ({', '.join(reading.sources)})", "dim"


def save_consensus(path: Path, titled: list[tuple[str, "Consensus"]], records: list[object]) -> None:
    import orjson

    from gleanery.saving import format_of, save

    if (kind := format_of(path, FORMATS)) == ".html":
        from gleanery.export.differences import as_page

        data = as_page(titled).encode("utf-8")
    elif kind == ".txt":
        data = "\n".join(f"{voted.text or ''}\n" for _, voted in titled).encode("utf-8")
    else:
        data = b"".join(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
    report_saved(path, save(path, data))
