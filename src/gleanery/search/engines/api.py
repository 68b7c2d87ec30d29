"""What the engines share: calling a JSON API with a key that must not leak, and cleaning its snippets."""

import html
import json as lenient_json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from gleanery import settings
from gleanery.errors import FetchError, RefusedError, SearchError, SettingsError
from gleanery.search.engine import Hit, Results
from gleanery.text.words import sentences, tidy
from gleanery.web.addresses import authorization, host, is_web_address, password, without_credentials
from gleanery.web.http import Http, Reply, Request

MAX_REPLY_BYTES = 16 << 20
MAX_MESSAGE = 400
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_GAP = re.compile(r"\.{3,}|…|\n")

Reader = Callable[[Reply, dict[str, Any]], Results]


class Api:
    """The server in the setting `NAME_url`, with the key in `NAME_key` if it takes one in a header."""

    def __init__(self, name: str, default_url: str | None = None, key_header: str | None = None) -> None:
        self.url_variable, self.key_variable = (settings.variable(f"{name}_{part}") for part in ("url", "key"))
        given = settings.setting(f"{name}_url") or default_url or settings.required(f"{name}_url", "its address")
        if not (is_web_address(given) and host(without_credentials(given))):
            raise SettingsError(f"its address ({self.url_variable}) must start with http:// or https:// and a host")
        self.url = without_credentials(given).partition("#")[0].partition("?")[0].rstrip("/")
        self._headers = {"Accept": "application/json", **authorization(given)}
        self._secrets = [password(given), *authorization(given).values()]
        if key_header:
            key = self._headers[key_header] = settings.required(f"{name}_key", "a key")
            if not re.fullmatch(r"[!-~]+", key):
                raise SettingsError(f"its key ({self.key_variable}) has characters that no key has; copy it again")
            self._secrets.append(key)
        self._http = Http()

    def call(
        self, url: str, read: Reader, *, params: Mapping[str, str | int] | None = None, json: Any = None
    ) -> Results:
        """`read` gets the reply and its JSON object, which is empty if there is none. An array is in "items"."""
        try:
            reply = self._http.send(Request(url, params, json, self._headers, max_bytes=MAX_REPLY_BYTES))
        except FetchError as error:
            raise type(error)(f"{url}: {error}; check the network and {self.url_variable}") from None
        try:
            data = lenient_json.loads(reply.body)  # a snippet may end in half an emoji
        except (ValueError, RecursionError):
            data = {}
        try:
            results = read(reply, data if isinstance(data, dict) else {"items": data})
        except SearchError as error:
            error.args = (self._hide_secrets(str(error))[:MAX_MESSAGE],)
            raise error from None
        except (KeyError, TypeError, AttributeError, ValueError):
            raise self._unexpected(reply) from None
        return replace(results, warnings=tuple(map(self._hide_secrets, results.warnings)))

    def check(self, reply: Reply, detail: object = None) -> None:
        """Raise for a status that the engine has no words of its own for."""
        reply.raise_if_busy()
        if reply.location:  # a key must not follow it
            raise RefusedError(f"it has moved to {reply.location.partition('?')[0]}; set {self.url_variable}")
        if reply.status in (401, 403):
            raise RefusedError(f"blocked (HTTP {reply.status}); check {self.url_variable}, or use another engine")
        if reply.status >= 300:
            raise SearchError(f"HTTP {reply.status}: {detail}") if detail else self._unexpected(reply)

    def _unexpected(self, reply: Reply) -> SearchError:
        kind = SearchError if reply.status == 400 else RefusedError
        return kind(
            f"{reply.url} sent no search results (HTTP {reply.status}): either it blocks us, "
            f"or {self.url_variable} is not the address of its API"
        )

    def _hide_secrets(self, text: str) -> str:
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "[hidden]")
        return text


def plain(markup: str | None) -> str:
    return html.unescape(_TAG.sub("", markup or ""))


def make_hit(url: str, title: str | None, snippets: Iterable[str | None]) -> Hit:
    """Fragments stay apart, because across an ellipsis they would read as a phrase that no page has."""
    fragments = (fragment for snippet in snippets for fragment in _GAP.split(snippet or ""))
    found = (tidy(sentence) for fragment in fragments for sentence in sentences(fragment))
    return Hit(tidy(url), tidy(title or ""), tuple(dict.fromkeys(filter(None, found))))
