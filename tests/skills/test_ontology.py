import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import SettingsError, ThesaurusError
from gleanery.skills import Ontology


@pytest.fixture(scope="module")
def ontology():
    return Ontology()


def technologies(ontology, text, lang="en"):
    return [match.text for match in ontology.find(text, lang) if match.kind == "technology"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("C++, C# and .NET", ["C++", "C#", ".NET"]),
        ("python,c,java", ["python", "c", "java"]),
        ("Reactive JavaScript", ["JavaScript"]),
        ("Java/J2EE", ["Java", "J2EE"]),
        ("HTML5, Java8 and C++17", ["HTML5", "Java8", "C++17"]),
        ("Vue.js 3", ["Vue.js"]),
        ("MS-SQL", ["MS-SQL"]),
        ("NodeJS or Node JS", ["NodeJS", "Node JS"]),
        ("Share Point, PowerBI, PL-SQL", ["Share Point", "PowerBI", "PL-SQL"]),
        ("JSPs", ["JSP"]),
        ("No SQL experience needed", ["SQL"]),
        ("Linux administration", ["Linux"]),
        ("You excel at Excel", ["Excel"]),
        ("Skills:\n- Excel\n- Word\nExcel in all that you do", ["Excel", "Word"]),
        ("React is a plus", ["React"]),
        ("Senior Rust Developer", ["Rust"]),
        ("Experience with Go", ["Go"]),
        ("Go or R", ["Go", "R"]),
        ("C/C++", ["C", "C++"]),
        ("Chef, Puppet or Ansible", ["Chef", "Puppet", "Ansible"]),
        ("We use Slack and Teams", ["Slack", "Teams"]),
        ("experience with rust and go.", ["rust", "go"]),
        ("Learn Python and go the extra mile", ["Python"]),
        ("Java\nGo beyond the usual", ["Java"]),
        ("REST for the rest of us", ["REST"]),
    ],
)
def test_technologies_are_found(ontology, text, wanted):
    assert technologies(ontology, text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "Join our R&D team",
        "Own go-to-market",
        "React quickly to incidents",
        "Excel in a busy office",
        "Spring 2024 internship",
        "Swift Career Growth For You",
        "Head Chef wanted",
        "Access to training",
        "Make things happen",
        "A Series C company with C-level backing",
        "Work Across Teams",
        "You clean windows and remove rust",
        "Bring your ideas and stay in-tune with our sales force",
        "We have an open shift on Monday",
        "Dockers and Pythons",
        "See https://example.com/python/jobs, www.java.example, python.org or example.net",
        "Write to java.jobs@sap.example",
    ],
)
def test_everyday_words_and_addresses_are_no_technologies(ontology, text):
    assert technologies(ontology, text) == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Sehr gute Java- und SQL-Kenntnisse", ["Java", "SQL"]),
        ("Javakenntnisse und Linuxerfahrung", ["Java", "Linux"]),
        ("SAP-Erfahrung", ["SAP"]),
        ("C-Kenntnisse für den Go-Live", ["C"]),
        ("Kenntnisse in Go, Rust oder C", ["Go", "Rust", "C"]),
        ("Du baust Spring-Anwendungen", ["Spring"]),
        ("Dein Chef und der Rest des Teams", []),
        ("Führerschein Klasse C", []),
    ],
)
def test_german_text(ontology, text, wanted):
    assert technologies(ontology, text, "de-AT") == wanted


def test_general_terms_are_inflected_and_labelled_in_the_language(ontology):
    found = ontology.find("Erfahrung mit relationalen Datenbanken und machine learning", "de")
    assert [match.label for match in found] == ["relationale Datenbanken", "maschinelles Lernen"]
    assert [match.label for match in ontology.find("Write a unit test for the market")] == ["unit testing"]


def test_kinds(ontology):
    found = ontology.find("Kafka, databases, Scrum, sales, banking, teamwork, CISSP and Polish")
    kinds = ["technology", "category", "method", "field", "industry", "soft", "certification", "language"]
    assert [match.kind for match in found] == kinds
    assert found[-1].code == "pl"
    assert [match.code for match in ontology.find("Deutsch- und Englischkenntnisse im deutschen Markt", "de")] == [
        "de",
        "en",
    ]


def test_a_thesaurus_without_kinds(trades):
    text = "You know Python, Zorbix and Walloon; you lead, design and operate forklifts for users. Security matters."
    assert [(match.text, match.kind) for match in Ontology([trades]).find(text)] == [
        *(("Python", "technology"), ("Zorbix", "technology"), ("Walloon", "language"), ("operate forklifts", "skill"))
    ]


def test_the_earlier_thesaurus_wins_a_tie(trades):
    for sources, start in (([trades, "skills"], "https:"), (["skills", trades], "urn:")):
        python, docker, zorbix = Ontology(sources).find("Python, Docker, Zorbix")
        assert (python.iri[: len(start)], docker.iri[:4], zorbix.iri[:6]) == (start, "urn:", "https:")


def test_concepts_and_their_ancestors(ontology):
    (match,) = ontology.find("Postgres")
    assert ontology.concept(match.iri).label("en") == match.label == "PostgreSQL"
    assert [concept.label("en") for concept in ontology.ancestors(match.iri)][:2] == [
        "relational databases",
        "database systems",
    ]
    with pytest.raises(KeyError):
        ontology.concept("urn:nothing")
    with pytest.raises(ThesaurusError):
        Ontology([])


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", "Experience with Zorbix, Kafka, QuilDB and Testing", ["Zorbix", "QuilDB"]),
        ("en", "Knowledge of Zorbix Studio is a plus", ["Zorbix Studio"]),
        ("en", "You build views in Quil.js", ["Quil.js"]),
        ("en", "Java, Design, Documentation", []),
        ("en", "Work at BrightCorp in the USA with a PhD or MBA, English C1", []),
        ("de", "Erfahrung mit Docker, Zorbix, Überwachung und Dokumentation", ["Zorbix"]),
        ("de", "Umgang mit QuilFlow", ["QuilFlow"]),
        ("de", "Erfahrung mit Kunden und MitarbeiterInnen der Muster GmbH", []),
    ],
)
def test_unknown_technologies(ontology, lang, text, wanted):
    guesses = ontology.unknown(text, ontology.find(text, lang), lang)
    assert [(guess.text, guess.iri, guess.kind) for guess in guesses] == [(name, None, "technology") for name in wanted]


@given(lang=st.sampled_from(["en", "de", "ja"]), data=st.data())
def test_places_are_right_and_never_overlap(ontology, texts, lang, data):
    text = data.draw(texts)
    matches = ontology.find(text, lang)
    assert matches == sorted(matches, key=lambda match: match.start)
    found = sorted(matches + ontology.unknown(text, matches, lang), key=lambda match: match.start)
    assert all(text[match.start : match.end] == match.text != "" for match in found)
    assert all(left.end <= right.start for left, right in pairwise(found))


def test_own_patterns_count_and_broken_ones_are_named(write, tmp_path, monkeypatch):
    monkeypatch.setenv("GLEANERY_PATTERNS", str(tmp_path))
    write("nl/skills.toml", 'cues_before = ["ervaring met"]')
    assert technologies(Ontology(), "ervaring met Go", "nl") == ["Go"]
    write("nl/skills.toml", "endings = [1]")
    with pytest.raises(SettingsError, match=r"nl/skills\.toml"):
        Ontology().find("Go", "nl")


def test_finding_labels_needs_no_heavy_library(ontology):
    code = """import sys; from gleanery.skills import Ontology
ontology = Ontology(); ontology.unknown("Java, Zorbix", ontology.find("Java, Zorbix"))
sys.exit(bool({"numpy", "scipy", "ctranslate2", "rdflib"} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
