"""The moments of a game that are worth showing to the trainer."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ibgamer.games.window import WINDOW_FRAMES
from ibgamer.play.batch import Observation
from ibgamer.play.replay_file import Ended

_PRECIOUS = re.compile(r"li(fe|ves)|health|shield|hearts|hp", re.IGNORECASE)
_MIN_STALL_MS = 3000


@dataclass(frozen=True)
class Moment:
    end: int
    """The index of its last observation."""
    why: str

    def frames(self, trace: Sequence[Observation]) -> Sequence[Observation]:
        return trace[max(0, self.end + 1 - WINDOW_FRAMES) : self.end + 1]


def reading_of(seen: Observation) -> dict[str, Any]:
    """The score's result, which is in the state when the game has no score expression."""
    reading = json.loads(seen.reading) or json.loads(seen.state or "null")
    return reading if isinstance(reading, dict) else {}


def moments(trace: Sequence[Observation], ended: Ended) -> list[Moment]:
    """The most telling first."""
    readings = [reading_of(seen) for seen in trace]
    last = len(trace) - 1
    found = [Moment(last, "the game was lost at its end")] if ended == "game-over" else []
    failure = next((i for i, seen in enumerate(trace) if '{"extractorError"' in (seen.state or "")), None)
    if failure is not None:
        found.append(Moment(failure, "its last frame gave no state"))
    found += [setback for setback in _setbacks(readings) if setback.end < last - 5 or not found][:2]
    start, end = _longest_stall(readings)
    if (lasted := trace[end].game_ms - trace[start].game_ms) >= _MIN_STALL_MS:
        why = f"from the longest time without a point, {lasted / 1000:.1f} s from t={trace[start].game_ms}"
        found.append(Moment(min(end, (start + end + WINDOW_FRAMES) // 2), why))
    return found or [Moment(last, "the end of the game")]


def _setbacks(readings: Sequence[dict[str, Any]]) -> list[Moment]:
    found: list[Moment] = []
    for index, (before, after) in enumerate(pairwise(readings), 1):
        for key, old in before.items():
            new = after.get(key)
            fell = isinstance(old, int | float) and isinstance(new, int | float) and new < old
            if fell and _PRECIOUS.search(key) and (not found or index - found[-1].end > WINDOW_FRAMES):
                found.append(Moment(index, f"{key[:30]} fell from {old} to {new} at its end"))
    return found


def _longest_stall(readings: Sequence[dict[str, Any]]) -> tuple[int, int]:
    scores = [reading.get("score") for reading in readings]
    marks = [
        0,
        *(index for index, (old, new) in enumerate(pairwise(scores), 1) if old != new),
        len(scores) - 1,
    ]
    return max(pairwise(marks), key=lambda span: span[1] - span[0])
