"""A game that is being watched. It keeps the newest frame and a few decisions, and waits for no viewer."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from ibgamer.errors import BadInput, EpisodeFailed
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.game import Game
from ibgamer.play import playing
from ibgamer.play.batch import Observation
from ibgamer.play.events import Event, Phase, Progress, Traced
from ibgamer.play.remote import MAX_HELD_KEYS, Pointer, Remote
from ibgamer.play.replaying import replay_of
from ibgamer.play.roster import find_engine, readiness
from ibgamer.play.scrubbing import Scrubber
from ibgamer.playtest.flags import Flag, Watcher, save_flag
from ibgamer.server.browsers import Browsers
from ibgamer.server.errors import NotFound
from ibgamer.server.jobs import Job
from ibgamer.server.offers import clocks
from ibgamer.server.runs import run_id
from ibgamer.server.wire import Json, Message, SeedNumber

_KEPT_DECISIONS = 240


class PlayOrder(Message):
    """As `ibgamer play --watch`."""

    engine: Literal["rules", "mlp", "laya", "jev", "random", "idle"] = "rules"
    live: bool = False
    """The game never waits for a decision. Only for an engine whose config allows it."""
    version: Annotated[int, Field(ge=1)] | None = None
    """By default the config's, or else the active one."""
    seed: SeedNumber | None = None
    """By default, a random one."""
    seconds: Annotated[float, Field(ge=0.1, le=MAX_GAME_SECONDS)] | None = None
    """Of game time. By default, the game's own budget."""


class Hands(Message):
    """Everything that the person now holds."""

    keys: Annotated[list[str], Field(max_length=MAX_HELD_KEYS)] = []
    pointer: Pointer | None = None


class LivePlay(Job):
    def __init__(self, game: Game, order: PlayOrder) -> None:
        version = _version(game, order)
        if obstacle := readiness(game, version)[order.engine]:
            raise BadInput(obstacle)
        seed = playing.random_seeds(1)[0] if order.seed is None else order.seed
        seconds = order.seconds or game.definition.budgets.game_seconds
        settled = order.model_copy(update={"version": version, "seed": seed, "seconds": seconds})
        super().__init__("play", game.id, settled.model_dump())
        self.remote = Remote(self._show)
        self.frame: bytes | None = None
        self.watchers: set[Callable[[], object]] = set()
        self._game = game
        self._options = playing.PlayOptions(
            find_engine(order.engine), version, [seed], seconds, realtime=order.live, remote=self.remote
        )
        self._phases = [("launching", time.time())]
        self._decisions: deque[tuple[int, Observation]] = deque(maxlen=_KEPT_DECISIONS)
        self._count = 0
        self._latest = Progress(0, 0, 0)
        self._actions: list[Json] = []
        self._watcher = Watcher(game, self._options)

    def play(self, browsers: Browsers) -> Json:
        with self.switch.calling(self.remote.stop):
            player = playing.choose_player(self._game, self._options)
            self._actions = [action.to_json() for action in player.profile.actions]
            # A student is loaded once, here, and not again by `play`.
            options = replace(self._options, engine=player.engine)
            self._watcher = Watcher(self._game, options)
            with browsers.borrow() as pool:
                report = playing.play(self._game, options, pool, self.hear)
        if not report.results:
            raise KeyboardInterrupt
        [result], [replay] = report.results, report.replays
        if result.error and not replay:
            raise EpisodeFailed(result.error)
        return report.to_json() | {"run": replay and run_id(replay)}

    def hear(self, event: Event) -> None:
        super().hear(event)
        self._watcher.hear(event)
        match event:
            case Phase(_, name):
                kept = self._phases[:1] if name == "opening" else self._phases
                self._phases = [*kept, (name, time.time())]
                self._decisions.clear()
            case Progress():
                self._latest = event
            case Traced(_, observations):
                for seen in observations:
                    self._count += 1
                    self._decisions.append((self._count, seen))

    def status(self, after: int = 0) -> Json:
        """With the decisions numbered above `after`. Only the last of them comes with its state."""
        still = self.remote.still  # Read first: if it is true, no decision is yet to come.
        decisions = [item for item in self._decisions.copy() if item[0] > after]
        return {
            "job": self.view().model_dump(),
            "now": time.time(),
            "phases": [{"name": name, "began": began} for name, began in self._phases],
            "paused": self.remote.paused,
            "still": still,
            "takenOver": self.remote.taken_over,
            "gameMs": self._latest.game_ms,
            "score": self._latest.score,
            "actions": self._actions,
            "decisions": [_decision(number, seen) for number, seen in decisions],
            "state": decisions[-1][1].state if decisions else None,
        }

    def observation(self, number: int) -> Observation:
        if seen := dict(self._decisions.copy()).get(number):
            return seen
        raise NotFound(f"There is no decision {number}: only the last {_KEPT_DECISIONS} are kept.")

    def decision(self, number: int) -> Json:
        seen = self.observation(number)
        return _decision(number, seen) | {"state": seen.state}

    def flag(self, note: str) -> Flag:
        return save_flag(self._game, self._watcher.moment(), note, self.frame)

    def scrubber(self) -> Scrubber:
        """Of the game so far."""
        moment = self._watcher.moment()
        return Scrubber(self._game, replay_of(self._game, moment.setup, moment.player, moment.result))

    def _show(self, jpeg: bytes) -> None:
        self.frame = jpeg
        for wake in self.watchers.copy():
            wake()


def _version(game: Game, order: PlayOrder) -> int | None:
    offers = [offer for offer in clocks(game) if offer["engine"] == order.engine]
    offer = next((offer for offer in offers if offer["live"] == order.live), None)
    if offer is None:
        how = f" on the {'live' if order.live else 'paused'} clock" if offers else ""
        raise BadInput(
            f"{game.id} is not offered with {order.engine}{how}. Training for real time earns the live "
            "clock, and `configs` in its game.json sets the offers by hand."
        )
    version: int | None = order.version or offer["version"]
    return version


def _decision(number: int, seen: Observation) -> Json:
    return {
        "number": number,
        "gameMs": seen.game_ms,
        "action": seen.action,
        "probabilities": seen.probabilities,
        "tookMs": seen.took_ms,
        "byPerson": seen.by_person,
    }
