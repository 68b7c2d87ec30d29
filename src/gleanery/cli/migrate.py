"""gleanery thesaurus migrate"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli.groups import MapperOptions, with_groups
from gleanery.cli.output import Complaints, Format, FormatOption, report_saved, write_json, write_line

if TYPE_CHECKING:
    from gleanery.editing import Change


@with_groups
def migrate(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The earlier edition: a file or a name.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The later one.")],
    *,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A table: .csv, .tsv or .xlsx.")
    ] = None,
    mapper_options: MapperOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """List the concepts that left or were deprecated, with the publisher's replacement or else ours."""
    from gleanery import editing, export, saving, tables
    from gleanery.cli.spending import announce
    from gleanery.editing.migration import open_terms
    from gleanery.progress import log
    from gleanery.thesaurus import Thesaurus

    earlier, mapper = Thesaurus(old), mapper_options.open(new)
    sources = [earlier.source, mapper.thesaurus.source]
    if output:
        saving.format_of(output, tables.EXTENSIONS)
        saving.check_writable(output, sources)
    if mapper.searcher.metered:
        announce(mapper.estimate(open_terms(earlier, mapper).values()), mapper.searcher, ask=not mapper_options.yes)
    changes, failures = editing.migrate(earlier, mapper), Complaints()
    for change in changes:
        if output_format is Format.JSONL:
            write_json(change)
        elif not output:
            _write_change(change)
        if change.error:
            failures.add(change.error, change.label)
    if output:
        report_saved(output, export.write_changes(output, changes, sources))
    counts = ", ".join(f"{name} {count:,}" for name, count in Counter(c.source for c in changes).most_common())
    log.info(
        f"Retired: {len(changes):,} of {len(earlier):,} concepts" + f". Replacements by source: {counts}" * bool(counts)
    )
    raise typer.Exit(int(failures.count > 0))


def _write_change(change: "Change") -> None:
    from gleanery.cli.answers import own_warnings
    from gleanery.editing.worksheet import alternatives

    write_line((change.label, "bold"), f"  {change.change}", (f"  {change.iri}", "dim"))
    for one in change.replacements:
        source = f"{change.source}, {one.confidence:.0%}" if change.source == "suggestion" else change.source
        lead = "use " if one.relation == "same" else "use the broader "
        write_line(lead, (one.label, "bold green"), f" ({source})", (f"  {one.iri}", "dim"), indent=2)
    if not change.replacements:
        write_line(("no replacement found", "red"), indent=2)
    for warning in own_warnings(change):
        write_line((warning, "yellow"), indent=2)
    if others := alternatives(change.alternatives):
        write_line((f"or {others}", "dim"), indent=2)
