"""What picks the action. The quick engines run inside the page's sandbox; any other answers from Python."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ibgamer.games.game import Game
from ibgamer.games.profile import Profile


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
class Answer:
    choice: str
    probabilities: dict[str, float]

    @classmethod
    def likeliest(cls, probabilities: dict[str, float]) -> "Answer":
        return cls(max(probabilities, key=probabilities.__getitem__), probabilities)


@dataclass(frozen=True)
class Engine:
    name: str
    decide: Callable[[Question], str | Answer] | None = None
    """Gives an action's id. It is called on a thread, for several games at once.

    A `CannotRun` or `BadInput` from it stops the whole run; any other error ends that game alone.
    """
    built_in: Literal["teacher", "mlp", "random", "idle"] | None = None
    """The sandbox's own policy, when there is no `decide`."""
    model: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """The weights of `mlp`."""
    load: Callable[[Game, Profile], "Engine"] | None = None
    """For an engine that differs by version: gives the one that plays it, or raises why none can."""

    def ready(self, game: Game, profile: Profile) -> "Engine":
        return self.load(game, profile) if self.load else self


RULES = Engine("rules", built_in="teacher")
RANDOM = Engine("random", built_in="random")
IDLE = Engine("idle", built_in="idle")
