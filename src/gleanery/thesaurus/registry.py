"""The names that users have given their thesauri: one small file a name, pointing at the source."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gleanery import files, settings, store
from gleanery.errors import ThesaurusError

BUNDLED = "skills"
FORMAT = 1
_NAME = re.compile(r"\w[\w.-]{0,63}")


def _entry(name: str) -> Path:
    return settings.home() / "thesauri" / f"{name.lower()}.json"


def compiled_folder(source: Path) -> Path:
    return settings.home() / "compiled" / store.digest(str(source))


def download_folder(url: str) -> Path:
    """It holds one folder for the edition in use."""
    return settings.home().resolve() / "thesauri" / "downloads" / store.digest(url)


class Entry(NamedTuple):
    source: Path
    lang: str | None = None  # the one to work in by default
    url: str | None = None  # where the source was downloaded from


def look_up(name: str) -> Entry | None:
    if name.lower() == BUNDLED:
        return Entry(settings.bundled("thesauri") / BUNDLED)
    if not (_NAME.fullmatch(name) and _entry(name).is_file()):
        return None
    try:
        entry = json.loads(_entry(name).read_text(encoding="utf-8"))
        if entry["format"] > FORMAT:
            raise ThesaurusError(f"'{name}' was added by a newer Gleanery; upgrade to use it")
        return Entry(Path(entry["source"]), entry["lang"], entry.get("url"))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ThesaurusError(f"{_entry(name)} is damaged; remove '{name}' and add it again") from None


def names() -> list[str]:
    return [BUNDLED, *sorted(path.stem for path in (settings.home() / "thesauri").glob("*.json"))]


def check_name(name: str, source: Path | str) -> None:
    """`source` is a file or a web address."""
    if not _NAME.fullmatch(name):
        raise ThesaurusError(f"'{name}' cannot be a name: use up to 64 letters, digits, '.', '-' and '_'")
    taken = look_up(name)
    if taken and source not in (taken.source, taken.url) and taken.source.exists():
        origin = taken.url or taken.source
        raise ThesaurusError(f"the name '{name}' stands for {origin}; choose another name or remove that one")


def register(name: str, entry: Entry) -> None:
    record = {"format": FORMAT, "source": str(entry.source), "lang": entry.lang, "url": entry.url}
    with store.locked(settings.home() / "thesauri"):
        check_name(name, entry.url or entry.source)  # another process may have taken it meanwhile
        earlier = look_up(name)
        files.write_whole(_entry(name), json.dumps(record).encode("utf-8"))
        if earlier:
            discard_unused(earlier)


def discard_unused(entry: Entry) -> None:
    """Delete what was compiled and downloaded for a source, unless a name still stands for it."""
    for name in names():
        with suppress(ThesaurusError):
            if (other := look_up(name)) and other.source == entry.source:
                return
    store.discard(compiled_folder(entry.source))
    if entry.url and entry.source.parent.parent == download_folder(entry.url):
        store.discard(entry.source.parent)


def remove(name: str) -> None:
    """Forget a name and what was compiled for it. The user's own file stays."""
    if name.lower() == BUNDLED:
        raise ThesaurusError(f"'{BUNDLED}' is the bundled thesaurus and cannot be removed")
    if name.lower() not in names():
        raise ThesaurusError(f"no thesaurus is named '{name}'; there are: {', '.join(names())}")
    entry = None
    with suppress(ThesaurusError):  # a damaged entry can be removed too
        entry = look_up(name)
    _entry(name).unlink(missing_ok=True)
    if entry:
        discard_unused(entry)
