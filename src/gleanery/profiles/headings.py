"""The name within a page's heading."""

import re
from collections.abc import Sequence

from gleanery.profiles.answer import Profile
from gleanery.profiles.layout import Layout
from gleanery.profiles.pieces import Piece
from gleanery.profiles.site import title_parts
from gleanery.profiles.wording import key, tokens

_ADDITION = re.compile(r", |: | [-–—|·»] | \(| ")


def bare_name(profile: Profile, layout: Layout) -> str:
    """Without what a heading adds: "Welcome to Acme", "Acme in Sampleton", "Acme - Prices and Reviews"."""
    name = layout.wording.framing.sub("", profile.name)
    places, texts = set(tokens(profile.address or "")), {key(piece.text) for piece in layout.pieces}
    if name not in layout.document.title:
        texts.update(map(key, title_parts(layout.document)))
    for found in _ADDITION.finditer(name):
        head, tail = name[: found.start()], name[found.end() :]
        if _is_name(head, layout) and _is_addition(tail, found[0].strip(), key(head) in texts, places, layout):
            return head
    return name if _is_name(name, layout) else profile.name


def _is_name(text: str, layout: Layout) -> bool:
    reading = layout.splitter.names.read(text)
    is_whole = bool(reading.shape) and tokens(text)[-1] not in layout.wording.particles
    return is_whole and not reading.generic and text.count("(") == text.count(")")


def _is_addition(tail: str, separator: str, is_echoed: bool, places: set[str], layout: Layout) -> bool:
    """`is_echoed` if the page also has the name without it. A town after a dash tells a branch, and stays."""
    wording, words = layout.wording, tokens(tail)
    rest = [word for word in words if word not in wording.particles and word not in wording.locatives]
    if not rest or words[0] in wording.legal_forms:
        return False
    others = [word for word in rest if word not in places]
    if not others:
        return separator in (",", "(") or (words[0] in wording.locatives and (is_echoed or "," in tail))
    is_common = all(word in wording.sections or word in wording.trades for word in others)
    if not separator:
        return is_echoed and is_common and bool(wording.framing.search(" " + tail.partition(",")[0]))
    is_topic = all(word in wording.sections or word == "&" for word in others)
    return is_topic or (is_common and len(others) < len(rest)) or (is_echoed and wording.sections.occur_in(tail))


def join_heading_lines(name: Piece, members: Sequence[Piece]) -> None:
    """A heading may have the given name above the family name."""
    lines = [piece for piece in members[:3] if piece.frame.heading and piece.frame.block is name.frame.block]
    if len(lines) == 2 and all(
        piece.row >= 0 and " " not in piece.text and not piece.reading.generic for piece in lines
    ):
        lines[0].field = lines[1].field = "name_part"
