"""A job offer in the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from gleanery.cli.output import Complaints, write_field, write_line
from gleanery.jobs import Offer, Skill, SpokenLanguage
from gleanery.jobs.answer import NEEDS, Place, Salary
from gleanery.progress import log

_NEED_TITLES = {"required": "required", "nice": "nice to have", "mentioned": "mentioned"}


def write_offer(offer: Offer, explain: bool) -> None:
    write_line((offer.title or "", "bold"), (f"{'  ' * bool(offer.title)}{offer.id[:200]}", "dim"))
    if not offer.is_offer:
        write_line(("failed" if offer.error else "this is no job offer", "red"), indent=2)
    for name, title, value in _facts(offer):
        if value:
            write_field(title, [str(value)])
        _write_rules([place for place in offer.evidence if place.field == name and explain])
    groups: list[tuple[str, Sequence[Skill | SpokenLanguage]]] = [
        *((_NEED_TITLES[need], [skill for skill in offer.skills if skill.need == need]) for need in reversed(NEEDS)),
        ("languages", offer.languages),
        ("dropped", offer.dropped if explain else list[Skill]()),
    ]
    for title, group in groups:
        if group and not explain:
            write_field(title, [", ".join(map(_described, group))])
        for number, one in enumerate(group if explain else ()):
            write_field("" if number else title, [f"{_described(one)}  {one.relevance:.2f}"])
            _write_rules(one.evidence)
    for warning in offer.warnings:
        write_line((warning, "yellow"), indent=2)
    write_line()


class Summary:
    def __init__(self) -> None:
        self.failures, self._counts = Complaints(), Counter[str]()

    def add(self, offer: Offer) -> None:
        if offer.error:
            self.failures.add(offer.error, "" if offer.id in offer.error else offer.id)
        self._counts.update(
            {
                "Adverts": 1,
                "offers": offer.is_offer,
                "reposts among them": offer.repost_of is not None,
                "in a language without rules": not offer.lang_supported,
                "no offers": not (offer.is_offer or offer.error),
                "failed": bool(offer.error),
            }
        )

    def write(self) -> None:
        log.info(", ".join(f"{name}: {count:,}" for name, count in self._counts.items() if count))


def _facts(offer: Offer) -> Iterator[tuple[str, str, object]]:
    job = offer.occupation
    yield "title", "", None
    yield "", "repost of", offer.repost_of
    yield (
        "occupation",
        "occupation",
        job and f"{job.label}{f', ISCO {job.isco}' * bool(job.isco)} ({job.confidence:.0%})",
    )
    yield from ((name, name, getattr(offer, name)) for name in ("company", "location", "remote", "date"))
    yield "employment_type", "employment", ", ".join(offer.employment_type).replace("_", " ")
    yield "salary", "salary", offer.salary and _pay(offer.salary)
    yield "degree", "degree", offer.degree and offer.degree.replace("_", " ")
    yield "years", "experience", _years(offer.years)
    yield "contact", "contact", offer.contact and ", ".join(filter(None, astuple(offer.contact)))


def _pay(salary: Salary) -> str:
    amounts = " to ".join(f"{amount:,.10g}" for amount in dict.fromkeys((salary.min, salary.max)) if amount)
    period = salary.period and f"per {salary.period}"
    return " ".join(filter(None, ("up to" * (salary.min is None), amounts, salary.currency, period)))


def _years(years: float | None) -> str | None:
    return f"{years:g} year{'s' * (years != 1)}" if years else None


def _described(one: Skill | SpokenLanguage) -> str:
    if isinstance(one, Skill):
        place = one.proposal and f", {'like' if one.proposal.relation == 'same' else 'under'} {one.proposal.label}?"
        notes = [one.level, _years(one.years), None if one.iri else f"new{place or ''}"]
    else:
        notes = [
            one.cefr,
            one.level and one.level.replace("_", " "),
            None if one.need == "required" else _NEED_TITLES[one.need],
        ]
    return one.label + f" ({', '.join(filter(None, notes))})" * any(notes)


def _write_rules(places: list[Place]) -> None:
    for place in places:
        where = "" if place.start is None else f" at {place.start}"
        write_line((f"“{place.quote[:60]}”{where}: {place.signal}", "dim"), indent=17)
