"""Speed of the consensus and of reading lyrics pages, beside crowd-kit's ROVER and trafilatura. Prints Markdown.

The texts are drawn from common English words. Each version has one word in ten misspelt, replaced, dropped or added.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import trafilatura
import wordfreq
from measuring import GLEANERY, measure, report

from gleanery import LyricsFinder, Page, consensus
from gleanery.files import read_bytes

WORDS = wordfreq.top_n_list("en", 5000)
ROVER = """
import json, sys, time
import pandas
from crowdkit.aggregation import ROVER
versions = pandas.DataFrame({"task": 1, "text": json.load(sys.stdin)})
start = time.perf_counter()
ROVER(str.split, " ".join).fit_predict(versions)
print(time.perf_counter() - start)
"""


def versions(count: int, length: int, seed: int = 0) -> list[str]:
    draw = random.Random(seed)
    truth = draw.choices(WORDS, [1 / (rank + 3) for rank in range(len(WORDS))], k=length)

    def heard(word: str) -> str:
        other = draw.choice(WORDS)
        return draw.choice([word[:-1] + other[0], other, "", f"{word} {other}"]) if draw.random() < 0.1 else word

    return ["".join(heard(word) + (" " if n % 7 else "\n") for n, word in enumerate(truth, 1)) for _ in range(count)]


def seconds(work: Callable[[object], object], inputs: list) -> float:
    """The median, after one run that loads what is needed."""
    times = []
    for one in inputs:
        start = time.perf_counter()
        work(one)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rover", metavar="PYTHON", help="an interpreter that has crowd-kit")
    parser.add_argument("--pages", type=Path, help='JSON Lines of {"artist", "title", "html"}')
    arguments = parser.parse_args()
    print("| Versions | Words | Library | ROVER |\n| --- | --- | --- | --- |")
    for count, length in ((7, 300), (14, 300), (28, 300), (112, 300), (7, 3000), (7, 30_000)):
        ours, theirs = seconds(consensus, [versions(count, length, seed) for seed in range(6)]), ""
        if arguments.rover and count * length < 5000:
            given = json.dumps(versions(count, length)).encode()
            done = subprocess.run([arguments.rover, "-c", ROVER], input=given, capture_output=True, check=True)
            theirs = f"{1000 * float(done.stdout):,.0f} ms"
        print(f"| {count} | {length:,} | {1000 * ours:,.0f} ms | {theirs} |", flush=True)
    print("\n| Job | Time | Peak memory | |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for count, length in ((1, 300), (100, 300), (10_000, 20)):
            texts = ({"id": seed, "versions": versions(7, length, seed)} for seed in range(count))
            (path := Path(folder, "texts.jsonl")).write_text("\n".join(map(json.dumps, texts)), encoding="utf-8")
            cost = measure([*GLEANERY, "align", "-i", path, "--format", "jsonl"], Path(folder))
            report(f"`align`, {count:,} × 7 versions of {length} words", cost)
    if arguments.pages:
        cases, finder = list(map(json.loads, read_bytes(arguments.pages).splitlines())), LyricsFinder("none")
        readers = {
            "Gleanery": lambda case: finder.find(case["artist"], case["title"], pages=[Page("", html=case["html"])]),
            "trafilatura": lambda case: trafilatura.extract(case["html"]),
        }
        for name, read in readers.items():
            print(f"| A page, {name} | {1000 * seconds(read, cases):.1f} ms | | |")


if __name__ == "__main__":
    main()
