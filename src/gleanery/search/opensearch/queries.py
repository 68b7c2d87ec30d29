"""A query in OpenSearch's language. Users' text is only ever a value in it."""

import re

from gleanery.errors import SearchError
from gleanery.search.engine import Query
from gleanery.search.opensearch.connection import Json
from gleanery.search.opensearch.schema import MAX_KEY
from gleanery.search.own_index import marked_words
from gleanery.search.snippets import REACH
from gleanery.text.words import CLOSE, OPEN, words
from gleanery.web.addresses import site_prefix

BEST_FIRST = ["_score", "lot"]
_SHIELD = "\ufdd0"  # the server trims control characters, such as our marks, from the ends of a text
_BETWEEN_MARKS = re.compile(rf"{CLOSE}([^\w\n.!?{OPEN}]{{0,5}}){OPEN}")


def matching(query: Query) -> Json:
    sites = {"site": query.site, "links_to": query.links_to}
    filters = [starting(field, site_prefix(site)) for field, site in sites.items() if site]
    filters += [{"term": {"marked": word}} for word in marked_words(query)]
    excluded = [starting("site", site_prefix(site)) for site in query.not_sites]
    return {"bool": {"must": _phrases(query), "filter": filters, "must_not": excluded}}


def starting(field: str, prefix: str) -> Json:
    """Nothing starts with an empty prefix, as in the local index."""
    if len(prefix) > MAX_KEY:
        raise SearchError(f"the address of a site or folder may have {MAX_KEY} characters at most")
    return {"prefix": {field: prefix}} if prefix else {"match_none": {}}


def highlighting(query: Query) -> Json:
    """The whole text with its matches marked, from which snippets are cut as for the local index."""
    return {
        "fields": {"text": {}},
        "highlight_query": {"match_none": {}} if query.field == "title" else {"bool": {"must": _phrases(query)}},
        "require_field_match": False,
        "number_of_fragments": 0,
        "no_match_size": REACH,
        "pre_tags": [_SHIELD + OPEN],
        "post_tags": [CLOSE + _SHIELD],
    }


def marked_text(hit: Json, query: Query) -> str:
    """The server marks each word of a phrase on its own, and we mark the phrase."""
    text = "".join(hit.get("highlight", {}).get("text", ())).replace(_SHIELD, "")
    has_phrase = any(len(words(phrase)) > 1 for phrase in query.phrases + query.any_of)
    return _BETWEEN_MARKS.sub(r"\1", text) if has_phrase else text


def mentioning(prefix: str, longest: int) -> Json:
    """Pages of other sites come first, and of those the ones that link to the front page."""
    if longest > MAX_KEY:  # the caller checks the whole keys
        return starting("mentions", prefix[:MAX_KEY])
    literal = re.sub(r'[.?+*|{}\[\]()"\\]', r"\\\g<0>", prefix)
    near = {"regexp": {"mentions": {"value": f"{literal}.{{0,{longest - len(prefix)}}}", "flags": "NONE"}}}
    weights = ((2, {"bool": {"must_not": starting("site", prefix)}}), (1, {"term": {"mentions": f"{prefix}/"}}))
    preferred = [{"constant_score": {"filter": wish, "boost": weight}} for weight, wish in weights]
    return {"bool": {"filter": near, "should": preferred}}


def _phrases(query: Query) -> list[Json]:
    def each(phrases: tuple[str, ...]) -> list[Json]:
        return [{"match_phrase": {"title" if query.field == "title" else "words": phrase}} for phrase in phrases]

    return each(query.phrases) + ([{"bool": {"should": each(query.any_of)}}] if query.any_of else [])
