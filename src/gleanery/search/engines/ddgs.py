"""DuckDuckGo and others through the ddgs package, which scrapes them and has its own HTTP client."""

from importlib.util import find_spec
from urllib.request import getproxies

from gleanery.errors import BusyError, SettingsError, missing_extra
from gleanery.search.engine import Abilities, Query, Results
from gleanery.search.engines.api import make_hit
from gleanery.search.syntax import render
from gleanery.text.language import primary_language

BACKENDS = "duckduckgo,yahoo,startpage"  # its default would put Wikipedia's title search first
PAGE_SIZE = 30
_COUNTRIES = {"en": "us", "da": "dk", "sv": "se", "cs": "cz", "uk": "ua", "ja": "jp", "zh": "cn", "el": "gr"}


class Ddgs:
    name = "ddgs"
    abilities = Abilities(
        fields=("title",),
        storable=True,
        rate=(3, 9),
        concurrency=1,
        max_characters=480,
        caveat="it scrapes while posing as a browser, and cannot tell blocked from empty",
    )

    def __init__(self) -> None:
        if not find_spec("ddgs"):
            raise SettingsError(f"it {missing_extra('ddgs')}")

    def search(self, query: Query) -> Results:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException

        page, lang = query.cursor or 1, primary_language(query.lang) or "en"
        region = f"{_COUNTRIES.get(lang, lang)}-{lang}"
        try:
            found = DDGS(proxy=getproxies().get("https"), timeout=10).text(
                render(query), region=region, max_results=PAGE_SIZE, page=page, backend=BACKENDS
            )
        except DDGSException as error:
            if str(error) != "No results found.":  # other messages may quote the proxy's password
                raise BusyError("its services cannot be reached; check the network, or use another engine") from None
            found = []
        if not found:
            return Results((), warnings=("it found nothing or was blocked, and cannot tell which",))
        return Results(tuple(make_hit(hit["href"], hit["title"], [hit["body"]]) for hit in found), more=page + 1)
