"""Each task as a short program, with Gleanery's library or with a peer. Usage: programs.py NAME INPUT [WARM_UP]

With WARM_UP it answers that first, and prints the seconds for INPUT. The peers' interpreter needs no Gleanery.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

Program = Callable[[list], object]


def gleanery_map() -> Program:
    from gleanery import Mapper

    mapper = Mapper("stw", lang="en")
    return lambda terms: [answer.accepted for answer in mapper.map_many(terms)]


def gleanery_skills() -> Program:
    from gleanery import SkillFinder

    finder = SkillFinder(lang="en")
    return lambda texts: list(finder.find_many(texts))


def gleanery_job() -> Program:
    from gleanery import Advert, JobExtractor

    extractor = JobExtractor()
    return lambda texts: list(extractor.extract_many(map(Advert.of_text, texts)))


def gleanery_profiles() -> Program:
    from gleanery import Page, ProfileExtractor

    extractor = ProfileExtractor()
    return lambda pages: list(extractor.extract_many(Page("page.html", html=page["html"]) for page in pages))


def gleanery_site() -> Program:
    from gleanery import Fetcher, SiteSummariser

    summariser = SiteSummariser("local", lang="en", fetcher=Fetcher(offline=True))
    return lambda sites: list(summariser.summarise_many(site["site"] for site in sites))


def gleanery_lyrics() -> Program:
    from gleanery import LyricsFinder, Page

    finder = LyricsFinder("none")
    return lambda pages: finder.find("", "", pages=[Page(f"{n}.html", html=html) for n, html in enumerate(pages)])


def gleanery_align() -> Program:
    from gleanery import consensus

    return lambda texts: list(map(consensus, texts))


def fuzzy_match() -> Program:
    from rapidfuzz import fuzz, process, utils

    labels = Path(sys.argv[2]).with_name("labels.txt").read_text(encoding="utf-8").splitlines()
    labels = list(map(utils.default_process, labels))
    return lambda terms: [process.extract(utils.default_process(term), labels, scorer=fuzz.WRatio) for term in terms]


def skill_extractor() -> Program:
    from skill_extractor import SkillExtractor

    extractor = SkillExtractor(quantized=True)
    return lambda texts: list(map(extractor.extract, texts))


def autoscraper() -> Program:
    from autoscraper import AutoScraper

    return lambda pages: [AutoScraper().build(html=page["html"], wanted_list=[page["example"]]) for page in pages]


def lex_rank() -> Program:
    import Stemmer
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.summarizers.lex_rank import LexRankSummarizer

    class Words:  # sumy's own tokenizer needs a download
        to_words = staticmethod(re.compile(r"\w+").findall)

    def document(lines: list[str]) -> ObjectDocumentModel:
        return ObjectDocumentModel(
            [Paragraph([Sentence(one, Words) for one in re.split(r"(?<=[.!?]) ", line)]) for line in lines]
        )

    summarise = LexRankSummarizer(Stemmer.Stemmer("english").stemWord)
    return lambda sites: [" ".join(map(str, summarise(document(site["lines"]), 1))) for site in sites]


def rover() -> Program:
    import pandas
    from crowdkit.aggregation import ROVER

    def vote(texts: list[list[str]]) -> object:
        rows = [{"task": number, "text": version} for number, versions in enumerate(texts) for version in versions]
        return ROVER(str.split, " ".join).fit_predict(pandas.DataFrame(rows))

    return vote


def trafilatura_and_rover() -> Program:
    import trafilatura

    vote = rover()
    return lambda pages: vote([[trafilatura.extract(html) or "" for html in pages]])


if __name__ == "__main__":
    program = globals()[sys.argv[1]]()
    for name in reversed(sys.argv[2:]):
        items, start = json.loads(Path(name).read_bytes()), time.perf_counter()
        program(items)
    print(time.perf_counter() - start)
