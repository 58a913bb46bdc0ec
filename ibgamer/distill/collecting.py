"""Plays games for their states, has the teacher label them, and keeps them as rows."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ibgamer.distill.ground import Ground, Outing, Trip, require_whole
from ibgamer.distill.teachers import Targets, by_engine, by_rules
from ibgamer.games.rows import Row, append_rows, read_rows, rows_path
from ibgamer.play.engines import RULES, Engine
from ibgamer.play.events import Notice, Status

TEACHER_SEEDS_FROM = 10_000
STUDENT_SEEDS_FROM = 1_000_000

_WANDER = 0.08
_WIDE_WANDER = 0.3
_STUDENT_WANDER = 0.02
_BATCH = 4
_MIN_GAMES = 8
_LITTLE_NEW = 0.1
_NOTHING_NEW = 0.01


class Collector:
    """The rows of one version and teacher. They outlive a run, and both students learn from them."""

    def __init__(self, ground: Ground, logged: list[Row] | None = None) -> None:
        """With `logged`, those are the teacher's rows, and the hosted engine labels the student's."""
        self._ground = ground
        self._by_rules = logged is None
        self._label: Callable[[Ground, Sequence[str]], Targets] = by_rules if self._by_rules else by_engine
        self._taught_path, self._dagger_path = (
            rows_path(ground.game, ground.profile, rules=self._by_rules, dagger=dagger)
            for dagger in (False, True)
        )
        self.taught = logged or list(read_rows(self._taught_path, ground.actions))
        self.dagger = list(read_rows(self._dagger_path, ground.actions))
        if self._by_rules and not (self._still_hold(self.taught) and self._still_hold(self.dagger)):
            self._set_aside()

    def collect(self, wanted: int, most_games: int) -> None:
        """Teacher games, until there are `wanted` distinct states or the game shows no more."""
        ground, wander, dry = self._ground, _WANDER, 0
        known = {row.state for row in self.taught}
        first = seed = _next_seed(self.taught, TEACHER_SEEDS_FROM)
        while (
            self._by_rules
            and dry < 2
            and seed - first < most_games
            and self._lacks(known, wanted, most_games)
        ):
            ground.listener(Status(f"the rules play: {len(known):,} of {wanted:,} states"))
            outings = [self._outing(each, wander, True) for each in range(seed, seed + _BATCH)]
            rows = self._keep(ground.play(RULES, outings), dagger=False)
            new = {row.state for row in rows} - known
            known |= new
            seed += _BATCH
            dry = dry + 1 if len(new) <= _NOTHING_NEW * len(rows) else 0
            wander = _WIDE_WANDER if len(new) <= _LITTLE_NEW * len(rows) else wander

    def correct(self, student: Engine, games: int) -> list[Row]:
        """A round of DAgger: the student plays, and the teacher says what it should have done."""
        seed = _next_seed(self.dagger, STUDENT_SEEDS_FROM)
        outings = [self._outing(each, _STUDENT_WANDER, False) for each in range(seed, seed + games)]
        return self._keep(self._ground.play(student, outings), dagger=True)

    def _lacks(self, known: set[str], wanted: int, most_games: int) -> bool:
        """Games that were shorter, or had another lag, did not show what the student will meet."""
        seconds, lag_ms = self._ground.seconds, self._ground.lag_ms
        games = len({row.seed for row in self.taught if (row.seconds or seconds) >= seconds})
        no_lagged = lag_ms and not any(row.lag_ms == lag_ms for row in self.taught)
        return games < _MIN_GAMES or (len(known) < wanted and games < most_games) or bool(no_lagged)

    def _outing(self, seed: int, wander: float, always_asked: bool) -> Outing:
        """Four seeds in a row are each kind of game: straight or wandering, paused or lagged."""
        return Outing(seed, self._ground.lag_ms if seed & 2 else None, wander * (seed & 1), always_asked)

    def _keep(self, trips: list[Trip], *, dagger: bool) -> list[Row]:
        if all(trip.result.error for trip in trips):
            require_whole(trips, "the student" if dagger else "the rules")
        ground = self._ground
        targets = self._label(ground, list(dict.fromkeys(state for trip in trips for state in trip.moves)))
        written, rows = [], []
        for trip in trips:
            seed, lag = trip.outing.seed, trip.outing.lag_ms
            for state, move in trip.moves.items():
                if state in targets:
                    rows.append(
                        Row(state, targets[state], seed, lag, move if dagger else None, ground.seconds)
                    )
                    written.append(self._written(rows[-1], dagger))
        append_rows(self._dagger_path if dagger else self._taught_path, written)
        (self.dagger if dagger else self.taught).extend(rows)
        return rows

    def _written(self, row: Row, dagger: bool) -> dict[str, Any]:
        actions, version = self._ground.actions, self._ground.profile.version
        data = {
            "state": json.loads(row.state),
            "choice": actions[row.choice],
            "probabilities": {id: float(share) for id, share in zip(actions, row.target, strict=True)},
            "seed": row.seed,
            "lag": row.lag_ms and {"minMs": row.lag_ms[0], "maxMs": row.lag_ms[1]},
            "gameSeconds": float(self._ground.seconds),
        }
        if dagger:
            return data | {"student": None if row.student is None else actions[row.student]}
        return data | {"engine": f"rules v{version}", "profileVersion": version, "at": int(time.time() * 1e3)}

    def _still_hold(self, rows: list[Row]) -> bool:
        """A file's name does not tell when the rules were edited in place."""
        stored = {row.state: row for row in rows}
        now = by_rules(self._ground, list(stored))
        return all(stored[state].allows(target.index(max(target))) for state, target in now.items())

    def _set_aside(self) -> None:
        for path in (self._taught_path, self._dagger_path):
            if path.exists():
                path.rename(path.with_name(f"{path.name}.stale-{time.time_ns()}"))
        self.taught, self.dagger = [], []
        self._ground.listener(
            Notice("The rules were edited since their rows were made; those are set aside.")
        )


def _next_seed(rows: Iterable[Row], first: int) -> int:
    return max([first, *(row.seed + 1 for row in rows if row.seed is not None)])
