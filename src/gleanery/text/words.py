"""Words and sentences, and the spelling-blind form in which labels are compared."""

import re
import unicodedata
from collections.abc import Container, Iterator

# A trailing + or # belongs to the word: C, C++ and C# are three things.
WORD = re.compile(r"[^\W_]+(?:[+#]+(?!\w))?")
OPEN, CLOSE = "\x02", "\x03"  # they mark a stretch of text, such as a match or a link
UNMARK = str.maketrans("", "", OPEN + CLOSE)
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")  # scripts without spaces
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_GAPS = re.compile(r"[\s_\-\u2010-\u2015]+")
# A full stop after a lone letter ends an initial or "e.g.", not a sentence. So it does after "St" or "Dr".
_SENTENCE_END = re.compile(
    r"\s(?<=[.!?]\s)(?<!\b\w\.\s)(?<!\b[A-Z][b-df-hj-np-tv-z]\.\s)\s*(?=[\"“«(]?[^\W\d_a-zß-ÿа-я])|\s*\n\s*"
)


def fold(text: str) -> str:
    """Text without case and accents."""
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return _ACCENTS.sub("", plain).translate(_UNDECOMPOSED)


def label_key(text: str) -> str:
    """Equal for two spellings of one label that differ in case, accents, hyphens or spacing."""
    return _GAPS.sub(" ", fold(text)).strip()


def tidy(text: str) -> str:
    """Text on one line, with composed accents and no control characters."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def words(text: str) -> list[str]:
    return WORD.findall(text.lower())


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def sentence_spans(text: str, abbreviations: Container[str] = ()) -> Iterator[tuple[int, int]]:
    """The abbreviations are in lower case, without their full stop."""
    start = 0
    for gap in _SENTENCE_END.finditer(text):
        if "".join(words(text[max(gap.start() - 12, 0) : gap.start()])[-1:]) not in abbreviations:
            yield start, gap.start()
            start = gap.end()
    yield start, len(text)
