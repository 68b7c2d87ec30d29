"""The thesauri, models and tasks that stay loaded between requests."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from os import PathLike
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request

from gleanery import settings
from gleanery.mapping import Mapper
from gleanery.search import Searcher
from gleanery.server.lanes import QUICK_THREADS, SLOW_THREADS, Lane
from gleanery.thesaurus import Thesaurus, registry
from gleanery.web import Fetcher

Tool = TypeVar("Tool")

MAX_LOADED = 16  # the one that was used longest ago makes room
QUICK_TERMS = 25


class Workbench:
    """Clients know thesauri only by their names, and can name no file. No address of theirs may be private."""

    def __init__(
        self,
        searcher: Searcher | None = None,
        *,
        model: str | PathLike[str] | None = None,
        offline: bool = False,
        allow_private: bool = False,
    ) -> None:
        self.searcher, self.model = searcher or Searcher(offline=offline), model
        self.offline = offline
        self.fetcher = Fetcher(offline=offline, allow_private=allow_private, trusts_user=False)
        self.quick, self.slow = Lane(QUICK_THREADS), Lane(SLOW_THREADS)
        self._tools: OrderedDict[Hashable, Any] = OrderedDict()
        self._building: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()

    def loaded(self, key: Hashable, build: Callable[[], Tool]) -> Tool:
        """Built once. Only those who want the same tool wait for it."""
        with self._lock:
            building = self._building.setdefault(key, threading.Lock())
        try:
            with building:
                with self._lock:
                    known = self._tools.get(key)
                tool: Tool = build() if known is None else known
                with self._lock:
                    self._tools[key] = tool
                    self._tools.move_to_end(key)
                    if len(self._tools) > MAX_LOADED:
                        self._tools.popitem(last=False)
                return tool
        finally:
            with self._lock:
                self._building.pop(key, None)

    def name(self, wanted: str | None) -> str:
        """By default the thesaurus in the settings, if that is a name."""
        names = registry.names()
        if wanted is None:
            return usual if (usual := (settings.setting("thesaurus") or "").lower()) in names else registry.BUNDLED
        if wanted.lower() not in names:
            raise HTTPException(404, f"no thesaurus has this name; there are: {', '.join(names)}")
        return wanted.lower()

    def thesaurus(self, wanted: str | None) -> Thesaurus:
        return self.loaded(("thesaurus", name := self.name(wanted)), lambda: Thesaurus(name))

    def thesauri(self, wanted: Sequence[str]) -> list[Thesaurus]:
        return [self.thesaurus(name) for name in wanted or [registry.BUNDLED]]

    def mapper(self, wanted: str | None, lang: str | None) -> Mapper:
        def build() -> Mapper:
            mapper = Mapper(thesaurus, lang=lang, engine=self.searcher, model=self.model)
            mapper.prepare()
            return mapper

        thesaurus = self.thesaurus(wanted)
        return self.loaded(("mapper", thesaurus.name, thesaurus.language(lang)), build)

    def lane_for_terms(self, wanted: str | None, lang: str | None, terms: int) -> Lane:
        """Loading a mapper and searching the web are slow."""
        with self._lock:
            thesaurus = self._tools.get(("thesaurus", self.name(wanted)))
            is_ready = thesaurus is not None and ("mapper", thesaurus.name, thesaurus.language(lang)) in self._tools
        return self.quick if is_ready and terms <= QUICK_TERMS and not self.searcher.metered else self.slow


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


Bench = Annotated[Workbench, Depends(_workbench)]
