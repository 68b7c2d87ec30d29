"""The inputs of a command: its arguments, and the lines or one column of --input."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from gleanery.cli.output import Complaints, unread_lists
from gleanery.errors import InputError
from gleanery.web.addresses import is_web_address, without_credentials

if TYPE_CHECKING:
    from gleanery.editing import TermList
    from gleanery.web import Fetcher, Page


def clean(argument: str) -> str:
    """Bytes that the locale cannot decode arrive as surrogates, which no output can hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", argument)


def read_inputs(arguments: list[str] | None, source: str | None = None, column: str | None = None) -> list[str]:
    inputs = list(map(clean, arguments or ()))
    if source is None:
        if column:
            raise InputError("--column needs --input")
        return inputs
    return inputs + [term.text for term in read_list(source, column=column)]


def read_page_names(arguments: list[str] | None, source: str | None, column: str | None = None) -> list[str]:
    """A folder as --input holds the pages themselves."""
    if source and _is_folder(source) and not column:
        return read_inputs([*(arguments or ()), source])
    return read_inputs(arguments, source, column)


def read_list(source: str, **columns: str | None) -> "TermList":
    """A list or a table, or all of those in a folder."""
    from gleanery import files, tables
    from gleanery.editing import TermList

    if not _is_folder(source):
        return TermList.read(source, **columns)
    lists = []
    for path in files.list_files(folder := Path(source).expanduser()):
        try:
            if isinstance(path, InputError):
                raise path
            if files.extension(path.name) in (".txt", ".text", ".md", "", *tables.EXTENSIONS):
                lists.append(TermList.read(path, **columns))
        except InputError as error:
            unread_lists.add(error)
    if not lists:
        raise InputError(f"{source} holds no text file or table that can be read")
    return TermList.of((term for one in lists for term in one), folder)


def _is_folder(source: str) -> bool:
    return source != "-" and os.path.isdir(os.path.expanduser(source))  # noqa: PTH111, PTH112 (these never raise)


def given_pages(sources: list[str], fetcher: "Fetcher", failures: Complaints) -> list["Page"]:
    """Those of --page that can be read."""
    from gleanery.web.given import open_sources

    sort_sources(sources := read_inputs(sources))
    given = list(open_sources(sources, fetcher))
    for error in filter(None, (one.error for one in given)):
        failures.add(error)
    return [one.page for one in given if one.page]


def sort_sources(sources: list[str]) -> tuple[list[Path], list[str], list[InputError]]:
    """Files and folders, web addresses, and what is neither. That is bad usage if there is nothing else."""
    paths, urls, missing = [], [], []
    for source in sources:
        if is_web_address(source):
            urls.append(source)
        elif source and os.path.exists(path := os.path.expanduser(source)):  # noqa: PTH110, PTH111 (these never raise)
            paths.append(Path(path))
        else:
            shown = without_credentials(source)[:200]
            missing.append(InputError(f"'{shown}' is no file, no folder and no address that starts with http(s)://"))
    if not (paths or urls):
        raise missing[0] if missing else InputError("give a file, a folder or a web address")
    return paths, urls, missing
