"""The inputs of a game and the moments at which it was observed: a replay that can be cut up."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ibgamer.play.replay_file import Replay

Input = dict[str, Any]
"""As in a replay's file."""


@dataclass(frozen=True)
class Trail:
    gaps: tuple[int, ...] = (0,)
    """The ms before each observation."""
    inputs: tuple[Input, ...] = ()

    @classmethod
    def of(cls, observed: Sequence[Sequence[int]], inputs: Iterable[Input]) -> "Trail":
        gaps = tuple(ms for ms, count in observed for _ in range(count)) or (0,)
        return cls(gaps, tuple(inputs))

    @classmethod
    def of_replay(cls, replay: Replay) -> "Trail":
        return cls.of(replay.observed, (item.to_json() for item in replay.inputs))

    @classmethod
    def load(cls, path: Path) -> "Trail":
        """Of a replay that this playtest wrote, so it needs no checking."""
        replay = json.loads(path.read_bytes())
        return cls.of(replay["observed"], replay["inputs"])

    @property
    def steps(self) -> int:
        return len(self.gaps)

    @property
    def game_ms(self) -> int:
        return sum(self.gaps)

    @property
    def observed(self) -> list[list[int]]:
        return [[ms, len(list(run))] for ms, run in groupby(self.gaps)]

    def step_before(self, ms: float) -> int:
        """The last step that is at least this long before the end, or the first."""
        step = self.steps
        while ms > 0 and step > 1:
            step -= 1
            ms -= self.gaps[step]
        return step

    def until(self, step: int) -> "Trail":
        step = max(1, step)
        return Trail(self.gaps[:step], tuple(item for item in self.inputs if item["after"] < step))

    def since(self, step: int) -> "Trail":
        """What follows that step, as if the game began there."""
        ms = sum(self.gaps[:step])
        inputs = (
            item | {"after": item["after"] - step + 1, "atMs": max(0, item["atMs"] - ms)}
            for item in self.inputs
            if item["after"] >= step
        )
        return Trail((0, *self.gaps[step:]), tuple(inputs))

    def longer(self, ms: int, gap: int) -> "Trail":
        return replace(self, gaps=self.gaps + (gap,) * max(1, ms // gap))

    def having(self, inputs: Iterable[Input]) -> "Trail":
        return replace(self, inputs=tuple(inputs))

    def script(self) -> dict[str, Any]:
        """As perception/runtime/loop/replayer.js takes it."""
        inputs = [
            {"after": item["after"], "atMs": item["atMs"]}
            | ({"resume": True} if item.get("resume") else {"input": {"pointer": None, **item}})
            for item in self.inputs
        ]
        return {"observed": self.observed, "inputs": inputs}
