"""A clean tab with our runtime in every document: loading, screenshots and the guarded call into a frame."""

import asyncio
import base64
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable
from typing import Literal, TypeVar

from playwright.async_api import CDPSession, Error, Frame, Page, Request

from ibgamer.browser.chromium import Chromium, Launch
from ibgamer.browser.debugger import Debugger
from ibgamer.browser.lanes import Lane
from ibgamer.browser.notes import Note, Notes
from ibgamer.browser.site import is_loopback
from ibgamer.browser.spec import FRAME_MS, PageSpec
from ibgamer.browser.traffic import Traffic
from ibgamer.browser.watchdog import Watchdog
from ibgamer.browser.web import Web
from ibgamer.errors import EpisodeFailed

T = TypeVar("T")

_COMMIT_SECONDS = 30
_QUIET_SECONDS = 5
_SILENT_SECONDS = 30
_MAX_LOAD_SECONDS = 60


class Unreachable(EpisodeFailed):
    """The game's address gives no page."""


class Tab:
    def __init__(self, chromium: Chromium, page: Page, session: CDPSession, spec: PageSpec, web: Web) -> None:
        self.chromium = chromium
        self.page = page
        self.session = session
        self.spec = spec
        self.notes = Notes()
        self.traffic = Traffic(session, spec.site, web, self.notes, spec.audited)
        self._debugger = Debugger(session)
        self._watchdog = Watchdog(chromium, page, spec.hang_seconds, self._debugger.stack)
        self._init_scripts: list[str] = []
        self._bytes_told = 0.0

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, lane: Lane, spec: PageSpec) -> AsyncIterator["Tab"]:
        """A blank one, in a browser context of its own: nothing is left from another game."""
        direct_hosts = () if lane.web.mirror else spec.site.allowed_hosts
        chromium = await lane.chromium(Launch(spec.headed, direct_hosts))
        context = await chromium.browser.new_context(
            viewport={"width": spec.viewport[0], "height": spec.viewport[1]},
            timezone_id="UTC",
            locale="en-US",
            has_touch=spec.touch,
            accept_downloads=False,
        )
        try:
            if is_loopback(spec.site.host):
                with contextlib.suppress(Error):  # Older browsers neither know nor need it.
                    await context.grant_permissions(["local-network-access"])
            page = await context.new_page()
            page.on("popup", lambda popup: popup.close())
            tab = cls(chromium, page, await context.new_cdp_session(page), spec, lane.web)
            await asyncio.gather(
                tab.traffic.start(),
                tab.session.send("Page.enable"),
                tab.session.send("Animation.setPlaybackRate", {"playbackRate": 0}),
                tab.start_documents_at(FRAME_MS),
            )
            if spec.debugged:
                await tab._debugger.start()
            yield tab
        except asyncio.CancelledError:
            chromium.kill()
            raise
        finally:
            if chromium.alive:
                with contextlib.suppress(Error):
                    await context.close()

    async def start_documents_at(self, time_ms: int) -> None:
        for identifier in self._init_scripts:
            await self.session.send("Page.removeScriptToEvaluateOnNewDocument", {"identifier": identifier})
        self._init_scripts = []
        for source in filter(None, (self.spec.init_script(time_ms), self.spec.script)):
            reply = await self.session.send("Page.addScriptToEvaluateOnNewDocument", {"source": source})
            self._init_scripts.append(reply["identifier"])

    async def load(self) -> None:
        site = self.spec.site
        failed = self.traffic.expect_document()
        try:
            response = await self.page.goto(site.url, wait_until="commit", timeout=_COMMIT_SECONDS * 1000)
            problem = f"it answers with status {response.status}" if response and not response.ok else None
        except Error as error:
            first_line = error.message.splitlines()[0].removeprefix("Page.goto: ").partition(" at ")[0]
            problem = failed.result() if failed.done() else first_line.rstrip(".")
        if problem:
            fix = (
                "Is its server running?"
                if is_loopback(site.host)
                else "Check the address and the connection."
            )
            raise Unreachable(f"Cannot open {site.url}: {problem}. {fix}")
        await self.loaded(self.page.main_frame)

    async def navigate(self, frame: Frame, leave: Awaitable[object]) -> bool:
        """Waits for the navigation that `leave` starts. False if the frame keeps its document."""
        failed = self.traffic.expect_document()
        arrived: asyncio.Future[str] = asyncio.Future()

        def navigated(other: Frame) -> None:
            if other == frame and not arrived.done():
                arrived.set_result(other.url)

        def dropped(request: Request) -> None:
            """A download, or an answer with no content."""
            aborted = "ABORTED" in (request.failure or "")
            if not failed.done() and request.is_navigation_request() and request.frame == frame and aborted:
                failed.set_result("it is not a page")

        self.page.on("framenavigated", navigated)
        self.page.on("requestfailed", dropped)
        try:
            with contextlib.suppress(Error):  # The document can be gone before it has replied.
                await leave
            await asyncio.wait(
                [arrived, failed], timeout=_COMMIT_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            self.page.remove_listener("framenavigated", navigated)
            self.page.remove_listener("requestfailed", dropped)
        if arrived.done():
            await self.loaded(frame)
        return arrived.done()

    async def loaded(self, frame: Frame) -> None:
        """Waits for the load event, but not for downloads that have fallen silent."""
        await self.guard(frame, self._loaded(frame))

    async def _loaded(self, frame: Frame) -> None:
        began = time.monotonic()
        loading = asyncio.ensure_future(frame.wait_for_load_state("load", timeout=0))
        try:
            while not (await asyncio.wait([loading], timeout=0.5))[0]:
                parsed = await frame.evaluate("document.readyState") != "loading"
                quiet = time.monotonic() - max(began, self.traffic.bytes_at)
                overdue = time.monotonic() - began > _MAX_LOAD_SECONDS
                if parsed and (quiet > _QUIET_SECONDS or overdue):
                    return self.notes.add(
                        Note(kind="late-download", detail="the page never finished loading")
                    )
                if quiet > _SILENT_SECONDS or overdue:
                    raise Unreachable(
                        f"Cannot open {frame.url}: it, or a script that it needs, never arrives."
                    )
            return loading.result()
        finally:
            loading.cancel()

    async def guard(self, frame: Frame, work: Awaitable[T]) -> T:
        """Waits for something that depends on the page, which may hang or crash instead."""

        async def meanwhile() -> None:
            await self.traffic.count_bytes()
            told, self._bytes_told = self._bytes_told, self.traffic.bytes_at
            await frame.evaluate(
                "window.__ibgamerRuntime.driver.bytesArrived()" if told < self._bytes_told else "0"
            )

        return await self._watchdog.watch(work, meanwhile)

    async def screenshot(self, kind: Literal["png", "jpeg"] = "png") -> bytes:
        options = {"format": kind, "optimizeForSpeed": kind == "jpeg"} | (
            {"quality": 90} if kind == "jpeg" else {}
        )
        reply = await self.guard(self.page.main_frame, self.session.send("Page.captureScreenshot", options))
        return base64.b64decode(reply["data"])
