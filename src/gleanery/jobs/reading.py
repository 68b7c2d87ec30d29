"""One advert to its record: segments, blocks, fields, and then the skills in their context."""

from collections import Counter
from dataclasses import dataclass, field

from gleanery.errors import InputError
from gleanery.jobs.annotation import DEMANDING, Annotator, Sentence, split_sentences
from gleanery.jobs.answer import Offer
from gleanery.jobs.blocks import OWN, assign_blocks, mark_edges, sections
from gleanery.jobs.naming import GENDERS, Naming
from gleanery.jobs.segments import Segment, Segmenter
from gleanery.jobs.sheet import Sheet
from gleanery.jobs.terms import read_terms
from gleanery.jobs.wording import Wording
from gleanery.skills import Ontology
from gleanery.text.language import guess_language
from gleanery.web import Document
from gleanery.web.page import page_from_text
from gleanery.web.structured import Item, items

MAX_TEXT = 300_000  # characters of a page's text
FRAGMENT = 300  # characters; a shorter text cannot show that it is an advert
LANGUAGE_SAMPLE = 1200
MAX_TITLES = 5  # a page with more, and without requirements, lists jobs


@dataclass(frozen=True)
class Draft:
    """An offer with its fields, whose skills are still to be weighed."""

    offer: Offer
    sentences: list[Sentence] = field(default_factory=list)


class AdvertReader:
    def __init__(self, ontology: Ontology, wording: Wording, lang: str | None, context: bool) -> None:
        self._ontology, self._wording, self._lang, self._context = ontology, wording, lang, context
        self._naming = Naming(wording)

    def draft(self, offer: Offer, document: Document, template: list[float]) -> Draft:
        postings = [item for item in items(document) if item.is_a("JobPosting")]
        posting = postings[0] if len({one.text("title") for one in postings}) == 1 else None
        if posting and (described := _described(posting, document)):
            document, template = described, [0] * len(described.lines)
        if len(document.text) > MAX_TEXT:
            raise InputError(f"it has {len(document.text):,} characters of text; the limit for an advert is {MAX_TEXT:,}")
        segmenter = Segmenter(document, self._wording)
        segments = segmenter.segments(template)
        assign_blocks(segments, self._wording)
        sheet = Sheet(document, segmenter.text, segments, posting, offer.columns, self._wording)
        title, shown = self._naming.title(sheet)
        company = self._naming.company(sheet, title, shown)
        location = self._naming.location(sheet, title, shown, company)
        mark_edges(segments, shown)
        offer.text, offer.lang = document.text, self._language(sheet)
        offer.lang_supported = offer.lang is None or offer.lang in self._wording.languages
        if not offer.lang_supported:
            offer.warnings.append(f"there are no rules for its language ({offer.lang}), so blocks and levels are missed")
        lang = offer.lang if offer.lang and offer.lang_supported else "en"
        sentences = list(split_sentences(segments, self._ontology.find(segmenter.text, lang), self._wording))
        offer.is_offer = posting is not None or self._is_offer(sheet, title.text if title else "", sentences, offer.lang_supported)
        if not offer.is_offer:
            return Draft(offer)
        for name, value in (("title", title), ("company", company), ("location", location)):
            if value:
                offer.evidence.append(place := sheet.place(name, value))
                setattr(offer, name, place.quote)
        read_terms(sheet, offer)
        offer.blocks = sections(segments)
        for sentence in sentences:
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
        return lang if lang in self._wording.languages or len(sample) > FRAGMENT else "en"

    def _add_unknown(self, sentence: Sentence, lang: str) -> None:
        block = sentence.segment.block
        if block in (*DEMANDING, "stack") or (block in (*OWN, "description") and any(one.is_name for one in sentence.matches)):
            known = [match.moved(-sentence.start) for match in sentence.matches]
            guessed = [match.moved(sentence.start) for match in self._ontology.unknown(sentence.text, known, lang)]
            sentence.matches = sorted(sentence.matches + guessed, key=lambda match: match.start)

    def _is_offer(self, sheet: Sheet, title: str, sentences: list[Sentence], has_rules: bool) -> bool:
        wording, text = self._wording, "\n".join(segment.text for segment in sheet.segments)
        blocks = Counter(segment.block for segment in sheet.segments if not segment.rank)
        has_own = any(blocks[kind] for kind in ("requirements", "nice", "responsibilities"))
        if not has_own and (wording.any("closed").search(f"{sheet.document.title} {text[:FRAGMENT]}") or self._is_list(sheet.segments)):
            return False
        has_role = bool(GENDERS.search(title) or wording.any("roles").search(title))
        hiring = len({found.lower() for found in wording.any("hiring").findall(text[:20_000])})
        has_skills = any(sentence.matches for sentence in sentences)
        if len(sheet.text) <= FRAGMENT or not has_rules:
            return bool(hiring or has_role or (has_skills and (has_own or not has_rules or not sheet.document.tree.css_first("head > title"))))
        asking = sum(bool(wording.any("experience").search(one.text) and len(one.text) < 250) for one in sentences[:400])
        parts = sum(bool(blocks[kind]) for kind in ("requirements", "responsibilities", "offer"))
        signs = has_role + bool(GENDERS.search(title)) + min(hiring, 2) + parts + min(asking, 2) / 2 + bool(sheet.labelled("location"))
        return signs >= 3 or (signs >= 2 and len(text) < 5 * FRAGMENT and bool(hiring or has_role or asking))

    def _is_list(self, segments: list[Segment]) -> bool:
        short = (one.text for one in segments if len(one.text) < 80 and (one.rank or one.line.element.tag == "a"))
        return len({text for text in short if self._wording.any("roles").search(text)}) > MAX_TITLES


def _described(posting: Item, document: Document) -> Document | None:
    """The advert from the page's data, where a script would have had to show it."""
    parts = [text for key in ("description", "responsibilities", "qualifications", "skills") for text in posting.texts(key)]
    if posting.syntax != "json-ld" or not parts:
        return None
    described = page_from_text(document.url, "\n\n".join(parts)).document
    shown = set(document.text.split())
    return described if 2 * sum(word in shown for word in described.text.split()) < len(described.text.split()) else None
