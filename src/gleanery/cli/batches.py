"""The options of the commands that take many inputs."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.watchdog import ITEM_SECONDS

if TYPE_CHECKING:
    from gleanery.batch import Batch


@dataclass
class BatchOptions:
    workers: Annotated[
        int | None,
        typer.Option(min=0, max=512, metavar="N", help="Worker processes. Default: one a core, where that pays."),
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler.")
    ] = None
    resume: Annotated[bool, typer.Option(help="Take the rows that the same command left when it was killed.")] = True
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="What a worker may spend on one input.")] = (
        ITEM_SECONDS
    )

    def open(self, prints: bool = True) -> "Batch":
        from gleanery.batch import Batch

        # A bar would garble answers on the same terminal.
        return Batch(**vars(self), show_progress=not (prints and sys.stdout.isatty()))
