"""From the links of a sentence's phrases to its mentions and to the confidence in each concept."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from gleanery.mapping import Evidence
from gleanery.skills.answer import Mention, SkillConcept
from gleanery.skills.match import OTHER, Match
from gleanery.skills.spotting import Sentence, Spot

if TYPE_CHECKING:
    from gleanery.skills.linker import Link

NAMED = 0.95  # the label of a technology, a language or a certificate
WORDED = 0.8  # any other label, if it is a whole mention or its kind is known
HINTED = 0.3  # the rest: ESCO's labels are often part of a phrase that means something else
MIN_LINK = 0.2  # for a link to be a mention's concept, or further evidence
MAX_EVIDENCE = 3
MAX_QUOTE = 200


def from_label(match: Match, is_mention: bool) -> SkillConcept:
    confidence = NAMED if match.is_name else WORDED if is_mention or match.kind != OTHER else HINTED
    return SkillConcept(match.iri or "", match.label, confidence, [Evidence("label", "one of its labels", match.text)])


def from_link(link: "Link", phrase: str, weight: float = 1.0) -> SkillConcept:
    evidence = Evidence("likeness", f"{min(link.likeness, 1):.2f} alike", phrase[:MAX_QUOTE])
    return SkillConcept(link.iri, link.label, min(weight * link.probability, NAMED), [evidence])


def mention(sentence: Sentence, spot: Spot, links: "list[Link]") -> Mention:
    text = sentence.text[spot.start : spot.end]
    found = Mention(
        sentence.offset + spot.start, sentence.offset + spot.end, text, spot.layer, round(spot.probability, 3)
    )
    inside = sentence.matches_in(spot.start, spot.end)
    # In "C# and .NET", the concept C# is taken.
    taken = {match.iri for match in sentence.matches if match.is_name} - {match.iri for match in inside}
    if match := next((match for match in inside if match.text == text), None):
        found.concept = from_label(match, is_mention=True)
    elif links and links[0].probability >= MIN_LINK and links[0].iri not in taken:
        found.concept = rounded(from_link(links[0], text))
    return found


def ranked(votes: Iterable[SkillConcept], limit: int) -> list[SkillConcept]:
    """Each concept once, as sure as its best vote: phrases overlap and repeat, so their votes must not add up."""
    concepts: dict[str, SkillConcept] = {}
    for vote in sorted(votes, key=lambda vote: -vote.confidence):
        if vote.iri not in concepts and len(concepts) < limit:
            concepts[vote.iri] = vote
        elif (concept := concepts.get(vote.iri)) and vote.confidence >= MIN_LINK:
            quotes = {evidence.quote for evidence in concept.evidence}
            evidence = concept.evidence + [one for one in vote.evidence if one.quote not in quotes]
            concepts[vote.iri] = replace(concept, evidence=evidence[:MAX_EVIDENCE])
    return list(concepts.values())


def rounded(concept: SkillConcept) -> SkillConcept:
    return replace(concept, confidence=round(concept.confidence, 3))
