"""The data that a page states for machines: JSON-LD, microdata, RDFa and hCard, all in schema.org's words."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from gleanery.text.words import tidy
from gleanery.web.document import Document, Element

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

Syntax = Literal["json-ld", "microdata", "rdfa", "hcard"]

_SELECTORS: dict[Syntax, tuple[str, str]] = {  # of items and of properties
    "microdata": ("[itemscope]", "[itemprop]"),
    "rdfa": ("[typeof]", "[property]"),
    "hcard": (".vcard, .h-card", "[class]"),
}
_HCARD = {
    "fn": "name", "name": "name", "org": "legalName", "tel": "telephone", "email": "email", "url": "url",
    "adr": "address", "street-address": "streetAddress", "locality": "addressLocality", "region": "addressRegion",
    "postal-code": "postalCode", "country-name": "addressCountry", "note": "description", "category": "category",
    "title": "jobTitle", "job-title": "jobTitle",
}  # fmt: skip
_HCARD_TYPES = {"vcard": "hCard", "h-card": "hCard", "adr": "PostalAddress", "p-adr": "PostalAddress"}
_VALUE_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "time": "datetime", "data": "value"}
_LINKED = frozenset({"url", "sameAs", "image", "logo", "email"})  # other properties on a link mean its text
# A quote ends a string only where JSON could go on. All repeats are possessive, so the scan is linear.
_TOKEN = re.compile(
    r"""(?P<string>"(?P<body>(?:[^"\\]++|\\.?|"(?!\s*+(?:[,:}\]]|/[/*]|\Z)|[ \t\r]*+\n\s*+"))*+)(?:"|\Z))"""
    r"""(?P<no_comma>(?=\s*+"))?|//[^\n]*+|/\*.*?(?:\*/|\Z)|<!\[CDATA\[|\]\]>""",
    re.DOTALL,
)
_SPARE_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+")|,(?=\s*+[,}\]])', re.DOTALL)
_IN_STRING = re.compile(r"""(\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}))|\\(')|["\\]""")
_OPENING = re.compile(r"[\[{]")
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=str)


@dataclass(eq=False, slots=True)
class Item:
    """Types and properties go by their short names. References may lead in a circle."""

    syntax: Syntax
    types: tuple[str, ...]
    parent: "Item | None" = field(default=None, repr=False)
    role: str = ""  # the property of the parent that holds it
    element: Element | None = field(default=None, repr=False)  # only if it is markup around visible text
    properties: dict[str, list["str | slice | Item"]] = field(default_factory=dict, repr=False)
    page_text: str = field(default="", repr=False)  # slices of it are cut on demand, as nested ones overlap

    def is_a(self, *types: str) -> bool:
        return not {one.lower() for one in types}.isdisjoint(one.lower() for one in self.types)

    def children(self, name: str) -> list["Item"]:
        return [value for value in self.properties.get(name, ()) if isinstance(value, Item)]

    def texts(self, name: str, longest: int | None = None) -> list[str]:
        """The values with their line breaks, and the names of those that are items. JSON-LD may hold HTML."""
        found: list[str | slice | Item] = []
        for value in self.properties.get(name, ()):
            found += value.properties.get("name", [])[:1] if isinstance(value, Item) else [value]
        cut = (self.page_text[value] if isinstance(value, slice) else value for value in found)
        lines = (map(tidy, text[:longest].splitlines()) for text in cut if isinstance(text, str))
        return [text for text in ("\n".join(filter(None, each)) for each in lines) if text]

    def text(self, name: str, longest: int | None = None) -> str:
        """The first value on one line; empty if there is none."""
        return tidy(next(iter(self.texts(name, longest)), ""))


def items(document: Document) -> list[Item]:
    """All items, nested ones too: those of JSON-LD first, each kind in the order of the page."""
    found = _json_ld(document)
    extents = None
    for syntax, (scopes, properties) in _SELECTORS.items():
        if document.tree.css_first(scopes):
            extents = extents or _extents(document)
            found += _from_markup(document.tree.css(f"{scopes}, {properties}"), syntax, extents, document.text)
    return found


def _short(name: str) -> str:
    return re.split("[/#:]", name.rstrip("/"))[-1]


def _json_ld(document: Document) -> list[Item]:
    found: list[Item] = []
    by_id: dict[str, Item] = {}
    roots = [root for script in document.tree.css('script[type*="ld+json" i]') for root in _parse(script.text())]
    waiting: list[tuple[Any, Item | None, str]] = [(roots, None, "")]
    while waiting:
        value, parent, role = waiting.pop()
        if isinstance(value, list):
            waiting += ((one, parent, role) for one in reversed(value))
        elif isinstance(value, dict) and (wrapper := next((k for k in ("@value", "@list") if k in value), None)):
            waiting.append((value[wrapper], parent, role))
        elif isinstance(value, dict):
            name = value["@id"] if isinstance(value.get("@id"), str) else ""
            item = by_id.get(name)
            # Careless sites give all their entries one @id.
            if item is None or ("name" in value and item.text("name") not in ("", value["name"])):
                found.append(item := Item("json-ld", (), parent, role))
                by_id |= {name: item} if name else {}
            kinds = kind if isinstance(kind := value.get("@type"), list) else [kind]
            item.types = tuple(dict.fromkeys([*item.types, *(_short(one) for one in kinds if isinstance(one, str))]))
            if parent:
                parent.properties.setdefault(role, []).append(item)
            waiting.append((value.get("@graph"), None, ""))
            waiting += ((value[key], item, _short(key)) for key in reversed(value) if not key.startswith("@"))
        elif parent and value is not None:
            text = str(value).lower() if isinstance(value, bool) else value
            parent.properties.setdefault(role, []).append(text if "<" in text else html.unescape(text))
    return [item for item in found if item.types or item.properties]


def _parse(script: str) -> list[Any]:
    """Each value of a script, up to one that is beyond repair."""
    values, is_whole = _values(script)
    if is_whole:
        return values
    mended = _TOKEN.sub(_mend, script if '"' in script else html.unescape(script))
    return _values(_SPARE_COMMA.sub(r"\1", mended))[0]


def _values(text: str) -> tuple[list[Any], bool]:
    values: list[Any] = []
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            return values, False
        values.append(value)
    return values, True


def _mend(token: re.Match[str]) -> str:
    if not token["string"]:
        return " "
    body = _IN_STRING.sub(lambda found: found[1] or found[2] or f"\\{found[0]}", token["body"])
    return f'"{body}"' + ("" if token["no_comma"] is None else ",")


def _extents(document: Document) -> dict[int, tuple[Element, slice]]:
    """Each element that shows text, and where that text is, by the identity of its node."""
    spans = [span for line in document.lines for span in line.spans]
    starts: dict[Element, int] = {}
    ends: dict[Element, int] = {}
    for edges, ordered in ((starts, spans), (ends, spans[::-1])):
        for span in ordered:
            element: Element | None = span.element
            while element and element not in edges:
                edges[element], element = span.start if edges is starts else span.end, element.parent
    return {element.node.mem_id: (element, slice(start, ends[element])) for element, start in starts.items()}


def _marks(node: "LexborNode", syntax: Syntax) -> tuple[list[str] | None, list[str]]:
    """The types of the item that a node starts, if it starts one, and the properties that it gives."""
    attributes = node.attributes
    if syntax == "hcard":
        classes = (attributes.get("class") or "").split()
        names = (_HCARD.get(name[2:] if name[:2] in ("p-", "u-") else name) for name in classes)
        return [_HCARD_TYPES[name] for name in classes if name in _HCARD_TYPES] or None, list(filter(None, names))
    is_rdfa = syntax == "rdfa"
    scope, kind, role = ("typeof", "typeof", "property") if is_rdfa else ("itemscope", "itemtype", "itemprop")
    types, roles = ([_short(name) for name in (attributes.get(key) or "").split()] for key in (kind, role))
    return types if scope in attributes else None, roles


def _from_markup(
    nodes: list["LexborNode"], syntax: Syntax, extents: dict[int, tuple[Element, slice]], text: str
) -> Iterator[Item]:
    scopes: dict[int, Item | None] = {}
    for node in {node.mem_id: node for node in nodes}.values():
        owner, (types, roles) = _scope(node.parent, scopes), _marks(node, syntax)
        element, extent = extents.get(node.mem_id, (None, slice(0)))
        item = None
        if types is not None:
            role = next(iter(roles), "")
            item = scopes[node.mem_id] = Item(syntax, tuple(types), owner if role else None, role, element, {}, text)
            if syntax == "hcard" and role:  # its parts may lack their classes
                item.properties["name"] = [extent]
            yield item
        if owner is None:
            continue
        for role in roles:
            attribute = _VALUE_ATTRIBUTES.get(node.tag or "") if node.tag != "a" or role in _LINKED else None
            stated = node.attributes.get("content") or node.attributes.get(attribute or "content")
            owner.properties.setdefault(role, []).append(item or stated or extent)


def _scope(node: "LexborNode | None", scopes: dict[int, Item | None]) -> Item | None:
    """The item around a node. The way up is remembered, which keeps deep pages linear."""
    passed = []
    while node is not None and node.mem_id not in scopes:
        passed.append(node.mem_id)
        node = node.parent
    found = None if node is None else scopes[node.mem_id]
    scopes |= dict.fromkeys(passed, found)
    return found
