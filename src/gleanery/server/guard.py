"""Who may ask: the checks of Host, Origin, token and size that come before every route."""

import base64
import ipaddress
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 32 << 20
LOOPBACK_ORIGIN = r"https?://(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?"
_SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_TOO_LARGE = f"the body is over the limit of {MAX_BODY >> 20} MB"


@dataclass(frozen=True)
class Access:
    """`hosts` are further names of this server, and `origins` other sites whose pages may call it."""

    token: str | None = None
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > MAX_BODY:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_safely(message: Message) -> None:
            for name, value in _SAFE_HEADERS.items() if message["type"] == "http.response.start" else ():
                MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive_within_limit, send_safely)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if not self._is_own_host(headers.get("host", "")):
            return _refused(400, "this is not a name of the server; --allow-host adds one")
        # A page on another site can send a form or load a picture without asking first.
        is_hidden = headers.get("sec-fetch-site") == "cross-site" and headers.get("sec-fetch-mode") == "no-cors"
        if is_hidden or not self._is_welcome(headers.get("origin"), headers.get("host", "")):
            return _refused(403, "pages of this origin may not call the server; --allow-origin adds one")
        if self._access.token and scope["path"] != "/health" and not self._has_token(headers.get("authorization", "")):
            challenge = {"WWW-Authenticate": 'Basic realm="Gleanery"'}
            return _refused(401, "send the token as 'Authorization: Bearer TOKEN', or as the password", challenge)
        if (length := headers.get("content-length", "")).isdecimal() and int(length[:20]) > MAX_BODY:
            return _refused(413, _TOO_LARGE)
        return None

    def _is_own_host(self, header: str) -> bool:
        """Another name could be a stranger's, pointed at this machine. A bare address cannot be."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        is_named = host in map(str.lower, self._access.hosts)
        return is_named or is_loopback(host) or bool(self._access.token and _address(host))

    def _is_welcome(self, origin: str | None, host: str) -> bool:
        own = (None, f"http://{host}", f"https://{host}", *self._access.origins)
        return origin in own or bool(re.fullmatch(LOOPBACK_ORIGIN, origin or ""))

    def _has_token(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        try:
            secret = (
                base64.b64decode(given).partition(b":")[2] if scheme.lower() == "basic" else given.encode("latin-1")
            )
        except ValueError:
            return False
        return secrets.compare_digest(secret, (self._access.token or "").encode())


def _refused(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)
