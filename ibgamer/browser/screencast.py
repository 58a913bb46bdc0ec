"""A tab's picture as it changes, as JPEG frames."""

import asyncio
import base64
import contextlib
import time
from collections.abc import Callable
from typing import Any

from playwright.async_api import Error

from ibgamer.browser.tab import Tab

_OPTIONS = {"format": "jpeg", "quality": 75, "maxWidth": 1280, "maxHeight": 1280}
_FRAME_SECONDS = 1 / 32
_SETTLED_SECONDS = 0.5


class Screencast:
    def __init__(self, tab: Tab, show: Callable[[bytes], None]) -> None:
        self._tab = tab
        self._show = show
        self._frames: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._frozen = False
        tab.session.on("Page.screencastFrame", self._frames.put_nowait)

    async def run(self) -> None:
        """Until it is cancelled, or the tab is gone."""
        with contextlib.suppress(Error):
            await self._tab.session.send("Page.startScreencast", _OPTIONS)
            due, shown = 0.0, ""
            while True:
                frame = await self._next(settle=bool(shown))
                if not self._frozen:
                    self._show(base64.b64decode(frame["data"]))
                shown = "" if "sessionId" not in frame or frame["data"] == shown else frame["data"]
                if "sessionId" in frame:
                    # The browser encodes no more frames while a few are unacknowledged.
                    due = max(due + _FRAME_SECONDS, time.monotonic() - _FRAME_SECONDS)
                    await asyncio.sleep(due - time.monotonic())
                    await self._tab.session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    async def freeze(self) -> None:
        """Shows this very moment, and nothing more until `thaw`."""
        self._frozen = True
        self._show(await self._tab.screenshot("jpeg"))

    def thaw(self) -> None:
        self._frozen = False

    async def _next(self, settle: bool) -> dict[str, Any]:
        """The last change before a page falls still may be among those that the browser has left out."""
        try:
            async with asyncio.timeout(_SETTLED_SECONDS if settle else None):
                return await self._frames.get()
        except TimeoutError:
            options = {"format": "jpeg", "quality": _OPTIONS["quality"], "optimizeForSpeed": True}
            return await self._tab.session.send("Page.captureScreenshot", options)
