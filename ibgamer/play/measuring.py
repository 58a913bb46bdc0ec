"""The `measure` job: a version's scores on fixed seeds, beside random play's, saved in its file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

from ibgamer.errors import EpisodeFailed
from ibgamer.files import require_folder
from ibgamer.games.game import DEFAULT_TEST_SEEDS, DEFAULT_TRAIN_SEEDS, Game
from ibgamer.games.profile import LiveScores, Results, Scores
from ibgamer.play.changes import fingerprint
from ibgamer.play.engines import RANDOM, RULES
from ibgamer.play.events import Listener, Status, ignore
from ibgamer.play.player import Pacing, Player
from ibgamer.play.pool import Pool
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

DEFAULT_LAG_MS = (45, 90)


def lag_points(low: int, high: int) -> list[int]:
    """A seed that is won at one lag is often lost at another, so each is played at three."""
    return sorted({low, (low + high + 1) // 2, high})


def timestamp() -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"


def scores_of(scores: Sequence[float], seeds: Sequence[int]) -> Scores:
    return Scores(
        mean=round(fmean(scores), 2), scores=[round(score, 2) for score in scores], seeds=list(seeds)
    )


@dataclass(frozen=True)
class Meter:
    """Plays sets of seeds to their ends. One failed game fails the set: half a measurement misleads."""

    setup: Setup
    pool: Pool
    listener: Listener = ignore
    headed: bool = False

    def play(self, players: Sequence[Player], seeds: Sequence[int]) -> list[Result]:
        specs = [
            EpisodeSpec(self.setup, player, seed, headed=self.headed) for seed in seeds for player in players
        ]
        results = self.pool.run(specs, self.listener)
        for result in results:
            if result.error:
                raise EpisodeFailed(f"Seed {result.seed} ended in an error. {result.error}")
        return results

    def scores(self, player: Player, seeds: Sequence[int], lags: Sequence[int] = ()) -> Scores:
        """With `lags`, a seed's score is its mean over them, by the version's plan if it has one."""
        players = [replace(player, pacing=Pacing.lagged(lag, plan=player.profile.plan)) for lag in lags] or [
            player
        ]
        results = self.play(players, seeds)
        count = len(players)
        groups = (results[start : start + count] for start in range(0, len(results), count))
        return scores_of([fmean(result.score for result in group) for group in groups], seeds)


@dataclass(frozen=True)
class MeasureReport:
    game: str
    version: int | None
    results: Results

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "version": self.version,
            "mean": self.results.mean,
            "results": self.results.to_json(),
        }


def measure(
    game: Game,
    pool: Pool,
    listener: Listener = ignore,
    *,
    version: int | None = None,
    lag_ms: tuple[int, int] | None = None,
    headed: bool = False,
) -> MeasureReport:
    definition = game.definition
    player = Player.of(game, RULES, version or game.active_version(), definition.budgets.train_seconds)
    before = player.profile.results
    seeds = definition.train_seeds or (before and before.seeds) or DEFAULT_TRAIN_SEEDS
    test_seeds = definition.test_seeds or (before and before.test and before.test.seeds) or DEFAULT_TEST_SEEDS
    meter = Meter(Setup.of(game), pool, listener, headed)
    require_folder(game.folder / "profiles")

    listener(Status("training seeds"))
    played = meter.play([player], seeds)
    listener(Status("test seeds"))
    test = meter.scores(player, test_seeds)
    listener(Status("random play"))
    random = meter.scores(replace(player, engine=RANDOM), seeds)
    realtime = None
    if lag_ms or player.profile.lag_aware or player.profile.plan:
        known = before.realtime.lag_points if before and before.realtime and not lag_ms else None
        lags = known or lag_points(*lag_ms or DEFAULT_LAG_MS)
        listener(Status(f"lags of {', '.join(map(str, lags))} ms"))
        live = meter.scores(player, seeds, lags).to_json()
        realtime = LiveScores(
            **live, lag_ms=min(lags), lag_points=lags, test=meter.scores(player, test_seeds, lags)
        )
    results = Results(
        **((before and before.model_extra) or {}),
        **scores_of([result.score for result in played], seeds).to_json(),
        game_seconds=player.seconds,
        measured_at=timestamp(),
        test=test,
        random=random,
        realtime=realtime,
        fresh=before.fresh if before else None,
        page=fingerprint(played[0]),
    )
    game.save_results(player.profile.version, results)
    return MeasureReport(game.id, player.version, results)
