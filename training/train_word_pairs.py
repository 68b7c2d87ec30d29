"""Count English words and pairs of words in Wikipedia articles, for the consensus vote."""

import argparse
import json
import math
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np

from gleanery.files import open_unpacked
from gleanery.network import WEIGHTS
from gleanery.text.consensus.frequency import MIN_COUNT, STEPS, TOTAL, fingerprint
from gleanery.text.consensus.transcript import Transcript

MIN_WORD_COUNT = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    words: Counter[str] = Counter()
    pairs: Counter[str] = Counter()
    for path in sorted((parser.parse_args().data / "corpus").glob("*.jsonl.xz")):
        with open_unpacked(path) as lines:
            for line in lines:
                keys = [
                    key if key.replace("'", "").isalpha() else "" for key in Transcript(json.loads(line)["text"]).keys
                ]
                words.update(filter(None, keys))
                pairs.update(" ".join(pair) for pair in pairwise(keys) if all(pair))
    counts = {word: count for word, count in words.items() if count >= MIN_WORD_COUNT}
    counts |= {pair: count for pair, count in pairs.items() if count >= MIN_COUNT} | {TOTAL: words.total()}
    # Where two share a fingerprint, the commoner one keeps it.
    entries = {
        fingerprint(text): round(STEPS * math.log(counts[text])) for text in sorted(counts, key=counts.__getitem__)
    }
    np.save(WEIGHTS / "word-pairs-en.npy", np.array(sorted(key | steps for key, steps in entries.items()), np.uint32))


if __name__ == "__main__":
    main()
