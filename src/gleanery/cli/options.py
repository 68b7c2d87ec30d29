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
OfflineOption = Annotated[
    bool, typer.Option("--offline", envvar="GLEANERY_OFFLINE", help="Send no search request over the network.")
]
