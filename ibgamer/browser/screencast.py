"""A tab's picture as it changes, as JPEG frames."""

import asyncio
import base64
import contextlib
import time
from collections.abc import Callable
from typing import Any

from playwright.async_api import Error

from ibgamer.browser.tab import Tab

_PICTURE: dict[str, Any] = {"format": "jpeg", "quality": 75}
_LARGEST = {"maxWidth": 1280, "maxHeight": 1280}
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
        session = self._tab.session
        with contextlib.suppress(Error):
            await session.send("Page.startScreencast", _PICTURE | _LARGEST)
            due, last, settled = 0.0, "", True
            while True:
                try:
                    async with asyncio.timeout(None if settled else _SETTLED_SECONDS):
                        frame = await self._frames.get()
                except TimeoutError:
                    # The last change before a page falls still may be one that the browser has left out.
                    self._pass_on(await session.send("Page.captureScreenshot", _PICTURE))
                    settled = True
                    continue
                if frame["data"] != last:
                    self._pass_on(frame)
                    last, settled = frame["data"], False
                # The browser encodes no more frames while a few are unacknowledged.
                due = max(due + _FRAME_SECONDS, time.monotonic() - _FRAME_SECONDS)
                await asyncio.sleep(due - time.monotonic())
                await session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    async def freeze(self) -> None:
        """Shows this very moment, and nothing more until `thaw`."""
        self._frozen = True
        self._show(await self._tab.screenshot("jpeg"))

    def thaw(self) -> None:
        self._frozen = False

    def _pass_on(self, frame: dict[str, Any]) -> None:
        if not self._frozen:
            self._show(base64.b64decode(frame["data"]))
