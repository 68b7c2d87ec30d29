"""gleanery map"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli.batches import BatchOptions
from gleanery.cli.groups import MapperOptions, TermOptions, with_groups
from gleanery.cli.options import BaseIriOption, ThesaurusOption
from gleanery.cli.output import Complaints, Format, FormatOption, report_saved, write_json, write_line
from gleanery.limits import MAX_LIMIT

if TYPE_CHECKING:
    from gleanery.mapping import Answer, Mapper, Term

LONG_WEB_BATCH = 20


@with_groups
def map_terms(
    term_options: TermOptions,
    *,
    thesaurus: ThesaurusOption = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Your table with the answers (.csv, .tsv, .xlsx), SSSOM (.sssom.tsv), SKOS (.ttl), a report (.html)"
            " or .jsonl. Repeatable.",
        ),
    ] = None,
    with_suggestions: Annotated[
        bool, typer.Option("--with-suggestions", help="Put unreviewed suggestions into SKOS too.")
    ] = False,
    base_iri: BaseIriOption = None,
    mapper_options: MapperOptions,
    ignore_decisions: Annotated[bool, typer.Option("--ignore-decisions", help="Answer as before any review.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=MAX_LIMIT, help="Candidates of each relation.")] = 5,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show all candidates, each method's list and the quotes.")
    ] = False,
    batch_options: BatchOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Find the concept that means the same as a term, or the one to file it under."""
    from gleanery import export, settings, tables
    from gleanery.cli.answers import write_answer
    from gleanery.cli.spending import announce

    terms, outputs = term_options.read(), outputs or []
    for path in outputs:
        export.check_output(path, [terms.path], base_iri=base_iri)
        if path.suffix.lower() == ".xlsx":
            tables.check_fits_workbook(terms.sheet)
    mapper = mapper_options.open(thesaurus, use_decisions=not ignore_decisions)
    for path in outputs:
        export.check_output(path, [mapper.thesaurus.source])
    if mapper.searcher.metered and len(set(terms)) > 1:
        announce(mapper.estimate(terms), mapper.searcher, ask=not mapper_options.yes)
    prints = output_format is Format.JSONL or not outputs
    explain = explain or any(export.needs_methods(path) for path in outputs)
    tally, kept = _Tally(), []
    with batch_options.open(prints) as batch:
        asked = list(terms if prints else dict.fromkeys(terms))
        for answer in _shown(mapper.map_many(asked, limit=limit, explain=explain, batch=batch), asked, mapper, prints):
            tally.add(answer, shows_warnings=prints and output_format is Format.TEXT)
            kept += [answer] if outputs else []
            if output_format is Format.JSONL:
                write_json(answer)
            elif prints:
                write_answer(answer, explain)
        for path in outputs:
            written = export.write_answers(
                path, terms, kept, mapper.thesaurus, with_suggestions=with_suggestions, base_iri=base_iri
            )
            report_saved(path, written)
    if not prints:
        counts = ", ".join(f"{status} {count:,}" for status, count in tally.statuses.most_common())
        write_line(f"Different terms: {len(kept):,}" + f" ({counts})" * bool(kept))
    tally.report(mapper, has_engine=bool(mapper_options.engine or mapper_options.index or settings.setting("engine")))
    raise typer.Exit(int(tally.failures.count > 0))


def _shown(answers: Iterator["Answer"], terms: list["Term"], mapper: "Mapper", prints: bool) -> Iterator["Answer"]:
    """With a bar for a search of the web, which is no work for a batch."""
    from gleanery.progress import progress

    is_long = mapper.searcher.metered and len(terms) >= LONG_WEB_BATCH
    show_bar = is_long and not (prints and sys.stdout.isatty())  # a bar would garble answers on the same terminal
    if show_bar and not all(map(mapper.is_settled, terms)):
        mapper.prepare()
    with progress(f"Mapping {len(terms):,} terms", len(terms)) if show_bar else nullcontext(lambda _: None) as advance:
        for answer in answers:
            yield answer
            advance(1)


class _Tally:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.failures, self._warnings = Complaints(), Complaints("warning")
        self._unsure = self._unsearched = 0

    def add(self, answer: "Answer", shows_warnings: bool) -> None:
        from gleanery.cli.answers import own_warnings

        self.statuses[answer.status] += 1
        for warning in () if shows_warnings else own_warnings(answer):
            self._warnings.add(warning, answer.term)
        if answer.error:
            self.failures.add(answer.error, answer.term)
        elif not (answer.accepted or answer.exact or answer.status == "reviewed"):
            self._unsure += 1
            self._unsearched += not answer.searched and bool(answer.warnings)

    def report(self, mapper: "Mapper", has_engine: bool) -> None:
        from gleanery.progress import log

        if mapper.searcher.metered:
            rest = f"; unsure terms left without a search: {self._unsearched:,}" if self._unsearched else ""
            log.info(f"Requests sent: {mapper.searcher.requests:,}{rest}")
        if self.failures.count > 1:
            log.info(f"Terms with an error: {self.failures.count:,}")
        if self._unsure and not has_engine:
            log.info("A search engine can help with unsure terms: add `--engine wikipedia`, or run `gleanery setup`.")
