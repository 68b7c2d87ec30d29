"""The lower layers of MPNet in PyTorch, frozen, with low-rank changes and a head that can be trained."""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from gleanery.skills.decoding import LAYERS, OPINIONS
from gleanery.skills.windows import CASES, MAX_PIECES

DEPTH, WIDTH, HEADS, RANK, HIDDEN = 9, 768, 12, 16, 256
GAIN = 2.0
DROPOUT = 0.1
PARTS = [*(f"attention.attn.{part}" for part in "qkvo"), "intermediate.dense", "output.dense"]


class AdaptedEncoder(nn.Module):
    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        self.frozen = load_file(checkpoint)
        self.adapted = [f"encoder.layer.{layer}.{part}" for layer in range(DEPTH) for part in PARTS]
        self.down, self.up = nn.ParameterList(), nn.ParameterList()
        for name in self.adapted:
            outputs, inputs = self.frozen[f"{name}.weight"].shape
            self.down.append(torch.randn(RANK, inputs) / math.sqrt(3 * inputs))
            self.up.append(torch.zeros(outputs, RANK))
            for key in (f"{name}.weight", f"{name}.bias"):
                self.frozen[key] = self.frozen[key].bfloat16()
        self.cases = nn.Parameter(torch.zeros(CASES, WIDTH))
        self.hidden = nn.Linear(WIDTH, 3 * HIDDEN)  # what a word says of the next, itself and the previous
        self.output = nn.Linear(HIDDEN, len(LAYERS) * len(OPINIONS))
        self.distances = self.frozen["encoder.relative_attention_bias.weight"][_buckets()].permute(2, 0, 1)

    def positions(self) -> Tensor:
        plain = self.frozen["embeddings.position_embeddings.weight"][2 : 2 + MAX_PIECES]
        return (plain + 0.2 * self.cases[:, None]).flatten(0, 1)

    def forward(self, pieces: Tensor, places: Tensor, firsts: Tensor) -> Tensor:
        """Logits by window, word, layer and opinion. In the arguments, -1 is padding."""
        length = pieces.shape[1]
        bias = self.distances[:, :length, :length] - 1e4 * (pieces < 0)[:, None, None]
        state = self.frozen["embeddings.word_embeddings.weight"][pieces] + self.positions()[places]
        state = self._drop(self._norm("embeddings", state))
        for layer in (f"encoder.layer.{number}" for number in range(DEPTH)):
            query, key, value = (
                self._linear(f"{layer}.attention.attn.{part}", state).float().unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in "qkv"
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
            state = state + self._drop(self._linear(f"{layer}.attention.attn.o", mixed))
            state = self._norm(f"{layer}.attention", state)
            inner = functional.gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._norm(f"{layer}.output", state + self._drop(self._linear(f"{layer}.output.dense", inner)))
        words = state[torch.arange(len(state))[:, None], firsts]
        ahead, own, back = (self.hidden(self._drop(words)) * (firsts >= 0)[..., None]).chunk(3, dim=2)
        hidden = own + functional.pad(ahead, (0, 0, 1, -1)) + functional.pad(back, (0, 0, -1, 1))
        return self.output(hidden.relu()).unflatten(2, (len(LAYERS), -1))

    def arrays(self) -> dict[str, Tensor]:
        """What is shipped, under the names that `gleanery.skills.tagger` reads."""
        arrays = {"positions": self.positions()}
        for name, down, up in zip(self.adapted, self.down, self.up, strict=True):
            arrays |= {f"{name}.down": down, f"{name}.up": GAIN * up}
        return arrays | dict(self.hidden.named_parameters("hidden")) | dict(self.output.named_parameters("output"))

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        number, inputs = self.adapted.index(name), inputs.bfloat16()
        change = inputs @ self.down[number].bfloat16().T @ (GAIN * self.up[number]).bfloat16().T
        return functional.linear(inputs, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]) + change

    def _norm(self, name: str, state: Tensor) -> Tensor:
        weight, bias = (self.frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(state, [WIDTH], weight, bias)

    def _drop(self, state: Tensor) -> Tensor:
        return functional.dropout(state, DROPOUT, self.training)


def _buckets() -> Tensor:
    """MPNet's 32 classes of distance between two pieces: exact up to 8, then logarithmic up to 128."""
    offset = torch.arange(MAX_PIECES)[None] - torch.arange(MAX_PIECES)[:, None]
    far = 8 + (torch.log(offset.abs().clamp(min=8) / 8) / math.log(128 / 8) * 8).long()
    return 16 * (offset > 0) + torch.where(offset.abs() < 8, offset.abs(), far.clamp(max=15))
