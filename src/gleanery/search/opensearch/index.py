"""The engine for more pages than one machine holds."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Self

from gleanery import settings
from gleanery.errors import GleaneryError
from gleanery.progress import log
from gleanery.search.engine import Hit, Query, Results
from gleanery.search.indexing import Added
from gleanery.search.opensearch import queries, schema
from gleanery.search.opensearch.connection import Connection, Json
from gleanery.search.opensearch.server import Server, shard_count
from gleanery.search.opensearch.store import BulkStore
from gleanery.search.own_index import MAX_MENTIONS, TOP_SITES, IndexStats, OwnIndex
from gleanery.search.snippets import MAX_SNIPPETS, cut_snippets
from gleanery.web.addresses import site_prefix
from gleanery.web.link_context import LinkContext, Mention
from gleanery.web.page import Page

SEARCHES_AT_ONCE = 4
MAX_LINKING_PAGES = 2000  # the server unpacks each, and a site's summary must come in time


class OpenSearchIndex(OwnIndex):
    """An index on the server in the setting `opensearch_url`: by default the one in `opensearch_index`."""

    name = "opensearch"
    _store: BulkStore

    def __init__(self, index: str | None = None, *, create: bool = False, offline: bool = False) -> None:
        server, offline = Server(index), offline or settings.flag("offline")
        self.location, self._name = server.index_url, server.index_url.rpartition("/")[2]
        self.abilities = replace(
            self.abilities, concurrency=SEARCHES_AT_ONCE, address=self.location, caveat=server.caveat
        )
        self._connection = Connection(server, offline)
        self._store = BulkStore(self._connection)
        if create or not offline:
            self._store.open(shard_count() if create else None)

    def __reduce__(self) -> tuple[Callable[[], "OpenSearchIndex"], tuple[()]]:
        """A worker takes the address and the password from its own settings."""
        return partial(OpenSearchIndex, self._name, offline=self._connection.is_offline), ()

    def while_offline(self) -> Self:
        return type(self)(self._name, offline=True)

    def __len__(self) -> int:
        return self._find({"match_all": {}}, 0)[1]

    def add(self, pages: Iterable[Page | GleaneryError], on_error: Callable[[Exception], None] = log.warning) -> Added:
        added = super().add(pages, on_error)
        self._store.refresh()
        return added

    def page(self, url: str) -> Page | None:
        body = {"ids": [schema.identifier(url)]}
        (found,) = self._connection.read("/_mget?_source=url,title,text,html", "docs", body)["docs"]
        if "error" in found:
            raise self._connection.explain(found["error"])
        return schema.page_of(found["_source"]) if found["found"] else None

    def stats(self) -> IndexStats:
        sums = {
            "html": {"filter": {"term": {"has_html": True}}},
            "links": {"sum": {"field": "link_count"}},
            "sites": {"terms": {"field": "domain", "size": TOP_SITES, "shard_size": 100 * TOP_SITES}},
        }
        found = self._connection.search({"size": 0, "track_total_hits": True, "aggs": sums})
        on_disk = self._connection.read("/_stats/store", "_all")["_all"]["total"]["store"]
        return IndexStats(
            location=self.location,
            pages=found["hits"]["total"]["value"],
            pages_with_html=found["aggregations"]["html"]["doc_count"],
            links=int(found["aggregations"]["links"]["value"]),
            bytes=on_disk["size_in_bytes"],
            sites={site["key"]: site["doc_count"] for site in found["aggregations"]["sites"]["buckets"]},
        )

    def _by_words(self, query: Query) -> Results:
        shown = {"_source": ["url", "title"], "highlight": queries.highlighting(query)}
        hits, total = self._find(queries.matching(query), query.limit, shown)
        return Results(tuple(_hit(hit, cut_snippets(queries.marked_text(hit, query))) for hit in hits), total)

    def _by_site(self, query: Query) -> Results:
        prefix = site_prefix(query.links_to or "")

        def anchors(hit: Json) -> Iterable[str]:
            links = sorted(schema.links_of(hit["_source"], prefix), key=lambda link: link[0])
            return islice(dict.fromkeys(text for _, _, text, _ in links if text), MAX_SNIPPETS)

        fields = ["url", "title", *([schema.links_field(prefix)] if prefix else [])]
        hits, total = self._find(queries.matching(query), query.limit, {"_source": fields})
        return Results(tuple(_hit(hit, anchors(hit)) for hit in hits), total)

    def _mentions(self, prefix: str, longest: int) -> list[Mention]:
        fields = ["url", "title", "lang", "lead", schema.links_field(prefix)]
        hits, _ = self._find(queries.mentioning(prefix, longest), MAX_LINKING_PAGES, {"_source": fields})
        found = (
            Mention(page["url"], page["title"], page["lang"], page["lead"], url, [LinkContext(*c) for c in contexts])
            for page in (hit["_source"] for hit in hits)
            for key, url, _, contexts in schema.links_of(page, prefix)
            if contexts and len(key) <= longest
        )
        return list(islice(found, MAX_MENTIONS))

    def _remove_page(self, url: str) -> int:
        return self._store.delete({"ids": {"values": [schema.identifier(url)]}})

    def _remove_below(self, start: str) -> int:
        return self._store.delete(queries.starting("url", start))

    def _remove_site(self, prefix: str) -> int:
        return self._store.delete(queries.starting("site", prefix))

    def _find(self, query: Json, limit: int, shown: Json | None = None) -> tuple[list[Json], int]:
        body = {"query": query, "size": limit, "track_total_hits": True}
        found = self._connection.search(body | ({"sort": queries.BEST_FIRST, **shown} if limit and shown else {}))
        return found["hits"]["hits"], found["hits"]["total"]["value"]


def _hit(hit: Json, snippets: Iterable[str]) -> Hit:
    return Hit(hit["_source"]["url"], hit["_source"]["title"], tuple(snippets))
