"""Inputs for the benchmarks: public data that no weights or rules were fitted to, and seeded made-up texts."""

import json
import random
import runpy
from collections import defaultdict
from pathlib import Path

import wordfreq

from gleanery import read_pages
from gleanery.files import read_bytes
from gleanery.web.addresses import site_key

WORDS = wordfreq.top_n_list("en", 5000)
MADE_UP = Path(__file__).parents[1] / "tests/profiles/directories.py"


def records(path: Path) -> list[dict]:
    return list(map(json.loads, read_bytes(path).splitlines()))


def terms(data: Path, count: int) -> list[str]:
    return random.Random(0).sample(read_bytes(data / "jobs/skill_names.txt.xz").decode().splitlines(), count)


def sentences(data: Path, count: int) -> list[str]:
    distinct = dict.fromkeys(" ".join(row["tokens"]) for row in records(data / "jobs/green_train.jsonl.xz"))
    return random.Random(0).sample(list(distinct), count)


def adverts(data: Path, count: int) -> list[str]:
    """SkillSpan's sentences, put together again."""
    lines = defaultdict(list)
    for split in ("train", "dev"):
        for row in records(data / f"jobs/skillspan_{split}.jsonl.xz"):
            lines[split, row["source"], row["doc"]].append(" ".join(row["tokens"]))
    return random.Random(0).sample(["\n".join(advert) for advert in lines.values()], count)


def directories(_: Path, count: int) -> list[dict]:
    """Pages of 25 entries in mixed layouts and countries, each with one name as an example for the peer."""
    made_up, chance, pages = runpy.run_path(str(MADE_UP)), random.Random(7), []
    for _ in range(count):
        country, layout = chance.choice(list(made_up["COUNTRIES"].values())), chance.choice(list(made_up["LAYOUTS"]))
        entries = made_up["entries"](country, 25, chance)
        pages.append({"html": made_up["directory"](layout, country, entries, chance), "example": entries[0].name})
    return pages


def sites(data: Path, count: int) -> list[dict]:
    """Each with the lines that hold its links, for the peer."""
    lines = defaultdict(list)
    for page in read_pages(data / "sites/corpus.jsonl.gz"):
        text = page.document.text + "\n"
        for link in page.document.links:
            lines[site_key(link.url)].append(text[text.rfind("\n", 0, link.start) + 1 : text.find("\n", link.end)])
    targets = random.Random(0).sample(records(data / "sites/targets.jsonl.gz"), count)
    return [{"site": one["site"], "lines": lines[site_key(one["site"])]} for one in targets]


def versions(count: int, length: int, seed: int = 0) -> list[str]:
    """Common English words. Each version has one in ten misspelt, replaced, dropped or added."""
    draw = random.Random(seed)
    truth = draw.choices(WORDS, [1 / (rank + 3) for rank in range(len(WORDS))], k=length)

    def heard(word: str) -> str:
        other = draw.choice(WORDS)
        return draw.choice([word[:-1] + other[0], other, "", f"{word} {other}"]) if draw.random() < 0.1 else word

    return ["".join(heard(word) + (" " if n % 7 else "\n") for n, word in enumerate(truth, 1)) for _ in range(count)]


def transcripts(_: Path, count: int) -> list[list[str]]:
    return [versions(7, 20, seed) for seed in range(count)]


def song_pages(_: Path, count: int) -> list[str]:
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in WORDS[:300])
    texts = (text.replace("\n", "<br>") for text in versions(count, 200, seed=7))
    return [f"<html><body><nav><ul>{menu}</ul></nav><div>{text}</div><footer>© Songs</footer>" for text in texts]
