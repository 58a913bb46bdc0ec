"""Every real game: does it boot, take input, and give one digest over 20 plays on a busy machine?"""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.episodes import cpu_load
from benchmarks.subjects import GAMES, PUBLISHED, find, print_table
from ibgamer.play.checking import CheckOptions, check
from ibgamer.play.engines import IDLE
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

_PLAYS = 20
_SECONDS = 10


def _row(pool: LocalPool, id: str) -> list[str]:
    game = find(id)
    report = check(game, CheckOptions(seconds=_SECONDS, parallel=True), pool)
    first, drawn = report.results[0], report.results[-1]
    spec = EpisodeSpec(Setup.of(game), report.player, first.seed)
    [idle] = pool.run([replace(spec, player=replace(report.player, engine=IDLE))])
    with cpu_load():
        loaded = pool.run([spec] * _PLAYS)
    remarks = [
        report.error,
        report.difference and report.difference.cause,
        report.seed_ignored and "ignores the seed",
    ]
    return [
        id,
        game.definition.perception.adapter,
        str(first.totals.steps),
        "yes" if idle.digest != first.digest else "no",
        str(len({result.digest for result in (first, *loaded)})),
        "yes" if drawn.digest == first.digest else "no",
        "; ".join(str(remark) for remark in remarks if remark),
    ]


def main(games: Sequence[str]) -> None:
    ids = games or sorted({*PUBLISHED, *(path.parent.name for path in GAMES.glob("*/game.json"))})
    with LocalPool() as pool:
        headings = [
            "Game",
            "Adapter",
            "Steps",
            "Takes input",
            f"Digests in {_PLAYS}",
            "Same drawn",
            "`check` says",
        ]
        print_table(headings, (_row(pool, id) for id in ids))
