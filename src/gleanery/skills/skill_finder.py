"""The skills of texts: where they are mentioned, and which concepts are meant."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import length_hint
from os import PathLike, fspath
from typing import TYPE_CHECKING

from gleanery import settings, watchdog
from gleanery.batch import Batch, Work
from gleanery.errors import InputError, SettingsError
from gleanery.limits import MAX_LIMIT
from gleanery.parallel import chunks
from gleanery.skills import weighing
from gleanery.skills.answer import SkillAnswer
from gleanery.skills.ontology import Ontology, Source
from gleanery.skills.spotting import split_text
from gleanery.text.language import primary_language
from gleanery.thesaurus.registry import BUNDLED

if TYPE_CHECKING:
    from gleanery.skills.reader import Reader

MAX_TEXT = 100_000  # characters
AT_ONCE = 2048  # texts, and sentences. Only those of one length share a pass of the model
PROCESSES_FROM = 10_000  # texts
_SURROGATE = re.compile("[\ud800-\udfff]")


class SkillFinder:
    """`model` is an embedding model's name or folder, or "none". The models load when the first text needs them."""

    def __init__(
        self,
        thesauri: Ontology | Sequence[Source] | Source = (BUNDLED,),
        lang: str | None = None,
        model: str | PathLike[str] | None = None,
    ) -> None:
        self.ontology = thesauri if isinstance(thesauri, Ontology) else Ontology(thesauri)
        self.lang = primary_language(lang) or self.ontology.thesauri[0].language()
        if not re.fullmatch("[a-z]{2,3}", self.lang):
            raise SettingsError(f"'{lang}' is no language code such as en or de")
        self._model = fspath(model) if model else settings.setting("model")
        self._reader: Reader | None = None
        self._loading = threading.Lock()

    def find(self, text: str, *, limit: int = 10) -> SkillAnswer:
        return next(self.find_many([text], limit=limit))

    def find_many(self, texts: Iterable[str], *, limit: int = 10, batch: Batch | None = None) -> Iterator[SkillAnswer]:
        """One answer for each text, in order, with up to `limit` concepts. It reads only a chunk ahead."""
        if not 0 <= limit <= MAX_LIMIT:
            raise InputError(f"the limit must be from 0 to {MAX_LIMIT}, not {limit}")
        if isinstance(texts, str):
            raise InputError("find_many takes several texts; use find for one")
        if batch:
            return batch.run(self._work(limit), chunks(texts, AT_ONCE), length_hint(texts))
        return (answer for chunk in chunks(texts, AT_ONCE) for answer in self._answer(chunk, limit))

    def _work(self, limit: int) -> Work[str, SkillAnswer]:
        rebuild = partial(SkillFinder, self.ontology.thesauri, self.lang, self._model)
        answer = partial(SkillFinder._answer, limit=limit)
        return Work(
            "texts",
            self,
            rebuild,
            answer,
            lambda text, cause: SkillAnswer(text, error=cause),
            PROCESSES_FROM,
            SkillFinder._editions,
        )

    def _editions(self) -> list[str]:
        return [one.edition for one in self.ontology.thesauri]

    def _answer(self, texts: list[str], limit: int) -> list[SkillAnswer]:
        answers = list(map(_checked, texts))
        sentences = (
            (answer, sentence)
            for answer in answers
            if not answer.error
            for sentence in split_text(answer.text, self.ontology.find(answer.text, self.lang))
        )
        for chunk in chunks(sentences, AT_ONCE):
            watchdog.beat()
            reader = self._load()
            for (answer, _), reading in zip(chunk, reader.read([one for _, one in chunk], limit), strict=True):
                answer.mentions += reading.mentions
                answer.concepts = weighing.ranked(answer.concepts + reading.votes, limit)
                answer.warnings = list(reader.warnings)
        for answer in answers:
            answer.concepts = list(map(weighing.rounded, answer.concepts))
        return answers

    def _load(self) -> "Reader":
        with self._loading:
            if self._reader is None:
                from gleanery.skills.reader import Reader

                self._reader = Reader(self.ontology, self.lang, self._model)
            return self._reader


def _checked(text: object) -> SkillAnswer:
    if not isinstance(text, str):
        return SkillAnswer(repr(text)[:200], error=f"a text must be a str, not {type(text).__name__}")
    answer = SkillAnswer(_SURROGATE.sub("\ufffd", text))
    if len(text) > MAX_TEXT:
        answer.error = f"the text has {len(text):,} characters; the limit is {MAX_TEXT:,}"
    return answer
