"""Pages in, answers out: the part of the extractor that needs no network and runs in workers."""

from collections.abc import Sequence
from functools import partial

from gleanery import watchdog
from gleanery.batch import Work
from gleanery.profiles.answer import ProfileAnswer
from gleanery.profiles.extraction import read_page
from gleanery.profiles.layout import Layout
from gleanery.profiles.onward import further_pages
from gleanery.profiles.scripted import ADVICE, needs_javascript
from gleanery.profiles.splitting import Splitter
from gleanery.web import template_weights
from gleanery.web.given import Given, parsed


class PageReader:
    def __init__(self, region: str | None, explain: bool, follow: bool) -> None:
        self._region, self._explain, self._follow, self.splitter = region, explain, follow, Splitter()

    def work(self) -> Work[Given, ProfileAnswer]:
        rebuild = partial(PageReader, self._region, self._explain, self._follow)
        return Work("pages", self, rebuild, PageReader.read, _failed, processes_from=2)

    def read(self, given: Sequence[Given]) -> list[ProfileAnswer]:
        """The pages show each other's template."""
        given = [parsed(one.source, one.page) if one.page else one for one in given]
        documents = [one.page.document for one in given if one.page]
        templates = iter(template_weights(documents) if len(documents) > 1 else [[]])
        answers = []
        for one in given:
            if not one.page:
                answers.append(ProfileAnswer(one.source, error=one.error))
                continue
            layout = Layout(one.page.document, self.splitter, self._region)
            answer = read_page(layout, next(templates), self._explain)
            answer.source = one.source
            if not answer.profiles and needs_javascript(layout):
                answer.kind, answer.warnings = "needs_javascript", [ADVICE]
            if answer.kind == "list" or self._follow:
                answer.unvisited = further_pages(layout, bool(answer.profiles))
            answers.append(answer)
            watchdog.beat()
        return answers


def _failed(given: Given, cause: str) -> ProfileAnswer:
    return ProfileAnswer(given.source, error=f"{given.source}: {cause}")
