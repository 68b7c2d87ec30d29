"""gleanery patterns"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from gleanery.cli.groups import MapperOptions, with_groups
from gleanery.cli.options import ThesaurusOption
from gleanery.cli.output import Format, FormatOption, write_json, write_line
from gleanery.errors import InputError

app = typer.Typer(help="Learn the phrases that reveal how terms relate.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
@with_groups
def learn(
    *,
    thesaurus: ThesaurusOption = None,
    folder: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", file_okay=False, help="It gets LANG/mapping.toml.")
    ] = Path("learned-patterns"),
    pairs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Linked pairs to search for. Default: 5,000; on the web, 300."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Patterns to keep of each kind.")] = 10,
    force: Annotated[bool, typer.Option("--force", help="Replace a pattern file that is there.")] = False,
    mapper_options: MapperOptions,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Search for a thesaurus's broader and related pairs, and keep the words that join them best."""
    from gleanery import saving
    from gleanery.cli.spending import announce
    from gleanery.editing import learning
    from gleanery.progress import log

    mapper = mapper_options.open(thesaurus)
    path, searcher = folder / mapper.lang / "mapping.toml", mapper.searcher
    if path.exists() and not force:
        raise InputError(f"{path} exists; choose another --output, or replace it with --force")
    pairs = pairs or learning.default_pairs(mapper)
    if searcher.engines:
        path.parent.mkdir(parents=True, exist_ok=True)
        saving.check_writable(path)
    announce(searcher.estimate(pairs, len(searcher.metered)), searcher, ask=not mapper_options.yes)
    patterns = learning.learn_patterns(mapper, pairs=pairs, top=top)
    if not patterns:
        log.info("No phrase joins enough linked pairs, so nothing is written. More --pairs or more pages may help.")
        return
    learning.save_patterns(patterns, path)
    if output_format is Format.TEXT:
        write_line((f"{'kind':13}{'pattern':42}{'frequency':>9}{'precision':>10}{'spread':>7}", "dim"))
    for one in patterns:
        if output_format is Format.JSONL:
            write_json(asdict(one) | {"score": round(one.score, 2)})
        else:
            write_line(f"{one.kind:13}{one.pattern:42}{one.frequency:9,}{one.precision:10.0%}{one.spread:7,}")
    log.info(f"Wrote {path}. To use it, give `--patterns {folder}` to `map` or `thesaurus evaluate`.")
