"""Answers, passes on or refuses every request of one page, its frames and its workers."""

import asyncio
import base64
import contextlib
import time
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Error

from ibgamer.browser.bundle import bundle
from ibgamer.browser.notes import Note, Notes
from ibgamer.browser.response import Response, Unavailable
from ibgamer.browser.site import LOCAL_HOST, Site, is_loopback
from ibgamer.browser.web import Web

SANDBOX_PATH = "/__ibgamer/sandbox.js"

# Of what the browser fetches itself, these may be code to rewrite or data that explains a difference.
_INSPECTED = ("Document", "Script", "XHR", "Fetch", "Other")
_PREFLIGHT = Response(
    204, tuple((f"Access-Control-Allow-{name}", "*") for name in ("Origin", "Headers", "Methods"))
)
_MAX_FILES = 2000


@cache
def _sandbox() -> Response:
    headers = (
        ("Content-Type", "text/javascript"),
        ("Content-Security-Policy", "default-src 'none'; script-src blob:"),
        ("Cross-Origin-Embedder-Policy", "require-corp"),
    )
    return Response(200, headers, f"({bundle('runtime/sandbox/main.js')})()".encode())


class Traffic:
    def __init__(self, session: CDPSession, site: Site, web: Web, notes: Notes, audited: bool) -> None:
        self.home: str | None = None
        """The host that the game may not leave."""
        self._audited = audited
        self.files: dict[str, str] = {}
        """A hash of each response that we saw, by address."""
        self.scripts: dict[str, str] = {}
        """A hash of the code in each, by address without its query."""
        self._expected: asyncio.Future[str] | None = None
        self._frame_id = ""
        self._bytes_at = time.monotonic()
        self._counting = False
        self._session = session
        self._site = site
        self._web = web
        self._notes = notes

    @property
    def bytes_at(self) -> float:
        return max(self._bytes_at, self._web.bytes_at)

    async def start(self) -> None:
        self._session.on("Fetch.requestPaused", self._paused)
        await self._session.send("Fetch.enable")

    def expect_document(self) -> asyncio.Future[str]:
        """Resolves with the reason if the next navigation fails. Its frame then keeps the document it has."""
        self._expected, self._frame_id = asyncio.Future(), ""
        return self._expected

    async def count_bytes(self) -> None:
        """Follows the browser's own downloads too. It slows each one, so it waits for a slow page."""
        if not self._counting:
            self._counting = True
            self._session.on("Network.dataReceived", lambda _: self._touch())
            with contextlib.suppress(Error):
                await self._session.send("Network.enable", {"maxTotalBufferSize": 1})

    def _touch(self) -> None:
        self._bytes_at = time.monotonic()

    async def _paused(self, event: dict[str, Any]) -> None:
        answered = "responseStatusCode" in event or "responseErrorReason" in event
        if self._expected and not self._frame_id and event["resourceType"] == "Document":
            self._frame_id = event["frameId"]
        with contextlib.suppress(Error):  # The page has closed, or has withdrawn the request.
            try:
                method, arguments = await (self._inspect(event) if answered else self._route(event))
            except Unavailable as reason:
                method, arguments = self._fail(event, "failed-load", str(reason))
            await self._session.send(f"Fetch.{method}", {"requestId": event["requestId"], **arguments})

    async def _route(self, event: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        request, kind, site = event["request"], event["resourceType"], self._site
        url, method = request["url"], request["method"]
        address = urlsplit(url)
        host = address.hostname or ""
        if address.path == SANDBOX_PATH:
            headers = [{"name": name, "value": value} for name, value in _sandbox().headers]
            return "fulfillRequest", {**_sandbox().fulfilment, "responseHeaders": headers}
        leaves = kind == "Document" and event["frameId"] == self._frame_id and self.home not in (None, host)
        if leaves:
            return self._fail(event, "refused", "it leaves the game")
        if site.folder and host == LOCAL_HOST and not address.port:
            readable = method in ("GET", "HEAD")
            return self._fulfil(event, await self._web.local(site.folder, url) if readable else Response(405))
        if site.allows(host) and (is_loopback(host) or not self._web.mirror):
            return "continueRequest", {"interceptResponse": self._audited or kind in _INSPECTED}
        if method == "OPTIONS":
            return "fulfillRequest", _PREFLIGHT.fulfilment
        streams = request["headers"].get("Accept") == "text/event-stream"
        if refusal := site.refusal(url, method, "EventSource" if streams else kind):
            return self._fail(event, "refused", refusal)
        return self._fulfil(event, await self._web.remote(url, request["headers"], kind == "Document"))

    async def _inspect(self, event: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        if failure := event.get("responseErrorReason"):
            raise Unavailable("nothing is listening there" if failure == "ConnectionRefused" else failure)
        headers = tuple((header["name"], header["value"]) for header in event["responseHeaders"])
        head = Response(event["responseStatusCode"], headers)
        if event["resourceType"] not in _INSPECTED:
            self._note_status(event["request"]["url"], head.status)
            return "continueRequest", {}
        if 300 <= head.status < 400 or "event-stream" in head.content_type:
            return "continueRequest", {}
        reply = await self._session.send("Fetch.getResponseBody", {"requestId": event["requestId"]})
        body = base64.b64decode(reply["body"]) if reply["base64Encoded"] else reply["body"].encode()
        return self._fulfil(event, Response(head.status, headers, body))

    def _fulfil(self, event: dict[str, Any], response: Response) -> tuple[str, dict[str, Any]]:
        url = event["request"]["url"]
        if not self._note_status(url, response.status) and len(self.files) < _MAX_FILES:
            self._touch()
            self.files[url] = response.hash
            if event["resourceType"] in ("Document", "Script") and response.code_hash:
                self.scripts[_endpoint(url)] = response.code_hash
        fulfilment: dict[str, Any] = response.fulfilment
        if policy := self._site.socket_policy:
            header = {"name": "Content-Security-Policy", "value": policy}
            fulfilment = {**fulfilment, "responseHeaders": [*fulfilment["responseHeaders"], header]}
        return "fulfillRequest", fulfilment

    def _note_status(self, url: str, status: int) -> bool:
        if failed := status >= 400 and not url.endswith("/favicon.ico"):
            self._notes.add(Note(kind="failed-load", detail=f"{_endpoint(url)} (status {status})"))
        return failed

    def _fail(self, event: dict[str, Any], kind: str, reason: str) -> tuple[str, dict[str, Any]]:
        url = event["request"]["url"]
        if not url.endswith("/favicon.ico"):
            self._notes.add(Note(kind=kind, detail=f"{_endpoint(url)} ({reason})"))
        if self._expected and event["resourceType"] == "Document" and event["frameId"] == self._frame_id:
            if not self._expected.done():
                self._expected.set_result(reason)
            return "failRequest", {"errorReason": "Aborted"}
        return "failRequest", {"errorReason": "BlockedByClient"}


def _endpoint(url: str) -> str:
    return url.partition("?")[0][:300]
