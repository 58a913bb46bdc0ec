"""A distillation from nothing, with its defaults, and the student beside its rules on unseen seeds."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, median

from benchmarks.speed import rate
from benchmarks.subjects import built_in, print_table, sound
from ibgamer import settings
from ibgamer.distill.evaluating import evaluate
from ibgamer.distill.options import DistillOptions
from ibgamer.distill.outcome import DistillReport
from ibgamer.distill.teachers import spread
from ibgamer.files import MEGABYTE
from ibgamer.games.checkpoints import STUDENTS, Student, checkpoints
from ibgamer.games.game import Game
from ibgamer.games.rows import read_rows, rows_path
from ibgamer.play.engines import RULES, Engine, Question
from ibgamer.play.events import Event, Notice, ignore
from ibgamer.play.player import Player
from ibgamer.play.playing import PlayOptions, choose_player
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from ibgamer.play.students import LAYA, MLP, student_in
from ibgamer.train.teaching import ground_for, teach

GAMES = ("runner", "dino", "breakout")
UNSEEN = {"mlp": range(700_001, 700_021), "laya": range(700_001, 700_006)}
LIVE_GAME = "runner"


@dataclass(frozen=True)
class Taught:
    game: Game
    report: DistillReport
    seconds: float
    cloned: Path
    """The student of round 0, before any DAgger."""


def taught(id: str, options: DistillOptions) -> Taught:
    """In a copy of the game that has no student and no rows. It stays in the runs folder."""
    place = settings.runs_folder() / "benchmarks" / f"{options.student}-{id}"
    shutil.rmtree(place, ignore_errors=True)
    leave_out = shutil.ignore_patterns(*STUDENTS, "decisions")
    game = Game(Path(shutil.copytree(built_in(id).roots[-1], place / id, ignore=leave_out)))

    def keep_the_first(event: Event) -> None:
        if isinstance(event, Notice) and not (place / "cloned").exists():
            for checkpoint in checkpoints(game, options.student):
                shutil.copytree(checkpoint.folder, place / "cloned")

    began = time.monotonic()
    with LocalPool() as pool:
        report = teach(game, replace(options, work=place / "work"), pool, keep_the_first)
    return Taught(game, report, time.monotonic() - began, place / "cloned")


def play(
    pool: LocalPool,
    game: Game,
    engine: Engine,
    seeds: Sequence[int],
    live: bool = False,
    seconds: float | None = None,
) -> list[Result]:
    player = choose_player(game, PlayOptions(engine=engine, realtime=live, seconds=seconds))
    specs = [EpisodeSpec(Setup.of(game), player, seed) for seed in seeds]
    return sound(pool.run(specs, at_once=1 if live else None))


def mean(results: Sequence[Result]) -> float:
    return fmean(result.score for result in results)


def _shares(pool: LocalPool, made: Taught, student: list[Result], rules: list[Result]) -> list[str]:
    checkpoint, seeds = made.report.checkpoint, [result.seed for result in rules]
    first = student_in(made.cloned, checkpoint.student, made.game, made.game.profile(checkpoint.version))
    cloned = student if checkpoint.round == 0 else play(pool, made.game, first, seeds)
    return [
        f"{mean(rules):,.0f}",
        f"{mean(cloned) / mean(rules):.1%}",
        f"{mean(student) / mean(rules):.1%}",
        str(len(made.report.rounds) - 1),
        f"{made.seconds:,.0f} s",
        f"{checkpoint.bytes / MEGABYTE:.2f} MB",
    ]


def _measure(
    student: Student, games: Sequence[str], more: list[str], extra: Callable[..., list[str]]
) -> None:
    def rows() -> Iterator[list[str]]:
        for id in games or GAMES:
            made = taught(id, DistillOptions(student))
            with LocalPool() as pool:
                engines = (MLP if student == "mlp" else LAYA, RULES)
                ours, rules = (play(pool, made.game, engine, UNSEEN[student]) for engine in engines)
                yield [id, *_shares(pool, made, ours, rules), *extra(pool, made.game, ours, rules)]

    print_table(["Game", "Rules", "Cloned", "Student", "Rounds", "Taught in", "Size", *more], rows())


def mlp(games: Sequence[str]) -> None:
    def speed(pool: LocalPool, game: Game, ours: list[Result], rules: list[Result]) -> list[str]:
        return [f"{rate(ours):,.0f} / {rate(rules):,.0f}"]

    _measure("mlp", games, ["Steps a second, student / rules"], speed)


def answer_ms(game: Game) -> float:
    """Laya alone, on distinct states, which its cache has not seen."""
    profile = Player.of(game, RULES, game.active_version()).profile
    decide, actions = LAYA.ready(game, profile).decide, {action.id: "" for action in profile.actions}
    assert decide
    rows = read_rows(rows_path(game, profile, rules=True), list(actions))
    times = []
    for state in spread(list(dict.fromkeys(row.state for row in rows)), 500):
        question, began = Question(json.loads(state), actions, 0, 0, 0), time.perf_counter()
        decide(question)
        times.append(1000 * (time.perf_counter() - began))
    return median(times)


def laya(games: Sequence[str]) -> None:
    def times(pool: LocalPool, game: Game, ours: list[Result], rules: list[Result]) -> list[str]:
        ground = replace(ground_for(game, DistillOptions(), pool, ignore), lag_ms=None)
        median_ms = evaluate(ground, "laya", UNSEEN["laya"][:1]).student.median_ms
        live = play(pool, game, LAYA, UNSEEN["laya"], live=True) if game.id == LIVE_GAME else None
        return [
            f"{answer_ms(game):.1f} ms",
            f"{median_ms:.1f} ms",
            f"{mean(live) / mean(ours):.1%}" if live else "",
        ]

    _measure("laya", games, ["Median decision", "From frame to answer", "Live, of paused"], times)
