"""playtest.yaml: an author's invariants, milestones, thresholds and accepted findings."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ibgamer.errors import BadInput
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.game import Game
from ibgamer.games.record import Text
from ibgamer.playtest.report import Role
from ibgamer.yaml_files import SUFFIXES, YamlDocument, YamlRecord

MAX_CHECKS = 200

Mode = Literal["always", "never", "eventually"]
Name = Annotated[Text, Field(max_length=200)]
Expression = Annotated[
    Text, Field(max_length=20000), BeforeValidator(lambda it: str(it).lower() if isinstance(it, bool) else it)
]
Seconds = Annotated[float, Field(ge=0, le=MAX_GAME_SECONDS)]
_PAGE = "It sees the page's globals, and not the state."


class Invariant(YamlRecord):
    name: Name
    always: Expression | None = None
    never: Expression | None = None
    eventually: Expression | None = None
    within: Annotated[Seconds, Field(gt=0)] | None = Field(None, description="Seconds of game time.")
    when: Expression | None = Field(None, description="Starts that time. By default, the game's start does.")
    page: bool = Field(False, description=_PAGE)
    players: Annotated[list[Role], Field(min_length=1)] | None = Field(
        None, description="By default all, and for `eventually` only the best."
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if sum(map(bool, (self.always, self.never, self.eventually))) != 1:
            raise ValueError("give exactly one of always, never and eventually")
        if self.eventually and not self.within:
            raise ValueError('eventually needs "within", in seconds of game time')
        if not self.eventually and (self.within or self.when):
            raise ValueError('"within" and "when" go only with eventually')
        return self

    @property
    def mode(self) -> Mode:
        return "always" if self.always else "never" if self.never else "eventually"

    @property
    def test(self) -> str:
        return self.always or self.never or self.eventually or ""

    def config(self) -> dict[str, Any]:
        """`Check` of perception/runtime/playtest/monitor.js."""
        timing = {"when": self.when, "withinMs": (self.within or 0) * 1000}
        return {"mode": self.mode, "test": self.test, "page": self.page, **timing}


class Goal(YamlRecord):
    """A milestone, which some player must reach in some game."""

    name: Name
    reached: Expression
    page: bool = Field(False, description=_PAGE)

    def config(self) -> dict[str, Any]:
        return {"mode": "reached", "test": self.reached, "page": self.page, "when": None, "withinMs": 0}


Check = Invariant | Goal


class Thresholds(YamlRecord):
    stuck_seconds: Annotated[float, Field(ge=0.5, le=3600)] = Field(
        10, description="How long a game may ignore every input."
    )
    min_win_seconds: Seconds | None = Field(None, description="By default 5 % of a game, and 15 at most.")
    min_loss_seconds: Seconds | None = Field(None, description="By default 5 % of a game, and 3 at most.")
    dominance: Annotated[float, Field(gt=0, le=1000)] = Field(
        1, description="The share of real play's score that idling or one action may not exceed."
    )
    hang_seconds: Annotated[float, Field(ge=0.5, le=600)] = Field(5, description="Of real time.")

    def for_games_of(self, seconds: float) -> "Thresholds":
        defaults = {"min_win_seconds": min(15, seconds / 20), "min_loss_seconds": min(3, seconds / 20)}
        return self.changed(
            **{name: value for name, value in defaults.items() if getattr(self, name) is None}
        )


class Accepted(YamlRecord):
    id: Text | None = Field(None, description="As a playtest prints it.")
    message: Text | None = Field(None, description="A part of the finding's message.")
    why: Text = "accepted"

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if bool(self.id) == bool(self.message):
            raise ValueError('give either "id" or "message"')
        return self

    def covers(self, id: str, message: str) -> bool:
        return self.message.casefold() in message.casefold() if self.message else self.id == id


class Rules(YamlDocument):
    """What an author asks of a game."""

    invariants: Annotated[list[Invariant], Field(max_length=MAX_CHECKS)] = []
    milestones: Annotated[list[Goal], Field(max_length=MAX_CHECKS)] = []
    thresholds: Thresholds = Thresholds()
    accepted: list[Accepted] = []

    @property
    def checks(self) -> list[Check]:
        return [*self.invariants, *self.milestones]

    @staticmethod
    def find(game: Game) -> Path | None:
        return next(filter(None, map(rules_in, game.roots)), None)


def rules_in(folder: Path) -> Path | None:
    paths = [path for suffix in SUFFIXES if (path := folder / f"playtest{suffix}").exists()]
    if len(paths) > 1:
        raise BadInput(f"{folder} has both {paths[0].name} and {paths[1].name}. Keep one.")
    return paths[0] if paths else None
