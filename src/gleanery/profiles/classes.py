"""What web designers mean by their classes, ids and roles. These words are code, and alike in all languages."""

import re
from functools import lru_cache
from typing import NamedTuple

HEADERS = ("header", "banner", "masthead", "topbar")
FOOTERS = ("footer", "foot", "colophon", "copyright", "contentinfo")
MENUS = ("nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs")
NOTICES = ("cookie", "cookies")
SIDES = ("aside", "sidebar", "complementary", "related", "nearby", "similar")
_ZONE_WORDS = (*FOOTERS, *MENUS, *HEADERS, *NOTICES, *SIDES)
_COMPONENTS = frozenset({"card", "panel", "item", "listing", "profile", "has", "no", "with"})  # as in "card-footer"
_HINTS = {  # the earlier wins
    "part": "first last given family firstname lastname fname lname surname highlight hl prefix suffix",
    "fax": "fax",
    "phone": "phone tel telephone telefon",
    "address": "address adr addr adresse street locality postal zip postcode city",
    "category": "category categories cat activity industry cuisine branche rubric",
    "role": "role position job jobtitle designation",
    "description": "description desc summary teaser excerpt snippet bio",
    "name": "name fn org company",
    "title": "title heading headline bold semibold extrabold",
}
_HINT_OF = {word: hint for hint, words in _HINTS.items() for word in words.split()}
_KNOWN = frozenset({*_HINT_OF, *_ZONE_WORDS})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LARGE_TYPE = re.compile(r"(?:^| )(?:text-\d?xl|h[1-5])(?: |$)")
_VARYING = re.compile(r"\d+|odd|even|first|last|alt(?:ernat\w*)?", re.IGNORECASE)


class Marks(NamedTuple):
    style: str = ""  # the first class, without what varies from row to row
    hint: str = ""
    zone_word: str = ""


@lru_cache(maxsize=1 << 13)
def read_marks(tag: str, classes: str | None, name: str | None, role: str | None) -> Marks:
    style = _VARYING.sub("", "".join((classes or "").split()[:1]))
    words = set(map(str.lower, _WORD.findall(f"{classes or ''} {name or ''} {role or ''}"[:300])))
    if classes and _LARGE_TYPE.search(classes):
        words.add("title")
    if tag in _KNOWN and tag != "summary":
        return Marks(style, _HINT_OF.get(tag, ""), tag if tag in _ZONE_WORDS else "")
    if _KNOWN.isdisjoint(words):
        return Marks(style)
    hints = set(map(_HINT_OF.get, words))
    zone_word = next((word for word in _ZONE_WORDS if word in words), "") if words.isdisjoint(_COMPONENTS) else ""
    return Marks(style, next((hint for hint in _HINTS if hint in hints), ""), zone_word)
