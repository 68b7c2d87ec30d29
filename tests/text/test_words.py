import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.text.language import Language
from gleanery.text.phrases import CompoundSplitter, endings, modifiers, parse_phrase
from gleanery.text.tokens import Tokens
from gleanery.text.words import label_key, sentences, words
from gleanery.thesaurus.finder import LabelFinder

LANGUAGES = {code: Language(code) for code in ("en", "nl", "de", "fr", "es", "ru", "it", "xx")}


@pytest.mark.parametrize(
    ("one", "other"), [("Café", "CAFE\u0301"), ("Straße", "STRASSE"), ("e-mail", " E  Mail"), ("Łódź", "lodz")]
)
def test_spellings_of_one_label(one, other):
    assert label_key(one) == label_key(other)


def test_symbols_tell_languages_apart():
    assert words("C, C++ and C#; a+b") == ["c", "c++", "and", "c#", "a", "b"]


def test_sentences():
    assert sentences("J. Smith saw e.g. Paris. It was 3.5 km. away\nNext") == [
        "J. Smith saw e.g. Paris.",
        "It was 3.5 km. away",
        "Next",
    ]


@pytest.mark.parametrize(
    ("lang", "term", "head"),
    [
        ("en", "bicycle tracks", "tracks"),
        ("en", "cost of the pollution", "cost"),
        ("en", "vitamin A", "a"),
        ("en", "mercury (element)", "mercury"),
        ("de", "Theorie der Firma", "theorie"),
        ("fr", "pistes cyclables", "pistes"),
        ("es", "tienda de tabaco", "tienda"),
        ("ru", "велосипедные дорожки", "дорожки"),
        ("ru", "общая теория систем", "теория"),
    ],
)
def test_head_word(lang, term, head):
    assert parse_phrase(term, LANGUAGES[lang]).words[-1] == head


def test_compounds_split_at_known_words():
    german = LANGUAGES["de"]
    splitter = CompoundSplitter(german, set(map(german.stem, ["arbeit", "markt", "politik"])))
    assert splitter.split("arbeitsmarktpolitik") == ("arbeits", "markt", "politik")
    assert splitter.split("kartoffel") == ("kartoffel",)


@given(st.text(min_size=1, max_size=80), st.sampled_from(sorted(LANGUAGES)))
def test_any_text_parses_into_shares_of_itself(text, lang):
    language = LANGUAGES[lang]
    phrase = parse_phrase(text, language)
    parts = list(endings(phrase, language))
    assert parts[0] == (phrase.key, 1, True)
    assert all(0 < part[1] <= 1 for part in (*parts, *modifiers(phrase, language)))


@given(st.text(max_size=80))
def test_tokens_point_back_into_the_text(text):
    tokens = Tokens(text, LANGUAGES["en"])
    assert [tokens.cut(i, i + 1).lower() for i in range(len(tokens.lower))] == tokens.lower


def test_finder_takes_the_longest_label_and_minds_abbreviations():
    labels = ["tax", "carbon taxes", "IT", "bank (finance)"]
    finder = LabelFinder(enumerate(labels), LANGUAGES["en"])
    tokens = Tokens("It is a carbon tax on IT and banks; carbon, tax.", LANGUAGES["en"])
    found = [(labels[o.concept], tokens.cut(o.start, o.end)) for o in finder.find(tokens, 0, len(tokens.stems))]
    assert found == [("carbon taxes", "carbon tax"), ("IT", "IT"), ("bank (finance)", "banks"), ("tax", "tax")]
