"""Answering terms that are no label: rank the candidates, add what a search finds, and judge the best."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gleanery.arrays import Array, largest, pick
from gleanery.errors import SearchError, SkippedError
from gleanery.mapping.answer import RELATIONS, WINNERS, Answer, Candidate, Relation, best_distinct, by_confidence
from gleanery.mapping.classic import ClassicMethods
from gleanery.mapping.confidence import JUDGED, judge, merit
from gleanery.mapping.evidence import Presenter, part_evidence
from gleanery.mapping.likeness import Likeness, Terms
from gleanery.mapping.prepared import Prepared
from gleanery.mapping.research import Findings, Researcher
from gleanery.mapping.self_training import MIN_CONCEPTS
from gleanery.mapping.stages import first_stage, second_stage
from gleanery.mapping.variants import is_inflection, swapped_labels
from gleanery.parallel import chunks, ordered_map
from gleanery.search import Searcher
from gleanery.text.embeddings import unit
from gleanery.text.words import tidy

PLURAL = 0.8  # no more, because of pairs like "Russian" and "Russians"
SWAP = 0.8  # no more, because of pairs like "causal" and "casual"
LIKELY = 0.5
CONTEXT_WEIGHT = 0.5  # how far a context moves the meaning of its term


class Ranking:
    def __init__(self, prepared: Prepared, wanted: Array, searcher: Searcher, requests: int, sure: float) -> None:
        """A term is searched, with up to `requests` requests, unless a candidate's confidence reaches `sure`."""
        self._matcher, self._space, self._networks = prepared.matcher, prepared.space, prepared.networks
        self.prepared, self._vocabulary, self._sure = prepared, prepared.matcher.vocabulary, sure
        self._wanted = np.pad(wanted, (0, len(self._vocabulary.iris) - len(wanted)))  # decided terms are not proposed
        self._is_small = self._space.allowed.sum() < MIN_CONCEPTS
        self._presenter = Presenter(self._vocabulary, self._space.allowed)
        self._researcher = Researcher(searcher, self._vocabulary, self._matcher.language, requests)
        self._classic = ClassicMethods(self._vocabulary, self._space.allowed, self._wanted, self._researcher.hit_count)

    def fill(self, answers: Sequence[Answer], terms: Terms, limit: int, explain: bool) -> None:
        """Give each answer the candidates for its term."""
        self._rank_without_search(answers, terms, limit, explain)
        searcher = self._researcher.searcher
        unsure = [row for row, answer in enumerate(answers) if searcher.engines and self._is_unsure(answer)]
        asked = [answers[row] for row in unsure]
        workers = searcher.concurrency
        found = ordered_map(self._research, asked, workers) if workers > 1 else map(self._research, asked)
        telling = {row: findings for row, findings in zip(unsure, found, strict=True) if findings.snippets}
        self._rank(answers, terms, list(telling), limit, explain, telling)

    def count_searches(self, answers: Sequence[Answer], terms: Terms) -> int:
        """How many of the terms `fill` would send requests for."""
        self._rank_without_search(answers, terms, limit=1, explain=False)
        unsure = {tidy(answer.term).lower() for answer in answers if self._is_unsure(answer)}
        return sum(map(self._researcher.needs_requests, unsure))

    def _rank_without_search(self, answers: Sequence[Answer], terms: Terms, limit: int, explain: bool) -> None:
        told = {
            row: self._researcher.read_context(terms.texts[row], answer.context)
            for row, answer in enumerate(answers)
            if answer.context
        }
        if rows := list(told):
            said = self._matcher.encoder.prose([answers[row].context for row in rows])
            terms.vectors[rows] = unit(terms.vectors[rows] + CONTEXT_WEIGHT * said)
        self._rank(answers, terms, [row for row in range(len(answers)) if row not in told], limit, explain, {})
        self._rank(answers, terms, rows, limit, explain, told)

    def _research(self, answer: Answer) -> Findings:
        try:
            findings = self._researcher.research(tidy(answer.term), answer.context)
        except SkippedError as error:
            answer.warnings.append(str(error))
        except SearchError as error:
            answer.error = f"the search failed, so only the thesaurus was used: {error}"
        else:
            answer.searched = True
            answer.warnings += dict.fromkeys(findings.warnings)
            return findings
        return Findings()

    def _is_unsure(self, answer: Answer) -> bool:
        return all(candidate.confidence < self._sure for candidate in answer.same[:1] + answer.broader[:1])

    def _rank(
        self,
        answers: Sequence[Answer],
        terms: Terms,
        rows: list[int],
        limit: int,
        explain: bool,
        findings: dict[int, Findings],
    ) -> None:
        for batch in chunks(rows, self._matcher.batch_size):
            found = [findings[row] for row in batch] if findings else None
            self._rank_batch([answers[row] for row in batch], terms[batch], limit, explain, found)

    def _rank_batch(
        self, answers: Sequence[Answer], terms: Terms, limit: int, explain: bool, found: list[Findings] | None
    ) -> None:
        survey = self._matcher.survey(terms, self._space, self._wanted, found)
        findings = found or [Findings()] * len(answers)
        chances = first_stage(survey.candidates, self._networks)
        if survey.informed:
            informed = first_stage(survey.informed, self._networks)
            chances = second_stage(survey.searched, chances, informed, self._networks)
        nearness = survey.candidates.features["near spelling"]
        swapped = swapped_labels(terms.texts, terms.known == 1, nearness)
        is_swap = np.asarray(swapped.any(axis=1))
        chances["same"][is_swap] += SWAP * (swapped - chances["same"])[is_swap]
        best = {relation: largest(chances[relation], max(limit, JUDGED)) for relation in RELATIONS}
        confidences = judge(survey.candidates, chances, best, self._space, self._networks)
        leaders = pick(survey.candidates.concepts, best["same"][:, :2])
        self._trust_plurals(terms, leaders, confidences["same"])
        _trust_swaps(is_swap, confidences)
        is_respelt = pick(nearness, best["same"])[:, 0] > 0
        lists = self._presenter.present(survey, findings, best, confidences)
        worthiest = pick(survey.candidates.concepts, largest(merit(chances, confidences), 2 * WINNERS)).tolist()
        for number, (answer, (same, broader)) in enumerate(zip(answers, lists, strict=True)):
            if self._is_small and same and 0 < survey.likeness.head_shares(number)[leaders[number, 0]] < 1:
                _prefer_narrower(same, broader)
            answer.winners = self._winners(same + broader, worthiest[number])
            if is_respelt[number] and same and same[0].confidence >= LIKELY:  # a surer parent would say less
                answer.winners = best_distinct([same[0], *answer.winners])
            answer.same, answer.broader = same[:limit], broader[:limit]
            if explain:
                self._explain(answer, number, survey.likeness, findings[number], limit)

    def _trust_plurals(self, terms: Terms, leaders: Array, confidences: Array) -> None:
        """The judges doubt a plural, which no thesaurus lists. It is likely if it ranks first and has no rival."""
        texts, starts, language = self._vocabulary.texts, self._vocabulary.labels.indptr, self._matcher.language
        for row, concepts in enumerate(leaders.tolist()):
            first, *rivals = (
                any(is_inflection(terms.texts[row], label, language) for label in texts[starts[one] : starts[one + 1]])
                for one in concepts
            )
            if first and not any(rivals):
                confidences[row, 0] = max(confidences[row, 0], PLURAL)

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


def _trust_swaps(is_swap: Array, confidences: dict[Relation, Array]) -> None:
    """A mistyped label is no new concept to file under the label's parent."""
    same, broader = confidences["same"], confidences["broader"]
    same[is_swap, 0] = same[is_swap, 0].clip(SWAP)
    broader[is_swap] = np.minimum(broader, same[:, :1])[is_swap]


def _prefer_narrower(same: list[Candidate], broader: list[Candidate]) -> None:
    """Large thesauri often list "water pumps" as a synonym of "pumps". A small one shows no such habit."""
    head = same[0]
    if any(one.iri == head.iri and one.confidence >= head.confidence for one in broader):
        return
    below = replace(head, relation="broader")
    others = [one for one in broader if one.iri != head.iri]
    for one in (*same, *others):
        one.confidence = round(one.confidence * (1 - below.confidence), 4)
    broader[:] = by_confidence([below, *others])
