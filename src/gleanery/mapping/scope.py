"""Which concepts may be proposed."""

from collections.abc import Sequence
from dataclasses import dataclass

from gleanery.errors import ThesaurusError
from gleanery.thesaurus import Concept, Thesaurus
from gleanery.thesaurus.concept import local_name

Names = str | Sequence[str]


@dataclass(frozen=True)
class Scope:
    """Sets of positions, where None stands for all."""

    allowed: set[int] | None  # by type and scheme: the rankers are trained for these
    wanted: set[int] | None  # those of them that are under the given concepts

    def __contains__(self, position: int) -> bool:
        return self.wanted is None or position in self.wanted


def resolve_scope(thesaurus: Thesaurus, types: Names, schemes: Names, under: Names) -> Scope:
    by_type = [thesaurus.members(_group(name, "type", thesaurus.types)) for name in _listed(types)]
    by_scheme = [thesaurus.members(_group(name, "scheme", thesaurus.schemes)) for name in _listed(schemes)]
    by_branch = [thesaurus.branch(_one_concept(thesaurus, name)) for name in _listed(under)]
    scope = Scope(_in_all(by_type, by_scheme), _in_all(by_type, by_scheme, by_branch))
    if scope.wanted == set():
        raise ThesaurusError(f"no concept of {thesaurus.name} meets all the restrictions")
    return scope


def _listed(names: Names) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _in_all(*restrictions: list[set[int]]) -> set[int] | None:
    unions = [set().union(*choices) for choices in restrictions if choices]
    return set.intersection(*unions) if unions else None


def _group(name: str, kind: str, known: list[str]) -> str:
    """A type or scheme by its IRI or the last part of it."""
    found = [name] if name in known else [iri for iri in known if local_name(iri).lower() == name.lower()]
    if len(found) != 1:
        choices = ", ".join((found or known)[:12]) + (", ..." if len(found or known) > 12 else "")
        problem = "several have that name" if found else "no concept has it"
        raise ThesaurusError(f"the {kind} '{name}' cannot be used, as {problem}; there are: {choices or 'none'}")
    return found[0]


def _one_concept(thesaurus: Thesaurus, name: str) -> Concept:
    found = [concept for concept in thesaurus.find(name) if not concept.deprecated]
    if not found:
        raise ThesaurusError(f"{thesaurus.name} has no live concept with the label, notation or IRI '{name}'")
    if len(found) > 1:
        raise ThesaurusError(f"'{name}' names several concepts; give one of: {', '.join(c.iri for c in found)}")
    return found[0]
