"""Triples from Turtle, RDF/XML, N-Triples or JSON-LD. Nothing that a file refers to is ever loaded."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, parse

from gleanery.errors import ThesaurusError
from gleanery.files import HARMLESS_BYTES, check_size, decode, extension
from gleanery.thesaurus.concept import MADE_UP

MAX_DEPTH = 1000  # beyond it, Oxigraph takes quadratic time or overflows its stack
MAX_ENTITY = 1000  # characters
_XML = re.compile(r"\s*<(\?xml|!|[\w.:-]+\s+[\w.:-]+\s*=)")
_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")
_REFERENCE = re.compile(r"&([^;&]++);")
# Each pattern passes over all else, such as strings, in one step, and ends at a mark that opens or closes a level.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_JSON_LEVEL = re.compile(rf'(?:[^"\[\]{{}}]++|{_STRING})*+(?:([\[{{])|([\]}}])|\Z)', re.DOTALL)
_QUOTED_TRIPLE_LEVEL = re.compile(
    rf"""(?:[^"<>#]++|{_STRING}|#[^\n\r]*+|<(?!<)[^<>\s]*+>?|>(?!>))*+(?:(<<)|(>>)|\Z)""", re.DOTALL
)


def parse_quads(name: str, data: bytes) -> Iterator[Quad]:
    text = decode(data, name)
    # The content decides, because publishers put any syntax in a file named .owl or .rdf.
    if _XML.match(text):
        syntax = RdfFormat.RDF_XML
        text = _XML_DECLARATION.sub("", text)  # it may name an encoding that no longer applies
        text = _checked_xml(name, text)
    elif _JSON.match(text):
        syntax = RdfFormat.JSON_LD
        _check_levels(name, text, _JSON_LEVEL)
    else:
        syntax = RdfFormat.N_QUADS if extension(name) == ".nq" else RdfFormat.TRIG
        if text.count("<<") > MAX_DEPTH:
            _check_levels(name, text, _QUOTED_TRIPLE_LEVEL)
    try:
        yield from parse(text, syntax, base_iri=MADE_UP + "/", lenient=True, rename_blank_nodes=True)
    except SyntaxError as error:
        raise ThesaurusError(_syntax_message(name, syntax, error)) from None


def _syntax_message(name: str, syntax: RdfFormat, error: SyntaxError) -> str:
    if "remote context" in error.msg:
        return f"{name}: its JSON-LD context is in another file, which is never fetched; paste it in"
    place = f"{name}, line {error.lineno}" if error.lineno else name
    cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
    return f"{place}: not valid {'Turtle' if syntax == RdfFormat.TRIG else syntax.name}: {cause[:200]}"


def _too_deep(name: str) -> ThesaurusError:
    return ThesaurusError(f"{name} is nested deeper than the limit of {MAX_DEPTH:,} levels")


def _check_levels(name: str, text: str, level: re.Pattern[str]) -> None:
    depth = 0
    for mark in level.finditer(text):
        depth += 1 if mark.lastindex == 1 else -1
        if depth > MAX_DEPTH:
            raise _too_deep(name)


def _checked_xml(name: str, text: str) -> str:
    """Oxigraph gives no line numbers for XML, accepts a cut-off file and expands entities without limit."""
    parser = expat.ParserCreate()
    lengths: dict[str, int] = {}
    declarations: list[str] = []
    depth = root_at = 0

    def growth(content: str) -> int:
        uses = Counter(found[1] for found in _REFERENCE.finditer(content))
        return sum(lengths.get(entity, 0) * times for entity, times in uses.items())

    def check_entity(entity: str, is_parameter: bool, value: str | None, *source: str | None) -> None:
        place = f"{name}, line {parser.CurrentLineNumber}: the XML entity '{entity[:60]}'"
        if value is None:
            raise ThesaurusError(f"{place} is in another file, which is never read")
        lengths[entity] = len(value) + growth(value)
        if lengths[entity] > MAX_ENTITY:
            raise ThesaurusError(f"{place} is longer than the limit of {MAX_ENTITY:,} characters")
        escaped = value.replace('"', "&#34;").replace("<", "&#60;").replace(">", "&#62;")
        declarations.extend([] if is_parameter else [f'<!ENTITY {entity} "{escaped}">'])

    def check_root(tag: str, attributes: object) -> None:
        nonlocal root_at
        if (kind := {"html": "a web page", "ontology": "OWL/XML"}.get(tag.lower())) is not None:
            raise ThesaurusError(f"{name} is {kind}; save the thesaurus as RDF/XML or Turtle")
        check_size(growth(text) if lengths else 0, f"{name}, with its entities,", HARMLESS_BYTES + 10 * len(text))
        root_at, parser.StartElementHandler = parser.CurrentByteIndex, enter
        enter(tag, attributes)

    def enter(tag: str, attributes: object) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise _too_deep(name)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1

    parser.ordered_attributes = True  # a list is quicker made than a dictionary
    parser.EntityDeclHandler, parser.StartElementHandler, parser.EndElementHandler = check_entity, check_root, leave
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code).replace("no element found", "the file is cut off")
        raise ThesaurusError(f"{name}, line {error.lineno}: not valid XML: {cause}") from None
    # Oxigraph also obeys declarations that are commented out or repeated, so it gets only the checked ones.
    prolog = text[:root_at].encode()[:root_at].decode()
    return f"<!DOCTYPE RDF [{''.join(declarations)}]>{text[len(prolog) :]}" if "<!ENTITY" in prolog else text
