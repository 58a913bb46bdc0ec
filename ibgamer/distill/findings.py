"""The dataset report: what a student will have to learn from, and what to change about it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ibgamer.distill.dataset import by_game
from ibgamer.distill.table import Floats, Path, Table, name_of
from ibgamer.games.profile import Profile
from ibgamer.games.rows import Row
from ibgamer.wording import counted

_RARE_ROWS = 20
_MIN_RISES = 10
_FEW_STATES = 10
_NAMED = 8


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    fix: str


@dataclass(frozen=True)
class DatasetReport:
    rows: int
    games: int
    by_action: dict[str, int]
    distinct: int
    conflicting: int
    """States that have different labels."""
    ceiling: float
    """The best accuracy that those leave."""
    findings: list[Finding]

    def summary(self) -> str:
        actions = ", ".join(f"{id} {count:,}" for id, count in self.by_action.items())
        games = counted(self.games, "game")
        return f"{self.rows:,} rows from {games}, {self.distinct:,} distinct states: {actions}."

    def to_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            "games": self.games,
            "rowsByAction": self.by_action,
            "distinctStates": self.distinct,
            "conflictingStates": self.conflicting,
            "accuracyCeiling": self.ceiling,
            "findings": [vars(finding) for finding in self.findings],
        }


def examine(profile: Profile, rows: Sequence[Row]) -> DatasetReport:
    """`rows` is not empty, and has each game's in the order of play."""
    actions, games = [action.id for action in profile.actions], list(by_game(rows).values())
    chosen = Counter(row.choice for row in rows)
    by_action = {id: chosen[index] for index, id in enumerate(actions)}
    copies: dict[str, list[Row]] = {}
    for row in rows:
        copies.setdefault(row.state, []).append(row)
    lost = {state: _unlearnable(same) for state, same in copies.items() if len(same) > 1}
    conflicts = Counter({state: count for state, count in lost.items() if count})
    ceiling = 1 - conflicts.total() / len(rows)
    findings = [
        *_of_actions(by_action),
        *_of_states(len(copies), conflicts, ceiling),
        *_of_fields(profile, games),
    ]
    return DatasetReport(len(rows), len(games), by_action, len(copies), len(conflicts), ceiling, findings)


def _unlearnable(same: list[Row]) -> int:
    return min(sum(not row.allows(action) for row in same) for action in {row.choice for row in same})


def _of_actions(by_action: dict[str, int]) -> Iterator[Finding]:
    if never := [id for id, count in by_action.items() if not count]:
        fix = "A student will never take it. Remove the action, or give the rules a case for it."
        yield Finding("never-taken", f"Never taken: {_listed(never)}.", fix)
    if rare := [f"{id} ({count})" for id, count in by_action.items() if 0 < count < _RARE_ROWS]:
        fix = "Collect more with a higher --min-rows, or longer games with --seconds."
        yield Finding("rare-action", f"Too few rows to learn from: {_listed(rare)}.", fix)


def _of_states(distinct: int, conflicts: Counter[str], ceiling: float) -> Iterator[Finding]:
    if distinct < _FEW_STATES:
        fix = "Unless the game is that simple, check that the extractor sees it: `ibgamer play --trace`."
        yield Finding("few-states", f"Distinct states: only {distinct}.", fix)
    for state, _ in conflicts.most_common(1):
        yield Finding(
            "conflict",
            f"Identical states with different labels: {len(conflicts):,}, so accuracy cannot pass "
            f"{ceiling:.1%}. The worst: {state[:200]}",
            "Add what tells them apart to the state, or make the instructions decide the case.",
        )


def _of_fields(profile: Profile, games: list[list[Row]]) -> Iterator[Finding]:
    table = Table([json.loads(row.state) for game in games for row in game])
    bounds = list(pairwise([0, *accumulate(map(len, games))]))
    paths = [path for path in table.paths() if path]
    if constant := [name_of(path) for path in paths if _is_constant(table.column(path))]:
        fix = "Leave it out of the state; or if it should change, mend the extractor."
        yield Finding("constant", f"Always the same: {_listed(constant)}.", fix)
    growing = [path for path in paths if _only_grows(table.numbers(path), bounds)]
    needed = [path for path in growing if _is_read(path, profile)]
    if spare := [name_of(path) for path in growing if path not in needed]:
        fix = "Leave it out of the state, or a student learns when to act instead of why."
        yield Finding("counter", f"Only ever grows: {_listed(spare)}.", fix)
    if needed:
        text = f"Only ever grows, and the rules read it: {_listed([name_of(path) for path in needed])}."
        yield Finding(
            "counter", text, "Teach with --seconds as long as the games that the student will play."
        )


def _is_constant(column: list[Any]) -> bool:
    first = column[0]
    return type(first) not in (dict, list) and all(type(v) is type(first) and v == first for v in column)


def _only_grows(values: Floats, games: list[tuple[int, int]]) -> bool:
    if np.isnan(values).any():
        return False
    steps = [np.diff(values[start:end]) for start, end in games]
    return all((each >= 0).all() for each in steps) and any((each > 0).sum() >= _MIN_RISES for each in steps)


def _is_read(path: Path, profile: Profile) -> bool:
    return next((key in (profile.teacher or "") for key in reversed(path) if isinstance(key, str)), False)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
