"""Reads the stack of a page that hangs."""

import asyncio
from typing import Any

from playwright.async_api import CDPSession, Error

_PAUSE_SECONDS = 3
_MAX_FRAMES = 10
_MAX_SCRIPTS = 5000


class Debugger:
    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._urls: dict[str, str] = {}
        self._paused: asyncio.Future[dict[str, Any]] | None = None

    async def start(self) -> None:
        """A page that already hangs cannot be attached to."""
        paused = self._paused = asyncio.Future()
        self._session.on("Debugger.scriptParsed", self._name)
        self._session.on("Debugger.paused", lambda event: None if paused.done() else paused.set_result(event))
        await self._session.send("Debugger.enable")
        await self._session.send("Debugger.setBreakpointsActive", {"active": False})

    async def stack(self) -> str | None:
        """In the form of an error's. The page stays paused."""
        if self._paused is None:
            return None
        try:
            async with asyncio.timeout(_PAUSE_SECONDS):
                await self._session.send("Debugger.pause")
                frames = (await self._paused)["callFrames"]
        except (Error, TimeoutError):
            return None
        return "\n".join(map(self._line, frames[:_MAX_FRAMES]))

    def _name(self, script: dict[str, Any]) -> None:
        if script["url"] and len(self._urls) < _MAX_SCRIPTS:
            self._urls[script["scriptId"]] = script["url"][:300]

    def _line(self, frame: dict[str, Any]) -> str:
        at = frame["location"]
        url = self._urls.get(at["scriptId"], "<anonymous>")
        place = f"{url}:{at['lineNumber'] + 1}:{at.get('columnNumber', 0) + 1}"
        return f"    at {frame['functionName']} ({place})" if frame["functionName"] else f"    at {place}"
