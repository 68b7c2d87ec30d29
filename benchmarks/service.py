"""The service under load: one term, many clients, and OpenRefine's batches. Prints a Markdown table."""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import httpx
import inputs
from measuring import GLEANERY, measure, megabytes, serving

from gleanery import Mapper
from gleanery.parallel import chunks
from gleanery.server.reconcile import BATCH

CLIENTS, SECONDS = 32, 60


def map_one(client: httpx.Client, term: str) -> int:
    return client.post("/api/map", json={"terms": [term], "thesaurus": "stw", "lang": "en"}).status_code


def keep_asking(address: httpx.URL, terms: list[str], deadline: float) -> Counter[int]:
    statuses, endless = Counter[int](), cycle(terms)
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        while time.monotonic() < deadline:
            statuses[map_one(client, next(endless))] += 1
    return statuses


def reconcile(client: httpx.Client, terms: list[str], size: int) -> float:
    start = time.perf_counter()
    for some in chunks(terms, size):
        queries = json.dumps({f"q{number}": {"query": term} for number, term in enumerate(some)})
        client.post("/reconcile/stw?lang=en", data={"queries": queries}).raise_for_status()
    return len(terms) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/figures.md describes")
    data = parser.parse_args().data
    terms, stw = inputs.terms(data, 20_000), data / "thesauri/stw.ttl.gz"
    print("| Job | Result | Aim |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        measure([*GLEANERY, "thesaurus", "add", stw, "--name", "stw"], home := Path(folder))
        with serving(home) as (client, process):
            times = []
            for term in terms[:501]:
                start = time.perf_counter()
                assert map_one(client, term) == 200
                times.append(1000 * (time.perf_counter() - start))
            median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=20)[-1]
            print(f"| One new term | median {median:.1f} ms, 95% within {slow:.1f} ms | under 20 ms |", flush=True)
            with ThreadPoolExecutor(CLIENTS) as clients:
                deadline, memory = time.monotonic() + SECONDS, []
                asking = [
                    clients.submit(keep_asking, client.base_url, terms[5000 + n :: CLIENTS], deadline)
                    for n in range(CLIENTS)
                ]
                for _ in range(4):
                    time.sleep(SECONDS / 4)
                    memory.append(f"{megabytes(process):.0f}")
            statuses = sum((one.result() for one in asking), Counter())
            failed = statuses.total() - statuses[200]
            print(f"| {CLIENTS} clients for a minute | {statuses.total():,} requests, {failed} errors | no error |")
            print(f"| Memory after each quarter of it | {', '.join(memory)} MB | flat |")
            served = reconcile(client, terms[1000:5000], BATCH)
    (mapper := Mapper(stw, lang="en")).map(terms[0])
    start = time.perf_counter()
    own = sum(1 for _ in mapper.map_many(terms[1000:5000])) / (time.perf_counter() - start)
    print(f"| Reconciling in batches of {BATCH} | {served:.0f} terms a second; the library: {own:.0f} | half |")


if __name__ == "__main__":
    main()
