from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from ibgamer.api.arguments import GameName, Lag, Running, lag_of, listener_of, pool_for, seconds_of, seeds_of
from ibgamer.distill.autopilot import autopilot
from ibgamer.distill.options import DistillOptions, Teacher
from ibgamer.distill.outcome import DistillReport
from ibgamer.errors import BadInput
from ibgamer.files import write_bytes
from ibgamer.games.checkpoints import STUDENTS, Student
from ibgamer.games.library import Library
from ibgamer.train import tuning
from ibgamer.train.button import Pressed, press
from ibgamer.train.standing import Contest
from ibgamer.train.teaching import taught_version, teach
from ibgamer.train.training import TrainOptions


def train(
    game: GameName,
    engine: str = "rules",
    *,
    iterations: int = 3,
    note: str | None = None,
    seeds: int | Iterable[int] = (),
    seconds: float | None = None,
    lag_ms: Lag | None = None,
    check: bool = True,
    check_only: bool = False,
    **running: Unpack[Running],
) -> Pressed:
    """Finds what costs an engine points, mends that, and keeps the change only if it wins.

    With `lag_ms`, such as (45, 90), it trains for real time.
    """
    found, contest = Library().find(game), Contest(seeds_of(seeds), seconds_of(seconds), lag_of(lag_ms))
    options = TrainOptions(contest, iterations, note, check, check_only)
    with pool_for(running) as pool:
        return press(found, engine, options, pool, listener_of(running))


def tune(
    game: GameName,
    *,
    budget_seconds: float = tuning.DEFAULT_BUDGET_SECONDS,
    trials: int | None = None,
    seeds: int | Iterable[int] = (),
    seconds: float | None = None,
    lag_ms: Lag | None = None,
    **running: Unpack[Running],
) -> tuning.TuneReport:
    """Searches for better values of the active version's params, with no language model."""
    found, contest = Library().find(game), Contest(seeds_of(seeds), seconds_of(seconds), lag_of(lag_ms))
    with pool_for(running) as pool:
        listener = listener_of(running)
        return tuning.tune(found, contest, pool, listener, budget_seconds=budget_seconds, max_trials=trials)


def distill(
    game: GameName,
    student: Student = "mlp",
    *,
    teacher: Teacher = "rules",
    version: int | None = None,
    min_rows: int | None = None,
    seconds: float | None = None,
    lag_ms: Lag | None = None,
    rounds: int | None = None,
    resume: bool = False,
    check: bool = True,
    base: str | None = None,
    **running: Unpack[Running],
) -> DistillReport:
    """Teaches a student to play as the rules do. It needs the `learn` extra."""
    if student not in STUDENTS or teacher not in ("rules", "engine") or (rounds or 0) < 0:
        raise BadInput('student is "mlp" or "laya", teacher is "rules" or "engine", and rounds is 0 or more.')
    found = Library().find(game)
    options = DistillOptions(
        student,
        teacher,
        version,
        min_rows=min_rows,
        seconds=seconds_of(seconds),
        lag_ms=lag_of(lag_ms),
        rounds=rounds,
        resume=resume,
        check=check,
        base=base,
    )
    with pool_for(running) as pool:
        return teach(found, options, pool, listener_of(running))


def export(game: GameName, path: str | Path, *, version: int | None = None) -> Path:
    """Writes the MLP student to `path` as one JavaScript file, in place of any file there."""
    found = Library().find(game)
    script = autopilot(found, version or taught_version(found, "mlp", live=False))
    write_bytes(Path(path), script.encode(errors="backslashreplace"))
    return Path(path)
