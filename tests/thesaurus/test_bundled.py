"""The integrity of thesauri/skills, read with another parser than the product's."""

from collections import defaultdict

import networkx as nx
import pytest
from rdflib import RDF, SKOS, Graph, URIRef

from gleanery import Thesaurus, settings
from gleanery.text.words import label_key

FILES = sorted((settings.bundled("thesauri") / "skills").glob("*.ttl"))
KINDS = {"Technology", "Method", "OperationArea", "Language", "SoftSkill", "Certification", "Group"}
HOMONYMS = {"mdm", "zephyr"}


@pytest.fixture(scope="module")
def graphs():
    return {path.stem: Graph().parse(path) for path in FILES}


@pytest.fixture(scope="module")
def graph(graphs):
    whole = Graph()
    for part in graphs.values():
        whole += part
    return whole


@pytest.fixture(scope="module")
def concepts(graph):
    return set(graph.subjects(RDF.type, SKOS.Concept))


def test_each_concept_is_defined_in_one_file(graphs, concepts):
    assert sum(len(set(part.subjects())) for part in graphs.values()) == len(concepts) >= 2000
    assert len(Thesaurus("skills")) == len(concepts)


def test_each_concept_has_a_kind_labels_and_a_definition(graph, concepts):
    for concept in concepts:
        (kind,) = set(graph.objects(concept, RDF.type)) - {SKOS.Concept}
        assert kind.removeprefix("urn:gleanery:kind:") in KINDS, concept
        assert sorted(label.language for label in graph.objects(concept, SKOS.prefLabel)) == ["de", "en"], concept
        assert graph.value(concept, SKOS.definition).endswith("."), concept


def test_links_stay_inside_and_form_one_hierarchy(graphs, graph, concepts):
    assert {*graph.objects(None, SKOS.broader), *graph.objects(None, SKOS.related)} <= concepts
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(graph.subject_objects(SKOS.broader))))
    assert concepts - set(graph.subjects(SKOS.broader)) <= set(graphs["top"].subjects())


def test_only_known_homonyms_share_a_label(graph):
    owners = defaultdict(set)
    for predicate in (SKOS.prefLabel, SKOS.altLabel):
        for concept, label in graph.subject_objects(predicate):
            owners[label_key(label)].add(concept)
    assert {key for key, found in owners.items() if len(found) > 1} == HOMONYMS


def test_languages_have_their_own_codes(graph):
    languages = graph.subjects(RDF.type, URIRef("urn:gleanery:kind:Language"))
    codes = [str(code) for language in languages for code in graph.objects(language, SKOS.notation)]
    assert len(set(codes)) == len(codes) > 50


@pytest.mark.parametrize(
    ("label", "ancestor"),
    [
        ("Oracle", "database systems"),
        ("MySQL", "database systems"),
        ("K8s", "DevOps"),
        ("COBOL", "programming languages"),
        ("Englisch", "spoken languages"),
    ],
)
def test_concepts_stand_where_a_recruiter_expects(label, ancestor):
    skills = Thesaurus("skills")
    (concept,), (top,) = skills.find(label), skills.find(ancestor)
    assert skills.position(concept) in skills.branch(top)
