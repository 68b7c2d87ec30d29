"""Making the index and writing to it. Any number of processes may do both at once."""

from collections.abc import Sequence
from contextlib import suppress

import orjson

from gleanery.errors import BusyError, SearchError
from gleanery.search.entries import Entry
from gleanery.search.opensearch.connection import BLOCKED, MISSING, Connection, Json, ReplyError, patiently
from gleanery.search.opensearch.schema import FORMAT, definition, document, identifier
from gleanery.search.opensearch.server import INDEX

MAX_SHOWN_URL = 300
_PASSING = (429, 503)  # a full queue, or a shard that is moving

Outcomes = dict[str, bool | SearchError]  # by address


class BulkStore:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def open(self, shards: int | None) -> None:
        """With `shards`, make it if it is missing. Looking first lets a user add who may not make indexes."""
        where = self._connection.server.index_url
        try:
            indexes = self._connection.read("/_mapping", "")
        except ReplyError as error:
            if not shards or error.kind != MISSING:
                raise
            self._create(definition(shards))
            indexes = self._connection.read("/_mapping", "")
        try:  # an alias may stand for several
            versions = {one["mappings"]["_meta"]["gleanery_format"] for one in indexes.values()}
        except (KeyError, TypeError):
            versions = set()
        if not versions:
            raise SearchError(f"{where} is no index that Gleanery made; set {INDEX} to another name")
        if versions != {FORMAT}:
            raise SearchError(f"the index at {where} is from a newer Gleanery; upgrade to use it")

    def digests(self, urls: Sequence[str]) -> dict[str, bytes]:
        def attempt() -> list[Json]:
            body = {"ids": list(map(identifier, urls))}
            found: list[Json] = self._connection.write("POST", "/_mget?_source=digest", "docs", body)["docs"]
            for error in (self._connection.explain(one["error"]) for one in found if "error" in one):
                # The shards of an index that another process has just made take a moment to start.
                raise error if error.kind == MISSING else BusyError(str(error))
            return found

        pairs = zip(urls, patiently(attempt), strict=True)
        return {url: bytes.fromhex(one["_source"]["digest"]) for url, one in pairs if one["found"]}

    def write(self, entries: Sequence[Entry]) -> list[bool | SearchError]:
        outcomes: Outcomes = {}
        self._write({entry.url: _action(entry) for entry in entries}, outcomes)
        return [outcomes[entry.url] for entry in entries]

    def refresh(self) -> None:
        """Let searches see what was written."""
        patiently(lambda: self._connection.write("POST", "/_refresh", "_shards"))

    def delete(self, query: Json) -> int:
        self._connection.search({"size": 0})  # it fails at once if a shard is missing, before anything is deleted
        self.refresh()
        path = "/_delete_by_query?refresh=true&conflicts=proceed"  # a page that is written meanwhile stays
        done = self._connection.write("POST", path, "deleted", {"query": query})
        if done["failures"] or done["timed_out"]:
            raise SearchError(f"the server removed only {done['deleted']:,} of {done['total']:,} pages; try again")
        return int(done["deleted"])

    def _create(self, body: Json) -> None:
        try:
            patiently(lambda: self._connection.write("PUT", "", "acknowledged", body))
        except ReplyError as error:
            if error.kind != "resource_already_exists_exception":
                raise

    def _write(self, waiting: dict[str, bytes], outcomes: Outcomes) -> None:
        try:
            with suppress(_PagesLeftError):  # each has its last error among the outcomes
                patiently(lambda: self._attempt(waiting, outcomes))
        except ReplyError as error:
            if error.kind != "413":
                raise
            actions = list(waiting.items())
            if half := len(actions) // 2:
                self._write(dict(actions[:half]), outcomes)
                self._write(dict(actions[half:]), outcomes)
            else:
                outcomes[actions[0][0]] = _not_stored(actions[0][0], error)

    def _attempt(self, waiting: dict[str, bytes], outcomes: Outcomes) -> None:
        """Only the pages that the server had no time for stay waiting."""
        items = self._connection.write("POST", "/_bulk", "items", b"".join(waiting.values()))["items"]
        for url, item in zip(list(waiting), (item["index"] for item in items), strict=True):
            error = self._connection.explain(item["error"]) if "error" in item else None
            if error and error.kind == BLOCKED:  # a full disk, for one: no page will get in
                raise SearchError(f"{self._connection.server.index_url} takes no pages: {error}")
            outcomes[url] = _not_stored(url, error) if error else item["result"] == "updated"
            if item["status"] not in _PASSING:
                del waiting[url]
        if waiting:
            raise _PagesLeftError("some pages were put off")


class _PagesLeftError(BusyError):
    pass


def _action(entry: Entry) -> bytes:
    return b"%b\n%b\n" % (orjson.dumps({"index": {"_id": identifier(entry.url)}}), orjson.dumps(document(entry)))


def _not_stored(url: str, cause: SearchError) -> SearchError:
    return SearchError(f"{url[:MAX_SHOWN_URL]}: OpenSearch did not store it: {cause}")
