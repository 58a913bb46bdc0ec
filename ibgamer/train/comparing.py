"""An engine beside its rules, on the same seeds and clock: whose loss is it?"""

from dataclasses import dataclass
from typing import Any, Literal

from ibgamer.errors import EpisodeFailed
from ibgamer.games.profile import Profile
from ibgamer.play.engines import Engine
from ibgamer.play.events import Status
from ibgamer.train.arena import Arena
from ibgamer.train.diagnosis import LIVE_LOSS, Diagnosis, live_means
from ibgamer.train.standing import Standing

PAUSED_LOSS = 0.02
_STUDENT_SEEDS = 8
_HOSTED_SEEDS = 3


@dataclass(frozen=True)
class Comparison:
    engine: str
    version: int
    clock: Literal["paused", "simulated", "live"]
    seconds: float
    mean: float
    rules_mean: float | None
    """None for a version that has no rules as code."""

    @property
    def engine_loses(self) -> bool:
        allowed = LIVE_LOSS if self.clock == "live" else PAUSED_LOSS
        return self.rules_mean is not None and self.mean < self.rules_mean - allowed * abs(self.rules_mean)

    def line(self) -> str:
        played = f"{self.engine} scores {self.mean:.6g} on v{self.version} ({self.clock})"
        if self.rules_mean is None:
            return f"{played}."
        verdict = "the loss is the engine's" if self.engine_loses else "the engine loses nothing to speak of"
        return f"{played} and its rules {self.rules_mean:.6g}: {verdict}."

    def to_json(self) -> dict[str, Any]:
        return {
            "engine": self.engine,
            "version": self.version,
            "clock": self.clock,
            "gameSeconds": self.seconds,
            "mean": self.mean,
            "rulesMean": self.rules_mean,
            "engineLoses": self.engine_loses,
        }


def compared_seeds(standing: Standing, engine: Engine) -> list[int]:
    return standing.seeds.train[: _STUDENT_SEEDS if engine.name in ("mlp", "laya") else _HOSTED_SEEDS]


def compare(standing: Standing, engine: Engine, live_games: int, rules: Diagnosis | None) -> Comparison:
    """`rules` is the same version's check, whose live games need not be played again."""
    best, arena = standing.best, standing.arena
    ready = engine.ready(standing.game, best)
    arena.listener(Status(f"{engine.name} beside the rules of v{best.version}"))
    if arena.lags and live_games:
        live = live_means(standing, live_games, ready)
        if live.mean is None or live.error:
            raise EpisodeFailed(f"A live game of {engine.name} ended in an error. {live.error}")
        return Comparison(
            engine.name, best.version, "live", live.seconds, live.mean, rules.live_mean if rules else None
        )
    seeds = compared_seeds(standing, engine)
    rules_mean = arena.play(best, seeds).mean if best.teacher else None
    clock: Literal["paused", "simulated"] = "simulated" if arena.lags else "paused"
    mean = engine_mean(arena, standing.best, seeds, ready)
    return Comparison(engine.name, best.version, clock, arena.seconds, mean, rules_mean)


def engine_mean(arena: Arena, profile: Profile, seeds: list[int], ready: Engine) -> float:
    """An arena remembers games by the engine's name, and a student or an instruction may have changed."""
    sheet = arena.forgetful.play(profile, seeds, ready)
    if error := next((result.error for result in sheet.results if result.error), None):
        raise EpisodeFailed(f"A game of {ready.name} ended in an error. {error}")
    return sheet.mean
