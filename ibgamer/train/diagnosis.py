"""The check around a training: does the version play as it should, and if not, whose loss is it?"""

from dataclasses import dataclass, field, replace
from typing import Any

from ibgamer.games.configs import find_config, live_floor_ms
from ibgamer.play.checking import CheckOptions, check
from ibgamer.play.engines import RULES, Engine
from ibgamer.play.events import Status
from ibgamer.play.player import Pacing, Player
from ibgamer.play.result import mean_score
from ibgamer.train.regression import Rehearser
from ibgamer.train.standing import Standing

LIVE_LOSS = 0.1
_LIVE_SEEDS = 3
_REPEAT_SECONDS = 10


@dataclass
class Diagnosis:
    version: int
    mean: float
    random_mean: float
    live_mean: float | None = None
    findings: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        means = {"mean": self.mean, "randomMean": self.random_mean, "liveMean": self.live_mean}
        return {"version": self.version, **means, "findings": self.findings}


@dataclass(frozen=True)
class Live:
    mean: float | None
    error: str | None
    seconds: float


def diagnose(standing: Standing, rehearser: Rehearser, live_games: int) -> Diagnosis:
    """With lags, it also plays `live_games` games a seed on the real clock."""
    best, arena = standing.best, standing.arena
    arena.listener(Status(f"checking v{best.version}"))
    sheet = arena.paused.play(best, standing.seeds.train)
    diagnosis = Diagnosis(best.version, sheet.mean, standing.random.mean)
    findings = diagnosis.findings
    options = CheckOptions(
        standing.seeds.train[0], min(arena.seconds, _REPEAT_SECONDS), best.version, parallel=True
    )
    if difference := check(standing.game, options, arena.pool, arena.listener).difference:
        findings.append(
            f"The game does not repeat, so scores are partly luck: {difference.cause}. {difference.fix}"
        )
    findings += rehearser.problems(best)
    if sheet.failure:
        findings.append(f"The rules are at fault: {sheet.failure}")
    elif sheet.mean <= diagnosis.random_mean and not standing.at_ceiling:
        findings.append(
            f"The rules score {sheet.mean:.6g}, no more than random play's {diagnosis.random_mean:.6g}."
        )
    if sheet.stripped:
        findings.append(f"The guard strips advice from the state: {', '.join(sheet.stripped)}.")
    if arena.lags and live_games:
        _check_live(standing, diagnosis, live_games)
    return diagnosis


def live_means(standing: Standing, games: int, engine: Engine = RULES) -> Live:
    """`games` for each of a few seeds, on the real clock."""
    best, arena, seeds = standing.best, standing.arena, standing.seeds.train[:_LIVE_SEEDS]
    config = find_config(standing.game, engine.name, True)
    floor = max(live_floor_ms(config, best), min(arena.lags) * best.lag_aware)
    seconds = min(arena.seconds, standing.game.definition.budgets.game_seconds)
    arena = replace(arena.paused, seconds=seconds)
    specs = [arena.spec(best, seed, None, engine) for seed in seeds for _ in range(games)]
    assert isinstance(specs[0].player, Player)
    player = replace(specs[0].player, pacing=Pacing("live", (floor, floor), plan=best.plan))
    minutes = f"{len(specs) * seconds / 60:.0f} min"
    arena.listener(Status(f"{engine.name} on v{best.version} in real time, up to {minutes}"))
    # One at a time: a busy machine would add lag of its own.
    results = arena.pool.run([replace(spec, player=player) for spec in specs], arena.listener, at_once=1)
    return Live(
        mean_score(results), next((result.error for result in results if result.error), None), seconds
    )


def _check_live(standing: Standing, diagnosis: Diagnosis, games: int) -> None:
    live = live_means(standing, games)
    diagnosis.live_mean = live.mean
    if live.error:
        diagnosis.findings.append(f"A live game ended in an error: {live.error}")
    arena = replace(standing.arena.paused, seconds=live.seconds)
    paused = arena.play(standing.best, standing.seeds.train[:_LIVE_SEEDS]).mean
    if live.mean is not None and live.mean < paused - LIVE_LOSS * abs(paused):
        diagnosis.findings.append(
            f"The lag is at fault: the rules score {live.mean:.6g} live and {paused:.6g} paused."
        )
