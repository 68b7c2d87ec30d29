"""Profiles that a page states for machines, and how they complete those that it shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gleanery.profiles.answer import Evidence, Profile
from gleanery.profiles.combining import MOST_COMPARED, add_email, add_printed, endings, fill, has_contact
from gleanery.profiles.fields import MAX_DESCRIPTION
from gleanery.profiles.layout import Layout
from gleanery.profiles.names import MAX_NAME
from gleanery.profiles.splitting import EMAIL
from gleanery.profiles.wording import key
from gleanery.text.words import tidy
from gleanery.web.structured import Item, items

WORKS = ("Article", "NewsArticle", "BlogPosting", "Product", "Recipe", "Event", "JobPosting", "DiscussionForumPosting")
_NO_PROFILES = (*WORKS, "PostalAddress", "ContactPoint", "WebSite", "WebPage", "Offer", "Review", "ListItem")
_LISTED_AS = (
    "",
    "item",
    "itemListElement",
    "mainEntity",
    "about",
    "member",
    "employee",
    "department",
    "subOrganization",
    "location",
)
_ADDRESS_LINES = (("streetAddress",), ("addressLocality",), ("addressRegion", "postalCode"), ("addressCountry",))


class Stated:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        found = items(layout.document)
        self.is_about_work = any(item.is_a(*WORKS) and not item.parent for item in found)
        self.profiles = [profile for item in filter(self._is_listed, found) if (profile := self._read(item))]
        self.names = {key(profile.name) for profile in self.profiles}

    def _is_listed(self, item: Item) -> bool:
        """Not an author, a venue or the site's owner."""
        frame = self._layout.frames.get(item.element) if item.element else None
        is_part = item.role not in _LISTED_AS or (
            item.role == "location" and item.parent and not item.parent.is_a("Organization")
        )
        is_owner = key(item.text("name")) in self._layout.site.names and not item.parent
        return not (item.is_a(*_NO_PROFILES) or is_part or is_owner or (frame and frame.zone == "chrome"))

    def _read(self, item: Item) -> Profile | None:
        name = (
            item.text("name") or tidy(f"{item.text('givenName')} {item.text('familyName')}") or item.text("legalName")
        )
        profile = Profile(name, "person" if item.is_a("Person") else "business", self._address(item))
        for holder in (item, *item.children("contactPoint"), *item.children("address")):
            for field, property_name in (("phone", "telephone"), ("fax", "faxNumber")):
                for printed, own_field in self._numbers(holder.texts(property_name), field):
                    add_printed(profile, printed, own_field, self._layout.region)
            for email in EMAIL.findall(" ".join(holder.texts("email"))):
                add_email(profile, email)
        site = self._layout.site
        profile.website = next(filter(site.is_elsewhere, item.texts("url") + item.texts("sameAs")), None)
        profile.description = item.text("description")[:MAX_DESCRIPTION] or None
        profile.category = ", ".join(item.texts("category") or item.texts("servesCuisine")) or None
        profile.role = item.text("jobTitle") or None
        profile.evidence = [Evidence(item.syntax, name, self._layout.document.url)]
        return profile if 0 < len(name) <= MAX_NAME and has_contact(profile) else None

    def _numbers(self, texts: list[str], field: str) -> Iterator[tuple[str, str]]:
        parts = (self._layout.splitter.split(tidy(text), field, self._layout.region) for text in texts)
        return ((part.text, part.field or field) for each in parts for part in each if part.kind == "phone")

    def _address(self, item: Item) -> str | None:
        for holder in (*item.children("address")[:1], item):
            lines = (" ".join(filter(None, map(holder.text, names))) for names in _ADDRESS_LINES)
            if holder.text("streetAddress") or holder.text("addressLocality"):
                return ", ".join(line.strip(", ") for line in lines if line)
        return ", ".join(line.strip(", ") for line in next(iter(item.texts("address")), "").splitlines()) or None

    def is_topic(self, profile: Profile) -> bool:
        """Sites state their owner on every page, so a lone item counts only if the page is named after it."""
        return not self.is_about_work and key(self._layout.heading).startswith(key(profile.name))

    def complete(self, shown: Sequence[Profile]) -> list[Profile]:
        """Fills the gaps of the profiles that are shown, and returns the stated ones that are not."""
        by_name: dict[str, list[Profile]] = defaultdict(list)
        by_number: dict[str, list[Profile]] = defaultdict(list)
        for profile in shown:
            by_name[key(profile.name)].append(profile)
            for ending in endings(profile):
                by_number[ending].append(profile)
        unseen = []
        for stated in self.profiles:
            namesakes = by_name.get(key(stated.name), [])
            callers = [one for ending in endings(stated) for one in by_number.get(ending, [])[:MOST_COMPARED]]
            both = [one for one in callers if key(one.name) == key(stated.name)]
            if match := next((ones[0] for ones in (both, namesakes, callers) if len(ones) == 1), None):
                fill(match, stated)
            elif not namesakes and not callers:
                unseen.append(stated)
        return unseen
