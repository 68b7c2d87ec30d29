"""The name within a page's heading."""

import re

from gleanery.profiles.answer import Profile
from gleanery.profiles.layout import Layout
from gleanery.profiles.wording import key, tokens

_ADDITION = re.compile(r", |: | [-–—|·»] | \(| ")


def bare_name(profile: Profile, layout: Layout) -> str:
    """Without what a heading adds: "Welcome to Acme", "Acme in Sampleton", "Acme - Prices and Reviews"."""
    name = layout.wording.framing.sub("", profile.name)
    places, texts = set(tokens(profile.address or "")), {key(piece.text) for piece in layout.pieces}
    for found in _ADDITION.finditer(name):
        head, tail = name[: found.start()], name[found.end() :]
        if _is_name(head, layout) and _is_addition(tail, found[0].strip(), key(head) in texts, places, layout):
            return head
    return name if _is_name(name, layout) else profile.name


def _is_name(text: str, layout: Layout) -> bool:
    reading = layout.splitter.names.read(text)
    return bool(reading.shape) and not reading.generic and tokens(text)[-1] not in layout.wording.particles


def _is_addition(tail: str, separator: str, is_echoed: bool, places: set[str], layout: Layout) -> bool:
    """`is_echoed` if the page also has the name without it. A town after a dash tells a branch, and stays."""
    wording, words = layout.wording, tokens(tail)
    rest = [word for word in words if word not in wording.particles and word not in wording.locatives]
    if not rest or words[0] in wording.legal_forms:
        return False
    others = [word for word in rest if word not in places]
    if not others:
        return separator == "," or (is_echoed and words[0] in wording.locatives)
    is_common = all(wording.classes(word) & {"sections", "labels", "trades"} for word in others)
    is_topic = wording.sections.occur_in(tail)
    return bool(separator) and ((is_common and len(others) < len(rest)) or (is_topic and (is_common or is_echoed)))
