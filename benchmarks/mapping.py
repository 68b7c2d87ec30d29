"""Time first use, tables, decisions, search and a large thesaurus through the command. Prints a Markdown table."""

import argparse
import random
import tempfile
from pathlib import Path

from measuring import GLEANERY, measure, report

from gleanery import Thesaurus
from gleanery.files import read_text
from gleanery.text import models


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_large_thesaurus(path: Path, size: int) -> Path:
    """Made-up concepts: each adds a word to the head word of its parent, and every second has a synonym."""
    chance = random.Random(0)
    words = sorted({w for concept in Thesaurus("skills") for w in concept.definitions["en"][0].split() if w.isalpha()})
    labels, lines = (
        words[:50],
        ["@prefix : <https://example.org/> . @prefix s: <http://www.w3.org/2004/02/skos/core#> ."],
    )
    for number in range(size):
        lines.append(f":c{number} a s:Concept ;")
        if number >= 50:
            parent = chance.randrange(number // 5)
            head = labels[parent].split()[-1] if number % 3 else chance.choice(words)
            labels.append(" ".join([*chance.sample(words, chance.randint(1, 2)), head]))
            lines.append(f"s:broader :c{parent} ;")
        if number % 2:
            lines.append(f's:altLabel "{" ".join(chance.sample(words, 2))}"@en ;')
        lines.append(f's:prefLabel "{labels[number]}"@en .')
    return write_lines(path, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thesaurus", type=Path)
    parser.add_argument("terms", type=Path, help="at least 10,000 terms, one a line")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--corpus", type=Path, nargs="*", help="JSON Lines pages, to time search")
    parser.add_argument("--large", type=int, default=0, help="also time a made-up thesaurus of this many concepts")
    options = parser.parse_args()
    models.prepare(models.default_models(options.lang))  # downloading is not timed
    terms = random.Random(0).sample(read_text(options.terms).splitlines(), 10_000)
    labels = [label for concept in Thesaurus(options.thesaurus) for label in concept.labels(options.lang)]

    print("| Job | Time | Peak memory | Aim |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        call = [*GLEANERY, "map", "--thesaurus", options.thesaurus, "--lang", options.lang, "--format", "jsonl"]
        report("`--help`", measure([*GLEANERY, "--help"], home, 7), "under 0.2 s")
        report("First use, model conversion included", measure([*call, "carbon border tax"], home), "under 60 s")
        report("One term", measure([*call, "carbon border tax"], home, 7), "under 1 s")
        report("One exact label", measure([*call, labels[0]], home, 7))
        write_lines(home / "1000.txt", terms[:1000])
        table = write_lines(home / "terms.csv", ["no;keyword", *(f'{n:05};"{term}"' for n, term in enumerate(terms))])
        for name, aim in (("csv", "under 30 s"), ("xlsx", ""), ("sssom.tsv", ""), ("html", "")):
            to_file = [*call[:-2], "--input", table, "--output", home / f"out.{name}"]
            report(f"10,000 terms, from CSV to `.{name}`", measure(to_file, home), aim)
        report(
            "Import them all as decisions",
            measure([*GLEANERY, "decisions", "import", "--all", "-t", options.thesaurus, home / "out.csv"], home),
        )
        report("One new term after that, first time", measure([*call, "carbon border tax"], home))
        report("One new term after that", measure([*call, "carbon border tax"], home, 7))
        report(
            "Export them as SKOS",
            measure([*GLEANERY, "decisions", "export", "-t", options.thesaurus, home / "out.ttl"], home),
        )
        (home / "decisions.sqlite").unlink()
        if options.corpus:
            measure([*GLEANERY, "index", "add", *options.corpus], home)
            report("One search", measure([*GLEANERY, "search", "carbon tax"], home, 7))
            report("One term, with search", measure([*call, "--engine", "local", "wind farms"], home, 7))
            report("1,000 terms, with search", measure([*call, "--engine", "local", "-i", home / "1000.txt"], home))
        if options.large:
            call = [*GLEANERY, "map", "--thesaurus", write_large_thesaurus(home / "large.ttl", options.large)]
            name = f"{options.large:,} concepts"
            report(f"{name}, first use", measure([*call, "carbon border tax"], home), "under 4 GB")
            report(f"{name}, one term", measure([*call, "carbon border tax"], home, 3), "under 4 GB")
            report(f"{name}, 1,000 terms", measure([*call, "--input", home / "1000.txt"], home), "under 4 GB")


if __name__ == "__main__":
    main()
