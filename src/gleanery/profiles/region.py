"""In which country a page's national telephone numbers are dialled."""

import re
from collections import Counter, defaultdict
from itertools import islice

import phonenumbers

from gleanery.errors import SettingsError
from gleanery.profiles import phones
from gleanery.profiles.wording import Wording, key
from gleanery.web import Document
from gleanery.web.addresses import host

SAMPLE = 8  # numbers that each likely region is tried on
MOST_TRIED = 7
_DOMAIN_ENDING = re.compile(r"(?:@|www\.)[\w.-]{1,80}\.([a-z]{2}|gov|edu)\b(?![.-]\w)")
_POSTCODES = {
    "US": re.compile(r" [A-Z]{2} \d{5}\b"),
    "GB": re.compile(r"\d[A-Z]? \d[A-Z]{2}\b"),
    "CA": re.compile(r"\d[A-Z] \d[A-Z]\d\b"),
    "AU": re.compile(r" (?:NSW|QLD|VIC|TAS|ACT|WA|SA|NT),? \d{4}\b"),
    "NL": re.compile(r"\d{4} ?[A-Z]{2} [A-Z][a-z]"),
}
_CODE_BEFORE_TOWN = re.compile(r"(?:^|, |[A-Z]-)(\d{4,5}) [A-ZÄÖÜ]", re.MULTILINE)
_FOUR_DIGITS = ("AR", "AT", "BE", "CH", "LU")
_REGION_OF_ENDING = {"UK": "GB", "GOV": "US", "EDU": "US", "IO": "", "CO": "", "TV": "", "ME": "", "AI": ""}
# For languages without a pattern file, whose code is not that of their country.
_COUNTRY_OF_LANGUAGE = {
    "sv": "SE", "da": "DK", "nb": "NO", "nn": "NO", "cs": "CZ", "el": "GR", "uk": "UA", "et": "EE", "sl": "SI",
    "sr": "RS", "ca": "ES", "eu": "ES", "gl": "ES", "cy": "GB", "ko": "KR", "vi": "VN", "ms": "MY", "he": "IL",
    "fa": "IR", "hi": "IN", "ar": "",
}  # fmt: skip
_READ = 12_000  # characters from either end of the page


def checked_region(region: str | None) -> str | None:
    code = (region or "").strip().upper().replace("UK", "GB")
    if region and code not in phonenumbers.SUPPORTED_REGIONS:
        raise SettingsError(f"'{region[:20]}' is no region; give a country's two letters, such as AT or US")
    return code or None


def infer_region(document: Document, site: str, wording: Wording) -> str | None:
    """Hints name the likely regions, and the one in which most numbers are valid wins."""
    text = document.text if len(document.text) < 2 * _READ else document.text[:_READ] + document.text[-_READ:]
    found = dict.fromkeys(phones.DIGIT_RUN.findall(text))
    runs = dict.fromkeys(run for one in found for run in phones.separated(one) if phones.may_be_number(run))
    hints = _hints(document, site, text, wording)
    for run in islice((run for run in runs if "+" in run[:2]), SAMPLE):
        code = next((n for n in (int(phones.digits(run)[:size]) for size in (1, 2, 3)) if _main_region(n)), 0)
        hints[_main_region(code)] += 0.5
    national = sorted((run for run in runs if "+" not in run[:2]), key=lambda run: len(phones.digits(run)) < 8)[:SAMPLE]
    likely = sorted((hint for hint in hints.items() if hint[0]), key=lambda hint: -hint[1])[:MOST_TRIED]
    best, best_score = None, 0.0
    for region, weight in likely:
        prior = weight / likely[0][1]
        if best_score >= 2 + prior:
            break
        valid = sum(phones.is_complete(run, region) for run in national) / (len(national) or 1)
        if (valid * len(national) >= (1 if weight > 0.35 else 2) or weight >= 1) and 2 * valid + prior > best_score:
            best, best_score = region, 2 * valid + prior
    return best


def _hints(document: Document, site: str, text: str, wording: Wording) -> dict[str, float]:
    hints: dict[str, float] = defaultdict(float)

    def add(regions: list[str], weight: float) -> None:
        for region in regions:
            hints[region] += weight / len(regions)

    add([_region_of(host(site).rpartition(".")[2])], 3)
    add([_region_of(ending) for ending in _DOMAIN_ENDING.findall(text)[:50]], 2)
    add([region for region, form in _POSTCODES.items() for _ in islice(form.finditer(text), 20)], 2.5)
    endings = (line.text.rpartition(",")[2] for line in document.lines[:500])
    add([region for end in endings if 3 < len(end) < 25 and (region := wording.countries.get(key(end)))], 1)
    declared = (document.tree.root and document.tree.root.attributes.get("lang")) or ""
    add([_region_of(declared[3:])], 0.3 if declared[3:].upper() == "US" else 1.5)  # editors write en-US everywhere
    codes = Counter(len(code) for code in _CODE_BEFORE_TOWN.findall(text))
    lang = document.lang or wording.language_of(text[:3000])
    for place, region in enumerate(wording.regions.get(lang) or [_region_of(_COUNTRY_OF_LANGUAGE.get(lang, lang))]):
        fits = codes[4 if region in _FOUR_DIGITS else 5] / (codes.total() or 1)
        add([region], 0.8 / (place + 1) + 0.7 * fits * (lang != "en"))
    return hints


def _region_of(letters: str) -> str:
    code = _REGION_OF_ENDING.get(letters.upper(), letters.upper())
    return code if code in phonenumbers.SUPPORTED_REGIONS else ""


def _main_region(code: int) -> str:
    return (
        region if (region := phonenumbers.region_code_for_country_code(code)) in phonenumbers.SUPPORTED_REGIONS else ""
    )
