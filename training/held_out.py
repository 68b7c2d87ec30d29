"""The evaluation cases, which no training may see."""

import json
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class HeldOut:
    terms: dict[str, set[str]] = field(default_factory=dict)  # by language
    concepts: set[str] = field(default_factory=set)
    answers: set[str] = field(default_factory=set)  # concepts whose synonyms or predecessors are asked for


def read_held_out(data: Path) -> HeldOut:
    held_out = HeldOut()
    files = sorted((data / "mapping").glob("*.jsonl"))
    if not files:
        raise SystemExit(f"no evaluation cases in {data / 'mapping'}")
    for path in files:
        for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            held_out.terms.setdefault(case["lang"], set()).add(case["query"])
            if case["kind"] != "broader":
                held_out.answers.update(case["gold"])
            if case["hide_concept"]:
                held_out.concepts.add(case["hide_concept"])
    return held_out
