"""Lyrics for a music folder, in a file beside each track. Audio and existing lyrics are only ever read."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from gleanery import files
from gleanery.errors import InputError
from gleanery.lyrics.answer import Lyrics
from gleanery.lyrics.finder import LyricsFinder
from gleanery.parallel import ordered_map
from gleanery.text.words import tidy

AUDIO = frozenset(".mp3 .flac .ogg .oga .opus .spx .m4a .mp4 .wma .wav .aif .aiff .ape .wv .mpc .dsf".split())  # noqa: SIM905
LYRICS = (".lrc", ".txt")
TRACKS_AT_ONCE = 2
# Vorbis and APE, ID3, MP4 and ASF each have their own names.
_TAGS = {
    "artist": ("artist", "TPE1", "©ART", "Author", "albumartist", "TPE2", "aART"),
    "title": ("title", "TIT2", "©nam", "Title"),
    "album": ("album", "TALB", "©alb", "WM/AlbumTitle"),
}

Status = Literal["written", "found", "exists", "instrumental", "not found", "untagged", "failed"]


@dataclass(slots=True)
class Track:
    path: str
    status: Status  # "found" is "written" in a dry run
    file: str | None = None  # with the lyrics
    lyrics: Lyrics | None = None
    error: str | None = None


class MusicFolder:
    def __init__(self, folder: str | PathLike[str]) -> None:
        if not (path := Path(folder).expanduser()).is_dir():
            raise InputError(f"{folder} is no folder")
        listed = list(files.list_files(path))
        self._unreadable = [
            Track(files.shown(path), "failed", error=str(one)) for one in listed if not isinstance(one, Path)
        ]
        paths = [one for one in listed if isinstance(one, Path)]
        self.tracks = [one for one in paths if one.suffix.lower() in AUDIO]
        self._lyrics = {_song_of(one): one for one in paths if one.suffix.lower() in LYRICS}

    def without_lyrics(self) -> int:
        return sum(_song_of(path) not in self._lyrics for path in self.tracks)

    def add_lyrics(self, finder: LyricsFinder, *, dry_run: bool = False) -> Iterator[Track]:
        """Each track in turn. One that has a lyrics file is skipped, so a run that was stopped goes on from there."""

        def look_up(path: Path) -> tuple[Path, Track]:
            try:
                return path, self._look_up(path, finder)
            except InputError as error:
                return path, Track(files.shown(path), "failed", error=str(error))

        yield from self._unreadable
        for path, track in ordered_map(look_up, self.tracks, TRACKS_AT_ONCE):
            yield track if track.status != "found" else self._write(path, track, dry_run)

    def _look_up(self, path: Path, finder: LyricsFinder) -> Track:
        if existing := self._lyrics.get(_song_of(path)):
            return Track(files.shown(path), "exists", files.shown(existing))
        tags, duration = _read_tags(path)
        if not all(finder.wording.is_name(tags[name]) for name in ("artist", "title")):
            return Track(files.shown(path), "untagged")
        lyrics = finder.find(tags["artist"], tags["title"], album=tags["album"], duration=duration)
        missing: Status = "failed" if lyrics.error else "instrumental" if lyrics.instrumental else "not found"
        return Track(files.shown(path), "found" if lyrics.text else missing, None, lyrics, lyrics.error)

    def _write(self, path: Path, track: Track, dry_run: bool) -> Track:
        assert track.lyrics is not None
        target = path.with_suffix(".lrc" if track.lyrics.synced else ".txt")
        # The same song in another format, or another program, may have got there first.
        if existing := next(filter(os.path.lexists, map(path.with_suffix, LYRICS)), None):
            return Track(track.path, "exists", files.shown(existing))
        try:
            if not dry_run:
                files.write_whole(target, (track.lyrics.synced or f"{track.lyrics.text}\n").encode("utf-8"))
        except OSError as error:
            return Track(
                track.path, "failed", None, track.lyrics, f"cannot write {files.shown(target)}: {error.strerror}"
            )
        return Track(track.path, "found" if dry_run else "written", files.shown(target), track.lyrics)


def _song_of(path: Path) -> Path:
    return path.with_name(path.stem.lower())


def _read_tags(path: Path) -> tuple[dict[str, str], float | None]:
    import mutagen

    try:
        audio = mutagen.File(path)
    except Exception as error:  # its parsers pass on all kinds of errors from a damaged file
        raise InputError(f"its tags cannot be read: {error}") from None
    if audio is None:
        raise InputError("it is no audio file")
    stored = {key.lower(): value for key, value in (audio.tags or {}).items()}

    def first(names: tuple[str, ...]) -> str:
        values = (stored[name.lower()] for name in names if name.lower() in stored)
        texts = (str(value[0] if isinstance(value, list) and value else value or "") for value in values)
        return next(filter(None, (tidy(text.partition("\0")[0]) for text in texts)), "")

    return {tag: first(names) for tag, names in _TAGS.items()}, audio.info.length or None
