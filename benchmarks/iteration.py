"""Our own time in one round of training: evidence, tests, and a candidate on both sets of seeds."""

import time
from collections.abc import Sequence

from benchmarks.subjects import built_in, print_table, sound
from ibgamer.games.game import Game
from ibgamer.play.events import ignore
from ibgamer.play.pool import LocalPool
from ibgamer.train.evidence import gather
from ibgamer.train.regression import Rehearser
from ibgamer.train.seeds import Seeds
from ibgamer.train.standing import Contest, Standing, arena_for

_SECONDS = 60


def _row(game: Game, version: int) -> list[str]:
    """The version is both the candidate and the one that evidence is gathered on."""
    best, seeds = game.profile(version), Seeds.of(game.definition, ())
    with LocalPool() as pool:
        standing = Standing(game, arena_for(game, Contest(seconds=_SECONDS), pool, ignore), seeds, best)
        random = standing.random
        began = time.perf_counter()
        results = sound(standing.arena.play(best, [*seeds.train, *seeds.hidden]).results)
        played = time.perf_counter()
        evidence = gather(game, standing.arena, best, standing.sheet, random, ())
        Rehearser(game, pool.lanes, evidence.windows, evidence.opening).problems(best)
        done = time.perf_counter()
    steps = sum(result.totals.steps for result in results)
    times = (played - began, done - played, done - began)
    return [
        f"{game.id} v{version}",
        str(len(results)),
        f"{steps:,}",
        *(f"{seconds:.0f} s" for seconds in times),
    ]


def main(games: Sequence[str]) -> None:
    headings = ["Game", "Games", "Steps", "Playing", "Evidence and tests", "In all"]
    print_table(
        headings,
        (_row(game, version) for game in map(built_in, games or ["breakout"]) for version in game.versions()),
    )
