"""Requests to one index. Each ends in a whole answer or in an error that holds no secret."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import orjson

from gleanery import settings
from gleanery.errors import BusyError, RefusedError, SearchError, SettingsError, SkippedError
from gleanery.search.opensearch.server import CA_FILE, PASSWORD, URL, USER, Server
from gleanery.web import pace
from gleanery.web.http import TIMEOUT, Reply, user_agent

Json = dict[str, Any]
Result = TypeVar("Result")

WRITE_ATTEMPTS = 8  # with their pauses about a minute, which a node may take to restart
WRITE_TIMEOUT = 600.0
MAX_MESSAGE = 300
MISSING, BLOCKED = "index_not_found_exception", "cluster_block_exception"
OUTAGES_IN_A_ROW = 3
STOPPED_FOR = 30  # seconds in which a server that is down fails each search at once


class ReplyError(SearchError):
    """`kind` is OpenSearch's name for the fault, or the HTTP status where it gives none."""

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


def patiently(attempt: Callable[[], Result], attempts: int = WRITE_ATTEMPTS) -> Result:
    for number in range(attempts - 1):
        try:
            return attempt()
        except BusyError as error:
            time.sleep(min(max(error.retry_after or 0, pace.FIRST_BACKOFF * 2**number), pace.MAX_WAIT))
    return attempt()


class Connection:
    def __init__(self, server: Server, offline: bool) -> None:
        import httpx

        self.server, self.is_offline = server, offline
        self._outages, self._stopped_until, self._cause = 0, 0.0, ""
        self._timeout = settings.number("timeout") or TIMEOUT
        # Packing a reply would cost the server more time than sending it does.
        headers = {"User-Agent": user_agent(), "Accept-Encoding": "identity", **server.authorization}
        try:
            self._client = httpx.Client(headers=headers, verify=server.certificates())
        except (ValueError, httpx.InvalidURL):
            raise SettingsError("the system's proxy is no http://, https:// or socks5:// address") from None

    def __del__(self) -> None:
        if hasattr(self, "_client"):
            self._client.close()

    def read(self, path: str, expected: str, body: Json | None = None) -> Json:
        """For a caller who waits: few attempts, and none while the server is known to be down."""
        if time.monotonic() < self._stopped_until:
            raise BusyError(self._cause)
        try:
            data = patiently(lambda: self._send("POST" if body else "GET", path, expected, body), pace.ATTEMPTS)
        except BusyError as error:
            self._outages += 1
            if self._outages >= OUTAGES_IN_A_ROW:
                self._stopped_until, self._cause = time.monotonic() + STOPPED_FOR, str(error)
            raise
        self._outages = 0
        return data

    def search(self, body: Json) -> Json:
        # With the word counts of all shards, the ranking does not depend on which of them holds a page.
        data = self.read("/_search?allow_partial_search_results=false&search_type=dfs_query_then_fetch", "hits", body)
        shards = data.get("_shards", {})
        if data.get("timed_out"):
            raise SearchError("the server gave up before it had searched all pages")
        if shards.get("failed") or shards.get("successful", 0) < shards.get("total", 1):
            raise SearchError(f"only {shards.get('successful', 0)} of {shards.get('total')} shards answered")
        return data

    def write(self, method: str, path: str, expected: str, body: Json | bytes | None = None) -> Json:
        """One attempt, with much time. Bytes are lines of JSON."""
        return self._send(method, path, expected, body, max(WRITE_TIMEOUT, self._timeout))

    def explain(self, error: Any) -> ReplyError:
        """The innermost cause in an error object of OpenSearch."""
        cause = error if isinstance(error, dict) else {"reason": error}
        cause = (cause.get("root_cause") or [cause.get("caused_by") or cause])[0]
        kind = str(cause.get("type", ""))
        if kind == MISSING:
            advice = "build one with `gleanery index add --engine opensearch`"
            return ReplyError(f"there is no index at {self.server.index_url}; {advice}", kind)
        reason = str(cause.get("reason") or kind).partition(" and User [")[0]
        return ReplyError(self.server.hide_secrets(reason)[:MAX_MESSAGE], kind)

    def _send(self, method: str, path: str, expected: str, body: Json | bytes | None, timeout: float = 0) -> Json:
        """`expected` is a key that a good reply has."""
        reply = self._exchange(method, path, body, timeout or self._timeout)
        try:
            data = orjson.loads(reply.body)
        except orjson.JSONDecodeError:
            data = None
        if isinstance(data, dict) and reply.status < 300 and (not expected or expected in data):
            return data
        stated = data if isinstance(data, dict) else {}
        error = stated.get("error") or next((failure.get("cause") for failure in stated.get("failures", ())), None)
        raise self._failure(reply, self.explain(error) if error else None)

    def _failure(self, reply: Reply, error: ReplyError | None) -> SearchError:
        where, detail = self.server.index_url, f": {error}" if error else ""
        try:
            reply.raise_if_busy()
        except BusyError as busy:
            return BusyError(f"{where} cannot answer now (HTTP {reply.status}){detail}", busy.retry_after)
        if reply.status in (401, 403) and not (error and error.kind == BLOCKED):
            return RefusedError(f"{where} refuses access (HTTP {reply.status}){detail}; check {USER} and {PASSWORD}")
        if reply.status == 413:
            return ReplyError("it is larger than the server takes (HTTP 413)", "413")
        # A redirect ends here too: the password must not follow it.
        return error or ReplyError(f"{where} does not answer like OpenSearch (HTTP {reply.status}); check {URL}")

    def _exchange(self, method: str, path: str, body: Json | bytes | None, timeout: float) -> Reply:
        import httpx

        if self.is_offline:
            raise SkippedError("not asked, because Gleanery is offline")
        where, kind = self.server.index_url, "x-ndjson" if isinstance(body, bytes) else "json"
        try:
            response = self._client.request(
                method,
                where + path,
                content=orjson.dumps(body) if isinstance(body, dict) else body,
                headers={"Content-Type": f"application/{kind}"},
                timeout=httpx.Timeout(timeout, connect=self._timeout),
            )
        except orjson.JSONEncodeError:
            raise SearchError("the query has characters that are not Unicode") from None
        except (httpx.InvalidURL, UnicodeError, OverflowError):
            raise SettingsError(f"{URL} is no valid web address") from None
        except httpx.HTTPError as error:
            cause = self.server.hide_secrets(str(error) or type(error).__name__)
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                raise RefusedError(f"{where} is not trusted: {cause}; {CA_FILE} names your own authority") from None
            raise BusyError(f"no reply from {where}: {cause}; check the server and {URL}") from None
        return Reply(where, response.status_code, response.headers, response.content, None)
