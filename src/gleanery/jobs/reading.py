"""One advert to its record: segments, blocks, fields, and then the skills in their context."""

import re
from dataclasses import dataclass, field, replace

from gleanery.errors import InputError
from gleanery.jobs.annotation import Annotator, Sentence, split_sentences
from gleanery.jobs.answer import Offer
from gleanery.jobs.blocks import DEMANDING, OWN, assign_blocks, mark_edges, sections
from gleanery.jobs.company import read_company
from gleanery.jobs.genre import is_offer
from gleanery.jobs.location import locations
from gleanery.jobs.names import Names
from gleanery.jobs.segments import Segmenter
from gleanery.jobs.sheet import FOREIGN, Sheet
from gleanery.jobs.terms import read_terms
from gleanery.jobs.title import read_title
from gleanery.jobs.wording import Wording
from gleanery.skills import Ontology
from gleanery.text.language import guess_language
from gleanery.web import Document
from gleanery.web.page import page_from_text
from gleanery.web.structured import Item, items

MAX_TEXT = 300_000  # characters of a page's text
MIN_SAMPLE = 120  # characters that can tell a language
LANGUAGE_SAMPLE = 1200
_BEFORE_CONJUNCTION = re.compile(r"(\w+) (\w+) $")


@dataclass(frozen=True)
class Draft:
    """An offer with its fields, whose skills are still to be weighed."""

    offer: Offer
    sentences: list[Sentence] = field(default_factory=list)


class AdvertReader:
    def __init__(self, ontology: Ontology, wording: Wording, lang: str | None, context: bool) -> None:
        self._ontology, self._wording, self._lang, self._context = ontology, wording, lang, context
        self._names = Names(wording)

    def draft(self, offer: Offer, document: Document, template: list[float]) -> Draft:
        postings = [item for item in items(document) if item.is_a("JobPosting")]
        posting = postings[0] if len({one.text("title") for one in postings}) == 1 else None
        if posting and (described := _described(posting, document)):
            document, template = described, [0] * len(described.lines)
        if len(document.text) > MAX_TEXT:
            raise InputError(
                f"it has {len(document.text):,} characters of text; the limit for an advert is {MAX_TEXT:,}"
            )
        segmenter = Segmenter(document, self._wording)
        segments = segmenter.segments(template)
        assign_blocks(segments, self._wording)
        sheet = Sheet(document, segmenter.text, segments, posting, offer.columns, self._wording)
        title, shown = read_title(self._names, sheet)
        company = read_company(self._names, sheet, title, shown)
        location = next(locations(self._names, sheet, title, shown, company), None)
        mark_edges(segments, shown, self._wording)
        offer.text, offer.lang = document.text, self._language(sheet)
        offer.lang_supported = offer.lang is None or offer.lang in self._wording.languages
        if not offer.lang_supported:
            offer.warnings.append(
                f"there are no rules for its language ({offer.lang}), so blocks and levels are missed"
            )
        lang = offer.lang if offer.lang and offer.lang_supported else "en"
        sentences = list(split_sentences(segments, self._ontology.find(segmenter.text, lang), self._wording))
        has_skills = any(sentence.matches for sentence in sentences if sentence.segment.block not in FOREIGN)
        offer.is_offer = bool(posting) or is_offer(
            sheet, self._names, title.text if title else "", has_skills, offer.lang_supported
        )
        if not offer.is_offer:
            return Draft(offer)
        for name, value in (("title", title), ("company", company), ("location", location)):
            if value:
                offer.evidence.append(place := sheet.place(name, value))
                setattr(offer, name, place.quote)
        read_terms(sheet, offer)
        offer.blocks = sections(segments)
        for sentence in sentences:
            self._add_shortened(sentence, lang)
            self._add_unknown(sentence, lang)
        return Draft(offer, sentences)

    def finish(self, draft: Draft, threshold: float) -> None:
        annotator = Annotator(draft.offer, self._wording, self._context)
        for sentence in draft.sentences:
            annotator.read(sentence)
        annotator.finish(threshold)

    def _language(self, sheet: Sheet) -> str | None:
        """Of the advert itself, which may differ from that of the site around it."""
        longest = sorted(sheet.segments, key=lambda one: (one.block not in OWN, -min(len(one.text), 200)))
        sample = " ".join(segment.text[:300] for segment in longest[:30])[:LANGUAGE_SAMPLE]
        if self._lang or not sample:
            return self._lang
        lang = guess_language(sample)
        return lang if lang in self._wording.languages or len(sample) > MIN_SAMPLE else "en"

    def _add_shortened(self, sentence: Sentence, lang: str) -> None:
        """The first language of "der deutschen und englischen Sprache" shares the noun of the second."""
        for match in [match for match in sentence.matches if match.code and " " in match.text]:
            opening = sentence.text[: match.start - sentence.start]
            if (word := _BEFORE_CONJUNCTION.search(opening[-40:])) and self._wording.cues["and"].fullmatch(word[2]):
                start, phrase = match.start - len(word[0]), f"{word[1]} {match.text.rpartition(' ')[2]}"
                found = [
                    replace(one, start=start, end=start + len(word[1]), text=word[1])
                    for one in self._ontology.find(phrase, lang)
                    if one.code
                ]
                if found and all(one.end <= start or one.start > start for one in sentence.matches):
                    sentence.matches = sorted(sentence.matches + found[:1], key=lambda one: one.start)

    def _add_unknown(self, sentence: Sentence, lang: str) -> None:
        block = sentence.segment.block
        if block in (*DEMANDING, "stack") or (
            block in (*OWN, "description") and any(one.is_name for one in sentence.matches)
        ):
            known = [match.moved(-sentence.start) for match in sentence.matches]
            guessed = [match.moved(sentence.start) for match in self._ontology.unknown(sentence.text, known, lang)]
            sentence.matches = sorted(sentence.matches + guessed, key=lambda match: match.start)


def _described(posting: Item, document: Document) -> Document | None:
    """The advert from the page's data, where a script would have had to show it."""
    parts = [
        text for key in ("description", "responsibilities", "qualifications", "skills") for text in posting.texts(key)
    ]
    if posting.syntax != "json-ld" or not parts:
        return None
    described = page_from_text(document.url, "\n\n".join(parts)).document
    shown = set(document.text.split())
    return (
        described if 2 * sum(word in shown for word in described.text.split()) < len(described.text.split()) else None
    )
