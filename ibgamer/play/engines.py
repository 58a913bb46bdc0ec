"""What picks the action. The quick engines run inside the page's sandbox; any other answers from Python."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ibgamer.errors import BadInput, did_you_mean


@dataclass(frozen=True)
class Question:
    state: Any
    """The guarded state."""
    actions: dict[str, str]
    """Each action's description, by id."""
    seed: int
    step: int
    game_ms: int


@dataclass(frozen=True)
class Engine:
    name: str
    decide: Callable[[Question], str] | None = None
    """Gives an action's id. It is called on a thread, for several games at once."""
    built_in: Literal["teacher", "random", "idle"] | None = None
    """The sandbox's own policy, when there is no `decide`."""


RULES = Engine("rules", built_in="teacher")
RANDOM = Engine("random", built_in="random")
IDLE = Engine("idle", built_in="idle")
ENGINES = {engine.name: engine for engine in (RULES, RANDOM, IDLE)}


def find_engine(name: str, source: str = "") -> Engine:
    """`source` says where the name came from, when the user did not just type it."""
    if name not in ENGINES:
        hint = did_you_mean(name, ENGINES)
        named = f'"{name}" (from {source})' if source else f'"{name}"'
        raise BadInput(f"There is no engine named {named}. The engines are {', '.join(ENGINES)}.{hint}")
    return ENGINES[name]
