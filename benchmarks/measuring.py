"""Timing whole processes, with the peak memory of each and its workers."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

GLEANERY = [sys.executable, "-m", "gleanery"]
SAMPLE_SECONDS = 0.05


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0
    output: bytes = b""


def megabytes(process: psutil.Process) -> float:
    """Pages that processes share count for each of them."""
    with suppress(psutil.Error):
        return sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 2**20
    return 0


@contextmanager
def watching(process: psutil.Process) -> Iterator[Cost]:
    cost, done, start = Cost(), threading.Event(), time.perf_counter()

    def sample() -> None:
        while True:
            cost.megabytes = max(cost.megabytes, megabytes(process))
            if done.wait(SAMPLE_SECONDS):
                return

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield cost
    finally:
        cost.seconds = time.perf_counter() - start
        done.set()


def measure(command: list[object], home: Path, repeats: int = 1) -> Cost:
    """The median time and the highest memory of some runs."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = _start(command, home, stdout=output, stderr=errors)
            with watching(psutil.Process(process.pid)) as cost:
                status = process.wait()
            output.seek(0)
            errors.seek(0)
            if status:
                raise SystemExit(f"failed: {' '.join(map(str, command))[:300]}\n{errors.read().decode()}")
            cost.output = output.read(1000)
        costs.append(cost)
    seconds, peak = statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
    return Cost(seconds, peak, costs[-1].output)


@contextmanager
def serving(home: Path, *options: object) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    process = _start([*GLEANERY, "serve", "--port", 0, "--offline", *options], home, stderr=subprocess.PIPE)
    try:
        address = re.search(r"http://[\d.:]+\d", process.stderr.readline().decode())[0]
        with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
            yield client, psutil.Process(process.pid)
    finally:
        process.kill()
        process.wait()


def _start(command: list[object], home: Path, **streams: object) -> subprocess.Popen:
    return subprocess.Popen(list(map(str, command)), env=os.environ | {"GLEANERY_HOME": str(home)}, **streams)


def report(name: str, cost: Cost, limit: str = "") -> None:
    print(f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:,.0f} MB | {limit} |", flush=True)
