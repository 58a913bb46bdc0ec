"""The library's real games beside the scores that IronBee Gamer publishes; live; and over long games."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from benchmarks.speed import rate
from benchmarks.students import mean, play
from benchmarks.subjects import PUBLISHED, built_in, print_table
from ibgamer.games.checkpoints import find_checkpoint
from ibgamer.games.configs import find_config
from ibgamer.games.game import Game
from ibgamer.intervals import mean_interval
from ibgamer.play.engines import RANDOM, RULES, Engine
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.students import MLP
from ibgamer.train.history import History

PUBLISHED_SEEDS = (1001, 2002, 3003)
FRESH_SEEDS = range(700_001, 700_031)
LONG_SECONDS = 600
LONG_SEEDS = FRESH_SEEDS[:20]


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 200 else f"{value:.1f}".removesuffix(".0")


@dataclass(frozen=True)
class _Played:
    same: list[Result]
    fresh: list[Result]

    @classmethod
    def of(cls, pool: LocalPool, game: Game, engine: Engine) -> "_Played":
        """Stops at one fresh seed if it and the published ones all give the very same game."""
        *same, first = results = play(pool, game, engine, [*PUBLISHED_SEEDS, FRESH_SEEDS[0]])
        varies = len({result.digest for result in results}) > 1
        return cls(same, [first, *(play(pool, game, engine, FRESH_SEEDS[1:]) if varies else [])])

    def cells(self) -> list[str]:
        fresh, interval = mean(self.fresh), mean_interval([result.score for result in self.fresh])
        spread = f"± {_number(interval[1] - fresh)}" if interval else "(one game)"
        return [_number(mean(self.same)), f"{_number(fresh)} {spread}"]


def scores(games: Sequence[str]) -> None:
    def row(id: str) -> list[str]:
        game = built_in(id)
        taught = find_checkpoint(game, game.profile(game.active_version() or 1), "mlp")
        with LocalPool() as pool:
            random, rules = (_Played.of(pool, game, engine) for engine in (RANDOM, RULES))
            student = _Played.of(pool, game, MLP) if taught else None
        history, published = History.of(game), fmean(PUBLISHED[id])
        return [
            id,
            *random.cells(),
            _number(published),
            *rules.cells(),
            f"{mean(rules.fresh) / published:.1%}",
            *(student.cells() if student else ["none", "none"]),
            f"{rate(rules.same + rules.fresh):,.0f}",
            str(history.reader_calls + sum(attempt.calls for attempt in history.attempts)),
        ]

    headings = ["Game", "Random", "fresh", "Published", "Rules", "fresh", "Of published", "MLP", "fresh"]
    print_table([*headings, "Steps a second", "Calls"], map(row, games or PUBLISHED))


def live(games: Sequence[str]) -> None:
    def row(id: str) -> list[str]:
        with LocalPool() as pool:
            paused, real = (
                mean(play(pool, built_in(id), RULES, FRESH_SEEDS[:3], live)) for live in (False, True)
            )
        return [id, _number(paused), _number(real), f"{real / paused:.0%}"]

    offered = [id for id in PUBLISHED if find_config(built_in(id), RULES.name, live=True)]
    print_table(["Game", "Paused", "Live", "Of paused"], map(row, games or offered))


def survival(games: Sequence[str]) -> None:
    def row(id: str) -> list[str]:
        with LocalPool() as pool:
            results = play(pool, built_in(id), RULES, LONG_SEEDS, seconds=LONG_SECONDS)
        survived = sum(result.ended == "time-up" for result in results)
        return [id, f"{survived} of {len(results)}", _number(mean(results))]

    print_table(["Game", "Survived", "Mean score"], map(row, games or ["dino", "flappy-bird"]))
