"""Concepts from triples: SKOS and SKOS-XL, or else an OWL or RDFS class hierarchy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, Quad
from rdflib.namespace import OWL, RDF, RDFS, SKOS, XSD

from gleanery.errors import ThesaurusError
from gleanery.text.language import primary_language
from gleanery.text.words import tidy
from gleanery.thesaurus.concept import UNTAGGED, Concept, Texts, add_text, local_name, made_up_iri

MAX_IRI = 10_000  # characters; a prefix repeats a long one at no cost to the file
# Properties are known by their local name, so that publishers' own copies of them count too.
_ROLES = {
    "pref": "prefLabel",
    "alt": "altLabel hasExactSynonym",
    "hidden": "hiddenLabel",
    "label": "label",
    "form": "literalForm nodeLiteral value",
    "definition": "definition description IAO_0000115",
    "comment": "comment",
    "note": "scopeNote",
    "notation": "notation",
    "broader": "broader broaderGeneric broaderPartitive broaderInstantial broaderPreferred",
    "narrower": "narrower narrowerGeneric narrowerPartitive narrowerInstantial",
    "superclass": "subClassOf",
    "related": "related",
    "scheme": "inScheme topConceptOf",
    "top": "hasTopConcept",
    "deprecated": "deprecated",
    "status": "status term_status",
    "successor": "isReplacedBy replacedBy IAO_0100001",
    "predecessor": "replaces",
}
_ROLE_OF_NAME = {name: role for role, names in _ROLES.items() for name in names.split()}
_INVERSES = {"narrower": "broader", "top": "scheme", "predecessor": "successor"}
_CLASSES = {str(OWL.Class), str(RDFS.Class), str(OWL.DeprecatedClass)}
_CONTAINERS = {str(SKOS.ConceptScheme), str(SKOS.Collection), str(SKOS.OrderedCollection), str(OWL.Ontology)}
_BUILT_IN = tuple(str(namespace) for namespace in (OWL, RDF, RDFS, SKOS, XSD))
_RETIRED = ("deprecated", "obsolete", "retired")


def read_concepts(quads: Iterable[Quad]) -> list[Concept]:
    graph = _Graph(quads)
    skos, classes = graph.skos_concepts(), graph.classes()
    # A SKOS file often declares a few classes, and an ontology a few concepts: the majority is the content.
    is_ontology = len(classes - skos) > len(skos)
    nodes = classes if is_ontology else skos
    concepts = {node: graph.concept(node) for node in sorted(nodes)}
    if is_ontology:
        for node in graph.instances(classes):
            concepts[node] = graph.concept(node)
        for node, concept in concepts.items():
            concept.broader += graph.links["superclass"].get(node, []) + concept.types
    _name_blank_nodes(concepts)
    return list(concepts.values())


def _name_blank_nodes(concepts: dict[str, Concept]) -> None:
    names: dict[str, str] = {}
    uses: dict[str, int] = defaultdict(int)
    for node, concept in concepts.items():
        if node.startswith("_:") and concept.pref_labels:
            label = concept.label("en")
            uses[label] += 1
            names[node] = concept.iri = made_up_iri(label if uses[label] == 1 else f"{label} {uses[label]}")
    for concept in concepts.values() if names else ():
        for links in (concept.broader, concept.related, concept.replaced_by):
            links[:] = [names.get(node, node) for node in links]


class _Graph:
    """The statements that matter, by role and subject."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self.links: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self.literals: dict[str, dict[str, list[tuple[str, str]]]] = defaultdict(dict)
        roles: dict[str, str | None] = {str(RDF.type): "type"}
        for quad in quads:
            predicate = quad.predicate.value
            if predicate not in roles:
                roles[predicate] = _ROLE_OF_NAME.get(local_name(_node(quad.predicate)))
            if (role := roles[predicate]) is None:
                continue
            subject, value = _node(quad.subject), quad.object
            if isinstance(value, Literal):
                self.literals[role].setdefault(subject, []).append((value.language or UNTAGGED, value.value))
            elif role in _INVERSES:
                self.links[_INVERSES[role]].setdefault(_node(value), []).append(subject)
            else:
                self.links[role].setdefault(subject, []).append(_node(value))

    def _typed(self, types: set[str]) -> set[str]:
        return {node for node, found in self.links["type"].items() if not types.isdisjoint(found)}

    def _linked(self, role: str) -> set[str]:
        return set(self.links[role]).union(*self.links[role].values())

    def skos_concepts(self) -> set[str]:
        kinds = {node for node, above in self.links["superclass"].items() if str(SKOS.Concept) in above}
        untyped = {*self.literals["pref"], *self.links["pref"]} - self.links["type"].keys()
        found = self._typed({str(SKOS.Concept), *kinds}) | self._linked("broader") | untyped
        return found - self._typed(_CONTAINERS) - set().union(*self.links["scheme"].values())

    def classes(self) -> set[str]:
        found = self._typed(_CLASSES) | self._linked("superclass")
        return {node for node in found if not node.startswith(("_:", *_BUILT_IN))}

    def instances(self, classes: set[str]) -> list[str]:
        return sorted(node for node in self._typed(classes) - classes if not node.startswith("_:"))

    def _values(self, role: str, node: str) -> Iterator[tuple[str, str]]:
        yield from self.literals[role].get(node, ())
        for holder in self.links[role].get(node, ()):  # a SKOS-XL label, or a note with provenance
            yield from self.literals["form"].get(holder, ())

    def _texts(self, role: str, node: str) -> Texts:
        texts: Texts = {}
        for tag, text in sorted(self._values(role, node)):  # 'en' comes before 'en-gb'
            add_text(texts, primary_language(tag), tidy(text))
        return texts

    def concept(self, node: str) -> Concept:
        def links(role: str) -> list[str]:
            return list(self.links[role].get(node, ()))

        def literals(role: str) -> list[str]:
            return [tidy(text) for _, text in self.literals[role].get(node, ())]

        types = links("type")
        states = [local_name(state).lower() for state in links("status") + literals("status")]
        concept = Concept(
            iri=node,
            pref_labels=self._texts("label", node) | self._texts("pref", node),
            alt_labels=self._texts("alt", node),
            hidden_labels=self._texts("hidden", node),
            definitions=self._texts("definition", node) or self._texts("comment", node),
            scope_notes=self._texts("note", node),
            notations=literals("notation"),
            broader=links("broader"),
            related=links("related"),
            types=types,
            schemes=links("scheme"),
            replaced_by=links("successor") + literals("successor"),
            deprecated=any(flag.lower() in ("true", "1") for flag in literals("deprecated"))
            or any(state in _RETIRED for state in states)
            or str(OWL.DeprecatedClass) in types,
        )
        if not concept.pref_labels and self._named_by_iri(node, types):
            name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", local_name(node))
            add_text(concept.pref_labels, UNTAGGED, tidy(name))
        return concept

    def _named_by_iri(self, node: str, types: list[str]) -> bool:
        """Ontologies often have no labels; in SKOS a node without one is a link out of the file."""
        if node.startswith("_:") or str(SKOS.Concept) in types or re.search(r"\d{4}", local_name(node)):
            return False
        has_labels = any((self.literals["label"], self.literals["pref"], self.links["pref"]))
        return bool(types) or node in self.links["superclass"] or not has_labels


def _node(term: object) -> str:
    if isinstance(term, BlankNode):
        return f"_:{term.value}"
    name = term.value if isinstance(term, NamedNode) else str(term)
    if len(name) > MAX_IRI:
        raise ThesaurusError(f"an IRI is longer than the limit of {MAX_IRI:,} characters: {name[:60]}…")
    return name
