"""The checkpoint that plays, and the only code that replaces it."""

import time
from pathlib import Path
from typing import Any

from ibgamer.distill.exam import Exam, Marks
from ibgamer.distill.ground import Ground
from ibgamer.errors import BadInput
from ibgamer.games.checkpoints import Checkpoint, Report, Student, find_checkpoint, install, rules_hash
from ibgamer.play.engines import Engine
from ibgamer.play.events import Notice, Status
from ibgamer.play.measuring import timestamp
from ibgamer.play.students import student_in


class Champion:
    def __init__(self, ground: Ground, student: Student, exam: Exam) -> None:
        self._ground = ground
        self._student = student
        self._exam = exam
        self.checkpoint = find_checkpoint(ground.game, ground.profile, student)
        self.marks = self.checkpoint and self._examine(self.checkpoint)
        self.replaced = False

    def engine(self, folder: Path) -> Engine:
        return student_in(folder, self._student, self._ground.game, self._ground.profile)

    def challenge(self, folder: Path, marks: Marks, details: dict[str, Any]) -> bool:
        """Installs the student in `folder` if it plays better. `details` go into its distill.json."""
        if self.marks and not self._exam.is_better(marks, self.marks):
            return False
        ground, reference, lag = self._ground, self._exam.reference, self._ground.lag_ms
        more: dict[str, Any] = details | {"profileVersion": ground.profile.version, "at": timestamp()}
        more |= {"lag": {"minMs": lag[0], "maxMs": lag[1]}} if lag else {}
        report = Report(
            rules=rules_hash(ground.profile),
            game_seconds=ground.seconds,
            student=marks.paused,
            reference=reference.paused if reference else None,
            random=self._exam.random,
            lagged=marks.lagged,
            **more,
        )
        self.checkpoint = install(ground.game, ground.profile, self._student, folder, report)
        self.marks, self.replaced = marks, True
        return True

    def _examine(self, checkpoint: Checkpoint) -> Marks | None:
        """Its recorded scores may be of other seeds, or another build of the game."""
        self._ground.listener(Status("the present student plays"))
        try:
            engine = self.engine(checkpoint.folder)
        except BadInput as error:
            if checkpoint.folder.is_relative_to(self._ground.game.folder):
                checkpoint.folder.rename(f"{checkpoint.folder}.unplayable-{time.time_ns()}")
            self._ground.listener(Notice(f"The present student cannot play, and is set aside. {error}"))
            return None
        return self._exam.sit(engine)
