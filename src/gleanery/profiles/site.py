"""Which site a page belongs to, even if it was saved to a file, and which links lead away from it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from urllib.parse import urljoin

from gleanery.profiles.wording import key
from gleanery.profiles.zones import COPYRIGHT
from gleanery.web import Document, Link
from gleanery.web.addresses import is_web_address, publisher

# A link to one of these is nobody's own website.
PLATFORMS = frozenset(
    """addthis addtoany adobe apple bing bit doubleclick facebook fb flickr goo google instagram linkedin mapquest
    multimap openstreetmap pinterest t tiktok tripadvisor twitter vimeo wa waze whatsapp wikipedia x xing yahoo yelp
    youtu youtube""".split()  # noqa: SIM905
)
_TITLE_PARTS = re.compile(r" [-–—|·:»>]+ |\| ?|: ")
_OWN_ADDRESSES = (('link[rel="canonical" i]', "href"), ('meta[property="og:url"]', "content"), ("base", "href"))


class Site:
    def __init__(self, document: Document) -> None:
        self._document = document
        stated = (self._attribute(selector, name) for selector, name in _OWN_ADDRESSES)
        self.url = next((url for url in (document.url, *stated) if is_web_address(url)), "")
        self._front_page = "/".join([*self.url.split("/")[:3], ""])

    def _attribute(self, selector: str, name: str) -> str:
        head = self._document.tree.head
        return ((node := head and head.css_first(selector)) and node.attributes.get(name)) or ""

    @cached_property
    def domain(self) -> str:
        """Without an address, it is the one that a good part of the links lead to."""
        if self.url:
            return domain_of(self.url)
        links = self._document.links
        counts = Counter(domain_of(link.url) for link in links if is_web_address(link.url))
        return next((domain for domain, count in counts.most_common(1) if count >= max(4, len(links) / 3)), "")

    @cached_property
    def names(self) -> set[str]:
        return {
            key(self._attribute('meta[property="og:site_name"]', "content")),
            key(self.domain.partition(".")[0]),
            key(self.domain),
            *self._signed_title_parts(),
        } - {""}

    def _signed_title_parts(self) -> Iterator[str]:
        """A part of the title that the copyright notice has too."""
        notices = [key(line.text[:300]) for line in self._document.lines[-6:] if COPYRIGHT.search(line.text)]
        parts = map(key, title_parts(self._document))
        return (part for part in parts if len(part) > 3 and any(part in notice for notice in notices))

    def is_elsewhere(self, url: str) -> bool:
        """Whether a link may lead to the website of someone who is listed."""
        return (
            not url.startswith(self._front_page)
            and is_web_address(url)
            and (domain := domain_of(url)) != self.domain
            and not is_platform(domain)
        )

    def address_of(self, link: Link) -> str:
        """Without its fragment. A saved page's links lead to its site; if that is unknown, they stay as written."""
        url = link.url
        if not is_web_address(url) and not is_web_address(self._document.url):
            url = (link.element.attributes.get("href") or "").strip()
            with suppress(ValueError):
                url = urljoin(self.url, url)
        return url.partition("#")[0]

    def is_other_page(self, url: str) -> bool:
        return bool(url) and url != self.url and self._is_own(url)

    def _is_own(self, url: str) -> bool:
        return domain_of(url) == self.domain if is_web_address(url) else ":" not in url.partition("/")[0]


def title_parts(document: Document) -> list[str]:
    return _TITLE_PARTS.split(document.title[:300])


def is_platform(domain: str) -> bool:
    return domain.partition(".")[0] in PLATFORMS


def domain_of(url: str) -> str:
    return _domain(url.split("://")[1 if is_web_address(url) else 0].partition("/")[0])


@lru_cache(maxsize=1 << 12)
def _domain(host: str) -> str:
    return publisher(f"http://{host}")
