"""The song that is wanted, and whether a heading or a tag names it."""

import re
from collections.abc import Iterator
from itertools import product

from rapidfuzz.distance import OSA

from gleanery.lyrics.wording import Wording
from gleanery.text.words import UNSPACED, fold, tidy

MAX_NAME = 300  # characters
LONG_WORD = 6  # letters
DISTINCTIVE = 3  # words of a title that will not stand in another one by chance
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u303f\uff01-\uff0f]+")
_BRACKETS = re.compile(r"\s*[(\[（【][^()\[\]（）【】]*[)\]）】]")
_DASHED = re.compile(r"\s[-–—]\s(?:(?!\s[-–—]\s).)*")
_SEPARATOR = re.compile(r"\s[-–—/·•»>~]+\s|[|:–—\"“”«»「」『』《》]")
_DOMAIN = re.compile(r"(?<!\S)\S*\w\.\w{2,}")
_NUMBERED_TAG = re.compile(r"^(?:0\d|\d\d?(?= ?[.-] ))[ .-]+")
_TRACK_NUMBER = re.compile(r"^\W*\d{1,3}\s*[.):–-]?\s+")
_PARTNERS = re.compile(r"\s[&/+x]\s|[,;]\s*|(?<=\w{3})/(?=\w\w)")


class Song:
    """`title` and `artist` are as a page would have them: without "feat." and "(Remastered)"."""

    def __init__(self, artist: str, title: str, wording: Wording, album: str = "", duration: float | None = None):
        self._wording, self.album, self.duration = wording, tidy(album)[:MAX_NAME], duration
        artist, title = tidy(artist)[:MAX_NAME], tidy(title)[:MAX_NAME]
        self.given_artist, self.given_title = artist, title
        self.artist, self.title = self._without_guests(artist), self.plain_title(_NUMBERED_TAG.sub("", title) or title)
        self.is_instrumental = self.is_karaoke(title)
        self._titles = list(dict.fromkeys(filter(None, map(self._key, self._spellings(self.title)))))
        self._artists = self._artist_keys(self.artist)
        self._not_of_title = wording.title_words | set(self._key(artist).split())

    @property
    def search_artist(self) -> str:
        """Pages differ in the article and in how they join several names."""
        first, _, rest = (name := _PARTNERS.split(self.artist)[0]).partition(" ")
        return rest if fold(first) in self._wording.articles and len(rest) > 3 else name

    def plain_title(self, title: str) -> str:
        def without_edition(found: re.Match[str]) -> str:
            marks = (self._wording.edition, self._wording.featuring, self._wording.instrumental)
            return "" if found.start() and any(mark.search(found[0]) for mark in marks) else found[0]

        return self._without_guests(_DASHED.sub(without_edition, _BRACKETS.sub(without_edition, title)))

    def is_karaoke(self, title: str) -> bool:
        """Whether this title says that the voice is left out."""
        return bool(self._wording.instrumental.search(title.replace(self.plain_title(title[:MAX_NAME]), "", 1)))

    def has_title(self, title: str) -> bool:
        """Whether this is the title and nothing else, as in a tag or the heading on an album page."""
        title = self.plain_title(title[:MAX_NAME])
        spellings = (one for text in (title, _TRACK_NUMBER.sub("", title)) for one in self._spellings(text))
        return any(_is_same(self._key(one), ours) for one in spellings for ours in self._titles)

    def has_artist(self, artist: str) -> bool:
        theirs = self._artist_keys(self._without_guests(artist[:MAX_NAME]))
        # One side may name only the first of several partners, but "Tom & Ann" are not "Tom & Bo".
        pairs = [*product(theirs[:1], self._artists), *product(theirs, self._artists[:1])]
        return not self._artists or any(_is_same(*pair) for pair in pairs)

    def is_exactly(self, title: str) -> bool:
        """With all that is said about the edition."""
        return self._key(title[:MAX_NAME]) == self._key(self.given_title)

    def without_names(self, heading: str) -> str:
        return heading.lower().replace(self.title.lower(), "").replace(self.artist.lower(), "")

    def has_album(self, album: str) -> bool:
        return bool(self.album) and _is_same(self._key(self.album), self._key(album[:MAX_NAME]))

    def mentions_artist(self, text: str) -> bool:
        found = f" {self._key(text)} "
        return any(f" {name} " in found or f" {name.replace(' ', '')} " in found for name in self._artists)

    def is_named_in(self, heading: str, lyrics: str) -> bool:
        """Whether a page's heading has the title, and not a longer one that contains it."""
        sung = f" {self._key(lyrics)} "
        parts = list(self._parts(heading))
        # An album's name may stand beside the title of another of its songs.
        is_sung = [
            f" {self._key(part)} " in sung for part in parts if " " in part.strip() and not self.mentions_artist(part)
        ]
        if any(is_sung) and not any(f" {title} " in sung for title in self._titles):
            return False
        for part in parts:
            if self.has_title(part):
                return True
            key = f" {self._key(part)} "
            for title in (title for title in self._titles if f" {title} " in key):
                before, _, after = map(str.split, key.partition(f" {title} "))
                longer = [f"{before[-1]} {title}"] if self.artist and not self._not_of_title.issuperset(before) else []
                longer += [
                    f"{title} {word}"
                    for word in after[:1]
                    if word not in self._not_of_title
                    or (f" {title} {word} " in sung and word not in self._wording.lyrics)
                ]
                if not longer:
                    return True
                is_sure = len(title.split()) >= DISTINCTIVE or f" {title} " in sung
                is_whole = self._wording.lyrics.intersection(after[1:]) or any(map(str.isdigit, after[:2]))
                if is_sure and not is_whole and not any(f" {one} " in sung for one in longer):
                    return True
        return False

    def is_given_to_another(self, heading: str) -> bool:
        """Whether a heading such as "Name - Title Lyrics" names an artist. The caller knows that ours is missing."""
        parts = [self._key(part).split() for part in _SEPARATOR.split(_DOMAIN.sub("", heading.partition("|")[0]))][:2]
        known = self._wording.title_words.union(*map(str.split, self._titles))
        others = {word for part in parts for word in part} - known
        return bool(others) and any(map(self._wording.lyrics.intersection, parts))

    def opens(self, lyrics: str) -> bool:
        """Hymns and folk songs go by their first words, or by their refrain."""
        sung = f" {self._key(lyrics)} "
        titles = (f" {title} " for title in self._titles if " " in title)
        return any(sung.startswith(title) or (title.count(" ") > DISTINCTIVE and title in sung) for title in titles)

    def calls_lyrics(self, heading: str) -> bool:
        return bool(self._wording.lyrics.intersection(self._key(heading).split()))

    def _parts(self, heading: str) -> Iterator[str]:
        heading = heading[:MAX_NAME]
        if self._key(self.artist) in self._titles and _SEPARATOR.search(heading):  # its name is not yet the title
            heading = re.sub(re.escape(self.artist), "", heading, count=1, flags=re.IGNORECASE)
        for text in dict.fromkeys((heading, _BRACKETS.sub(" | ", heading))):
            yield from map(self._without_guests, [text, *_SEPARATOR.split(text)])

    def _without_guests(self, name: str) -> str:
        guest = self._wording.featuring.search(name, 1)
        return name[: guest.start()].rstrip(" ([,-") if guest and name[guest.end() :].strip() else name

    def _spellings(self, title: str) -> list[str]:
        """Words in brackets may be left out, unless they tell a part."""

        def is_part(aside: str) -> object:
            return re.search(r"\d|\b[IV]+\W*$", aside) or self._wording.parts.search(aside)

        return [title, _BRACKETS.sub(lambda found: found[0] if is_part(found[0]) else "", title)]

    def _artist_keys(self, artist: str) -> list[str]:
        keys = (self._key(name).split() for name in (artist, _PARTNERS.split(artist)[0]))
        return [" ".join(key[len(key) > 1 and key[0] in self._wording.articles :]) for key in keys if key]

    def _key(self, text: str) -> str:
        for word in self._wording.lyrics:
            text = text.replace(word, f" {word} ") if UNSPACED.match(word) else text
        found = _WORD.findall(re.sub("['`´]", "", fold(text)).replace("&", " and ")) or text.split()
        return " ".join(
            "and" if word in self._wording.conjunctions else "part" if word == "pt" else word for word in found
        )


def _is_same(one: str, other: str) -> bool:
    """Apart from spaces, a dropped "g" and a slip in a long word. "Wife" is not "life"."""
    ours, theirs = (re.sub(r"ing\b", "in", text).split() for text in (one, other))
    pairs = zip(ours, theirs, strict=False)
    slips = (a == b or (min(len(a), len(b)) > LONG_WORD and a.isalpha() and OSA.distance(a, b) < 2) for a, b in pairs)
    return "".join(ours) == "".join(theirs) or (len(ours) == len(theirs) and all(slips))
