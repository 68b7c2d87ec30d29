"""What patterns/LANG/skills.toml says, joined with the English file: adverts everywhere borrow English terms."""

import re
from collections.abc import Iterable
from typing import Any

from gleanery.errors import SettingsError
from gleanery.text.language import Language, load_patterns
from gleanery.text.words import fold

# Letters and digits part, so that "HTML5" holds "HTML".
TOKEN = re.compile(r"[^\W\d_]+(?:[\u0300-\u036f\u00ad]+[^\W\d_]*)*|\d+|\+\+|[+#&]")
MIN_STEM = 4
REACH = 40  # characters before a name in which a cue is looked for


def _choice(phrases: Iterable[str]) -> str:
    escaped = (re.escape(phrase).replace(r"\*", r"\w*") for phrase in sorted(phrases, key=len, reverse=True))
    return f"(?:{'|'.join(escaped) or '(?!)'})"


class Wording:
    def __init__(self, lang: str) -> None:
        self.lang, self.language = lang, Language(lang)
        self.files = [load_patterns(code, "skills") for code in dict.fromkeys((lang, "en"))]
        self.nouns_have_capitals = bool(self.files[0].get("nouns_have_capitals"))
        try:
            self._compile()
        except (TypeError, ValueError, AttributeError) as error:
            raise SettingsError(f"a list in {lang}/skills.toml or en/skills.toml has the wrong form: {error}") from None

    def _listed(self, *keys: str) -> list[Any]:
        return [entry for rules in self.files for key in keys for entry in rules.get(key, ())]

    def _folded(self, key: str) -> frozenset[str]:
        return frozenset(map(fold, self._listed(key)))

    def _compile(self) -> None:
        def before(*keys: str) -> re.Pattern[str]:
            return re.compile(rf"(?<!\w){_choice(self._listed(*keys))}[ \xa0:(,-]+\Z", re.IGNORECASE)

        def words(key: str) -> str:
            return rf"{_choice(self._listed(key))}(?!\w)"

        self.everyday_words, self.doubtful_words = self._folded("everyday_words"), self._folded("doubtful_words")
        self.rare_words = self._folded("rare_words")
        self.not_technologies, self._and_words = self._folded("not_technologies"), self._folded("and_words")
        self.word_endings = tuple(self.files[0].get("word_endings", ()))
        endings = ((str(old), str(new)) for old, new in self._listed("endings"))
        self._endings = sorted(endings, key=lambda pair: -len(pair[0]))
        self._compound = re.compile(rf"(.{{3,}}?){_choice(self._listed('compound_heads'))}", re.IGNORECASE)
        self.cue_before, self.weak_cue_before = before("cues_before"), before("weak_cues_before")
        self.vendor_before, self.employer_cue = before("vendors"), before("before_employers")
        self.cue_after = re.compile(
            rf"[ \xa0-]?{words('cues_after')}|(?::| \() ?\d\d?\+? ?(?:year|yr|jahr)", re.IGNORECASE
        )
        self.list_gap = re.compile(rf"(?:[\s,;/|&+()*•·-]|{words('list_words')}|(?<= )\d[\d.x]*)+", re.IGNORECASE)
        self.clause_gap = re.compile(
            rf"[,;:()•|]|\s[-–/]\s|(?<!\w)(?:{words('list_words')}|{words('cues_before')})", re.IGNORECASE
        )
        self.item_end = re.compile(
            rf"[ \t\xa0]*(?:\Z|[^\w \t\xa0'’-]|-[\s,]|{words('list_words')}|{words('item_ends')})", re.IGNORECASE
        )
        self.technology_word = re.compile(rf"(?<!\w){words('technology_words')}", re.IGNORECASE)
        self.language_word = re.compile(rf"(?<!\w){words('language_words')}", re.IGNORECASE)

    def plain(self, token: str) -> str:
        """A token without case and accents."""
        folded = fold(token)
        return "&" if folded in self._and_words else folded

    def stem(self, plain: str) -> str:
        """Without its inflection only: a stemmer would make "marketing" of every "market"."""
        for old, new in self._endings:
            if plain.endswith(old) and len(plain) - len(old) + len(new) >= MIN_STEM:
                return plain.removesuffix(old) + new
        return plain

    def front(self, token: str) -> str:
        """The name that a longer word starts with, as in "Javakenntnisse" and "JSPs", or nothing."""
        if len(token) > 3 and token[-1] == "s" and token[:-1].isupper():
            return token[:-1]
        compound = self._compound.fullmatch(token) if len(token) < 60 else None
        return compound[1] if compound else ""


def precedes(cue: re.Pattern[str], text: str, start: int) -> bool:
    return bool(cue.search(text, max(0, start - REACH), start))
