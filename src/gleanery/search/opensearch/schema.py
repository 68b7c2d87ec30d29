"""The stored form: one document a page, so that a page and its links are replaced in one step."""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import orjson

from gleanery.search.entries import Entry, unpack
from gleanery.search.opensearch.connection import Json
from gleanery.search.own_index import TITLE_WEIGHT, domain_of
from gleanery.web.addresses import site_key
from gleanery.web.page import Page

FORMAT = 1
MAX_KEY = 480  # characters of a site key that are indexed; escaped, they still fit in a regular expression
MAX_LABEL = 80
_MARKED = re.compile(r"(?<![^\W_])[^\W_]{1,99}+[+#]{1,9}")
_LABEL_SYNTAX = re.compile(r"[^a-z0-9/]")

# Words as SQLite's "porter unicode61" sees them.
_ANALYSIS = {
    "char_filter": {"accents": {"type": "pattern_replace", "pattern": "[\u0300-\u036f]", "replacement": ""}},
    "tokenizer": {"words": {"type": "pattern", "pattern": r"[\p{L}\p{N}\p{M}\p{Co}]+", "group": 0}},
    "filter": {"bounded": {"type": "truncate", "length": 255}},
    "analyzer": {
        "default": {
            "char_filter": ["accents"],
            "tokenizer": "words",
            "filter": ["bounded", "lowercase", "asciifolding", "porter_stem"],
        }
    },
}
_SEARCHED = {"type": "keyword", "doc_values": False}
_KEPT = {"type": "object", "enabled": False}
_FIELDS = {
    "url": _SEARCHED,
    "lot": {"type": "long", "index": False},  # settles ties: the same on every shard, and fair to all sites
    # One field with the title repeated ranks as SQLite's weighted columns do, and it can match phrases.
    "words": {"type": "text"},
    "title": {"type": "text", "copy_to": ["words"] * TITLE_WEIGHT},
    "text": {"type": "text", "index": False, "copy_to": "words"},
    "marked": _SEARCHED,
    "site": _SEARCHED,
    "links_to": _SEARCHED,
    "mentions": _SEARCHED,  # the keys of the links that have contexts
    "domain": {"type": "keyword", "index": False},
    "link_count": {"type": "integer", "index": False},
    "has_html": {"type": "boolean", "doc_values": False},
    **dict.fromkeys(("digest", "html", "lang", "lead", "links"), _KEPT),
}


def definition(shards: int) -> Json:
    index = {
        "number_of_shards": shards,
        "auto_expand_replicas": "0-1",
        "codec": "best_compression",
        "highlight.max_analyzed_offset": 2**31 - 1,  # else one long page fails each search that finds it
        "analysis": _ANALYSIS,
    }
    mappings = {"_meta": {"gleanery_format": FORMAT}, "dynamic": "strict", "properties": _FIELDS}
    return {"settings": {"index": index}, "mappings": mappings}


def identifier(url: str) -> str:
    """An address may be longer than an id."""
    return base64.urlsafe_b64encode(_hash(url)[:18]).decode("ascii")


def document(entry: Entry) -> Json:
    key, rows, plain = site_key(entry.url), entry.links.rows, f"{entry.title} {entry.text}"
    links = defaultdict(list)
    for link in rows:
        links[_label(link.site)].append((link.url, link.text, link.contexts and orjson.Fragment(link.contexts)))
    return {
        "url": entry.url,
        "lot": int.from_bytes(_hash(entry.url)[:7]),
        "digest": entry.digest.hex(),
        "title": entry.title,
        "text": entry.text,
        "marked": sorted({word.lower() for word in _MARKED.findall(plain)}) if "+" in plain or "#" in plain else [],
        "site": key[:MAX_KEY],
        "domain": domain_of(key)[:MAX_KEY] or None,
        "links_to": sorted({link.site[:MAX_KEY] for link in rows}),
        "mentions": sorted({link.site[:MAX_KEY] for link in rows if link.contexts}),
        "link_count": len(rows),
        "lang": entry.links.lang,
        "lead": entry.links.lead,
        "links": links,
        "has_html": entry.html is not None,
        "html": entry.html and base64.b64encode(entry.html).decode("ascii"),
    }


def page_of(source: Json) -> Page:
    return Page(source["url"], source["title"], source["text"], unpack(base64.b64decode(source["html"] or "")))


def links_field(prefix: str) -> str:
    """Asking for this makes the server send a page's links to one site, and not thousands of others."""
    return f"links.{_label(prefix)}*"


def links_of(source: Json, prefix: str) -> Iterator[tuple[str, str, str, Any]]:
    """The site key, address, text and contexts of each link to a site."""
    for links in source.get("links", {}).values():
        for url, text, contexts in links:
            if prefix and (key := site_key(url)).startswith(prefix):
                yield key, url, text, contexts


def _hash(url: str) -> bytes:
    return hashlib.sha256(url.encode("utf-8", "replace")).digest()


def _label(key: str) -> str:
    return _LABEL_SYNTAX.sub("_", key[:MAX_LABEL])
