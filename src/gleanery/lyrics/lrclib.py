"""LRCLIB, an open database of lyrics. It is asked as a search engine is: cached, paced and counted."""

from dataclasses import astuple, dataclass
from typing import Any

import orjson

from gleanery.lyrics.song import Song
from gleanery.search import Abilities, Hit, Query, Results, Searcher
from gleanery.search.engines.api import Api
from gleanery.web.http import Reply

NAME = "lrclib"
FITS = 2.5  # seconds by which two rips of one recording differ
MAX_LYRICS = 100_000  # characters


@dataclass(frozen=True)
class Upload:
    url: str
    title: str
    artist: str
    album: str
    duration: float
    instrumental: bool
    plain: str
    synced: str

    def fits(self, duration: float | None) -> bool:
        return duration is not None and abs(self.duration - duration) <= FITS


class _Engine:
    """A hit's one snippet is the upload. The cursor asks for one recording."""

    name = NAME

    def __init__(self) -> None:
        self._api = Api(NAME, "https://lrclib.net")
        self.abilities = Abilities(storable=True, rate=(1, 0.3), concurrency=2, address=self._api.url)

    def search(self, query: Query) -> Results:
        names = {"track_name": query.phrases[0], "artist_name": query.words[0]}
        url = f"{self._api.url.removesuffix('/api')}/api/{'get' if query.cursor else 'search'}"
        return self._api.call(url, self._read, params=names | (query.cursor or {}))

    def _read(self, reply: Reply, data: dict[str, Any]) -> Results:
        if reply.status == 404 and "TrackNotFound" in data.values():
            return Results(())
        self._api.check(reply, data.get("message"))
        uploads = map(self._upload, [data] if "id" in data else data["items"])
        return Results(tuple(Hit(one.url, one.title, (orjson.dumps(astuple(one)).decode(),)) for one in uploads))

    def _upload(self, record: dict[str, Any]) -> Upload:
        title, artist, album, plain, synced = (
            str(record.get(key) or "")[:MAX_LYRICS].encode("utf-8", "replace").decode()
            for key in ("trackName", "artistName", "albumName", "plainLyrics", "syncedLyrics")
        )
        url, duration = (
            f"{self._api.url.removesuffix('/api')}/api/get/{record['id']}",
            float(record.get("duration") or 0),
        )
        return Upload(url, title, artist, album, duration or 0.0, bool(record.get("instrumental")), plain, synced)


class Lrclib:
    def __init__(self, searcher: Searcher) -> None:
        self._metered = searcher.meter(_Engine())

    def uploads(self, song: Song) -> list[Upload]:
        """Its search is loose, so each upload's title and artist are checked."""
        found = self._ask(song, Query((song.title,), words=(song.search_artist,)))
        # A search gives 20 uploads at most, and a popular song has more.
        if song.duration and not any(upload.fits(song.duration) and upload.synced for upload in found):
            recording = {"duration": round(song.duration)}
            found += self._ask(song, Query((song.given_title,), words=(song.given_artist,), cursor=recording))
        return list(dict.fromkeys(found))

    def _ask(self, song: Song, query: Query) -> list[Upload]:
        found = (Upload(*orjson.loads(hit.snippets[0])) for hit in self._metered.search(query).hits)
        return [upload for upload in found if song.has_title(upload.title) and song.has_artist(upload.artist)]
