"""Fetching pages politely. A failure costs one page."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, urlsplit

from gleanery import files, settings
from gleanery.cache import Cache
from gleanery.errors import BusyError, FetchError, InputError, SkippedError
from gleanery.parallel import ordered_map
from gleanery.store import DAY
from gleanery.web.addresses import authorization, without_credentials
from gleanery.web.http import AGENT, Http, Reply, Request
from gleanery.web.pace import Pace, Rate
from gleanery.web.page import Page, is_page_type, page_from_reply

if TYPE_CHECKING:
    from protego import Protego

HOST_DELAY = 1.0
CONNECTIONS = 64
MAX_REDIRECTS = 10
MAX_ROBOTS_BYTES = 2 << 20
MIN_DOWNLOAD_SPEED = 10_000  # bytes a second
DEAD_FOR = 300  # seconds in which a host that gave no robots.txt is not asked again


@dataclass
class _Robots:
    rules: "Protego | FetchError | None" = None
    expires: float = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Fetcher:
    """Threads may share a fetcher. What is left out comes from the settings.

    `delay` is the least time between two pages of one host. `refresh` fetches a cached page again.
    Without `trusts_user`, as in a service, no address is `trusted` and the setting `allow_private` does not count.
    """

    def __init__(
        self,
        *,
        offline: bool = False,
        allow_private: bool = False,
        delay: float | None = None,
        timeout: float | None = None,
        refresh: bool = False,
        trusts_user: bool = True,
    ) -> None:
        self._offline = offline or settings.flag("offline")
        self._allow_private = allow_private or (trusts_user and settings.flag("allow_private"))
        self._trusts_user = trusts_user
        delay = settings.number("host_delay") if delay is None else delay
        self._delay = HOST_DELAY if delay is None else delay
        self._refresh = refresh and not self._offline
        self._http, self._cache = Http(timeout), Cache("pages")
        self._paces = lru_cache(maxsize=10_000)(lambda host: Pace())
        self._robots = lru_cache(maxsize=10_000)(lambda origin, public_only: _Robots())
        self._lock = threading.Lock()
        self._rebuild = partial(
            Fetcher,
            offline=self._offline,
            allow_private=self._allow_private,
            delay=self._delay,
            timeout=timeout,
            refresh=refresh,
            trusts_user=trusts_user,
        )

    def __reduce__(self) -> tuple[Callable[[], "Fetcher"], tuple[()]]:
        return self._rebuild, ()

    def fetch(self, url: str, *, trusted: bool = False) -> Page:
        """`trusted` is for an address that the user gave: its own host may then be private."""
        trusted = trusted and self._trusts_user
        # What was fetched from a private address must not answer a request that may not go there.
        key = (without_credentials(url).partition("#")[0], self._allow_private, trusted)
        cacheable = not authorization(url)
        if cacheable and not self._refresh and (known := self._cache.get(key)):
            return Page(*known)
        try:
            reply = self._get(Request(url, wanted=is_page_type), trusted, polite=True)
            page = page_from_reply(reply.url, reply.headers.get("content-type"), reply.body)
        except (FetchError, InputError) as error:
            raise _about(url, error) from None
        if cacheable and "no-store" not in reply.headers.get("cache-control", "").lower():
            self._cache.put(key, (page.url, page.title, page.text, page.html), DAY)
        return page

    def fetch_many(self, urls: Iterable[str], *, trusted: bool = False) -> Iterator[Page | FetchError]:
        """Each page or its error, in order. Hosts are asked at the same time."""

        def attempt(url: str) -> Page | FetchError:
            try:
                return self.fetch(url, trusted=trusted)
            except FetchError as error:
                return error

        return ordered_map(attempt, urls, CONNECTIONS)

    def download(self, url: str, accept: str, on_progress: Callable[[float], None]) -> Reply:
        """One file that the user asked for, of any type. That is no crawling, so robots.txt does not apply."""
        request = Request(
            url,
            headers={"Accept": accept},
            max_bytes=files.MAX_BYTES,
            min_speed=MIN_DOWNLOAD_SPEED,
            on_progress=on_progress,
        )
        try:
            return self._get(request, trusted=True, polite=False)
        except FetchError as error:
            raise _about(url, error) from None

    def _get(self, request: Request, trusted: bool, polite: bool) -> Reply:
        reply = self._follow(request, trusted, polite)
        reply.raise_unless_ok()
        if reply.status == 202 or not reply.body.strip():  # as from a check for bots
            raise FetchError(f"the reply has no content (HTTP {reply.status})")
        return reply

    def _follow(self, request: Request, trusted: bool, polite: bool) -> Reply:
        """Follow redirects, and check each step as if it were the first."""
        if self._offline:
            raise SkippedError("not fetched, because Gleanery is offline")
        url, credentials = without_credentials(request.url).partition("#")[0], authorization(request.url)
        first, visited = _split(url), set()
        for _ in range(MAX_REDIRECTS + 1):
            parts = _split(url)
            is_own = parts.hostname == first.hostname
            keeps_login = parts.netloc == first.netloc and parts.scheme in (first.scheme, "https")
            step = replace(
                request,
                url=url,
                headers={**request.headers, **(credentials if keeps_login else {})},
                public_only=not (self._allow_private or (trusted and is_own)),
            )
            delay = self._permitted_delay(step) if polite else 0
            with self._lock:
                pace: Pace = self._paces(parts.netloc.lower()) if polite else Pace()
            rate = None if parts.netloc in visited else Rate(1, delay)
            visited.add(parts.netloc)
            reply = pace.retry(partial(self._send, step, pace, rate))
            if not reply.location:
                return reply
            url = without_credentials(reply.location).partition("#")[0]
        raise FetchError(f"it redirects more than {MAX_REDIRECTS} times")

    def _send(self, request: Request, pace: Pace, rate: Rate | None) -> Reply:
        pace.wait(rate)
        reply = self._http.send(request)
        reply.raise_if_busy()
        return reply

    def _permitted_delay(self, request: Request) -> float:
        parts = _split(request.url)
        origin = f"{parts.scheme}://{parts.netloc.lower()}"
        with self._lock:
            robots: _Robots = self._robots(origin, request.public_only)
        with robots.lock:
            if robots.rules is None or robots.expires < time.monotonic():
                try:
                    robots.rules, lifetime = self._read_robots(origin, request.public_only), DAY
                except FetchError as error:
                    robots.rules, lifetime = error, DEAD_FOR
                robots.expires = time.monotonic() + lifetime
            rules = robots.rules
        if isinstance(rules, FetchError):
            raise FetchError(f"its robots.txt cannot be had: {rules}" if isinstance(rules, BusyError) else str(rules))
        if not rules.can_fetch(request.url, AGENT):
            raise FetchError("the site's robots.txt forbids it; save the page from a browser and give the file")
        return max(self._delay, rules.crawl_delay(AGENT) or 0)

    def _read_robots(self, origin: str, public_only: bool) -> "Protego":
        """By RFC 9309, a missing file allows everything and a failing server nothing."""
        from protego import Protego

        key = ("robots", origin, self._allow_private, public_only)
        if self._refresh or (text := self._cache.get(key)) is None:
            reply = self._follow(Request(f"{origin}/robots.txt", max_bytes=MAX_ROBOTS_BYTES), not public_only, False)
            if reply.status >= 500:
                reply.raise_unless_ok()
            text = reply.body.decode("utf-8-sig", "replace") if reply.status < 300 else ""
            self._cache.put(key, text, DAY)
        return Protego.parse(text)


def _split(url: str) -> SplitResult:
    try:
        if (parts := urlsplit(url)).scheme in ("http", "https") and parts.hostname:
            return parts
    except ValueError:
        pass
    raise FetchError("only valid http:// and https:// addresses are fetched")


def _about(url: str, error: Exception) -> FetchError:
    kind = SkippedError if isinstance(error, SkippedError) else FetchError
    return kind(f"{without_credentials(url)[:200]}: {error}")
