"""Everything that a page gets from us instead of from the network, kept for the length of one command."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ibgamer import settings
from ibgamer.browser.cache import PageCache
from ibgamer.browser.folders import MAX_RESPONSE_BYTES, serve
from ibgamer.browser.response import Response, Unavailable
from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE

if TYPE_CHECKING:
    import httpx

_MEMORY_BYTES = 200 * MEGABYTE
_MEMORY_ENTRIES = 5000
_CONNECT_SECONDS = 10
_SILENT_SECONDS = 25
_FORWARDED = ("accept", "accept-language", "origin", "referer", "user-agent")


class Web:
    def __init__(self, mirror: Path | None = None, refresh: bool = False) -> None:
        self.mirror = mirror or settings.path("IBGAMER_MIRROR")
        if self.mirror and not self.mirror.is_dir():
            raise BadInput(f"The mirror {self.mirror} is not a folder. Correct --mirror or IBGAMER_MIRROR.")
        self.bytes_at = 0.0
        """When a download last brought bytes, on `time.monotonic`."""
        self._refresh = refresh
        self._refreshed: set[str] = set()
        self._cache = PageCache(settings.cache_folder() / "pages")
        self._answers: dict[str, asyncio.Task[Response]] = {}
        self._remembered_bytes = 0
        self._client: httpx.AsyncClient | None = None

    async def local(self, folder: Path, url: str) -> Response:
        async def read() -> Response:
            return serve(folder, url) or Response(404)

        return await self._once(f"{folder} {url}", read)

    async def remote(self, url: str, headers: Mapping[str, str], is_page: bool = False) -> Response:
        return await self._once(
            url, lambda: self._mirrored(url) if self.mirror else self._cached(url, headers, is_page)
        )

    def forget(self) -> None:
        """Between two jobs of one pool, so that the next sees files as they now are."""
        self._answers, self._remembered_bytes = {}, 0

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _once(self, key: str, obtain: Callable[[], Coroutine[Any, Any, Response]]) -> Response:
        """Failures are remembered too, so that every episode of a command sees the same site."""
        if key in self._answers:
            return await asyncio.shield(self._answers[key])
        if self._remembered_bytes > _MEMORY_BYTES or len(self._answers) > _MEMORY_ENTRIES:
            self.forget()
        task = self._answers[key] = asyncio.create_task(obtain())
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        response = await asyncio.shield(task)
        self._remembered_bytes += len(response.body)
        return response

    async def _mirrored(self, url: str) -> Response:
        assert self.mirror
        address = urlsplit(url)
        for host in dict.fromkeys([address.netloc.rpartition("@")[2], address.hostname or ""]):
            if host and host[0] != "." and (response := serve(self.mirror / host, url)):
                return replace(response, headers=(*response.headers, ("Access-Control-Allow-Origin", "*")))
        raise Unavailable(f"the mirror has no {self.mirror / (address.hostname or '')}{address.path}")

    async def _cached(self, url: str, headers: Mapping[str, str], is_page: bool) -> Response:
        stale = self._refresh and url not in self._refreshed
        if not stale and (response := self._cache.get(url)):
            return response
        response = await self._download(url, headers)
        # A game often lacks a file for good. A missing page is worth another try.
        if response.status < 400 or (response.status in (404, 410) and not is_page):
            self._cache.put(url, response)
            self._refreshed.add(url)
        return response

    async def _download(self, url: str, headers: Mapping[str, str]) -> Response:
        import httpx  # Only here: it takes a tenth of a second, and most commands download nothing.

        timeout = httpx.Timeout(_SILENT_SECONDS, connect=_CONNECT_SECONDS, pool=None)
        try:
            self._client = self._client or httpx.AsyncClient(timeout=timeout)
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            reason = str(error).rstrip(".")
            raise Unavailable(f"the proxy or certificate settings do not work ({reason})") from None
        forwarded = {
            name: text for name, text in headers.items() if name.lower() in _FORWARDED and text.isascii()
        }
        try:
            async with self._client.stream("GET", url, headers=forwarded) as reply:
                body = bytearray()
                async for chunk in reply.aiter_bytes():
                    self.bytes_at = time.monotonic()
                    body += chunk
                    if len(body) > MAX_RESPONSE_BYTES:
                        raise Unavailable(f"it is larger than {MAX_RESPONSE_BYTES // MEGABYTE} MB")
        except httpx.TimeoutException:
            raise Unavailable("its host did not answer in time") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise Unavailable(str(error).rstrip(".") or "the connection failed") from None
        kept = tuple(header for header in reply.headers.multi_items() if header[0] != "set-cookie")
        return Response(reply.status_code, kept, bytes(body))
