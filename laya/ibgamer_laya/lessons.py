"""Examples as the model reads them, and how well a model answers them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from ibgamer.errors import BadInput
from ibgamer_laya.reader import Reading
from ibgamer_laya.recipe import Example

MAX_BATCH_POSITIONS = 2048
SAFE_MARGIN = 2
"""An answer that wins by less could be lost to a lower precision."""

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]


def targets_of(examples: Sequence[Example], actions: int) -> Floats:
    if any(len(each.target) != actions for each in examples):
        raise BadInput(f"Every example needs a probability for each of the {actions} actions.")
    targets = np.array([each.target for each in examples], np.float32).reshape(-1, actions)
    if not (np.isfinite(targets).all() and (targets >= 0).all() and targets.any(1).all()):
        raise BadInput("An example's probabilities must be numbers from 0 to 1, and not all 0.")
    return np.asarray(targets / targets.sum(1, keepdims=True))


def best_of(targets: Floats) -> NDArray[np.bool_]:
    return np.asarray(targets >= targets.max(1, keepdims=True) - 1e-6)


@dataclass(frozen=True)
class Lessons:
    readings: list[Reading]
    targets: Floats

    def __len__(self) -> int:
        return len(self.readings)

    def only(self, indices: Indices) -> "Lessons":
        return Lessons([self.readings[index] for index in indices], self.targets[indices])

    def chunks(self, indices: Indices) -> Iterator[Indices]:
        """Of like lengths, and small enough that long states cannot exhaust the memory."""
        lengths = np.array([self.readings[index].length for index in indices])
        order = np.argsort(-lengths, kind="stable")
        start = 0
        while start < len(order):
            size = max(1, MAX_BATCH_POSITIONS // lengths[order[start]])
            yield indices[order[start : start + size]]
            start += size

    def margins(self, logits: Floats) -> Floats:
        """How far the best right answer is ahead of the best wrong one."""
        best = best_of(self.targets)
        return np.asarray(np.where(best, logits, -np.inf).max(1) - np.where(best, -np.inf, logits).max(1))

    def shaky(self, logits: Floats) -> Indices:
        """Wrong, or right by a margin that is neither safe nor near the target's own."""
        wanted = np.minimum(SAFE_MARGIN, self.margins(np.log(self.targets + 1e-6)) / 2)
        return np.flatnonzero(self.margins(logits) < wanted)

    def accuracies(self, logits: Floats) -> tuple[float, float]:
        """Plain, and balanced over the actions."""
        right, labels = self.margins(logits) > 0, self.targets.argmax(1)
        return float(right.mean()), float(np.mean([right[labels == each].mean() for each in set(labels)]))

    def temperature(self, logits: Floats) -> float:
        """Not below 0.5: with no mistake to hold it back, it would fall to 0."""
        candidates = np.geomspace(0.5, 5, 41)
        losses = [-(self.targets * log_softmax(logits / each, axis=1)).sum() for each in candidates]
        return round(float(candidates[np.argmin(losses)]), 3)
