"""The names that users have given their thesauri: one small file a name, pointing at the source."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gleanery import settings, store
from gleanery.errors import ThesaurusError

BUNDLED = "skills"
FORMAT = 1
_NAME = re.compile(r"\w[\w.-]{0,63}")


def _entry(name: str) -> Path:
    return settings.home() / "thesauri" / f"{name.lower()}.json"


def compiled_folder(source: Path) -> Path:
    return settings.home() / "compiled" / store.digest(str(source))


class Entry(NamedTuple):
    source: Path
    lang: str | None = None  # the one to work in by default


def look_up(name: str) -> Entry | None:
    if name.lower() == BUNDLED:
        return Entry(settings.bundled("thesauri") / BUNDLED)
    if not (_NAME.fullmatch(name) and _entry(name).is_file()):
        return None
    try:
        entry = json.loads(_entry(name).read_text(encoding="utf-8"))
        if entry["format"] > FORMAT:
            raise ThesaurusError(f"'{name}' was added by a newer Gleanery; upgrade to use it")
        return Entry(Path(entry["source"]), entry["lang"])
    except (ValueError, KeyError, TypeError):
        raise ThesaurusError(f"{_entry(name)} is damaged; remove '{name}' and add it again") from None


def names() -> list[str]:
    return [BUNDLED, *sorted(path.stem for path in (settings.home() / "thesauri").glob("*.json"))]


def check_name(name: str, source: Path) -> None:
    if not _NAME.fullmatch(name):
        raise ThesaurusError(f"'{name}' cannot be a name: use up to 64 letters, digits, '.', '-' and '_'")
    taken = look_up(name)
    if taken and taken.source != source and taken.source.exists():
        raise ThesaurusError(f"the name '{name}' stands for {taken.source}; choose another name or remove that one")


def register(name: str, source: Path, lang: str | None) -> None:
    entry = _entry(name)
    entry.parent.mkdir(parents=True, exist_ok=True)
    draft = entry.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps({"format": FORMAT, "source": str(source), "lang": lang}), encoding="utf-8")
    draft.replace(entry)


def remove(name: str) -> None:
    """Forget a name and what was compiled for it. The source file stays."""
    if name.lower() == BUNDLED:
        raise ThesaurusError(f"'{BUNDLED}' is the bundled thesaurus and cannot be removed")
    if name.lower() not in names():
        raise ThesaurusError(f"no thesaurus is named '{name}'; there are: {', '.join(names())}")
    with suppress(ThesaurusError):  # a damaged entry can be removed too
        if entry := look_up(name):
            store.discard(compiled_folder(entry.source))
    _entry(name).unlink()
