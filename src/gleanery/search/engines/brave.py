"""The Brave Search API. Its terms forbid storing results."""

from dataclasses import replace
from functools import partial
from typing import Any

from gleanery.errors import BusyError, RefusedError
from gleanery.search.engine import Abilities, Query, Results
from gleanery.search.engines.api import Api, make_hit, plain
from gleanery.search.syntax import render
from gleanery.text.language import primary_language
from gleanery.web.http import Reply

PATH = "/res/v1/web/search"
PAGE_SIZE = 20
LAST_PAGE = 9
# It rejects a language that it does not list, and spells some in its own way.
_PLAIN_CODES = "ar bg ca cs da de en es et fi fr he hr hu is it ko lt lv nb nl pl ro ru sk sl sr sv tr uk"
_LANGUAGES = {code: code for code in _PLAIN_CODES.split()} | {"pt": "pt-pt", "no": "nb", "zh": "zh-hans"}


class Brave:
    name = "brave"

    def __init__(self) -> None:
        self._api = Api(self.name, "https://api.search.brave.com", key_header="X-Subscription-Token")
        self._url = self._api.url.removesuffix(PATH) + PATH
        self.abilities = Abilities(
            alternatives=True,
            fields=("title",),
            paid=True,
            rate=(1, 1),
            concurrency=8,
            max_characters=400,
            max_words=50,
            address=self._url,
        )

    def search(self, query: Query) -> Results:
        page = query.cursor or 0
        params = {"q": render(replace(query, not_sites=())), "count": PAGE_SIZE, "offset": page}
        params |= {"text_decorations": "false", "spellcheck": "false", "extra_snippets": "true"}
        params |= {"search_lang": lang} if (lang := _LANGUAGES.get(primary_language(query.lang))) else {}
        return self._api.call(self._url, partial(self._read, page), params=params)

    def _read(self, page: int, reply: Reply, data: dict[str, Any]) -> Results:
        if per_second := _first_number(reply, "x-ratelimit-limit"):  # the plan's rate
            self.abilities = replace(self.abilities, rate=(min(per_second, 1000), 1))
        self._check(reply, data.get("error") or {})
        found = data["web"]["results"] if "web" in data or "query" not in data else []
        hits = tuple(
            make_hit(
                hit["url"],
                plain(hit.get("title")),
                map(plain, [hit.get("description"), *(hit.get("extra_snippets") or ())]),
            )
            for hit in found
            if hit.get("url")
        )
        has_more = data.get("query", {}).get("more_results_available") and page < LAST_PAGE
        return Results(hits, more=page + 1 if has_more else None)

    def _check(self, reply: Reply, error: dict[str, Any]) -> None:
        code = error.get("code", "")
        if code in ("QUOTA_LIMITED", "USAGE_LIMIT_EXCEEDED") or reply.status == 402:
            raise RefusedError("the quota is spent; raise it in Brave's dashboard, or use another engine")
        if code.startswith("SUBSCRIPTION_") or reply.status == 401:
            raise RefusedError(f"bad key; run `gleanery setup` or set {self._api.key_variable}")
        if code == "RATE_LIMITED" or reply.status == 429:
            pause = reply.retry_after or _first_number(reply, "x-ratelimit-reset")
            raise BusyError("too many requests; is another program using the key?", pause)
        self._api.check(reply, error.get("detail"))


def _first_number(reply: Reply, header: str) -> int | None:
    """These headers hold the figure for a second, then that for a month."""
    first = reply.headers.get(header, "").partition(",")[0].strip()
    return int(first) if first.isdecimal() else None
