"""`train --engine E`: check the engine beside its rules, mend whichever loses, and undo what did not help."""

import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from ibgamer.distill.options import require_tools
from ibgamer.distill.outcome import DistillReport
from ibgamer.errors import BadInput
from ibgamer.games.checkpoints import STUDENTS, Checkpoint, find_checkpoint
from ibgamer.games.game import Game
from ibgamer.play.engines import IDLE, RANDOM, RULES, Engine
from ibgamer.play.events import Listener, Notice, ignore
from ibgamer.play.pool import LocalPool
from ibgamer.play.roster import find_engine
from ibgamer.play.students import from_checkpoint
from ibgamer.train.comparing import Comparison, compare
from ibgamer.train.diagnosis import diagnose
from ibgamer.train.instructing import Instructor
from ibgamer.train.regression import Rehearser
from ibgamer.train.seeds import Seeds
from ibgamer.train.standing import Standing, arena_for, locked
from ibgamer.train.teaching import taught_version, teach
from ibgamer.train.training import TrainOptions, TrainReport, ready_trainer, train, work_folder

Fix = Literal["version", "student", "instructions"]

_MAX_INSTRUCTION_ATTEMPTS = 2


@dataclass
class Pressed:
    engine: str
    training: TrainReport
    comparisons: list[Comparison] = field(default_factory=list)
    """Before, and after any change."""
    fixes: list[Fix] = field(default_factory=list)
    taught: DistillReport | None = None
    undone: bool = False

    @property
    def findings(self) -> list[str]:
        """Of what plays now."""
        at, checks = 0 if self.undone else -1, self.training.checks
        found = list(checks[at].findings) if checks else []
        if self.comparisons and self.comparisons[at].engine_loses:
            found.append(self.comparisons[at].line())
        return found

    def to_json(self) -> dict[str, Any]:
        return self.training.to_json() | {
            "engine": self.engine,
            "comparisons": [each.to_json() for each in self.comparisons],
            "fixes": self.fixes,
            "taught": self.taught and self.taught.to_json(),
            "undone": self.undone,
        }


def press(
    game: Game, engine_name: str, options: TrainOptions, pool: LocalPool, listener: Listener = ignore
) -> Pressed:
    engine = find_engine(engine_name)
    if engine in (RANDOM, IDLE):
        raise BadInput(f"The {engine.name} engine does not learn. Train rules, mlp, laya or jev.")
    if engine is RULES:
        return Pressed(engine.name, train(game, options, pool, listener))
    return _Button(game, engine, options, pool, listener).press()


class _Button:
    def __init__(self, game: Game, engine: Engine, options: TrainOptions, pool: LocalPool, tell: Listener):
        self._game, self._options, self._pool, self._tell = game, options, pool, tell
        self._student = next((name for name in STUDENTS if name == engine.name), None)
        self._engine = from_checkpoint(self._student) if self._student else engine
        self._live = bool(options.contest.lag_ms)
        self._report = Pressed(engine.name, TrainReport(game.id))

    def press(self) -> Pressed:
        game, options, report = self._game, self._options, self._report
        if self._student and not options.check_only:
            require_tools(self._student)
        if not (game.versions() or options.check_only):
            report.training.best = self._train(None)
            return self._first_student(report.training.best)
        version = options.contest.start_from or taught_version(game, self._engine.name, live=self._live)
        report.training.best = version
        if self._student and not options.check_only and not self._checkpoint(version):
            self._tell(Notice(f"v{version} has no {self._student} student yet, so one is taught."))
            return self._first_student(version)
        if not options.check:
            return self._unchecked(version)
        self._engine.ready(game, game.profile(version))
        before = self._check(version)
        if options.check_only:
            report.training.stopped_because = "only a check was asked for"
        else:
            self._mend(before)
        return report

    def _first_student(self, version: int) -> Pressed:
        taught = self._teach(version) if self._student else version
        self._report.training.best = taught
        self._report.training.stopped_because = (
            self._report.training.stopped_because or "the student is taught"
        )
        if self._options.check:
            self._check(taught)
        return self._report

    def _unchecked(self, version: int) -> Pressed:
        if not self._student:
            self._report.training.best = self._instruct(version, None)
        elif (trained := self._train(version)) != version:
            self._teach(trained)
        return self._report

    def _mend(self, before: Comparison) -> None:
        """The rules come first, since a student can be no better than they are."""
        version, report = before.version, self._report
        active = self._game.active_version() or version
        rules_fail = any(check.findings for check in report.training.checks)
        engine_fails = before.engine_loses or before.rules_mean is None
        if rules_fail or not engine_fails:
            why = "The rules are at fault" if rules_fail else "Nothing is at fault"
            self._tell(Notice(f"{why}, so v{version} is trained for a higher score."))
            if (trained := self._train(version)) != version:
                self._adopt(trained, before, active)
                return
        if engine_fails and self._student:
            self._teach_more(before, active)
        elif engine_fails and (instructed := self._instruct(version, before)) != version:
            self._adopt(instructed, before, active)

    def _adopt(self, version: int, before: Comparison, active: int) -> None:
        """The new version stays in play only if the engine is seen to do better on it."""
        chosen = self._game.active_version() or version
        self._game.activate(active)
        if self._student and not self._checkpoint(version):
            self._teach(version)
        after = self._check(version)
        if after.seconds != before.seconds:  # Training has lengthened the games.
            again = compare(self._standing(before.version), self._engine, self._options.live_games, None)
            before = self._report.comparisons[0] = again
        self._report.training.best = version if after.mean > before.mean else before.version
        if after.mean > before.mean:
            self._game.activate(chosen)
        else:
            self._retire(version)

    def _retire(self, version: int) -> None:
        results = self._game.profile(version).results
        if self._live and results and results.realtime:  # By which it would be chosen for live play.
            self._game.save_results(version, results.changed(realtime=None))
        self._undone(f"v{version} stays in the library, but does not play")

    def _teach_more(self, before: Comparison, active: int) -> None:
        old = self._checkpoint(before.version)
        assert old
        with tempfile.TemporaryDirectory() as scratch:
            spare = shutil.copytree(old.folder, Path(scratch) / "old")
            version = self._teach(before.version)
            new = self._checkpoint(before.version)
            self._report.training.stopped_because = "the student has had its rounds"
            if version != before.version:
                self._adopt(version, before, active)
            elif new and new != old and self._check(before.version).mean <= before.mean:
                if not old.folder.exists():  # A built-in one is never removed.
                    shutil.copytree(spare, old.folder)
                shutil.rmtree(new.folder)
                self._undone("the earlier student is back")

    def _undone(self, what: str) -> None:
        self._report.undone = True
        self._tell(Notice(f"That did not help {self._engine.name}, so it is undone: {what}."))

    def _train(self, version: int | None) -> int:
        report, checks = self._report, self._report.training.checks
        contest = replace(self._options.contest, start_from=version)
        findings = [finding for check in checks for finding in check.findings]
        options = replace(self._options, contest=contest, check=False, findings=findings)
        report.training = replace(train(self._game, options, self._pool, self._tell), checks=checks)
        self._game = replace(self._game)  # The page reader may have rewritten its definition.
        report.fixes.append("version")
        assert report.training.best
        return report.training.best

    def _teach(self, version: int) -> int:
        """Gives the version that was taught, which is a new one if its rules had to be written."""
        assert self._student
        contest, checked_seconds = self._options.contest, self._standing(version).arena.seconds
        options = replace(
            self._options.teaching,
            student=self._student,
            version=version,
            seconds=contest.seconds or max(checked_seconds, self._game.definition.budgets.game_seconds),
            check=self._options.check,
            lag_ms=contest.lag_ms,
            resume=self._checkpoint(version) is not None,
        )
        self._report.taught = teach(self._game, options, self._pool, self._tell)
        self._report.fixes.append("student")
        return self._report.taught.checkpoint.version

    def _instruct(self, version: int, before: Comparison | None) -> int:
        game, options, training = self._game, self._options, self._report.training
        trainer = ready_trainer(options.work or work_folder(game), self._tell)
        with locked(game):
            instructor = Instructor(self._standing(version), self._engine, self._pool, options.note)
            mean = before.mean if before and before.clock != "live" else instructor.mean_of(instructor.best)
            for _ in range(min(options.iterations, _MAX_INSTRUCTION_ATTEMPTS)):
                if instructor.attempt(trainer, mean).kept:
                    break
        training.candidates += instructor.attempts
        training.calls, training.work = training.calls + trainer.calls, trainer.folder
        training.stopped_because = "its attempts at the instructions are done"
        self._report.fixes.append("instructions")
        return instructor.best.version

    def _check(self, version: int) -> Comparison:
        checks, standing = self._report.training.checks, self._standing(version)
        rules = next((check for check in checks if check.version == version), None)
        if rules is None and standing.best.teacher:
            rehearser = Rehearser(self._game, self._pool.lanes)
            checks.append(rules := diagnose(standing, rehearser, self._options.live_games))
        comparison = compare(standing, self._engine, self._options.live_games, rules)
        self._report.comparisons.append(comparison)
        self._tell(Notice(comparison.line()))
        return comparison

    def _standing(self, version: int) -> Standing:
        game, contest = self._game, self._options.contest
        arena = arena_for(game, contest, self._pool, self._tell)
        return Standing(game, arena, Seeds.of(game.definition, contest.seeds), game.profile(version))

    def _checkpoint(self, version: int) -> Checkpoint | None:
        return self._student and find_checkpoint(self._game, self._game.profile(version), self._student)
