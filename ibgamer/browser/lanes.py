"""A few browsers that work through a list of jobs, behind calls that block.

Playwright runs on a thread of its own, so callers need no event loop and may already be inside one.
"""

import asyncio
import contextlib
import queue
import re
import threading
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import Future
from typing import Any, Protocol, Self, TypeVar

from playwright.async_api import Playwright, async_playwright

from ibgamer.browser.chromium import Chromium, Launch
from ibgamer.browser.web import Web

T = TypeVar("T")

_WIND_DOWN_SECONDS = 15


class Track(Protocol):
    """What lanes share."""

    @property
    def web(self) -> Web: ...

    def post(self, call: Callable[[], object]) -> None: ...

    async def playwright(self) -> Playwright: ...


class Lane:
    """One job at a time, on a browser that is replaced when it has died."""

    def __init__(self, lanes: Track) -> None:
        self.web = lanes.web
        self.post = lanes.post
        self._lanes = lanes
        self._chromium: Chromium | None = None

    async def chromium(self, launch: Launch) -> Chromium:
        if self._chromium and not (self._chromium.alive and self._chromium.launch == launch):
            await self.close()
        self._chromium = self._chromium or await Chromium.start(await self._lanes.playwright(), launch)
        return self._chromium

    async def close(self) -> None:
        chromium, self._chromium = self._chromium, None
        if chromium:
            await chromium.close()


Job = Callable[[Lane], Awaitable[T]]


class Lanes:
    def __init__(self, count: int, web: Web) -> None:
        self.web = web
        self._lanes = [Lane(self) for _ in range(count)]
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._playwright: asyncio.Task[Playwright] | None = None
        self._running: asyncio.Task[Any] | None = None
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(_ignore_closed_pages)
        self._thread = threading.Thread(target=self._loop.run_forever, name="browsers", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, jobs: Sequence[Job[T]], at_once: int | None = None) -> list[T]:
        """Gives the jobs' results in their order. An exception, in a job or here, cancels the rest."""
        future = self.submit(self._work_through(jobs, at_once))
        future.add_done_callback(lambda _: self.post(lambda: None))
        try:
            while not (future.done() and self._calls.empty()):
                # The time limit lets Ctrl-C through on Windows.
                with contextlib.suppress(queue.Empty):
                    self._calls.get(timeout=0.2)()
        except BaseException:
            self._wind_down(self._cancel())
            self._calls = queue.SimpleQueue()
            raise
        return future.result()

    def start(self, job: Callable[[Lane], Coroutine[Any, Any, T]]) -> Future[T]:
        return self.submit(job(self._lanes[0]))

    def post(self, call: Callable[[], object]) -> None:
        """Has the thread that called `run` make this call."""
        self._calls.put(call)

    def soon(self, call: Callable[[T], object], argument: T) -> None:
        """Has the browsers' thread make this call."""
        self._loop.call_soon_threadsafe(call, argument)

    async def playwright(self) -> Playwright:
        self._playwright = self._playwright or asyncio.create_task(async_playwright().start())
        return await asyncio.shield(self._playwright)

    def close(self) -> None:
        if self._loop.is_closed():
            return
        try:
            self._wind_down(self._shut_down())
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _wind_down(self, work: Coroutine[Any, Any, None]) -> None:
        # Whatever is left when this process ends, Playwright's driver clears away.
        with contextlib.suppress(TimeoutError):
            self.submit(work).result(_WIND_DOWN_SECONDS)

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def _work_through(self, jobs: Sequence[Job[T]], at_once: int | None) -> list[T]:
        self._running = asyncio.current_task()
        waiting = iter(enumerate(jobs))
        results: dict[int, T] = {}

        async def work(lane: Lane) -> None:
            for index, job in waiting:
                results[index] = await job(lane)

        try:
            async with asyncio.TaskGroup() as group:
                for lane in self._lanes[:at_once]:
                    group.create_task(work(lane))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return [results[index] for index in range(len(jobs))]

    async def _cancel(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _shut_down(self) -> None:
        await asyncio.gather(self.web.close(), *(lane.close() for lane in self._lanes))
        if self._playwright:
            # A Ctrl-C that came while Playwright's driver was starting has ended it already.
            with contextlib.suppress(Exception):
                await (await self._playwright).stop()
        leftovers = asyncio.all_tasks() - {asyncio.current_task()}
        for task in leftovers:
            task.cancel()
        await asyncio.gather(*leftovers, return_exceptions=True)


def _ignore_closed_pages(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Calls that we stopped waiting for fail when their page, or Playwright's driver, closes."""
    if not re.search("has been closed|Connection closed", str(context.get("exception"))):
        loop.default_exception_handler(context)
