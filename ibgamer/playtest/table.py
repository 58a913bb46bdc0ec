"""Plays a playtest's games with the inspector on, until its time is up."""

import math
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from ibgamer import settings
from ibgamer.browser.lanes import Lane
from ibgamer.browser.spec import Skipping
from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.play.engines import IDLE, RULES, Engine
from ibgamer.play.events import Event, Inspected, Phase, Picture
from ibgamer.play.player import Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.roster import find_engine, readiness
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from ibgamer.playtest.inspection import Bout, Played
from ibgamer.playtest.report import Role
from ibgamer.playtest.rules import Check, Invariant, Rules, Thresholds
from ibgamer.playtest.testers import Cast, Tester
from ibgamer.playtest.trails import Trail

T = TypeVar("T")
Item = TypeVar("Item")

_CURVE_POINTS = 58


@dataclass(frozen=True)
class Looking:
    """What to keep of a game."""

    checks: Sequence[Check] = ()
    record: bool = False
    """Its transcript and its traits."""
    signatures: bool = False
    picture_at_ms: int | None = None
    careful_from: int | None = None
    """From this step on, no input is lost if the page dies."""
    patient: bool = False
    """It is the last word on a finding: it has no deadline, and a hang must last twice as long."""
    until: Callable[[Result], bool] | None = None


def cast_of(game: Game, version: int | None, engine: Engine | None, seconds: float | None) -> Cast:
    """Without an engine, real play is the version's rules, else its MLP, else there is none."""
    idle = Player.of(game, IDLE, version, seconds)
    if engine and engine.built_in in ("random", "idle"):
        raise BadInput(f"{engine.name} cannot stand for real play. Leave out --engine, or name a student.")
    if engine is None and version:
        has_mlp = not idle.profile.teacher and readiness(game, version)["mlp"] is None
        engine = RULES if idle.profile.teacher else find_engine("mlp") if has_mlp else None
    return Cast(idle, Player.of(game, engine, version, seconds) if engine else None, blind=version is None)


@dataclass
class Table:
    game: Game
    cast: Cast
    rules: Rules
    pool: LocalPool
    deadline: float = math.inf
    """On `time.monotonic`."""
    stop: threading.Event = field(default_factory=threading.Event)
    _skipping: dict[str, Skipping] = field(default_factory=dict)

    @property
    def thresholds(self) -> Thresholds:
        return self.rules.thresholds.for_games_of(self.game.definition.budgets.game_seconds)

    @property
    def best_role(self) -> Role:
        return "real" if self.cast.real_player else "explorer"

    @property
    def over(self) -> bool:
        return self.stop.is_set() or time.monotonic() > self.deadline

    def each(self, work: Callable[[Lane, Item], Awaitable[T]], items: Sequence[Item]) -> list[T]:
        async def job(item: Item, lane: Lane) -> T:
            return await work(lane, item)

        return self.pool.lanes.run([partial(job, item) for item in items])

    def checks_for(self, tester: Tester) -> list[Check]:
        # Told of its lag, such an extractor gives a guess at the future, in which anything may be true.
        foresees = tester.role == "delay" and self.cast.profile.lag_aware

        def applies(check: Invariant) -> bool:
            roles = check.players or ([self.best_role] if check.eventually else [tester.role])
            return tester.role in roles and (check.page or not foresees)

        return [*filter(applies, self.rules.invariants), *self.rules.milestones]

    async def replay(self, lane: Lane, setup: Setup, seed: int, trail: Trail, looking: Looking) -> Played:
        return await self.play(lane, Bout(self.cast.idle(), setup, seed, trail, seconds=0), looking)

    async def play(self, lane: Lane, bout: Bout, looking: Looking) -> Played:
        """A game that the deadline cuts short, or never lets begin, has ended as `stopped`."""
        played = Played(bout, list(looking.checks), Result(bout.seed))

        def ends(result: Result) -> bool:
            late = self.stop.is_set() if looking.patient else self.over
            return late or bool(looking.until and looking.until(result))

        def hear(event: Event) -> None:
            nonlocal played
            match event:
                case Phase(name="opening"):
                    played = Played(bout, played.checks, played.result)
                case Inspected(batch=batch):
                    played.absorb(batch)
                case Picture(jpeg=jpeg):
                    played.picture = jpeg

        if not ends(played.result):
            episode = self.pool.episode(0, replace(self._spec(bout, looking), until=ends), hear)
            result = await episode.run(lane, 2 * self.pool.jobs <= settings.cores(), self._skipping)
            played.result = result
        return played

    def _spec(self, bout: Bout, looking: Looking) -> EpisodeSpec:
        player, lead, limits = bout.tester.player, bout.lead, self.thresholds
        seconds = (player.seconds if bout.seconds is None else bout.seconds) + (
            lead.game_ms / 1000 if lead else 0
        )
        inspection = {
            "checks": [check.config() for check in looking.checks],
            "params": {name: param.value for name, param in player.profile.params.items()},
            "actions": [action.id for action in player.profile.actions],
            "blind": self.cast.blind,
            "transcribe": looking.record,
            "census": looking.record,
            "signatures": looking.signatures,
            "stillMs": limits.stuck_seconds * 1000,
            "curveEveryMs": seconds * 1000 / _CURVE_POINTS,
            "carefulFrom": looking.careful_from,
        }
        return EpisodeSpec(
            bout.setup,
            replace(player, seconds=seconds, lead=lead.script() if lead else None),
            bout.seed,
            pictures_at_ms=() if looking.picture_at_ms is None else (looking.picture_at_ms,),
            inspection=inspection,
            hang_seconds=limits.hang_seconds * (2 if looking.patient else 1),
            debugged=looking.patient,
        )
