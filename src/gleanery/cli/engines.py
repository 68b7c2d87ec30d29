"""gleanery setup and gleanery engines"""

import os
from dataclasses import dataclass
from typing import Annotated

import typer

from gleanery.cli.options import OfflineOption
from gleanery.cli.output import Format, FormatOption, complain, write_json, write_line
from gleanery.errors import GleaneryError, SettingsError

_CHOICES = {
    "wikipedia": "free, no key; Wikipedia only",
    "searxng": "the whole web, through a server of your own",
    "brave": "the whole web; needs a key and is paid",
    "serper": "Google's results; needs a key and is paid",
    "ddgs": "the whole web by scraping; free and unreliable",
    "local": "your own pages, from `gleanery index add`",
    "opensearch": "the same on a server of your own, beyond one machine",
    "none": "no search",
}
_TEST_PHRASE = "water"


@dataclass
class _Status:
    name: str
    chosen: bool
    ready: bool = False
    works: bool | None = None  # None unless it was tried
    address: str = ""
    note: str = ""


def setup() -> None:
    """Choose a search engine and a contact, and save them in the settings."""
    from gleanery import settings
    from gleanery.search import registry

    for name in dict.fromkeys([*_CHOICES, *registry.names()]):
        write_line((f"{name:<11}", "bold"), _CHOICES.get(name, "from another package"), indent=2)
    chosen = typer.prompt(
        "Engine, or several with commas", settings.setting("engine") or "wikipedia", value_proc=_known
    )
    changes = {"engine": ",".join(chosen) or "none"}
    if "searxng" in chosen:
        known = settings.setting("searxng_url")
        changes |= _ask("searxng_url", "Address of your SearXNG", hidden="@" in (known or ""))
    if "opensearch" in chosen:
        known = settings.setting("opensearch_url")
        changes |= _ask("opensearch_url", "Address of your OpenSearch", hidden="@" in (known or ""))
        changes |= _ask("opensearch_user", "Its user, if it asks for one", hidden=True, needed=False)
        if "opensearch_user" in changes or settings.setting("opensearch_user"):
            changes |= _ask("opensearch_password", "That user's password", hidden=True)
    for name in (name for name in chosen if name in ("brave", "serper")):
        changes |= _ask(f"{name}_key", f"Key for {name}", hidden=True)
    write_line("Sites see your contact with each request. Wikipedia allows 20 times as many with one.")
    contact = typer.prompt("Your e-mail or web address (- for none)", settings.setting("contact") or "-").strip()
    settings.save(changes | {"contact": "" if contact == "-" else contact})
    write_line(f"Saved in {settings.file()}. `gleanery engines --check` tries it.")
    for name in [*changes, "contact"]:
        if os.environ.get(settings.variable(name)):
            complain(f"{settings.variable(name)} is set, and wins over the file", "warning")
    for status in (_status(name, chosen) for name in chosen):
        if not status.ready:
            complain(f"{status.name}: {status.note}", "warning")


def engines(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Default: all.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Send one query to each that is named, chosen or given a key or address.")
    ] = False,
    offline: OfflineOption = False,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Show which search engines are set up, and what each lacks."""
    from gleanery import settings
    from gleanery.parallel import all_at_once
    from gleanery.search import registry

    chosen = registry.checked(settings.setting("engine") or "")
    named = registry.checked(",".join(names or ()))
    statuses = [_status(name, chosen, offline) for name in named or registry.names()]

    def is_wanted(status: _Status) -> bool:
        """No query goes to a service that the user has shown no interest in."""
        is_set_up = any(settings.setting(f"{status.name}_{part}") for part in ("url", "key"))
        return bool(named) or status.chosen or (status.ready and (is_set_up or status.name == "local"))

    tried = list(filter(is_wanted, statuses)) if check else []
    all_at_once(lambda status: _try(status, offline), tried)
    for status in statuses:
        (write_json if output_format is Format.JSONL else _write_status)(status)
    if output_format is Format.TEXT:
        write_line()
        write_line(f"Chosen (*): {', '.join(chosen) or 'none'}. Contact: {settings.setting('contact') or 'none'}.")
        write_line(f"`gleanery setup` changes both in {settings.file()}")
    if check and not tried:
        raise SettingsError("no engine is set up; name one, as in: gleanery engines --check wikipedia")
    raise typer.Exit(int(any(status.works is False for status in tried)))


def _known(text: str) -> list[str]:
    from gleanery.search import registry

    try:
        return registry.checked(text)
    except SettingsError as error:
        raise typer.BadParameter(str(error)) from None


def _ask(name: str, question: str, hidden: bool, needed: bool = True) -> dict[str, str]:
    """An empty answer keeps the present value, which is not shown if it is a secret."""
    from gleanery import settings

    known = settings.setting(name)
    hint = " [Enter keeps the present one]" if known and hidden else f" [{known}]" if known else ""
    default = None if needed and not known else ""
    answer = typer.prompt(question + hint, default, hide_input=hidden, show_default=False).strip()
    return {name: answer} if answer else {}


def _status(name: str, chosen: list[str], offline: bool = False) -> _Status:
    from gleanery.search.registry import open_engine

    try:
        abilities = open_engine(name, offline=offline).abilities
    except GleaneryError as error:
        return _Status(name, name in chosen, note=str(error))
    return _Status(name, name in chosen, ready=True, address=abilities.address, note=abilities.caveat)


def _try(status: _Status, offline: bool) -> None:
    from gleanery.search import Query, Searcher

    try:
        results = Searcher(status.name, offline=offline, refresh=True).search(Query((_TEST_PHRASE,)), pages=1)
    except GleaneryError as error:
        status.works, status.note = False, str(error).removeprefix(f"{status.name}: ")
        return
    status.works = bool(results.hits or not results.warnings)
    status.note = "; ".join(filter(None, (*results.warnings, status.note)))


def _write_status(status: _Status) -> None:
    untried = ("ready", "green") if status.ready else ("not set up", "yellow")
    word, colour = {True: ("works", "green"), False: ("fails", "red"), None: untried}[status.works]
    mark = "*" if status.chosen else " "
    write_line((f"{mark} {status.name:<11}", "bold"), (f"{word:<12}", colour), (status.address, "dim"))
    if status.note:
        write_line(status.note, indent=13)
