"""Whether profiles are of persons or of businesses. A list mostly has one kind, so its entries vote."""

from collections.abc import Sequence
from statistics import fmean

from gleanery.profiles.answer import Profile
from gleanery.profiles.layout import Layout
from gleanery.profiles.names import Names
from gleanery.profiles.wording import tokens

SURE = 1.0
MIN_VOTE = 0.3


def settle_types(profiles: Sequence[Profile], layout: Layout) -> None:
    leanings = [_leaning(profile, layout.splitter.names) for profile in profiles]
    vote = fmean(leanings) + 0.25 * layout.is_about_staff
    for profile, leaning in zip(profiles, leanings, strict=True):
        is_person = leaning >= SURE or (vote > MIN_VOTE and leaning > -0.5)
        profile.type = "person" if is_person else "business"
        if is_person:
            profile.contact_person = None
        elif not profile.contact_person:
            profile.role = None


def has_mailbox(name: str, emails: Sequence[str]) -> bool:
    """A person's name is before the @, and a firm's after it."""
    words = [word for word in tokens(name) if len(word) > 2]
    halves = (email.lower().partition("@") for email in emails[:5])
    return any(word in mailbox and word not in domain for mailbox, _, domain in halves for word in words)


def _leaning(profile: Profile, names: Names) -> float:
    """Towards a person if positive."""
    reading = names.read(profile.name)
    if not reading.person:
        return -reading.business or -0.2
    has_role = bool(profile.role and not profile.contact_person)
    return (
        reading.person
        + 0.35 * has_mailbox(profile.name, profile.emails)
        + 0.35 * has_role
        - 0.5 * bool(profile.contact_person)
    )
