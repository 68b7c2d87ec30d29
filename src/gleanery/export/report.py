"""The answers as one HTML page that needs nothing else."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from gleanery.export.pages import render
from gleanery.mapping import Answer
from gleanery.mapping.answer import WORTH_SHOWING
from gleanery.thesaurus import Thesaurus

LEVELS = 4  # above the term
NEIGHBOURS = 4


@dataclass(frozen=True)
class Node:
    """A row in the picture of the hierarchy."""

    label: str
    depth: int
    parent_row: int | None
    kind: str = "concept"  # or "chosen", "term", "alias", "more"
    iri: str = ""


def as_report(answers: list[Answer], thesaurus: Thesaurus) -> str:
    return render(
        "report.html",
        answers=answers,
        picture=_Pictures(thesaurus).draw,
        counts=Counter(answer.status for answer in answers),
        thesaurus=thesaurus.name,
        worth_showing=WORTH_SHOWING,
    )


class _Pictures:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus, self._concept = thesaurus, lru_cache(maxsize=1 << 14)(thesaurus.__getitem__)

    def draw(self, answer: Answer) -> list[Node]:
        """The way down to the chosen concept, the term's place, and some of the concepts that are there already."""
        if not (choice := answer.choice):
            return []
        concept = self._concept(choice.iri)
        above = (
            self._thesaurus.path(self._concept(choice.parent)) if choice.parent else self._thesaurus.path(concept)[:-1]
        )
        path = [*above, concept][-LEVELS:]
        last, is_same = len(path) - 1, choice.relation == "same"
        nodes = [
            Node(
                step.label(answer.lang),
                depth,
                depth - 1 if depth else None,
                "chosen" if depth == last else "concept",
                step.iri,
            )
            for depth, step in enumerate(path)
        ]
        if not is_same:
            nodes.append(Node(answer.term, last + 1, last, "term"))
        elif answer.term.casefold() != choice.label.casefold():
            nodes.append(Node(f"= {answer.term}", last, None, "alias"))
        # The neighbours that spoke for the concept come first.
        said, below = " ".join(entry.detail for entry in choice.evidence), path[-1].narrower
        children = sorted(
            ((self._concept(iri).label(answer.lang), iri) for iri in below[:200]),
            key=lambda child: (f"“{child[0]}”" not in said, child[0].casefold()),
        )
        nodes += [Node(label, last + 1, last, iri=iri) for label, iri in children[:NEIGHBOURS]]
        if len(below) > NEIGHBOURS:
            nodes.append(Node(f"{len(below) - NEIGHBOURS:,} more", last + 1, last, "more"))
        return nodes
