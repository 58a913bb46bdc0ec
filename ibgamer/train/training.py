"""The `train` job: from a bare game, or its best version, to a better one."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ibgamer import settings
from ibgamer.distill.options import DistillOptions
from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.games.profile import Results
from ibgamer.llm.choice import current_choice, is_chosen
from ibgamer.llm.trainer import Trainer, TrainerFailed, TrainerUnavailable
from ibgamer.play.events import Listener, Notice, Status, ignore
from ibgamer.play.pool import LocalPool
from ibgamer.train.coach import UNCHANGED, Coach
from ibgamer.train.diagnosis import Diagnosis, diagnose
from ibgamer.train.history import Attempt
from ibgamer.train.reading import Reading, guesses, read_page
from ibgamer.train.regression import Rehearser
from ibgamer.train.seeds import Seeds
from ibgamer.train.standing import Contest, Standing, arena_for, locked, starting_version
from ibgamer.train.tuning import DEFAULT_BUDGET_SECONDS, can_tune, tune

MAX_NOTE = 2000
HOW_TO_GET_A_TRAINER = (
    "`ibgamer trainer --provider NAME` sets one up: claude-code, codex, openai, or files for any chat model."
)

_MISSES = 2
_AT_THE_TOP = "it reaches score.max"
_DEFAULT_TUNE_SECONDS = 60
_DEFAULT_LENGTHENING = 4


@dataclass(frozen=True)
class TrainOptions:
    contest: Contest = field(default_factory=Contest)
    iterations: int = 3
    note: str | None = None
    check: bool = True
    check_only: bool = False
    live_games: int = 5
    """For each seed of the check in real time."""
    max_seconds: float | None = None
    """How long games may grow. By default four times their budget, unless the contest fixes their length."""
    tune_seconds: float | None = None
    """For each promising candidate."""
    work: Path | None = None
    findings: Sequence[str] = ()
    """Of a check that the caller has made of the first version."""
    teaching: DistillOptions = field(default_factory=DistillOptions)
    """For an engine that is a student."""


@dataclass
class TrainReport:
    game: str
    best: int | None = None
    first: Attempt | None = None
    """The set-up, if the game had no version."""
    candidates: list[Attempt] = field(default_factory=list)
    stopped_because: str = ""
    reading: Reading | None = None
    checks: list[Diagnosis] = field(default_factory=list)
    results: Results | None = None
    calls: int = 0
    work: Path | None = None

    def to_json(self) -> dict[str, Any]:
        def attempt(item: Attempt) -> dict[str, Any]:
            return item.model_dump(mode="json")

        return {
            "game": self.game,
            "best": self.best,
            "candidates": [attempt(item) for item in self.candidates],
            "setup": self.first and attempt(self.first),
            "reader": self.reading and self.reading.to_json(),
            "stoppedBecause": self.stopped_because,
            "checks": [check.to_json() for check in self.checks],
            "results": self.results and self.results.to_json(),
            "calls": self.calls,
            "work": self.work and str(self.work),
        }


def work_folder(game: Game) -> Path:
    """The same for every run, so that one finds the replies which a killed one left."""
    place = "" if game.in_library else "-" + hashlib.sha256(bytes(game.folder)).hexdigest()[:6]
    return settings.runs_folder() / game.id / f"training{place}"


def ready_trainer(folder: Path, listener: Listener) -> Trainer:
    trainer = Trainer(current_choice(), folder, lambda text: listener(Notice(text)))
    trainer.check()
    return trainer


def read(game: Game, pool: LocalPool, listener: Listener = ignore) -> Reading:
    """The page reader alone, which a game's first `train` otherwise begins with."""
    with ready_trainer(work_folder(game), listener) as trainer, locked(game):
        return read_page(game, trainer, pool, listener)


def train(game: Game, options: TrainOptions, pool: LocalPool, listener: Listener = ignore) -> TrainReport:
    if options.note and len(options.note) > MAX_NOTE:
        raise BadInput(f"The note has {len(options.note):,} characters; the limit is {MAX_NOTE:,}.")
    version = starting_version(game, options.contest)
    if options.check_only:
        return _check_only(game, version, options, pool, listener)
    try:
        trainer = ready_trainer(options.work or work_folder(game), listener)
    except TrainerUnavailable as error:
        if is_chosen():
            raise
        return _tune_instead(game, options, pool, listener, error)
    report = TrainReport(game.id, work=trainer.folder)
    with locked(game):
        if guesses(game):
            with trainer:
                report.reading = read_page(game, trainer, pool, listener)
            game = report.reading.game
        tune_seconds = _DEFAULT_TUNE_SECONDS if options.tune_seconds is None else options.tune_seconds
        _train(Coach(game, trainer, pool, listener, options.note, tune_seconds), options, report)
    report.calls = trainer.calls
    return report


def _train(coach: Coach, options: TrainOptions, report: TrainReport) -> None:
    game, contest, listener = coach.game, options.contest, coach.listener
    arena, seeds = arena_for(game, contest, coach.pool, listener), Seeds.of(game.definition, contest.seeds)
    if version := starting_version(game, contest):
        standing = Standing(game, arena, seeds, game.profile(version))
    else:
        with coach.trainer:
            standing, report.first = coach.set_up(arena, seeds)
        listener(Notice(f"Saved v{standing.best.version}, with a mean of {standing.sheet.mean:.6g}."))
    began_with, rehearser = standing.best, Rehearser(game, coach.pool.lanes)
    if options.check and began_with.teacher:
        report.checks.append(diagnose(standing, rehearser, options.live_games))
    report.stopped_because = _iterate(coach, standing, rehearser, options, report)
    if report.checks and standing.best is not began_with:
        report.checks.append(diagnose(standing, rehearser, options.live_games))
    report.best, report.results = standing.best.version, standing.report_fresh_seeds()


def _iterate(
    coach: Coach, standing: Standing, rehearser: Rehearser, options: TrainOptions, report: TrainReport
) -> str:
    """Gives the reason why it stopped."""
    budgets = coach.game.definition.budgets
    usual_cap = _DEFAULT_LENGTHENING * (budgets.train_seconds or budgets.game_seconds)
    misses, first = 0, standing.best
    findings = report.checks[0].findings if report.checks else list(options.findings)
    for _ in range(options.iterations):
        coach.listener(Status(f"measuring v{standing.best.version}"))
        if _is_finished(standing, rehearser):
            return _AT_THE_TOP
        standing.lengthen(options.max_seconds or options.contest.seconds or usual_cap)
        try:
            with coach.trainer:
                attempt = coach.improve(standing, findings if standing.best is first else [])
        except TrainerFailed as error:
            if not report.first and not report.candidates:
                raise
            coach.listener(Notice(str(error)))
            return "the trainer gave no usable reply"
        report.candidates.append(attempt)
        coach.listener(Notice(attempt.line()))
        misses = 0 if attempt.kept else misses + 1
        if misses == _MISSES:
            return f"{_MISSES} candidates in a row were rejected"
        if attempt.reason == UNCHANGED:
            return UNCHANGED
    return _AT_THE_TOP if _is_finished(standing, rehearser) else "its iterations are done"


def _is_finished(standing: Standing, rehearser: Rehearser) -> bool:
    return standing.at_ceiling and not rehearser.failed_cases(standing.best)


def _check_only(
    game: Game, version: int | None, options: TrainOptions, pool: LocalPool, listener: Listener
) -> TrainReport:
    if version is None or not game.profile(version).teacher:
        raise BadInput(f"{game.id} has no rules to check yet. Train it without --check-only.")
    contest = options.contest
    arena, seeds = arena_for(game, contest, pool, listener), Seeds.of(game.definition, contest.seeds)
    standing = Standing(game, arena, seeds, game.profile(version))
    check = diagnose(standing, Rehearser(game, pool.lanes), options.live_games)
    return TrainReport(game.id, version, checks=[check], stopped_because="only a check was asked for")


def _tune_instead(
    game: Game, options: TrainOptions, pool: LocalPool, listener: Listener, error: TrainerUnavailable
) -> TrainReport:
    if options.tune_seconds == 0 or not can_tune(game, options.contest):
        why = "--tune-seconds is 0" if options.tune_seconds == 0 else f"{game.id} has no `params` to tune"
        raise TrainerUnavailable(f"No trainer is set up, and {why}. {HOW_TO_GET_A_TRAINER} ({error})")
    listener(Notice("No trainer is set up, so only the profile's params are tuned."))
    tuned = tune(
        game, options.contest, pool, listener, budget_seconds=options.tune_seconds or DEFAULT_BUDGET_SECONDS
    )
    because = f"new rules need a trainer. {HOW_TO_GET_A_TRAINER.rstrip('.')}"
    return TrainReport(
        game.id,
        tuned.best.version,
        candidates=[tuned.attempt],
        stopped_because=because,
        results=tuned.results,
    )
