"""A replay: the seed, the inputs by time, the moments that were observed, and a digest of what was seen."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE
from ibgamer.games.definition import MAX_GAME_SECONDS, GameId
from ibgamer.games.inputs import Call, KeyName, Offset, Point
from ibgamer.games.record import Document, Flag, Number, Record, Seed, Text, Whole, matching

Ended = Literal["game-over", "time-up", "won", "stopped", "error"]
Oracle = Literal["errors", "dead-ends", "balance", "progress", "invariant"]
Count = Annotated[int, Field(ge=0), Whole]

OBSERVATIONS_PER_MARK = 100
NO_DIGEST = "0" * 16
"""Of a game that failed before its first observation."""
# A game's last step, a `resume` included, may overrun its budget.
_MAX_MS = 2 * MAX_GAME_SECONDS * 1000
_MAX_OBSERVATIONS = 20_000_000


class Input(Record):
    """The pointer is up afterwards unless `pointer` is given."""

    after: Count = Field(description="How many observations came first.")
    at_ms: Annotated[int, Field(ge=0, le=_MAX_MS), Whole]
    keys: list[KeyName] | None = Field(None, description="Every key that is down afterwards.")
    pointer: Point | None = None
    move: Point | None = None
    look: Offset | None = None
    click: Point | None = None
    touch: Flag = False
    verbs: list[Call] | None = Field(None, description="Sent ahead of the keys and the pointer.")
    resume: Flag = Field(False, description="The game's `resume` steps ran.")

    def scheduled(self) -> dict[str, Any]:
        """As perception/runtime/loop/replayer.js takes it."""
        what = {"resume": True} if self.resume else {"input": {"pointer": None, **self.to_json()}}
        return {"after": self.after, "atMs": self.at_ms, **what}


class Claim(Record):
    """The finding that a replay shows, with what it takes to look for it again."""

    id: Text
    oracle: Oracle
    kind: Text
    message: str
    key: str = Field(description="Tells this cause from others of its kind.")
    stack: str | None = None
    from_step: Annotated[Count, Field(ge=1)] | None = Field(None, description="Where a dead end begins.")
    rules: dict[str, Any] = Field({}, description="The part of playtest.yaml that it rests on.")
    rival: str | None = Field(None, description="The engine whose play it is compared with.")
    seconds: Annotated[Number, Field(gt=0, le=MAX_GAME_SECONDS)] | None = Field(
        None, description="Of that play."
    )
    twin: list[Input] | None = Field(None, description="The same game's inputs, less a dead action's.")


class Replay(Document):
    """One episode, to play again with no profile and no model."""

    max_bytes: ClassVar[int] = 256 * MEGABYTE

    game: GameId
    folder: Text | None = Field(None, description="Where the game was, when it was not in the library.")
    fast: Flag = Field(False, description="It was played on the game's fast build.")
    url: Text | None = Field(None, description="Where it was played, if not at game.json's `url`.")
    definition: str = Field(description="A hash of the parts of game.json that shape what is seen.")
    scripts: dict[str, str] = Field({}, description="A hash of each of the page's scripts.")
    seed: Seed
    engine: str
    version: Count | None = None
    clock: Literal["paused", "simulated", "live"] = "paused"
    lag_ms: Count = Field(0, description="The least lag that the extractor was told of.")
    score: Number
    ended: Ended
    digest: Annotated[str, matching(r"^[0-9a-f]{16}$", "16 hex digits")]
    marks: list[str] = Field([], description="The digest after each hundredth observation.")
    observed: Annotated[
        list[Annotated[list[Count], Field(min_length=2, max_length=2)]], Field(min_length=1)
    ] = Field(description="Runs of observations: the ms since the one before, and how many.")
    inputs: list[Input]
    finding: Claim | None = None

    @classmethod
    def parse(cls, data: Any, source: str) -> Self:
        if isinstance(data, dict) and not data.keys() & {"observed", "inputs"}:
            raise BadInput(f"{source} is not a replay. `ibgamer play` saves one of each game, and names it.")
        return super().parse(data, source)

    @model_validator(mode="after")
    def _plausible(self) -> Self:
        counts = [count for _, count in self.observed]
        if self.observed[0][0] or not min(counts):
            raise ValueError("observed must start at 0 ms, and no run in it may be empty")
        if self.game_ms > _MAX_MS or sum(counts) > _MAX_OBSERVATIONS:
            raise ValueError("observed is longer than a game can be")
        order = [(item.after, item.at_ms) for item in self.inputs]
        if order != sorted(order):
            raise ValueError("inputs are not in the order of their time")
        return self

    @property
    def game_ms(self) -> int:
        return sum(ms * count for ms, count in self.observed)

    @property
    def steps(self) -> int:
        return sum(count for _, count in self.observed)

    def script(self) -> dict[str, Any]:
        return {"observed": self.observed, "inputs": [item.scheduled() for item in self.inputs]}
