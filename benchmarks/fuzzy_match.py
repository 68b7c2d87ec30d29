"""The peer: rapidfuzz's ten best labels for each term. Usage: fuzzy_match.py LABELS TERMS"""

import sys
from pathlib import Path

from rapidfuzz import fuzz, process, utils

labels, terms = (Path(name).read_text(encoding="utf-8").splitlines() for name in sys.argv[1:])
labels = list(map(utils.default_process, labels))
for term in terms:
    print(process.extract(utils.default_process(term), labels, scorer=fuzz.WRatio, limit=10))
