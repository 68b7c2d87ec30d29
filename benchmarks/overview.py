"""Every task through the library, the command and the service, beside its peer. Prints a Markdown table.

"Whole" is a process with its start. "Loaded" is the work alone, after a warm-up with other inputs.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs
from measuring import GLEANERY, Cost, measure, serving, watching

from gleanery import Thesaurus
from gleanery.parallel import chunks

PROGRAMS = Path(__file__).with_name("programs.py")


def lines(folder: Path, texts: list[str]) -> list[object]:
    (folder / "input.txt").write_text("\n".join(texts), encoding="utf-8")
    return ["--input", folder / "input.txt"]


def pages(folder: Path, texts: list[str], extension: str = "html") -> Path:
    for number, text in enumerate(texts):
        (folder / f"{number:05}.{extension}").write_text(text, encoding="utf-8")
    return folder


def posted(texts: list[str]) -> list[dict]:
    return [{"pages": [{"content": text} for text in some]} for some in chunks(texts, 100)]


@dataclass
class Task:
    small: int
    unit: str
    items: Callable[[Path, int], list]
    arguments: Callable[[Path, list], list[object]]
    bodies: Callable[[list], list[dict]]
    peer: str


TASKS = {
    "map": Task(
        1000,
        "terms",
        inputs.terms,
        lambda folder, terms: ["-t", "stw", "--lang", "en", *lines(folder, terms)],
        lambda terms: [{"terms": some, "thesaurus": "stw", "lang": "en"} for some in chunks(terms, 1000)],
        "fuzzy_match",
    ),
    "skills": Task(
        500,
        "sentences",
        inputs.sentences,
        lambda folder, texts: ["--lang", "en", *lines(folder, texts)],
        lambda texts: [{"texts": some, "lang": "en"} for some in chunks(texts, 1000)],
        "skill_extractor",
    ),
    "job": Task(
        12, "adverts", inputs.adverts, lambda folder, texts: [pages(folder, texts, "txt")], posted, "skill_extractor"
    ),
    "profiles": Task(
        50,
        "pages",
        inputs.directories,
        lambda folder, found: [pages(folder, [page["html"] for page in found])],
        lambda found: posted([page["html"] for page in found]),
        "autoscraper",
    ),
    "site": Task(
        18,
        "sites",
        inputs.sites,
        lambda folder, sites: ["--engine", "local", "--offline", "--lang", "en", *(one["site"] for one in sites)],
        lambda sites: [{"site": one["site"], "lang": "en"} for one in sites],
        "lex_rank",
    ),
    "lyrics": Task(
        3,
        "pages",
        inputs.song_pages,
        lambda folder, found: ["", "", "--page", pages(folder, found)],
        posted,
        "trafilatura_and_rover",
    ),
    "align": Task(
        100,
        "texts",
        inputs.transcripts,
        lambda folder, texts: lines(folder, [json.dumps({"id": n, "versions": one}) for n, one in enumerate(texts)]),
        lambda texts: [{"versions": versions} for versions in texts],
        "rover",
    ),
}


def through_service(name: str, task: Task, items: list, warm_up: list, home: Path) -> Cost:
    with serving(home, *["--engine", "local"] * (name == "site")) as (client, process):
        for given in (warm_up, items):
            with watching(process) as cost:
                for body in task.bodies(given):
                    client.post(f"/api/{name}", json=body).raise_for_status()
    return cost


def row(name: str, task: Task, items: list, warm_up: list, home: Path, peers: Path | None) -> list[str]:
    def whole(command: list[object]) -> Cost:
        first = measure(command, home)
        return first if first.seconds > 5 else measure(command, home, 3)

    def loaded(python: object, program: str) -> Cost:
        cost = measure([python, PROGRAMS, program, home / "items.json", home / "warm-up.json"], home)
        return Cost(float(cost.output.split()[-1]), cost.megabytes)

    (home / "items.json").write_text(json.dumps(items), encoding="utf-8")
    (home / "warm-up.json").write_text(json.dumps(warm_up), encoding="utf-8")
    loaded(sys.executable, f"gleanery_{name}")  # the first use prepares models and thesauri
    costs = [loaded(sys.executable, f"gleanery_{name}"), through_service(name, task, items, warm_up, home)]
    costs.append(
        whole([*GLEANERY, name, *task.arguments(Path(tempfile.mkdtemp(dir=home)), items), "--format", "jsonl"])
    )
    gains = []
    if peers:
        costs += [loaded(peers, task.peer), whole([peers, PROGRAMS, task.peer, home / "items.json"])]
        gains = [f"{costs[3].seconds / costs[0].seconds:.1f} / {costs[4].seconds / costs[2].seconds:.1f}"]
    cells = [f"{cost.seconds:.{2 + (cost.seconds < 0.1)}f} s, {cost.megabytes:,.0f} MB" for cost in costs]
    return [f"`{name}`, {len(items):,} {task.unit}", *cells, *gains]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/figures.md describes")
    parser.add_argument("--peers", type=Path, metavar="PYTHON", help="an interpreter that has the peers")
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    options = parser.parse_args()
    titles = ["Task", "Library, loaded", "Service, loaded", "Command, whole"]
    titles += ["Peer, loaded", "Peer, whole", "Times faster, loaded / whole"] * bool(options.peers)
    print(f"| {' | '.join(titles)} |\n{'| --- ' * len(titles)}|")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, stw = Path(folder), options.data / "thesauri/stw.ttl.gz"
        if "map" in options.only:
            measure([*GLEANERY, "thesaurus", "add", stw, "--name", "stw"], home)
            labels = (label for concept in Thesaurus(stw) for label in concept.labels("en"))
            (home / "labels.txt").write_text("\n".join(labels), encoding="utf-8")
        if "site" in options.only:
            measure([*GLEANERY, "index", "add", options.data / "sites/corpus.jsonl.gz"], home)
        for name in options.only:
            task = TASKS[name]
            items = task.items(options.data, 11 * task.small)
            warm_up = items[-min(task.small, 20) :]
            for count in (task.small, 10 * task.small):
                print(f"| {' | '.join(row(name, task, items[:count], warm_up, home, options.peers))} |", flush=True)


if __name__ == "__main__":
    main()
