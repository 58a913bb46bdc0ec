"""The geometry of a report's plots. templates/plots.html draws it as SVG."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ibgamer.playtest.report import GameSummary

WIDTH = 520
MAX_ROWS = 12
MAX_DOTS = 150
_CURVE_HEIGHT = 230
_CURVE_POINTS = 60
_LIMIT = 1e300
_SUFFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


def short(value: float) -> str:
    for size, suffix in _SUFFIXES:
        if size <= abs(value) < 1000 * size:
            return f"{value / size:.4g}{suffix}"
    return f"{value + 0.0:.4g}"


@dataclass(frozen=True)
class Axis:
    """Puts values between two pixels, with round ticks."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        known = [0, *(min(_LIMIT, max(-_LIMIT, value)) for value in values)]
        low, high = min(known), max(known)
        least = max(high - low, 1e-9) / 5 if high > low else 1
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        first = math.floor(low / step)
        last = max(first + 1, math.ceil(high / step))
        return cls([index * step for index in range(first, last + 1)], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + min(1, max(0, share)) * (self.end - self.start), 1)


@dataclass(frozen=True)
class Row:
    player: str
    role: str
    dots: list[tuple[int, float]]
    """Seeds and their values."""
    mean: float


@dataclass(frozen=True)
class Strips:
    """A row for each player, a dot for each game."""

    axis: Axis
    rows: list[Row]
    left_out: int


@dataclass(frozen=True)
class Curve:
    player: str
    role: str
    median: str
    band: str
    """From the 10th to the 90th percentile. Both are lists of SVG points."""


@dataclass(frozen=True)
class Curves:
    x: Axis
    y: Axis
    curves: list[Curve]


def _by_player(games: Sequence[GameSummary]) -> list[list[GameSummary]]:
    """Those who play in earnest first, then the one-action players from the best down."""
    groups: dict[str, list[GameSummary]] = defaultdict(list)
    for game in games:
        if game.ended not in ("error", "stopped"):
            groups[game.player].append(game)

    def rank(group: list[GameSummary]) -> tuple[bool, bool, float]:
        role = group[0].role
        return role != "real", role == "one-action", -_mean([game.score for game in group])

    return sorted(groups.values(), key=rank)


def _mean(values: Sequence[float]) -> float:
    return fmean(min(_LIMIT, max(-_LIMIT, value)) for value in values)


def strips(games: Sequence[GameSummary], value: Callable[[GameSummary], float]) -> Strips | None:
    groups = _by_player(games)
    rows = []
    for group in groups[:MAX_ROWS]:
        ordered = sorted(group, key=value)
        # Evenly by rank, so the extremes and the shape both survive.
        shown = np.linspace(0, len(group) - 1, min(len(group), MAX_DOTS)).round().astype(int)
        dots = [(ordered[index].seed, value(ordered[index])) for index in shown]
        rows.append(Row(group[0].player, group[0].role, dots, _mean([value(game) for game in group])))
    axis = Axis.over((amount for row in rows for _, amount in row.dots), 118, WIDTH - 22)
    return Strips(axis, rows, len(groups) - len(rows)) if rows else None


def curves(games: Sequence[GameSummary]) -> Curves | None:
    """For the best player of each role. A game that has ended keeps its last score."""
    groups: dict[str, list[GameSummary]] = {}
    for group in _by_player([game for game in games if game.curve and game.role != "explorer"]):
        groups.setdefault(group[0].role, group)
    if not groups:
        return None
    longest = max(game.game_ms for group in groups.values() for game in group)
    times = np.linspace(0, longest, _CURVE_POINTS)
    spreads = {role: _percentiles(group, times.tolist()) for role, group in groups.items()}
    x = Axis.over([longest / 1000], 52, WIDTH - 22)
    y = Axis.over((value for rows in spreads.values() for row in rows for value in row), _CURVE_HEIGHT, 10)

    def points(values: list[float]) -> list[str]:
        return [f"{x(ms / 1000)},{y(value)}" for ms, value in zip(times.tolist(), values, strict=True)]

    drawn = [
        Curve(groups[role][0].player, role, " ".join(points(mid)), " ".join(points(low) + points(high)[::-1]))
        for role, (low, mid, high) in spreads.items()
    ]
    return Curves(x, y, drawn)


def _percentiles(games: Sequence[GameSummary], times: list[float]) -> list[list[float]]:
    scores = [np.interp(times, *np.clip(game.curve, -_LIMIT, _LIMIT).T) for game in games]
    return [row.tolist() for row in np.percentile(scores, [10, 50, 90], axis=0)]


def action_shares(games: Sequence[GameSummary]) -> list[tuple[str, int, float]]:
    """How often real play chose each action."""
    counts: Counter[str] = Counter()
    for game in games:
        if game.role == "real":
            counts.update(game.actions)
    return [(action, count, count / (counts.total() or 1)) for action, count in counts.most_common()]
