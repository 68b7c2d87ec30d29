"""Where the index is and how to get in, from the settings alone, so that any process can open it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from gleanery import settings
from gleanery.errors import SettingsError
from gleanery.web.addresses import authorization, host, is_web_address, password, without_credentials

if TYPE_CHECKING:
    import ssl

DEFAULT_INDEX = "gleanery"
MAX_SHARDS = 1024  # OpenSearch's own limit
_INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,254}")  # no wildcard or comma, which would reach other indexes
URL, INDEX, USER, PASSWORD, CA_FILE, SHARDS = (
    settings.variable(f"opensearch_{part}") for part in ("url", "index", "user", "password", "ca_file", "shards")
)


class Server:
    def __init__(self, index: str | None) -> None:
        given = settings.required("opensearch_url", "its address")
        if not (is_web_address(given) and host(without_credentials(given))):
            raise SettingsError(f"its address ({URL}) must start with http:// or https:// and a host")
        name = index or settings.setting("opensearch_index") or DEFAULT_INDEX
        if not _INDEX_NAME.fullmatch(name):
            raise SettingsError(f"the index name ({INDEX}) takes a-z and 0-9, and after the first also . _ and -")
        self.index_url = f"{re.split('[?#]', without_credentials(given))[0].rstrip('/')}/{name}"
        user, secret = settings.setting("opensearch_user"), settings.setting("opensearch_password")
        if bool(user) != bool(secret):
            raise SettingsError(f"set both {USER} and {PASSWORD}, or neither")
        if user and secret:
            given = f"https://{quote(user, safe='', errors='replace')}:{quote(secret, safe='', errors='replace')}@"
        self.authorization = authorization(given)
        token = self.authorization.get("Authorization", "").removeprefix("Basic ")
        self._secrets = [token, password(given), user]
        self._ca_file = settings.setting("opensearch_ca_file")

    @property
    def caveat(self) -> str:
        is_bare = self.authorization and self.index_url.lower().startswith("http://")
        return "the password travels unencrypted; use an https:// address" if is_bare else ""

    def certificates(self) -> "ssl.SSLContext":
        import ssl

        try:
            return ssl.create_default_context(cafile=self._ca_file and Path(self._ca_file).expanduser())
        except OSError as error:
            raise SettingsError(f"{self._ca_file} ({CA_FILE}) gives no PEM certificates: {error.strerror}") from None

    def hide_secrets(self, text: str) -> str:
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "[hidden]")
        return text


def shard_count() -> int:
    shards = settings.setting("opensearch_shards") or "1"
    if not (re.fullmatch(r"[0-9]{1,4}", shards) and 1 <= int(shards) <= MAX_SHARDS):
        raise SettingsError(f"{SHARDS} must be a whole number from 1 to {MAX_SHARDS:,}, not '{shards}'")
    return int(shards)
