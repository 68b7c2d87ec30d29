"""Which profiles are of the same business. Branches share names and numbers, so addresses keep them apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from gleanery.profiles.answer import Profile
from gleanery.profiles.combining import endings, is_namesake
from gleanery.profiles.site import domain_of
from gleanery.profiles.wording import Wording, tokens

MOST_CANDIDATES = 8  # for each key, which keeps the search linear
MOST_MEMBERS = 4  # of a group that a newcomer is compared with


@dataclass(slots=True)
class _Marks:
    name: str  # without legal forms and titles
    type: str
    contacts: frozenset[str]
    domain: str
    numbers: tuple[str, ...]  # of the address
    words: frozenset[str]  # likewise, for its street and its town
    street: str


def same_groups(profiles: Sequence[Profile], wording: Wording) -> list[list[int]]:
    """The positions of each business's profiles. One that would fit two branches joins neither."""
    marks = [_marks(profile, wording) for profile in profiles]
    groups: list[list[int]] = []
    holders: dict[object, list[int]] = defaultdict(list)
    # The fullest come first, so that a fragment meets all branches.
    for at in sorted(
        range(len(marks)), key=lambda at: (not marks[at].numbers, not marks[at].words, not marks[at].contacts)
    ):
        own, keys = marks[at], list(_keys(marks[at]))
        candidates = {group for one in keys for group in holders[one][-MOST_CANDIDATES:]}
        ties = {group: _tie(own, [marks[other] for other in groups[group][:MOST_MEMBERS]]) for group in candidates}
        strongest = max(ties.values(), default=0)
        best = [group for group, tie in ties.items() if tie == strongest > 0]
        if len(best) > 1 and own.numbers:  # it shows that those groups are one
            best = [min(best)]
        if len(best) != 1:
            best = [len(groups)]
            groups.append([])
        groups[best[0]].append(at)
        for one in keys:
            if best[0] not in holders[one][-MOST_CANDIDATES:]:
                holders[one].append(best[0])
    return sorted(map(sorted, groups))


def _marks(profile: Profile, wording: Wording) -> _Marks:
    skipped = (wording.legal_forms, wording.particles, wording.honorifics)
    name = [word for word in tokens(profile.name) if word != "&" and not any(word in words for words in skipped)]
    address = tokens(profile.address or "")
    parts = profile.address_parts
    street = tokens(parts.street if parts and parts.street else (profile.address or "").partition(",")[0])
    return _Marks(
        " ".join(name) or profile.name,
        profile.type,
        endings(profile) | {email.lower() for email in profile.emails},
        domain_of(profile.website) if profile.website else "",
        tuple(word for word in address if not word.isalpha()),
        frozenset(word for word in address if word.isalpha() and len(word) > 2),
        "".join(word for word in street if word.isalpha()),
    )


def _keys(marks: _Marks) -> Iterator[object]:
    yield from marks.contacts
    yield "name", marks.name.replace(" ", "")
    if marks.numbers:
        yield marks.name[:4], marks.numbers[0], marks.street[:4]
    if marks.domain:
        yield marks.name[:4], marks.domain


def _tie(own: _Marks, members: list[_Marks]) -> int:
    """How much speaks for joining a group; 0 if anything speaks against it."""
    strongest = 0
    for other in members:
        place = _same_place(own, other)
        if place is False:
            return 0
        shares_contact = not own.contacts.isdisjoint(other.contacts)
        is_same_name = own.name == other.name or fuzz.token_sort_ratio(own.name, other.name) >= 92
        # Colleagues share a surname, an office and a switchboard.
        if not is_same_name and ("person" in (own.type, other.type) or not is_namesake(own.name, other.name)):
            continue
        shares_site = bool(own.domain) and own.domain == other.domain and not (own.contacts and other.contacts)
        is_placed = bool(place) and (is_same_name or not (own.contacts and other.contacts))
        strongest = max(strongest, 2 * shares_contact + 2 * is_placed + (shares_site and is_same_name))
    return strongest


def _same_place(a: _Marks, b: _Marks) -> bool | None:
    """None if one has no address, or names only a town that fits."""
    if not (a.words or a.numbers) or not (b.words or b.numbers):
        return None
    if not (a.numbers and b.numbers):
        return None if a.words <= b.words or b.words <= a.words else False
    fewer, more = sorted((set(a.numbers), set(b.numbers)), key=len)
    shorter, longer = sorted((a.words, b.words), key=len)
    foreign = [word for word in shorter - longer if not any(word[:3] == other[:3] for other in longer)]
    is_same_street = not (a.street and b.street) or fuzz.partial_ratio(a.street[:-2], b.street[:-2]) >= 80
    is_same_town = not foreign or (len(fewer) > 1 and is_same_street)
    return fewer <= more and is_same_town
