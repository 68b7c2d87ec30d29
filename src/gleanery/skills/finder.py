"""Finding an ontology's labels in text, without a model. Case, gaps and hyphens may differ from the label's."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gleanery.skills.context import Candidate, supported
from gleanery.skills.labels import MAX_TOKENS, STEMMED, Labels
from gleanery.skills.match import CERTIFICATION, TECHNOLOGY, Match
from gleanery.skills.wording import TOKEN, Wording
from gleanery.text.words import fold

SHORT_KEY = 4
_ADDRESS_SIGN = re.compile(r"://|@|www\.|\.(?:com|org|de)/")
_ADDRESS = re.compile(r"(?<![\w.+-])(?:\w+://|www\.|[\w.+-]+@[\w-]+\.|[\w.-]+\.(?:com|org|de)/)[^\s<>\"')\]]*")
_DOMAIN_END = re.compile(r"\.(?:com|org|de|at|ch|co|eu|io)\b")
_GAP = re.compile(r"[ \xa0]{0,2}|[-‐‑–._'’]| \.|[ \xa0]?[/,:][ \xa0]?")
_TELLING_GAPS = {"/": "/", ",": ",", ":": ":", " +": " +", " .": "."}  # a text may have one only if the label has it
_GLUED_VERSION = re.compile(r"\d+(?:\.\d+)*[a-z]?(?!\w)")
_WORD_GOES_ON = re.compile(r"\w|\+\+|(?<=\b\w)#")


def without_addresses(text: str) -> str:
    """Web and e-mail addresses are overwritten, so that all else keeps its place."""
    return _ADDRESS.sub(lambda address: "\0" * len(address[0]), text) if _ADDRESS_SIGN.search(text) else text


class Finder:
    def __init__(self, labels: Sequence[Labels], wording: Wording) -> None:
        self._labels, self._wording = labels, wording
        self._beginnings = {beginning for one in labels for beginning in one.beginnings}
        self._keys = {key for one in labels for key in one.entries}
        self._forms = lru_cache(maxsize=1 << 16)(self._read_token)

    def find(self, text: str) -> list[Match]:
        text = without_addresses(text)
        tokens = list(TOKEN.finditer(text))
        forms = [self._forms(token[0]) for token in tokens]
        found = [
            candidate
            for first, form in enumerate(forms)
            if form[3]
            for candidate in reversed(list(self._starting_at(text, tokens, forms, first)))
        ]
        return supported(text, list(_without_overlaps(found)), self._wording)

    def _read_token(self, token: str) -> tuple[str, str, str, bool]:
        """Its plain form, its stem, the name that it starts with, and whether a label can start with it."""
        plain, front = self._wording.plain(token), self._wording.front(token)
        stem = self._wording.stem(plain)
        keys = (plain, STEMMED + stem, fold(front))
        return plain, stem, front, any(key in self._keys or key in self._beginnings for key in keys)

    def _starting_at(
        self, text: str, tokens: list[re.Match[str]], forms: list[tuple[str, str, str, bool]], first: int
    ) -> Iterator[Candidate]:
        """The shortest first."""
        exact, stemmed, keys = "", STEMMED, self._keys
        for last in range(first, min(first + MAX_TOKENS, len(tokens))):
            (plain, stem, front, _), token = forms[last], tokens[last]
            if last > first and not _GAP.fullmatch(text, tokens[last - 1].end(), token.start()):
                return
            options = [(exact + plain, token.end()), (stemmed + stem, token.end())]
            if front:
                options.append((exact + fold(front), token.start() + len(front)))
            for key, end in options:
                if key in keys and (candidate := self._candidate(text, key, tokens[first].start(), end, token.end())):
                    yield candidate
                    break
            exact, stemmed = exact + plain, stemmed + stem
            if exact not in self._beginnings and stemmed not in self._beginnings:
                return

    def _candidate(self, text: str, key: str, start: int, end: int, word_end: int) -> Candidate | None:
        written = text[start:end]
        if text[start - 1 : start].isalnum() or _DOMAIN_END.match(text, end):
            return None
        if len(key) > 2 and (version := _GLUED_VERSION.match(text, end)):
            end = version.end()
        elif _WORD_GOES_ON.match(text, word_end) and written[-1].isalnum():
            return None
        for labels in self._labels:
            entries = labels.entries.get(key, ())
            for number, spelling, doubt in sorted(entries, key=lambda entry: entry[1] != written):
                has_dot = spelling[0] == "."
                if has_dot and not _follows_dot(text, start, written):
                    continue
                if written == spelling or _is_variant(written, spelling[has_dot:], key):
                    iri, label, kind, code = labels.concepts[number]
                    match = Match(start - has_dot, end, text[start - has_dot : end], iri, label, kind, code)
                    return Candidate(match, spelling + text[start + len(written) : end], doubt)
        return None


def _follows_dot(text: str, start: int, written: str) -> bool:
    """As ".NET" does, but not as the end of "example.net" does."""
    return text[start - 1 : start] == "." and not (written.islower() and text[max(start - 2, 0) : start - 1].isalnum())


def _is_variant(written: str, spelling: str, key: str) -> bool:
    if key[0] != STEMMED and len(key) <= SHORT_KEY and "&" not in key:
        return fold(written).replace(" ++", "++") == fold(spelling)
    if any(gap in written and mark not in spelling for gap, mark in _TELLING_GAPS.items()):
        return False
    (first, *others), parts = TOKEN.findall(written), TOKEN.findall(spelling)
    if len(others) + 1 < len(parts) and parts[0].islower() and " " in spelling:
        return min(map(len, parts)) > 2  # "frontend" is "front end", but "users" do not "use RS"
    if len(others) >= len(parts) and "." not in written:
        # "Share Point" is SharePoint, but "word press" is not WordPress, nor is "No SQL needed" about NoSQL.
        return len(first) > 2 and not (first.islower() and " " in written)
    return True


def _without_overlaps(candidates: list[Candidate]) -> Iterator[Candidate]:
    """The leftmost and longest, except that a general term gives way to a name in it: "Linux administration"."""
    names = {one.match.start for one in candidates if one.match.kind == TECHNOLOGY and one.is_sure}
    reached = 0
    for candidate in candidates:
        match = candidate.match
        if match.start >= reached and (
            match.kind in (TECHNOLOGY, CERTIFICATION) or names.isdisjoint(range(match.start, match.end))
        ):
            reached = match.end
            yield candidate
