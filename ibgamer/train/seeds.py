"""The three sets of seeds, which never overlap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, islice

from ibgamer.games.definition import Definition

SET_SIZE = 16
QUICK_SEEDS = 4


@dataclass(frozen=True)
class Seeds:
    train: list[int]
    """The trainer sees these games."""
    hidden: list[int]
    """They can only veto, and the trainer is told nothing of them."""
    fresh: list[int]
    """They are reported and never select, so their mean is an honest estimate."""

    @property
    def quick(self) -> list[int]:
        return self.train[:QUICK_SEEDS]

    @classmethod
    def of(cls, definition: Definition, train: Sequence[int] = ()) -> "Seeds":
        """The defaults begin with the format's own: 101, 202, 303 and 1001, 2002, 3003."""
        listed = list(dict.fromkeys(definition.test_seeds or []))
        shown = list(
            dict.fromkeys(train or definition.train_seeds or _first(count(101, 101), SET_SIZE, listed))
        )
        hidden = [seed for seed in listed if seed not in shown] or _first(
            count(1001, 1001), len(shown), shown
        )
        return cls(shown, hidden, _first(count(900_001), max(len(shown), len(hidden)), shown + hidden))


def _first(seeds: Iterable[int], size: int, taken: Sequence[int]) -> list[int]:
    return list(islice((seed for seed in seeds if seed not in taken), size))
