"""Turning a BERT, RoBERTa or MPNet checkpoint into an 8-bit CTranslate2 model, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import SafetensorError
from safetensors.numpy import load_file

from gleanery.errors import ModelError
from gleanery.progress import progress
from gleanery.text.tokenizer import save_tokenizer

_BERT_ATTENTION = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
ATTENTION = {
    "bert": _BERT_ATTENTION,
    "roberta": _BERT_ATTENTION,
    "xlm-roberta": _BERT_ATTENTION,
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}


def convert(name: str, source: Path, target: Path, changes: Path | None = None) -> None:
    """`changes` is a file of fine-tuned arrays to merge into the model."""
    try:
        config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        if config["model_type"] not in ATTENTION:
            raise ModelError(f"{name} is a {config['model_type']} model; these work: {', '.join(ATTENTION)}")
        with progress(f"Preparing the model {name}"):
            tensors = load_file(source / "model.safetensors")
            if changes:
                _merge(changes, config, tensors)
            spec = _specification(config, tensors)
            spec.validate()
            spec.optimize(quantization="int8")
            spec.save(str(target))
            # Only ids are passed in, and a long list of tokens would slow down every start.
            (target / "vocabulary.json").write_text('["0"]', encoding="utf-8")
            save_tokenizer(source / "tokenizer.json", target)
    except (KeyError, ValueError, TypeError, SafetensorError) as error:
        raise ModelError(f"the model {name} cannot be read: {error!r}") from None


def _merge(changes: Path, config: dict[str, Any], tensors: dict[str, Any]) -> None:
    """Keep the lower layers, add a low-rank product to each of their matrices, and replace the positions."""
    with np.load(changes) as arrays:
        config["num_hidden_layers"] = int(arrays["depth"])
        unused = _unused_positions(config["model_type"])
        tensors["embeddings.position_embeddings.weight"] = np.pad(arrays["positions"], ((unused, 0), (0, 0)))
        for matrix in (name.removesuffix(".up") for name in arrays if name.endswith(".up")):
            up, down = (arrays[f"{matrix}.{part}"].astype(np.float32) for part in ("up", "down"))
            tensors[f"{matrix}.weight"] = tensors[f"{matrix}.weight"] + up @ down


def _unused_positions(family: str) -> int:
    return 0 if family == "bert" else 2


def _specification(config: dict[str, Any], tensors: dict[str, Any]) -> Any:
    family = config["model_type"]
    prefix = next((key.partition("embeddings.")[0] for key in tensors if "word_embeddings" in key), "")
    weights = {key.removeprefix(prefix): np.asarray(value, np.float32) for key, value in tensors.items()}

    def set_norm(layer: Any, key: str) -> None:
        layer.gamma, layer.beta = weights[f"{key}.weight"], weights[f"{key}.bias"]

    def set_linear(layer: Any, *keys: str) -> None:
        layer.weight = np.concatenate([weights[f"{key}.weight"] for key in keys])
        layer.bias = np.concatenate([weights[f"{key}.bias"] for key in keys])

    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        relative_attention_bias=family == "mpnet",
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    vocabulary = encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # CTranslate2 drops absolute positions when a model has relative ones too, as MPNet does.
    # So for every family, positions go in through the table that is meant for token types.
    positions = weights["embeddings.position_embeddings.weight"][_unused_positions(family) :]
    if family != "mpnet":
        encoder.position_encodings.encodings = np.zeros_like(positions)
        positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    encoder.embeddings[1].weight = positions
    set_norm(encoder.layernorm_embedding, "embeddings.LayerNorm")

    for number, layer in enumerate(encoder.layer):
        base = f"encoder.layer.{number}"
        query, key, value, output, norm = (f"{base}.attention.{part}" for part in ATTENTION[family])
        attention = layer.self_attention
        set_linear(attention.linear[0], query, key, value)
        set_linear(attention.linear[1], output)
        set_norm(attention.layer_norm, norm)
        set_linear(layer.ffn.linear_0, f"{base}.intermediate.dense")
        set_linear(layer.ffn.linear_1, f"{base}.output.dense")
        set_norm(layer.ffn.layer_norm, f"{base}.output.LayerNorm")
        if family == "mpnet":
            attention.relative_attention_bias = weights["encoder.relative_attention_bias.weight"]
            attention.relative_attention_max_distance = np.int32(128)

    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(number) for number in range(len(vocabulary))])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec
