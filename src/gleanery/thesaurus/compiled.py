"""A thesaurus, ready for look-ups. Opening one compiles it if its source is new or has changed."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from gleanery import files, settings, store
from gleanery.errors import InputError, ThesaurusError
from gleanery.text.language import primary_language
from gleanery.text.words import label_key, tidy
from gleanery.thesaurus import registry
from gleanery.thesaurus.concept import UNTAGGED, Concept
from gleanery.thesaurus.reading import source_files
from gleanery.web.addresses import is_web_address, without_credentials
from gleanery.web.fetcher import Fetcher

FORMAT = 1  # raise it when reading or the compiled form changes: older forms are then rebuilt
_PAGE = 1000  # concepts
_DATABASE = "thesaurus.sqlite"
_KINDS = ("preferred", "alternative", "hidden", "former")


class LabelMatch(NamedTuple):
    position: int
    text: str
    lang: str
    kind: str  # one of _KINDS; a former label belonged to a deprecated concept that this one replaces


class Thesaurus:
    """A file, a folder or a name given by `add`; by default the one in the settings, else the bundled one.

    Live concepts have the positions 0 to len - 1, and each comes after its broader concepts.
    """

    def __init__(self, source: str | PathLike[str] | None = None) -> None:
        self.name, (self.source, self._lang, self.url) = _locate(
            source or settings.setting("thesaurus") or registry.BUNDLED
        )
        self.folder = registry.compiled_folder(self.source) / _fingerprint(self.source)
        if not (self.folder / _DATABASE).is_file():
            from gleanery.thesaurus.compiling import compile_source

            if self.folder.is_dir() and not (self.folder / _DATABASE).is_file():
                store.discard(self.folder)  # a process that outlived this edition has stored its vectors there
            store.build_once(self.folder, lambda draft: compile_source(self.source, draft / _DATABASE))
            store.remove_siblings(self.folder)
        self._open()

    @classmethod
    def from_concepts(cls, concepts: list[Concept], folder: Path) -> "Thesaurus":
        """A thesaurus that lives in an empty folder of the caller's, with all that is derived from it."""
        from gleanery.thesaurus.compiling import compile_concepts

        compile_concepts(concepts, folder / _DATABASE)
        made = cls.__new__(cls)
        made.name, made.source, made.folder, made._lang, made.url = folder.name, folder, folder, None, None
        made._open()
        return made

    def _open(self) -> None:
        self._lock = threading.Lock()
        try:
            self._connection = sqlite3.connect(self.folder / _DATABASE, check_same_thread=False)
        except sqlite3.Error:
            raise store.unusable(self.folder) from None
        summary = orjson.loads(self._rows("SELECT content FROM summary")[0][0])
        self._size: int = summary["size"]
        self._untagged: bool = summary["untagged"]
        self.languages: list[str] = summary["languages"]  # the main one first
        self.types: list[str] = summary["types"]
        self.schemes: list[str] = summary["schemes"]

    @classmethod
    def add(
        cls,
        source: str | PathLike[str],
        name: str | None = None,
        lang: str | None = None,
        *,
        fetcher: Fetcher | None = None,
    ) -> "Thesaurus":
        """Compile a file or download and give it a name, by default that of the file, and a default language."""
        if isinstance(source, str) and is_web_address(source):
            from gleanery.thesaurus.download import download, name_in

            url = without_credentials(source)
            registry.check_name(name := name or _default_name(name_in(url)), url)
            entry = registry.Entry(download(source, fetcher or Fetcher()), url=url)
        else:
            entry = registry.Entry(Path(source).expanduser().resolve())
            registry.check_name(name := name or _default_name(entry.source.name), entry.source)
        try:
            checked = cls(entry.source).language(lang)
        except ThesaurusError:
            if entry.url:
                registry.discard_unused(entry)
            raise
        registry.register(name, entry._replace(lang=lang and checked))
        return cls(name)

    @property
    def edition(self) -> str:
        """It changes with the content of the source, and with the default language."""
        return f"{self.folder.name} {self._lang}"

    def __reduce__(self) -> tuple[type["Thesaurus"], tuple[str | Path]]:
        """A worker on another machine may keep a named thesaurus in another place."""
        named = registry.look_up(self.name)
        return Thesaurus, (self.name if named and named.source == self.source else self.source,)

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Concept]:
        # Through the open connection, which outlasts the file when another process compiles a new edition.
        for first in range(0, self._size, _PAGE):
            yield from self._concepts("position >= ? AND position < ?", first, min(first + _PAGE, self._size))

    def __getitem__(self, iri: str) -> Concept:
        if concept := self.get(iri):
            return concept
        raise KeyError(iri)

    def get(self, iri: str) -> Concept | None:
        return next(iter(self._concepts("iri = ?", iri)), None)

    def deprecated(self) -> list[Concept]:
        return self._concepts("position >= ?", self._size)

    def language(self, wanted: str | None = None) -> str:
        """The code of the language to work in, if the thesaurus has it."""
        lang = primary_language(wanted) or self._lang or self.languages[0]
        if lang in self.languages or (self._untagged and lang.isalpha() and len(lang) <= 3):
            return lang
        raise ThesaurusError(f"{self.name} has no labels in '{wanted or lang}'; it has: {', '.join(self.languages)}")

    def match_label(self, text: str) -> list[LabelMatch]:
        """The live concepts that have this label in any language, the closest spelling first."""
        return [match for match in self._matches(text) if match.position < self._size]

    def former_labels(self, lang: str) -> list[tuple[int, str]]:
        query = "SELECT position, text FROM labels WHERE kind = 'former' AND lang IN (?, ?)"
        return self._rows(query, lang, UNTAGGED)

    def find(self, text: str) -> list[Concept]:
        """The concepts, deprecated ones too, that have this IRI, label or notation."""
        if found := self._concepts("iri = ?", tidy(text)):
            return found
        positions = dict.fromkeys(match.position for match in self._matches(text) if match.kind != "former")
        return list(map(self.at, positions)) or [concept for concept in self if text.strip() in concept.notations]

    def search(self, text: str, lang: str, limit: int) -> list[Concept]:
        """The live concepts with a label that contains the text or nearly does, the closest first."""
        from rapidfuzz import fuzz, process

        query = "SELECT key, position FROM labels WHERE lang IN (?, ?) AND position < ? ORDER BY length(key)"
        rows, wanted = self._rows(query, lang, UNTAGGED, self._size), label_key(tidy(text))
        containing = [position for key, position in rows if wanted in key]
        close = process.extract(wanted, [key for key, _ in rows], scorer=fuzz.ratio, score_cutoff=70, limit=limit)
        return list(map(self.at, list(dict.fromkeys(containing + [rows[row][1] for *_, row in close]))[:limit]))

    def at(self, position: int) -> Concept:
        return self._concepts("position = ?", position)[0]

    def position(self, concept: Concept) -> int:
        return int(self._rows("SELECT position FROM concepts WHERE iri = ?", concept.iri)[0][0])

    def members(self, group: str) -> set[int]:
        """The positions of the concepts of a type or scheme."""
        rows = self._rows("SELECT members FROM groups WHERE iri = ?", group)
        return {position for (members,) in rows for position in orjson.loads(members)}

    def branch(self, concept: Concept) -> set[int]:
        """The positions of a concept and of all below it."""
        query = """WITH RECURSIVE below (position) AS
            (VALUES (?) UNION SELECT child FROM links JOIN below ON parent = position) SELECT * FROM below"""
        return {position for (position,) in self._rows(query, self.position(concept))}

    def path(self, concept: Concept) -> list[Concept]:
        """The concepts from the top of the hierarchy down to this one, along first broader links."""
        path = [concept]
        while path[-1].broader:
            path.append(self[path[-1].broader[0]])
        return path[::-1]

    def _matches(self, text: str) -> list[LabelMatch]:
        rows = self._rows("SELECT position, text, lang, kind FROM labels WHERE key = ?", label_key(tidy(text)))
        text = tidy(text)
        return sorted(
            map(LabelMatch._make, rows),
            key=lambda match: (match.text != text, match.text.lower() != text.lower(), _KINDS.index(match.kind)),
        )

    def _concepts(self, condition: str, *values: str | int) -> list[Concept]:
        rows = self._rows(f"SELECT content FROM concepts WHERE {condition}", *values)
        return [Concept(**orjson.loads(content)) for (content,) in rows]

    def _rows(self, query: str, *values: str | int) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise ThesaurusError(f"{self.folder} is damaged ({error}); delete it to compile anew") from None


def _default_name(file_name: str) -> str:
    return "-".join(file_name.partition(".")[0].lower().split())


def _locate(source: str | PathLike[str]) -> tuple[str, registry.Entry]:
    if isinstance(source, str) and is_web_address(source):
        raise ThesaurusError("download a thesaurus first, with `gleanery thesaurus add URL`, and then use its name")
    path = Path(source).expanduser()
    if isinstance(source, str) and (named := registry.look_up(source)):
        if not named.source.exists():
            raise ThesaurusError(f"the file of '{source}' is gone: {named.source}; add it again from its new place")
        return source, named
    if not path.exists():
        known = ", ".join(registry.names())
        raise ThesaurusError(f"'{source}' is neither a file nor the name of a thesaurus (named: {known})")
    return path.resolve().name, registry.Entry(path.resolve())


def _fingerprint(source: Path) -> str:
    hashes = []
    for path in source_files(source):
        try:
            files.check_size(path.stat().st_size, path, files.MAX_BYTES)
            with path.open("rb") as stream:
                hashes.append((path.name, hashlib.file_digest(stream, "sha256").hexdigest()))
        except OSError as error:
            raise ThesaurusError(f"cannot read {path}: {error.strerror}") from None
        except InputError as error:
            raise ThesaurusError(str(error)) from None
    return store.digest(FORMAT, hashes)
