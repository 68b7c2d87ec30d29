"""Timing whole processes. Peak memory needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

GLEANERY = [sys.executable, "-m", "gleanery"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[object], home: Path, repeats: int = 1) -> Cost:
    """The median time and the highest memory of some runs."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            env=os.environ | {"GLEANERY_HOME": str(home)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {' '.join(map(str, command))}")
        unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / unit))
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def report(name: str, cost: Cost, limit: str = "") -> None:
    print(f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:,.0f} MB | {limit} |", flush=True)
