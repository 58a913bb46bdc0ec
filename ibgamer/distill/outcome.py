"""What a distillation reports."""

from dataclasses import dataclass
from typing import Any

from ibgamer.distill.findings import DatasetReport
from ibgamer.distill.journal import Round
from ibgamer.games.checkpoints import Checkpoint


@dataclass(frozen=True)
class DistillReport:
    game: str
    checkpoint: Checkpoint
    """The one that plays now."""
    replaced: bool
    """Whether it comes from this run."""
    student_mean: float
    teacher_mean: float | None
    random_mean: float
    collapsed_onto: str | None
    dataset: DatasetReport
    rounds: list[Round]
    stopped_because: str
    seconds: float

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "student": self.checkpoint.student,
            "version": self.checkpoint.version,
            "checkpoint": str(self.checkpoint.folder),
            "bytes": self.checkpoint.bytes,
            "replaced": self.replaced,
            "studentMean": self.student_mean,
            "teacherMean": self.teacher_mean,
            "randomMean": self.random_mean,
            "collapsedOnto": self.collapsed_onto,
            "dataset": self.dataset.to_json(),
            "rounds": [each.to_json() for each in self.rounds],
            "stoppedBecause": self.stopped_because,
            "seconds": round(self.seconds, 1),
        }
