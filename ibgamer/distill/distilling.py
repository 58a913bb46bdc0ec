"""The `distill` job: rows from the teacher, a first student, then rounds of DAgger while it errs."""

import shutil
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from ibgamer.distill.champion import Champion
from ibgamer.distill.collecting import Collector
from ibgamer.distill.dataset import Dataset
from ibgamer.distill.exam import Exam, Marks, collapsed_onto, exam_seeds
from ibgamer.distill.findings import DatasetReport, examine
from ibgamer.distill.ground import Ground
from ibgamer.distill.journal import Journal, Progress, Round
from ibgamer.distill.learner import PLAYABLE, OnProgress, learner_for
from ibgamer.distill.options import (
    DEFAULT_ROUNDS,
    DEFAULT_STATES,
    DEFAULT_STUDENT_GAMES,
    DEFAULT_TEACHER_GAMES,
    MAX_TEACHER_GAMES,
    DistillOptions,
)
from ibgamer.distill.outcome import DistillReport
from ibgamer.distill.teachers import require_logged_rows
from ibgamer.errors import CannotRun
from ibgamer.games.checkpoints import rules_hash
from ibgamer.play.events import Advanced, Listener, Notice, Status


def distill(ground: Ground, options: DistillOptions, work: Path) -> DistillReport:
    """The caller has checked the teacher, and holds the game's lock."""
    began, journal = time.monotonic(), Journal(work)
    progress = _planned(ground, options, journal)
    lag = progress.lag_ms
    ground = replace(ground, seconds=progress.seconds, lag_ms=(lag[0], lag[1]) if lag else None)
    collector = collected(ground, options)
    dataset = examine(ground.profile, collector.taught)
    _announce(dataset, ground.listener)
    course = _Course(ground, options, collector, journal, progress)
    because = course.run()
    champion, reference = course.champion, course.exam.reference
    assert champion.checkpoint
    assert champion.marks
    taught = reference.actions if reference else Counter(dataset.by_action)
    return DistillReport(
        ground.game.id,
        champion.checkpoint,
        champion.replaced,
        champion.marks.paused.mean,
        reference.paused.mean if reference else None,
        course.exam.random.mean,
        collapsed_onto(champion.marks.actions, taught),
        dataset,
        course.progress.rounds,
        because,
        time.monotonic() - began,
    )


def collected(ground: Ground, options: DistillOptions) -> Collector:
    logged = require_logged_rows(ground.game, ground.profile) if options.teacher == "engine" else None
    collector = Collector(ground, logged)
    if options.min_rows:
        collector.collect(options.min_rows, MAX_TEACHER_GAMES)
    else:
        collector.collect(DEFAULT_STATES, DEFAULT_TEACHER_GAMES)
    if not collector.taught:
        raise CannotRun(f"The rules were never asked for a move. Try `ibgamer play {ground.game.reference}`.")
    return collector


def _planned(ground: Ground, options: DistillOptions, journal: Journal) -> Progress:
    profile = ground.profile
    subject = f"v{profile.version}-{profile.hash}-{rules_hash(profile)}-{options.teacher}"
    # The hosted engine's labels are paid for, so it corrects a student only on request.
    rounds = DEFAULT_ROUNDS * (options.teacher == "rules") if options.rounds is None else options.rounds
    lag = ground.lag_ms and list(ground.lag_ms)
    earlier = journal.read(subject) if options.resume else None
    if earlier is None:
        if options.resume:
            ground.listener(Notice("There is no run to resume, so one begins from the rows that exist."))
        return Progress(subject=subject, seconds=ground.seconds, lag_ms=lag, last_round=rounds)
    done = len(earlier.rounds) - 1
    unfinished = done < earlier.last_round and options.rounds is None
    return earlier.changed(
        last_round=earlier.last_round if unfinished else max(0, done) + rounds,
        seconds=options.seconds or earlier.seconds,
        lag_ms=lag if options.lag_ms else earlier.lag_ms,
    )


def _announce(dataset: DatasetReport, listener: Listener) -> None:
    listener(Notice(dataset.summary()))
    for finding in dataset.findings:
        listener(Notice(f"{finding.text} {finding.fix}"))


class _Course:
    def __init__(
        self, ground: Ground, options: DistillOptions, rows: Collector, journal: Journal, progress: Progress
    ) -> None:
        self._ground, self._options, self._rows, self._journal = ground, options, rows, journal
        self.progress = progress
        self._learner = learner_for(options)
        self._learner.prepare(self._dataset(), ground.listener)
        self.exam = Exam(ground, exam_seeds(ground.game, options.exam_games))
        ground.listener(Status("the rules and random play sit the exam"))
        if reference := self.exam.reference:
            ground.listener(
                Notice(f"The rules: {_means(reference)}; random play: {self.exam.random.mean:.6g}.")
            )
        self.champion = Champion(ground, options.student, self.exam)

    def run(self) -> str:
        """Gives the reason why it stopped."""
        because = "its rounds are done"
        self._journal.write(self.progress)
        for number in range(len(self.progress.rounds), self.progress.last_round + 1):
            marks = self._round(number)
            if self.exam.is_mastered(marks) and number < self.progress.last_round:
                because = "the student plays as the rules do"
                self._journal.write(self.progress.changed(last_round=number))
                break
        if not self.champion.marks:  # A resumed run whose checkpoint was removed.
            last = self._journal.round_folder(len(self.progress.rounds) - 1) / PLAYABLE
            self._challenge(last, self.exam.sit(self.champion.engine(last)))
        self._try_full_precision()
        return because

    def _round(self, number: int) -> Marks:
        began, folder = time.monotonic(), self._journal.round_folder(number)
        earlier = self._journal.round_folder(number - 1) if number else None
        if earlier:
            self._say(number, "the student plays and is corrected")
            games = self._options.student_games or DEFAULT_STUDENT_GAMES[self._options.student]
            self._rows.correct(self.champion.engine(earlier / PLAYABLE), games)
        data = self._dataset()
        self._say(number, f"learning from {len(data.train):,} states")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        fit = self._learner.fit(data, folder, earlier, _with_time_left(self._ground.listener))
        self._say(number, "the student sits the exam")
        marks = self.exam.sit(self.champion.engine(folder / PLAYABLE))
        finished = Round(
            number=number,
            train_rows=len(data.train),
            accuracy=round(fit.accuracy, 5),
            balanced=round(fit.balanced, 5),
            mean=marks.paused.mean,
            lagged_mean=marks.lagged_mean,
            agreement=marks.agreement,
            kept=self._challenge(folder / PLAYABLE, marks),
            seconds=round(time.monotonic() - began, 1),
        )
        self.progress = self.progress.changed(rounds=[*self.progress.rounds, finished])
        self._journal.write(self.progress)
        erred = f", {marks.mistakes:,} mistakes in {marks.states:,} states" if marks.states else ""
        self._ground.listener(Notice(f"Round {number}: {_means(marks)}{erred}{'; kept' * finished.kept}."))
        return marks

    def _try_full_precision(self) -> None:
        """A quantised student stays only if that is not what holds it back."""
        marks, kept = self.champion.marks, [each.number for each in self.progress.rounds if each.kept]
        if not (marks and kept and self.champion.replaced):
            return
        if self.exam.reference and not self.exam.falls_short(marks):
            return
        if folder := self._learner.unrounded(self._dataset(), self._journal.round_folder(kept[-1])):
            self._ground.listener(Status("the student sits the exam in full precision"))
            exact = self.exam.sit(self.champion.engine(folder))
            if self.exam.score(exact) > self.exam.score(marks) and self._challenge(folder, exact):
                self._ground.listener(Notice(f"In full precision: {_means(exact)}; kept."))

    def _challenge(self, folder: Path, marks: Marks) -> bool:
        counts = {"teacherRows": len(self._rows.taught), "daggerRows": len(self._rows.dagger)}
        return self.champion.challenge(folder, marks, {"teacher": self._options.teacher, **counts})

    def _dataset(self) -> Dataset:
        return Dataset.of(self._ground.actions, self._rows.taught, self._rows.dagger)

    def _say(self, number: int, text: str) -> None:
        last, rounds = self.progress.last_round, self.progress.rounds
        left = f" (up to {(last - number + 1) * rounds[-1].seconds / 60:.1f} min left)" if rounds else ""
        self._ground.listener(Status(f"round {number} of {last}{left}: {text}"))


def _means(marks: Marks) -> str:
    return f"{marks.paused.mean:.6g}" + (f" ({marks.lagged.mean:.6g} lagged)" if marks.lagged else "")


def _with_time_left(listener: Listener) -> OnProgress:
    began = time.monotonic()

    def tell(done: int, total: int) -> None:
        listener(Advanced(done, total, (time.monotonic() - began) * (total - done) / done if done else None))

    return tell
