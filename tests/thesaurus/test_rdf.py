import gzip
import io
import socket
import zipfile

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from gleanery import Thesaurus, ThesaurusError, files

PREFIXES = """@prefix : <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix dct: <http://purl.org/dc/terms/> .
"""
XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns:skos="http://www.w3.org/2004/02/skos/core#">
<skos:Concept rdf:about="https://example.org/a"><skos:prefLabel xml:lang="fr">{}</skos:prefLabel></skos:Concept>
</rdf:RDF>"""


@pytest.fixture
def turtle(write):
    return lambda body: Thesaurus(write("test.ttl", PREFIXES + body))


def outline(thesaurus):
    return {c.iri: (c.pref_labels, c.alt_labels, sorted(c.broader), c.related, c.schemes) for c in thesaurus}


def parents(thesaurus):
    return {c.label("en"): [thesaurus[iri].label("en") for iri in c.broader] for c in thesaurus}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("packing", ["", ".gz", ".zip"])
@pytest.mark.parametrize(
    ("syntax", "name"), [("xml", "t.rdf"), ("nt", "t.nt"), ("json-ld", "t.jsonld"), ("turtle", "t.owl")]
)
def test_every_syntax_and_packing_reads_alike(town, write, syntax, name, packing):
    data = rdflib.Graph().parse(town).serialize(format=syntax, encoding="utf-8")
    packed = {"": data, ".gz": gzip.compress(data), ".zip": zipped({f"a/{name}": data, "README.txt": "Hi"})}
    assert outline(Thesaurus(write(name + packing, packed[packing]))) == outline(Thesaurus(town))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_xml_in_any_encoding(write, encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>' + XML.format("crème brûlée")
    assert [c.label("fr") for c in Thesaurus(write("t.rdf", text.encode(encoding)))] == ["crème brûlée"]


def test_notes_and_related_terms(town):
    thesaurus = Thesaurus(town)
    assert thesaurus.find("birds")[0].definitions == {"en": ["Feathered animals that lay eggs."]}
    assert thesaurus.find("S1")[0].scope_notes == {"en": ["Not for market stalls."]}
    assert thesaurus.find("tracks")[0].related == ["https://example.org/town/roads"]


def test_skos_xl_labels(turtle):
    (concept,) = turtle(""":a a skos:Concept ; xl:prefLabel :one ; xl:altLabel [ xl:literalForm "maize"@en ] .
        :one a xl:Label ; xl:literalForm "corn"@en .""")
    assert concept.labels("en") == ["corn", "maize"]


def test_class_hierarchy(turtle):
    thesaurus = turtle(""":DatabaseSystem a owl:Class ; rdfs:subClassOf owl:Thing .
        :my a owl:Class ; rdfs:label "MySQL" ; rdfs:subClassOf :DatabaseSystem, [ a owl:Restriction ] .
        :Oracle a :DatabaseSystem . :uses a owl:ObjectProperty ; rdfs:label "uses" .""")
    assert parents(thesaurus) == {"Database System": [], "MySQL": ["Database System"], "Oracle": ["Database System"]}


def test_regional_and_missing_language_tags(turtle):
    thesaurus = turtle(""":a a skos:Concept ; skos:prefLabel "colour"@en-GB, "color"@en-US, "Farbe"@DE ;
        skos:altLabel "RGB" .""")
    (concept,) = thesaurus
    assert thesaurus.languages == ["en", "de"]
    assert concept.labels("en") == ["colour", "color", "RGB"]
    assert thesaurus.language("de_AT") == "de"


def test_untagged_labels_serve_any_language(turtle):
    names = ["fietspaden", "tabakswinkels", "openbare voorzieningen", "spoorwegongelukken", "gezinnen", "wegen"]
    thesaurus = turtle("".join(f':c{i} a skos:Concept ; skos:prefLabel "{n}" .' for i, n in enumerate(names)))
    assert (thesaurus.language(), thesaurus.language("fr")) == ("nl", "fr")


def test_missing_language_lists_those_there_are(town):
    with pytest.raises(ThesaurusError, match=r"no labels in 'fr'; it has: en, nl$"):
        Thesaurus(town).language("fr")


def test_narrower_only_and_several_parents(turtle):
    thesaurus = turtle(""":a skos:prefLabel "a" ; skos:narrower :c . :b skos:prefLabel "b" ; skos:narrower :c .
        :c skos:prefLabel "c" ; skos:broader <https://example.net/elsewhere> .""")
    assert parents(thesaurus) == {"a": [], "b": [], "c": ["a", "b"]}


def test_cycle_is_cut_where_it_leads_back(turtle):
    thesaurus = turtle(""":top skos:prefLabel "top" . :z skos:prefLabel "z" ; skos:broader :top, :b .
        :a skos:prefLabel "a" ; skos:broader :z, :a . :b skos:prefLabel "b" ; skos:broader :a .""")
    assert parents(thesaurus) == {"top": [], "z": ["top"], "a": ["z"], "b": ["a"]}


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=20))
def test_any_links_give_a_hierarchy_with_parents_first(turtle, links):
    body = "".join(f':c{n} a skos:Concept ; skos:prefLabel "c{n}"@en .' for n in range(8))
    thesaurus = turtle(body + "".join(f":c{a} skos:broader :c{b} ." for a, b in links))
    seen = set()
    for concept in thesaurus:
        assert seen.issuperset(concept.broader)
        assert all((int(concept.iri[-1]), int(parent[-1])) in links for parent in concept.broader)
        seen.add(concept.iri)
    assert len(seen) == 8


def test_schemes_are_inherited(town):
    assert Thesaurus(town).find("oaks")[0].schemes == ["https://example.org/town/nature"]


def test_deprecated_concepts_lead_to_the_last_replacement(turtle):
    thesaurus = turtle(""":old a skos:Concept ; rdfs:label "old"@en ; :deprecated true ; dct:isReplacedBy :mid .
        :mid a skos:Concept ; skos:prefLabel "mid"@en ; owl:deprecated "true" .
        :new a skos:Concept ; skos:prefLabel "new"@en ; dct:replaces :mid .
        :child a skos:Concept ; skos:prefLabel "child"@en ; skos:broader :old .""")
    assert parents(thesaurus) == {"new": [], "child": ["new"]}
    assert [(thesaurus.at(m.position).label("en"), m.kind) for m in thesaurus.match_label("OLD")] == [("new", "former")]


def test_notation_in_front_of_a_label_is_dropped(turtle):
    thesaurus = turtle(""":a a skos:Concept ; skos:prefLabel "V.10  Prices"@en ; skos:notation "V.10" .
        :b a skos:Concept ; skos:prefLabel "C shell"@en ; skos:notation "C" .""")
    assert set(parents(thesaurus)) == {"Prices", "C shell"}


def test_blank_nodes_get_marked_identifiers(turtle):
    child, parent = sorted(
        turtle('[] a skos:Concept ; skos:prefLabel "a" ; skos:broader [ skos:prefLabel "b" ] .'), key=lambda c: c.iri
    )
    assert child.iri_made_up
    assert child.broader == [parent.iri] == ["urn:gleanery:made-up:b"]


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.ttl", PREFIXES + ':a skos:prefLabel "a"\n:b skos:prefLabel "b" .', "line 5: not valid Turtle"),
        ("t.rdf", XML.format("a</b>"), "line 3: not valid XML"),
        ("t.rdf", XML.format("a").removesuffix("</rdf:RDF>"), "cut off"),
        ("t.rdf", f'<!DOCTYPE r [<!ENTITY e0 "aaaaaaaaaa">{BOMB}]>' + XML.format("&e9;"), "limit"),
        ("t.rdf", '<!DOCTYPE r [<!ENTITY x SYSTEM "other.txt">]>' + XML.format("&x;"), "never read"),
        ("t.rdf", "<!DOCTYPE html><html><body>Not found</body></html>", "a web page"),
        ("t.jsonld", '{\n"@id": "a",\n}', "line 3: not valid JSON-LD"),
        ("t.rdf", XML.format("a").replace("</rdf:RDF>", "stray\ntext</rdf:RDF>"), "not valid RDF/XML"),
        ("t.ttl", "", "has no concepts"),
        ("t.ttl", bytes(range(256)) * 9, "not a text file"),
        ("t.ttl.gz", gzip.compress(PREFIXES.encode())[:40], "cannot read"),
        ("t.zip", "no archive", "cannot read"),
        ("t.xlsx", "no workbook", "not a readable xlsx"),
    ],
    ids=range(13),
)
def test_broken_file_gets_one_line_with_the_cause(write, name, content, cause):
    with pytest.raises(ThesaurusError, match=cause) as raised:
        Thesaurus(write(name, content))
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("name", ["big.ttl.gz", "big.zip"])
def test_size_limit(write, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    blank = b" " * (2 << 20)
    with pytest.raises(ThesaurusError, match="limit of 1 MB"):
        Thesaurus(write(name, zipped({"t.ttl": blank}) if name.endswith("zip") else gzip.compress(blank)))


def test_nothing_is_fetched(write, turtle):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/more"
        assert len(turtle(f':a a skos:Concept ; skos:prefLabel "a"@en . : owl:imports <{url}> .')) == 1
        assert len(Thesaurus(write("t.rdf", f'<!DOCTYPE r SYSTEM "{url}" []>' + XML.format("a")))) == 1
        with pytest.raises(ThesaurusError, match="never fetched"):
            Thesaurus(write("t.jsonld", f'{{"@context": "{url}", "@id": "a"}}'))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
