"""The mapper's public face."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from operator import length_hint
from os import PathLike
from typing import TYPE_CHECKING, Any

from gleanery import watchdog
from gleanery.batch import Batch, Work
from gleanery.errors import SettingsError
from gleanery.limits import MAX_LIMIT, MAX_TERM, MIN_CONFIDENCE, REQUESTS_PER_TERM
from gleanery.mapping.answer import Answer, Candidate, Evidence, Relation, Status, Term, best_distinct, by_confidence
from gleanery.mapping.decided import Decided
from gleanery.mapping.decisions import Decisions
from gleanery.mapping.exact import OTHER_LANGUAGE, ExactLabels
from gleanery.mapping.loading import Rankings
from gleanery.mapping.scope import Names, resolve_scope
from gleanery.parallel import chunks, cores, one_blas_thread, ordered_map
from gleanery.search import Estimate, Searcher
from gleanery.search.registry import Engines
from gleanery.text.words import WORD
from gleanery.thesaurus import Thesaurus

if TYPE_CHECKING:
    from gleanery.mapping.routing import Router

TERMS_PER_TASK = 250
TERMS_PER_WEB_TASK = 32  # so that answers keep coming
PROCESSES_FROM = 20_000  # terms
WORTH_SUGGESTING = 0.1


class Mapper:
    """Maps free terms to the concepts of one thesaurus in one language. Threads may share a mapper.

    `engine` is a `Searcher` or what one takes; its engines share the `requests_per_term`.
    `model` is a Hugging Face name, a folder or "none".
    `types`, `schemes` and `under` restrict the candidates. What is left out comes from the settings.
    """

    def __init__(
        self,
        thesaurus: Thesaurus | str | PathLike[str] | None = None,
        *,
        lang: str | None = None,
        engine: Searcher | Engines | None = None,
        model: str | PathLike[str] | None = None,
        types: Names = (),
        schemes: Names = (),
        under: Names = (),
        min_confidence: float = MIN_CONFIDENCE,
        requests_per_term: int = REQUESTS_PER_TERM,
        use_decisions: bool = True,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise SettingsError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
        self.searcher = engine if isinstance(engine, Searcher) else Searcher(engine)
        self._requests_per_term = max(requests_per_term, len(self.searcher.metered))
        self.thesaurus = thesaurus if isinstance(thesaurus, Thesaurus) else Thesaurus(thesaurus)
        self.lang = self.thesaurus.language(lang)
        self.min_confidence = min_confidence
        self._scope = resolve_scope(self.thesaurus, types, schemes, under)
        self._exact = ExactLabels(self.thesaurus, self.lang, self._scope)
        self.decisions = Decisions(self.thesaurus, self.lang)
        self._use_decisions = use_decisions
        self._set_up: dict[str, Any] = {"model": model, "types": types, "schemes": schemes, "under": under}
        self._set_up |= {"min_confidence": min_confidence, "requests_per_term": requests_per_term}
        self._decided: Decided | None = None
        # Accepting more must not mean searching less. A search that costs nothing checks sure terms too.
        sure = max(min_confidence, MIN_CONFIDENCE) if self.searcher.metered else math.inf
        searching = (self.searcher, self._requests_per_term, sure)
        self._rankings = Rankings(self.thesaurus, self.lang, model, self._scope, searching)

    def map(self, term: str, *, context: str = "", limit: int = 5, explain: bool = False) -> Answer:
        """Up to `limit` candidates of each relation. `explain` adds the lists of the classic methods."""
        return next(self.map_many([Term(term, context)], limit=limit, explain=explain))

    def map_many(
        self, terms: Iterable[str | Term], *, limit: int = 5, explain: bool = False, batch: Batch | None = None
    ) -> Iterator[Answer]:
        """One answer a term, in order. Many times faster than calling `map` for each."""
        if isinstance(terms, str | Term):
            raise TypeError("map_many takes several terms; use map for one")
        if not 1 <= limit <= MAX_LIMIT:
            raise SettingsError(f"the limit must be from 1 to {MAX_LIMIT}, not {limit}")
        if batch and not self.searcher.metered:
            size = TERMS_PER_TASK * cores() * (1 if self.searcher.engines else 4)  # some seconds of work
            yield from batch.run(self._work(limit, explain), chunks(map(_as_term, terms), size), length_hint(terms))
            return
        if batch:
            batch.stay_local("a search of the web")
        # Preparing belongs in the caller's thread, where Ctrl+C can stop it.
        tasks = self._tasks(terms, TERMS_PER_WEB_TASK if self.searcher.metered else TERMS_PER_TASK)
        finish = partial(self._finish, limit=limit, explain=explain)
        first = list(islice(tasks, 2))
        if len(first) < 2 or self.searcher.metered:  # no request is made for answers that the caller never takes
            yield from chain.from_iterable(map(finish, chain(first, tasks)))
            return
        with one_blas_thread():
            yield from chain.from_iterable(ordered_map(finish, chain(first, tasks), cores()))

    def estimate(self, terms: Iterable[str | Term]) -> Estimate:
        """The most that `map_many` will ask of the network. Exact, sure, repeated and cached terms are free."""
        tasks = self._tasks(sorted(set(map(_as_term, terms))) if self.searcher.metered else (), TERMS_PER_TASK)
        searches = sum(
            task.router.count_searches([task.answers[term] for term in task.open]) for task in tasks if task.router
        )
        return self.searcher.estimate(searches, self._requests_per_term)

    def is_settled(self, term: str | Term) -> bool:
        """Whether a decision or the label of one concept answers it, which takes no model and no search."""
        answer = Answer(*_as_term(term))
        return self._now_decided().answer(answer) or len(self._exact.matches(answer.term)[0]) == 1

    def may_propose(self, iri: str) -> bool:
        """Whether a concept is live and within the restrictions."""
        concept = self.thesaurus.get(iri)
        return concept is not None and not concept.deprecated and self.thesaurus.position(concept) in self._scope

    def candidate(self, iri: str, relation: Relation, evidence: Evidence) -> Candidate:
        """A concept that something other than the ranking speaks for."""
        return self._exact.candidate(self.thesaurus[iri], relation, 1, evidence)

    def for_thesaurus(self, thesaurus: Thesaurus) -> "Mapper":
        """A mapper with the same set-up for a variant of the thesaurus. It uses no decisions."""
        return Mapper(thesaurus, lang=self.lang, engine=self.searcher, use_decisions=False, **self._set_up)

    def prepare(self) -> None:
        """Load the model and learn from the thesaurus now, and not at the first term that needs it."""
        self._rankings.get(self._now_decided())

    def _work(self, limit: int, explain: bool) -> Work[Term, Answer]:
        options = {"lang": self.lang, "engine": self.searcher, "use_decisions": self._use_decisions, **self._set_up}
        return Work(
            "terms",
            self,
            partial(Mapper, self.thesaurus, **options),
            partial(Mapper.map_many, limit=limit, explain=explain),
            lambda term, cause: Answer(*term, thesaurus=self.thesaurus.name, lang=self.lang, error=cause),
            PROCESSES_FROM,
            Mapper._knowledge,
            corpus=self.searcher.sizes(),
            is_final=lambda answers: not any(answer.error for answer in answers),
        )

    def _knowledge(self) -> object:
        return self.thesaurus.edition, list(self.decisions) if self._use_decisions else None

    def _now_decided(self) -> Decided:
        if self._decided is None or self._decided.state != self.decisions.state():
            self._decided = Decided(self.decisions, self._exact, self._scope, self._use_decisions)
        return self._decided

    def _tasks(self, terms: Iterable[str | Term], size: int) -> Iterator["_Task"]:
        return map(self._look_up, chunks(map(_as_term, terms), size))

    def _look_up(self, terms: list[Term]) -> "_Task":
        """Answer what decisions and labels alone can answer, and get ready for the rest."""
        task = _Task(terms, decided := self._now_decided())
        for term in dict.fromkeys(terms):
            answer = task.answers[term] = Answer(
                *term, thesaurus=self.thesaurus.name, lang=self.lang, engine=self.searcher.name
            )
            if len(term.text) > MAX_TERM:
                answer.error = f"the term is longer than the limit of {MAX_TERM:,} characters"
                continue
            if decided.answer(answer):
                continue
            own, foreign = self._exact.matches(term.text)
            if own:
                answer.exact, answer.same = True, self._exact.same(own)
                if len(own) > 1 and term.context:
                    answer.same = self._rankings.weigh_senses(answer.same, term.context, decided)
                answer.broader = self._exact.broader(answer.same)
            elif WORD.search(term.text):
                task.open[term] = self._exact.same(foreign, OTHER_LANGUAGE)
        task.router = self._rankings.get(decided) if task.open else None
        return task

    def _finish(self, task: "_Task", limit: int, explain: bool) -> list[Answer]:
        if task.router:
            ranked = [task.answers[term] for term in task.open]
            for answer, precedent in zip(ranked, task.router.fill(ranked, limit, explain), strict=True):
                if precedent:
                    task.decided.follow(answer, *precedent, limit)
        for term, answer in task.answers.items():
            if term in task.open:
                answer.model, answer.warnings = self._rankings.model, self._rankings.warnings + answer.warnings
                _lead_with(task.open[term], answer, limit)
            else:
                answer.winners = best_distinct(answer.same + answer.broader)
                del answer.broader[limit:]
            if answer.status != "reviewed":
                answer.accepted = self._accept(answer)
                answer.status = _status(answer)
        watchdog.beat()
        return [task.answers[term] for term in task.terms]

    def _accept(self, answer: Answer) -> Candidate | None:
        """The same concept says more than a broader one, so it wins where both are sure enough."""
        if answer.exact:  # a homonym's concepts often share a parent, which says nothing new
            return (
                answer.same[0] if _has_one_sense(answer) and answer.same[0].confidence >= self.min_confidence else None
            )
        leaders = by_confidence(answer.same[:1] + answer.broader[:1])
        if answer.same and answer.same[0].confidence >= max(self.min_confidence, 0.5):
            return answer.same[0]
        return leaders[0] if leaders and leaders[0].confidence >= self.min_confidence else None


@dataclass
class _Task:
    terms: list[Term]
    decided: Decided
    answers: dict[Term, Answer] = field(default_factory=dict)
    open: dict[Term, list[Candidate]] = field(default_factory=dict)  # with their labels in other languages
    router: "Router | None" = None


def _as_term(term: str | Term) -> Term:
    return Term(term) if isinstance(term, str) else Term(term[0], term[1].strip())


def _has_one_sense(answer: Answer) -> bool:
    return len(answer.same) == 1 or answer.same[0].confidence > answer.same[1].confidence


def _status(answer: Answer) -> Status:
    if answer.exact:
        return "exact" if len(answer.same) == 1 else "suggested" if _has_one_sense(answer) else "none"
    likely = answer.winners and answer.winners[0].confidence >= WORTH_SUGGESTING
    return "suggested" if answer.accepted or likely else "none"


def _lead_with(translations: list[Candidate], answer: Answer, limit: int) -> None:
    """Put the concepts that have the term as a label in another language before the ranked ones."""
    if not translations:
        return
    ranked = {candidate.iri: candidate for candidate in answer.same}
    for candidate in translations:
        if known := ranked.pop(candidate.iri, None):
            candidate.confidence = max(candidate.confidence, known.confidence)
    for candidate in (*ranked.values(), *answer.broader):
        candidate.confidence = round(candidate.confidence * (1 - OTHER_LANGUAGE), 4)
    answer.same = by_confidence([*translations, *ranked.values()])[:limit]
    answer.winners = best_distinct(by_confidence(answer.same + answer.broader))
