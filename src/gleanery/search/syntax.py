"""A query in the syntax that web engines share. Users' text stays inside quotes."""

import re
from dataclasses import replace

from gleanery.errors import SkippedError
from gleanery.search.engine import Abilities, Query
from gleanery.text.words import WORD
from gleanery.web.addresses import host

# Words, and the marks that hold a name or an address together. No operator starts with a letter and lacks a colon.
_SAFE = re.compile(r"[^\W_](?:[\w+#]|[^\x00-\x7f\s\u2000-\u206f«»＂]|[./'&-](?=\w))*")


def render(query: Query, *, sites: bool = True) -> str:
    parts = WORD.findall(" ".join(query.words).lower()) + list(filter(None, map(_quoted, query.phrases)))
    if query.field:
        parts = [f"in{query.field}:{part}" for part in parts]
    alternatives = " OR ".join(filter(None, map(_quoted, query.any_of)))
    parts.append(f"({alternatives})" if parts and " OR " in alternatives else alternatives)
    if sites:  # the engine gets the domain; the path is checked on our side
        parts += [f"site:{_domain(query.site)}"] if query.site else []
        parts += [f"-site:{_domain(site)}" for site in query.not_sites if "/" not in site.split("://")[-1].rstrip("/")]
    return " ".join(filter(None, parts))


def is_empty(query: Query) -> bool:
    return not (query.links_to or query.site or WORD.search("".join(query.phrases + query.any_of)))


def split(query: Query, abilities: Abilities) -> list[Query]:
    """As few queries as the engine's limits allow that together ask the same."""

    def fits(part: Query) -> bool:
        text = render(part)
        takes_alternatives = abilities.alternatives or len(part.any_of) < 2
        return takes_alternatives and len(text) <= abilities.max_characters and len(text.split()) <= abilities.max_words

    parts = [replace(query, any_of=query.any_of[:1])]
    for phrase in query.any_of[1:]:
        if fits(longer := replace(query, any_of=(*parts[-1].any_of, phrase))):
            parts[-1] = longer
        else:
            parts.append(replace(query, any_of=(phrase,)))
    if not all(map(fits, parts)):
        limits = f"{abilities.max_characters} characters and {abilities.max_words} words"
        raise SkippedError(f"not asked, because it takes at most {limits}")
    return parts


def _quoted(phrase: str) -> str:
    """In lower case, because engines ignore it and the cache should too."""
    return f'"{" ".join(found)}"' if (found := _SAFE.findall(phrase.lower())) else ""


def _domain(site: str) -> str:
    return re.sub(r"[^\w.-]", "", host(site))
