"""What the pipeline needs of a student."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ibgamer.distill.dataset import Dataset
from ibgamer.distill.options import DistillOptions
from ibgamer.play.events import Listener

PLAYABLE = "playable"
"""The checkpoint, in the folder of a round."""

OnProgress = Callable[[int, int], None]


@dataclass(frozen=True)
class Fit:
    accuracy: float
    """On the held-out games."""
    balanced: float
    """The mean of each action's accuracy."""


class Learner(Protocol):
    def prepare(self, data: Dataset, listener: Listener) -> None:
        """Fetches what training needs, and says if it will take long."""

    def fit(self, data: Dataset, folder: Path, earlier: Path | None, on_progress: OnProgress) -> Fit:
        """Writes a round's `folder`. `earlier` is the last round's."""

    def unrounded(self, data: Dataset, folder: Path) -> Path | None:
        """The round's student in full precision, if its checkpoint is quantised."""


def learner_for(options: DistillOptions) -> Learner:
    # Imported here, as PyTorch takes seconds to load.
    if options.student == "mlp":
        from ibgamer.distill.mlp import MlpLearner

        return MlpLearner(options)
    from ibgamer.distill.laya import LayaLearner

    return LayaLearner(options)
