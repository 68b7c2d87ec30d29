from itertools import islice, repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import InputError, SettingsError
from gleanery.skills import SkillFinder
from gleanery.skills.decoding import ENDS, JOINS_NEXT, JOINS_PREVIOUS, STARTS, best_spans
from gleanery.skills.skill_finder import MAX_TEXT
from gleanery.skills.tagger import BASES
from gleanery.text import models


@pytest.fixture(scope="module")
def plain():
    return SkillFinder()


@pytest.fixture(scope="module")
def tagging(real_model, trades):
    real_model(BASES["en"])
    return SkillFinder([trades], model=BASES["en"])


def mentioned(answer):
    return [(one.text, one.layer, one.concept and one.concept.label) for one in answer.mentions]


def test_without_a_model_labels_names_and_cued_items_are_mentions(plain):
    answer = plain.find("You have experience with Postgres, Zorbix and pallet wrapping. We value teamwork.")
    assert mentioned(answer) == [
        *(("Postgres", "knowledge", "PostgreSQL"), ("Zorbix", "knowledge", None)),
        *(("pallet wrapping", "knowledge", None), ("teamwork", "skill", "teamwork")),
    ]
    assert [concept.label for concept in answer.concepts[:2]] == ["PostgreSQL", "teamwork"]
    assert (answer.concepts[0].evidence[0].signal, answer.concepts[0].evidence[0].quote) == ("label", "Postgres")
    assert "without an embedding model" in answer.warnings[0]


def test_without_a_model_spelling_links_other_wordings(trades):
    answer = SkillFinder(trades).find("Handling the complaints of customers, and other tasks")
    assert answer.concepts[0].label == "handle customer complaints"


def test_german():
    answer = SkillFinder(lang="de").find("Sehr gute Java- und SQL-Kenntnisse, Englisch (C1)")
    assert [mention.concept.label for mention in answer.mentions] == ["Java", "SQL", "Englisch"]


def test_a_concept_of_two_thesauri_is_given_once(trades):
    answer = SkillFinder([trades, "skills"]).find("Python", limit=50)
    assert [one.iri for one in answer.concepts if one.iri.endswith(("/python", ":python"))] == [
        answer.mentions[0].concept.iri
    ]


def test_one_bad_text_does_not_lose_the_batch(plain):
    answers = list(plain.find_many(["Java", "x" * (MAX_TEXT + 1), None, "", "\ud800 Java", "Java"], limit=1))
    assert [bool(answer.error) for answer in answers] == [False, True, True, False, False, False]
    assert [len(answer.concepts) for answer in answers] == [1, 0, 0, 0, 1, 1]
    assert answers[0] == answers[-1] == plain.find("Java", limit=1)


def test_an_endless_input_streams(plain):
    assert len(list(islice(plain.find_many(repeat("SQL")), 3))) == 3


def test_bad_arguments(plain):
    with pytest.raises(InputError, match="limit"):
        plain.find("Java", limit=-1)
    with pytest.raises(InputError, match="use find"):
        plain.find_many("Java")
    with pytest.raises(SettingsError, match="language code"):
        SkillFinder(lang="../en")


def check_places(answer, text):
    assert answer.text == text
    assert all(text[one.start : one.end] == one.text == one.text.strip() != "" for one in answer.mentions)
    confidences = [concept.confidence for concept in answer.concepts]
    assert confidences == sorted(confidences, reverse=True)
    assert all(0 <= one.confidence <= 1 for one in answer.mentions + answer.concepts)


@given(data=st.data())
def test_places_are_right_without_a_model(plain, texts, data):
    text = data.draw(texts)
    check_places(plain.find(text), text)


@given(data=st.data())
def test_places_are_right_with_the_tagger(tagging, texts, data):
    text = data.draw(texts)
    check_places(tagging.find(text), text)


def test_decoding_keeps_the_likelier_of_two_overlapping_spans():
    logits = np.full((4, 4), -9, np.float32)
    logits[0, [STARTS, JOINS_NEXT]] = logits[3, [STARTS, ENDS]] = 9
    logits[1, [JOINS_PREVIOUS, ENDS]] = 0.3
    logits[0, ENDS] = -0.3
    assert [span[:2] for span in best_spans(logits, 0.2)] == [(0, 1), (3, 3)]


def test_the_tagger_finds_both_layers_and_the_linker_their_meaning(tagging):
    answer = tagging.find("We are in Leeds. You will resolve customer grievances, and you have experience with Python.")
    assert mentioned(answer) == [
        ("resolve customer grievances", "skill", "handle customer complaints"),
        ("Python", "knowledge", "Python (computer programming)"),
    ]
    assert not answer.warnings


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("C++, C# and .NET", ["C++", "C#", ".NET"]), ("python,c,java", ["python", "c", "java"]), ("Lunch is free.", [])],
)
def test_the_tagger_on_short_texts(tagging, text, wanted):
    assert [mention.text for mention in tagging.find(text).mentions] == wanted


def test_prose_without_a_skill_gets_no_guesses_but_a_bare_term_does(tagging):
    assert tagging.find("Our company was founded in Leeds in 1952 and has offices in twelve countries.").concepts == []
    assert tagging.find("Grievances").concepts[0].label == "handle customer complaints"


def test_a_mention_ends_before_a_bracket_that_it_did_not_open(tagging):
    assert [mention.text for mention in tagging.find("Familiarity with AWS (EC2, S3).").mentions] == [
        "AWS",
        "EC2",
        "S3",
    ]


def test_a_technology_that_the_thesaurus_lacks_is_not_taken_for_the_everyday_word(tagging):
    answer = tagging.find("You have experience with Python and Rust")
    assert mentioned(answer)[1] == ("Rust", "knowledge", None)
    assert tagging.find("You remove rust from cars").mentions[0].concept.label == "remove rust"


def test_a_sentence_longer_than_the_taggers_window(tagging):
    text = "our office is near the river and " * 80 + "you have experience with Python"
    assert (tagging.find(text).mentions[-1].start, tagging.find(text).concepts[0].label[:6]) == (
        len(text) - 6,
        "Python",
    )


def test_a_multilingual_model_links_german_text_to_english_labels(real_model, trades):
    name, _ = real_model(models.MULTILINGUAL[-1])
    answer = SkillFinder(trades, "de", name).find("Sie bearbeiten Beschwerden von Kunden")
    assert answer.concepts[0].label == "handle customer complaints"
    assert "without a tagger" in answer.warnings[0]


def test_the_multilingual_tagger_reads_german(real_model, trades):
    name, _ = real_model(BASES["multilingual"])
    answer = SkillFinder(trades, "de", name).find("Sie haben gute Python-Kenntnisse und bearbeiten Kundenbeschwerden.")
    assert mentioned(answer) == [
        ("Python", "knowledge", "Python (computer programming)"),
        ("bearbeiten Kundenbeschwerden", "skill", "handle customer complaints"),
    ]


def test_the_command(run, write, trades):
    table = write("adverts.csv", "id;need\n1;Zorbix and Docker\n2;free lunch\n")
    done = run(
        "skills",
        "SQL",
        "-i",
        table,
        "--column",
        "need",
        "-t",
        "skills",
        "-t",
        trades,
        "--limit",
        2,
        "--format",
        "jsonl",
    )
    assert done.status == 0
    assert [[mention["text"] for mention in row["mentions"]] for row in done.rows] == [
        ["SQL"],
        ["Zorbix", "Docker"],
        [],
    ]
    assert {concept["label"] for concept in done.rows[1]["concepts"]} == {"Zorbix", "Docker"}


def test_the_command_prints_for_people_and_reports_failures(run):
    done = run("skills", "--explain", "--input", "-", stdin=b"Postgres\n" + b"x" * (MAX_TEXT + 1))
    assert done.status == 1
    assert "Postgres  › PostgreSQL" in done.out
    assert "“Postgres”: one of its labels" in done.out
    assert "the limit is" in done.err
    assert run("skills").status == run("skills", "SQL", "-t", "missing.ttl").status == 2


def test_a_model_that_cannot_be_had(run, home, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty"), "GLEANERY_MODEL": ""}
    (row,) = run("skills", "SQL", "--format", "jsonl", **offline).rows
    assert row["warnings"]
    assert row["concepts"][0]["label"] == "SQL"
    assert run("skills", "SQL", "--model", "no/such-model", **offline).status == 2
