"""Profiles that a page states for machines, and how they complete those that it shows."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from gleanery.profiles.answer import Evidence, Profile
from gleanery.profiles.combining import add_email, add_printed, endings, fill, has_contact
from gleanery.profiles.fields import MAX_DESCRIPTION
from gleanery.profiles.layout import Layout
from gleanery.profiles.names import MAX_NAME
from gleanery.profiles.postal import MAX_ADDRESS
from gleanery.profiles.splitting import EMAIL
from gleanery.profiles.wording import key
from gleanery.text.words import tidy
from gleanery.web.structured import Item, items

MAX_VALUE = 500  # characters
_WORKS = ("Article", "NewsArticle", "BlogPosting", "Product", "Recipe", "Event", "JobPosting", "DiscussionForumPosting")
_NO_PROFILES = (*_WORKS, "PostalAddress", "ContactPoint", "WebSite", "WebPage", "Offer", "Review", "ListItem")
_LISTED_AS = (
    *("", "item", "itemListElement", "mainEntity", "about", "itemReviewed"),
    *("member", "employee", "department", "subOrganization"),
)
_ADDRESS_LINES = (("streetAddress",), ("addressLocality",), ("addressRegion", "postalCode"), ("addressCountry",))


class Stated:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        found = items(layout.document)
        self.is_about_work = any(item.is_a(*_WORKS) and not item.parent for item in found)
        self.profiles = [profile for item in filter(self._is_listed, found) if (profile := self._read(item))]
        self.names = {key(profile.name) for profile in self.profiles}

    def is_topic(self, profile: Profile) -> bool:
        """Sites state their owner on every page, so a lone item counts only if the page is named after it."""
        return not self.is_about_work and key(self._layout.heading).startswith(key(profile.name))

    def complete(self, shown: Sequence[Profile]) -> list[Profile]:
        """Fills the gaps of the profiles that are shown, and returns the stated ones that are not."""
        holders: dict[tuple[str, str], list[Profile]] = defaultdict(list)
        for profile in shown if self.profiles else ():
            for mark in _marks(profile):
                holders[mark].append(profile)
        unseen = []
        for stated in self.profiles:
            alike = [holders[mark] for mark in _marks(stated) if mark in holders]
            if match := next((ones[0] for ones in alike if len(ones) == 1), None):
                fill(match, stated)
            elif not alike:
                unseen.append(stated)
        return unseen

    def _is_listed(self, item: Item) -> bool:
        """Not an author, a venue or the site's owner."""
        frame = self._layout.frames.get(item.element) if item.element else None
        is_branch = item.role == "location" and item.parent is not None and item.parent.is_a("Organization")
        is_owner = not item.parent and key(item.text("name", MAX_VALUE)) in self._layout.site.names
        is_other = item.is_a(*_NO_PROFILES) or is_owner or (frame is not None and frame.zone == "chrome")
        return (item.role in _LISTED_AS or is_branch) and not is_other

    def _read(self, item: Item) -> Profile | None:
        text, texts = partial(item.text, longest=MAX_VALUE), partial(item.texts, longest=MAX_VALUE)
        name = text("name") or tidy(f"{text('givenName')} {text('familyName')}") or text("legalName")
        if not key(name) or len(name) > MAX_NAME:
            return None
        profile = Profile(name, "person" if item.is_a("Person") else "business", _address(item))
        for holder in (item, *item.children("contactPoint"), *item.children("address")):
            self._add_contacts(profile, holder)
        profile.website = next(filter(self._layout.site.is_elsewhere, texts("url") + texts("sameAs")), None)
        profile.description = item.text("description", MAX_DESCRIPTION) or None
        profile.category = ", ".join(texts("category") or texts("servesCuisine")) or None
        profile.role = text("jobTitle") or None
        profile.evidence = [Evidence(item.syntax, name, self._layout.document.url)]
        return profile if has_contact(profile) else None

    def _add_contacts(self, profile: Profile, holder: Item) -> None:
        split, region = self._layout.splitter.split, self._layout.region
        for field, name in (("phone", "telephone"), ("fax", "faxNumber")):
            for part in (part for text in holder.texts(name, MAX_VALUE) for part in split(tidy(text), field, region)):
                if part.kind == "phone":
                    add_printed(profile, part.text, part.field, region)
        for email in EMAIL.findall(" ".join(holder.texts("email", MAX_VALUE))):
            add_email(profile, email)


def _marks(profile: Profile) -> list[tuple[str, str]]:
    """What it can be known by, the surest first."""
    name, numbers = key(profile.name), sorted(endings(profile))
    return [*((name, number) for number in numbers), (name, ""), *(("", number) for number in numbers)]


def _address(item: Item) -> str | None:
    lines = next(iter(item.texts("address", MAX_ADDRESS)), "").splitlines()
    for holder in (item, *item.children("address")[:1]):
        text = partial(holder.text, longest=MAX_ADDRESS)
        if text("streetAddress") or text("addressLocality"):
            lines = [" ".join(map(text, names)) for names in _ADDRESS_LINES]
    return ", ".join(filter(None, (line.strip(", ") for line in lines))) or None
