"""The inputs that a probe tries, each as a timed script."""

from dataclasses import dataclass
from typing import Any, Literal

from ibgamer.games.inputs import Point, Step

Spot = tuple[float, float]
Kind = Literal["keys", "click", "pointer", "move", "drag"]

ROUND_MS = 1600
_HOLD_MS = 320
_STAGGER_MS = 32
_START_HOLD_MS = 160
_START_REST_MS = 96


@dataclass(frozen=True)
class Gesture:
    """Several keys or spots are tried in one go, a little apart. With none, it is an idle play."""

    kind: Kind = "keys"
    keys: tuple[str, ...] = ()
    spots: tuple[Spot, ...] = ()
    after: str | None = None
    """A key that is held first, and throughout."""
    delay_ms: int = 0

    @property
    def baseline(self) -> "Gesture":
        """What it is compared with. A press is told from the pointer's mere arrival."""
        if self.kind in ("keys", "move"):
            return Gesture(after=self.after)
        return Gesture("move", spots=self.spots, delay_ms=self.delay_ms)

    def script(self) -> list[tuple[int, dict[str, Any]]]:
        """Inputs by their time in a round; see `Input` in perception/runtime/input/controls.js."""
        script = self._key_script() if self.kind == "keys" else self._pointer_script()
        return [(self.delay_ms + time, input) for time, input in script]

    def _pointer_script(self) -> list[tuple[int, dict[str, Any]]]:
        script: list[tuple[int, dict[str, Any]]] = []
        for index, (x, y) in enumerate(self.spots):
            at = index * 3 * _STAGGER_MS
            script.append((at, {"pointer" if self.kind == "drag" else self.kind: {"x": x, "y": y}}))
            if self.kind == "pointer" and index < len(self.spots) - 1:
                script.append((at + 2 * _STAGGER_MS, {"pointer": None}))
        return [*script, (script[-1][0] + _HOLD_MS, {"pointer": None})]

    def _key_script(self) -> list[tuple[int, dict[str, Any]]]:
        lead = _HOLD_MS if self.after else 0
        spans = {key: (at := lead + i * _STAGGER_MS, at + _HOLD_MS) for i, key in enumerate(self.keys)}
        if self.after:
            spans = {self.after: (0, 3 * _HOLD_MS)} | spans
        times = sorted({time for span in spans.values() for time in span})
        return [
            (time, {"keys": [key for key, (down, up) in spans.items() if down <= time < up]})
            for time in times
        ]

    def steps(self) -> tuple[Step, ...]:
        """As the start of a game. A key is held for a while, because a menu may only poll it."""
        if self.kind == "keys":
            return Step(hold=list(self.keys), advance_ms=_START_HOLD_MS), Step(
                hold=[], advance_ms=_START_REST_MS
            )
        x, y = self.spots[0]
        return (Step(click=Point(x=x, y=y), advance_ms=_START_HOLD_MS + _START_REST_MS),)


IDLE = Gesture()


def keys(*names: str, after: str | None = None) -> Gesture:
    return Gesture(keys=names, after=after)
