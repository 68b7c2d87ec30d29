"""Sets of options that several commands take. A command names the set, and gets its values as one object."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gleanery.cli import options
from gleanery.errors import InputError
from gleanery.limits import MIN_CONFIDENCE, REQUESTS_PER_TERM

if TYPE_CHECKING:
    from gleanery.editing import TermList
    from gleanery.mapping import Mapper


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each dataclass parameter in its place."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: one.annotation for name, one in own.items() if is_dataclass(one.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def run(**values: Any) -> None:
        built = {name: group(**{field: values.pop(field) for field in fields[name]}) for name, group in groups.items()}
        command(**values, **built)

    flat = [one.replace(kind=one.KEYWORD_ONLY) for name in own for one in fields.get(name, {name: own[name]}).values()]
    vars(run)["__signature__"] = inspect.Signature(flat)
    run.__annotations__ = {one.name: one.annotation for one in flat}
    return run


@dataclass
class TermOptions:
    terms: Annotated[list[str] | None, typer.Argument(metavar="TERM", help="Quote a term of several words.")] = None
    source: Annotated[
        str | None,
        typer.Option(
            "--input", "-i", metavar="FILE", help="One term a line, a CSV, TSV or xlsx table, or a folder; - is stdin."
        ),
    ] = None
    column: options.ColumnOption = None
    context_column: options.ContextColumnOption = None
    context: Annotated[
        str,
        typer.Option(
            metavar="TEXT", help="A definition or sentence that tells what the TERM means.", show_default=False
        ),
    ] = ""
    sheet: options.SheetOption = None
    split: Annotated[
        str | None, typer.Option(metavar="CHARACTERS", help='What parts several terms in a cell, such as ";,".')
    ] = None

    def read(self) -> "TermList":
        from gleanery.cli.inputs import clean, read_list
        from gleanery.editing import TermList
        from gleanery.mapping import Term

        typed = [Term(clean(term), clean(self.context)) for term in self.terms or ()]
        if self.context and not typed:
            raise InputError("--context is for a term on the command line; a table takes --context-column")
        if self.source is None:
            if self.column or self.context_column or self.sheet:
                raise InputError("--column, --context-column and --sheet need --input")
            if not typed:
                raise InputError('give a term, as in: gleanery map "carbon tax", or a file of terms with --input')
            return TermList.of(typed).split(self.split)
        listed = read_list(self.source, column=self.column, context_column=self.context_column, sheet=self.sheet)
        return (TermList.of([*typed, *listed], listed.path) if typed else listed).split(self.split)


@dataclass
class MapperOptions:
    lang: options.LangOption = None
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="IRI", help="Only concepts of this type. Repeatable.")
    ] = None
    schemes: Annotated[
        list[str] | None, typer.Option("--scheme", metavar="IRI", help="Only concepts in this scheme. Repeatable.")
    ] = None
    under: Annotated[
        list[str] | None, typer.Option(metavar="CONCEPT", help="Only this concept and those below it. Repeatable.")
    ] = None
    min_confidence: Annotated[float, typer.Option(min=0, max=1, help="What an accepted answer needs.")] = MIN_CONFIDENCE
    engine: options.EngineOption = None
    index: options.IndexOption = None
    offline: options.OfflineOption = False
    max_requests: options.MaxRequestsOption = None
    requests_per_term: Annotated[
        int, typer.Option(min=1, max=50, metavar="N", help="The most search requests for one term.")
    ] = REQUESTS_PER_TERM
    refresh: options.RefreshOption = False
    yes: options.YesOption = False
    model: options.ModelOption = None
    patterns: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="A folder of your own pattern files."),
    ] = None

    def open(self, thesaurus: str | None, *, use_decisions: bool = True) -> "Mapper":
        from gleanery import settings
        from gleanery.mapping import Mapper
        from gleanery.progress import log
        from gleanery.search import Searcher

        if self.patterns:  # every layer reads pattern files, through this setting
            os.environ[settings.variable("patterns")] = str(self.patterns)
        searcher = Searcher(
            self.engine, index=self.index, offline=self.offline, max_requests=self.max_requests, refresh=self.refresh
        )
        mapper = Mapper(
            thesaurus,
            lang=self.lang,
            engine=searcher,
            model=self.model,
            types=self.types or (),
            schemes=self.schemes or (),
            under=self.under or (),
            min_confidence=self.min_confidence,
            requests_per_term=self.requests_per_term,
            use_decisions=use_decisions,
        )
        log.info(f"Thesaurus {mapper.thesaurus.name}, language {mapper.lang}, engine {searcher.name}")
        return mapper
