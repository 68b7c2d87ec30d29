import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery import SettingsError
from gleanery.mapping.patterns import Patterns
from gleanery.text.language import Language, pattern_languages
from gleanery.text.tokens import Tokens


def relation(lang, sentence):
    """How a sentence relates TERM to CONCEPT."""
    language = Language(lang)
    patterns, words = Patterns(language), Tokens(sentence, language).lower
    term, concept = words.index("term"), words.index("concept")
    first, last = sorted((term, concept))
    gap, following = words[first + 1 : last], [*words[last + 1 :], ","][0]
    if patterns.synonym(gap, term < concept, following):
        return "same"
    if patterns.hyponym(gap, term < concept):
        return "broader"
    return "sibling" if patterns.enumerates(gap) else None


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        ("en", "CONCEPT such as TERM", "broader"),
        ("en", "CONCEPT, such as the heron, grey geese and the TERM", "broader"),
        ("en", "CONCEPT (e.g. TERM)", "broader"),
        ("en", "TERM, herons and other wading CONCEPT", "broader"),
        ("en", "The TERM (Ardea minima) is a small CONCEPT", "broader"),
        ("en", "TERM is a kind of CONCEPT", "broader"),
        ("en", "TERM such as CONCEPT", None),
        ("en", "TERM is a threat to CONCEPT", None),
        ("en", "TERM is not a CONCEPT", None),
        ("en", "CONCEPT such as those that feed on TERM", None),
        ("en", "TERM, herons and the CONCEPT", "sibling"),
        ("en", "TERM flew away and nobody ever saw any CONCEPT", None),
        ("en", "TERM, also known as the CONCEPT", "same"),
        ("en", "CONCEPT (TERM) rose", "same"),
        ("en", "CONCEPT (TERM rose in May)", None),
        ("nl", "CONCEPT zoals de TERM", "broader"),
        ("nl", "TERM en andere CONCEPT", "broader"),
        ("de", "CONCEPT wie z. B. Reiher und TERM", "broader"),
        ("de", "Der TERM ist ein kleiner CONCEPT", "broader"),
        ("de", "TERM sowie CONCEPT", "sibling"),
        ("fr", "CONCEPT tels que le TERM", "broader"),
        ("fr", "TERM et d'autres CONCEPT", "broader"),
        ("es", "TERM y otras CONCEPT", "broader"),
        ("es", "TERM y el CONCEPT", "sibling"),
        ("ru", "CONCEPT, такие как TERM", "broader"),
        ("ru", "TERM — небольшая CONCEPT", "broader"),
        ("ru", "TERM и CONCEPT", "sibling"),
    ],
)
def test_relations(lang, sentence, expected):
    assert relation(lang, sentence) == expected


@pytest.mark.parametrize(
    ("sentence", "definition"),
    [
        ("The TERM is a small bird", "small bird"),
        ("In zoology, a TERM (from Latin) is any small bird", "small bird"),
        ("TERM, often called the marsh hen, is a bird", "bird"),
        ("The price of a TERM is a secret", None),
        ("TERM hunting is a crime", None),
    ],
)
def test_defining_sentences(sentence, definition):
    tokens = Tokens(sentence, Language("en"))
    place = tokens.lower.index("term")
    start = Patterns(Language("en")).definition_start(tokens.lower, place, place + 1)
    assert (start and tokens.cut(start, 99)) == definition


@given(st.lists(st.sampled_from(["owls", "grey geese", "the heron"]), max_size=30))
def test_a_list_of_any_length_keeps_its_meaning(others):
    members = ", ".join([*others, "TERM"])
    assert relation("en", f"CONCEPT such as {members}") == "broader"
    assert relation("en", f"CONCEPT, {members}") == "sibling"


def test_six_languages_have_patterns():
    assert pattern_languages() == ["de", "en", "es", "fr", "nl", "ru"]
    assert all("{term}" in query for lang in pattern_languages() for query in Patterns(Language(lang)).queries)


def test_own_patterns_add_a_language(write, monkeypatch):
    folder = write("own/it/mapping.toml", 'hyponym = ["{concept} come {term}"]').parents[1]
    write("own/pt/mapping.toml", 'hyponym = ["como {term}"]')
    monkeypatch.setenv("GLEANERY_PATTERNS", str(folder))
    assert relation("it", "CONCEPT come TERM") == "broader"
    with pytest.raises(SettingsError, match="como"):
        Patterns(Language("pt"))
