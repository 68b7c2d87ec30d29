"""A small neural network that scores candidates, and its training.

Unlike boosted trees it can start from shipped weights and adapt to however much one thesaurus offers.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

BATCH = 64
WEIGHTS = Path(__file__).parent / "weights"

Array: TypeAlias = NDArray[Any]
Gradient = Callable[[Array, Array], Array]  # of a loss, from the scores and the truth


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def sigmoid(scores: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def choice_gradient(scores: Array, truth: Array) -> Array:
    """For the loss of not choosing any one of the right candidates."""
    return np.asarray(softmax(scores) - softmax(np.where(truth, scores, -np.inf)))


def yes_no_gradient(scores: Array, truth: Array) -> Array:
    return np.asarray(sigmoid(scores) - truth)


@dataclass(frozen=True)
class Network:
    mean: Array
    spread: Array
    hidden: Array
    bias: Array
    output: Array
    direct: Array  # from the inputs straight to the score

    @classmethod
    def untrained(cls, examples: Array, width: int, seed: int = 0) -> "Network":
        rows = examples[:: len(examples) // 3000 + 1].reshape(-1, examples.shape[-1]).astype(np.float32)
        size = rows.shape[1]
        hidden = np.random.default_rng(seed).normal(0, size**-0.5, (size, width)).astype(np.float32)
        zeros = (np.zeros(count, np.float32) for count in (width, width, size))
        return cls(rows.mean(axis=0), rows.std(axis=0) + np.float32(0.02), hidden, *zeros)

    def score(self, table: Array) -> Array:
        """A score for each term and candidate."""
        return self._forward(table)[0]

    def _forward(self, table: Array) -> tuple[Array, Array, Array]:
        inputs = (table.reshape(-1, table.shape[-1]) - self.mean) / self.spread
        active = inputs @ self.hidden
        active += self.bias
        np.maximum(active, 0, out=active)
        return (active @ self.output + inputs @ self.direct).reshape(table.shape[:2]), inputs, active

    def trained(
        self, table: Array, truth: Array, gradient: Gradient, *, epochs: int, rate: float, anchor: float, seed: int = 0
    ) -> "Network":
        """A copy trained by Adam. `anchor` pulls the weights back to where they started."""
        start = {name: getattr(self, name) for name in ("hidden", "bias", "output", "direct")}
        weights = {name: values.copy() for name, values in start.items()}
        network = replace(self, **weights)
        momentum, variance = ({name: np.zeros_like(values) for name, values in start.items()} for _ in range(2))
        random = np.random.default_rng(seed)
        orders = (random.permutation(len(table)) for _ in range(epochs))
        batches = [order[first : first + BATCH] for order in orders for first in range(0, len(order), BATCH)]
        for step, batch in enumerate(batches, 1):
            scores, inputs, active = network._forward(table[batch])
            error = (gradient(scores, truth[batch]) / len(batch)).astype(np.float32).ravel()
            before = (active > 0) * error[:, None]
            slopes = {
                "hidden": inputs.T @ before * network.output,
                "bias": before.sum(axis=0) * network.output,
                "output": error @ active,
                "direct": error @ inputs,
            }
            pace = rate * (1 - step / (len(batches) + 1)) * min(1, step / 20)
            for name, slope in slopes.items():
                momentum[name] += 0.1 * (slope - momentum[name])
                variance[name] += 0.01 * (slope**2 - variance[name])
                move = momentum[name] / (1 - 0.9**step) / (np.sqrt(variance[name] / (1 - 0.99**step)) + 1e-8)
                weights[name] -= pace * (move + anchor * (weights[name] - start[name]))
        return network


def save_networks(networks: dict[str, Network], path: Path) -> None:
    arrays = {
        f"{name}.{field.name}": getattr(network, field.name)
        for name, network in networks.items()
        for field in fields(Network)
    }
    np.savez(path, **arrays)


def load_networks(path: Path) -> dict[str, Network]:
    with np.load(path) as saved:
        names = {key.rpartition(".")[0] for key in saved}
        return {name: Network(*(saved[f"{name}.{field.name}"] for field in fields(Network))) for name in names}
