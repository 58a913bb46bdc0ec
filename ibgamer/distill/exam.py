"""Judges a student by its play, on seeds that it never learns from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from statistics import median

from ibgamer.distill.collecting import STUDENT_SEEDS_FROM, TEACHER_SEEDS_FROM
from ibgamer.distill.ground import Ground, Outing, Trip, require_whole
from ibgamer.distill.teachers import by_rules
from ibgamer.games.game import Game
from ibgamer.games.profile import Scores
from ibgamer.games.rows import Row
from ibgamer.play.engines import RANDOM, Engine
from ibgamer.play.measuring import scores_of

_RANDOM_GAMES = 3
_MASTERED = 0.9995
_COLLAPSED_BELOW = 0.01
_MORE_VARIED = 5


@dataclass(frozen=True)
class Marks:
    paused: Scores
    lagged: Scores | None
    actions: Counter[str]
    states: int = 0
    mistakes: int = 0
    """Of the distinct states that it met, against the rules."""
    median_ms: float | None = None
    """From a frame to its answer."""

    @property
    def means(self) -> list[float]:
        return [scores.mean for scores in (self.paused, self.lagged) if scores]

    @property
    def lagged_mean(self) -> float | None:
        return self.lagged.mean if self.lagged else None

    @property
    def agreement(self) -> float | None:
        return 1 - self.mistakes / self.states if self.states else None


class Exam:
    def __init__(self, ground: Ground, seeds: Sequence[int]) -> None:
        self._ground = ground
        lagged = seeds[: max(1, len(seeds) // 2)] if ground.lag_ms else []
        self._outings = [Outing(seed) for seed in seeds] + [Outing(s, ground.lag_ms) for s in lagged]

    @cached_property
    def reference(self) -> Marks | None:
        """The rules' own play, if the version has any."""
        if not self._ground.profile.teacher:
            return None
        trips = self._ground.play_the_rules(self._outings)
        require_whole(trips, "the rules")
        return _marks(trips)

    @cached_property
    def random(self) -> Scores:
        paused = [outing for outing in self._outings if not outing.lag_ms]
        return _scores(self._ground.play(RANDOM, paused[:_RANDOM_GAMES], trace=False))

    def sit(self, student: Engine) -> Marks:
        ground = self._ground
        trips = ground.play(student, self._outings, trace=bool(ground.profile.teacher))
        require_whole(trips, "the student")
        moves = {state: move for trip in trips for state, move in trip.moves.items() if move is not None}
        labels = by_rules(ground, list(moves))
        mistakes = sum(not Row(state, labels[state]).allows(move) for state, move in moves.items())
        return _marks(trips, len(moves), mistakes)

    def score(self, marks: Marks) -> float:
        """Beating the rules is luck, and counts for nothing."""
        caps = self.reference.means if self.reference else marks.means
        return sum(map(min, marks.means, caps))

    def is_better(self, marks: Marks, other: Marks) -> bool:
        return (self.score(marks), marks.agreement or 0) > (self.score(other), other.agreement or 0)

    def is_mastered(self, marks: Marks) -> bool:
        agreement = marks.agreement or 0
        return agreement == 1 or (agreement >= _MASTERED and not self.falls_short(marks))

    def falls_short(self, marks: Marks) -> bool:
        return self.reference is not None and self.score(marks) < self.score(self.reference)


def exam_seeds(game: Game, games: int) -> list[int]:
    listed = game.definition.test_seeds or []
    usual = chain(range(1001, TEACHER_SEEDS_FROM, 1001), count(STUDENT_SEEDS_FROM // 2))
    return [*listed, *islice((seed for seed in usual if seed not in listed), games)][:games]


def collapsed_onto(actions: Counter[str], taught: Counter[str]) -> str | None:
    """The one action of a student that takes hardly any other, unlike its teacher."""
    if not actions.total() or not taught.total():
        return None
    [(action, times)] = actions.most_common(1)
    others, expected = 1 - times / actions.total(), 1 - taught[action] / taught.total()
    return action if others <= _COLLAPSED_BELOW and expected > _MORE_VARIED * others else None


def _marks(trips: Sequence[Trip], states: int = 0, mistakes: int = 0) -> Marks:
    paused, lagged = ([trip for trip in trips if bool(trip.outing.lag_ms) == lag] for lag in (False, True))
    actions = sum((Counter(trip.result.totals.actions) for trip in trips), Counter[str]())
    times = [ms for trip in trips for ms in trip.took_ms]
    median_ms = round(median(times), 2) if times else None
    return Marks(_scores(paused), _scores(lagged) if lagged else None, actions, states, mistakes, median_ms)


def _scores(trips: Sequence[Trip]) -> Scores:
    return scores_of([trip.result.score for trip in trips], [trip.outing.seed for trip in trips])
