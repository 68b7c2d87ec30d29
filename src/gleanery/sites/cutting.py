"""From the text around a link to a description: without the site's name, its badges and the next entry."""

import re
from collections import defaultdict
from collections.abc import Iterator

from gleanery.sites.answer import Description, Form
from gleanery.sites.identity import Site
from gleanery.sites.rules import Rules, Wording
from gleanery.text.words import CLOSE, OPEN, UNMARK, WORD, sentences, words
from gleanery.web.addresses import publisher
from gleanery.web.link_context import LinkContext, Mention
from gleanery.web.names import starts_with_name, subject_of

SHORT_SENTENCE = 5  # words; one that is shorter takes the next along
MIN_WORDS = 2
MAX_WORDS = 60
NAME_WORDS = 5
LISTED_WORDS = 2  # a comma after so few stands between adjectives
_LINK = f"{OPEN}[^{CLOSE}]*{CLOSE}"
_ASIDE = r"\([^()]*\)|\[[^\[\]]*\]"
_SEPARATOR = r"\s[-–—|:·»]+\s|:\s|[–—]\s?|\s-|-\s"
_NAMED = re.compile(rf"(?P<name>[^.!?]*?(?:\.\S[^.!?]*?)*?)(?:{_SEPARATOR})\W*(?P<rest>\w.*)", re.DOTALL)
_EMOJI_NAME = rf"{OPEN}?:\w+:{CLOSE}?"
_LEADING = re.compile(rf"(?:{_ASIDE}|{_EMOJI_NAME}|{_LINK}(?=\s[-–—]\s)|[^\w(\[{OPEN}“\"«.]|\.(?!\w))*")
_NEXT_ENTRY = re.compile(
    rf"(?<=[.!?])\s+{OPEN}|\s*(?:[;|•·]\s*{OPEN}|,?\s{_LINK}\s?[-–—:]\s|\s\|+\s|\s[-–—]\s{_LINK}\W*$)"
)
_STARS = r"[☆★⭐]\W*\d[\d,.]*k?"
_TRAILING = re.compile(
    rf"\s*(?:{_ASIDE}|[(\[][^()\[\]]*|https?://\S+|{_EMOJI_NAME}|{_STARS}|[^\w.!?)\]”\"»+#{CLOSE}]+)$"
)
_PICTURES = re.compile(r"\s*[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]+")
_ONLY_BRACKET = re.compile(rf"\s*\(([^(){OPEN}]*\w \w[^(){OPEN}]*)\)\s*(?:[,;]\s*(?:\w+ )?{OPEN}|\.?$)")
_NO_SUBJECT = re.compile(rf"['’]|(?:,| \w{{1,3}})? {OPEN}[^{CLOSE}]*{CLOSE}(?:,| [^\W\d])")  # "X's owner", "X, Y and Z"
_ADDRESS = re.compile(r"https?://|www\.|[\w.-]+\.[^\W\d]{2,}(/\S*)?$")
_FOOTNOTE = re.compile(rf"\s?\[{OPEN}?\d+{CLOSE}?\]|{OPEN}\[\d+\]{CLOSE}|\s?\((?:{_LINK}[\s,|/]*)+\)")


def learn_names(found: list[Mention], site: Site, rules: Rules) -> None:
    """Add what the links call the site: words that are part of its address, or that two pages agree on."""
    pages: dict[str, set[str]] = defaultdict(set)
    for mention in found:
        for context in mention.contexts:
            if len(context.anchor.split()) <= 3 and not _is_pointer(context.anchor, rules):
                pages[subject_of(context.anchor)].add(mention.page)
    own = "".join(site.names)
    site.names |= {name for name, using in pages.items() if len(name) > 1 and (len(using) > 1 or name in own)}


def descriptions(mention: Mention, site: Site, rules: Rules) -> Iterator[Description]:
    by = publisher(mention.page, rules.shared_hosts)
    for context in mention.contexts:
        for quote, text, form in _readings(context, mention, site, rules):
            if not WORD.search(re.sub(_LINK, "", text)):  # only the names of other things
                continue
            wording = rules.language_of(text.translate(UNMARK), mention.lang)
            text, form = _tidy(text, form, site, context.anchor, wording)  # noqa: PLW2901
            if MIN_WORDS <= len(WORD.findall(text)) <= MAX_WORDS and not rules.names_homepage(text):
                quoted, lang = quote.translate(UNMARK).strip(), wording.language.code
                yield Description(text, mention.page, by, quoted, form, lang, context.is_record and form != "mention")
                break


def _readings(context: LinkContext, mention: Mention, site: Site, rules: Rules) -> Iterator[tuple[str, str, Form]]:
    """Where the description may stand, the likeliest first: a quote, the text, and its form."""
    before, after = (_FOOTNOTE.sub("", side) for side in (context.before, context.after))
    anchor, line = context.anchor, context.before + context.anchor + context.after
    is_pointer = _is_pointer(anchor, rules)
    if re.search(r"[|;,•·]\s*$", before) and re.match(r"\s*[-–—:]\s", after):  # several entries share the line
        before = ""
    opening = before[_end(_LEADING, before) :]
    opens_line = not re.search(r"[^\W\d]", opening)
    sentence_start = sentences(before + "X")[-1][:-1]
    if context.neighbour and not re.match(rf"\W*(?:{_SEPARATOR})", after + " "):
        yield context.neighbour, _without_name(context.neighbour, site, anchor), "entry"
    if opens_line and (bracket := _ONLY_BRACKET.match(after)):
        yield line, bracket[1], "entry"
    elif opens_line and _NO_SUBJECT.match(after):
        yield line, sentences(anchor + after)[0], "mention"
    elif opens_line:
        yield line, after, "entry" if re.match(r"\s*(?:[^\w\s,]|[^\Wa-zß-ÿа-я])", after) else "predicate"
    elif not is_pointer and _is_defined(sentence_start, after, rules.language_of(line, mention.lang)):
        sentence = sentence_start + sentences(anchor + after)[0]
        yield sentence, sentence, "definition"
    elif not is_pointer and (aside := _apposition(after, rules.language_of(line, mention.lang))):
        yield sentence_start + sentences(anchor + after)[0], aside, "apposition"
    elif (named := _NAMED.match(opening)) and not is_pointer and OPEN in named["name"]:
        pass  # the entry of something that links elsewhere, as in "X Guide - a book about X"
    elif (named := _NAMED.match(opening)) and _is_name(named["name"], site, anchor if not is_pointer else ""):
        yield (
            line,
            named["rest"] + ("" if is_pointer or named["rest"].rstrip()[-1] in ".([|" else anchor + after),
            "entry",
        )
    elif (
        not is_pointer
        and len(WORD.findall(sentence_start)) <= 1
        and (not sentence_start or sentence_start.strip().isalpha())
    ):
        yield sentence_start + anchor + after, after, "predicate"
    if context.neighbour:
        yield context.neighbour, _without_name(context.neighbour, site, anchor), "entry"
    if mention.lead and (subject_of(mention.title) in site.names or _is_official(context, rules)):
        yield mention.lead, mention.lead, "definition"
    if (named := _NAMED.match(anchor)) and _is_name(named["name"], site, ""):
        yield anchor, named["rest"], "entry"
    if not (opens_line or is_pointer or _NAMED.match(opening)):
        sentence = sentence_start + sentences(anchor + after)[0]
        yield sentence, sentence, "mention"


def _is_defined(start: str, after: str, wording: Wording) -> bool:
    """As in "The online shop X is …", where no preposition makes X part of another subject."""
    lead_in = words(start)
    follows = after.lstrip('»”" ')
    is_subject = 1 < len(lead_in) <= NAME_WORDS and wording.language.prepositions.isdisjoint(lead_in)
    return (
        is_subject
        and not re.search(f"[{OPEN},:–—]|\\s-", start)
        and bool(wording.copula.match(follows) or follows[:1] == "—")
    )


def _apposition(after: str, wording: Wording) -> str:
    """The "a small, friendly tea shop" of "X, a small, friendly tea shop, opens early"."""
    if not (after.startswith(", ") and wording.article.match(after[2:])):
        return ""
    parts = sentences(after[2:])[0].split(", ")
    last = next((number for number, part in enumerate(parts) if len(part.split()) > LISTED_WORDS), len(parts))
    return ", ".join(parts[: last + 1])


def _is_pointer(anchor: str, rules: Rules) -> bool:
    """It says where, and not who."""
    return bool(_ADDRESS.match(anchor)) or rules.names_homepage(anchor)


def _is_official(context: LinkContext, rules: Rules) -> bool:
    """An article links to the website of its subject by that word alone."""
    return rules.names_homepage(context.anchor) and not WORD.search(context.before) and len(context.anchor.split()) > 1


def _is_name(text: str, site: Site, anchor: str) -> bool:
    text = re.sub(_ASIDE, "", text).translate(UNMARK)
    is_called = starts_with_name(text, site.names) or bool(anchor and text.strip().casefold() == anchor.casefold())
    return is_called and len(text.split()) <= NAME_WORDS


def _without_name(text: str, site: Site, anchor: str) -> str:
    named = _NAMED.match(text)
    if named and _is_name(named["name"], site, anchor):
        return named["rest"]
    is_other_entry = (
        named and re.match(r"\s[-–—]\s", text[named.end("name") :]) and re.sub(_ASIDE, "", named["name"]).istitle()
    )
    return "" if is_other_entry else text


def _tidy(text: str, form: Form, site: Site, anchor: str, wording: Wording) -> tuple[str, Form]:
    if form != "mention":
        text = _FOOTNOTE.sub("", text[_end(_LEADING, text) :])
        first, *rest = sentences(_NEXT_ENTRY.split(text)[0]) or [""]
        is_ordinal = re.search(r" \d\d?\.$", first)  # "des 19. Jahrhunderts"
        goes_on = rest and (is_ordinal or len(first.split()) < SHORT_SENTENCE <= len(rest[0].split()))
        text = f"{first} {rest[0]}" if goes_on else first
        if copula := wording.copula.search(text):
            subject = re.sub(_ASIDE, "", text[: copula.start()]).translate(UNMARK).strip(" -–—")
            is_aside = form == "predicate" and subject.endswith(",")  # "X, also called Y, is a …"
            if form == "definition" or not subject or is_aside or _is_name(subject, site, anchor):
                # A sentence keeps its subject. An entry reads like the others without it.
                whole = f"{anchor if form == 'predicate' else subject} {text[copula.start() :]}"
                text, form = (text[copula.end() :].lstrip(" -–—"), form) if form == "entry" else (whole, "definition")
        elif form == "definition" and (named := _NAMED.match(re.sub(_ASIDE, "", text))):
            text = named["rest"]
    if form == "predicate" and len(WORD.findall(text)) >= MIN_WORDS:
        text = f"{anchor} {text}"
    while (shorter := _TRAILING.sub("", text[-200:], count=1)) != text[-200:]:
        text = text[:-200] + shorter
    text = " ".join(_PICTURES.sub("", text.translate(UNMARK)).split())
    is_phrase = form in ("entry", "apposition")
    return (text[0].upper() + text[1:] if text[:2].rstrip().islower() and is_phrase else text), form


def _end(pattern: re.Pattern[str], text: str) -> int:
    return found.end() if (found := pattern.match(text)) else 0
