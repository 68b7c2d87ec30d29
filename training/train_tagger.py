"""Train a skill tagger in weights/: python training/train_tagger.py DATA en|multilingual [--all]

It needs PyTorch. Every eighth advert is held out, and the score on those is printed for each threshold.
With --all, nothing is held out. Both taggers learn from English; LaBSE carries that over to other languages.
"""

import json
import lzma
import random
import sys
import time
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from adapted_encoder import DEPTH, AdaptedEncoder
from huggingface_hub import hf_hub_download
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad
from torch.nn.utils.rnn import pad_sequence

from gleanery.skills.decoding import ENDS, JOINS_NEXT, JOINS_PREVIOUS, LAYERS, OPINIONS, STARTS, best_spans
from gleanery.skills.tagger import BASES, weights_of
from gleanery.skills.windows import Window, read_windows
from gleanery.text import models
from gleanery.text.tokenizer import load_tokenizer

EPOCHS = 6
PIECES_PER_BATCH = 384
LEARNING_RATE = 7e-4
EMPTY_SHARE = 0.4  # of the sentences without a skill, in each epoch; they weigh more to make up for it
MASKED_SHARE = 0.05
MASKS = {"en": 30526, "multilingual": 103}
RANKS = {"en": 16, "multilingual": 8}
AVERAGING = 0.995
THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.5)


@dataclass
class Example:
    window: Window
    spans: set[tuple[int, int, int]]  # layer, first word, last word
    advert: int


def read_examples(data: Path, base: str) -> list[Example]:
    with lzma.open(data / "jobs" / "skillspan_train.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = {" ".join(row["tokens"]): row for row in map(json.loads, lines)}
    tokenize = load_tokenizer(models.prepare((base,))[1])
    examples = []
    for (text, row), windows in zip(rows.items(), read_windows(list(rows), tokenize), strict=True):
        offsets = list(accumulate((len(token) + 1 for token in row["tokens"]), initial=0))
        for window in windows:
            spans = set()
            for span in row["spans"]:
                start, end = offsets[span["start"]], offsets[span["end"]]
                end = start + len(text[start:end].rstrip(" .-•*!?"))  # some labels take in what ends the sentence
                inside = [number for number, (first, _) in enumerate(window.words) if start <= first < end]
                if inside:
                    spans.add((LAYERS.index(span["type"]), inside[0], inside[-1]))
            examples.append(Example(window, spans, row["doc"]))
    return examples


def batches(examples: list[Example]) -> list[list[Example]]:
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.window.pieces) + 3 * random.random()):
        if (len(groups[-1]) + 1) * len(example.window.pieces) > PIECES_PER_BATCH:
            groups.append([])
        groups[-1].append(example)
    return random.sample(groups, len(groups))


def inputs(batch: list[Example]) -> list[Tensor]:
    columns = zip(*((e.window.pieces, e.window.places, e.window.firsts) for e in batch), strict=True)
    return [pad_sequence(list(map(torch.tensor, column)), batch_first=True, padding_value=-1) for column in columns]


def loss(model: AdaptedEncoder, batch: list[Example], mask: int) -> Tensor:
    pieces, places, firsts = inputs(batch)
    masked = (torch.rand(pieces.shape) < MASKED_SHARE) & (pieces > 3)
    logits = model(pieces.masked_fill(masked, mask), places, firsts)
    wanted, inside = torch.zeros_like(logits), torch.zeros(logits.shape[:-1])
    for row, example in enumerate(batch):
        for layer, first, last in example.spans:
            wanted[row, first, layer, STARTS] = wanted[row, last, layer, ENDS] = 1
            wanted[row, first + 1 : last + 1, layer, JOINS_PREVIOUS] = wanted[row, first:last, layer, JOINS_NEXT] = 1
            inside[row, first : last + 1, layer] = 1
    # Whether a word joins its neighbour is asked only where that neighbour is in a span.
    weights = torch.ones(*inside.shape, len(OPINIONS))
    weights[..., JOINS_PREVIOUS], weights[..., JOINS_NEXT] = pad(inside, (0, 0, 1, -1)), pad(inside, (0, 0, -1, 1))
    rarity = torch.tensor([1 if example.spans else EMPTY_SHARE**-0.5 for example in batch])
    weights *= ((firsts >= 0) * rarity[:, None])[..., None, None]
    return binary_cross_entropy_with_logits(logits, wanted, weights, reduction="sum") / PIECES_PER_BATCH


@torch.no_grad()
def scores(model: AdaptedEncoder, examples: list[Example]) -> dict[float, float]:
    """Span F1 at each threshold."""
    model.eval()
    right, found = dict.fromkeys(THRESHOLDS, 0), dict.fromkeys(THRESHOLDS, 0)
    for batch in batches(examples):
        for example, logits in zip(batch, model(*inputs(batch)).numpy(), strict=True):
            for layer in range(len(LAYERS)):
                for first, last, probability in best_spans(logits[: len(example.window.words), layer], THRESHOLDS[0]):
                    for threshold in (threshold for threshold in THRESHOLDS if probability > threshold):
                        found[threshold] += 1
                        right[threshold] += (layer, first, last) in example.spans
    wanted = sum(len(example.spans) for example in examples)
    return {threshold: round(200 * right[threshold] / (found[threshold] + wanted), 1) for threshold in THRESHOLDS}


def main(data: Path, name: str, hold_out: bool) -> None:
    random.seed(0)
    torch.manual_seed(0)
    examples = read_examples(data, BASES[name])
    held_out = [example for example in examples if hold_out and example.advert % 8 == 0]
    examples = [example for example in examples if not hold_out or example.advert % 8]
    epochs = [batches([e for e in examples if e.spans or random.random() < EMPTY_SHARE]) for _ in range(EPOCHS)]
    checkpoint = Path(hf_hub_download(BASES[name], "model.safetensors"))
    model, average = (AdaptedEncoder(checkpoint, RANKS[name]) for _ in range(2))
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    steps = sum(map(len, epochs))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1.1 - step / steps))
    began = time.monotonic()
    for number, epoch in enumerate(epochs, 1):
        for batch in epoch:
            loss(model, batch, MASKS[name]).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            for mean, latest in zip(average.parameters(), model.parameters(), strict=True):
                mean.data.lerp_(latest.data, max(1 - AVERAGING, min(1, 8 / schedule.last_epoch)))
        print(f"epoch {number}, {time.monotonic() - began:.0f} s", held_out and scores(average, held_out), flush=True)
    arrays = {key: array.detach().half().numpy() for key, array in average.arrays().items()}
    np.savez(weights_of(name), depth=DEPTH, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], hold_out="--all" not in sys.argv)
