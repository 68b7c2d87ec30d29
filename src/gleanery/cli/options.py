"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ThesaurusOption = Annotated[
    str | None,
    typer.Option(
        "--thesaurus", "-t", metavar="FILE_OR_NAME", help="Default: the one in the settings, else the bundled 'skills'."
    ),
]
LangOption = Annotated[
    str | None, typer.Option("--lang", "-l", metavar="CODE", help="Default: the language of the thesaurus.")
]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="An embedding model: a Hugging Face name, a folder, or none."),
]
IndexOption = Annotated[
    Path | None, typer.Option("--index", metavar="DIR", help="The local index. Default: one in the data folder.")
]
EngineOption = Annotated[
    list[str] | None,
    typer.Option(
        "--engine",
        metavar="NAME",
        help="none, local, opensearch, wikipedia, searxng, brave, serper or ddgs; several with commas."
        " Default: in the settings.",
    ),
]
OfflineOption = Annotated[bool, typer.Option("--offline", help="Send no search request and fetch no page.")]
MaxRequestsOption = Annotated[
    int | None, typer.Option("--max-requests", min=0, metavar="N", help="The most search requests to send in all.")
]
RefreshOption = Annotated[bool, typer.Option("--refresh", help="Ask again for what is in the cache.")]
AllowPrivateOption = Annotated[
    bool, typer.Option("--allow-private", help="Follow links and redirects to private and loopback addresses.")
]
DelayOption = Annotated[
    float | None,
    typer.Option("--delay", min=0, max=60, metavar="SECONDS", help="Between two pages of a host. Default: 1."),
]
TimeoutOption = Annotated[
    float | None, typer.Option("--timeout", min=0, metavar="SECONDS", help="For a whole reply. Default: 20.")
]
ColumnOption = Annotated[
    str | None, typer.Option("--column", metavar="NAME", help="The table's column with the terms.")
]
ContextColumnOption = Annotated[
    str | None,
    typer.Option("--context-column", metavar="NAME", help="Its column with a definition or sentence for each term."),
]
SheetOption = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The workbook's sheet with the terms.")
]
BaseIriOption = Annotated[
    str | None, typer.Option("--base-iri", metavar="IRI", help="What the IRIs of new concepts in SKOS start with.")
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Start a paid or long run without asking.")]
PagesOption = Annotated[
    list[str] | None, typer.Option("--page", metavar="FILE_OR_URL", help="Read these pages and search for none.")
]
TopicsOption = Annotated[
    str | None, typer.Option("--thesaurus", "-t", metavar="FILE_OR_NAME", help="Give its concepts as topics.")
]
ConsensusOutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help=".txt, .jsonl, or .html with the differences.")
]
ThesauriOption = Annotated[
    list[str] | None,
    typer.Option(
        "--thesaurus", "-t", metavar="FILE_OR_NAME", help="Repeat it for several. Default: the bundled 'skills'."
    ),
]
