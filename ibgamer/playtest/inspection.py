"""One game of a playtest, and what the inspector saw of it. That comes from the page, so it is checked."""

import json
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import FiniteFloat, NonNegativeInt, ValidationError

from ibgamer.errors import EpisodeFailed
from ibgamer.play.batch import FromPage
from ibgamer.play.replay_file import Ended
from ibgamer.play.result import Result, as_recorded
from ibgamer.play.setup import Setup
from ibgamer.playtest.rules import Check
from ibgamer.playtest.testers import Tester
from ibgamer.playtest.trails import Trail

_GZIP = 31


@dataclass(frozen=True)
class Bout:
    """A game to play."""

    tester: Tester
    setup: Setup
    seed: int
    lead: Trail | None = None
    """Played first, in the tester's place."""
    seconds: float | None = None
    """After the lead. By default, the player's own."""


class Moment(FromPage):
    step: int
    game_ms: int


class Tally(FromPage):
    judged: int
    threw: int
    error: str | None
    triggered: int
    at: Moment | None


class Sighting(FromPage):
    """A broken invariant, or a number that is not finite."""

    step: int
    state: str | None
    check: NonNegativeInt | None = None
    path: str = ""
    value: str = ""


class _Ahead(FromPage):
    queue: list[dict[str, Any]] = []
    next_ms: int = 0


class _Batch(FromPage):
    sightings: list[Sighting] = []
    signatures: list[int] = []
    curve: list[tuple[int, FiniteFloat]] = []
    transcript: str = ""
    traits: list[tuple[str, int]] = []
    movement: tuple[int, int] = (0, 0)
    tallies: list[Tally] = []
    state: str | None = None
    ahead: _Ahead = _Ahead()


@dataclass
class Played:
    bout: Bout
    checks: list[Check]
    result: Result
    sightings: list[Sighting] = field(default_factory=list)
    signatures: list[int] = field(default_factory=list)
    """A hash of the score and the state, less its counters, at each step."""
    curve: list[tuple[int, float]] = field(default_factory=list)
    traits: dict[str, int] = field(default_factory=dict)
    """The step at which each first showed."""
    picture: bytes | None = None
    _last: _Batch = field(default_factory=_Batch)
    _packer: Any = field(default_factory=lambda: zlib.compressobj(3, wbits=_GZIP))
    _packed: bytearray = field(default_factory=bytearray)

    def absorb(self, data: dict[str, Any]) -> None:
        try:
            batch = self._last = _Batch.model_validate(data)
        except ValidationError:
            raise EpisodeFailed("The page has tampered with the playtest's inspector.") from None
        self.sightings += (seen for seen in batch.sightings if (seen.check or -1) < len(self.checks))
        self.signatures += batch.signatures
        self.curve += batch.curve
        self.traits = dict(batch.traits) | self.traits
        self._packed += self._packer.compress(batch.transcript.encode(errors="backslashreplace"))

    def transcript(self) -> bytes:
        """Its steps, as a gzip member."""
        return bytes(self._packed + self._packer.copy().flush())

    @property
    def state(self) -> str | None:
        """The last, as JSON."""
        return self._last.state

    @property
    def movement(self) -> tuple[int, int]:
        """How many parts of the state ever moved, and how many did towards the end."""
        return self._last.movement

    @property
    def tallies(self) -> list[tuple[Check, Tally]]:
        return list(zip(self.checks, self._last.tallies, strict=False))

    @property
    def ended(self) -> Ended:
        """A score that says `won` makes a win of the game's end."""
        if self.result.ended != "game-over":
            return self.result.ended
        reading = json.loads(self.result.totals.reading)
        return "won" if isinstance(reading, dict) and reading.get("won") is True else "game-over"

    @property
    def finished(self) -> bool:
        return self.result.ended not in ("error", "stopped")

    @cached_property
    def trail(self) -> Trail:
        """If the page died, it includes the step that was under way."""
        result = self.result
        trail = Trail.of(result.observed, result.inputs)
        if not (result.death and result.observed):
            return trail
        ahead = self._last.ahead
        waiting = [as_recorded(item | {"after": trail.steps}) for item in ahead.queue]
        gap = max(1, ahead.next_ms - trail.game_ms)
        return trail.longer(gap, gap).having([*trail.inputs, *waiting])
