"""How the time for a consensus grows with the versions and their length, beside ROVER. Prints a Markdown table."""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from inputs import versions
from measuring import measure

from gleanery import consensus


def seconds(count: int, length: int) -> float:
    """The median, after one run that loads what is needed."""
    times = []
    for texts in [versions(count, length, seed) for seed in range(6)]:
        start = time.perf_counter()
        consensus(texts)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def rover_seconds(python: Path, count: int, length: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (given := Path(folder, "texts.json")).write_text(json.dumps([versions(count, length)]), encoding="utf-8")
        return float(measure([python, Path(__file__).with_name("programs.py"), "rover", given], Path(folder)).output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, metavar="PYTHON", help="an interpreter that has crowd-kit")
    peers = parser.parse_args().peers
    print("| Versions | Words | Library | ROVER |\n| --- | --- | --- | --- |")
    for count, length in ((7, 300), (14, 300), (28, 300), (112, 300), (7, 3000), (7, 30_000)):
        theirs = f"{1000 * rover_seconds(peers, count, length):,.0f} ms" if peers and count * length < 5000 else ""
        print(f"| {count} | {length:,} | {1000 * seconds(count, length):,.0f} ms | {theirs} |", flush=True)


if __name__ == "__main__":
    main()
