"""An episode turned inside out: the caller gives each action, and the game waits in between."""

import asyncio
import json
import queue
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from ibgamer.errors import EpisodeFailed
from ibgamer.play.engines import Question
from ibgamer.play.events import Event, Phase
from ibgamer.play.player import Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec


@dataclass(frozen=True)
class Moment:
    state: Any
    score: float
    game_ms: int
    ended: str | None = None


class Stepper:
    def __init__(self, pool: LocalPool, setup: Setup, player: Player, seed: int, draw: bool) -> None:
        self._pool = pool
        self._moments: queue.SimpleQueue[Moment | Future[Result]] = queue.SimpleQueue()
        self._actions: asyncio.Queue[str] = asyncio.Queue()
        self._taken: list[str] = []
        self._asked = 0
        self._last_state: Any = None
        self._abandoned = False
        self._any_action = player.profile.actions[0].id
        player = replace(player, engine=replace(player.engine, awaited=self._decide))
        spec = EpisodeSpec(setup, player, seed, end_screen=draw, until=lambda _: self._abandoned)
        self._episode = pool.episode(0, spec, self._hear)
        self._playing = pool.start(self._episode)
        self._playing.add_done_callback(self._moments.put)

    def step(self, action: str) -> Moment:
        self._give(action)
        return self.next()

    def next(self) -> Moment:
        moment = self._moments.get()
        if isinstance(moment, Moment):
            self._last_state = moment.state
            return moment
        result = moment.result()
        if result.error:
            raise EpisodeFailed(f"Seed {result.seed} ended in an error. {result.error}")
        state = self._last_state if result.last_state == "null" else json.loads(result.last_state)
        return Moment(state, result.score, result.totals.game_ms, result.ended)

    def picture(self) -> bytes:
        """A PNG of the moment that was last given."""
        if self._playing.done():
            return self._playing.result().end_screen or b""
        assert self._episode.tab
        return self._pool.lanes.submit(self._episode.tab.screenshot()).result()

    def abandon(self) -> None:
        self._abandoned = True
        self._give(self._any_action)
        self._playing.exception()

    def _give(self, action: str) -> None:
        self._pool.lanes.soon(self._actions.put_nowait, action)

    async def _decide(self, question: Question) -> str:
        # A game that turns out to need its drawing begins again, and is given the same actions.
        if self._asked == len(self._taken):
            self._moments.put(Moment(question.state, question.score, question.game_ms))
            self._taken.append(await self._actions.get())
        self._asked += 1
        return self._taken[self._asked - 1]

    def _hear(self, event: Event) -> None:
        if isinstance(event, Phase) and event.name == "opening":
            self._asked = 0
