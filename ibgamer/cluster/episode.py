"""An episode that a worker plays. A seed gives the same game anywhere, so a lost one just begins again."""

import asyncio
from dataclasses import replace
from typing import Any

from ray.exceptions import RayError

from ibgamer.browser.lanes import Lane
from ibgamer.browser.response import Unavailable
from ibgamer.browser.spec import Skipping
from ibgamer.cluster.crew import Crew
from ibgamer.cluster.messages import Need, News, Reply
from ibgamer.errors import CannotRun, EpisodeFailed
from ibgamer.play.asking import on_thread
from ibgamer.play.engines import WrongAnswer
from ibgamer.play.episode import Episode
from ibgamer.play.events import Finished, Listener
from ibgamer.play.player import Player
from ibgamer.play.result import Result
from ibgamer.play.spec import EpisodeSpec

_ATTEMPTS = 4


class ClusterEpisode(Episode):
    def __init__(self, index: int, spec: EpisodeSpec, tell: Listener, crew: Crew) -> None:
        super().__init__(index, spec, tell)
        self._crew = crew
        self._begun = 0

    async def run(self, lane: Lane, spin: bool, needed: dict[str, Skipping]) -> Result:
        while self._begun < _ATTEMPTS:  # A worker that had died while idle does not count.
            try:
                async with self._crew.worker() as worker:
                    result = self.result = await self._follow(worker, lane)
            except RayError:
                continue
            self._tell(Finished(self._index, result))
            return result
        raise CannotRun(
            f"{_ATTEMPTS} workers died on seed {self._spec.seed}. See `ray status` and their memory."
        )

    async def _follow(self, worker: Any, lane: Lane) -> Result:
        spec, calls = replace(self._spec, until=None), []
        if isinstance(spec.player, Player):
            engine = spec.player.engine
            calls = [name for name in ("decide", "plan") if getattr(engine, name)]
            bare = replace(engine, decide=None, plan=None, load=None)
            spec = replace(spec, player=replace(spec.player, engine=bare))
        serving: set[asyncio.Task[None]] = set()
        self.result = None
        await worker.begin.remote(self._index, spec, calls, self._spec.until is not None)
        self._begun += 1
        try:
            while True:
                news: News = await worker.news.remote(self.stopped)
                for task in [task for task in serving if task.done()]:
                    serving.remove(task)
                    task.result()
                self.result = news.so_far
                for event in news.events:
                    self._tell(event)
                if isinstance(news.outcome, Exception):
                    raise news.outcome
                if news.outcome:
                    return news.outcome
                serving |= {asyncio.create_task(self._meet(need, worker, lane)) for need in news.needs}
        except BaseException:
            worker.abandon.remote()
            raise
        finally:
            for task in serving:
                task.cancel()

    async def _meet(self, need: Need, worker: Any, lane: Lane) -> None:
        try:
            reply = Reply(need.number, await self._obtain(need, lane))
        except (Unavailable, WrongAnswer, EpisodeFailed) as error:
            reply = Reply(need.number, error=error)
        worker.answer.remote(reply)

    async def _obtain(self, need: Need, lane: Lane) -> Any:
        folder, player = self._spec.setup.site.folder, self._spec.player
        if need.name == "local" and folder:
            return await lane.web.local(folder, *need.arguments)
        if need.name == "remote":
            return await lane.web.remote(*need.arguments)
        assert isinstance(player, Player)
        with player.engine.blamed():
            return await on_thread(getattr(player.engine, need.name), *need.arguments)
