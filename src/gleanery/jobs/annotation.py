"""Skills, languages, the degree and the years of an advert: each match read in its sentence and its block."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from gleanery.jobs.answer import DEGREES, LANGUAGE_LEVELS, LEVELS, NEEDS, Need, Offer, Place, Skill, SpokenLanguage
from gleanery.jobs.blocks import DEMANDING, OWN, RELEVANCE
from gleanery.jobs.cues import Demand, tokenize
from gleanery.jobs.degrees import Degree, find_degrees, lowest
from gleanery.jobs.levels import bind_levels
from gleanery.jobs.needs import bind_needs
from gleanery.jobs.segments import Segment
from gleanery.jobs.wording import Wording
from gleanery.skills import Match
from gleanery.text.words import label_key, sentence_spans

ASKED = 0.8  # the relevance of a demand outside the requirements
GENERAL = 0.7  # a general term in running text says less than a name does
TEMPLATE = 0.75  # what a line loses that all pages of the site have
MAX_SENTENCE = 2000  # characters
PROSE = 300  # characters of a paragraph that is no list of demands, whatever its heading
MAX_YEARS = 25
_LANGUAGE_LEVEL = {"expert": "very_good"}
_CEFR_LEVEL = {"A1": "basic", "A2": "basic", "B1": "good", "B2": "good", "C1": "very_good", "C2": "fluent"}


@dataclass(slots=True)
class Sentence:
    start: int
    text: str
    segment: Segment
    matches: list[Match]  # with offsets in the page


@dataclass(slots=True)
class Reading:
    match: Match
    demand: Demand
    need: Need
    is_stated: bool  # the need comes from a heading or a word for it, and is no guess
    relevance: float
    signal: str


def split_sentences(segments: list[Segment], matches: list[Match], wording: Wording) -> Iterator[Sentence]:
    starts = [match.start for match in matches]
    for segment in segments:
        for first, last in sentence_spans(segment.text, wording.abbreviations):
            for start in range(segment.start + first, segment.start + last, MAX_SENTENCE):
                end = min(start + MAX_SENTENCE, segment.start + last)
                inside = [
                    one for one in matches[bisect_left(starts, start) : bisect_left(starts, end)] if one.end <= end
                ]
                yield Sentence(start, segment.text[start - segment.start : end - segment.start], segment, inside)


def bind(sentence: str, spans: list[tuple[int, int]], wording: Wording) -> list[Demand]:
    """What the sentence demands of each span. They are in order and do not overlap."""
    tokens = tokenize(sentence, spans, wording)
    bind_levels(tokens, wording)
    bind_needs(tokens)
    return [token.demand for token in tokens if token.demand]


class Annotator:
    """Without `context`, every match counts in full, as in the plain annotation that the pipeline starts from."""

    def __init__(self, offer: Offer, wording: Wording, context: bool) -> None:
        self._offer, self._wording, self._context = offer, wording, context
        self._readings: list[Reading] = []
        self._degrees: list[tuple[Need, str, Place]] = []
        self._years: list[tuple[float, Place]] = []

    def read(self, sentence: Sentence) -> None:
        is_near = not self._context or sentence.segment.block in (*OWN, "description")
        degrees = list(find_degrees(sentence.text, self._wording)) if is_near else []
        matches = [one.moved(-sentence.start) for one in sentence.matches if not self._is_cue(one)]
        # A name keeps its words, as "Scrum Master" does; "a nursing degree" is a degree first.
        degrees = [one for one in degrees if not any(_overlap(one, match) for match in matches if match.is_name)]
        things: list[Match | Degree] = [match for match in matches if not any(_overlap(one, match) for one in degrees)]
        things = sorted([*things, *degrees], key=lambda thing: thing.start)
        demands = bind(sentence.text, [(thing.start, thing.end) for thing in things], self._wording) if things else []
        block = self._block(sentence) if things else sentence.segment.block
        by_need: dict[Need, list[Degree]] = {}
        for thing, demand in zip(things, demands, strict=True):
            if isinstance(thing, Match):
                self._readings.append(self._weigh(sentence, block, thing, demand))
            elif block != "company" and (block != "responsibilities" or demand.need):
                by_need.setdefault(demand.need or ("nice" if block == "nice" else "required"), []).append(thing)
        for need, named in by_need.items():
            if name := lowest([one.name for one in named]):
                self._degrees.append(
                    (need, name, self._place("degree", f"{need}, {block}", sentence, named[0].start, named[-1].end))
                )
        if is_near and block != "nice":
            self._read_years(sentence, block)

    def _is_cue(self, match: Match) -> bool:
        """An ontology may have a group that is called "knowledge"."""
        return not match.is_name and bool(self._wording.cues.of(match.text))

    def _block(self, sentence: Sentence) -> str:
        """Running text has no headings, so each sentence must say what it is about."""
        block, text, wording = sentence.segment.block, sentence.text, self._wording
        if not self._context:
            return "description"
        if block in ("description", "company") and wording.any("stack").search(text):
            return "stack"
        if (
            block == "description"
            and wording.headings["responsibilities"].match(text)
            and not any(wording.cues[kind].search(text) for kind in ("required", "knowledge", "good", "expert"))
        ):
            return "responsibilities"
        if block in ("description", "requirements") and not sentence.segment.is_item:
            is_employer = wording.any("employer_voice").match(text) or wording.any("employer_verbs").search(text[:80])
            if is_employer and not wording.any("reader").search(text):
                return "company"
            is_asking = (
                wording.any("reader").search(text)
                or wording.any("experience").search(text)
                or wording.cues["required"].search(text)
            )
            if len(sentence.segment.text) > PROSE and not is_asking:
                return "description"
        return block

    def _weigh(self, sentence: Sentence, block: str, match: Match, demand: Demand) -> Reading:
        segment = sentence.segment
        is_prose = block == "description"
        usual: Need = "nice" if block == "nice" else "required" if block in ("requirements", "title") else "mentioned"
        usual = "required" if usual == "mentioned" and demand.is_asked and block in ("description", "stack") else usual
        need = demand.need if demand.need and not (block == "nice" and demand.need == "required") else usual
        need = "mentioned" if need == "required" and block == "responsibilities" and not demand.is_asked else need
        relevance, notes = RELEVANCE[block], [f"{block} ({segment.signal})" if block == segment.block else block]
        if is_prose and need != "mentioned":
            relevance = ASKED
        elif is_prose and not match.is_name:
            relevance *= GENERAL
        if segment.template and block not in (*OWN, "title") and relevance < ASKED:
            relevance *= 1 - TEMPLATE * segment.template
            notes.append(f"template {segment.template:.0%}")
        if doubt := self._doubt(sentence, block, match, demand):
            relevance = min(relevance, RELEVANCE["furniture"])
            notes.append(doubt)
        notes = notes if self._context else ["label"]
        notes += [f"{name} from “{words}”" for name, words in demand.reasons.items()]
        is_stated = block in DEMANDING or demand.need is not None
        return Reading(
            match.moved(sentence.start), demand, need, is_stated, relevance if self._context else 1, "; ".join(notes)
        )

    def _doubt(self, sentence: Sentence, block: str, match: Match, demand: Demand) -> str:
        wording, after = self._wording, sentence.text[match.end :].lstrip(" -,")
        if match.code:
            if wording.any("no_language").match(after):
                return "no language here"
            is_spoken = demand.is_asked or demand.need or wording.any("speaking").search(sentence.text)
            return "" if is_spoken or block in (*DEMANDING, "title") else "no demand to speak it"
        if block == "title" and wording.any("roles").fullmatch(match.text):
            return "the name of the job"
        if match.kind != "technology" or demand.is_asked:
            return ""
        is_employer = (
            block not in (*OWN, "title") and label_key(match.text) in label_key(self._offer.company or "").split()
        )
        is_firm = wording.any("firm_after").match(after) or wording.firm_before.search(
            sentence.text[: match.start][-30:]
        )
        return "the name of a firm" if is_employer or (is_firm and block not in DEMANDING) else ""

    def _read_years(self, sentence: Sentence, block: str) -> None:
        wording, text = self._wording, sentence.text
        found = list(wording.years.finditer(text))
        is_ours = wording.cues["pronouns"].match(text) and not wording.any("reader").search(text)
        if not found or self._block(sentence) == "company" or (is_ours and block != "requirements"):
            return
        for one, demand in zip(found, bind(text, [one.span() for one in found], wording), strict=True):
            before, after = text[max(one.start() - 25, 0) : one.start()], text[one.end() :].lstrip(" -")
            is_experience = wording.any("experience").search(text) or block == "requirements" or wording.is_demand(text)
            is_other = wording.any("no_experience").match(after) or wording.any("not_before_years").search(before)
            years = wording.read_years(one[0])
            if is_experience and not is_other and years <= MAX_YEARS and demand.need in (None, "required"):
                self._years.append((years, self._place("years", block, sentence, *one.span())))

    def _place(self, name: str, signal: str, sentence: Sentence, start: int, end: int) -> Place:
        start, end = sentence.start + start, sentence.start + end
        return Place(name, signal, self._offer.text[start:end], start, end)

    def finish(self, threshold: float) -> None:
        offer, groups = self._offer, dict[str, list[Reading]]()
        for reading in self._readings:
            groups.setdefault(reading.match.code or reading.match.iri or label_key(reading.match.text), []).append(
                reading
            )
        for readings in groups.values():
            kept = [reading for reading in readings if reading.relevance >= threshold]
            skill = self._skill(kept or readings)
            if kept and (code := kept[0].match.code):
                offer.languages.append(_language(code, skill, kept))
            else:
                (offer.skills if kept else offer.dropped).append(skill)
        offer.skills.sort(key=lambda skill: (-NEEDS.index(skill.need), -skill.relevance))
        offer.operation_areas = [skill.label for skill in offer.skills if skill.kind in ("field", "industry")]
        if not offer.degree and (
            required := [(name, place) for need, name, place in self._degrees if need == "required"]
        ):
            names = {name for name, _ in required}
            offer.degree, place = min(required, key=lambda entry: DEGREES.index(entry[0]))
            offer.degree = "degree_or_vocational" if offer.degree == "vocational" and len(names) > 1 else offer.degree
            offer.evidence.append(place)
        if self._years and offer.years is None:
            offer.years, place = max(self._years, key=lambda entry: entry[0])
            offer.evidence.append(place)

    def _skill(self, readings: list[Reading]) -> Skill:
        def strength(reading: Reading) -> tuple[bool, int]:
            return reading.is_stated, NEEDS.index(reading.need)

        best = max(readings, key=strength)
        demands = [reading.demand for reading in readings if strength(reading) == strength(best)]
        demands = demands if any(one.level for one in demands) or best.is_stated else [one.demand for one in readings]
        levels = ["expert" if one.level == "fluent" else one.level for one in demands if one.level]
        places = [
            Place(
                "skill", one.signal, self._offer.text[one.match.start : one.match.end], one.match.start, one.match.end
            )
            for one in (best, *(other for other in readings if other is not best))
        ]
        return Skill(
            best.match.label,
            best.match.iri,
            places[0].quote,
            best.match.kind,
            best.need,
            max(levels, key=LEVELS.index, default=None),
            max((one.years for one in demands if one.years and one.years <= MAX_YEARS), default=None),
            round(max(reading.relevance for reading in readings), 2),
            places,
        )


def _overlap(degree: Degree, match: Match) -> bool:
    return degree.start < match.end and match.start < degree.end


def _language(code: str, skill: Skill, readings: list[Reading]) -> SpokenLanguage:
    cefr = next(filter(None, (reading.demand.cefr for reading in readings)), None)
    levels = [_LANGUAGE_LEVEL.get(level, level) for reading in readings if (level := reading.demand.level)]
    level = max(levels, key=LANGUAGE_LEVELS.index, default=_CEFR_LEVEL.get(cefr or ""))
    for place in skill.evidence:
        place.field = "language"
    return SpokenLanguage(code, skill.label, skill.need, level, cefr, skill.relevance, skill.evidence)
