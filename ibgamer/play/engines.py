"""What picks the action. The quick engines run inside the page's sandbox; any other answers from Python."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from ibgamer.errors import CannotRun, EpisodeFailed, IbgamerError
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile


class EngineDown(CannotRun):
    """An engine's server is out, or refuses. That says nothing about the profile, so the whole run stops."""


class Missed(EngineDown):
    """One try has failed. A live game goes on without the answer, unless that keeps happening."""

    def __init__(self, message: str, cause: str, wait_seconds: float = 0) -> None:
        super().__init__(message)
        self.cause = cause
        self.wait_seconds = wait_seconds


class WrongAnswer(Exception):
    """An answer that cannot be used. The engine is asked twice more, and then its last decision stays."""


@dataclass(frozen=True)
class Question:
    state: Any
    """The guarded state."""
    actions: dict[str, str]
    """Each action's description, by id."""
    seed: int
    step: int
    game_ms: int
    score: float = 0
    lag_ms: tuple[int, int] | None = None
    """The simulated range, or twice what the extractor was told in a live game."""
    live: bool = False
    fruitless: dict[str, int] = field(default_factory=dict)
    """The action in force and how often in a row it has left the state as it was, from the second time on."""
    slots_ms: tuple[int, ...] = ()
    """In plan mode, how long after the frame each entry of the state's `slots` is."""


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
    plan: Callable[[Question], Sequence[str | Answer]] | None = None
    """Answers all the slots of a plan at once. Without it, `decide` is asked about each."""
    awaited: Callable[[Question], Awaitable[str]] | None = None
    """Takes the place of `decide`, on the browsers' own thread, for an agent that is asked at every step."""

    def ready(self, game: Game, profile: Profile) -> "Engine":
        return self.load(game, profile) if self.load else self

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Around a call of the engine's own code: a stray error from it ends that game alone."""
        try:
            yield
        except (IbgamerError, WrongAnswer):
            raise
        except Exception as error:
            raise EpisodeFailed(f"The engine {self.name} failed: {error!r}") from error


RULES = Engine("rules", built_in="teacher")
RANDOM = Engine("random", built_in="random")
IDLE = Engine("idle", built_in="idle")
