"""Rewrites a stack trace with the files, lines and function names that the game's author wrote."""

import asyncio
import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import httpx

from ibgamer.browser.imports import gate_imports, ungated
from ibgamer.browser.response import Response, Unavailable
from ibgamer.browser.site import LOCAL_HOST, Site, is_loopback
from ibgamer.browser.web import Web
from ibgamer.errors import warn
from ibgamer.files import MEGABYTE
from ibgamer.playtest.mappings import SourceMap

Fetch = Callable[[str], Response | None]

MAX_MAP_BYTES = 64 * MEGABYTE
_LOOPBACK_SECONDS = 10
_FRAME = re.compile(
    r"(?P<lead>\s*at (?:async )?(?:new )?)(?:(?P<function>[^()]+) \()?"
    r"(?P<url>https?://\S+):(?P<line>\d{1,9}):(?P<column>\d{1,9})\)?"
)
_OUR_FRAME = re.compile(r"\s*at (.*(ibgamer://runtime|__ibgamer)|(async )?<anonymous>:)")
_LINK = re.compile(rb"""(?://|/\*)[#@] ?sourceMappingURL=([^\s'"`*]+)\s*(?:\*/)?\s*$""", re.MULTILINE)
_LINE_END = re.compile("\r\n|[\n\r\u2028\u2029]")
_IDENTIFIER = re.compile(r"[#\w$]+")
# What follows a function's name where it is defined, and not where it is called.
_DEFINITION = re.compile(
    r"\s*(\([^()]*\)\s*\{|[=:]\s*(async\s*)?(function|class|\([^()]*\)\s*=>|[\w$]+\s*=>))"
)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class _Script:
    lines: list[str]
    served: list[str]
    """As the page got them."""
    map: SourceMap
    base: str
    """What the map's sources are relative to."""

    def function_name(self, shown: str, line: int, column: int) -> str:
        """From the nearest definition of that name before the place."""
        *owner, minified = shown.split(".")
        for row, at, name in self.map.names_before(line, column):
            text = self.lines[row][at : at + 200] if 0 <= row < len(self.lines) else ""
            word = _IDENTIFIER.match(text)
            if word and word[0] == minified and _DEFINITION.match(text, word.end()):
                return ".".join([*owner, name])
        return shown


class SourceMaps:
    """A frame that has no map stays as it is, and those of our own runtime are left out."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._script = cache(self._load)

    @classmethod
    def of(cls, site: Site, mirror: Path | None = None) -> "SourceMaps":
        """Reads only what the page itself may read. Use it off any event loop."""
        return cls(partial(_fetch, site, mirror))

    def resolve(self, stack: str) -> str:
        return "\n".join(self._frame(line) for line in stack.split("\n") if not _OUR_FRAME.match(line))

    def _frame(self, text: str) -> str:
        frame = _FRAME.fullmatch(text)
        script = frame and self._script(frame["url"])
        if not frame or not script or not 0 < int(frame["line"]) <= len(script.served):
            return text
        line = int(frame["line"]) - 1
        column = len(ungated(script.served[line][: max(0, int(frame["column"]) - 1)]))
        if not (origin := script.map.at(line, column)):
            return text
        place = f"{_source_name(script.base, origin.source)}:{origin.line + 1}:{origin.column + 1}"
        if not frame["function"]:
            return frame["lead"] + place
        return f"{frame['lead']}{script.function_name(frame['function'], line, column)} ({place})"

    def _load(self, url: str) -> _Script | None:
        try:
            return self._read(url)
        except (Unavailable, ValueError) as error:
            reason = error if isinstance(error, Unavailable) else "it is not a valid source map"
            warn(f"The source map of {url[:200]} was not used: {reason}.")
            return None

    def _read(self, url: str) -> _Script | None:
        script = self._fetch(url)
        if not script or script.status != 200 or "html" in script.content_type:
            return None
        links = [value for name, value in script.headers if name.lower() in ("sourcemap", "x-sourcemap")]
        links += [link.decode() for link in _LINK.findall(script.body)[-1:]]
        if not links:
            return None
        if links[0].startswith("data:"):
            kind, _, payload = links[0].partition(",")
            base, data = url, unquote_to_bytes(payload)
            data = base64.b64decode(data) if kind.endswith(";base64") else data
        else:
            base = urljoin(url, links[0])
            if not (reply := self._fetch(base)) or reply.status != 200:
                raise Unavailable(f"{base[:200]} could not be loaded")
            data = reply.body
        if len(data) > MAX_MAP_BYTES:
            raise Unavailable(f"it is larger than the limit of {MAX_MAP_BYTES // MEGABYTE} MB")
        return _Script(_lines(script.body), _lines(gate_imports(script.body)), SourceMap.parse(data), base)


def _lines(code: bytes) -> list[str]:
    """With one character for each of JavaScript's columns."""
    return _LINE_END.split(_ASTRAL.sub("??", code.decode("utf-8-sig", errors="replace")))


def _source_name(base: str, source: str) -> str:
    """A path from the site's root, which is usually the path in the project."""
    try:
        address = urlsplit(urljoin(base, source))
    except ValueError:
        return source
    ours = address.scheme == "webpack" or address.netloc == urlsplit(base).netloc
    return address.path.removeprefix("/").removeprefix("./") if ours else address.geturl()


def _fetch(site: Site, mirror: Path | None, url: str) -> Response | None:
    address = urlsplit(url)
    host = address.hostname or ""
    local = site.folder if host == LOCAL_HOST and not address.port else None
    if address.scheme not in ("http", "https"):
        return None
    if not local and is_loopback(host):
        return _from_loopback(url) if site.allows(host) else None
    if not local and not site.allows(host) and site.refusal(url, "GET", "Script"):
        return None

    async def read() -> Response:
        web = Web(mirror)
        try:
            return await (web.local(local, url) if local else web.remote(url, {}))
        finally:
            await web.close()

    return asyncio.run(read())


def _from_loopback(url: str) -> Response:
    """Past the cache and any proxy, as the browser does: a dev server's files change."""
    body = bytearray()
    try:
        address = httpx.URL(url)
        # Browsers take every name under localhost for loopback; a system's resolver may not.
        target = address.copy_with(host="localhost") if address.host.endswith(".localhost") else address
        options = {"Host": address.netloc.decode()}
        with httpx.stream(
            "GET", target, headers=options, timeout=_LOOPBACK_SECONDS, trust_env=False
        ) as reply:
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > MAX_MAP_BYTES:
                    raise Unavailable(f"{url[:200]} is larger than {MAX_MAP_BYTES // MEGABYTE} MB")
    except (httpx.HTTPError, httpx.InvalidURL):
        raise Unavailable(f"{url[:200]} could not be loaded") from None
    return Response(reply.status_code, tuple(reply.headers.multi_items()), bytes(body))
