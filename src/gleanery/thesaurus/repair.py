"""Making concepts consistent: links run both ways, no cycle remains, and retired concepts lead on."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import networkx as nx

from gleanery.thesaurus.concept import Concept, add_text


def repair(concepts: list[Concept]) -> list[Concept]:
    """Return the live concepts, each after its broader ones, and then the deprecated ones."""
    by_iri = {concept.iri: concept for concept in concepts}
    for concept in concepts:
        _tidy_labels(concept)
        for child in concept.narrower:
            if child in by_iri:
                by_iri[child].broader.append(concept.iri)
    retired = [concept for concept in concepts if concept.deprecated]
    for concept in retired:
        concept.replaced_by = _live(concept.replaced_by, by_iri, lambda gone: gone.replaced_by)

    hierarchy: nx.DiGraph[str] = nx.DiGraph()
    related: dict[str, set[str]] = defaultdict(set)
    for concept in concepts:
        if not concept.deprecated:
            hierarchy.add_node(concept.iri)
            parents = _live(concept.broader, by_iri, lambda gone: gone.replaced_by or gone.broader)
            hierarchy.add_edges_from((parent, concept.iri) for parent in parents if parent != concept.iri)
            for other in _live(concept.related, by_iri, lambda _: []):
                related[concept.iri].add(other)
                related[other].add(concept.iri)
    _break_cycles(hierarchy)

    ordered = [by_iri[iri] for level in nx.topological_generations(hierarchy) for iri in sorted(level)]
    for concept in ordered:
        concept.broader = list(hierarchy.predecessors(concept.iri))  # in the publisher's order
        concept.narrower = sorted(hierarchy.successors(concept.iri))
        concept.related = sorted(related[concept.iri] - {concept.iri})
        concept.replaced_by = []
    for concept in retired:
        concept.broader, concept.narrower, concept.related = [], [], []
    _fill_schemes(ordered, by_iri)
    return ordered + retired


def _live(iris: Iterable[str], by_iri: dict[str, Concept], instead: Callable[[Concept], list[str]]) -> list[str]:
    """The live concepts among `iris`, following `instead` from each deprecated one."""
    waiting = list(iris)
    seen: dict[str, None] = {}
    for iri in waiting:
        if iri in by_iri and iri not in seen:
            seen[iri] = None
            if by_iri[iri].deprecated:
                waiting += instead(by_iri[iri])
    return [iri for iri in seen if not by_iri[iri].deprecated]


def _break_cycles(hierarchy: "nx.DiGraph[str]") -> None:
    """In each cycle, drop the links that lead back towards the place where it hangs in the hierarchy."""
    for members in [group for group in nx.strongly_connected_components(hierarchy) if len(group) > 1]:
        entries = [iri for iri in members if not members.issuperset(hierarchy.predecessors(iri))]
        top = min(entries or members, key=lambda iri: (-len(hierarchy[iri]), iri))
        cycle = hierarchy.subgraph(members)
        depth = nx.single_source_shortest_path_length(cycle, top)
        hierarchy.remove_edges_from([(a, b) for a, b in cycle.edges if (depth[a], a) > (depth[b], b)])


def _fill_schemes(ordered: list[Concept], by_iri: dict[str, Concept]) -> None:
    """A concept that names no scheme is in those of its broader concepts, or in the only one there is."""
    schemes = {scheme for concept in ordered for scheme in concept.schemes}
    for concept in ordered:
        inherited = [scheme for parent in concept.broader for scheme in by_iri[parent].schemes]
        concept.schemes = sorted(set(concept.schemes or (schemes if len(schemes) == 1 else inherited)))


def _tidy_labels(concept: Concept) -> None:
    """Leave one preferred label a language, without the notation that some publishers put in front."""
    concept.types, concept.notations = sorted(set(concept.types)), sorted(set(concept.notations))
    for lang, labels in concept.pref_labels.items():
        for notation in concept.notations:
            labels[:] = [_without_notation(label, notation) for label in labels]
        for extra in labels[1:]:
            add_text(concept.alt_labels, lang, extra)
        del labels[1:]


def _without_notation(label: str, notation: str) -> str:
    rest = label.removeprefix(notation + " ")
    # The code of a class is followed by a title; the "C" of "C shell" is part of the name.
    return rest if any(map(str.isdigit, notation)) or rest[:1].isupper() else label
