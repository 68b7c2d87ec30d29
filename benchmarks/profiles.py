"""Speed of profile extraction and merging. Prints a Markdown table.

Each time is the least CPU time of a few fresh processes, without their imports. The peers run in the interpreter
given with --peers, which needs extruct and autoscraper. autoscraper gets the first name of each page as its example.
"""

import argparse
import gc
import gzip
import json
import random
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

MADE_UP = Path(__file__).parents[1] / "tests/profiles/directories.py"
REPEATS = 3

Work = Callable[[], object]


def labelled(data: Path, kinds: str) -> list[tuple[bytes, dict]]:
    pages = map(json.loads, (data / "gold.jsonl").read_text(encoding="utf-8").splitlines())
    return [(gzip.decompress((data / page["page"]).read_bytes()), page) for page in pages if page["kind"] in kinds]


def gleanery_pages(data: Path, kinds: str) -> Work:
    from gleanery.profiles import ProfileExtractor
    from gleanery.web.page import page_from_html

    pages = labelled(data, kinds)
    return lambda: list(ProfileExtractor().extract_many(page_from_html(page["page"], body) for body, page in pages))


def extruct_pages(data: Path, kinds: str) -> Work:
    from contextlib import suppress

    import extruct

    def read(body: bytes) -> None:
        with suppress(ValueError):
            extruct.extract(body, syntaxes=["json-ld", "microdata", "microformat"], errors="ignore")

    pages = labelled(data, kinds)
    return lambda: [read(body) for body, _ in pages]


def autoscraper_pages(data: Path, kinds: str) -> Work:
    from autoscraper import AutoScraper

    pages = [(body.decode("utf-8", "replace"), page["profiles"][0]["name"]) for body, page in labelled(data, kinds)]
    return lambda: [AutoScraper().build(html=html, wanted_list=[name]) for html, name in pages]


def long_page(_: Path, size: str) -> Work:
    from gleanery.profiles import ProfileExtractor
    from gleanery.web import Page

    made_up, chance = runpy.run_path(str(MADE_UP)), random.Random(1)
    country = made_up["COUNTRIES"]["US"]
    html = made_up["directory"]("three rows", country, made_up["entries"](country, int(size), chance), chance)

    def work() -> None:
        assert len(ProfileExtractor().extract(Page("long.html", html=html)).profiles) == int(size)

    return work


def merging(_: Path, size: str) -> Work:
    """Each business is on four sites, which differ in its name and street. Every tenth is a branch of one chain."""
    from gleanery.profiles import Profile, merge_profiles

    made_up, chance = runpy.run_path(str(MADE_UP)), random.Random(1)
    firms, profiles = made_up["entries"](made_up["COUNTRIES"]["US"], int(size) // 4, chance), []
    for number, firm in enumerate(firms):
        name, phone = ("Zorbla Bank", "800-555-0100") if number % 10 == 0 else (firm.name, f"415-{2_000_000 + number}")
        for site, (form, street) in enumerate((("", "Street"), (" LLC", "St"), ("", "Str."), (" Co.", "Street"))):
            address = f"{number + 1} Sample {street}, {firm.town}"
            profiles.append(
                Profile(name + form, address=address, phones=[phone], sources=[f"https://s{site}.example/"])
            )
    chance.shuffle(profiles)

    def work() -> None:
        assert len(merge_profiles(profiles)) == len(firms)

    return work


JOBS = {job.__name__: job for job in (gleanery_pages, extruct_pages, autoscraper_pages, long_page, merging)}


def seconds(python: object, job: Callable[[Path, str], Work], data: Path, argument: object) -> float:
    command = list(map(str, [python, Path(__file__).resolve(), data.resolve(), "--job", job.__name__, argument]))
    with tempfile.TemporaryDirectory() as folder:
        return min(float(subprocess.check_output(command, cwd=folder)) for _ in range(REPEATS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with gold.jsonl and the pages that it names")
    parser.add_argument("--peers", type=Path, metavar="PYTHON")
    parser.add_argument("--job", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.job:
        work = JOBS[given.job[0]](given.data, given.job[1])
        gc.set_threshold(100_000)  # as in the command
        start = time.process_time()
        work()
        print(time.process_time() - start)
        return
    print("| Job | CPU time | Rate |\n| --- | --- | --- |")
    readers = [("Gleanery", sys.executable, gleanery_pages)]
    readers += [("extruct", given.peers, extruct_pages), ("autoscraper", given.peers, autoscraper_pages)] * bool(
        given.peers
    )
    for title, kinds, tools in (("all", "multi single none", readers[:2]), ("list", "multi", readers)):
        count = len(labelled(given.data, kinds))
        for name, python, job in tools:
            spent = seconds(python, job, given.data, kinds)
            print(f"| {name}, {title} pages ({count}) | {spent:.2f} s | {count / spent:.1f} pages/s |", flush=True)
    for title, job, sizes in (("One page of", long_page, (1000, 10_000)), ("Merging", merging, (10_000, 100_000))):
        for size in sizes:
            spent = seconds(sys.executable, job, given.data, size)
            print(f"| {title} {size:,} profiles | {spent:.2f} s | {size / spent:,.0f} profiles/s |", flush=True)


if __name__ == "__main__":
    main()
