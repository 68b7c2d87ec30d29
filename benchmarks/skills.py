"""Speed of finding skills in sentences, beside skill-extractor. Prints Markdown tables.

skill-extractor gives names without places or concepts, and is timed with its quantised model, which is its faster one.
"""

import argparse
import json
import lzma
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measuring import GLEANERY, measure, report

from gleanery.skills import Ontology, SkillFinder

PAGE = 5000  # characters
SMALL = 100  # sentences
PEER = """import sys; from skill_extractor import SkillExtractor
extractor = SkillExtractor(quantized=True)
for line in open(sys.argv[1], encoding="utf-8"): print(extractor.extract(line))"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def library(sentences: list[str]) -> None:
    print("\n| Library, once loaded | Speed |\n| --- | --- |")
    Ontology().find("")
    print(f"| Loading the labels from the cache | {seconds(lambda: Ontology().find('')):.3f} s |")
    text, ontology = "\n".join(sentences), Ontology()
    pages = [text[start : start + PAGE] for start in range(0, len(text), PAGE)]
    ontology.find("")
    print(f"| Labels only | {len(pages) / seconds(lambda: list(map(ontology.find, pages))):,.0f} pages a second |")

    def time_finder(name: str, finder: SkillFinder) -> None:
        finder.find("You know SQL")
        single = SMALL / seconds(lambda: list(map(finder.find, sentences[:SMALL])))
        batched = len(sentences) / seconds(lambda: list(finder.find_many(sentences)))
        print(f"| {name} | {batched:,.0f} sentences a second; {single:,.0f} one at a time |", flush=True)

    time_finder("With the models", SkillFinder())
    time_finder("Without a model", SkillFinder(model="none"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help='xz-compressed JSON Lines of {"tokens"}, such as SkillSpan')
    parser.add_argument("--thesaurus", type=Path, help="a large one to time as well, such as ESCO")
    parser.add_argument("--peer", type=Path, metavar="PYTHON", help="an interpreter that has skill-extractor")
    options = parser.parse_args()
    rows = map(json.loads, lzma.decompress(options.sentences.read_bytes()).splitlines())
    sentences = list(dict.fromkeys(" ".join(row["tokens"]) for row in rows))

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        os.environ["GLEANERY_HOME"] = folder
        files = {count: home / f"{count}.txt" for count in (1, SMALL, len(sentences))}
        for count, path in files.items():
            path.write_text("\n".join(sentences[:count]), encoding="utf-8")
        ours = [*GLEANERY, "skills", "--lang", "en", "--format", "jsonl"]
        commands = {"Gleanery": [*ours, "--input"], "Gleanery, no model": [*ours, "--model", "none", "--input"]}
        if options.thesaurus:
            commands[f"Gleanery, {options.thesaurus.name}"] = [*ours, "--thesaurus", options.thesaurus, "--input"]
        if options.peer:
            commands["skill-extractor"] = [options.peer, "-c", PEER]
        print("| Command | Time | Memory | Sentences a second |\n| --- | --- | --- | --- |")
        for name, command in commands.items():
            report(f"{name}: first use", measure([*command, files[1]], home))
            for count, path in files.items():
                cost = measure([*command, path], home, repeats=3 if count <= SMALL else 1)
                report(f"{name}: {count:,}", cost, f"{count / cost.seconds:,.1f}")
        library(sentences)


if __name__ == "__main__":
    main()
