"""Trains the Laya student: each round goes on from the last, and plays quantised."""

from collections.abc import Sequence
from pathlib import Path

from ibgamer_laya import finetune
from ibgamer_laya.export import export
from ibgamer_laya.recipe import Example, Recipe

from ibgamer.distill.dataset import Dataset, Lesson
from ibgamer.distill.learner import PLAYABLE, Fit, OnProgress
from ibgamer.distill.options import DistillOptions
from ibgamer.play.events import Listener, Notice, Status

_TRAINABLE = "trainable"
_TIMED_STATES = 200


class LayaLearner:
    def __init__(self, options: DistillOptions) -> None:
        self._options = options

    def prepare(self, data: Dataset, listener: Listener) -> None:
        listener(Status("loading the base model"))
        sample = [each.state for each in data.train[:: max(1, len(data.train) // _TIMED_STATES)]]
        plan = finetune.plan(self._recipe(self._options.epochs), len(data.train), sample)
        if plan.estimated_seconds:
            minutes = f"{max(1, plan.estimated_seconds / 60):,.0f} min"
            listener(
                Notice(f"{plan.base} on this CPU: about {minutes} for the first round. Ctrl-C stops it.")
            )

    def fit(self, data: Dataset, folder: Path, earlier: Path | None, on_progress: OnProgress) -> Fit:
        start = earlier / _TRAINABLE if earlier and (earlier / _TRAINABLE).is_dir() else None
        recipe = self._recipe(self._options.round_epochs if start else self._options.epochs)
        train, validation = _examples(data.train), _examples(data.validation)
        trained = folder / _TRAINABLE
        fitted = finetune.finetune(train, validation, data.actions, trained, recipe, start, on_progress)
        export(trained, folder / PLAYABLE, True, [each.state for each in train])
        return Fit(fitted.accuracy, fitted.balanced)

    def unrounded(self, data: Dataset, folder: Path) -> Path | None:
        if not (folder / "fp32").exists():
            export(folder / _TRAINABLE, folder / "fp32", False, [each.state for each in data.train])
        return folder / "fp32"

    def _recipe(self, epochs: float | None) -> Recipe:
        return Recipe(self._options.base, self._options.device, epochs)


def _examples(lessons: Sequence[Lesson]) -> list[Example]:
    return [Example(each.state, each.target, each.weight) for each in lessons]
