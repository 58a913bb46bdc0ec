"""Checks the arguments that the command line's parser would."""

from collections.abc import Callable, Iterable
from itertools import islice
from operator import index
from pathlib import Path
from typing import TypedDict

from ibgamer.cluster.opening import open_pool
from ibgamer.errors import BadInput
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.record import MAX_LAG_MS, MAX_SEED, MAX_SEEDS
from ibgamer.play.engines import Answer, Engine, Question
from ibgamer.play.events import Listener, ignore
from ibgamer.play.pool import LocalPool
from ibgamer.play.roster import find_engine

GameName = str | Path
Decider = Callable[[Question], str | Answer]
Lag = int | tuple[int, int]


class Running(TypedDict, total=False):
    """How any job runs."""

    jobs: int
    cluster: str
    mirror: str | Path
    refresh: bool
    on_event: Listener


def pool_for(running: Running) -> LocalPool:
    for name in running.keys() - Running.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument '{name}'")
    jobs, mirror = running.get("jobs"), running.get("mirror")
    if jobs is not None and jobs < 1:
        raise BadInput(f"jobs is {jobs}; give 1 or more.")
    return open_pool(jobs, path_of(mirror), running.get("refresh", False), running.get("cluster"))


def listener_of(running: Running) -> Listener:
    return running.get("on_event") or ignore


def path_of(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)


def engine_of(engine: str | Decider) -> Engine:
    return find_engine(engine) if isinstance(engine, str) else Engine("python", engine)


def seeds_of(seeds: int | Iterable[int]) -> list[int]:
    try:
        listed = [
            index(seed) for seed in islice(seeds if isinstance(seeds, Iterable) else [seeds], MAX_SEEDS + 1)
        ]
    except TypeError:
        listed = [-1]
    if len(listed) > MAX_SEEDS or not all(0 <= seed <= MAX_SEED for seed in listed):
        raise BadInput(f"Give up to {MAX_SEEDS:,} seeds from 0 to {MAX_SEED}, such as range(1, 21).")
    return listed


def seconds_of(seconds: float | None) -> float | None:
    if seconds is not None and not 0.1 <= seconds <= MAX_GAME_SECONDS:
        raise BadInput(f"seconds is {seconds}; give 0.1 to {MAX_GAME_SECONDS}.")
    return seconds


def lag_of(lag_ms: Lag | None) -> tuple[int, int] | None:
    match (lag_ms, lag_ms) if isinstance(lag_ms, int) else lag_ms:
        case None:
            return None
        case (int(low), int(high)) if 0 <= low <= high <= MAX_LAG_MS:
            return low, high
    raise BadInput(f"lag_ms is {lag_ms}; give whole ms such as 45 or (45, 90), from 0 to {MAX_LAG_MS}.")
