from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from ibgamer.api.arguments import (
    Decider,
    GameName,
    Lag,
    Running,
    engine_of,
    lag_of,
    listener_of,
    path_of,
    pool_for,
    seconds_of,
    seeds_of,
)
from ibgamer.games.library import Library
from ibgamer.play import checking, measuring, playing, replaying
from ibgamer.play.replay_file import Replay
from ibgamer.playtest.rechecking import Recheck, replay_or_recheck


def play(
    game: GameName,
    engine: str | Decider = "rules",
    *,
    seeds: int | Iterable[int] = (),
    seconds: float | None = None,
    version: int | None = None,
    lag_ms: Lag | None = None,
    realtime: bool = False,
    watch: bool = False,
    record: str | Path | None = None,
    **running: Unpack[Running],
) -> playing.PlayReport:
    """Plays a game on each seed, and saves the replays. `engine` is a name, or a function of a `Question`."""
    found = Library().find(game)
    options = playing.PlayOptions(
        engine_of(engine),
        version,
        seeds_of(seeds),
        seconds_of(seconds),
        lag_ms=lag_of(lag_ms),
        realtime=realtime,
        watch=watch,
        record=path_of(record),
    )
    with pool_for(running) as pool:
        return playing.play(found, options, pool, listener_of(running))


def replay(
    file: str | Path, *, video: str | Path | None = None, url: str | None = None, **running: Unpack[Running]
) -> replaying.ReplayReport | Recheck:
    """Plays a replay again; see `reproduced`. For a playtest's finding, see `cured` too."""
    recorded = Replay.load(Path(file))
    game, options = (
        replaying.game_of(recorded, Library(), Path(file)),
        replaying.ReplayOptions(video=path_of(video), url=url),
    )
    with pool_for(running) as pool:
        return replay_or_recheck(recorded, game, options, pool, listener_of(running))


def check(
    game: GameName,
    *,
    seed: int = 101,
    seconds: float = 20,
    version: int | None = None,
    **running: Unpack[Running],
) -> checking.CheckReport:
    """Finds out whether a seed is the same game every time; `difference` is None if it is."""
    found = Library().find(game)
    options = checking.CheckOptions(seeds_of(seed)[0], seconds_of(seconds) or seconds, version, builds=True)
    with pool_for(running) as pool:
        return checking.check(found, options, pool, listener_of(running))


def measure(
    game: GameName, *, version: int | None = None, lag_ms: Lag | None = None, **running: Unpack[Running]
) -> measuring.MeasureReport:
    """Scores a version on its fixed seeds, beside random play, and saves that in its file."""
    found = Library().find(game)
    with pool_for(running) as pool:
        return measuring.measure(found, pool, listener_of(running), version=version, lag_ms=lag_of(lag_ms))
