"""Who labels the states: the rules as code, or the hosted engine whose decisions were logged."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ibgamer.distill.ground import Ground
from ibgamer.errors import BadInput, CannotRun
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.rows import Row, read_rows
from ibgamer.play.engines import Answer, Question, WrongAnswer
from ibgamer.play.events import Advanced
from ibgamer.play.jev import jev_engine
from ibgamer.play.labelling import label

Targets = dict[str, tuple[float, ...]]
"""The probability of each action, by a state's JSON."""

MAX_ENGINE_LABELS = 500
"""In a round: each is a paid call."""
_CALLS_AT_ONCE = 4


class BadTeacher(CannotRun):
    """A student would learn its faults."""


def by_rules(ground: Ground, states: Sequence[str]) -> Targets:
    targets: Targets = {}
    for state, target in zip(states, label(ground.pool.lanes, ground.profile, states), strict=True):
        if isinstance(target, str):
            raise BadTeacher(
                f"The rules of v{ground.profile.version} throw: {target}. The state: {state[:300]}. "
                f"Mend them, or run `ibgamer train {ground.game.reference}`."
            )
        targets[state] = target
    return targets


def by_engine(ground: Ground, states: Sequence[str]) -> Targets:
    """An even spread of at most `MAX_ENGINE_LABELS` of them."""
    decide = jev_engine(log=False).ready(ground.game, ground.profile).decide
    offered = {action.id: action.description for action in ground.profile.actions}
    asked = spread(states, MAX_ENGINE_LABELS)

    def ask(state: str) -> Answer | str | None:
        try:
            return decide(Question(json.loads(state), offered, seed=0, step=0, game_ms=0)) if decide else None
        except WrongAnswer:
            return None

    targets: Targets = {}
    callers = ThreadPoolExecutor(_CALLS_AT_ONCE)
    try:
        for done, (state, answer) in enumerate(zip(asked, callers.map(ask, asked), strict=True), 1):
            ground.listener(Advanced(done, len(asked)))
            if isinstance(answer, Answer):
                targets[state] = tuple(answer.probabilities[id] for id in offered)
    finally:
        callers.shutdown(cancel_futures=True)
    return targets


def spread(items: Sequence[str], most: int) -> list[str]:
    return list(items) if len(items) <= most else [items[index * len(items) // most] for index in range(most)]


def logged_rows(game: Game, profile: Profile) -> list[Row]:
    """A hosted engine's decisions, under any version that shows it the same states and instructions."""
    actions = [action.id for action in profile.actions]
    return [row for path in _logs(game, profile) for row in read_rows(path, actions)]


def require_logged_rows(game: Game, profile: Profile) -> list[Row]:
    if rows := logged_rows(game, profile):
        return rows
    raise BadInput(
        f"v{profile.version} of {game.id} has no logged decisions. "
        f"`ibgamer play {game.reference} --engine jev` logs some; or leave out --teacher engine."
    )


def _logs(game: Game, profile: Profile) -> list[Path]:
    return [path for root in game.roots for path in sorted(root.glob(f"decisions/v*-{profile.hash}.jsonl"))]
