"""The lyrics finder's public face."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from os import PathLike
from urllib.parse import unquote

from gleanery.errors import GleaneryError, InputError, SettingsError
from gleanery.limits import SONG_SECONDS
from gleanery.lyrics.answer import Lyrics, LyricsSource, Rejected
from gleanery.lyrics.extraction import Extractor
from gleanery.lyrics.gathering import Gathered, Gatherer
from gleanery.lyrics.song import Song
from gleanery.lyrics.timing import with_timings
from gleanery.lyrics.topics import Topics
from gleanery.lyrics.versions import Found, voices
from gleanery.lyrics.wording import Wording
from gleanery.search import Estimate, Searcher
from gleanery.search.registry import Engines
from gleanery.text.consensus import Aligner, Consensus, Version
from gleanery.text.language import guess_language, primary_language
from gleanery.thesaurus import Thesaurus
from gleanery.web import Fetcher, Page
from gleanery.web.addresses import host, is_web_address

ENOUGH_VOICES = 5
LANGUAGE_SAMPLE = 3000  # characters


class LyricsFinder:
    """Asks LRCLIB and the engines, which by default are those in the settings.

    `lang` chooses the words of the queries. `thesaurus` gives topics. `timeout` is the seconds for each song.
    Over many songs, a finder learns which publishers are reliable.
    """

    def __init__(
        self,
        engine: Searcher | Engines | None = None,
        *,
        lrclib: bool = True,
        lang: str | None = None,
        thesaurus: Thesaurus | str | PathLike[str] | None = None,
        fetcher: Fetcher | None = None,
        timeout: float = SONG_SECONDS,
    ) -> None:
        if timeout <= 0:
            raise SettingsError("the timeout must be more than 0 seconds")
        self.searcher = engine if isinstance(engine, Searcher) else Searcher(engine)
        self.wording, self._timeout, self._aligner = Wording(), timeout, Aligner()
        self._templates, self._has_source = (
            self.wording.queries(primary_language(lang)),
            lrclib or self.searcher.engines,
        )
        self._gatherer = Gatherer(self.searcher, fetcher or Fetcher(), Extractor(self.wording), self._templates, lrclib)
        opened = thesaurus if isinstance(thesaurus, Thesaurus) or thesaurus is None else Thesaurus(thesaurus)
        self._topics = None if opened is None else Topics(opened)

    def find(
        self,
        artist: str,
        title: str,
        *,
        album: str = "",
        duration: float | None = None,
        pages: Sequence[Page] | None = None,
    ) -> Lyrics:
        """`album` and `duration`, in seconds, tell recordings apart. A failure is in the answer's `error`.

        With `pages`, only those are read, each as a voice of its own, and artist and title may be empty.
        """
        answer, song = Lyrics(artist=artist, title=title), Song(artist, title, self.wording, album, duration)
        try:
            gathered = self._search(song) if pages is None else self._read(pages, song)
            self._conclude(answer, song, gathered)
        except SettingsError:
            raise
        except GleaneryError as error:
            answer.error = str(error)
        return answer

    def estimate(self, songs: int) -> Estimate:
        return self.searcher.estimate(songs, len(self._templates) * len(self.searcher.metered))

    def _read(self, pages: Sequence[Page], song: Song) -> Gathered:
        gathered = Gathered()
        names = [host(page.url) if is_web_address(page.url) else unquote(page.url.rpartition("/")[2]) for page in pages]
        uses = Counter(names)
        for page, name in zip(pages, names, strict=True):
            try:
                gathered.add(self._gatherer.read(page, song, voice=name if uses[name] == 1 else page.url))
            except InputError as error:
                gathered.unread.append(f"{page.url}: {error}")
        return gathered

    def _search(self, song: Song) -> Gathered:
        if not (song.artist and song.title):
            raise InputError("a search needs an artist and a title")
        if not self._has_source:
            raise SettingsError("without LRCLIB, a search engine is needed; `gleanery setup` adds one")
        gathered = Gathered(is_instrumental=song.is_instrumental)
        for _ in (
            () if song.is_instrumental else self._gatherer.rounds(song, gathered, time.monotonic() + self._timeout)
        ):
            if len(voices(gathered.found)[0]) >= ENOUGH_VOICES:
                break
        # Many songs share a title, so one of the versions must name the artist.
        if not any(one.names_artist for one in gathered.found):
            gathered.rejected += [Rejected(one.url, "it does not name the artist") for one in gathered.found]
            gathered.found = []
        return gathered

    def _conclude(self, answer: Lyrics, song: Song, gathered: Gathered) -> None:
        kept, outliers = voices(gathered.found)
        if gathered.is_instrumental and (len(kept) < 2 or song.duration):
            answer.instrumental = True
            outliers, kept = [Rejected(one.url, "the recording is an instrumental") for one in gathered.found], []
        answer.rejected = gathered.rejected + outliers
        answer.warnings = list(dict.fromkeys(gathered.warnings + gathered.failures))
        if gathered.unread:
            answer.warnings.append(
                f"pages that could not be read: {len(gathered.unread)}, such as {gathered.unread[0]}"
            )
        if kept:
            self._vote(answer, kept)
        elif gathered.failures and not answer.instrumental:
            answer.error = f"the search failed: {gathered.failures[0]}"
        elif gathered.unread and not (answer.rejected or answer.instrumental):
            answer.error = f"no page could be read: {gathered.unread[0]}"
        if answer.text:
            answer.lang = guess_language(answer.text[:LANGUAGE_SAMPLE])
            answer.topics = self._topics.of(answer.text, answer.lang) if self._topics else []
            timed = (with_timings(answer.text, lrc, song.duration or 0) for lrc in gathered.timings)
            answer.synced = next(filter(None, timed), None)

    def _vote(self, answer: Lyrics, kept: list[Found]) -> None:
        # Of two readings with equal support, that of the upload with more copies wins.
        ordered = sorted(kept, key=lambda one: -len(one.copies))
        voted = self._aligner.align(Version(one.publisher, one.text) for one in ordered)
        for part in fields(Consensus):
            setattr(answer, part.name, getattr(voted, part.name))
        answer.sources = [
            LyricsSource(
                one.publisher, one.url, voted.agreement.get(one.publisher, 0), [copy.url for copy in one.copies]
            )
            for one in kept
        ]
