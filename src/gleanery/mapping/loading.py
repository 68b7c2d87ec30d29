"""Loading the model and the rankers when the first term needs them, and keeping them up with the decisions."""

import threading
import time
from os import PathLike, fspath
from typing import TYPE_CHECKING

from gleanery import settings
from gleanery.mapping.answer import Candidate
from gleanery.mapping.decided import Decided
from gleanery.mapping.scope import Scope
from gleanery.search import Searcher
from gleanery.text import models
from gleanery.thesaurus import Thesaurus

if TYPE_CHECKING:
    from gleanery.mapping.prepared import Prepared
    from gleanery.mapping.ranking import Ranking
    from gleanery.mapping.routing import Router

QUICK = 1.0  # seconds
SLOW_SHARE = 0.05  # of the time, at most, goes to learning decisions where that is not quick


class Rankings:
    def __init__(
        self,
        thesaurus: Thesaurus,
        lang: str,
        model: str | PathLike[str] | None,
        scope: Scope,
        searching: tuple[Searcher, int, float],
    ) -> None:
        self._thesaurus, self._lang, self._scope, self._searching = thesaurus, lang, scope, searching
        self._chosen_model = fspath(model) if model else settings.setting("model")
        self.model: str | None = None
        self.warnings: list[str] = []
        self._router: Router | None = None
        self._learned: Decided | None = None
        self._rests_until = 0.0
        self._lock = threading.Lock()

    def get(self, decided: Decided) -> "Router":
        with self._lock:
            if self._router is None or (decided is not self._learned and time.monotonic() > self._rests_until):
                is_first = self._router is None
                plain = self._router.plain if self._router else self._ranking(self._prepare())
                from gleanery.mapping.routing import Router

                start, lessons = time.monotonic(), decided.lessons()
                extended = plain.prepared.taught(lessons, keep=is_first)
                taught = self._ranking(extended) if extended else None
                self._router = Router(plain, taught, lessons)
                self._learned, took = decided, time.monotonic() - start
                self._rests_until = 0 if is_first or took < QUICK else start + took / SLOW_SHARE
            return self._router

    def weigh_senses(self, senses: list[Candidate], context: str, decided: Decided) -> list[Candidate]:
        from gleanery.mapping.senses import weigh_senses

        return weigh_senses(senses, context, self._thesaurus, self.get(decided).plain.prepared)

    def _ranking(self, prepared: "Prepared") -> "Ranking":
        from gleanery.mapping.prepared import as_mask
        from gleanery.mapping.ranking import Ranking

        return Ranking(prepared, as_mask(self._scope.wanted, len(self._thesaurus)), *self._searching)

    def _prepare(self) -> "Prepared":
        from gleanery.text.embeddings import Embedder

        found, self.warnings = models.choose(self._chosen_model, self._lang)
        embedder = Embedder(*found) if found else None
        self.model = embedder.name if embedder else None
        # This import is slow, and the model loads meanwhile.
        from gleanery.mapping.prepared import as_mask, prepare

        return prepare(self._thesaurus, self._lang, embedder, as_mask(self._scope.allowed, len(self._thesaurus)))
