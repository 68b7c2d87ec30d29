"""Pages a second of `job`, beside skill-extractor. Prints a Markdown table.

The larger inputs repeat the pages. Skill-extractor gets the text of each page, already cut out.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import GLEANERY, measure

from gleanery import Advert, JobExtractor
from gleanery.files import read_bytes

PEER = """
import json, sys, time
from skill_extractor import SkillExtractor
texts, extractor = json.load(sys.stdin), SkillExtractor(quantized=True)
extractor.extract(texts[0])
start = time.perf_counter()
for text in texts:
    extractor.extract(text)
print(len(texts) / (time.perf_counter() - start))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help='JSON Lines of {"content"}')
    parser.add_argument("--peer", metavar="PYTHON", help="an interpreter that has skill-extractor")
    arguments = parser.parse_args()
    pages = [json.loads(line)["content"] for line in read_bytes(arguments.pages).splitlines()]
    print("| Pages | Way | Pages a second | Peak memory |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "adverts.jsonl")
        for copies in (1, 1, 10, 50):  # the first run prepares the ontology and the mapper
            is_warm = table.exists()
            table.write_text("".join(json.dumps({"text": page}) + "\n" for page in pages * copies), encoding="utf-8")
            for options in ([], ["--no-propose"]):
                cost = measure([*GLEANERY, "job", table, "--format", "jsonl", *options], Path(folder))
                if is_warm:
                    count, way = copies * len(pages), " ".join(["command", *options])
                    print(f"| {count:,} | {way} | {count / cost.seconds:.0f} | {cost.megabytes:,.0f} MB |", flush=True)
    extractor = JobExtractor()
    for _ in range(2):
        start = time.perf_counter()
        list(extractor.extract_many(map(Advert.of_text, pages)))
    print(f"| {len(pages)} | library, loaded | {len(pages) / (time.perf_counter() - start):.0f} | |")
    if arguments.peer:
        texts = json.dumps([Advert.of_text(page).page.document.text for page in pages]).encode()
        done = subprocess.run([arguments.peer, "-c", PEER], input=texts, capture_output=True, check=True)
        print(f"| {len(pages)} | skill-extractor, loaded | {float(done.stdout.split()[-1]):.1f} | |")


if __name__ == "__main__":
    main()
