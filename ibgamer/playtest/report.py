"""report.json: what a playtest played and what it found."""

from typing import Any, Literal

from pydantic import Field

from ibgamer.files import MEGABYTE
from ibgamer.games.record import Document, Number, Record
from ibgamer.play.replay_file import Ended, Oracle

Role = Literal["real", "slips", "delay", "idle", "one-action", "explorer"]


class GameSummary(Record):
    """One game of one player."""

    player: str = Field(description="Such as rules, slips, delay, idle, only:jump, tap:jump or explorer.")
    role: Role
    seed: int
    fast: bool = Field(False, description="It was played on the fast build.")
    score: Number
    ended: Ended
    error: str | None = None
    game_ms: int
    steps: int
    digest: str
    curve: list[list[Number]] = Field([], description="At most 60 pairs of game ms and score.")
    actions: dict[str, int] = Field({}, description="How often each was chosen.")
    milestones: dict[str, int] = Field({}, description="The game ms at which each was first reached.")
    transcript: str | None = None
    replay: str | None = None


class PlayerSummary(Record):
    player: str
    role: Role
    games: int
    mean: Number | None = Field(None, description="Of the games that were played to an end.")
    best: Number | None = None
    mean_seconds: Number | None = None
    endings: dict[str, int]


class Finding(Record):
    """One cause, however many games showed it."""

    id: str = Field(description="The same in every run, so that `accepted` can name it.")
    oracle: Oracle
    kind: str = Field(description="Which of the oracle's checks; docs/playtesting.md lists them.")
    message: str
    detail: str | None = Field(None, description="The evidence, or what to try.")
    seed: int
    player: str
    game_ms: int = Field(description="When it shows in the replay.")
    games: int = Field(1, description="How many games showed it.")
    stack: str | None = None
    state: str | None = Field(None, description="The state at that moment, as JSON.")
    replay: str
    screenshot: str | None = Field(None, description="A JPEG file.")
    inputs: int = Field(description="In the replay.")
    inputs_before: int = Field(description="Before shrinking.")
    confirmed: bool = Field(description="The replay showed it again in a fresh browser.")
    found_after_seconds: Number = 0
    accepted: str | None = Field(None, description="The author's reason for living with it.")


class Milestone(Record):
    name: str
    games: int = Field(description="How many games reached it.")
    earliest_ms: int | None = None


class Report(Document):
    """A playtest. Every path in it is absolute."""

    max_bytes = 256 * MEGABYTE

    game: str
    name: str
    url: str
    version: int | None = None
    score_label: str
    started_at: str
    seconds: Number = Field(description="Of real time.")
    folder: str
    episodes: int = Field(description="How many games were played, leaving out checks and shrinking.")
    steps: int
    game_ms: int
    passed: bool = Field(description="Nothing was found, and no game failed for another reason.")
    stopped: bool = Field(False, description="It was interrupted.")
    findings: list[Finding] = []
    accepted: list[Finding] = Field([], description="Found, but not counted.")
    oracles: dict[str, str | None] = Field({}, description="Why each could not judge, or null if it did.")
    invariants: list[str] = Field([], description="The names of those that were checked.")
    milestones: list[Milestone] = []
    notes: list[str] = Field([], description="What limits the result, and is no finding.")
    players: list[PlayerSummary] = []
    games: list[GameSummary] = []

    def to_json(self) -> dict[str, Any]:
        """With every key, so that a reader needs no defaults."""
        return self.model_dump()
