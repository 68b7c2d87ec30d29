"""A whole directory: its indexes, its list pages, and the detail page of each entry."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from gleanery.errors import FetchError
from gleanery.parallel import chunks
from gleanery.profiles.answer import Profile, ProfileAnswer, kind_of
from gleanery.profiles.combining import distinct, fill, is_namesake
from gleanery.web import Fetcher, Page
from gleanery.web.addresses import host, is_web_address, publisher
from gleanery.web.given import Given, parsed

AT_ONCE = 12  # pages, which show each other's template
MAX_EMPTY_STEPS = 3  # from page to page without a profile
_PAGE_NUMBER = re.compile(r"(?:[?&/](?:page|p)[=/])?\d+/?$|/$")  # the next page of an index is no step deeper

Reader = Callable[[Sequence[Given]], list[ProfileAnswer]]


class Crawl:
    """List pages come first, so that a limit costs details rather than entries."""

    def __init__(self, first: ProfileAnswer, read: Reader, fetcher: Fetcher, max_pages: int, is_given: bool) -> None:
        """The host of an address that the user gave may be private; one that a search found may not."""
        self._whole, self._read, self._fetcher, self._max_pages = first, read, fetcher, max_pages
        self._trusted_host = host(first.source) if is_given and is_web_address(first.source) else None
        self._seen, self._asked = {first.source, *first.pages}, 1
        self._waiting: deque[tuple[str, int]] = deque()
        self._unread: list[str] = []

    def run(self) -> None:
        """Adds all that it finds to the first page's answer."""
        whole = self._whole
        self._queue(whole, 0)
        while batch := [self._waiting.popleft() for _ in range(min(len(self._waiting), self._allowed(), AT_ONCE))]:
            for (_, empty_steps), answer in zip(batch, self._visit([url for url, _ in batch]), strict=True):
                whole.profiles += answer.profiles
                whole.chains += answer.chains
                self._queue(answer, empty_steps)
        whole.profiles = distinct(whole.profiles)
        unjoined = self._join_details()
        whole.unvisited = [*(url for url, _ in self._waiting), *unjoined, *self._unread]
        if not all(map(is_web_address, self._unread)):
            whole.warnings.append("a saved page that does not name its site cannot be followed; give its address")
        if left := len(self._waiting) + len(unjoined):
            whole.warnings.append(f"the limit of {self._max_pages:,} pages left {left:,} unvisited; raise --max-pages")
        if self._unread and not whole.profiles:
            whole.error = (
                f"{whole.source}: no profile was found, and {len(self._unread):,} of its pages could not be read"
            )
        whole.kind = kind_of(whole.profiles) if whole.profiles else whole.kind

    def _allowed(self) -> int:
        return max(self._max_pages - self._asked, 0)

    def _queue(self, answer: ProfileAnswer, empty_steps: int) -> None:
        empty_steps = 0 if answer.profiles else empty_steps + 1
        for url in answer.unvisited if empty_steps <= MAX_EMPTY_STEPS else ():
            if url not in self._seen:
                self._seen.add(url)
                if is_web_address(url):
                    is_next_page = _PAGE_NUMBER.sub("", url) == _PAGE_NUMBER.sub("", answer.source)
                    self._waiting.append((url, max(empty_steps - is_next_page, 0)))
                else:
                    self._unread.append(url)

    def _join_details(self) -> list[str]:
        """Returns the addresses that the limit left out."""
        cards: dict[str, list[Profile]] = defaultdict(list)
        for profile in self._whole.profiles:
            if profile.detail_page and is_web_address(profile.detail_page) and profile.detail_page not in self._seen:
                cards[profile.detail_page].append(profile)
        # A page that different entries link to is about none of them.
        urls = [url for url, ones in cards.items() if len(ones) == 1]
        allowed = self._allowed()
        for batch in chunks(urls[:allowed], AT_ONCE):
            for url, answer in zip(batch, self._visit(batch), strict=True):
                if len(alike := [one for one in answer.profiles if is_namesake(cards[url][0].name, one.name)]) == 1:
                    fill(cards[url][0], alike[0])
        return urls[allowed:]

    def _visit(self, urls: list[str]) -> list[ProfileAnswer]:
        self._asked += len(urls)
        fetched = self._fetcher.fetch_many(urls, trusted=all(host(url) == self._trusted_host for url in urls))
        answers = self._read([self._checked(url, page) for url, page in zip(urls, fetched, strict=True)])
        for answer in answers:
            if answer.error:
                self._unread.append(answer.source)
                self._whole.warnings.append(f"not read: {answer.error}")
            self._whole.warnings += [f"{answer.source}: {warning}" for warning in answer.warnings]
            self._whole.pages += answer.pages
        return answers

    def _checked(self, url: str, found: Page | FetchError) -> Given:
        if isinstance(found, Page) and publisher(found.url) != publisher(url):
            return Given(url, error=f"{url}: it leads to another site")
        return parsed(url, found)
