"""Writing results and complaints, on any console."""

import codecs
import sys
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


FormatOption = Annotated[Format, typer.Option("--format", help="text to read, or one JSON object a line.")]
Part = str | tuple[str, str]  # text, or text and its style

_PLAIN = {"“": '"', "”": '"', "’": "'", "›": ">", "…": "...", "·": "|", "×": "x", "—": "-", "–": "-"}


def _plain(error: UnicodeError) -> tuple[str, int]:
    """The nearest ASCII for characters that a console's encoding lacks."""
    assert isinstance(error, UnicodeEncodeError)
    missing = (unicodedata.normalize("NFKD", c)[0] for c in error.object[error.start : error.end])
    return "".join(_PLAIN.get(c, c if c.isascii() else "?") for c in missing), error.end


codecs.register_error("gleanery.plain", _plain)


def write_json(record: object) -> None:
    """JSON is UTF-8 whatever the console's encoding."""
    import orjson

    sys.stdout.buffer.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def write_line(*parts: Part, indent: int = 0) -> None:
    """One line, coloured and wrapped on a terminal. Text from files and pages can never act as markup."""
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    styled = [(_printable(text), style) for text, style in styled]
    if not sys.stdout.isatty():
        print(" " * indent + "".join(text for text, _ in styled))
        return
    import rich
    from rich.padding import Padding
    from rich.text import Text

    rich.get_console().print(Padding(Text.assemble(*styled), (0, 0, 0, indent), expand=False))


def write_field(name: str, values: Iterable[str]) -> None:
    for number, value in enumerate(values):
        write_line((f"{'' if number else name:<13}", "dim"), value, indent=2)


def complain(problem: object, kind: str = "error") -> None:
    print(f"{kind}: {_printable(str(problem))}", file=sys.stderr)


def report_saved(wanted: Path, written: Path) -> None:
    if written.name != wanted.name:
        complain(f"{wanted} is in use, so another name is taken", "warning")
    print(f"Wrote {_printable(str(written))}", file=sys.stderr)


class Complaints:
    """Tells the first few problems of a batch, and a cause that repeats only once."""

    MAX_SHOWN = 20

    def __init__(self, kind: str = "error") -> None:
        self.count, self._kind = 0, kind
        self._causes: set[str] = set()

    def add(self, cause: object, subject: str = "") -> None:
        self.count += 1
        if str(cause) not in self._causes and len(self._causes) < self.MAX_SHOWN:
            self._causes.add(str(cause))
            complain(f"{subject[:60]}: {cause}" if subject else cause, self._kind)


unread_lists = Complaints()  # those of a folder cost only themselves, and make the exit status 1


def _printable(text: str) -> str:
    return "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
