"""Geleijnse's three methods, each with its own list, and his best of three and set of winners.

A concept t found for a term v scores q(t, v) * occurrences(t) * log(C / hits(t)), where q is 1 for a
shared subcategory, 0.3 for a shared main category, and 0.1 otherwise.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from gleanery.arrays import Array
from gleanery.mapping.answer import Evidence, Finding, Methods
from gleanery.mapping.evidence import quoted
from gleanery.mapping.research import Findings
from gleanery.mapping.vocabulary import Vocabulary

QUOTES = 3
Vote = tuple[int, float, Evidence]


class ClassicMethods:
    def __init__(
        self, vocabulary: Vocabulary, allowed: Array, wanted: Array, hit_count: Callable[[int], int | None]
    ) -> None:
        self._vocabulary, self._allowed, self._wanted, self._hit_count = (vocabulary, allowed, wanted, hit_count)

    def apply(self, lexical: list[Vote], findings: Findings, limit: int) -> Methods:
        mentions = [mention for mention in findings.mentions if self._allowed[mention.concept]]
        occurrences = Counter(mention.concept for mention in mentions if mention.signal == "nearby")
        rarity = self._rarities(occurrences)
        clues = [(concept, count * rarity[concept]) for concept, count in occurrences.items()]
        categories = self._term_categories(clues or [(concept, share) for concept, share, _ in lexical])

        def weight(concept: int) -> float:
            return self._category_weight(concept, categories)

        hyponyms = [
            (mention.concept, weight(mention.concept) * rarity[mention.concept], quoted(mention, self._vocabulary))
            for mention in mentions
            if mention.signal == "hyponym pattern"
        ]
        # The members of an enumeration are siblings, so each passes its score to its broader concepts.
        enumerations = [
            (parent, weight(mention.concept) * rarity[mention.concept], quoted(mention, self._vocabulary))
            for mention in mentions
            if mention.signal == "enumeration"
            for parent in self._vocabulary.parent_lists[mention.concept]
        ]
        lexical = [(concept, share * weight(concept), evidence) for concept, share, evidence in lexical]
        lists = [self._ranked(votes) for votes in (lexical, hyponyms, enumerations)]
        best = best_of_three(lists)
        winners: dict[str, Finding] = {}
        for finding in filter(None, [best, *(ranked[0] for ranked in lists if ranked)]):
            winners.setdefault(finding.iri, finding)
        names = sorted(self._vocabulary.names[category] for category in categories)
        return Methods(names, lists[0][:limit], lists[1][:limit], lists[2][:limit], best, list(winners.values()))

    def _rarities(self, concepts: Iterable[int]) -> dict[int, float]:
        """log(C / hits). C is estimated from the concepts found; without hit counts all weigh the same."""
        hits = {concept: self._hit_count(concept) or 1 for concept in concepts}
        total = sum(hits.values()) / max(len(hits), 1) * (len(self._allowed) + 1)
        return {concept: math.log(total / count) for concept, count in hits.items()}

    def _subcategories(self, concept: int) -> set[int]:
        """Its parents that are no index terms, as in STW, or else the second level of the hierarchy."""
        outside = {parent for parent in self._vocabulary.parent_lists[concept] if not self._allowed[parent]}
        return outside or {self._vocabulary.path(concept)[:2][-1]}

    def _term_categories(self, clues: list[tuple[int, float]]) -> set[int]:
        scores: dict[int, float] = defaultdict(float)
        for concept, score in clues:
            for category in self._subcategories(concept):
                scores[category] += score
        best = max(scores.values(), default=0)
        return {category for category, score in scores.items() if score >= best / 2}

    def _category_weight(self, concept: int, categories: set[int]) -> float:
        own = self._subcategories(concept)
        if own & categories:
            return 1.0
        own_main, main = ({self._vocabulary.path(category)[0] for category in group} for group in (own, categories))
        return 0.3 if own_main & main else 0.1

    def _ranked(self, votes: list[Vote]) -> list[Finding]:
        found: dict[int, Finding] = {}
        for concept, score, evidence in votes:
            if self._wanted[concept]:
                blank = Finding(self._vocabulary.iris[concept], self._vocabulary.names[concept], 0, [])
                finding = found.setdefault(concept, blank)
                finding.score = round(finding.score + score, 3)
                finding.evidence = [*finding.evidence, evidence][:QUOTES]
        return sorted(found.values(), key=lambda finding: (-finding.score, finding.label))


def best_of_three(lists: list[list[Finding]]) -> Finding | None:
    """The best average rank among the concepts that all methods found, or else that two found."""
    places: dict[str, list[tuple[int, Finding]]] = defaultdict(list)
    for ranked in lists:
        for rank, finding in enumerate(ranked):
            places[finding.iri].append((rank, finding))
    shared = [found for found in places.values() if len(found) > 1]
    if not shared:
        return None
    return min(shared, key=lambda found: (-len(found), sum(rank for rank, _ in found)))[0][1]
