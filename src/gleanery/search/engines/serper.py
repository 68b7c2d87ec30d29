"""Google's results through Serper."""

from functools import partial
from typing import Any

from gleanery.errors import RefusedError
from gleanery.search.engine import Abilities, Query, Results
from gleanery.search.engines.api import Api, make_hit
from gleanery.search.syntax import render
from gleanery.text.language import primary_language
from gleanery.web.http import Reply

PAGE_SIZE = 10  # free accounts may not combine operators with more


class Serper:
    name = "serper"

    def __init__(self) -> None:
        self._api = Api(self.name, "https://google.serper.dev", key_header="X-API-KEY")
        self._url = self._api.url.removesuffix("/search") + "/search"
        self.abilities = Abilities(
            alternatives=True,
            fields=("title", "anchor"),
            storable=True,
            paid=True,
            rate=(5, 1),
            concurrency=5,
            max_words=32,
            address=self._url,
        )

    def search(self, query: Query) -> Results:
        page = query.cursor or 1
        body = {"q": render(query), "num": PAGE_SIZE, "page": page, "autocorrect": False}
        body |= {"hl": primary_language(query.lang)} if query.lang else {}
        return self._api.call(self._url, partial(self._read, page), json=body)

    def _read(self, page: int, reply: Reply, data: dict[str, Any]) -> Results:
        message = str(data.get("message", ""))
        if "credits" in message.lower() or reply.status == 402:
            raise RefusedError("the quota is spent; buy credits from Serper, or use another engine")
        if "unauthorized" in message.lower() or reply.status in (401, 403):
            raise RefusedError(f"bad key; run `gleanery setup` or set {self._api.key_variable}")
        self._api.check(reply, message)
        hits = tuple(
            make_hit(found["link"], found.get("title"), [found.get("snippet")])
            for found in data["organic"]
            if found.get("link")
        )
        # Google often fills a page with eight or nine results.
        return Results(hits, more=page + 1 if len(hits) > PAGE_SIZE // 2 else None)
