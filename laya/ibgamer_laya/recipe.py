"""What a fine-tuning is given, and what it reports."""

from dataclasses import dataclass
from typing import Any

SMALL_BASE = "sentence-transformers/all-MiniLM-L6-v2"
MMBERT = "jhu-clsp/mmBERT-base"


@dataclass(frozen=True)
class Example:
    state: Any
    target: list[float]
    """A probability for each action, in their order."""
    weight: float = 1
    """How often it is drawn, against the others."""


@dataclass(frozen=True)
class Recipe:
    """`None` is the default for this machine and this round."""

    base: str | None = None
    device: str | None = None
    epochs: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class Plan:
    base: str
    device: str
    estimated_seconds: float | None = None
    """Of a first round; only for a large base on a CPU."""


@dataclass(frozen=True)
class Fitted:
    """A choice is right if it is any of the target's tied best."""

    base: str
    device: str
    steps: int
    accuracy: float
    """On the validation examples, or on the training examples if there are none."""
    balanced: float
    """The mean of each action's accuracy."""
    still_wrong: int
    """Training examples."""
