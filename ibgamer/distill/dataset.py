"""From rows to lessons: duplicates merged, whole games held out, and rare actions drawn more often."""

import json
import math
import random
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from ibgamer.games.rows import Row

HELD_OUT_SHARE = 0.15
_BALANCE = 0.7
_MISTAKE_WEIGHT = 4
_SEEDLESS_GAME_ROWS = 200


@dataclass(frozen=True, slots=True)
class Lesson:
    state: Any
    target: list[float]
    weight: float
    """How often it is drawn, against the others."""


@dataclass(frozen=True)
class Dataset:
    actions: list[str]
    train: list[Lesson]
    validation: list[Lesson]

    @classmethod
    def of(cls, actions: list[str], taught: Sequence[Row], dagger: Sequence[Row]) -> "Dataset":
        games = by_game(taught)
        held = held_out(list(games))
        train = [row for game, rows in games.items() if game not in held for row in rows]
        validation = [row for game, rows in games.items() if game in held for row in rows]
        return cls(actions, _lessons([*train, *dagger]), _lessons(validation))


def by_game(rows: Sequence[Row]) -> dict[Hashable, list[Row]]:
    """Rows without a seed count as games of a fixed length."""
    games: dict[Hashable, list[Row]] = {}
    for index, row in enumerate(rows):
        game = ("block", index // _SEEDLESS_GAME_ROWS) if row.seed is None else row.seed
        games.setdefault(game, []).append(row)
    return games


def held_out(games: Sequence[Hashable]) -> set[Hashable]:
    """Neighbouring frames are near copies, so holding out single rows would flatter the student."""
    count = min(len(games) - 1, math.ceil(HELD_OUT_SHARE * len(games)))
    return set(random.Random(0).sample(games, max(0, count)))


def _lessons(rows: Sequence[Row]) -> list[Lesson]:
    copies: dict[str, list[Row]] = {}
    for row in rows:
        copies.setdefault(row.state, []).append(row)
    targets = {state: _mean_target(same) for state, same in copies.items()}
    choices = {state: target.index(max(target)) for state, target in targets.items()}
    counts = Counter(choices.values())

    def weight(state: str) -> float:
        mistaken = any(row.student is not None and not row.allows(row.student) for row in copies[state])
        return math.pow(counts[choices[state]], -_BALANCE) * (_MISTAKE_WEIGHT if mistaken else 1)

    return [Lesson(json.loads(state), target, weight(state)) for state, target in targets.items()]


def _mean_target(rows: Sequence[Row]) -> list[float]:
    return [sum(shares) / len(rows) for shares in zip(*(row.target for row in rows), strict=True)]
