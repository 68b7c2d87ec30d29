"""The lyrics of one song from any page, or why there are none."""

import re
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz import fuzz

from gleanery.lyrics.rows import Kind, Row, RowReader
from gleanery.lyrics.runs import Run, as_lines, completed, find_runs
from gleanery.lyrics.sections import Sections
from gleanery.lyrics.song import Song
from gleanery.lyrics.wording import Wording
from gleanery.text.language import guess_language
from gleanery.web import Document, Page

MIN_SCORE = 3.4  # four plain lines
NEAR = 8  # lines above the lyrics that may name the song
MIN_HALF = 6  # lines of a text that is printed twice or with its translation
NO_LYRICS, OTHER_SONG, OTHER_ARTIST = "it has no lyrics", "it has another song", "it is by another artist"


@dataclass(frozen=True)
class Extract:
    text: str = ""
    names_artist: bool = False
    reason: str = ""  # why there is no text


class Extractor:
    def __init__(self, wording: Wording) -> None:
        self._wording, self.sections = wording, Sections(wording)

    def extract(self, page: Page, song: Song) -> Extract:
        document = page.document
        rows = RowReader(self._wording, self.sections).read(document)
        runs = [run for run in find_runs(rows) if not self._is_something_else(run, song)]
        titles = [title for title in (page.title, *_titles(document)) if title]
        if any(self._wording.errors.search(title.lower().replace(song.title.lower(), "")) for title in titles[:1]):
            return Extract(reason=NO_LYRICS)
        on_album = _on_album(runs, rows, song)
        best = max(runs if on_album is None else on_album, key=lambda run: run.score, default=None)
        if not (best and best.score >= MIN_SCORE):
            best = None if on_album is not None else _announced(runs, song)
        if best is None:
            return Extract(reason=NO_LYRICS)
        found = _first_half(completed(best, rows))
        track = _track(found, song)
        text = self.sections.sung(as_lines(_trimmed(found if track is None else track, song, document.title)))
        if text.count("\n") < 2:
            return Extract(reason=NO_LYRICS)
        near = [row.text for row in rows[max(found[0].number - NEAR, 0) : found[0].number + 2] if not row.is_link]
        headings = [*titles, *(row.text for row in (best.heading,) if row)]
        if song.title and on_album is None and track is None and not _is_named(song, headings, near, text):
            return Extract(reason=OTHER_SONG)
        names_artist = song.mentions_artist(" ".join([*headings, *near, page.url]))
        is_claimed = any(song.is_named_in(title, text) and song.is_given_to_another(title) for title in titles[:1])
        if song.artist and is_claimed and not (names_artist or song.mentions_artist(document.text)):
            return Extract(reason=OTHER_ARTIST)
        return Extract(text, names_artist)

    def _is_something_else(self, run: Run, song: Song) -> bool:
        """By a heading such as "Translation" or "Comments"."""
        heading = run.heading.text if run.heading and run.rows[0].place.hint <= 0 else ""
        is_other = self._wording.other_headings.search(heading.lower().replace(song.title.lower(), ""))
        return bool(is_other) and not song.calls_lyrics(heading)


def _titles(document: Document) -> list[str]:
    shared = document.tree.css_first('meta[property="og:title"]')
    headings = [node.text(separator=" ") for node in document.tree.css("h1")[:3]]
    return [
        " ".join(text.split())
        for text in (document.title, shared and shared.attributes.get("content"), *headings)
        if text
    ]


def _is_named(song: Song, headings: list[str], near: list[str], text: str) -> bool:
    if any(song.is_named_in(heading, text) for heading in headings):
        return True
    if any(map(song.calls_lyrics, headings[:1])) and not any(map(song.has_title, near[:-2])):
        return song.opens(text) and song.opens(text.partition("\n")[0]) and not song.mentions_artist(headings[0])
    return any(song.is_named_in(line, text) for line in near) or song.opens(text)


def _on_album(runs: list[Run], rows: list[Row], song: Song) -> list[Run] | None:
    """The runs under the song's heading, if other songs stand under headings of the same kind."""
    songs = [run for run in runs if run.heading and run.score >= MIN_SCORE]
    for heading in (row for row in rows if row.kind is Kind.HEADING and song.has_title(row.text)):
        if any(
            run.heading and run.heading is not heading and run.heading.place.style == heading.place.style
            for run in songs
        ):
            return [run for run in runs if run.heading is heading]
    return None


def _track(rows: list[Row], song: Song) -> list[Row] | None:
    """One song of several in the same container, whose titles are bold or numbered lines of their own."""

    def style(position: int) -> tuple[bool, bool] | None:
        row, following = rows[position], rows[position + 1 : position + 2]
        is_alone = len(row.block.lines) == 1 and is_in_stanzas
        is_bold = row.is_bold and not any(other.is_bold and other.block is row.block for other in following)
        is_numbered = is_alone and bool(re.match(r"\d+\W", row.text))
        opens_block = position == 0 or rows[position - 1].block is not row.block
        return (is_bold, is_numbered) if row.kind is Kind.WORDS and opens_block and (is_bold or is_numbered) else None

    is_in_stanzas = _is_in_stanzas(rows)
    styles = list(map(style, range(len(rows))))
    for start, own in enumerate(styles):
        if own and song.has_title(rows[start].text) and sum(one == own for one in styles) > 1:
            ends = (end for end, other in enumerate(styles) if end > start and other and other[0] == own[0])
            return rows[start + 1 : next(ends, None)]
    return None


def _announced(runs: list[Run], song: Song) -> Run | None:
    """Long lines that do not look sung, but stand between line breaks right under "TITLE lyrics"."""
    for run in runs:
        heading, words = run.heading, [row for row in run.rows if row.kind is Kind.WORDS and not row.is_link]
        if heading and song.calls_lyrics(heading.text) and song.is_named_in(heading.text, "") and len(words) > 2:
            is_one_text = len({row.block.element for row in words}) == 1 and run.rows[0].place.hint >= 0
            if is_one_text and run.rows[0].number - heading.number < 4 and all(len(row.text) > 40 for row in words):
                return run
    return None


def _first_half(rows: list[Row]) -> list[Row]:
    """Two containers of the same length hold the text twice, or the text and its translation."""
    for level in range(3):
        halves = [list(half) for _, half in groupby(rows, lambda row: _container(row, level))]  # noqa: B023
        if len(halves) == 2 and min(map(len, halves)) >= max(MIN_HALF, 0.85 * max(map(len, halves))):
            first, second = (" ".join(row.text for row in half)[:2000] for half in halves)
            if fuzz.ratio(first, second) > 98 or guess_language(first) != guess_language(second):
                return halves[0]
    return rows


def _is_in_stanzas(rows: list[Row]) -> bool:
    return 2 * sum(len(row.block.lines) > 1 for row in rows) > len(rows)


def _container(row: Row, level: int) -> object:
    return [*row.block.element.ancestry()][: level + 1][-1]


def _trimmed(rows: list[Row], song: Song, page_title: str) -> list[Row]:
    """Without the headings and links at either end, and the blocks that are mostly credits."""

    def is_extra(row: Row, is_first: bool) -> bool:
        is_apart = len(row.block.lines) == 1 or row.is_bold
        if row.kind is not Kind.WORDS:
            return False
        if row.is_link and is_apart:
            return True
        is_heading = song.has_title(row.text) or (song.calls_lyrics(row.text) and song.is_named_in(row.text, ""))
        is_heading |= row.text.lower() in page_title.lower()
        has_artist = song.mentions_artist(row.text) and (song.has_artist(row.text) or song.is_named_in(row.text, ""))
        return (is_first and is_apart and is_heading and is_in_stanzas) or has_artist

    blocks = [list(block) for _, block in groupby(rows, lambda row: id(row.block))]
    is_in_stanzas = _is_in_stanzas(rows)
    rows = [row for block in blocks if 2 * len(block) >= len(block[0].block.lines) for row in block]
    start = next((number for number, row in enumerate(rows) if not is_extra(row, True)), len(rows))
    end = next((number for number in range(len(rows), start, -1) if not is_extra(rows[number - 1], False)), start)
    return rows[start:end]
