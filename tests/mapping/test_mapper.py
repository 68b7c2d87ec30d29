import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gleanery
from gleanery import Abilities, Finding, Hit, Mapper, Results, SearchError, ThesaurusError
from gleanery.mapping.classic import best_of_three
from gleanery.text import models


@pytest.fixture(scope="module")
def mapper(town):
    return Mapper(town)


def labels(candidates):
    return [candidate.label for candidate in candidates]


def signals(candidate):
    return [evidence.signal for evidence in candidate.evidence]


@pytest.mark.parametrize(
    ("term", "label"), [("CAFES", "cafés"), (" Stores ", "shops"), ("shoe-shops", "shoe shops"), ("boutiques", "shops")]
)
def test_an_exact_label_wins_without_a_model(town, term, label):
    answer = Mapper(town, model="no/such-model").map(term)
    assert (answer.exact, answer.accepted.label, answer.accepted.confidence) == (True, label, 1)


def test_a_homonym_lists_all_its_concepts(town):
    answer = Mapper(town, min_confidence=0.1).map("Mercury", limit=1)
    assert [candidate.path for candidate in answer.same] == [["planets", "Mercury"], ["metals", "mercury"]]
    assert answer.accepted is None


def test_a_label_of_another_language_leads_the_list(mapper):
    answer = mapper.map("bruggen")
    assert (answer.winners[0].label, answer.exact, answer.accepted) == ("bridges", False, None)


def test_a_deprecated_concept_is_never_proposed(mapper):
    answer = mapper.map("tanneries", limit=50)
    assert "tanneries" not in labels(answer.same + answer.broader)


def test_head_word(mapper):
    best = mapper.map("tobacco shops").broader[0]
    assert (best.label, signals(best)[:2]) == ("shops", ["head word", "neighbours"])


def test_compound(town):
    answer = Mapper(town, lang="nl").map("fietspaden", explain=True)
    leaders = {candidate.label: signals(candidate)[0] for candidate in answer.broader[:2]}
    assert leaders == {"paden": "compound ending", "infrastructuur": "neighbours"}
    assert labels(answer.methods.lexical) == ["paden"]


@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("ATM", "automated teller machines"),
        ("shop for toys", "toy shops"),
        ("bridge", "bridges"),
        ("sparorws", "sparrows"),
    ],
)
def test_same(mapper, term, label):
    assert mapper.map(term).same[0].label == label


def test_another_qualifier_is_no_near_spelling(write):
    mapper = Mapper(write("t.csv", "label\ncankers (animals)\nrusts\n"), lang="en")
    assert "near spelling" not in signals(mapper.map("cankers (plants)").same[0])
    assert "near spelling" in signals(mapper.map("canker (animals)").same[0])


def test_the_lexicon_knows_what_kind_of_thing_a_word_names(mapper):
    assert mapper.map("pelicans").broader[0].label == "birds"


@pytest.mark.parametrize(
    ("restriction", "branch"), [({"types": "Substance"}, "metals"), ({"under": "planets"}, "planets")]
)
def test_restrictions_settle_a_homonym(town, restriction, branch):
    assert Mapper(town, **restriction).map("mercury").accepted.path[0] == branch


def test_restrictions_hold_for_ranked_candidates(town):
    answer = Mapper(town, schemes="https://example.org/town/nature", under=["birds", "shops"]).map("shop birds")
    assert "birds" in labels(answer.broader)
    assert set(labels(answer.same + answer.broader)) <= {"birds", "sparrows", "storks"}


@pytest.mark.parametrize(
    ("restriction", "cause"),
    [
        ({"types": "Person"}, "there are: .*Substance"),
        ({"under": "mercury"}, "several concepts"),
        ({"under": "unicorns"}, "no live concept"),
        ({"under": "birds", "types": "Substance"}, "no concept of town.ttl meets"),
    ],
)
def test_unusable_restrictions(town, restriction, cause):
    with pytest.raises(ThesaurusError, match=cause):
        Mapper(town, **restriction)


@given(st.text(max_size=40))
def test_any_text_gets_a_well_formed_answer(mapper, term):
    answer = mapper.map(term, limit=10, explain=True)
    assert (answer.term, answer.error) == (term, None)
    assert len({candidate.iri for candidate in answer.winners}) == len(answer.winners) <= 4
    for candidates in (answer.same, answer.broader, answer.winners):
        confidences = [candidate.confidence for candidate in candidates]
        assert confidences == sorted(confidences, reverse=True)
        assert all(0 <= candidate.confidence <= 1 and candidate.evidence for candidate in candidates)


def test_a_batch_keeps_order_and_repeats_and_survives_a_bad_term(mapper):
    terms = ["tobacco shops", "x" * 2000, "oaks", "tobacco shops", *(f"track {n}" for n in range(300))]
    answers = list(mapper.map_many(terms))
    assert [answer.term for answer in answers] == terms
    assert [bool(answer.error) for answer in answers[:3]] == [False, True, False]
    assert answers[0].broader[0].confidence == pytest.approx(mapper.map(terms[0]).broader[0].confidence, abs=1e-3)


def test_a_batch_streams(mapper):
    answers = mapper.map_many(f"track {n}" for n in itertools.count())
    assert next(answers).term == "track 0"
    answers.close()


def test_threads_share_a_mapper(town):
    shared = Mapper(town)
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(shared.map, ["tobacco shops", "bicycle tracks"] * 4))
    assert [answer.broader[0].label for answer in answers] == ["shops", "tracks"] * 4


@pytest.mark.parametrize("rows", ["shops", "shops\nbridges\nbirds"])
def test_tiny_and_flat_thesauri(write, rows):
    assert Mapper(write("flat.csv", f"label\n{rows}\n"), lang="en").map("tobacco shops").broader[0].label == "shops"


def test_self_training_learns_the_habits_of_a_thesaurus(write):
    """This one files "X Y" under X, against the rule that the head word is the broader concept."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfgklmnprtvz"), 7)) for _ in range(60)]
    pairs = [(first, second) for first in words for second in random.choice(words, 16) if first != second]
    rows = "".join(f"{first} {second},{first}\n" for first, second in pairs)
    mapper = Mapper(write("odd.csv", "label,broader\n" + rows), lang="en")
    unseen = [pair for pair in itertools.pairwise(words) if pair not in pairs and pair[::-1] not in pairs]
    answers = mapper.map_many(map(" ".join, unseen))
    assert np.mean([answer.broader[0].label == pair[0] for answer, pair in zip(answers, unseen, strict=True)]) > 0.9


def test_search_places_a_word_that_nothing_else_knows(town, mapper, index):
    answer = Mapper(town, engine=index).map("quillet", explain=True)
    best = answer.broader[0]
    assert (best.label, answer.engine) == ("birds", "local")
    assert ("The quillet is a small bird of northern marshes.", "https://example.org/quillet") in [
        (evidence.quote, evidence.url) for evidence in best.evidence
    ]
    assert all(candidate.confidence < best.confidence for candidate in mapper.map("quillet").winners)
    methods = answer.methods
    assert (labels(methods.lexical), labels(methods.hyponyms), labels(methods.enumerations)) == (
        [],
        ["birds"],
        ["birds"],
    )
    assert (methods.best_of_three.label, labels(methods.winners), methods.categories) == ("birds", ["birds"], ["birds"])


def test_search_finds_a_synonym(town, index):
    best = Mapper(town, engine=index).map("cyprium").same[0]
    assert (best.label, "synonym pattern" in signals(best)) == ("copper", True)


class ScriptedEngine:
    name, abilities = "scripted", Abilities(phrases=True, alternatives=True)

    def __init__(self):
        self.queries = []

    def search(self, query):
        self.queries.append(query)
        if "outage" in query.phrases:
            raise SearchError("blocked")
        text = "Trees such as the zelbo grow here. Planets such as the zelbo do not."
        return Results(tuple(Hit(f"https://example.org/{n}", "", (text,)) for n in range(10)))


def test_a_metered_engine_gets_few_requests_and_a_failure_costs_one_term(town):
    engine = ScriptedEngine()
    found, failed, exact = Mapper(town, engine=engine).map_many(["zelbo", "outage", "oaks"], explain=True)
    assert len(engine.queries) == 3
    assert (found.error, exact.error) == (None, None)
    assert "blocked" in failed.error
    assert len(found.methods.hyponyms[0].evidence) == 1  # ten copies of one sentence


def test_best_of_three_prefers_what_all_methods_found():
    def lists(*names):
        return [[Finding(name, name, 0, []) for name in each] for each in names]

    assert best_of_three(lists("abc", "ac", "dec")).label == "c"
    assert best_of_three(lists("ab", "cba", "")).label == "a"
    assert best_of_three(lists("a", "b", "c")) is None


@pytest.fixture(scope="module")
def skills(real_model):
    return Mapper("skills", model=real_model(models.ENGLISH[0])[0])


@pytest.mark.parametrize(
    ("term", "relation", "label"),
    [
        ("temporal databases", "broader", "database systems"),
        ("Faroese", "broader", "Germanic languages"),
        ("test-first development", "same", "test-driven development"),
    ],
)
def test_with_the_default_model(skills, term, relation, label):
    answer = skills.map(term)
    assert label in labels(getattr(answer, relation)[:3])
    assert (answer.model, answer.warnings) == (models.ENGLISH[0], [])


@pytest.mark.parametrize("term", ["xqzvk", "asdf qwer zxcv", "12345", "???", "strawberry jam", "medieval cathedrals"])
def test_nonsense_and_off_topic_terms_are_not_accepted(skills, mapper, term):
    assert (skills.map(term).accepted, mapper.map(term).accepted) == (None, None)


@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("relational database", "relational databases"),
        ("Germanic language", "Germanic languages"),
        ("Terrafrom", "Terraform"),
        ("javascrpt", "JavaScript"),
        ("Kuberentes", "Kubernetes"),
        ("Elasic Search", "Elasticsearch"),
        ("SonicWalll", "SonicWall"),
        ("backend fraseworks", "web frameworks"),
    ],
)
def test_an_inflected_or_misspelt_label_is_the_same_concept(skills, term, label):
    best = skills.map(term).winners[0]
    assert (best.relation, best.label) == ("same", label)


@pytest.mark.parametrize(("term", "label"), [("Kuberentes", "Kubernetes"), ("SAP Comemrce", "SAP Commerce Cloud")])
def test_a_label_with_two_letters_swapped_is_not_filed_under_its_parent(skills, term, label):
    answer = skills.map(term)
    assert (answer.choice.relation, answer.choice.label) == ("same", label)
    assert answer.choice.confidence >= max(0.8, answer.broader[0].confidence)


@pytest.mark.parametrize("term", ["Prussian", "ASW"])
def test_other_words_and_acronyms_are_not_taken_for_slips(skills, term):
    assert skills.map(term).same[0].confidence < 0.8


def test_the_same_concept_is_accepted_before_its_parent(skills):
    assert skills.map("machine lerning").accepted.label == "machine learning"


def test_a_model_from_a_folder(town, real_model):
    from huggingface_hub import try_to_load_from_cache

    name, _ = real_model(models.MULTILINGUAL[1])
    folder = try_to_load_from_cache(name, "config.json").removesuffix("config.json")
    assert Mapper(town, lang="nl", model=folder).map("straten").same[0].label == "wegen"


def test_public_names():
    assert all(getattr(gleanery, name) for name in gleanery.__all__)
    assert dir(gleanery) == sorted(gleanery.__all__)


def test_in_a_small_thesaurus_a_longer_term_goes_under_its_head_word(town, real_model):
    mapper = Mapper(town, model=real_model(models.ENGLISH[0])[0])
    answers = mapper.map_many(["bicycle tracks", "toll roads", "rainbow trout"])
    assert [(one.choice.relation, one.choice.label) for one in answers] == [
        ("broader", head) for head in ("tracks", "roads", "trout")
    ]
