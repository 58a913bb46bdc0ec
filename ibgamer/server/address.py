"""Where the server listens, and the names under which it may be reached."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ibgamer.errors import BadInput

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 1986

_TOKEN = re.compile(r"[A-Za-z0-9._~-]{16,200}")


def _ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_own_machine(host: str) -> bool:
    """Not `*.localhost`: games are served under such a name."""
    return host == "localhost" or bool((ip := _ip(host)) and ip.is_loopback)


@dataclass(frozen=True)
class Address:
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    token: str | None = None

    def __post_init__(self) -> None:
        if self.token is None and not _is_own_machine(self.host):
            raise BadInput(
                f'Listening on "{self.host}" lets other machines read your files and run your trainer, so it '
                "needs a token. Give a secret of 16 characters or more with --token or IBGAMER_UI_TOKEN."
            )
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise BadInput("The token must be 16 to 200 letters, digits and . _ ~ - characters.")

    @property
    def is_wildcard(self) -> bool:
        return bool((ip := _ip(self.host)) and ip.is_unspecified)

    @property
    def url(self) -> str:
        """For a browser on this machine."""
        ipv6 = ":" in self.host
        host = ("::1" if ipv6 else DEFAULT_HOST) if self.is_wildcard else self.host
        query = f"?token={self.token}" if self.token else ""
        return f"http://{f'[{host}]' if ipv6 else host}:{self.port}/{query}"

    def answers_to(self, header: str) -> bool:
        """A name that someone else's DNS could point here is refused."""
        if not re.fullmatch(r"[A-Za-z0-9.:\[\]-]+", header):
            return False
        try:
            parts = urlsplit(f"//{header}")
            host, port = parts.hostname or "", parts.port or 80
        except ValueError:
            return False
        known = _is_own_machine(host) or host == self.host.lower() or (self.is_wildcard and bool(_ip(host)))
        return known and port == self.port
