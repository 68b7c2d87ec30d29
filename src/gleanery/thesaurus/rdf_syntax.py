"""Triples from Turtle, RDF/XML, N-Triples or JSON-LD. Nothing that a file refers to is ever loaded."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from pyoxigraph import Quad, RdfFormat, parse

from gleanery.errors import ThesaurusError
from gleanery.files import decode, extension
from gleanery.thesaurus.concept import MADE_UP

_XML = re.compile(r"\s*<(\?xml|!|[\w.:-]+\s+[\w.:-]+\s*=)")
_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")


def parse_quads(name: str, data: bytes) -> Iterator[Quad]:
    text = decode(data, name)
    # The content decides, because publishers put any syntax in a file named .owl or .rdf.
    if _XML.match(text):
        syntax = RdfFormat.RDF_XML
        text = _XML_DECLARATION.sub("", text)  # it may name an encoding that no longer applies
        _check_xml(name, text)
    elif _JSON.match(text):
        syntax = RdfFormat.JSON_LD
    else:
        syntax = RdfFormat.N_QUADS if extension(name) == ".nq" else RdfFormat.TRIG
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


def _check_xml(name: str, text: str) -> None:
    """Oxigraph gives no line numbers for XML, accepts a cut-off file and expands entities without limit."""
    parser = expat.ParserCreate()

    def check_entity(entity: str, _: bool, value: str | None, *source: str | None) -> None:
        place = f"{name}, line {parser.CurrentLineNumber}: the XML entity '{entity}'"
        if value is None:
            raise ThesaurusError(f"{place} is in another file, which is never read")
        lengths[entity] = len(value) + sum(lengths.get(used, 0) for used in re.findall(r"&([^;]+);", value))
        if lengths[entity] > 1000:
            raise ThesaurusError(f"{place} is longer than the limit of 1,000 characters")

    def check_root(tag: str, _: object) -> None:
        parser.StartElementHandler = None
        if (kind := {"html": "a web page", "ontology": "OWL/XML"}.get(tag.lower())) is not None:
            raise ThesaurusError(f"{name} is {kind}; save the thesaurus as RDF/XML or Turtle")

    lengths: dict[str, int] = {}
    parser.EntityDeclHandler = check_entity
    parser.StartElementHandler = check_root
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code).replace("no element found", "the file is cut off")
        raise ThesaurusError(f"{name}, line {error.lineno}: not valid XML: {cause}") from None
