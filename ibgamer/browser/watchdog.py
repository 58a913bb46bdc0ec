"""Ends the wait for a page that hangs, crashes or eats memory."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypeVar

from playwright.async_api import ConsoleMessage, Error, Page

from ibgamer import settings
from ibgamer.browser.chromium import Chromium
from ibgamer.errors import EpisodeFailed
from ibgamer.files import MEGABYTE

T = TypeVar("T")
Death = Literal["hang", "crash"]

PROFILE_SCRIPTS = ("extractor", "askWhen", "teacher", "aim")

_LOOK_SECONDS = 0.5
_MAX_CALL_SECONDS = 600
_PATIENCE = 8
_SLOW_SCRIPT = "ibgamer is waiting for "


class ScriptFailed(EpisodeFailed):
    """The fault lies with a profile's script or a definition's expression, whose file the caller knows."""

    def __init__(self, script: str, problem: str) -> None:
        super().__init__(f"{script}: {problem}")
        self.script = script
        self.problem = problem


class PageDied(EpisodeFailed):
    """The game's own page hung, crashed or ate memory."""

    def __init__(self, message: str, kind: Death, stack: str | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.stack = stack

    def __reduce__(self) -> tuple[type["PageDied"], tuple[str, Death, str | None]]:
        return PageDied, (str(self), self.kind, self.stack)


class Watchdog:
    def __init__(
        self,
        chromium: Chromium,
        page: Page,
        hang_seconds: float | None,
        stack: Callable[[], Awaitable[str | None]],
    ) -> None:
        self._hang_seconds = hang_seconds or settings.number("IBGAMER_HANG_SECONDS", 15)
        self._stack = stack
        self._memory_mb = settings.number("IBGAMER_MEMORY_MB", 2048)
        self._chromium = chromium
        self._slow_script = ""
        self._spent: float | None = None
        """The page's processor time, as it fell silent."""
        self._measured_at = time.monotonic()
        self._crashed: asyncio.Future[None] = asyncio.Future()
        page.on("crash", self._crash)
        page.on("console", self._hear)

    async def watch(self, work: Awaitable[T], meanwhile: Callable[[], Awaitable[object]]) -> T:
        """Waits for `work`. A page that still finishes `meanwhile` is busy, not hung."""
        task = asyncio.ensure_future(work)
        probe: asyncio.Future[None] | None = None
        began = probed = time.monotonic()
        try:
            while True:
                awaited: list[asyncio.Future[Any]] = [task, self._crashed]
                await asyncio.wait(awaited, timeout=_LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
                self._check_health()
                if task.done():
                    return await self._result(task)
                now = time.monotonic()
                if probe is None or probe.done():
                    probe, probed = asyncio.ensure_future(_quietly(meanwhile())), now
                    self._spent = None
                if await self._has_hung(probe, now - probed) or now - began > _MAX_CALL_SECONDS:
                    raise self._failure(
                        f"hung: it did not answer for {self._hang_seconds:g} s. Look for an endless loop in "
                        "the game or in a page expression; IBGAMER_HANG_SECONDS sets the limit",
                        "hang",
                        await self._stack(),
                    )
        finally:
            for pending in (task, probe):
                if pending and not pending.cancel() and not pending.cancelled():
                    pending.exception()

    async def _has_hung(self, probe: asyncio.Future[None], silent_seconds: float) -> bool:
        """A busy machine can keep a page waiting for long, and so can WebGL while another process draws."""
        if silent_seconds and self._spent is None:
            self._spent = self._chromium.page_seconds()
        if not self._hang_seconds < silent_seconds <= _PATIENCE * self._hang_seconds:
            return silent_seconds > self._hang_seconds
        spent = self._chromium.page_seconds()
        if spent is not None and spent - (self._spent or 0) < self._hang_seconds / 2:
            return False
        before = self._chromium.drawing_seconds()
        await asyncio.wait([probe], timeout=_LOOK_SECONDS)
        return not probe.done() and self._chromium.drawing_seconds() - before < _LOOK_SECONDS / 10

    async def _result(self, task: asyncio.Future[T]) -> T:
        try:
            return task.result()
        except Error as error:
            if "crashed" in error.message:
                self._crash()
                self._check_health()
            if "closed" in error.message:
                raise EpisodeFailed("The page or its browser was closed.") from None
            raise

    def _check_health(self) -> None:
        if self._crashed.done():
            raise self._failure("crashed, most likely by running out of memory")
        if time.monotonic() - self._measured_at < _LOOK_SECONDS:
            return
        self._measured_at = time.monotonic()
        if self._chromium.largest_process_bytes() > self._memory_mb * MEGABYTE:
            raise self._failure(
                f"used over {self._memory_mb:g} MB of memory. Look for something that only grows, in the "
                "game or in the extractor's `memory`; IBGAMER_MEMORY_MB sets the limit"
            )

    def _failure(self, problem: str, kind: Death = "crash", stack: str | None = None) -> EpisodeFailed:
        self._chromium.kill()
        if self._slow_script:
            return ScriptFailed(self._slow_script, f"it {problem}")
        return PageDied(f"The page {problem}.", kind, stack)

    def _crash(self, *_: object) -> None:
        if not self._crashed.done():
            self._crashed.set_result(None)

    def _hear(self, message: ConsoleMessage) -> None:
        if message.text.startswith(_SLOW_SCRIPT):
            script = message.text.removeprefix(_SLOW_SCRIPT)
            self._slow_script = script if script in (*PROFILE_SCRIPTS, "invariant") else ""


async def _quietly(work: Awaitable[object]) -> None:
    with contextlib.suppress(Error):
        await work
