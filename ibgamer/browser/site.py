"""Where a game's page comes from, and what it may ask of other hosts."""

import ipaddress
import os
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from ibgamer.browser.folders import INDEX_PAGES
from ibgamer.errors import BadInput

# Always the same origin, with no port: a game that reads its own address stays the same game.
LOCAL_HOST = "game.localhost"

_TRACKERS = re.compile(
    r"""(^|\.)(
        google-analytics\.com | googletagmanager\.com | googletagservices\.com | googlesyndication\.com
        | googleadservices\.com | doubleclick\.net | adservice\.google\.com | analytics\.google\.com
        | imasdk\.googleapis\.com | amazon-adsystem\.com | adnxs\.com | criteo\.(com|net) | taboola\.com
        | outbrain\.com | scorecardresearch\.com | quantserve\.com | statcounter\.com | histats\.com
        | hotjar\.com | clarity\.ms | mixpanel\.com | amplitude\.com | segment\.(com|io) | plausible\.io
        | goatcounter\.com | gc\.zgo\.at | cloudflareinsights\.com | gameanalytics\.com | sentry\.io
        | connect\.facebook\.net | platform\.twitter\.com | hm\.baidu\.com | mc\.yandex\.(ru|com)
        | addthis\.com | sharethis\.com | carbonads\.(com|net) | buysellads\.com | adinplay\.com
    )$""",
    re.VERBOSE,
)
_TRACKING_PATH = re.compile(r"/((matomo|piwik)\.(js|php)|__utm\.gif|cdn-cgi/rum)$")
_PRIVATE_NAMES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_SCORE_IN_QUERY = re.compile(r"(^|&)(hi(gh)?[_-]?)?score=\d", re.IGNORECASE)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        name = host.rstrip(".")
        return "." not in name or name.endswith(_PRIVATE_NAMES)


@dataclass(frozen=True)
class Site:
    url: str
    folder: Path | None = None
    """What `LOCAL_HOST` serves."""
    allowed_hosts: tuple[str, ...] = ()

    @classmethod
    def local(cls, base: Path, page: str, root: str | None, allowed_hosts: tuple[str, ...] = ()) -> "Site":
        """For a path from `base`, which may end in a query. Serves `root`, else the least that holds it."""
        name = re.split(r"[?#]", page)[0].replace("\\", "/")
        suffix = page[len(name) :]
        path = _normal(base / name if os.path.lexists(base / name) else base / unquote(name))
        if os.path.isdir(path):  # noqa: PTH112 (`Path` raises on a name that is too long)
            path = next(
                (path / index for index in INDEX_PAGES if (path / index).is_file()), path / "index.html"
            )
        if not os.path.isfile(path):  # noqa: PTH113
            hint = " An address starts with https://." if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?/", page) else ""
            raise BadInput(f'url is "{page}", but there is no file {path}.{hint}')
        folder = _normal(base / root) if root else base if path.is_relative_to(base) else path.parent
        if not path.is_relative_to(folder):
            raise BadInput(f"root is {folder}, which does not hold the page {path}.")
        if any(name.startswith(".") for name in path.relative_to(folder).parts):
            raise BadInput(f'url is "{page}", but hidden files and folders are never served. Rename it.')
        address = f"http://{LOCAL_HOST}/{quote(path.relative_to(folder).as_posix())}{suffix}"
        return cls(address, folder, allowed_hosts)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    def allows(self, host: str) -> bool:
        """Whether the browser may talk to this host itself."""
        if is_loopback(host) and is_loopback(self.host):
            return True
        return any(fnmatchcase(host, pattern) for pattern in self.allowed_hosts)

    @cached_property
    def socket_policy(self) -> str | None:
        """Sockets pass DevTools by. This policy stops those that could use loopback or the system's proxy."""
        local = is_loopback(self.host)
        if local and not self.allowed_hosts:
            return None
        hosts = {*self.allowed_hosts, *(("localhost", "*.localhost", "127.0.0.1") if local else ())}
        return " ".join(
            ["connect-src http: https: data: blob:", *(f"ws://{host}:*" for host in sorted(hosts))]
        )

    def refusal(self, url: str, method: str, kind: str) -> str | None:
        """Why a request to any other host is not made. `kind` is DevTools' resource type."""
        address = urlsplit(url)
        host = address.hostname or ""
        if method not in ("GET", "HEAD") or kind in ("Ping", "CSPViolationReport"):
            return "a write"
        if _SCORE_IN_QUERY.search(address.query) and url != self.url.partition("#")[0]:
            return "a score"
        if _TRACKERS.search(host) or _TRACKING_PATH.search(address.path):
            return "ads or analytics"
        if kind == "EventSource":
            return "a stream"
        return "a private address" if _is_private(host) and host != self.host else None


def _normal(path: Path) -> Path:
    """Without `..`, and with links left as they are, so that a linked page is served from beside the link."""
    return Path(os.path.normpath(path))
