import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from gleanery import ModelError
from gleanery.text import models, tokenizer
from gleanery.text.embeddings import Embedder

TEXTS = ["bicycle tracks", "cycle paths", "a shop that sells tobacco and newspapers"]


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        (
            models.ENGLISH[0],
            [[-0.023, -0.01, -0.018, 0.05], [0.033, -0.049, -0.043, 0.017], [0.004, -0.018, 0.038, -0.056]],
        ),
        (
            models.ENGLISH[1],
            [[0.007, 0.037, -0.016, 0.031], [0.003, 0.017, -0.033, 0.032], [-0.013, 0.1, -0.047, 0.007]],
        ),
        (
            models.MULTILINGUAL[1],
            [[0.044, 0.058, -0.044, -0.006], [0.042, -0.009, -0.01, 0.045], [0.016, 0.037, -0.143, 0.045]],
        ),
    ],
)
def test_converted_models_agree_with_pytorch(real_model, name, reference):
    """The references are the first numbers of each mean-pooled vector, as Transformers computes them."""
    vectors = Embedder(*real_model(name)).embed(TEXTS)
    assert vectors[:, :4] == pytest.approx(np.array(reference), abs=0.012)


def test_a_vector_does_not_depend_on_its_batch(real_model):
    embedder = Embedder(*real_model(models.ENGLISH[1]))
    together = embedder.embed([*TEXTS, "", "word " * 5000])
    assert embedder.embed(TEXTS[1:2])[0] == pytest.approx(together[1], abs=1e-4)


def test_an_unusable_folder_is_named(write):
    folder = write("model/config.json", '{"model_type": "gpt2"}').parent
    with pytest.raises(ModelError, match=r"lacks tokenizer\.json, model\.safetensors"):
        models.prepare((str(folder),))
    write("model/tokenizer.json", "{}")
    write("model/model.safetensors", "")
    with pytest.raises(ModelError, match="is a gpt2 model"):
        models.prepare((str(folder),))


@pytest.fixture(scope="module")
def both_tokenizers(tmp_path_factory):
    pieces = "[CLS] [SEP] [UNK] a ab abc b A é 中 , # $ « ##a ##b ##ba ##c ##é ##€ €".split()  # noqa: SIM905
    definition = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": tokenizer.CASED_BERT,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 1], "cls": ["[CLS]", 0]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: number for number, piece in enumerate(pieces)},
        },
    }
    folder = tmp_path_factory.mktemp("tokenizer")
    (folder / "source.json").write_text(json.dumps(definition), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenizer, "LARGE_VOCABULARY", 1)
        tokenizer.save_tokenizer(folder / "source.json", folder)
    assert (folder / "pieces.sqlite").exists()
    return tokenizer.load_tokenizer(folder), Tokenizer.from_str(json.dumps(definition)).compile()


@given(st.text("aaabbcAéz中,#$«€ \n\u00a0\u200b\x00", max_size=30))
def test_word_pieces_on_disk_match_the_library(both_tokenizers, text):
    ours, library = both_tokenizers
    assert ours([text]) == [library.encode(text).ids]
