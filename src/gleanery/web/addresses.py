"""What an address says: which site it belongs to, whether it is public, and whether it holds a password."""

import base64
import ipaddress
import re
from collections.abc import Container
from functools import cache
from typing import Any
from urllib.parse import unquote, urlsplit

_WEB = re.compile(r"https?://", re.IGNORECASE)
# What follows a colon and is no port must be a password, even if it has a slash.
_CREDENTIALS = re.compile(r"(?<=://)([^/?#@:\[]*:(?!\d*(?:[/?#]|$))[^@]*(?:@[^/?#@]*)*|[^/?#]*)@")
_INDEX_PAGE = re.compile(r"/(index|default)\.\w{3,5}$")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_web_address(text: str) -> bool:
    return bool(_WEB.match(text))


def without_credentials(url: str) -> str:
    found = _CREDENTIALS.match(url, url.find("://") + 3)
    return url[: found.start()] + url[found.end() :] if found else url


def authorization(url: str) -> dict[str, str]:
    """The header for the "user:password@" of an address, which is then sent and shown without it."""
    found = _CREDENTIALS.match(url, url.find("://") + 3)
    return {"Authorization": f"Basic {base64.b64encode(unquote(found[1]).encode()).decode()}"} if found else {}


def password(url: str) -> str:
    return unquote(found[1].partition(":")[2]) if (found := _CREDENTIALS.match(url, url.find("://") + 3)) else ""


def names_one_page(site: str) -> bool:
    return "?" in site or bool(_INDEX_PAGE.search(site.lower()))


def host(url: str) -> str:
    """The host in ASCII, without "www."; empty if there is none. The scheme may be missing."""
    try:
        name = (urlsplit(url if "://" in url else f"//{url}").hostname or "").removeprefix("www.").rstrip(".")
        if name.isascii():
            return name
        import idna

        return idna.encode(name, uts46=True).decode("ascii")
    except ValueError:
        return ""


def site_key(url: str) -> str:
    """'org.example.docs./guide/' for 'https://docs.example.org/Guide/index.html?x'. Empty if there is no host."""
    if not (name := host(url)):
        return ""
    path = _INDEX_PAGE.sub("", unquote(urlsplit(url if "://" in url else f"//{url}").path).lower())
    return f"{'.'.join(reversed(name.split('.')))}.{path.rstrip('/')}/"


def site_prefix(site: str) -> str:
    """What the keys of a site's pages start with. A bare domain covers its subdomains."""
    key = site_key(site)
    return key.removesuffix("/") if key.count("/") == 1 else key


def is_within(url: str, site: str) -> bool:
    prefix = site_prefix(site)
    return bool(prefix) and site_key(url).startswith(prefix)


def publisher(page: str, shared_hosts: Container[str] = ()) -> str:
    """The registered domain, or the account on a shared host. A file is a publisher of its own."""
    if not (name := host(page) if is_web_address(page) else ""):
        return page
    if name in shared_hosts:
        return f"{name}/{urlsplit(page).path.lower().strip('/').partition('/')[0]}"
    is_number = ":" in name or name[-1].isdigit()
    return name if is_number else str(_suffixes("xn--" in name).privatesuffix(name) or name)


@cache
def _suffixes(in_punycode: bool) -> Any:
    """Adding the punycode of each suffix takes most of the loading."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=in_punycode)


def is_public(ip: str) -> bool:
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)
