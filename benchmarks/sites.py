"""ROUGE-1 of site summaries beside sumy's LexRank, which gets the lines that hold the links."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

import inputs
import Stemmer
from programs import lex_rank

from gleanery import Fetcher, LocalIndex, SiteSummariser, read_pages
from gleanery.web.names import names_in

STEMMER = Stemmer.Stemmer("english")


def rouge_1(summary: str | None, target: dict) -> float:
    """Stemmed F1 against the best-fitting reference, without the site's name."""

    def stems(text: str) -> Counter[str]:
        return Counter(
            STEMMER.stemWords([w for w in re.findall(r"[^\W_]+", text.lower()) if w not in names_in(target["site"])])
        )

    own = stems(summary or "")
    return max(
        2 * (own & other).total() / (own.total() + other.total() or 1) for other in map(stems, target["references"])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/figures.md describes")
    data = parser.parse_args().data
    targets = {one["site"]: one for one in inputs.records(data / "sites/targets.jsonl.gz")}
    sites = [one for one in inputs.sites(data, len(targets)) if targets[one["site"]]["lang"] == "en"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (index := LocalIndex(folder, create=True)).add(read_pages(data / "sites/corpus.jsonl.gz"))
        summariser = SiteSummariser(index, lang="en", fetcher=Fetcher(offline=True))
        ours = [answer.summary for answer in summariser.summarise_many(one["site"] for one in sites)]
    for name, summaries in (("Gleanery", ours), ("LexRank", lex_rank()(sites))):
        print(f"{name}: {100 * fmean(map(rouge_1, summaries, (targets[one['site']] for one in sites))):.1f}")


if __name__ == "__main__":
    main()
