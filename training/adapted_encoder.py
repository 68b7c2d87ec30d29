"""The lower layers of MPNet or BERT in PyTorch, frozen, with low-rank changes and a head that can be trained."""

import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from gleanery.skills.decoding import LAYERS, OPINIONS
from gleanery.skills.windows import CASES, MAX_PIECES
from gleanery.text.conversion import ATTENTION

DEPTH, WIDTH, HEADS, HIDDEN = 9, 768, 12, 256
GAIN = 2.0
DROPOUT = 0.1
DISTANCES = "encoder.relative_attention_bias.weight"


class AdaptedEncoder(nn.Module):
    def __init__(self, checkpoint: Path, rank: int) -> None:
        super().__init__()
        self.frozen = load_file(checkpoint)
        self.is_mpnet = DISTANCES in self.frozen
        *self.attention, self.attention_norm = (
            f"attention.{part}" for part in ATTENTION["mpnet" if self.is_mpnet else "bert"]
        )
        parts = [*self.attention, "intermediate.dense", "output.dense"]
        self.adapted = [f"encoder.layer.{layer}.{part}" for layer in range(DEPTH) for part in parts]
        self.down, self.up = nn.ParameterList(), nn.ParameterList()
        for name in self.adapted:
            outputs, inputs = self.frozen[f"{name}.weight"].shape
            self.down.append(torch.randn(rank, inputs) / math.sqrt(3 * inputs))
            self.up.append(torch.zeros(outputs, rank))
            for key in (f"{name}.weight", f"{name}.bias"):
                self.frozen[key] = self.frozen[key].bfloat16()
        self.cases = nn.Parameter(torch.zeros(CASES, WIDTH), self.is_mpnet)  # what capitals mean differs by language
        self.hidden = nn.Linear(WIDTH, 3 * HIDDEN)  # what a word says of the next, itself and the previous
        self.output = nn.Linear(HIDDEN, len(LAYERS) * len(OPINIONS))
        self.distances = self.frozen.get(DISTANCES, torch.zeros(32, HEADS))[_buckets()].permute(2, 0, 1)

    def positions(self) -> Tensor:
        plain = self.frozen["embeddings.position_embeddings.weight"][2 * self.is_mpnet :][:MAX_PIECES]
        return (plain + 0.2 * self.cases[:, None]).flatten(0, 1)

    def forward(self, pieces: Tensor, places: Tensor, firsts: Tensor) -> Tensor:
        """Logits by window, word, layer and opinion. In the arguments, -1 is padding."""
        length = pieces.shape[1]
        bias = self.distances[:, :length, :length] - 1e4 * (pieces < 0)[:, None, None]
        state = self.frozen["embeddings.word_embeddings.weight"][pieces] + self.positions()[places]
        if not self.is_mpnet:
            state = state + self.frozen["embeddings.token_type_embeddings.weight"][0]
        state = self._drop(self._norm("embeddings.LayerNorm", state))
        for layer in (f"encoder.layer.{number}" for number in range(DEPTH)):
            query, key, value = (
                self._linear(f"{layer}.{part}", state).float().unflatten(2, (HEADS, -1)).transpose(1, 2)
                for part in self.attention[:3]
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
            state = state + self._drop(self._linear(f"{layer}.{self.attention[3]}", mixed))
            state = self._norm(f"{layer}.{self.attention_norm}", state)
            inner = functional.gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = state + self._drop(self._linear(f"{layer}.output.dense", inner))
            state = self._norm(f"{layer}.output.LayerNorm", state)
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
        weight, bias = (self.frozen[f"{name}.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(state, [WIDTH], weight, bias)

    def _drop(self, state: Tensor) -> Tensor:
        return functional.dropout(state, DROPOUT, self.training)


def _buckets() -> Tensor:
    """MPNet's 32 classes of distance between two pieces: exact up to 8, then logarithmic up to 128."""
    offset = torch.arange(MAX_PIECES)[None] - torch.arange(MAX_PIECES)[:, None]
    far = 8 + (torch.log(offset.abs().clamp(min=8) / 8) / math.log(128 / 8) * 8).long()
    return 16 * (offset > 0) + torch.where(offset.abs() < 8, offset.abs(), far.clamp(max=15))
