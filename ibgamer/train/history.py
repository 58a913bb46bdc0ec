"""training.json: what was tried for a game, so that a later run carries on from it."""

from typing import Annotated, Any

from pydantic import Field

from ibgamer.files import MEGABYTE, write_json
from ibgamer.games.game import Game
from ibgamer.games.record import Document, Number, Record, VersionNumber, Whole

_MAX_ATTEMPTS = 200
_MAX_KINDS = 2000


class Attempt(Record):
    """One candidate, kept or not."""

    at: str
    by: str = Field(description="The trainer's provider and model, or `tune`.")
    parent: VersionNumber | None = None
    kept: bool
    version: VersionNumber | None = None
    reason: str
    mean: Number | None = None
    analysis: str = ""
    calls: Annotated[int, Whole] = 0
    trainer_seconds: Number = 0
    own_seconds: Number = Field(0, description="Playing, evidence and tests, without tuning.")
    tune_seconds: Number = 0

    def line(self) -> str:
        outcome = f"Kept as v{self.version}" if self.kept else "Rejected"
        return f"{outcome}: {self.reason}."


class History(Document):
    """What training has tried and learnt about a game."""

    max_bytes = 16 * MEGABYTE

    guessed: dict[str, str] | None = Field(None, description="A hash of each field that the probe guessed.")
    reader_notes: str | None = None
    reader_calls: Annotated[int, Whole] = 0
    reader_seconds: Number = 0
    seconds: Number | None = Field(None, description="The length that games have been raised to.")
    attempts: list[Attempt] = []
    last_rejected: dict[str, Any] | None = Field(
        None, description="The last attempt's scripts, if it was rejected."
    )
    known_kinds: list[str] = Field([], description="The kinds of things that the trainer has been shown.")

    @classmethod
    def of(cls, game: Game) -> "History":
        path = game.file("training.json")
        return cls.load(path) if path else cls()

    @classmethod
    def update(cls, game: Game, **changes: Any) -> None:
        history = cls.of(game).changed(**changes)
        write_json(game.folder / "training.json", history.to_json())

    @classmethod
    def add(cls, game: Game, attempt: Attempt, scripts: dict[str, Any] | None, kinds: list[str]) -> None:
        history = cls.of(game)
        cls.update(
            game,
            attempts=[*history.attempts, attempt][-_MAX_ATTEMPTS:],
            last_rejected=None if attempt.kept else scripts,
            known_kinds=list(dict.fromkeys(history.known_kinds + kinds))[-_MAX_KINDS:],
        )
