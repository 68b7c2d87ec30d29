"""Train the networks that choose between readings on CrowdSpeech, and print their cross-validated word error rate."""

import argparse
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from rapidfuzz.distance import Levenshtein

from gleanery.files import read_bytes
from gleanery.network import WEIGHTS, Array, Network, choice_gradient, save_networks
from gleanery.text.consensus import Aligner, Version
from gleanery.text.consensus.alignment import place
from gleanery.text.consensus.ballots import MAX_RIVALS, NOTHING, Poll
from gleanery.text.consensus.choosing import ROUNDS, choose
from gleanery.text.consensus.features import Readings
from gleanery.text.consensus.frequency import Frequencies
from gleanery.text.consensus.reputation import Reputation, habits
from gleanery.text.consensus.transcript import Transcript

HALVES = ("clean", "other")
FOLDS = 5
WIDTH = 128
SEEDS = 3


@dataclass
class Lesson:
    fold: int
    poll: Poll
    readings: Readings
    gold: str


def lessons(items: list[dict]) -> Iterator[Lesson]:
    """Each text as it is, and twice more as users bring theirs: fewer versions, unknown sources, any language."""
    draw, batch = random.Random(0), Aligner()
    prepared = [batch.prepare(item["versions"]) for item in items]
    other_languages = [Frequencies("en", pairs=False), Frequencies(None)]
    for item, whole in zip(items, prepared, strict=True):
        known = dict(zip(whole.sources, batch.reputation.elsewhere(whole.sources, whole.shown), strict=True))
        few, alone = (Aligner().prepare(draw.sample(item["versions"], draw.randint(2, most))) for most in (5, 6))
        for aligned in (whole, few, alone):
            if aligned and any(ballot.rivals for ballot in aligned.poll.kept):
                words = draw.choice(other_languages) if aligned is not whole and draw.random() < 0.4 else aligned.words
                shown = habits(aligned.poll, words)
                history = [known[source] for source in aligned.sources]
                history = Reputation().elsewhere(aligned.sources, shown) if aligned is alone else np.array(history)
                yield Lesson(item["fold"], aligned.poll, Readings(aligned.poll, words, shown, history), item["gold"])


def examples(lesson: Lesson, earlier: list[Network]) -> Iterator[tuple[Array, Array]]:
    """For each disputed word that some version has right: its rows, and 1 for right, 0 for wrong, -1 for padding."""
    poll, gold = lesson.poll, Transcript(lesson.gold)
    columns = place([ballot.column for ballot in poll.ballots], len(poll.order), gold)
    truth = dict(zip(columns, gold.keys, strict=True))
    table, first = lesson.readings.table(choose(poll, lesson.readings, earlier)[0]), 0
    for ballot in poll.kept:
        right, rows = truth.get(ballot.column, NOTHING), table[first : (first := first + len(ballot.rivals))]
        if right in ballot.rivals:
            marks = [int(key == right) for key in ballot.rivals] + [-1] * (MAX_RIVALS - len(rows))
            yield np.pad(rows, ((0, MAX_RIVALS - len(rows)), (0, 0))), np.array(marks)


def gradient(scores: Array, truth: Array) -> Array:
    return choice_gradient(np.where(truth < 0, -1e9, scores), truth > 0)


def train(taught: list[Lesson]) -> list[Network]:
    networks: list[Network] = []
    for _ in ROUNDS:
        table, truth = map(
            np.array, zip(*(one for lesson in taught for one in examples(lesson, networks)), strict=True)
        )
        members = [
            Network.untrained(table[:, :2], WIDTH, seed).trained(
                table, truth, gradient, epochs=16, rate=0.002, anchor=0.15, seed=seed
            )
            for seed in range(SEEDS)
        ]
        networks.append(averaged(members))
    return networks


def averaged(members: list[Network]) -> Network:
    """Side by side, networks with the same scaling of their inputs are one wider network."""
    return replace(
        members[0],
        hidden=np.hstack([one.hidden for one in members]),
        bias=np.hstack([one.bias for one in members]),
        output=np.hstack([one.output for one in members]) / len(members),
        direct=np.mean([one.direct for one in members], axis=0),
    )


def error_rate(text: str | None, gold: str) -> float:
    ours, theirs = (re.findall(r"\w+(?:'\w+)*", one.lower().replace("’", "'")) for one in (text or "", gold))
    return 100 * Levenshtein.distance(ours, theirs) / len(theirs)


def cross_validate(halves: dict[str, list[dict]], taught: list[Lesson]) -> None:
    rates: dict[tuple[str, str], list[float]] = {(half, way): [] for half in halves for way in ("batch", "alone")}
    for fold in range(FOLDS):
        networks = train([lesson for lesson in taught if lesson.fold != fold])
        for half, items in halves.items():
            batch = Aligner(networks=networks)
            for item, aligned in zip(items, [batch.prepare(item["versions"]) for item in items], strict=True):
                if item["fold"] == fold:
                    rates[half, "batch"].append(error_rate(batch.vote(aligned).text, item["gold"]))
                    alone = Aligner(networks=networks).align(item["versions"])
                    rates[half, "alone"].append(error_rate(alone.text, item["gold"]))
    for (half, way), values in rates.items():
        print(f"{half}, {way}: {fmean(values):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cross-validate", action="store_true", help="print error rates, and save nothing")
    arguments = parser.parse_args()
    halves = {}
    for half in HALVES:
        halves[half] = list(
            map(json.loads, read_bytes(arguments.data / "lyrics" / f"crowdspeech-{half}.jsonl.gz").splitlines())
        )
        for number, item in enumerate(halves[half]):
            item.update(fold=number % FOLDS, versions=[Version(**version) for version in item["versions"]])
    taught = [lesson for items in halves.values() for lesson in lessons(items)]
    if arguments.cross_validate:
        cross_validate(halves, taught)
    else:
        save_networks(dict(zip(ROUNDS, train(taught), strict=True)), WEIGHTS / "consensus.npz")


if __name__ == "__main__":
    main()
