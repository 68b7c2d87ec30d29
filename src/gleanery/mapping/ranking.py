"""Answering terms that are no label: rank the candidates, add what a search finds, and judge the best."""

from collections.abc import Sequence

from gleanery.arrays import Array, largest, pick
from gleanery.errors import SearchError
from gleanery.mapping.answer import RELATIONS, WINNERS, Answer, Candidate, best_distinct, by_confidence
from gleanery.mapping.classic import ClassicMethods
from gleanery.mapping.confidence import JUDGED, judge, merit
from gleanery.mapping.evidence import Presenter, part_evidence
from gleanery.mapping.likeness import Likeness, Terms
from gleanery.mapping.prepared import Prepared
from gleanery.mapping.research import Findings, Researcher
from gleanery.mapping.stages import first_stage, second_stage
from gleanery.search.engine import Engine


class Ranking:
    def __init__(self, prepared: Prepared, wanted: Array, engine: Engine | None) -> None:
        self._matcher, self._space, self._networks = prepared.matcher, prepared.space, prepared.networks
        self._vocabulary, self._wanted = prepared.matcher.vocabulary, wanted
        self._presenter = Presenter(self._vocabulary)
        self._researcher = None if engine is None else Researcher(engine, self._vocabulary, self._matcher.language)
        hit_count = self._researcher.hit_count if self._researcher else lambda _: None
        self._classic = ClassicMethods(self._vocabulary, self._space.allowed, wanted, hit_count)

    def fill(self, answers: Sequence[Answer], texts: Sequence[str], limit: int, explain: bool) -> None:
        """Give each answer the candidates for its text."""
        terms = self._matcher.terms(texts)  # the model is faster on more texts than fit one batch
        for start in range(0, len(answers), self._matcher.batch_size):
            batch = slice(start, start + self._matcher.batch_size)
            self._fill(answers[batch], terms[batch], limit, explain)

    def _fill(self, answers: Sequence[Answer], terms: Terms, limit: int, explain: bool) -> None:
        findings = list(map(self._research, answers, terms.texts))
        survey = self._matcher.survey(terms, self._space, self._wanted, findings if self._researcher else None)
        chances = first_stage(survey.candidates, self._networks)
        if survey.informed:
            informed = first_stage(survey.informed, self._networks)
            chances = second_stage(survey.searched, chances, informed, self._networks)
        best = {relation: largest(chances[relation], max(limit, JUDGED)) for relation in RELATIONS}
        confidences = judge(survey.candidates, chances, best, self._space, self._networks)
        lists = self._presenter.present(survey, findings, best, confidences)
        worthiest = pick(survey.candidates.concepts, largest(merit(chances, confidences), 2 * WINNERS)).tolist()
        for number, (answer, (same, broader)) in enumerate(zip(answers, lists, strict=True)):
            answer.winners = self._winners(same + broader, worthiest[number])
            answer.same, answer.broader = same[:limit], broader[:limit]
            if explain:
                self._explain(answer, number, survey.likeness, findings[number], limit)

    def _research(self, answer: Answer, text: str) -> Findings:
        try:
            return self._researcher.research(text) if self._researcher else Findings()
        except SearchError as error:
            answer.error = f"the search failed, so only the thesaurus was used: {error}"
            return Findings()

    def _winners(self, candidates: list[Candidate], worthiest: list[int]) -> list[Candidate]:
        """The most confident candidate, and those that best cover the other readings of the term."""
        ranked = by_confidence(candidates)
        surest = {candidate.iri: candidate for candidate in reversed(ranked)}
        chosen = (surest[iri] for concept in worthiest if (iri := self._vocabulary.iris[concept]) in surest)
        return by_confidence(best_distinct([*ranked[:1], *chosen]))

    def _explain(self, answer: Answer, number: int, likeness: Likeness, findings: Findings, limit: int) -> None:
        heads = likeness.head_shares(number)
        lexical = [
            (concept, heads.item(concept), part_evidence(part, self._vocabulary.texts[label]))
            for concept, (part, label) in likeness.part_labels[number].items()
            if heads[concept]
        ]
        try:
            answer.methods = self._classic.apply(lexical, findings, limit)
        except SearchError as error:
            answer.error = f"counting hits failed: {error}"
