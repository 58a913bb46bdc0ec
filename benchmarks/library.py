"""The library's real games beside the scores that IronBee Gamer publishes; live; and over long games."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.speed import rate
from benchmarks.students import mean, play
from benchmarks.subjects import built_in, print_table
from ibgamer.files import read_json
from ibgamer.games.checkpoints import find_checkpoint
from ibgamer.games.configs import find_config
from ibgamer.intervals import mean_interval
from ibgamer.play.engines import RANDOM, RULES
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.students import MLP
from ibgamer.train.history import History

PUBLISHED: dict[str, list[float]] = read_json(Path(__file__).with_name("published.json"))
PUBLISHED_SEEDS = (1001, 2002, 3003)
FRESH_SEEDS = range(700_001, 700_031)
LONG_SECONDS = 600
LONG_SEEDS = FRESH_SEEDS[:20]


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 200 else f"{value:.1f}".removesuffix(".0")


def _cells(results: Sequence[Result]) -> list[str]:
    """The mean on the published seeds, and that on the fresh ones with its interval."""
    same, fresh = results[: len(PUBLISHED_SEEDS)], results[len(PUBLISHED_SEEDS) :]
    _, high = mean_interval([result.score for result in fresh]) or (0, mean(fresh))
    return [_number(mean(same)), f"{_number(mean(fresh))} ± {_number(high - mean(fresh))}"]


def scores(games: Sequence[str]) -> None:
    def row(id: str) -> list[str]:
        game, seeds = built_in(id), [*PUBLISHED_SEEDS, *FRESH_SEEDS]
        taught = find_checkpoint(game, game.profile(game.active_version() or 1), "mlp")
        with LocalPool() as pool:
            random, rules = (play(pool, game, engine, seeds) for engine in (RANDOM, RULES))
            student = play(pool, game, MLP, seeds) if taught else None
        history, published = History.of(game), fmean(PUBLISHED[id])
        return [
            id,
            *_cells(random),
            _number(published),
            *_cells(rules),
            f"{mean(rules[len(PUBLISHED_SEEDS) :]) / published:.1%}",
            *(_cells(student) if student else ["none", "none"]),
            f"{rate(rules):,.0f}",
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
