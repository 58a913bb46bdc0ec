"""A Ray actor with one browser. It reads no file and downloads nothing: it asks for all that."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.async_api import Playwright, async_playwright

from ibgamer.browser.lanes import Lane
from ibgamer.browser.response import Response
from ibgamer.browser.spec import Skipping
from ibgamer.browser.web import Web
from ibgamer.cluster.messages import Need, News, Reply, build
from ibgamer.errors import IbgamerError
from ibgamer.play.episode import Episode
from ibgamer.play.events import Event, Finished, Phase
from ibgamer.play.player import Player
from ibgamer.play.spec import EpisodeSpec

_QUIET_SECONDS = 1


class _Relay:
    def __init__(self) -> None:
        self.news = News()
        self.stirred = asyncio.Event()
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def tell(self, event: Event) -> None:
        if not isinstance(event, Finished):
            self.news.events.append(replace(event, result=None) if isinstance(event, Phase) else event)
            self.stirred.set()

    async def ask(self, name: str, *arguments: Any) -> Any:
        need = Need(next(self._numbers), name, arguments)
        self._waiting[need.number] = asyncio.get_running_loop().create_future()
        self.news.needs.append(need)
        self.stirred.set()
        try:
            return await self._waiting[need.number]
        finally:
            del self._waiting[need.number]

    def answer(self, reply: Reply) -> None:
        future = self._waiting.get(reply.number)
        if future is None or future.done():
            return
        if reply.error:
            future.set_exception(reply.error)
        else:
            future.set_result(reply.value)


class _RelayedWeb(Web):
    def __init__(self, relay: _Relay) -> None:
        super().__init__()
        self._relay = relay

    async def local(self, folder: Path, url: str) -> Response:
        return await self._once(f"{folder} {url}", lambda: self._relay.ask("local", url))

    async def remote(self, url: str, headers: Mapping[str, str], is_page: bool = False) -> Response:
        return await self._once(url, lambda: self._relay.ask("remote", url, dict(headers), is_page))


class Worker:
    def __init__(self, mirror: Path | None) -> None:
        """`mirror` only says whether the job has one."""
        self._relay = _Relay()
        self.web = _RelayedWeb(self._relay)
        self.web.mirror = mirror
        self._lane = Lane(self)
        self._playwright: Playwright | None = None
        self._skipping: dict[str, Skipping] = {}
        self._episode: Episode | None = None
        self._task: asyncio.Task[None] | None = None
        self._stops = self._watched = False

    def post(self, call: Any) -> None:
        call()

    async def playwright(self) -> Playwright:
        self._playwright = self._playwright or await async_playwright().start()
        return self._playwright

    async def build(self) -> str:
        return build()

    async def begin(self, index: int, spec: EpisodeSpec, calls: list[str], watched: bool) -> None:
        """`calls` are the engine's functions, which stay with the job. `watched`: it may be stopped early."""
        await self.abandon()
        loop = asyncio.get_running_loop()

        def relayed(name: str) -> Any:
            return lambda question: asyncio.run_coroutine_threadsafe(
                self._relay.ask(name, question), loop
            ).result()

        if isinstance(spec.player, Player):
            engine = replace(spec.player.engine, **{name: relayed(name) for name in calls})
            spec = replace(spec, player=replace(spec.player, engine=engine))
        self._stops, self._watched = False, watched
        self._episode = Episode(index, replace(spec, until=lambda _: self._stops), self._relay.tell)
        self._task = asyncio.create_task(self._play(self._episode))

    async def news(self, stops: bool) -> News:
        relay, self._stops = self._relay, stops
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(relay.stirred.wait(), _QUIET_SECONDS)
        if relay.is_waiting:  # Or the page's loads would count as stalled while the job downloads.
            self.web.bytes_at = time.monotonic()
        relay.stirred.clear()
        news, relay.news = relay.news, News()
        if self._watched and self._episode and self._episode.result:
            news.so_far = self._episode.result.so_far()
        return news

    async def answer(self, reply: Reply) -> None:
        self._relay.answer(reply)

    async def abandon(self) -> None:
        """Ends a game that the job no longer listens to."""
        if self._task and self._task.cancel():
            await asyncio.wait([self._task])
        # The job will not answer what an earlier game still waits for.
        if self._relay.is_waiting:
            self.web.forget()
        self._relay.news = News()

    async def close(self) -> None:
        await self.abandon()
        await self._lane.close()
        if self._playwright:
            await self._playwright.stop()

    async def _play(self, episode: Episode) -> None:
        outcome: Any
        try:
            outcome = await episode.run(self._lane, False, self._skipping)
        except IbgamerError as error:
            outcome = error
        except Exception as error:
            outcome = RuntimeError(f"A worker failed: {error!r}")
        self._relay.news.outcome = outcome
        self._relay.stirred.set()
