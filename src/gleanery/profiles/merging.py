"""One profile from the fragments of a business on several pages or sites."""

from collections.abc import Iterable
from copy import copy

from gleanery.profiles.answer import TEXT_FIELDS, Conflict, Profile
from gleanery.profiles.combining import add_lists, is_namesake
from gleanery.profiles.matching import same_groups
from gleanery.profiles.postal import Postal
from gleanery.profiles.site import domain_of
from gleanery.profiles.wording import Wording, key, tokens
from gleanery.web.addresses import is_web_address

MOST_VERSIONS = 20
_ALIGNED = ("name", "address")  # pieces of other fields would not add up to one


def merge_profiles(profiles: Iterable[Profile]) -> list[Profile]:
    """Each business once, in the order of first mention. The given profiles are not changed."""
    given, wording = list(profiles), Wording()
    postal = Postal(wording)
    return [_merged([given[at] for at in group], postal) for group in same_groups(given, wording)]


def _merged(group: list[Profile], postal: Postal) -> Profile:
    if len(group) == 1:
        return copy(group[0])
    is_person = 2 * sum(profile.type == "person" for profile in group) > len(group)
    merged = Profile("", "person" if is_person else "business")
    for profile in group:
        add_lists(merged, profile)
        merged.conflicts += profile.conflicts
        merged.detail_page = merged.detail_page or profile.detail_page
    for field in TEXT_FIELDS:
        _vote(merged, field, group)
    merged.concepts = next((profile.concepts for profile in group if profile.category == merged.category), [])
    parts = (profile.address_parts for profile in group if profile.address == merged.address)
    merged.address_parts = next(parts, None) or (postal.parts(merged.address) if merged.address else None)
    return merged


def _vote(merged: Profile, field: str, group: list[Profile]) -> None:
    """Each site has one vote for a value. Where no value has most votes, the aligner votes word by word."""
    from gleanery.text.consensus import Version, consensus  # it brings NumPy, which reading pages does without

    same = domain_of if field == "website" else key
    holders: dict[str, list[Profile]] = {}
    for profile in group:
        if value := getattr(profile, field):
            holders.setdefault(same(value), []).append(profile)
    if not holders:
        return
    values = {spelling: str(getattr(ones[0], field)) for spelling, ones in holders.items()}
    winner = next(iter(values.values()))
    if len(holders) > 1:
        voters = {spelling: dict.fromkeys(map(_voter, ones)) for spelling, ones in holders.items()}
        best = max(values, key=lambda spelling: (len(voters[spelling]), len(spelling)))
        winner = values[best]
        versions = [Version(voter, values[spelling]) for spelling in values for voter in voters[spelling]]
        if field in _ALIGNED and 2 * len(voters[best]) <= len(versions) > 2:
            alike = [version for version in versions[:MOST_VERSIONS] if is_namesake(version.text, winner)]
            winner = (len(alike) > 2 and consensus(alike, "none").text) or winner
    setattr(merged, field, winner)
    merged.conflicts += [
        Conflict(field, values[spelling], [source for one in ones for source in one.sources])
        for spelling, ones in holders.items()
        if spelling != same(winner) and not (field == "address" and set(tokens(values[spelling])) < set(tokens(winner)))
    ]


def _voter(profile: Profile) -> str:
    source = next(iter(profile.sources), str(id(profile)))
    return domain_of(source) if is_web_address(source) else source
