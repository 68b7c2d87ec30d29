"""Collecting the versions of a song: from LRCLIB, and from the pages that searches find."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial

from gleanery.errors import GleaneryError, SkippedError
from gleanery.lyrics.answer import Rejected
from gleanery.lyrics.extraction import Extractor
from gleanery.lyrics.lrclib import NAME, Lrclib, Upload
from gleanery.lyrics.song import Song
from gleanery.lyrics.timing import timed_lines
from gleanery.lyrics.versions import Found, voices
from gleanery.parallel import in_turns, until
from gleanery.search import Engine, Query, Searcher
from gleanery.search.templates import from_template
from gleanery.text.consensus import consensus
from gleanery.web import Fetcher, Page
from gleanery.web.addresses import publisher

HITS = 10
PAGES_PER_PUBLISHER = 2


@dataclass
class Gathered:
    found: list[Found] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # of searches
    unread: list[str] = field(default_factory=list)  # why pages that were found could not be read
    seen: set[str] = field(default_factory=set)
    timings: list[str] = field(default_factory=list)  # in LRC, for a recording of the right length
    recording: Found | None = None  # LRCLIB's text for that recording
    other_recordings: list[Found] = field(default_factory=list)
    is_instrumental: bool = False

    def fail(self, cause: GleaneryError | str) -> None:
        (self.warnings if isinstance(cause, SkippedError) else self.failures).append(str(cause))

    def add(self, outcome: Found | Rejected) -> None:
        if isinstance(outcome, Rejected):
            self.rejected.append(outcome)
        elif (own := self.recording) and any(
            outcome.distance(one) < outcome.distance(own) for one in self.other_recordings
        ):
            self.rejected.append(Rejected(outcome.url, "it has another recording of the song"))
        else:
            self.found.append(outcome)


class Gatherer:
    def __init__(self, searcher: Searcher, fetcher: Fetcher, extractor: Extractor, templates: list[str], lrclib: bool):
        self._searcher, self._fetcher, self._extractor, self._templates = searcher, fetcher, extractor, templates
        self._lrclib = cache(partial(Lrclib, searcher)) if lrclib else None  # given pages do not need it

    def read(self, page: Page, song: Song, voice: str | None = None) -> Found | Rejected:
        extract = self._extractor.extract(page, song)
        if not extract.text:
            return Rejected(page.url, extract.reason)
        return Found(page.url, voice or publisher(page.url), extract.text, extract.names_artist)

    def rounds(self, song: Song, gathered: Gathered, deadline: float) -> Iterator[None]:
        """Add to `gathered`, and pause after each source or query."""
        if self._lrclib:
            for outcome in until(deadline, self._lrclib().uploads, [song]) or [GleaneryError("the time was up")]:
                if isinstance(outcome, GleaneryError):
                    gathered.fail(type(outcome)(f"{NAME}: {outcome}"))
                else:
                    self._add_uploads(outcome, song, gathered)
        for query, engines in self._queries(song):
            if time.monotonic() >= deadline:
                gathered.fail("the time was up")
                return
            self._read_all(self._find(query, engines, gathered, deadline), song, gathered, deadline)
            yield

    def _add_uploads(self, uploads: list[Upload], song: Song, gathered: Gathered) -> None:
        """All uploads are one voice: the consensus of those that fit the recording best."""

        def found(upload: Upload) -> Found:
            lines = upload.plain.splitlines() or [line for _, line in timed_lines(upload.synced)]
            return Found(upload.url, upload.url, self._extractor.sections.sung(lines), True, is_looked_up=True)

        fitting = [upload for upload in uploads if upload.fits(song.duration)]
        on_album = [upload for upload in fitting or uploads if song.has_album(upload.album)]
        best = on_album or fitting or uploads
        best = [upload for upload in best if song.is_exactly(upload.title)] or best
        gathered.is_instrumental = 2 * sum(
            upload.instrumental or not found(upload).text for upload in best if upload.instrumental or upload.plain
        ) > len(best)
        kept, _ = voices([one for upload in best if (one := found(upload)).text])
        if gathered.is_instrumental or not kept:
            return
        voice = replace(kept[0], publisher=NAME, text=consensus(one.text for one in kept).text or "")
        gathered.add(voice)
        gathered.timings = [
            upload.synced for upload in dict.fromkeys(best + fitting) if upload in fitting and upload.synced
        ]
        if fitting or on_album:
            others = (found(upload) for upload in uploads if upload not in (fitting or on_album))
            gathered.recording = voice
            gathered.other_recordings = [one for one in others if one.text and one.is_other_recording(voice)]

    def _queries(self, song: Song) -> Iterator[tuple[Query, list[Engine]]]:
        """An engine gets the templates whose fields it can search."""
        values, asked = {"artist": song.search_artist, "title": song.title}, set()
        for template in self._templates:
            query = from_template(template, values, Query(limit=HITS))
            engines = [engine for engine in self._searcher.engines if query.field in (None, *engine.abilities.fields)]
            if engines and query not in asked:
                asked.add(query)
                yield query, engines

    def _find(self, query: Query, engines: list[Engine], gathered: Gathered, deadline: float) -> list[str]:
        search = partial(self._searcher.search, pages=1, among=engines.__contains__)
        for outcome in until(deadline, search, [query]) or [GleaneryError("the time was up")]:
            if isinstance(outcome, GleaneryError):
                gathered.fail(outcome)
                continue
            gathered.warnings += outcome.warnings
            heard = {one.publisher for one in gathered.found}
            fresh = (
                hit.url for hit in outcome.hits if hit.url not in gathered.seen and publisher(hit.url) not in heard
            )
            return in_turns(fresh, publisher, PAGES_PER_PUBLISHER)
        return []

    def _read_all(self, urls: list[str], song: Song, gathered: Gathered, deadline: float) -> None:
        def read(url: str) -> Found | Rejected:
            return self.read(self._searcher.stored_page(url) or self._fetcher.fetch(url), song)

        gathered.seen.update(urls)
        outcomes = until(deadline, read, urls)
        gathered.unread += ["the time was up"] * (len(urls) - len(outcomes))
        for outcome in outcomes:
            if isinstance(outcome, SkippedError):
                gathered.fail(SkippedError("pages are not fetched, because Gleanery is offline"))
            elif isinstance(outcome, GleaneryError):
                gathered.unread.append(str(outcome))
            else:
                gathered.add(outcome)
