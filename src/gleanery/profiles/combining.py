"""Adding values to a profile, and joining two accounts of the same entry."""

from collections.abc import Iterable

from rapidfuzz import fuzz

from gleanery.profiles import phones
from gleanery.profiles.answer import TEXT_FIELDS, Profile
from gleanery.profiles.wording import key, tokens

MOST_COMPARED = 30  # earlier values that a new one is compared with
MIN_LIKENESS = 85


def add_number(profile: Profile, printed: str, field: str, e164: str | None) -> None:
    """`field` is "phone", "mobile", "fax" or "phone and fax"."""
    voice = [profile.mobiles, profile.phones] if field == "mobile" else [profile.phones, profile.mobiles]
    for lists in [voice] * (field != "fax") + [[profile.fax]] * ("fax" in field):
        if not any(phones.is_same(printed, known) for numbers in lists for known in numbers[:MOST_COMPARED]):
            lists[0].append(printed)
            profile.e164 |= {printed: e164} if e164 else {}


def add_printed(profile: Profile, printed: str, field: str, region: str | None) -> None:
    number = phones.parse(printed, region)
    if field not in ("fax", "phone and fax", "mobile"):
        field = "mobile" if number and number.is_mobile else "phone"
    add_number(profile, printed, field, number and number.e164)


def add_email(profile: Profile, address: str) -> None:
    if address.lower() not in map(str.lower, profile.emails[:MOST_COMPARED]):
        profile.emails.append(address)


def has_contact(profile: Profile) -> bool:
    return bool(profile.address or profile.phones or profile.mobiles or profile.emails)


def endings(profile: Profile) -> frozenset[str]:
    """The last digits of its numbers, which are the same in the national and the international form."""
    return frozenset(phones.digits(profile.e164.get(one, one))[-7:] for one in profile.phones + profile.mobiles)


def is_namesake(a: str, b: str) -> bool:
    return fuzz.token_set_ratio(" ".join(tokens(a)), " ".join(tokens(b))) >= MIN_LIKENESS


def fill(profile: Profile, other: Profile) -> None:
    """Add what the other has. An address or a description gives way to one that goes on where it ends."""
    if other.address and set(tokens(profile.address or "")) < set(tokens(other.address)):
        profile.address, profile.address_parts = other.address, other.address_parts
    if key(other.description or "").startswith(key(profile.description or "")[:-10]) and len(
        other.description or ""
    ) > len(profile.description or ""):
        profile.description = other.description
    for field in (*TEXT_FIELDS, "detail_page"):
        setattr(profile, field, getattr(profile, field) or getattr(other, field))
    add_lists(profile, other)


def add_lists(profile: Profile, other: Profile) -> None:
    for field, numbers in (("phone", other.phones), ("mobile", other.mobiles), ("fax", other.fax)):
        for printed in numbers:
            add_number(profile, printed, field, other.e164.get(printed))
    for email in other.emails:
        add_email(profile, email)
    profile.other |= {label: value for label, value in other.other.items() if label not in profile.other}
    profile.sources += [source for source in other.sources if source not in profile.sources[-MOST_COMPARED:]]
    profile.evidence += [one for one in other.evidence if one not in profile.evidence[-MOST_COMPARED:]]


def distinct(profiles: Iterable[Profile]) -> list[Profile]:
    """A card that is printed twice is one profile, also if one print has less."""
    kept: list[Profile] = []
    exact: dict[object, Profile] = {}
    latest: dict[str, Profile] = {}
    for profile in profiles:
        name, numbers = key(profile.name), endings(profile)
        rest = () if numbers else (profile.detail_page, *profile.other.values())
        identity = (name, key(profile.address or ""), numbers, frozenset(profile.emails), rest)
        first = exact.get(identity) or latest.get(name)
        if first and (identity in exact or _is_reprint(profile, first)):
            fill(first, profile)
        else:
            kept.append(profile)
            exact[identity] = latest[name] = profile
    return kept


def _is_reprint(a: Profile, b: Profile) -> bool:
    """Of two namesakes, one has only what the other has too. A person may be in two lists, for two duties."""
    values = [{*endings(one), *one.emails} for one in (a, b)]
    places = [set(tokens(one.address or "")) for one in (a, b)]
    is_other_list = [one.signal for one in a.evidence[:1]] != [one.signal for one in b.evidence[:1]]
    if a.type == b.type == "person" and is_other_list and not (a.address and b.address) and not (a.emails and b.emails):
        return True
    return (
        all(x <= y or y <= x for x, y in (values, places))
        and (bool(values[0] & values[1] or places[0] & places[1]) or not (has_contact(a) and has_contact(b)))
        and all(b.other.get(label, value) == value for label, value in a.other.items())
        and (a.detail_page == b.detail_page or not (a.detail_page and b.detail_page))
    )
