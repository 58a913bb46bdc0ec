from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

from ibgamer.api.arguments import (
    Decider,
    GameName,
    Running,
    engine_of,
    listener_of,
    path_of,
    pool_for,
    seconds_of,
    seeds_of,
)
from ibgamer.games.library import Library
from ibgamer.playtest import comparing, playtesting
from ibgamer.playtest.comparison import Comparison
from ibgamer.playtest.report import Report
from ibgamer.playtest.targets import find_target


def playtest(
    game: GameName,
    *,
    budget_seconds: float | None = None,
    seeds: int | Iterable[int] = (),
    seconds: float | None = None,
    engine: str | Decider | None = None,
    players: Sequence[str] = (),
    url: str | None = None,
    invariants: str | Path | None = None,
    out: str | Path | None = None,
    **running: Unpack[Running],
) -> Report:
    """Plays many games with several players, and saves every bug as a replay; see `passed` and `findings`.

    `game` may also be an address or an HTML file.
    """
    target = find_target(str(game))
    options = playtesting.PlaytestOptions(
        seeds_of(seeds),
        budget_seconds,
        seconds_of(seconds),
        engine_of(engine) if engine else None,
        players=players,
        url=url,
        rules=path_of(invariants),
        folder=path_of(out),
    )
    with pool_for(running) as pool:
        return playtesting.playtest(target, options, pool, listener_of(running))


def compare(
    game: GameName,
    before: str,
    after: str,
    *,
    seeds: int | Iterable[int] = comparing.DEFAULT_SEEDS,
    seconds: float | None = None,
    players: Sequence[str] = (),
    **running: Unpack[Running],
) -> Comparison:
    """Plays two builds on the same seeds. Each is an address, or a path from the game's folder."""
    found = Library().find(game)
    options = comparing.CompareOptions(before, after, seeds_of(seeds), seconds_of(seconds), players=players)
    with pool_for(running) as pool:
        return comparing.compare(found, options, pool, listener_of(running))
