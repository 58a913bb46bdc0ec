"""How a job reports its progress. `episode` is an index into the list that was last `Planned`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ibgamer.play.batch import Observation
from ibgamer.play.result import Result
from ibgamer.play.setup import PhaseName


class Event:
    pass


Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    pass


@dataclass(frozen=True)
class Status(Event):
    """What the job does next."""

    text: str


@dataclass(frozen=True)
class Notice(Event):
    """Something that has happened, and should stay on view."""

    text: str


@dataclass(frozen=True)
class Advanced(Event):
    """Progress that is not counted in games."""

    done: int
    total: int
    seconds_left: float | None = None


@dataclass(frozen=True)
class Planned(Event):
    seeds: list[int]
    budgets_ms: list[int]


@dataclass(frozen=True)
class Phase(Event):
    """`opening` comes again, and voids what came before, when an episode restarts with more drawing."""

    episode: int
    name: PhaseName
    result: Result | None = field(default=None, compare=False)
    """It grows as the episode goes on, on another thread."""


@dataclass(frozen=True)
class Progress(Event):
    episode: int
    game_ms: int
    score: float


@dataclass(frozen=True)
class Traced(Event):
    episode: int
    observations: list[Observation]


@dataclass(frozen=True)
class Inspected(Event):
    """What perception/runtime/playtest/inspector.js has seen since the last one."""

    episode: int
    batch: dict[str, Any]


@dataclass(frozen=True)
class Picture(Event):
    episode: int
    game_ms: int
    jpeg: bytes


@dataclass(frozen=True)
class Flagged(Event):
    """Whoever watches the game's window has pressed Shift+F."""

    episode: int
    jpeg: bytes


@dataclass(frozen=True)
class Finished(Event):
    episode: int
    result: Result
