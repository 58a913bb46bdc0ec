"""The `laya eval` job: a student beside its rules and random play, on seeds that it has not learnt from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ibgamer.distill.exam import Exam, Marks, collapsed_onto
from ibgamer.distill.ground import Ground
from ibgamer.games.checkpoints import Checkpoint, Student, require_checkpoint
from ibgamer.games.profile import Scores
from ibgamer.play.events import Status
from ibgamer.play.students import student_in


@dataclass(frozen=True)
class Evaluation:
    checkpoint: Checkpoint
    student: Marks
    rules: Marks | None
    random: Scores

    @property
    def collapsed_onto(self) -> str | None:
        return collapsed_onto(self.student.actions, self.rules.actions if self.rules else Counter())

    def to_json(self) -> dict[str, Any]:
        return {
            "student": self.checkpoint.student,
            "checkpoint": str(self.checkpoint.folder),
            "seeds": self.student.paused.seeds,
            "scores": self.student.paused.to_json()["scores"],
            "studentMean": self.student.paused.mean,
            "laggedMean": self.student.lagged_mean,
            "teacherMean": self.rules and self.rules.paused.mean,
            "randomMean": self.random.mean,
            "agreement": self.student.agreement,
            "decisionMedianMs": self.student.median_ms,
            "collapsedOnto": self.collapsed_onto,
        }


def evaluate(ground: Ground, student: Student, seeds: Sequence[int]) -> Evaluation:
    checkpoint = require_checkpoint(ground.game, ground.profile, student)
    engine, exam = student_in(checkpoint.folder, student, ground.game, ground.profile), Exam(ground, seeds)
    ground.listener(Status(f"the {student} student plays"))
    marks = exam.sit(engine)
    ground.listener(Status("the rules and random play, on the same seeds"))
    return Evaluation(checkpoint, marks, exam.reference, exam.random)
