"""What patterns/LANG/sites.toml says."""

from functools import lru_cache

from gleanery.errors import SettingsError
from gleanery.text.language import Language, any_of, load_patterns, pattern_languages
from gleanery.text.words import words

BASE = "en"  # its file has what holds in every language


class Wording:
    def __init__(self, code: str) -> None:
        self.language, own = Language(code), load_patterns(code, "sites")
        self.weights: dict[str, float] = load_patterns(BASE, "sites")["weights"] | own.get("weights", {})
        if not all(isinstance(weight, int | float) for weight in self.weights.values()):
            raise SettingsError(f"the weights in {code}/sites.toml must be numbers")
        self.queries: list[list[str]] = own.get("queries") or load_patterns(BASE, "sites")["queries"]
        self.stop_words = frozenset(own.get("stop_words", ())) | self.language.stop_words | self.language.prepositions
        self.letters = frozenset(own.get("letters", ""))
        self.opinion, self.news, self.copula, self.article, self.homepage = (
            any_of(own.get(key, ())) for key in ("opinion", "news", "copula", "article", "homepage")
        )

    def stems(self, text: str) -> list[str]:
        return list(map(self.language.stem, words(text)))


class Rules:
    def __init__(self) -> None:
        self.wording = lru_cache(maxsize=None)(Wording)
        self._all = list(map(self.wording, sorted({*pattern_languages(), *pattern_languages("sites")})))
        self.shared_hosts: dict[str, int] = load_patterns(BASE, "sites")["shared_hosts"]

    def language_of(self, text: str, page_lang: str) -> Wording:
        """By its letters and small words. A few words may show neither, and are then in the page's language."""
        found, letters = words(text), set(text.lower())

        def fit(wording: Wording) -> tuple[float, bool]:
            code = wording.language.code
            own = sum(word in wording.stop_words for word in found) + 3 * len(letters & wording.letters)
            return own + 1.5 * (code == (page_lang or BASE)), code == BASE

        best = max(self._all, key=fit)
        return self.wording(page_lang) if page_lang.isalpha() and fit(best)[0] < 1.5 else best

    def names_homepage(self, anchor: str) -> bool:
        return any(wording.homepage.fullmatch(anchor.strip(" .:[]()")) for wording in self._all)
