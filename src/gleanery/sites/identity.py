"""Which addresses are a site, and who publishes a page."""

import re
from urllib.parse import parse_qsl, urlsplit

from gleanery.errors import InputError
from gleanery.web.addresses import host, is_web_address, is_within, site_key, without_credentials
from gleanery.web.names import names_in

_TRACKING = re.compile(
    r"utm_\w+|\w*clid|ref|ref_\w+|referrer|source|from|via|tab|hl|lang|mc_\w+|_ga|_openstat|igshid", re.IGNORECASE
)
_LANGUAGE_FOLDER = r"(ar|cs|da|de|en|es|fi|fr|it|ja|ko|nl|pl|pt|ru|sv|tr|uk|zh)([-_][a-z]{2})?"
_FRONT_PAGE = re.compile(rf"({_LANGUAGE_FOLDER}/)?(home/)?")
_REPOSITORY_FRONT = re.compile(r"(tree/(main|master)/)?")


class Site:
    """A host and a path, whatever the scheme, "www.", case, index page and tracking parameters."""

    def __init__(self, address: str, shared_hosts: dict[str, int]) -> None:
        address = without_credentials(address.strip())
        self.url = address if "://" in address else f"https://{address}"
        self.host = host(self.url)
        if not (
            is_web_address(self.url)
            and re.fullmatch(r"[\w:.-]+", self.host)
            and re.search("[.:]|^localhost$", self.host)
        ):
            raise InputError("this is no web address")
        parts, depth = urlsplit(self.url), shared_hosts.get(self.host)
        steps = [step for step in parts.path.split("/") if step][:depth]
        if not depth and len(steps) == 1 and re.fullmatch(_LANGUAGE_FOLDER, steps[0].lower()):
            steps = []
        path = "".join(f"/{step}" for step in steps).removesuffix(".git")
        self.address = self.host + path
        self._key, self._is_shared = site_key(self.address), depth is not None
        self._parameters = _parameters(self.url) if not depth or len(steps) < depth else set()
        self.names = names_in(self.address)
        self.written = (
            f"{(parts.hostname or '').removeprefix('www.')}{path}"  # an international name as people write it
        )

    def is_target(self, url: str) -> bool:
        """Whether a link leads to the front page. One to a deeper page is about that page."""
        key = re.sub(r"\.git/$", "/", site_key(url))
        rest = _REPOSITORY_FRONT if self._is_shared else _FRONT_PAGE
        if not (key.startswith(self._key) and rest.fullmatch(key, len(self._key))):
            return False
        return self._parameters == _parameters(url)

    def owns(self, page: str) -> bool:
        return is_within(page, self.address) and self._parameters <= _parameters(page)


def _parameters(url: str) -> set[tuple[str, str]]:
    query = url.partition("#")[0].partition("?")[2]
    return {(name, value) for name, value in parse_qsl(query) if not _TRACKING.fullmatch(name)}
