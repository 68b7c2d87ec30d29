"""A mapping answer as text."""

from gleanery.cli.output import write_line
from gleanery.editing import Change
from gleanery.mapping import Answer, Candidate, Evidence, Finding, Methods
from gleanery.mapping.answer import WORTH_SHOWING
from gleanery.text.models import NO_MODEL

BRIEF_EVIDENCE = 2


def write_answer(answer: Answer, explain: bool) -> None:
    plausible = [candidate for candidate in answer.winners if candidate.confidence >= WORTH_SHOWING]
    write_line((answer.term[:200], "bold"), "  ", _verdict(answer, bool(plausible)))
    for warning in own_warnings(answer):
        write_line((warning, "yellow"), indent=2)
    if explain:
        for title, candidates in (("Same", answer.same), ("Broader", answer.broader)):
            write_line((title if candidates else f"{title}: none", "underline"), indent=2)
            for candidate in candidates:
                _write_candidate(candidate, candidate.evidence)
        if answer.methods:
            _write_methods(answer.methods, _why_empty(answer))
    else:
        for candidate in answer.same + answer.broader if answer.exact else plausible:
            _write_candidate(candidate, candidate.evidence[:BRIEF_EVIDENCE])
    write_line()


def own_warnings(answer: Answer | Change) -> list[str]:
    """Without the one about the model, which is told once for the run."""
    return [warning for warning in answer.warnings if not warning.startswith(NO_MODEL)]


def _verdict(answer: Answer, has_suggestions: bool) -> tuple[str, str]:
    if best := answer.accepted:
        return f"{'is' if best.relation == 'same' else 'goes under'} “{best.label}”", "green"
    if answer.status == "reviewed":
        return "has no concept, as decided in review", "red"
    if answer.exact:
        return f"is a label of {len(answer.same)} concepts; a clear --context, --under or --type can choose", "yellow"
    if has_suggestions:
        return "has suggestions, none sure enough to accept", "yellow"
    return "failed" if answer.error else "not found", "red"


def _write_candidate(candidate: Candidate, evidence: list[Evidence]) -> None:
    iri = candidate.iri + (" (made up)" if candidate.iri_made_up else "")
    write_line(
        f"{candidate.confidence:4.0%} {candidate.relation:<8}", (candidate.label, "bold"), (f"  {iri}", "dim"), indent=2
    )
    if len(candidate.path) > 1:
        write_line((" › ".join(candidate.path), "cyan"), indent=15)
    _write_evidence(evidence)


def _write_evidence(evidence: list[Evidence]) -> None:
    for entry in evidence:
        write_line((f"{entry.signal}: ", "dim"), entry.detail, indent=15)
        if entry.quote:
            write_line((f"“{entry.quote}”", "italic"), (f" {entry.url or '(the context)'}", "dim"), indent=17)


def _why_empty(answer: Answer) -> str:
    if answer.engine == "none":
        return "needs a search engine (--engine)"
    if answer.searched:
        return "nothing found" + (", but see the warnings" if own_warnings(answer) else "")
    return "the search failed" if answer.error else "not searched"


def _write_methods(methods: Methods, empty: str) -> None:
    _write_findings("Lexical method", methods.lexical, "nothing found")
    _write_findings("Hyponym patterns", methods.hyponyms, empty)
    _write_findings("Enumeration patterns", methods.enumerations, empty)
    best = [methods.best_of_three.label] if methods.best_of_three else []
    winners = [finding.label for finding in methods.winners]
    for title, names in (("Categories", methods.categories), ("Best of three", best), ("Set of winners", winners)):
        write_line((title, "underline"), f": {'; '.join(names) or 'none'}", indent=2)


def _write_findings(title: str, findings: list[Finding], empty: str) -> None:
    write_line((title, "underline"), "" if findings else f": {empty}", indent=2)
    for finding in findings:
        write_line(f"{finding.score:7.2f}      ", (finding.label, "bold"), indent=2)
        _write_evidence(finding.evidence)
