"""What is taught when: one pass over everything, then short ones for what is still wrong."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ibgamer_laya.learner import Learner
from ibgamer_laya.lessons import Floats, Indices, Lessons

BATCH = 32
HARD_A_BATCH = math.ceil(BATCH / 10)
MIN_STEPS = 240
REPAIR_STEPS = 100
MAX_REPAIRS = 3
GOOD_ENOUGH = 0.998
STEPS_A_LOOK = 250
"""Between looks at a sample of the validation examples, to stop early."""
LOOKED_AT = 1500
CHECKS_A_STEP = 4 * BATCH
"""Examples that can be checked in the time of one step."""


@dataclass(frozen=True)
class Course:
    examples: int
    steps: int
    continued: bool

    @classmethod
    def of(cls, examples: int, epochs: float | None, continued: bool) -> "Course":
        if epochs is not None:
            return cls(examples, max(1, math.ceil(epochs * examples / BATCH)), continued)
        steps = max(MIN_STEPS, math.ceil(examples / BATCH))
        return cls(examples, steps // 3 if continued else steps, continued)

    @property
    def repair_steps(self) -> int:
        return min(self.steps, REPAIR_STEPS)

    @property
    def check_steps(self) -> int:
        return math.ceil(self.examples / CHECKS_A_STEP)

    @property
    def work(self) -> int:
        """In steps, if it does not stop early and every repair is needed."""
        checks = 1 + MAX_REPAIRS + self.continued
        return self.steps + MAX_REPAIRS * self.repair_steps + checks * self.check_steps


class Tutor:
    def __init__(
        self,
        learner: Learner,
        lessons: Lessons,
        weights: NDArray[np.float64],
        seed: int,
        advance: Callable[[int], None],
    ) -> None:
        self._learner, self._lessons, self._advance = learner, lessons, advance
        self._shares, self._random = weights / weights.sum(), np.random.default_rng(abs(seed))
        self._hard: Indices = np.zeros(0, np.intp)

    def teach(self, course: Course, held: Lessons) -> Floats:
        """Returns the logits of the lessons."""
        if course.continued:
            self._check(course)
        sample = held.only(self._random.permutation(len(held))[:LOOKED_AT])
        self._pass(course.steps, 0.5 if course.continued else 1, sample)
        logits = self._check(course)
        for _ in range(MAX_REPAIRS):
            if (self._lessons.margins(logits) > 0).all():
                break
            self._pass(course.repair_steps, 0.3)
            logits = self._check(course)
        return logits

    def _check(self, course: Course) -> Floats:
        """An example that was ever wrong or close stays among the hard ones, or it would slip back."""
        logits = self._learner.logits(self._lessons)
        self._hard = np.union1d(self._hard, self._lessons.shaky(logits))
        self._advance(course.check_steps)
        return logits

    def _pass(self, steps: int, peak: float, sample: Lessons | None = None) -> None:
        rates = _rates(steps) * peak
        for start in range(0, steps, STEPS_A_LOOK):
            if sample and start and steps - start > REPAIR_STEPS and self._knows(sample):
                cooling = np.linspace(rates[start], 0, REPAIR_STEPS // 2, endpoint=False)
                self._steps(cooling, cooling < peak * 0.05)
                return self._advance(steps - start - len(cooling))
            part = np.arange(start, min(steps, start + STEPS_A_LOOK))
            self._steps(rates[part], part >= 0.95 * steps - 1)
        return None

    def _knows(self, sample: Lessons) -> bool:
        return sample.accuracies(self._learner.logits(sample))[1] >= GOOD_ENOUGH

    def _steps(self, rates: NDArray[np.float64], exact: NDArray[np.bool_]) -> None:
        """The last ones are `exact`, in fp32, because that is how the model will be run."""
        drawn = self._random.choice(len(self._lessons), (len(rates), BATCH), p=self._shares)
        if len(self._hard):
            drawn[:, :HARD_A_BATCH] = self._random.choice(self._hard, (len(rates), HARD_A_BATCH))
        for indices, rate, in_fp32 in zip(drawn, rates.tolist(), exact.tolist(), strict=True):
            self._learner.step(self._lessons, indices, rate, in_fp32)
            self._advance(1)


def _rates(steps: int) -> NDArray[np.float64]:
    """Up for a twentieth of the steps, then down in a line."""
    done = np.arange(steps)
    return np.minimum((done + 1) / (0.05 * steps + 1), (steps - done) / (0.95 * steps))
