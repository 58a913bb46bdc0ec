"""Carries a `Remote`'s wishes to one episode's page, and the page's picture back."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

from ibgamer.browser.frames import frame_point
from ibgamer.browser.screencast import Screencast
from ibgamer.browser.stage import DrawingNeeded, Stage
from ibgamer.play.remote import Hands, Remote

T = TypeVar("T")


class Steering:
    def __init__(self, remote: Remote, stage: Stage) -> None:
        self._remote = remote
        self._stage = stage
        self._screencast = Screencast(stage.tab, remote.show)
        self._pause_at = 0

    @contextlib.asynccontextmanager
    async def showing(self) -> AsyncIterator[None]:
        casting = asyncio.create_task(self._screencast.run())
        try:
            yield
            with contextlib.suppress(DrawingNeeded):
                await self._stage.call("drawLastFrame")
            await self._screencast.freeze()
        finally:
            casting.cancel()

    async def orders(self) -> dict[str, Any]:
        """`Orders` of perception/runtime/loop/remote.js."""
        remote = self._remote
        if not remote.paused:
            self._pause_at = 0
        return {
            "pauseAt": self._pause_at if remote.paused else None,
            "person": remote.taken_over,
            "hands": [await self._hands(hands) for hands in remote.take_hands()],
        }

    async def stand_still(self, steps: int) -> None:
        """No call to the page is under way meanwhile, so no watchdog is counting."""
        remote = self._remote
        await self._screencast.freeze()
        remote.still = True
        await remote.until(lambda: not remote.paused or remote.stopped or remote.wants_step)
        remote.still = False
        if remote.take_step():
            self._pause_at = steps + 1
        self._screencast.thaw()

    async def _hands(self, hands: Hands) -> dict[str, Any]:
        if not (pointer := hands.pointer):
            return {"keys": hands.keys, "pointer": None}
        frame = self._stage.frame
        x, y = await self._stage.tab.guard(frame, frame_point(frame, (pointer.x, pointer.y)))
        return {"keys": hands.keys, "pointer": {"x": x, "y": y, "down": pointer.down}}


async def unless(remote: Remote | None, wish: Callable[[Remote], bool], work: Awaitable[T]) -> T | None:
    """Gives up on `work` as soon as the remote has that wish."""
    if remote is None:
        return await work
    working = asyncio.ensure_future(work)
    waiting = asyncio.ensure_future(remote.until(lambda: wish(remote)))
    try:
        await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        working.cancel()
        waiting.cancel()
