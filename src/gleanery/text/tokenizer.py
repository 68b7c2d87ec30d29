"""Text to token ids.

The tokenizers library needs over a second to load a multilingual vocabulary of half a million word
pieces, and a look-up uses a handful. Such a vocabulary is therefore searched on disk.
"""

import json
import shutil
import sqlite3
import string
import threading
import unicodedata
from collections.abc import Callable
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

LARGE_VOCABULARY = 100_000
MAX_WORD = 100
CASED_BERT = {
    "type": "BertNormalizer",
    "clean_text": True,
    "handle_chinese_chars": True,
    "strip_accents": None,
    "lowercase": False,
}

Tokenize = Callable[[list[str]], list[list[int]]]


def save_tokenizer(source: Path, folder: Path) -> None:
    definition = json.loads(source.read_text(encoding="utf-8"))
    model = definition["model"]
    is_cased_bert = model.get("type") == "WordPiece" and definition["normalizer"] == CASED_BERT
    if not is_cased_bert or len(model["vocab"]) < LARGE_VOCABULARY:
        shutil.copyfile(source, folder / "tokenizer.json")
        return
    with closing(sqlite3.connect(folder / "pieces.sqlite")) as connection, connection:
        connection.execute("CREATE TABLE pieces (piece TEXT PRIMARY KEY, id INTEGER) WITHOUT ROWID")
        connection.executemany("INSERT INTO pieces VALUES (?, ?)", sorted(model["vocab"].items()))


def load_tokenizer(folder: Path) -> Tokenize:
    if (folder / "pieces.sqlite").is_file():
        return _WordPieces(folder / "pieces.sqlite")
    from tokenizers import Tokenizer

    definition = Tokenizer.from_file(str(folder / "tokenizer.json"))
    definition.padding = definition.truncation = None
    compiled = definition.compile()
    return lambda texts: [encoding.ids for encoding in compiled.encode_batch(texts)]


class _WordPieces:
    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, check_same_thread=False)
        self._lock = threading.Lock()
        self._ids = lru_cache(maxsize=1 << 17)(self._split)
        self._first, self._last, self._unknown = map(self._ids, ("[CLS]", "[SEP]", "[UNK]"))

    def __del__(self) -> None:
        self._connection.close()

    def __call__(self, texts: list[str]) -> list[list[int]]:
        with self._lock:
            spaced = ("".join(map(_spaced, text)).split() for text in texts)
            return [[*self._first, *(i for word in words for i in self._ids(word)), *self._last] for words in spaced]

    def _split(self, word: str) -> list[int]:
        """Take the longest known beginning, again and again."""
        ids, mark = [], ""
        if len(word) > MAX_WORD:
            return self._unknown
        while word:
            wanted = mark + word
            # The piece that sorts just before the word either begins it or shows how much to cut off.
            while len(wanted) > len(mark):
                query = "SELECT piece, id FROM pieces WHERE piece <= ? ORDER BY piece DESC LIMIT 1"
                piece, number = self._connection.execute(query, [wanted]).fetchone() or ("\0", 0)
                if wanted.startswith(piece) and len(piece) > len(mark):
                    break
                shared = next((i for i, (a, b) in enumerate(zip(wanted, piece, strict=False)) if a != b), 0)
                wanted = wanted[:shared]
            else:
                return self._unknown
            ids.append(number)
            word, mark = word[len(piece) - len(mark) :], "##"
        return ids


@cache
def _spaced(character: str) -> str:
    """BERT drops control characters, and makes a word of each punctuation mark and Chinese character."""
    category = unicodedata.category(character)
    if character == "\ufffd" or (category[0] == "C" and character not in "\t\n\r"):
        return ""
    is_ideograph = unicodedata.name(character, "").startswith(("CJK UNIFIED", "CJK COMPATIBILITY IDEO"))
    return f" {character} " if category[0] == "P" or character in string.punctuation or is_ideograph else character
