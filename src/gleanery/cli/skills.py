"""gleanery skills"""

from typing import TYPE_CHECKING, Annotated

import typer

from gleanery.cli import options
from gleanery.cli.batches import BatchOptions
from gleanery.cli.groups import with_groups
from gleanery.cli.output import Complaints, Format, FormatOption, write_json, write_line
from gleanery.errors import InputError
from gleanery.limits import MAX_LIMIT

if TYPE_CHECKING:
    from gleanery.skills import SkillAnswer

MIN_SHOWN = 0.05  # of a concept's confidence


@with_groups
def skills(
    texts: Annotated[list[str] | None, typer.Argument(metavar="TEXT", help="A sentence or a longer text.")] = None,
    source: Annotated[
        str | None, typer.Option("--input", "-i", metavar="FILE", help="One text a line, or a table; - is stdin.")
    ] = None,
    column: Annotated[str | None, typer.Option(metavar="NAME", help="The table's column with the texts.")] = None,
    thesauri: options.ThesauriOption = None,
    lang: options.LangOption = None,
    limit: Annotated[int, typer.Option(min=0, max=MAX_LIMIT, help="Concepts to give.")] = 10,
    model: options.ModelOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show unlikely concepts too, and the evidence.")] = False,
    *,
    batch_options: BatchOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Find the skills that a text mentions, and the concepts that they mean."""
    from gleanery.cli.inputs import read_inputs
    from gleanery.skills import SkillFinder

    if not texts and source is None:
        raise InputError('give a text, as in: gleanery skills "You know SQL", or a file of them with --input')
    inputs, failures = read_inputs(texts, source, column), Complaints()
    finder = SkillFinder(thesauri or "skills", lang, model)
    with batch_options.open() as batch:
        for answer in finder.find_many(inputs, limit=limit, batch=batch):
            if output_format is Format.JSONL:
                write_json(answer)
            else:
                _write_answer(answer, explain)
            if answer.error:
                failures.add(answer.error, answer.text)
    raise typer.Exit(int(failures.count > 0))


def _write_answer(answer: "SkillAnswer", explain: bool) -> None:
    write_line((answer.text[:300] + "…" * (len(answer.text) > 300), "bold"))
    for mention in answer.mentions:
        meant = [("  › ", "dim"), (mention.concept.label, "green")] if mention.concept else []
        write_line((f"{mention.layer:<11}", "dim"), mention.text, *meant, indent=2)
    shown = [concept for concept in answer.concepts if explain or concept.confidence >= MIN_SHOWN]
    for number, concept in enumerate(shown):
        title = "" if number else "concepts"
        write_line((f"{title:<11}", "dim"), f"{concept.confidence:4.0%}  ", (concept.label, "green"), indent=2)
        for line in [concept.iri, *(f"“{one.quote}”: {one.detail}" for one in concept.evidence)] if explain else ():
            write_line((line, "dim"), indent=19)
    if not (answer.mentions or shown):
        write_line(("failed" if answer.error else "no skill found", "red"), indent=2)
    write_line()
