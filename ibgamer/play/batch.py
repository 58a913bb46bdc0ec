"""What the tick loop reports each time that it returns. It comes from the page, so it is checked."""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, FiniteFloat
from pydantic.alias_generators import to_camel

from ibgamer.play.replay_file import Ended


class FromPage(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Totals(FromPage):
    game_ms: int = 0
    digest: str = ""
    score: FiniteFloat = 0
    reading: str = "null"
    reads: int = 0
    scores: int = 0
    states: int = 0
    """Like `reads` and `scores`, how many observations it worked on."""
    steps: int = 0
    asked: int = 0
    actions: dict[str, int] = {}


class Observation(FromPage):
    """`raw`, `reading` and `state` are JSON, so that only those which are looked at need parsing."""

    game_ms: int
    lag_ms: int = 0
    info: str | None = None
    """In plan mode, the extractor's third argument, as JSON."""
    raw: str
    reading: str
    state: str | None = None
    action: int | None = None
    """An index into the profile's actions, when the engine answered."""
    plan: list[int | None] | None = None
    """In plan mode, the answer for each slot. `action` is the first."""
    probabilities: list[FiniteFloat] | None = None
    """Of each action. A random move has none."""
    took_ms: FiniteFloat = 0
    """Real time from the frame to the answer, the extractor included."""
    by_person: bool = False
    """A person had the controls, so the engine was not asked."""

    def parsed(self) -> dict[str, Any]:
        parts = {"raw": self.raw, "score": self.reading, "state": self.state or "null"}
        return {"gameMs": self.game_ms, **{name: json.loads(text) for name, text in parts.items()}}


class Batch(FromPage):
    need: Literal["nothing", "end", "decision", "plan", "input", "resume", "picture", "navigation", "orders"]
    ended: Ended | None = None
    question: int = 0
    state: str = "null"
    lag_ms: int = 0
    held: str | None = None
    """The action in force, under which the last `repeats` states were all the same."""
    repeats: int = 0
    strokes: list[dict[str, Any]] = []
    at_ms: int = 0
    observed: list[tuple[int, int]]
    inputs: list[dict[str, Any]]
    marks: list[str]
    trace: list[Observation]
    totals: Totals
    flagged: bool = False
    inspection: dict[str, Any] | None = None
