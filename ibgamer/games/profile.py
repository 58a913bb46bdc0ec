"""profiles/vN.json: one version of how a game is seen and played."""

import hashlib
import json
import re
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from ibgamer.games.inputs import Action, Actions, Point
from ibgamer.games.record import Document, Flag, Number, Record, Seed, Text, VersionNumber, Whole, matching

MAX_SCRIPT_CHARACTERS = 500_000


def _sandboxed(source: str) -> str:
    if len(source) > MAX_SCRIPT_CHARACTERS:
        raise ValueError(f"it has {len(source):,} characters; the limit is {MAX_SCRIPT_CHARACTERS:,}")
    if re.search(r"(?<![.\w$])import(?![\w$])", source):
        raise ValueError('a script cannot contain the word "import", not even in a comment or a string')
    return source


Script = Annotated[Text, AfterValidator(_sandboxed)]
_Ticks = Annotated[
    Annotated[Literal["all"], Tag("<all>")]
    | Annotated[list[Annotated[int, Field(ge=0), Whole]], Tag("<some>")],
    Discriminator(lambda value: "<some>" if isinstance(value, list) else "<all>"),
]


class Param(Record):
    """A constant that scripts read as `params.name`, with the range in which it may be tuned."""

    value: Number
    min: Number
    max: Number

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        if not self.min <= self.value <= self.max:
            raise ValueError(f"value {self.value:g} is not between min {self.min:g} and max {self.max:g}")
        return self


class RegressionTest(Record):
    window: Text
    ticks: _Ticks
    expect: Script
    needs_choice: Flag = False
    why: str | None = None


class Plan(Record):
    slots: Annotated[int, Field(ge=2, le=16), Whole]
    slot_ms: Annotated[int, Field(ge=10, le=1000), Whole]


class Scores(Record):
    open_ended: ClassVar[bool] = True
    mean: Number
    scores: list[Number]
    seeds: list[Seed] | None = None


class LiveScores(Scores):
    lag_ms: Annotated[Number, Field(ge=0)] | None = None
    lag_points: list[Annotated[int, Field(ge=0, le=2000), Whole]] | None = None
    test: Scores | None = None
    paused_mean: Number | None = Field(None, description="With `liveOnly`: the active version's.")


class FreshScores(Scores):
    """On seeds that never selected a version."""

    game_seconds: Number
    interval: list[Number] | None = Field(None, description="Student's 95 % interval for the mean.")
    lag_points: list[Annotated[int, Field(ge=0, le=2000), Whole]] | None = None


class Results(Scores):
    game_seconds: Number
    measured_at: Text
    test: Scores | None = None
    random: Scores | None = None
    realtime: LiveScores | None = None
    fresh: FreshScores | None = None
    page: dict[str, str] | None = Field(None, description="A hash of each of the page's scripts.")


class Profile(Document):
    """An extractor, the actions, and the rules in words and as code."""

    version: VersionNumber
    created_at: Text
    origin: Text
    parent: VersionNumber | None = None
    note: str | None = None
    tick_ms: Annotated[int, Field(ge=10, le=5000), Whole]
    decide_on: Literal["tick", "change"] = "tick"
    max_hold_ms: Annotated[float, Field(ge=10, le=10000)] = 800
    lag_aware: Flag = False
    live_only: Flag = False
    plan: Plan | None = None
    actions: Actions
    params: dict[Annotated[str, matching(r"^[A-Za-z_$][\w$]{0,63}$", "a JavaScript name")], Param] = {}
    instructions: Text
    extractor: Script
    ask_when: Script | None = None
    teacher: Script | None = None
    tests: list[RegressionTest] = []
    results: Results | None = None

    @property
    def hash(self) -> str:
        """Names what a student learns from: the extractor, the instructions and the actions."""
        actions = ",".join(_normalised(action) for action in self.actions)
        text = f"[{_stringify(self.extractor)},{_stringify(self.instructions)},[{actions}]]"
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]


def _normalised(action: Action) -> str:
    fields: dict[str, Any] = {"id": action.id, "description": action.description}
    if action.keys is not None:
        fields["keys"] = action.keys
    for name in ("click", "pointer", "move", "drag", "look", "touch", "verb"):
        if value := getattr(action, name):
            fields[name] = {"x": value.x, "y": value.y} if isinstance(value, Point) else value
    return _stringify(fields)


def _stringify(value: Any) -> str:
    """As JavaScript's `JSON.stringify`, for numbers no larger than an action's."""
    if isinstance(value, Record):
        return _stringify(value.to_json())
    if isinstance(value, dict):
        return "{" + ",".join(f"{_stringify(key)}:{_stringify(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_stringify, value)) + "]"
    if isinstance(value, float):
        return format(Decimal(repr(value + 0.0)).normalize(), "e" if 0 < abs(value) < 1e-6 else "f")
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
